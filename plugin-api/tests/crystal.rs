//! The CrystalLighting rules, against cases that the official tester agrees with.

use boardbench_plugin_api::crystal::{Board, Item, ItemKind, Placement};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    name: String,
    board: String,
    items: Vec<String>,
    score: Option<i64>,
    invalid: Option<String>,
}

fn judge(board: &str, items: &[impl AsRef<str>]) -> Result<i64, String> {
    let lines: Vec<&str> = board.lines().skip(1).collect();
    let (rows, numbers) = lines.split_at(lines.len() - 5);
    let numbers = std::array::from_fn(|index| numbers[index].parse().unwrap());
    let parsed = Board::new(rows.len(), rows[0].len(), rows.concat().as_bytes(), numbers).unwrap();
    assert_eq!(parsed.to_string(), board);

    let mut placement = Placement::new(parsed);
    for text in items {
        let words: Vec<&str> = text.as_ref().split(' ').collect();
        let kind = ItemKind::from_symbol(words[2].as_bytes()[0]).ok_or("unknown item")?;
        let item = Item::new(words[0].parse().unwrap(), words[1].parse().unwrap(), kind);
        placement.place(item).map_err(|rule| rule.to_string())?;
    }
    placement.score().map_err(|rule| rule.to_string())
}

#[test]
fn all_recorded_cases_pass() {
    let lines = include_str!("cases/crystal.jsonl").lines();
    let cases: Vec<Case> = lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(cases.len(), 100);
    for case in cases {
        match judge(&case.board, &case.items) {
            Ok(score) => assert_eq!(Some(score), case.score, "{}", case.name),
            Err(rule) => {
                let agrees = case.invalid.is_some_and(|reason| rule.starts_with(&reason));
                assert!(agrees, "{}: {rule}", case.name);
            }
        }
    }
}

#[test]
fn an_invalid_placement_says_which_lantern_lights_which() {
    let board = "3\n...\n...\n...\n1\n1\n1\n4\n4\n";
    assert_eq!(
        judge(board, &["0 0 1", "0 2 4"]).unwrap_err(),
        "a lantern is lit: the one at (0, 0) lights the one at (0, 2)"
    );
    assert_eq!(
        judge(board, &["0 0 1", "0 2 \\", "2 2 /", "2 0 \\"]).unwrap_err(),
        "a lantern is lit: the one at (0, 0) lights itself"
    );
}
