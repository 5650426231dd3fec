//! Writes a game's pictures as changes, in text that `script/grid/film.js` reads.
//!
//! A frame is a row of whole numbers, in which a list is its length and then its entries:
//! the moves played since the last frame; the runs of painted cells, each a gap and a list of
//! looks; the replaced beams, each a cell, a style and a list of paths, themselves lists of steps;
//! the marks; and the gauges.

use serde::Serialize;

use crate::replay::Frame;
use boardbench_games::picture::{Legend, Picture};

/// From here on, 64 characters in a row mean nothing to HTML.
const FIRST_DIGIT: u8 = b'?';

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
    /// As the last frame left them.
    #[serde(skip)]
    cells: Vec<u8>,
}

impl Film {
    /// Adds a frame, with all the changes of any that were passed over.
    pub fn shoot(
        &mut self,
        Frame {
            picture,
            played,
            next,
        }: Frame<'_>,
    ) {
        (self.width, self.height) = (picture.width(), picture.height());
        self.legend = Some(picture.legend);
        self.next += next.unwrap_or_default();
        self.next.push('\n');
        let out = &mut self.frames;
        natural(out, played - std::mem::replace(&mut self.played, played));
        // No look has this number, so the first frame holds every cell.
        self.cells.resize(picture.cells.len(), u8::MAX);
        write_cells(out, &self.cells, &picture.cells);
        self.cells.clone_from(&picture.cells);
        write_beams(out, picture);
        picture.shone.clear();
        natural(out, picture.marks.len());
        for mark in &picture.marks {
            for number in [mark.kind as usize, mark.x, mark.y, mark.width, mark.height] {
                natural(out, number);
            }
        }
        natural(out, picture.gauges.len());
        for &gauge in &picture.gauges {
            signed(out, gauge);
        }
    }
}

fn write_cells(out: &mut String, before: &[u8], now: &[u8]) {
    // Most of a board stays as it was, and whole blocks compare far faster than their cells.
    let blocks = (0..now.len())
        .step_by(64)
        .map(|at| at..now.len().min(at + 64));
    let changed = blocks.filter(|block| before[block.clone()] != now[block.clone()]);
    let cells = Vec::from_iter(changed.flatten().filter(|&at| before[at] != now[at]));
    // To start a new run costs two characters, so it is no dearer to repeat two unchanged cells.
    let runs = || cells.chunk_by(|before, after| after - before <= 3);
    natural(out, runs().count());
    let mut done = 0;
    for run in runs() {
        let (first, end) = (run[0], run[run.len() - 1] + 1);
        natural(out, first - done);
        natural(out, end - first);
        for &look in &now[first..end] {
            natural(out, look.into());
        }
        done = end;
    }
}

fn write_beams(out: &mut String, picture: &Picture) {
    natural(out, picture.shone.len());
    for &cell in &picture.shone {
        let beams = &picture.beams()[&cell];
        natural(out, cell);
        natural(out, beams.style.into());
        natural(out, beams.paths.len());
        for path in &beams.paths {
            natural(out, path.len());
            let mut from = picture.point(cell);
            for &to in path {
                signed(out, (to.0 - from.0).into());
                signed(out, (to.1 - from.1).into());
                from = to;
            }
        }
    }
}

/// Five bits a character, lowest first; the sixth bit says that more follow.
fn natural(out: &mut String, mut value: usize) {
    while value >= 32 {
        out.push(char::from(FIRST_DIGIT + 32 + (value % 32) as u8));
        value /= 32;
    }
    out.push(char::from(FIRST_DIGIT + value as u8));
}

/// The sign goes in the lowest bit.
fn signed(out: &mut String, value: i64) {
    natural(out, ((value << 1) ^ (value >> 63)) as usize);
}
