//! CrystalLighting, as the host sees it.

mod awkward;
mod draw;
mod legend;

use std::time::Duration;

use anyhow::Result;
use boardbench_plugin_api::crystal::{self as rules, Item, ItemKind, MAX_NUMBER, Placement};
use boardbench_plugin_api::{BoardError, Game as _, Step, View};

use super::grid::{self, Awkward, Layout, Position, Rules, Unreadable};
use super::picture::Show;
use super::{Practice, sized};
use crate::templates::{self, Templates};
use boardbench_model::board::Features;
use boardbench_model::game::{FailureRule, GameInfo, Goal, Measure};
use boardbench_model::text::{self, Line, Text};

/// The [`Rules`] of CrystalLighting.
pub struct Crystal;

impl Rules for Crystal {
    fn name(&self) -> &'static str {
        rules::Crystal::NAME
    }

    fn info(&self) -> GameInfo {
        GameInfo {
            name: self.name().to_owned(),
            version: None,
            goal: Goal::Higher,
            measure: Measure::Relative,
            failure: FailureRule::Zero,
            counts_negative_as_zero: true,
        }
    }

    fn set_sizes(&self) -> &'static [Option<usize>] {
        &[None]
    }

    // Solvers use all the time that they get, so a quick set needs a short limit.
    fn practice(&self) -> Practice {
        Practice {
            options: sized(None),
            seeds: (1..=10).collect(),
            time_limit: Some(Duration::from_millis(500)),
        }
    }

    fn generate(&self, size: Option<usize>, seed: u64) -> Result<Layout, BoardError> {
        let board = rules::generate(size, seed)?;
        Ok(Layout::new(board.width(), board.cells(), board.numbers()))
    }

    fn generate_from(
        &self,
        size: Option<usize>,
        random: &mut dyn FnMut() -> u64,
    ) -> Result<Layout, BoardError> {
        let board = rules::generate_from(size, random)?;
        Ok(Layout::new(board.width(), board.cells(), board.numbers()))
    }

    fn is_cell(&self, character: char) -> bool {
        matches!(character, '.' | 'X' | '1'..='6')
    }

    fn read_board(&self, file: &Text, lines: &[Line<'_>]) -> Result<Layout> {
        let [first, rest @ ..] = lines else {
            return grid::file::layout(self, file, &[], &[]);
        };
        let at_first = |cause: String| file.error(first.number, cause);
        let height = text::lone_number(first.text)
            .ok_or_else(|| at_first("a crystal board opens with its number of rows".into()))?;
        let (rows, tail) = rest.split_at_checked(height).ok_or_else(|| {
            at_first(format!(
                "the board has {height} rows, but {} lines follow",
                rest.len()
            ))
        })?;
        let mut numbers = Vec::new();
        for line in tail.iter().take(6) {
            for word in text::words(line.text).take(6) {
                let number = word
                    .parse()
                    .ok()
                    .filter(|number| (0..=MAX_NUMBER).contains(number));
                numbers.push(number.ok_or_else(|| {
                    let cause = format!("after {height} rows come numbers from 0 to {MAX_NUMBER}");
                    file.error(line.number, cause)
                })?);
            }
        }
        grid::file::layout(self, file, rows, &numbers)
    }

    fn features(&self, layout: &Layout) -> Features {
        let numbers = [
            "lantern cost",
            "mirror cost",
            "obstacle cost",
            "mirror limit",
            "obstacle limit",
        ];
        let crystals = layout.cells.bytes().filter(u8::is_ascii_digit).count();
        let mut features = vec![
            ("cells", layout.cells.len() as i64),
            ("crystals", crystals as i64),
        ];
        features.extend(numbers.into_iter().zip(layout.numbers.iter().copied()));
        let named = |(name, value): (&str, i64)| (name.to_owned(), value as f64);
        features.into_iter().map(named).collect()
    }

    fn start(&self, layout: &Layout) -> Result<Box<dyn Position>, BoardError> {
        let board = rules::Crystal::board(layout.view())?;
        Ok(Box::new(Placement::new(board)))
    }

    fn move_limit(&self, layout: &Layout) -> usize {
        // One more than can fit, so that the last item is refused by the rule that it breaks.
        layout.cells.len() + 1
    }

    fn awkward_boards(&self) -> Vec<Awkward> {
        awkward::boards()
    }

    fn templates(&self) -> Templates {
        templates::beside_this_file!()
    }

    fn solver_finishes(&self) -> bool {
        true
    }

    fn read_move(&self, text: &str) -> Result<Step, Unreadable> {
        let words: Vec<&str> = text::words(text).take(4).collect();
        let unreadable = |cause: &str| Unreadable {
            cause: cause.to_owned(),
            resembles_move: resembles_item(&words),
        };
        let malformed = || unreadable("an item is written ROW COL TYPE");
        let [row, col, kind] = words[..] else {
            return Err(malformed());
        };
        let (Ok(row), Ok(col)) = (row.parse(), col.parse()) else {
            return Err(malformed());
        };
        let kind = match kind.as_bytes() {
            [symbol] => ItemKind::from_symbol(symbol.to_ascii_uppercase()),
            _ => None,
        };
        let kind = kind.ok_or_else(|| unreadable(UNKNOWN_ITEM))?;
        Ok(rules::Crystal::encode(Item::new(row, col, kind)))
    }

    fn draw(&self, layout: &Layout, moves: &[Step], show: Show<'_>) -> Result<(), BoardError> {
        draw::draw(rules::Crystal::board(layout.view())?, moves, show);
        Ok(())
    }

    fn write_move(&self, step: Step) -> Option<String> {
        Some(Item::decode(step)?.to_string())
    }
}

const UNKNOWN_ITEM: &str = r"unknown item (use 1, 2, 4, /, \ or X)";

/// Whether a line that is not a valid item still looks like one, and so is no title. It does if it
/// starts with two numbers, or if it has a digit and no word of several letters.
fn resembles_item(words: &[&str]) -> bool {
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    let is_prose = |word: &&str| word.chars().filter(|c| c.is_alphabetic()).count() > 1;
    let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    matches!(words, [row, col, ..] if is_number(row) && is_number(col))
        || (words.iter().any(has_digit) && !words.iter().any(is_prose))
}

impl Position for Placement {
    fn view(&self) -> View<'_> {
        let board = self.board();
        View::new(
            board.width(),
            board.height(),
            board.cells(),
            board.numbers(),
        )
    }

    fn play(&mut self, step: Step) -> Result<(), String> {
        let item = Item::decode(step).ok_or(UNKNOWN_ITEM)?;
        self.place(item).map_err(|rule| rule.to_string())
    }

    fn is_over(&self) -> bool {
        false
    }

    fn points(&self) -> Result<f64, String> {
        let score = self.score().map_err(|rule| rule.to_string())?;
        Ok(score as f64)
    }
}
