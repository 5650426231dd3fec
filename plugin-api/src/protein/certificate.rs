//! Whether a board can be solved whatever order the protein grows in.
//!
//! No move changes how many cells of each class a rectangle around the protein holds, and any
//! arrangement with those counts can be reached. So an edge can be matched exactly when the
//! protein holds enough cells of each class.

use super::{Acid, Board, Edge, Rect};

impl Board {
    /// Whether some moves can match this edge of the protein. It reads only the protein and the
    /// cells next to it.
    pub fn can_match(&self, edge: Edge) -> bool {
        let count = |rect: Rect| {
            let classes = rect.cells().map(|(x, y)| self.acid(x, y).class());
            classes.sum::<usize>() as i32
        };
        self.is_open(edge) && holds_enough(self.protein(), edge, count)
    }

    /// Looks for a dead end: a rectangle that contains the protein, is smaller than the board, and
    /// has no edge that can be matched. `None` certifies that no play makes the board unsolvable.
    pub fn dead_end(&self) -> Option<Rect> {
        let sums = ClassSums::new(self);
        let protein = self.protein();
        let bounds = self.bounds();
        let is_stuck = |rect: Rect| {
            let matchable = |edge| {
                bounds.contains(rect.grown(edge)) && holds_enough(rect, edge, |r| sums.count(r))
            };
            rect != bounds && !Edge::ALL.into_iter().any(matchable)
        };
        // An edge of some length can be matched by a rectangle with that many cells of each class,
        // and so by every larger one.
        let side = self.size() as i32;
        let lacks_a_class = |rect: Rect, length: i32| {
            let held = sums.count(rect);
            held.min(area(rect) - held) < length
        };
        for start in Rect::spanning((0, 0), (protein.left, protein.top)).cells() {
            for bottom in protein.bottom()..side {
                let to = |right| Rect::spanning(start, (right, bottom));
                if !lacks_a_class(to(protein.right()), side) {
                    break;
                }
                // Only a rectangle as wide as the board has neither a left nor a right edge to match.
                let height = bottom - start.1 + 1;
                let wider = (protein.right()..side).map(to);
                let mut suspects = wider
                    .take_while(|&rect| lacks_a_class(rect, height))
                    .chain((start.0 == 0).then(|| to(side - 1)));
                if let Some(stuck) = suspects.find(|&rect| is_stuck(rect)) {
                    return Some(stuck);
                }
            }
        }
        None
    }
}

fn area(rect: Rect) -> i32 {
    (rect.width + 1) * (rect.height + 1)
}

/// Whether `protein` has enough cells of each class to match the cells beyond `edge`. `count`
/// returns the number of green and orange cells in a rectangle.
fn holds_enough(protein: Rect, edge: Edge, count: impl Fn(Rect) -> i32) -> bool {
    let wanted = protein.outside(edge);
    let held = count(protein);
    let needed = count(wanted);
    held >= needed && area(protein) - held >= area(wanted) - needed
}

/// Prefix sums of the green and orange cells.
struct ClassSums {
    stride: usize,
    sums: Vec<i32>,
}

impl ClassSums {
    fn new(board: &Board) -> Self {
        let stride = board.size() + 1;
        let mut sums = vec![0; stride * stride];
        for (y, row) in board.cells().chunks(board.size()).enumerate() {
            let mut in_row = 0;
            for (x, &cell) in row.iter().enumerate() {
                in_row += i32::from(cell == Acid::Green as u8 || cell == Acid::Orange as u8);
                let index = (y + 1) * stride + x + 1;
                sums[index] = sums[index - stride] + in_row;
            }
        }
        Self { stride, sums }
    }

    #[inline]
    fn count(&self, rect: Rect) -> i32 {
        let sum = |x: i32, y: i32| self.sums[y as usize * self.stride + x as usize];
        let right = rect.right() + 1;
        let bottom = rect.bottom() + 1;
        sum(right, bottom) - sum(rect.left, bottom) - sum(right, rect.top)
            + sum(rect.left, rect.top)
    }
}
