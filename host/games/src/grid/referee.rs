//! Replays a solver's moves by the rules.

use std::time::Duration;

use anyhow::Result;
use boardbench_plugin_api::{Step, View};

use super::{Grid, Position, Rules};
use boardbench_model::cause::Cause;
use boardbench_model::outcome::Failure;
use boardbench_model::text::wording;

/// The position of a built-in game, and the moves that led to it.
pub struct Referee {
    rules: &'static dyn Rules,
    position: Box<dyn Position>,
    move_limit: usize,
    moves: String,
    move_count: usize,
    finished: bool,
}

impl Referee {
    /// A referee at the start of this board.
    pub fn new(Grid { rules, layout }: &Grid) -> Result<Self> {
        Ok(Self {
            rules: *rules,
            position: rules.start(layout)?,
            move_limit: rules.move_limit(layout),
            moves: String::new(),
            move_count: 0,
            finished: false,
        })
    }

    pub fn rules(&self) -> &'static dyn Rules {
        self.rules
    }

    /// What the solver is shown now.
    pub fn view(&self) -> View<'_> {
        self.position.view()
    }

    pub fn move_count(&self) -> usize {
        self.move_count
    }

    /// The moves so far, one a line, with an illegal one if the notation can write it.
    pub fn into_moves(self) -> String {
        self.moves
    }

    /// Whether the rules or the solver have ended the play.
    pub fn is_over(&self) -> bool {
        self.finished || self.position.is_over()
    }

    /// Makes a move, or says which rule or limit it breaks.
    pub fn play(&mut self, step: Step) -> Result<(), Failure> {
        let number = self.move_count + 1;
        let illegal = |shown: &str, rule: &str| {
            Failure::from(Cause::BrokenRule {
                at_move: number,
                written: shown.to_owned(),
                rule: rule.to_owned(),
            })
        };
        let Some(written) = self.rules.write_move(step) else {
            let shown = format!("operation {} with {:?}", step.operation, step.arguments);
            return Err(illegal(&shown, "the game has no such operation"));
        };
        self.moves.push_str(&written);
        self.moves.push('\n');
        self.move_count = number;
        if self.is_over() {
            return Err(illegal(&written, "the game is already over"));
        }
        self.position
            .play(step)
            .map_err(|rule| illegal(&written, &rule))?;
        if number >= self.move_limit && !self.is_over() {
            return Err(Cause::TooManyMoves { moves: number }.into());
        }
        Ok(())
    }

    /// Plays a move in the game's notation.
    pub fn play_written(&mut self, text: &str) -> Result<(), Failure> {
        let step = self
            .rules
            .read_move(text)
            .map_err(|unreadable| Cause::UnreadableMove {
                at_move: self.move_count + 1,
                line: wording::excerpt(text.trim(), 40),
                reason: unreadable.cause,
            })?;
        self.play(step)
    }

    /// Ends the play at the solver's word. Fails if only the rules can end this game, and they have
    /// not.
    pub fn finish(&mut self) -> Result<(), Failure> {
        if !self.is_over() && !self.rules.solver_finishes() {
            let moves = self.move_count;
            return Err(Cause::FinishedEarly { moves }.into());
        }
        self.finished = true;
        Ok(())
    }

    /// The official score of a solver that took `time`, or the rule that the final position breaks.
    /// `None` if the play is not over.
    pub fn score(&self, time: Duration) -> Option<Result<f64, Failure>> {
        let result = self.is_over().then(|| self.position.points())?;
        Some(match result {
            Ok(points) => Ok(self.rules.score(points, time)),
            Err(rule) => {
                let moves = self.move_count;
                Err(Cause::IllegalPosition { moves, rule }.into())
            }
        })
    }
}
