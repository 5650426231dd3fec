//! Moves, in the coordinates of the bit planes.

/// What a move does to its rectangle. Comparisons rely on the order: operations that may have any
/// depth come first, and those that turn columns into rows come last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Op {
    #[default]
    Invert,
    FlipH,
    FlipV,
    Rotate180,
    Rotate90,
    Rotate270,
}

impl Op {
    pub const ALL: [Self; 6] = [
        Self::Invert,
        Self::FlipH,
        Self::FlipV,
        Self::Rotate180,
        Self::Rotate90,
        Self::Rotate270,
    ];
}

/// An operation on the cells `left..=right` of the rows `top..=bottom` of a plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub op: Op,
    pub left: u8,
    pub top: u8,
    pub right: u8,
    pub bottom: u8,
}

impl Move {
    #[inline(always)]
    pub fn new(op: Op, (left, right): (usize, usize), (top, bottom): (usize, usize)) -> Self {
        Self {
            op,
            left: left as u8,
            top: top as u8,
            right: right as u8,
            bottom: bottom as u8,
        }
    }

    #[inline(always)]
    pub fn columns(self) -> (usize, usize) {
        (self.left.into(), self.right.into())
    }

    #[inline(always)]
    pub fn rows(self) -> (usize, usize) {
        (self.top.into(), self.bottom.into())
    }

    /// Every move inside these columns and rows, except flips and rotations that move nothing.
    pub fn all_within(columns: (usize, usize), rows: (usize, usize)) -> impl Iterator<Item = Self> {
        let stretches = |(first, last): (usize, usize)| {
            (first..=last).flat_map(move |start| (start..=last).map(move |end| (start, end)))
        };
        let rects = stretches(columns)
            .flat_map(move |columns| stretches(rows).map(move |rows| (columns, rows)));
        rects.flat_map(|(columns, rows)| {
            let width = columns.1 - columns.0;
            let height = rows.1 - rows.0;
            let is_useful = move |op: &Op| match op {
                Op::Invert => true,
                Op::FlipH => width > 0,
                Op::FlipV => height > 0,
                _ => width > 0 && width == height,
            };
            Op::ALL
                .into_iter()
                .filter(is_useful)
                .map(move |op| Self::new(op, columns, rows))
        })
    }

    /// The same move with rows and columns swapped.
    #[inline(always)]
    pub fn transposed(self) -> Self {
        let op = match self.op {
            Op::FlipH => Op::FlipV,
            Op::FlipV => Op::FlipH,
            Op::Rotate90 => Op::Rotate270,
            Op::Rotate270 => Op::Rotate90,
            same => same,
        };
        Self::new(op, self.rows(), self.columns())
    }

    /// Converts the move between the planes' coordinates and those in which `side`'s edge is a row.
    /// The conversion is its own inverse.
    #[inline(always)]
    pub fn seen_from(self, side: usize) -> Self {
        [self, self.transposed()][side % 2]
    }
}
