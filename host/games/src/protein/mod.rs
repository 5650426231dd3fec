//! Protein bonding, as the host sees it.

mod awkward;
mod draw;

use std::fmt::Write;
use std::time::Duration;

use anyhow::Result;
use boardbench_plugin_api::protein::{self as rules, Board, Move, Operation, Rect};
use boardbench_plugin_api::{BoardError, Game as _, Step, View};

use super::grid::{self, Awkward, Layout, Position, Rules, Unreadable};
use super::picture::Show;
use super::{Practice, sized};
use crate::templates::{self, Templates};
use boardbench_model::game::{FailureRule, GameInfo, Goal, Measure};
use boardbench_model::text::wording;
use boardbench_model::text::{self, Line, Text};

/// The side of the boards that the contest was judged on.
const FINAL_SIZE: usize = 32;
/// How many moves one second costs in the score. The contest's formula makes a move worth 10 ms.
const MOVES_PER_SECOND: f64 = 100.0;

/// The [`Rules`] of protein bonding.
pub struct Protein;

impl Rules for Protein {
    fn name(&self) -> &'static str {
        rules::Protein::NAME
    }

    fn info(&self) -> GameInfo {
        GameInfo {
            name: self.name().to_owned(),
            version: None,
            goal: Goal::Lower,
            measure: Measure::Mean,
            failure: FailureRule::Eliminate,
            counts_negative_as_zero: false,
        }
    }

    fn set_sizes(&self) -> &'static [Option<usize>] {
        &[Some(8), Some(16), Some(FINAL_SIZE)]
    }

    fn practice(&self) -> Practice {
        Practice {
            options: sized(Some(FINAL_SIZE)),
            seeds: (1..=20).collect(),
            time_limit: None,
        }
    }

    fn generate(&self, size: Option<usize>, seed: u64) -> Result<Layout, BoardError> {
        let board = rules::generate(size.unwrap_or(FINAL_SIZE), seed)?;
        Ok(Layout::new(board.size(), board.cells(), &[]))
    }

    fn generate_from(
        &self,
        size: Option<usize>,
        random: &mut dyn FnMut() -> u64,
    ) -> Result<Layout, BoardError> {
        let board = rules::generate_from(size.unwrap_or(FINAL_SIZE), random)?;
        Ok(Layout::new(board.size(), board.cells(), &[]))
    }

    fn is_cell(&self, character: char) -> bool {
        matches!(character, 'R' | 'B' | 'G' | 'O')
    }

    fn read_board(&self, file: &Text, lines: &[Line<'_>]) -> Result<Layout> {
        let mut rows = lines;
        if let [first, rest @ ..] = rows
            && let Some(size) = text::lone_number(first.text)
        {
            if size != rest.len() {
                let cause = format!("the size is {size}, but {} rows follow", rest.len());
                return Err(file.error(first.number, cause));
            }
            rows = rest;
        }
        grid::file::layout(self, file, rows, &[])
    }

    fn board_file(&self, layout: &Layout) -> String {
        layout.rows()
    }

    fn warning(&self, layout: &Layout) -> Option<String> {
        let dead_end = rules::Protein::board(layout.view()).ok()?.dead_end()?;
        Some(format!(
            "the board may dead-end: no edge of the protein {dead_end} can ever bond"
        ))
    }

    fn start(&self, layout: &Layout) -> Result<Box<dyn Position>, BoardError> {
        let board = rules::Protein::board(layout.view())?;
        Ok(Box::new(ProteinPosition {
            numbers: numbers(board.protein()),
            board,
            moves: 0,
        }))
    }

    fn move_limit(&self, layout: &Layout) -> usize {
        (100 * layout.cells.len()).max(10_000)
    }

    fn awkward_boards(&self) -> Vec<Awkward> {
        awkward::boards()
    }

    fn templates(&self) -> Templates {
        templates::beside_this_file!()
    }

    fn solver_finishes(&self) -> bool {
        false
    }

    fn read_move(&self, text: &str) -> Result<Step, Unreadable> {
        let is_separator = |character| {
            matches!(character, '(' | ')' | '（' | '）') || text::is_separator(character)
        };
        let words = text.split(is_separator).filter(|word| !word.is_empty());
        let mut rest = words.clone();
        let name = rest.next().unwrap_or_default();
        let mut number = || rest.next()?.parse::<i32>().ok();
        let mut four = || Some([number()?, number()?, number()?, number()?]);
        match (operation(name), four().filter(|_| rest.next().is_none())) {
            (Some(operation), Some([left, top, width, height])) => {
                let rect = Rect::new(left, top, width, height);
                Ok(rules::Protein::encode(Move::new(operation, rect)))
            }
            (None, Some(_)) => Err(Unreadable {
                cause: format!(
                    "unknown operation: {}",
                    wording::suggest(name, Operation::ALL.map(Operation::name))
                ),
                resembles_move: true,
            }),
            _ => {
                let mut words = words.take(8);
                let integers = words.clone().filter(|word| word.parse::<i64>().is_ok());
                let integers = integers.count();
                let is_named = words.any(|word| operation(word).is_some());
                Err(Unreadable {
                    cause: "a move is an operation and four integers: Invert(5, 3, 0, 0)"
                        .to_owned(),
                    resembles_move: (is_named && integers > 0)
                        || (integers > 2 && text.contains(['(', ')'])),
                })
            }
        }
    }

    fn draw(&self, layout: &Layout, moves: &[Step], show: Show<'_>) -> Result<(), BoardError> {
        draw::draw(rules::Protein::board(layout.view())?, moves, show);
        Ok(())
    }

    fn write_move(&self, step: Step) -> Option<String> {
        // With room for any legal move, the text never has to grow.
        let mut text = String::with_capacity(32);
        write!(text, "{}", Move::decode(step)?).ok()?;
        Some(text)
    }

    fn score(&self, points: f64, time: Duration) -> f64 {
        points + MOVES_PER_SECOND * time.as_secs_f64()
    }
}

fn operation(name: &str) -> Option<Operation> {
    let mut operations = Operation::ALL.into_iter();
    operations.find(|operation| operation.name().eq_ignore_ascii_case(name))
}

/// A play of protein in progress.
struct ProteinPosition {
    board: Board,
    /// The protein's rectangle, as the numbers that the solver is shown.
    numbers: [i64; 4],
    moves: u32,
}

fn numbers(protein: Rect) -> [i64; 4] {
    [protein.left, protein.top, protein.width, protein.height].map(i64::from)
}

impl Position for ProteinPosition {
    fn view(&self) -> View<'_> {
        View::new(
            self.board.size(),
            self.board.size(),
            self.board.cells(),
            &self.numbers,
        )
    }

    fn play(&mut self, step: Step) -> Result<(), String> {
        let played = Move::decode(step).ok_or("unknown operation")?;
        self.board.play(played).map_err(|rule| rule.to_string())?;
        self.numbers = numbers(self.board.protein());
        self.moves += 1;
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.board.is_solved()
    }

    fn points(&self) -> Result<f64, String> {
        Ok(self.moves.into())
    }
}
