//! A stored play, drawn again from its board and moves, and the forms in which it is shown.

pub(crate) mod dialogue;
pub mod exchange;
pub mod frame;
pub(crate) mod listing;
pub mod print;

use anyhow::{Context, Result, anyhow};
use boardbench_plugin_api::Step;

use crate::spell_flags;
use boardbench_games::Registry;
use boardbench_games::grid::Grid;
use boardbench_games::picture::Picture;
use boardbench_model::conditions::Conditions;
use boardbench_model::record::Record;
use boardbench_model::transcript::Transcript;
use boardbench_store::Store;

/// A stored play of a built-in game, with its moves parsed and ready to be drawn.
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
    /// How many moves have been made.
    pub played: usize,
    /// The move that the picture marks, in the game's notation.
    pub next: Option<&'a str>,
}

impl<'a> Replay<'a> {
    pub fn load(record: &'a Record, store: &Store, games: &Registry) -> Result<Self> {
        let grid = games.grid(&store.board(&record.board)?)?;
        let transcript = store.transcript(record.id)?;
        let read = |text: &str| {
            grid.rules
                .read_move(text)
                .map_err(|error| anyhow!(error.cause))
        };
        let moves = transcript.moves().into_owned();
        let steps = moves.lines().map(read).collect::<Result<_>>();
        let steps = steps.with_context(|| {
            format!(
                "the stored moves of {} on {} are damaged",
                record.entrant.label, record.board.name
            )
        })?;
        Ok(Self {
            record,
            transcript,
            moves,
            grid,
            steps,
        })
    }

    /// Calls `show` with the starting position, and then with the position after each legal move.
    pub fn frames(&self, mut show: impl FnMut(Frame<'_>)) -> Result<()> {
        let mut moves = self.moves.lines();
        let mut played = 0;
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

/// The flags with which `boardbench replay` chooses a play under exactly these conditions.
pub(crate) fn choosing_flags(conditions: &Conditions) -> Vec<String> {
    let mut flags = spell_flags(
        Some(conditions.seed),
        Some(conditions.time_limit),
        Some(conditions.memory_limit),
        conditions.sandbox.as_deref(),
    );
    flags.extend(conditions.sandbox.is_some().then(|| "--sandbox".into()));
    flags
}
