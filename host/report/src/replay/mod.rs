//! A stored play, drawn again from its board and moves, and its forms in the terminal.

pub mod exchange;
pub mod frame;
pub mod print;

use anyhow::{Context, Result, anyhow};
use boardbench_plugin_api::Step;

use boardbench_games::Registry;
use boardbench_games::grid::Grid;
use boardbench_games::picture::Picture;
use boardbench_model::record::Record;
use boardbench_model::transcript::Transcript;
use boardbench_store::Store;

pub struct Replay<'a> {
    pub record: &'a Record,
    pub transcript: Transcript,
    moves: String,
    grid: Grid,
    steps: Vec<Step>,
}

/// The position after some moves.
pub struct Frame<'a> {
    pub picture: &'a mut Picture,
    pub played: usize,
    /// The move that the picture marks, in the game's notation.
    pub next: Option<&'a str>,
}

impl<'a> Replay<'a> {
    pub fn load(record: &'a Record, store: &Store, games: &Registry) -> Result<Self> {
        let grid = games.grid(&store.board(&record.board)?)?;
        let transcript = store.transcript(record.id)?;
        let read = |text: &str| grid.rules.read_move(text).map_err(|it| anyhow!(it.cause));
        let moves = transcript.moves().into_owned();
        let steps = moves.lines().map(read).collect::<Result<_>>();
        let steps = steps.with_context(|| {
            let (solver, board) = (&record.entrant.label, &record.board.name);
            format!("the stored moves of {solver} on {board} are damaged")
        })?;
        Ok(Self {
            record,
            transcript,
            moves,
            grid,
            steps,
        })
    }

    /// Shows the start, then the position after each legal move.
    pub fn frames(&self, mut show: impl FnMut(Frame<'_>)) -> Result<()> {
        let (mut moves, mut played) = (self.moves.lines(), 0);
        let mut forward = |picture: &mut Picture| {
            show(Frame {
                picture,
                played,
                next: moves.next(),
            });
            played += 1;
        };
        Ok(self
            .grid
            .rules
            .draw(&self.grid.layout, &self.steps, &mut forward)?)
    }

    /// How many of the moves were legal, which is the number of the last frame.
    pub fn length(&self) -> Result<usize> {
        let mut length = 0;
        self.frames(|frame| length = frame.played)?;
        Ok(length)
    }
}
