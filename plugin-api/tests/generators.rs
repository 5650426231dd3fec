//! A seed gives the same board for ever.

use boardbench_plugin_api::{crystal, protein};
use sha2::{Digest, Sha256};

fn sha256(text: &str) -> String {
    let digest = Sha256::digest(text);
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn crystal_boards_are_the_official_testers() {
    let lines: Vec<&str> = include_str!("cases/crystal-boards.sha256")
        .lines()
        .collect();
    assert_eq!(lines.len(), 102);
    for line in lines {
        let (hash, seed) = line.split_once("  ").unwrap();
        let board = crystal::generate(None, seed.parse().unwrap()).unwrap();
        assert_eq!(sha256(&board.to_string()), hash, "seed {seed}");
    }
}

#[test]
fn crystal_seeds_that_the_tester_cannot_repeat_are_refused() {
    assert!(crystal::generate(None, 0).is_err());
    assert!(crystal::generate(None, 1 << 63).is_err());
}

#[test]
fn protein_boards_are_certified_and_never_change() {
    let mut text = String::new();
    for (size, seeds) in [(4, 200), (8, 100), (16, 20), (32, 20), (64, 1)] {
        for seed in 1..=seeds {
            let board = protein::generate(size, seed).unwrap();
            assert_eq!(board.dead_end(), None);
            let centre = size / 2 * size + size / 2;
            assert_eq!(&board.cells()[centre - size - 1..][..2], b"RB");
            assert_eq!(&board.cells()[centre - 1..][..2], b"GO");
            text += &board.to_string();
        }
    }
    assert_eq!(
        sha256(&text),
        "54ce386f8e47e52b10d601923abe484d45ef4d4053245a01edf65686212f724b"
    );
}
