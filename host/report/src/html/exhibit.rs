//! What the page shows of a play in a game of programs: its answer, its dialogue and its picture.
//! The board is written apart, once for all the plays on it.

use serde::Serialize;

use crate::Report;
use crate::replay::dialogue::Dialogue;
use crate::replay::exchange;
use crate::replay::listing::{Listing, Part, export_command};
use boardbench_games::Registry;
use boardbench_model::record::Played;
use boardbench_model::text::wording::plain_lines;

/// How much of a play's text the page holds, in bytes.
#[derive(Clone, Copy)]
pub struct TextLimits {
    /// Of a longer board or answer, the page holds only an excerpt.
    listing: usize,
    /// What is kept at each end of a dialogue.
    dialogue_end: usize,
}

impl TextLimits {
    pub const USUAL: Self = Self {
        listing: 1 << 20,
        dialogue_end: 16 << 10,
    };
    /// For the one play that `replay --format html` was asked for.
    pub const ASKED: Self = Self {
        listing: 4 << 20,
        dialogue_end: 512 << 10,
    };
    /// For a page that is filling up, so that it still has room for many plays.
    pub const EXCERPTS: Self = Self {
        listing: 0,
        dialogue_end: 4 << 10,
    };
}

#[derive(Serialize)]
pub struct Exhibit {
    answer: Listing,
    /// `None` unless the game is interactive.
    dialogue: Option<Dialogue>,
    picture: Drawing,
}

/// The game's own picture of a play, or why the page has none.
#[derive(Serialize)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum Drawing {
    /// `markup` is SVG or HTML that nobody has checked.
    Drawn { markup: String },
    /// The game's `draw` program failed.
    Failed { cause: String },
    /// The game can draw, but the page had used up its number of pictures.
    Skipped,
    /// The game has no `draw` program.
    Unavailable,
}

impl Drawing {
    /// Runs the game's `draw` program if `pictures_left` allows, and counts that down.
    pub fn of(played: &Played, games: &Registry, pictures_left: &mut usize) -> Self {
        if !exchange::can_draw(played, games) {
            return Self::Unavailable;
        }
        if *pictures_left == 0 {
            return Self::Skipped;
        }
        *pictures_left -= 1;
        match exchange::picture(played, games) {
            Ok(Some(markup)) if !markup.trim().is_empty() => Self::Drawn { markup },
            Ok(_) => Self::Failed {
                cause: "the draw program made nothing".to_owned(),
            },
            Err(error) => {
                // A program that hangs or fails on a good answer would do so again.
                if played.record.outcome.result.is_ok() {
                    *pictures_left = 0;
                }
                let cause = plain_lines(&format!("{error:#}"));
                Self::Failed { cause }
            }
        }
    }
}

impl Exhibit {
    pub fn new(
        report: &Report<'_>,
        played: &Played,
        games: &Registry,
        limits: TextLimits,
        picture: Drawing,
    ) -> Self {
        let command = export_command(report, &played.record, Part::Answer);
        Self {
            answer: Listing::new(&played.transcript.answer, limits.listing, command),
            dialogue: exchange::is_dialogue(played, games)
                .then(|| Dialogue::new(&played.transcript, limits.dialogue_end)),
            picture,
        }
    }
}

/// The board of a play. A sealed board that the solver was not shown stays out of the page, since
/// it may be a secret seed.
pub fn board_listing(
    report: &Report<'_>,
    played: &Played,
    games: &Registry,
    limits: TextLimits,
) -> Listing {
    let command = export_command(report, &played.record, Part::Board);
    if played.record.is_on_sealed_board() && exchange::is_dialogue(played, games) {
        return Listing::absent(Listing::SECRET, command);
    }
    Listing::new(&played.board.bytes, limits.listing, command)
}
