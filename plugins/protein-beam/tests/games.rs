//! Whole games through the `Solver` trait, judged by the plain rules.

mod play;

use std::time::Duration;

use boardbench_plugin_api::protein::{Board, Move, generate};
use boardbench_plugin_api::{Setup, Solver};
use boardbench_protein_beam::ProteinBeam;

/// A time limit so long that the beam never narrows.
const AMPLE_TIME: Duration = Duration::from_secs(100_000);

fn setup(params: &[(&str, &str)]) -> Setup {
    params.iter().fold(Setup::new(0), |setup, &(key, value)| {
        setup.with_param(key, value)
    })
}

/// The moves that solved the board, or the reason for giving up.
fn play(board: Board, params: &[(&str, &str)], limit: Duration) -> Result<Vec<Move>, String> {
    play::play(board, &setup(params), limit).map(|(moves, _)| moves)
}

#[test]
fn solves_every_even_size() {
    for size in (4..=64).step_by(2) {
        play(generate(size, 1).unwrap(), &[("width", "2")], AMPLE_TIME).unwrap();
    }
}

#[test]
fn the_narrowest_beam_solves_small_boards() {
    for (size, seed) in [4, 6, 8]
        .into_iter()
        .flat_map(|size| (1..=300).map(move |seed| (size, seed)))
    {
        let params = [("width", "1"), ("shortlist", "1")];
        play(generate(size, seed).unwrap(), &params, AMPLE_TIME).unwrap();
    }
}

#[test]
fn every_path_makes_the_same_moves() {
    for (size, seed) in [(4, 1), (8, 2), (16, 3), (30, 4), (32, 5), (34, 6)] {
        let moves = |path| {
            play(
                generate(size, seed).unwrap(),
                &[("width", "12"), ("path", path)],
                AMPLE_TIME,
            )
            .unwrap()
        };
        let expected = moves("portable");
        for path in ["auto", "avx2", "sse4", "neon"] {
            if ProteinBeam::new(&setup(&[("path", path)])).is_ok() {
                assert_eq!(moves(path), expected, "{path} on size {size}");
            }
        }
    }
}

/// A checksum that holds on x86-64 and on Arm shows that they agree. Fitting or tuning changes it.
#[test]
fn every_platform_makes_the_same_moves() {
    let mut checksum = 0u32;
    for size in [4, 8, 16, 32, 34] {
        for played in play(generate(size, 1).unwrap(), &[("width", "12")], AMPLE_TIME).unwrap() {
            for byte in played.to_string().bytes() {
                checksum = checksum.wrapping_mul(31).wrapping_add(byte.into());
            }
        }
    }
    assert_eq!(checksum, 1_377_034_375);
}

#[test]
fn a_wider_beam_needs_fewer_moves() {
    let total = |width| -> usize {
        let games =
            (1..=3).map(|seed| play(generate(32, seed).unwrap(), &[("width", width)], AMPLE_TIME));
        games.map(|moves| moves.unwrap().len()).sum()
    };
    let narrow = total("4");
    let wide = total("40");
    assert!(wide < narrow && wide <= 3 * 226, "{narrow} and {wide}");
}

#[test]
fn with_no_time_left_it_narrows_and_still_solves() {
    let moves = |params, limit| play(generate(16, 1).unwrap(), params, limit).unwrap();
    assert_eq!(
        moves(&[("effort", "max")], Duration::ZERO),
        moves(&[("width", "1")], AMPLE_TIME)
    );
}

/// The inner cells are red and blue only, and the green and orange ring around them is out of reach.
#[test]
fn gives_up_on_a_board_that_cannot_be_solved() {
    for size in [4, 8, 32] {
        let mut cells = generate(size, 1).unwrap().cells().to_vec();
        for (index, cell) in cells.iter_mut().enumerate() {
            let on_ring = [index % size, index / size]
                .iter()
                .any(|&coordinate| coordinate == 0 || coordinate == size - 1);
            let acids = if on_ring { b"GO" } else { b"RB" };
            *cell = acids[usize::from(matches!(cell, b'B' | b'O'))];
        }
        let reason = play(
            Board::new(size, &cells).unwrap(),
            &[("effort", "max")],
            AMPLE_TIME,
        )
        .unwrap_err();
        assert!(reason.contains("dead end"), "{reason}");
    }
}

/// On such a board every edge is matchable, and whole lines bond at once.
#[test]
fn solves_boards_of_one_colour() {
    for size in [4, 10, 32] {
        let board = Board::new(size, &vec![b'R'; size * size]).unwrap();
        let moves = play(board, &[("width", "8")], AMPLE_TIME).unwrap();
        assert!(
            moves.len() <= 2 * size,
            "{} moves on size {size}",
            moves.len()
        );
    }
}

#[test]
fn refuses_a_bad_parameter_by_name() {
    let bad = [
        ("beam", "9"),
        ("width", "0"),
        ("width", "wide"),
        ("width", "9999999"),
        ("effort", "high"),
        ("path", "mmx"),
        ("shortlist", "0.5"),
        ("shortlist", "NaN"),
    ];
    for (key, value) in bad {
        let error = ProteinBeam::new(&setup(&[(key, value)]))
            .unwrap_err()
            .to_string();
        assert!(error.contains(&format!("parameter {key}")), "{error}");
    }
}
