//! Entry points for the targets in `fuzz/`. Each takes any bytes, and panics only on a bug.

use std::time::Duration;

use crate::boards::{self, Board};
use crate::games::answer::{self, Answer};
use crate::games::referee::Referee;
use crate::games::{self, Game};
use crate::play;
use crate::solvers;
use crate::text::{self, Text};

/// One parser under test.
pub struct Target {
    pub name: &'static str,
    pub run: fn(&[u8]),
    /// Valid input to start from.
    pub samples: fn() -> Vec<Vec<u8>>,
}

pub const TEXT: Target = Target {
    name: "text",
    run: decode,
    samples: || texts(&["\u{feff}a, b\r\n# c\r1\u{1a}", "a\0\n\0b\0"]),
};

pub const BOARD: Target = Target {
    name: "board",
    run: read_board,
    samples: || {
        let file = |&game: &&'static dyn Game| game.contest_input(&small_board(game).layout);
        let files = games::ALL.iter().map(file);
        files.map(|it| format!("A title\n{it}").into()).collect()
    },
};

pub const MOVES: Target = Target {
    name: "moves",
    run: play_file,
    samples: answers,
};

pub const OUTPUT: Target = Target {
    name: "output",
    run: play_output,
    samples: answers,
};

pub use boards::fuzz::{SEEDS, SET};
pub use play::fuzz::{JOB, JOURNAL};
pub use solvers::fuzz::{ARGUMENT, LIBRARY, MANIFEST, PARAMS};

pub const ALL: [Target; 12] = [
    TEXT, BOARD, MOVES, OUTPUT, SEEDS, SET, MANIFEST, PARAMS, ARGUMENT, LIBRARY, JOB, JOURNAL,
];

pub(crate) fn texts(samples: &[&str]) -> Vec<Vec<u8>> {
    samples.iter().map(|text| text.as_bytes().into()).collect()
}

pub(crate) fn file(bytes: &[u8]) -> Option<Text> {
    Text::decode("fuzz".into(), bytes).ok()
}

pub(crate) fn small_board(game: &'static dyn Game) -> Board {
    let layout = game.generate(Some(10), 1).expect("a small board");
    Board::new("fuzz".into(), "fuzz".into(), game, layout)
}

/// Hands each game's small board to `play`.
pub(crate) fn on_each_board(play: impl FnMut(&Board)) {
    thread_local! {
        static BOARDS: Vec<Board> = games::ALL.iter().copied().map(small_board).collect();
    }
    BOARDS.with(|boards| boards.iter().for_each(play));
}

fn answers() -> Vec<Vec<u8>> {
    texts(&[
        "Invert(4, 4, 0, 0)\nrotate90 4 4 1 1\nFlipH(4,4,1,0) # a\n",
        "3\n0 0 1\n9 9 /\n5,5,x\n",
        "A title\n0 0 2\n",
    ])
}

/// PowerShell's copy of a text has the same lines.
fn decode(bytes: &[u8]) {
    let Some(read) = file(bytes) else { return };
    let lines =
        |file: &Text| Vec::from_iter(file.lines().map(|it| (it.number, it.text.to_owned())));
    for line in read.lines() {
        assert!(text::words(line.text).next().is_some());
    }
    let _ = read.error_at_offset(bytes.len() / 2, "anywhere");
    if let Ok(text) = str::from_utf8(bytes)
        && !text.contains('\0')
    {
        let marked = format!("\u{feff}{text}");
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(lines(&file(&utf16).expect("text")), lines(&read));
    }
}

/// A board that is read is written and read back as itself.
fn read_board(bytes: &[u8]) {
    let Some(Ok((game, layout))) = file(bytes).map(|file| games::read_board(&file)) else {
        return;
    };
    let _ = game.warning(&layout);
    let written = file(game.board_file(&layout).as_bytes()).expect("text");
    let (same_game, same_layout) = games::read_board(&written).expect("a board");
    assert_eq!((same_game.name(), same_layout), (game.name(), layout));
}

/// The moves that the referee kept give the same score.
fn play_file(bytes: &[u8]) {
    let judge = |board: &Board, moves: &Text| {
        let mut referee = Referee::new(board).expect("a board");
        answer::play_file(&mut referee, moves).ok()?;
        Some((referee.score(Duration::ZERO)?.ok()?, referee.into_moves()))
    };
    let Some(moves) = file(bytes) else { return };
    on_each_board(|board| {
        if let Some(judged) = judge(board, &moves) {
            let kept = file(answer::write(board.game(), &judged.1).as_bytes()).expect("text");
            assert_eq!(judge(board, &kept), Some(judged));
        }
    });
}

/// How a pipe cuts a program's output makes no difference.
fn play_output(bytes: &[u8]) {
    let judge = |board: &Board, piece: usize, pauses: bool| {
        let (mut referee, mut answer) = (Referee::new(board).expect("a board"), Answer::default());
        let fed = bytes.chunks(piece).try_for_each(|piece| {
            answer.feed(&mut referee, piece)?;
            if pauses {
                answer.pause(&mut referee)
            } else {
                Ok(())
            }
        });
        let failure = fed.and_then(|()| answer.end_line(&mut referee)).err();
        (
            failure.map(|it| it.verdict),
            referee.is_over(),
            referee.into_moves(),
        )
    };
    on_each_board(|board| {
        assert_eq!(judge(board, 3, false), judge(board, usize::MAX, false));
        judge(board, 7, true);
    });
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn every_target_survives_its_samples_and_small_changes_to_them() {
        let mut random = StdRng::seed_from_u64(1);
        for target in super::ALL {
            for sample in (target.samples)() {
                (target.run)(&sample);
                for _ in 0..100 {
                    let mut changed = sample.clone();
                    let [at, from] = [(); 2].map(|()| random.random_range(0..sample.len()));
                    match random.random_range(0..4) {
                        0 => changed[at] = random.random(),
                        1 => changed.insert(at, sample[from]),
                        2 => drop(changed.remove(at)),
                        _ => changed.truncate(at),
                    }
                    (target.run)(&changed);
                }
            }
        }
    }
}
