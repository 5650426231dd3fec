//! A play of a game of programs, as the words that passed and as the game's own picture.

use anyhow::Result;

use boardbench_games::Registry;
use boardbench_model::record::Played;
use boardbench_model::text::wording::{self, plain};
use boardbench_model::transcript::Speaker;

/// The solver's lines after `>`, and what it was given after `<`. Of more than twice `ends` bytes,
/// the middle is left out.
pub fn text(played: &Played, ends: usize) -> String {
    let transcript = &played.transcript;
    // An interactive game's board holds what the solver was not shown.
    let board =
        (transcript.replies.bytes().is_empty()).then_some((Speaker::Judge, &*played.board.bytes));
    let turns = || board.into_iter().chain(transcript.exchange());
    let total: usize = turns().map(|(_, said)| said.len()).sum();
    let left_out = ends..total.saturating_sub(ends);
    let (mut text, mut offset, mut skipped) = (String::new(), 0, 0);
    for (speaker, said) in turns() {
        let mark = if speaker == Speaker::Solver { '>' } else { '<' };
        for line in said.split_inclusive(|&byte| byte == b'\n') {
            let (start, end) = (offset, offset + line.len());
            offset = end;
            if left_out.contains(&start) && end <= left_out.end {
                skipped += 1;
                continue;
            }
            if skipped > 0 {
                text += &format!(
                    "… {} left out …\n",
                    wording::count(std::mem::take(&mut skipped), "line")
                );
            }
            let kept = String::from_utf8_lossy(&line[..line.len().min(ends)]);
            let cut = if line.len() > ends { "…" } else { "" };
            text += &format!(
                "{mark} {}{cut}\n",
                plain(kept.trim_end_matches(['\r', '\n']))
            );
        }
    }
    text
}

/// What the user's copy of the game draws, or `None` if it draws nothing.
pub fn picture(played: &Played, games: &Registry) -> Result<Option<String>> {
    match games.copy_of(&played.board.id.game)?.programs() {
        Some(game) => game.draw(&played.board, &played.transcript.answer),
        None => Ok(None),
    }
}

/// Whether the user's copy of a play's game has a program that draws.
pub fn can_draw(played: &Played, games: &Registry) -> bool {
    let game = games.copy_of(&played.board.id.game).ok();
    game.and_then(|it| it.programs())
        .is_some_and(|it| it.settings.draw.is_some())
}
