//! A drawing of a position, in terms that fit any grid game: cells with looks, beams, and marked
//! rectangles. A game draws it; the page and the terminal show it, and know no rules.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

/// A callback that receives a play's pictures: the start, then one after each legal move. Each
/// marks the move that comes next, so the last one marks the illegal move if there is one.
pub type Show<'a> = &'a mut dyn FnMut(&mut Picture);

/// The looks, beam styles and gauges that all of one game's pictures share.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Legend {
    /// Each way in which a cell can be drawn. There may be at most 255.
    pub looks: &'static [Look],
    pub beam_styles: &'static [BeamStyle],
    /// The names of the figures under the board.
    pub gauges: &'static [&'static str],
    /// What the [`MarkKind::Shade`] rectangle is called, such as "the protein", if the game has
    /// one.
    pub shade: Option<&'static str>,
    /// Whether a replay opens on the last picture, and not on the first.
    pub opens_at_end: bool,
}

/// How a cell is drawn. Any two looks must differ in more than their hue.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Look {
    pub name: &'static str,
    /// The cell's character in a board file.
    pub symbol: char,
    /// The cell's character in the terminal.
    #[serde(skip)]
    pub glyph: char,
    /// The letter that the page writes on the shape, if any.
    pub letter: Option<char>,
    pub shape: Shape,
    pub finish: Finish,
    pub hue: Hue,
    /// The label of this look in the replay's key, or `None` to leave it out of the key.
    pub key: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Empty,
    Tile,
    Diamond,
    Disc,
    Slash,
    Backslash,
}

/// How a shape is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Finish {
    Solid,
    Hollow,
    Crossed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Hue {
    Red,
    Blue,
    Green,
    Orange,
    Yellow,
    Violet,
    Grey,
    White,
}

/// How a beam is drawn.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct BeamStyle {
    pub name: &'static str,
    pub hue: Hue,
    pub dash: Dash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Dash {
    Solid,
    Dashed,
    Dotted,
}

/// A cell, as (column, row).
pub type Point = (i32, i32);

/// The beams that leave one cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Beams {
    /// An index into the legend's beam styles.
    pub style: u8,
    /// For each beam, its corners and then its end, which may be just off the board. Beams run
    /// along rows and columns.
    pub paths: Vec<Vec<Point>>,
}

/// Calls `enter` with each cell that a path from `start` enters, and the step `(dx, dy)` into it.
pub fn walk(start: Point, path: &[Point], mut enter: impl FnMut(Point, Point)) {
    let mut position = start;
    for &corner in path {
        while position != corner {
            let step = (
                (corner.0 - position.0).signum(),
                (corner.1 - position.1).signum(),
            );
            position = (position.0 + step.0, position.1 + step.1);
            enter(position, step);
        }
    }
}

/// What a marked rectangle means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    /// The part of the board that is in play. The rest is faded.
    Shade,
    /// Where the next move acts.
    Next,
    /// Where a rule is broken.
    Fault,
}

/// A marked rectangle, which lies on the board and is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub kind: MarkKind,
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Mark {
    pub fn covers(self, x: usize, y: usize) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }
}

/// The drawing of one position. A game changes the same picture from each position to the next.
#[derive(Clone, Debug)]
pub struct Picture {
    pub legend: &'static Legend,
    pub marks: Vec<Mark>,
    /// The figures under the board, in the order of [`Legend::gauges`].
    pub gauges: Vec<i64>,
    /// Each cell's index into the legend's looks, row by row.
    pub cells: Vec<u8>,
    /// The cells whose beams have been replaced since the picture's reader last cleared this set.
    pub changed_beams: BTreeSet<usize>,
    width: usize,
    beams: BTreeMap<usize, Beams>,
}

impl Picture {
    /// A picture with no beams or marks, and every gauge at 0. `cells` are indices of looks.
    pub fn new(legend: &'static Legend, width: usize, cells: Vec<u8>) -> Self {
        Self {
            legend,
            marks: Vec::new(),
            gauges: vec![0; legend.gauges.len()],
            width,
            beams: BTreeMap::new(),
            changed_beams: BTreeSet::new(),
            cells,
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// The beams, by the index of the cell that they leave.
    pub fn beams(&self) -> &BTreeMap<usize, Beams> {
        &self.beams
    }

    pub fn look(&self, cell: usize) -> &'static Look {
        &self.legend.looks[usize::from(self.cells[cell])]
    }

    /// The index in [`cells`](Self::cells) of a point, or `None` if it is off the board.
    pub fn index(&self, (x, y): Point) -> Option<usize> {
        let x = usize::try_from(x).ok()?;
        let y = usize::try_from(y).ok()?;
        let index = y * self.width + x;
        (x < self.width && index < self.cells.len()).then_some(index)
    }

    /// The column and row of the cell with this index.
    pub fn point(&self, cell: usize) -> Point {
        ((cell % self.width) as i32, (cell / self.width) as i32)
    }

    /// Replaces the beams that leave a cell.
    pub fn set_beams(&mut self, cell: usize, beams: Beams) {
        self.beams.insert(cell, beams);
        self.changed_beams.insert(cell);
    }

    /// Marks the rectangle between two cells. An illegal move may name any cells at all, so only
    /// the part that is on the board is marked, which may be nothing.
    pub fn mark(&mut self, kind: MarkKind, from: Point, to: Point) {
        let span = |a: i32, b: i32, size: usize| {
            let first = a.min(b).max(0);
            let last = a.max(b).min(size as i32 - 1);
            (first <= last).then(|| (first as usize, (last - first) as usize + 1))
        };
        let columns = span(from.0, to.0, self.width);
        let Some(((x, width), (y, height))) = columns.zip(span(from.1, to.1, self.height())) else {
            return;
        };
        self.marks.push(Mark {
            kind,
            x,
            y,
            width,
            height,
        });
    }
}
