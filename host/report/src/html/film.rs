//! Writes a game's pictures as changes, in text that `script/grid/film.js` reads.
//!
//! A frame is a row of whole numbers, in which a list is its length and then its entries:
//! the moves played since the last frame; the runs of painted cells, each a gap and a list of
//! looks; the replaced beams, each a cell, a style and a list of paths, themselves lists of steps;
//! the marks; and the gauges.

use serde::Serialize;

use crate::replay::Frame;
use boardbench_games::picture::{Legend, Picture};

/// The character for the digit 0. None of the 64 digits has a meaning in HTML.
const FIRST_DIGIT: u8 = b'?';

/// The positions of one play, each encoded as its changes from the one before.
#[derive(Default, Serialize)]
pub struct Film {
    width: usize,
    height: usize,
    frames: String,
    /// For each frame, a line with the move that it marks.
    next: String,
    #[serde(skip)]
    pub legend: Option<&'static Legend>,
    /// How many moves the last frame comes after.
    pub played: usize,
    /// Each cell's look in the last frame that was added.
    #[serde(skip)]
    cells: Vec<u8>,
}

impl Film {
    /// Appends a frame, as all the changes since the last frame that was added.
    pub fn add_frame(&mut self, frame: Frame<'_>) {
        let Frame {
            picture,
            played,
            next,
        } = frame;
        self.width = picture.width();
        self.height = picture.height();
        self.legend = Some(picture.legend);
        self.next += next.unwrap_or_default();
        self.next.push('\n');
        let out = &mut self.frames;
        write_natural(out, played - std::mem::replace(&mut self.played, played));
        // No look has this number, so the first frame holds every cell.
        self.cells.resize(picture.cells.len(), u8::MAX);
        write_cells(out, &self.cells, &picture.cells);
        self.cells.clone_from(&picture.cells);
        write_beams(out, picture);
        picture.changed_beams.clear();
        write_natural(out, picture.marks.len());
        for mark in &picture.marks {
            for number in [mark.kind as usize, mark.x, mark.y, mark.width, mark.height] {
                write_natural(out, number);
            }
        }
        write_natural(out, picture.gauges.len());
        for &gauge in &picture.gauges {
            write_signed(out, gauge);
        }
    }
}

fn write_cells(out: &mut String, before: &[u8], now: &[u8]) {
    // Most of a board stays as it was, and whole blocks compare far faster than their cells.
    let blocks = (0..now.len())
        .step_by(64)
        .map(|at| at..now.len().min(at + 64));
    let changed = blocks.filter(|block| before[block.clone()] != now[block.clone()]);
    let cells: Vec<usize> = changed
        .flatten()
        .filter(|&at| before[at] != now[at])
        .collect();
    // To start a new run costs two characters, so it is no dearer to repeat two unchanged cells.
    let runs = || cells.chunk_by(|before, after| after - before <= 3);
    write_natural(out, runs().count());
    let mut done = 0;
    for run in runs() {
        let first = run[0];
        let end = run[run.len() - 1] + 1;
        write_natural(out, first - done);
        write_natural(out, end - first);
        for &look in &now[first..end] {
            write_natural(out, look.into());
        }
        done = end;
    }
}

fn write_beams(out: &mut String, picture: &Picture) {
    write_natural(out, picture.changed_beams.len());
    for &cell in &picture.changed_beams {
        let beams = &picture.beams()[&cell];
        write_natural(out, cell);
        write_natural(out, beams.style.into());
        write_natural(out, beams.paths.len());
        for path in &beams.paths {
            write_natural(out, path.len());
            let mut from = picture.point(cell);
            for &to in path {
                write_signed(out, (to.0 - from.0).into());
                write_signed(out, (to.1 - from.1).into());
                from = to;
            }
        }
    }
}

/// Appends a number in five bits a character, lowest first. The sixth bit says that more follow.
fn write_natural(out: &mut String, mut value: usize) {
    while value >= 32 {
        out.push(char::from(FIRST_DIGIT + 32 + (value % 32) as u8));
        value /= 32;
    }
    out.push(char::from(FIRST_DIGIT + value as u8));
}

/// Appends a number that may be negative, with its sign in the lowest bit (zigzag encoding).
fn write_signed(out: &mut String, value: i64) {
    write_natural(out, ((value << 1) ^ (value >> 63)) as usize);
}
