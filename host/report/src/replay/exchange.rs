//! A play of a game of programs: the text that passed between judge and solver, and the picture
//! that the game draws of it.

use anyhow::Result;

use boardbench_games::Registry;
use boardbench_games::programs::JudgeKind;
use boardbench_model::record::Played;
use boardbench_model::text::wording::{self, plain};
use boardbench_model::transcript::Speaker;

/// The exchange for a terminal: `>` before each of the solver's lines, and `<` before each line
/// that it was given. Only the first and the last `bytes_at_each_end` bytes are kept.
pub fn text(played: &Played, bytes_at_each_end: usize) -> String {
    let transcript = &played.transcript;
    // An interactive game's board holds what the solver was not shown.
    let was_given_board = transcript.replies.bytes().is_empty();
    let board = was_given_board.then_some((Speaker::Judge, &*played.board.bytes));
    let messages = || board.into_iter().chain(transcript.exchange());
    let total: usize = messages().map(|(_, said)| said.len()).sum();
    let middle = bytes_at_each_end..total.saturating_sub(bytes_at_each_end);

    let mut text = String::new();
    let mut offset = 0;
    let mut skipped_lines = 0;
    for (speaker, said) in messages() {
        let mark = if speaker == Speaker::Solver { '>' } else { '<' };
        for line in said.split_inclusive(|&byte| byte == b'\n') {
            let start = offset;
            offset += line.len();
            if middle.contains(&start) && offset <= middle.end {
                skipped_lines += 1;
                continue;
            }
            if skipped_lines > 0 {
                text += &format!("… {} left out …\n", wording::count(skipped_lines, "line"));
                skipped_lines = 0;
            }
            let kept = &line[..line.len().min(bytes_at_each_end)];
            let ellipsis = if kept.len() < line.len() { "…" } else { "" };
            let shown = plain(String::from_utf8_lossy(kept).trim_end_matches(['\r', '\n']));
            text += &format!("{mark} {shown}{ellipsis}\n");
        }
    }
    text
}

/// Whether the solver talked with a judge, in place of reading the board.
pub fn is_dialogue(played: &Played, games: &Registry) -> bool {
    // A solver that fails at once gets no reply, so the replies alone do not show a dialogue.
    let game = games.copy_of(&played.board.id.game).ok();
    let programs = game.and_then(|game| game.programs());
    !played.transcript.replies.bytes().is_empty()
        || programs.is_some_and(|game| game.settings.kind != JudgeKind::Judge)
}

/// Runs the `draw` program of the user's copy of the game, and returns its SVG or HTML. `None` if
/// the game has no such program.
pub fn picture(played: &Played, games: &Registry) -> Result<Option<String>> {
    match games.copy_of(&played.board.id.game)?.programs() {
        Some(game) => game.draw(&played.board, &played.transcript.answer),
        None => Ok(None),
    }
}

/// Whether the user's copy of a play's game has a `draw` program.
pub fn can_draw(played: &Played, games: &Registry) -> bool {
    let game = games.copy_of(&played.board.id.game).ok();
    game.and_then(|game| game.programs())
        .is_some_and(|game| game.settings.draw.is_some())
}
