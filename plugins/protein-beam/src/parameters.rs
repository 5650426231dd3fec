//! The settings that `--param` can change.

use std::str::FromStr;

use boardbench_plugin_api::{Setup, SetupError};

use crate::simd::Path;

/// The default width, near which the official score is at its best: a wider beam costs as much in
/// time as it saves in moves.
const WIDTH: usize = 80;
/// The default width up to 16×16, where a node is cheaper since edges are short.
const SMALL_BOARD_WIDTH: usize = 96;
/// The default width above 32×32, where a node costs more since 64-bit words have no vector code.
const LARGE_BOARD_WIDTH: usize = 24;
/// The default number of moves that are evaluated in full for each node kept. At equal time the
/// score is flat from 2.5 to 4.
const SHORTLIST: f32 = 3.5;
/// The widest beam that can be asked for.
pub const MAX_WIDTH: usize = 100_000;

/// What the search aims at, which decides the beam's default width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// The best official score.
    Default,
    /// The fewest moves that the time limit allows.
    Max,
}

/// The values of the solver's parameters, with their defaults filled in.
#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    pub effort: Effort,
    /// The positions kept after each move. Without it, the effort and the board's size decide.
    pub width: Option<usize>,
    /// How many moves are made and evaluated in full, for each position kept.
    pub shortlist: f32,
    pub path: Path,
}

impl Parameters {
    pub fn new(setup: &Setup) -> Result<Self, SetupError> {
        setup.allow_only(&["effort", "width", "shortlist", "path"])?;
        Ok(Self {
            effort: setup.param("effort")?.unwrap_or(Effort::Default),
            width: setup.param_in("width", 1..=MAX_WIDTH)?,
            shortlist: setup.param_in("shortlist", 1.0..=8.0)?.unwrap_or(SHORTLIST),
            path: setup.param("path")?.unwrap_or_else(Path::fastest),
        })
    }

    /// The beam's width on a board of this size.
    pub fn width(&self, size: usize) -> usize {
        self.width.unwrap_or(match (self.effort, size) {
            (Effort::Max, ..=32) => MAX_WIDTH,
            (Effort::Max, _) => MAX_WIDTH / 8,
            (Effort::Default, ..=16) => SMALL_BOARD_WIDTH,
            (Effort::Default, 17..=32) => WIDTH,
            (Effort::Default, _) => LARGE_BOARD_WIDTH,
        })
    }
}

impl FromStr for Effort {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "default" => Ok(Self::Default),
            "max" => Ok(Self::Max),
            _ => Err("it must be default or max"),
        }
    }
}

impl FromStr for Path {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match Self::ALL.into_iter().find(|path| path.name() == text) {
            Some(path) if path.is_available() => Ok(path),
            Some(_) => Err("this processor lacks its instructions"),
            None if text == "auto" => Ok(Self::fastest()),
            None => Err("it must be auto, avx2, sse4, neon or portable"),
        }
    }
}
