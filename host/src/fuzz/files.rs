//! The fuzz targets for text, boards and moves.

use std::time::Duration;

use super::{Target, file, on_each_board, small_boards, texts};
use boardbench_games::Registry;
use boardbench_games::grid::Grid;
use boardbench_games::grid::answer::{self, Answer};
use boardbench_games::grid::referee::Referee;
use boardbench_model::text::{self, Text};

pub const TEXT: Target = Target {
    name: "text",
    run: decode,
    samples: || texts(&["\u{feff}a, b\r\n# c\r1\u{1a}", "a\0\n\0b\0"]),
};

pub const BOARD: Target = Target {
    name: "board",
    run: read_board,
    samples: || {
        let titled = |grid: Grid| format!("A title\n{}", grid.layout.input()).into();
        small_boards().into_iter().map(titled).collect()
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

fn answers() -> Vec<Vec<u8>> {
    texts(&[
        "Invert(4, 4, 0, 0)\nrotate90 4 4 1 1\nFlipH(4,4,1,0) # a\n",
        "3\n0 0 1\n9 9 /\n5,5,x\n",
        "A title\n0 0 2\n",
    ])
}

/// Decodes a text file, and checks that its copy in UTF-16, as PowerShell saves it, has the same
/// lines.
fn decode(bytes: &[u8]) {
    let Some(read) = file(bytes) else { return };
    let lines = |file: &Text| -> Vec<_> {
        file.lines()
            .map(|line| (line.number, line.text.to_owned()))
            .collect()
    };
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

/// Reads a board file, and checks that writing the board and reading it again gives the same board.
fn read_board(bytes: &[u8]) {
    let games = Registry::built_in();
    let Some(Ok(Grid { rules, layout })) = file(bytes).map(|file| games.recognise(&file)) else {
        return;
    };
    let _ = rules.warning(&layout);
    let written = file(rules.board_file(&layout).as_bytes()).expect("text");
    let same = games.recognise(&written).expect("a board");
    assert_eq!((same.rules.name(), same.layout), (rules.name(), layout));
}

/// Plays a file of moves, and checks that the moves that the referee kept give the same score.
fn play_file(bytes: &[u8]) {
    let judge = |board: &Grid, moves: &Text| {
        let mut referee = Referee::new(board).expect("a board");
        answer::play_file(&mut referee, moves).ok()?;
        Some((referee.score(Duration::ZERO)?.ok()?, referee.into_moves()))
    };
    let Some(moves) = file(bytes) else { return };
    on_each_board(|board| {
        if let Some(judged) = judge(board, &moves) {
            let kept = file(answer::write(board.rules, &judged.1).as_bytes()).expect("text");
            assert_eq!(judge(board, &kept), Some(judged));
        }
    });
}

/// Plays a program's output, and checks that it makes no difference how a pipe splits it.
fn play_output(bytes: &[u8]) {
    let judge = |board: &Grid, piece: usize, pauses: bool| {
        let mut referee = Referee::new(board).expect("a board");
        let mut answer = Answer::default();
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
            failure.map(|failure| failure.verdict),
            referee.is_over(),
            referee.into_moves(),
        )
    };
    on_each_board(|board| {
        assert_eq!(judge(board, 3, false), judge(board, usize::MAX, false));
        judge(board, 7, true);
    });
}
