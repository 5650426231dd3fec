//! A position as something to look at, in terms that fit any game: cells with looks, beams, and
//! marked rectangles. A game draws it; the page and the terminal show it and know no rules.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

/// Receives a game's pictures: the start, then one after each legal move. Each marks the move that
/// comes next, so the last one marks the illegal move if there is one.
pub type Show<'a> = &'a mut dyn FnMut(&mut Picture);

/// What a game's pictures are made of.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Legend {
    /// At most 255.
    pub looks: &'static [Look],
    pub beam_styles: &'static [BeamStyle],
    /// The names of the figures under the board.
    pub gauges: &'static [&'static str],
    /// What the [`MarkKind::Shade`] rectangle is, if the game has one.
    pub shade: Option<&'static str>,
    /// Whether the last picture says more than the first.
    pub opens_at_end: bool,
}

/// How a cell is drawn. Two looks must differ in more than hue.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Look {
    pub name: &'static str,
    /// Its character in a board file.
    pub symbol: char,
    /// Its character in the terminal.
    #[serde(skip)]
    pub glyph: char,
    /// Written on its shape.
    pub letter: Option<char>,
    pub shape: Shape,
    pub finish: Finish,
    pub hue: Hue,
    /// Its entry in the key, if it has one.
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

/// The lines that leave one cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Beams {
    /// An index into the legend's beam styles.
    pub style: u8,
    /// For each line, its corners and then its end, which may be just off the board. Lines run
    /// along rows and columns.
    pub paths: Vec<Vec<Point>>,
}

/// Each cell that a path from `start` enters, with the step that enters it.
pub fn walk(start: Point, path: &[Point], mut enter: impl FnMut(Point, Point)) {
    let mut at = start;
    for &corner in path {
        while at != corner {
            let step = ((corner.0 - at.0).signum(), (corner.1 - at.1).signum());
            at = (at.0 + step.0, at.1 + step.1);
            enter(at, step);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    /// The part in play; the rest is faded.
    Shade,
    /// Where the next move acts.
    Next,
    /// Where a rule is broken.
    Fault,
}

/// A rectangle on the board, never empty.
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

/// A game draws each position over the last.
#[derive(Clone, Debug)]
pub struct Picture {
    pub legend: &'static Legend,
    pub marks: Vec<Mark>,
    /// In the order of the legend's names.
    pub gauges: Vec<i64>,
    /// Each cell's index into the legend's looks, row by row.
    pub cells: Vec<u8>,
    /// The cells whose beams have been replaced since this was last emptied.
    pub shone: BTreeSet<usize>,
    width: usize,
    beams: BTreeMap<usize, Beams>,
}

impl Picture {
    pub fn new(legend: &'static Legend, width: usize, cells: Vec<u8>) -> Self {
        Self {
            legend,
            marks: Vec::new(),
            gauges: vec![0; legend.gauges.len()],
            width,
            beams: BTreeMap::new(),
            shone: BTreeSet::new(),
            cells,
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// By the index of the cell that they leave.
    pub fn beams(&self) -> &BTreeMap<usize, Beams> {
        &self.beams
    }

    pub fn look(&self, cell: usize) -> &'static Look {
        &self.legend.looks[usize::from(self.cells[cell])]
    }

    /// The index of a cell that is on the board.
    pub fn index(&self, (x, y): Point) -> Option<usize> {
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        let index = y * self.width + x;
        (x < self.width && index < self.cells.len()).then_some(index)
    }

    pub fn point(&self, cell: usize) -> Point {
        ((cell % self.width) as i32, (cell / self.width) as i32)
    }

    /// Replaces the beams that leave a cell.
    pub fn shine(&mut self, cell: usize, beams: Beams) {
        self.beams.insert(cell, beams);
        self.shone.insert(cell);
    }

    /// Marks the rectangle between two cells. An illegal move may name any cells at all, so only
    /// the part that is on the board is marked, which may be nothing.
    pub fn mark(&mut self, kind: MarkKind, from: Point, to: Point) {
        let span = |a: i32, b: i32, size: usize| {
            let (first, last) = (a.min(b).max(0), a.max(b).min(size as i32 - 1));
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
