//! What the page shows of a play in a game of programs.

use serde::Serialize;

use crate::replay::exchange;
use boardbench_games::Registry;
use boardbench_model::record::Played;
use boardbench_model::text::wording::plain_lines;

/// The bytes kept at each end of an exchange, and those for the play that a page was asked for.
const ENDS: usize = 4 << 10;
const ENDS_WHEN_ASKED: usize = 1 << 20;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Exhibit {
    exchange: String,
    /// Markup that nobody has checked.
    picture: Option<String>,
    /// Why there is none, though the game draws.
    picture_fault: Option<String>,
    is_undrawn: bool,
}

impl Exhibit {
    /// Draws it only while `pictures` has some left.
    pub fn of(played: &Played, is_asked: bool, games: &Registry, pictures: &mut usize) -> Self {
        let can_draw = exchange::can_draw(played, games);
        let is_drawn = can_draw && *pictures > 0;
        *pictures -= usize::from(is_drawn);
        let drawn = if is_drawn {
            exchange::picture(played, games)
        } else {
            Ok(None)
        };
        // A program that hangs or fails on a good answer would do so again.
        if drawn.is_err() && played.record.outcome.result.is_ok() {
            *pictures = 0;
        }
        Self {
            exchange: exchange::text(played, if is_asked { ENDS_WHEN_ASKED } else { ENDS }),
            picture_fault: drawn
                .as_ref()
                .err()
                .map(|error| plain_lines(&format!("{error:#}"))),
            picture: drawn.ok().flatten(),
            is_undrawn: can_draw && !is_drawn,
        }
    }
}
