//! The starting cells and numbers of a board.

use anyhow::{Context, Result};
use boardbench_plugin_api::View;
use serde::{Deserialize, Serialize};

use boardbench_model::fingerprint::Fingerprint;

/// A grid game's board before the first move. It has not necessarily been validated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    pub width: usize,
    pub height: usize,
    /// One ASCII character for each cell, row by row.
    pub cells: String,
    /// The game's integers, such as costs and limits.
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
        let numbers: String = self
            .numbers
            .iter()
            .map(|number| format!("{number}\n"))
            .collect();
        format!("{}\n{}{numbers}", self.height, self.rows())
    }

    /// Reads the exact format that [`Self::input`] writes.
    pub fn from_input(input: &[u8]) -> Result<Self> {
        let read = || {
            let mut lines = str::from_utf8(input).ok()?.lines();
            let height = lines.next()?.parse().ok()?;
            let cells: String = lines.by_ref().take(height).collect();
            Some(Self {
                width: cells.len().checked_div(height)?,
                height,
                cells,
                numbers: lines.map(|line| line.parse().ok()).collect::<Option<_>>()?,
            })
        };
        read().context("the board is damaged")
    }

    /// The fingerprint that identifies this board of the game named `game`.
    pub fn hash(&self, game: &str) -> Fingerprint {
        let numbers: Vec<u8> = self
            .numbers
            .iter()
            .flat_map(|number| number.to_le_bytes())
            .collect();
        let width = (self.width as u64).to_le_bytes();
        Fingerprint::of([game.as_bytes(), &width, self.cells.as_bytes(), &numbers])
    }
}
