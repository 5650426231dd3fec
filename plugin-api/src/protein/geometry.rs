//! Rectangles and their edges.

use std::fmt;

/// A rectangle in the contest's notation, where **width 0 and height 0 mean one cell**: it spans
/// `left ..= left + width`. X runs right and Y down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column.
    pub left: i32,
    /// The first row.
    pub top: i32,
    /// The number of columns, less one.
    pub width: i32,
    /// The number of rows, less one.
    pub height: i32,
}

impl Rect {
    /// The rectangle `left ..= left + width` by `top ..= top + height`.
    pub const fn new(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self {
            left,
            top,
            width,
            height,
        }
    }

    /// The smallest rectangle that holds both cells, each given as `(x, y)`.
    pub fn spanning((x1, y1): (i32, i32), (x2, y2): (i32, i32)) -> Self {
        Self::new(x1.min(x2), y1.min(y2), (x1 - x2).abs(), (y1 - y2).abs())
    }

    /// The last column.
    pub const fn right(self) -> i32 {
        self.left.saturating_add(self.width)
    }

    /// The last row.
    pub const fn bottom(self) -> i32 {
        self.top.saturating_add(self.height)
    }

    /// Whether `other` lies wholly inside this rectangle.
    pub const fn contains(self, other: Self) -> bool {
        other.left >= self.left
            && other.top >= self.top
            && other.right() <= self.right()
            && other.bottom() <= self.bottom()
    }

    /// Each cell as `(x, y)`, row by row.
    pub fn cells(self) -> impl Iterator<Item = (i32, i32)> {
        (self.top..=self.bottom())
            .flat_map(move |y| (self.left..=self.right()).map(move |x| (x, y)))
    }

    /// The row or column along `edge`, inside the rectangle.
    pub const fn inside(self, edge: Edge) -> Self {
        match edge {
            Edge::Left => Self::new(self.left, self.top, 0, self.height),
            Edge::Top => Self::new(self.left, self.top, self.width, 0),
            Edge::Right => Self::new(self.right(), self.top, 0, self.height),
            Edge::Bottom => Self::new(self.left, self.bottom(), self.width, 0),
        }
    }

    /// The row or column just beyond `edge`.
    pub const fn outside(self, edge: Edge) -> Self {
        self.grown(edge).inside(edge)
    }

    /// The rectangle after `edge` has bonded.
    pub const fn grown(mut self, edge: Edge) -> Self {
        let (dx, dy) = edge.outward();
        self.left -= (dx < 0) as i32;
        self.top -= (dy < 0) as i32;
        self.width += dx.abs();
        self.height += dy.abs();
        self
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            left,
            top,
            width,
            height,
        } = self;
        write!(f, "({left}, {top}, {width}, {height})")
    }
}

/// One side of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Edge {
    Left,
    Top,
    Right,
    Bottom,
}

impl Edge {
    /// All four edges, clockwise from the left.
    pub const ALL: [Self; 4] = [Self::Left, Self::Top, Self::Right, Self::Bottom];

    /// The step `(dx, dy)` from a cell of this edge to its neighbour outside.
    pub const fn outward(self) -> (i32, i32) {
        match self {
            Self::Left => (-1, 0),
            Self::Top => (0, -1),
            Self::Right => (1, 0),
            Self::Bottom => (0, 1),
        }
    }
}
