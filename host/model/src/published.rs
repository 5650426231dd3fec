//! The best scores that others have published, and which boards their names mean.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Scores by the names that a file gives its boards. Case, the kind of slash and a number's leading
/// zeros do not count, since spreadsheets and Windows change those.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PublishedScores(BTreeMap<String, f64>);

impl PublishedScores {
    /// Adds a score, and returns the one that the name had before.
    pub fn insert(&mut self, name: &str, score: f64) -> Option<f64> {
        self.0.insert(key(name), score)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The score of a board. `in/a280.tsp` is looked for under that name, then as `a280.tsp` and
    /// then as `a280`. A generated board, `tour:7`, is also found by its seed.
    pub fn of_board(&self, board: &str) -> Option<f64> {
        self.row_of(board).map(|(_, score)| score)
    }

    /// The name under which [`Self::of_board`] finds a board, and its score.
    pub fn row_of(&self, board: &str) -> Option<(&str, f64)> {
        if self.is_empty() {
            return None;
        }
        let folders = board.match_indices('/').map(|(at, _)| &board[at + 1..]);
        let mut names = std::iter::once(board).chain(folders).flat_map(|path| {
            let file = path.rfind('/').map_or(0, |slash| slash + 1);
            let dots = path.rmatch_indices('.').filter(move |&(at, _)| at > file);
            std::iter::once(path).chain(dots.map(|(at, _)| &path[..at]))
        });
        let find = |name: &str| {
            let (row, &score) = self.0.get_key_value(&key(name))?;
            Some((row.as_str(), score))
        };
        match board.rsplit_once(':') {
            Some((generator, seed)) if seed.parse::<u64>().is_ok() => {
                // With options, or in a sealed set, the same seed makes another board.
                let is_plain = !generator.ends_with(']') && !key(generator).ends_with(".toml");
                find(board).or(find(seed).filter(|_| is_plain))
            }
            _ => names.find_map(find),
        }
    }
}

fn key(name: &str) -> String {
    let name = name.replace('\\', "/").to_lowercase();
    match name.parse::<u64>() {
        Ok(number) => number.to_string(),
        Err(_) => name.trim_start_matches("./").to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_is_found_by_the_most_exact_of_its_names() {
        let mut scores = PublishedScores::default();
        for (name, score) in [
            ("a280", 1.0),
            ("hard\\A280.tsp", 2.0),
            ("7", 3.0),
            ("x.1", 4.0),
        ] {
            scores.insert(name, score);
        }
        for (board, expected) in [
            ("./in/a280.tsp", Some(1.0)),
            ("a280.tsp.gz", Some(1.0)),
            ("../hard/a280.tsp", Some(2.0)),
            ("in/0007.txt", Some(3.0)),
            ("tour:7", Some(3.0)),
            ("x.1.txt", Some(4.0)),
            ("tour[n=9]:7", None),
            ("final.toml:7", None),
            ("a280.d/b.tsp", None),
            ("a28.tsp", None),
        ] {
            assert_eq!(scores.of_board(board), expected, "{board}");
        }
    }
}
