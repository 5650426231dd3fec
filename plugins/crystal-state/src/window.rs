//! The squares of the board that a search works on, one at a time, so that its data stay in cache.

use std::ops::Range;

use rand::{Rng, RngExt};

use crate::grid::Grid;
use crate::{Cell, Piece, State};

/// A rectangle of the board.
#[derive(Clone, Debug)]
pub struct Window {
    rows: Range<usize>,
    cols: Range<usize>,
}

impl Window {
    /// The window's cells, row by row.
    pub fn cells<'a>(&self, state: &'a State) -> impl Iterator<Item = Cell> + use<'a> {
        let cols = self.cols.clone();
        let row = move |row| cols.clone().map(move |col| state.cell(row, col));
        self.rows.clone().flat_map(row)
    }

    /// The window's cells that can hold an item.
    pub fn free_cells(&self, state: &State) -> Vec<Cell> {
        let mut free = Vec::with_capacity(self.area());
        let cells = self.cells(state);
        free.extend(cells.filter(|&cell| state.piece(cell) != Piece::Fixed));
        free
    }

    pub(crate) fn area(&self) -> usize {
        self.rows.len() * self.cols.len()
    }
}

/// Tiles the board with windows of `side` rows and columns, at a random offset.
pub(crate) fn tiles(grid: &Grid, side: usize, random: &mut impl Rng) -> Vec<Window> {
    let [bands, columns] = [grid.height, grid.width].map(|length| {
        let shift = random.random_range(0..side);
        let starts = (0..length + shift).step_by(side);
        let clamp = |position: usize| position.saturating_sub(shift).min(length);
        starts
            .map(|start| clamp(start)..clamp(start + side))
            .collect::<Vec<_>>()
    });
    let band = |rows: Range<usize>| {
        let cols = columns.iter().cloned();
        cols.map(move |cols| Window {
            rows: rows.clone(),
            cols,
        })
    };
    bands.into_iter().flat_map(band).collect()
}
