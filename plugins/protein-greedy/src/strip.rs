//! The protein as bit planes, turned so that the edge to be matched is its top row.

use boardbench_plugin_api::protein::{Acid, Board, Edge, Move, Operation, Rect};

/// The rotation that takes one edge of a protein to the top. It never mirrors, so a clockwise move
/// stays clockwise.
#[derive(Clone, Copy)]
pub struct Frame {
    protein: Rect,
    pub edge: Edge,
}

impl Frame {
    pub fn new(protein: Rect, edge: Edge) -> Self {
        Self { protein, edge }
    }

    /// The number of cells along the edge.
    pub fn length(self) -> i32 {
        let line = self.protein.inside(self.edge);
        line.width + line.height + 1
    }

    fn depth(self) -> i32 {
        self.protein.width + self.protein.height + 2 - self.length()
    }

    /// Where a cell of the strip lies on the board. Row -1 is the line outside the edge.
    fn cell(self, x: i32, y: i32) -> (i32, i32) {
        let protein = self.protein;
        match self.edge {
            Edge::Top => (protein.left + x, protein.top + y),
            Edge::Right => (protein.right() - y, protein.top + x),
            Edge::Bottom => (protein.right() - x, protein.bottom() - y),
            Edge::Left => (protein.left + y, protein.bottom() - x),
        }
    }

    /// Converts a move on the strip to the same move on the board.
    pub fn on_board(self, Move { operation, rect }: Move) -> Move {
        let operation = match (self.edge, operation) {
            (Edge::Left | Edge::Right, Operation::FlipH) => Operation::FlipV,
            (Edge::Left | Edge::Right, Operation::FlipV) => Operation::FlipH,
            _ => operation,
        };
        let near = self.cell(rect.left, rect.top);
        let far = self.cell(rect.right(), rect.bottom());
        Move::new(operation, Rect::spanning(near, far))
    }
}

/// A line of cells, one bit each in two planes. Complements differ only in polarity.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    pub class: u64,
    pub polarity: u64,
}

/// The bits `start .. start + count`, for a `count` of 1 or more.
fn span(start: i32, count: i32) -> u64 {
    u64::MAX >> (64 - count) << start
}

impl Row {
    fn from_acid(acid: Acid) -> Self {
        Self {
            class: acid.class() as u64,
            polarity: matches!(acid, Acid::Blue | Acid::Orange).into(),
        }
    }

    fn map(self, plane: impl Fn(u64) -> u64) -> Self {
        Self {
            class: plane(self.class),
            polarity: plane(self.polarity),
        }
    }

    /// The cells from `start` on, shifted down to position 0.
    pub fn skip(self, start: i32) -> Self {
        self.map(|bits| bits >> start)
    }

    /// The first `count` cells in reverse order.
    pub fn reversed(self, count: i32) -> Self {
        self.map(|bits| bits.reverse_bits() >> (64 - count))
    }

    pub fn inverted(self) -> Self {
        Self {
            polarity: !self.polarity,
            ..self
        }
    }

    /// This row with the first `count` of `cells` written from `start` on.
    pub fn with(self, start: i32, count: i32, cells: Self) -> Self {
        let blend = |old: u64, new: u64| old ^ ((old ^ new << start) & span(start, count));
        Self {
            class: blend(self.class, cells.class),
            polarity: blend(self.polarity, cells.polarity),
        }
    }

    /// A bit for each cell that is not the same in `other`.
    pub fn differences(self, other: Self) -> u64 {
        (self.class ^ other.class) | (self.polarity ^ other.polarity)
    }
}

/// The protein's rows from the edge inward, and the top row that would bond.
#[derive(Clone)]
pub struct Strip {
    pub rows: Vec<Row>,
    pub wanted: Row,
    pub length: i32,
}

impl Strip {
    pub fn read(board: &Board, frame: Frame) -> Self {
        let length = frame.length();
        let row = |y| {
            (0..length).fold(Row::default(), |row, x| {
                let (column, line) = frame.cell(x, y);
                row.with(x, 1, Row::from_acid(board.acid(column, line)))
            })
        };
        Self {
            rows: (0..frame.depth()).map(row).collect(),
            wanted: Row::default().with(0, length, row(-1).inverted()),
            length,
        }
    }

    /// The first `count` cells of column `x`, from the top down.
    pub fn column(&self, x: i32, count: i32) -> Row {
        let cells = (0..count).zip(&self.rows);
        cells.fold(Row::default(), |column, (y, row)| {
            column.with(y, 1, row.skip(x))
        })
    }

    /// Makes a move. A rotation must touch the top row.
    pub fn play(&mut self, Move { operation, rect }: Move) {
        let left = rect.left;
        let count = rect.width + 1;
        let old = |y: i32| self.rows[y as usize].skip(left);
        let mut new = [Row::default(); 64];
        for y in rect.top..=rect.bottom() {
            let opposite = rect.top + rect.bottom() - y;
            new[y as usize] = match operation {
                Operation::Invert => old(y).inverted(),
                Operation::FlipH => old(y).reversed(count),
                Operation::FlipV => old(opposite),
                Operation::Rotate90 => self.column(left + y, count).reversed(count),
                Operation::Rotate180 => old(opposite).reversed(count),
                Operation::Rotate270 => self.column(left + opposite, count),
            };
        }
        let band = rect.top as usize..=rect.bottom() as usize;
        for (row, &cells) in self.rows[band.clone()].iter_mut().zip(&new[band]) {
            *row = row.with(left, count, cells);
        }
    }
}
