//! The starting cells and numbers of a board.

use anyhow::{Context, Result};
use boardbench_plugin_api::View;
use serde::{Deserialize, Serialize};

use boardbench_model::fingerprint::Fingerprint;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    pub width: usize,
    pub height: usize,
    /// One ASCII character for each cell, row by row.
    pub cells: String,
    pub numbers: Vec<i64>,
}

impl Layout {
    pub fn new(width: usize, cells: &[u8], numbers: &[i64]) -> Self {
        Self {
            width,
            height: cells.len() / width,
            cells: str::from_utf8(cells).expect("cells are ASCII").to_owned(),
            numbers: numbers.to_vec(),
        }
    }

    pub fn view(&self) -> View<'_> {
        View::new(
            self.width,
            self.height,
            self.cells.as_bytes(),
            &self.numbers,
        )
    }

    /// The cells, one line for each row.
    pub fn rows(&self) -> String {
        let mut rows = String::with_capacity(self.cells.len() + self.height);
        for start in (0..self.cells.len()).step_by(self.width) {
            rows += &self.cells[start..start + self.width];
            rows.push('\n');
        }
        rows
    }

    /// What a contest program reads: the number of rows, the rows, and a line for each number.
    pub fn input(&self) -> String {
        let numbers: String = self.numbers.iter().map(|n| format!("{n}\n")).collect();
        format!("{}\n{}{numbers}", self.height, self.rows())
    }

    /// Reads just what [`Self::input`] writes.
    pub fn from_input(input: &[u8]) -> Result<Self> {
        let read = || {
            let mut lines = str::from_utf8(input).ok()?.lines();
            let height = lines.next()?.parse().ok()?;
            let cells: String = lines.by_ref().take(height).collect();
            Some(Self {
                width: cells.len().checked_div(height)?,
                height,
                cells,
                numbers: lines.map(|it| it.parse().ok()).collect::<Option<_>>()?,
            })
        };
        read().context("the board is damaged")
    }

    pub fn hash(&self, game: &str) -> Fingerprint {
        let numbers = Vec::from_iter(self.numbers.iter().flat_map(|n| n.to_le_bytes()));
        let width = (self.width as u64).to_le_bytes();
        Fingerprint::of([game.as_bytes(), &width, self.cells.as_bytes(), &numbers])
    }
}
