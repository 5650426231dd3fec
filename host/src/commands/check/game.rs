//! Tries a game made of programs for its author, and prints a line as each trial ends.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use boardbench_sandbox::interrupt;

use super::lines::{self, FAIL, Label, OK, SKIP, WARN, figures, line};
use super::{Status, bad_answers};
use boardbench_games::boards;
use boardbench_games::programs::{BoardSource, Heard, ProgramGame, Ruling};
use boardbench_games::{Game, Request};
use boardbench_model::board::Board;
use boardbench_model::game::Goal;
use boardbench_model::outcome::Verdict;
use boardbench_model::text::wording;
use boardbench_model::transcript::Finished;
use boardbench_solvers::Solver;

/// How many practice boards are compared.
const BOARDS: usize = 4;
/// A generator that takes its seed from the clock may repeat itself for this long.
const CLOCK_TICK: Duration = Duration::from_secs(1);
/// How often a tester that sends a board is looked at.
const GLANCE: Duration = Duration::from_millis(20);
/// What is spoilt where no solver gives a sound answer.
const STAND_IN: &[u8] = b"2\n1 2\n3 4\n";

pub fn check(
    game: &Arc<Game>,
    solvers: &[Solver],
    play: impl Fn(&Solver, &Board) -> Result<Finished>,
) -> Result<Status> {
    let trials = Trials {
        game: game.programs().context("the game is built in")?,
        has_failed: Cell::new(false),
    };
    let Some(boards) = trials.attempt("loading", || trials.load(game))? else {
        return Ok(Status::Fault);
    };
    let made = Instant::now();
    let board = &boards[0];
    let contents = trials.attempt("other seeds", || trials.variety(&boards))?;
    let sound = trials.attempt("solver", || trials.best_answer(solvers, board, play))?;
    let sound = sound.flatten();
    if let Some(sound) = &sound {
        trials.attempt("same answer", || trials.rule_again(board, sound))?;
    }
    trials.attempt("bad answers", || trials.bad_answers(board, sound.as_ref()))?;
    trials.attempt("picture", || trials.picture(board, sound.as_ref()))?;
    if let Some(contents) = contents {
        trials.attempt("same seed", || trials.make_again(&boards, &contents, made))?;
    }
    Ok(Status::fault_if(trials.has_failed.get()))
}

struct Trials<'a> {
    game: &'a ProgramGame,
    has_failed: Cell<bool>,
}

/// An answer that the judge has accepted.
struct Sound {
    answer: Vec<u8>,
    score: f64,
}

impl Trials<'_> {
    fn report(&self, label: Label, name: &str, text: &str) -> Result<()> {
        self.has_failed.set(self.has_failed.get() || label == FAIL);
        line(label, name, text)
    }

    /// An error of the game's programs is a finding, and the other trials go on.
    fn attempt<T>(&self, name: &str, trial: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let result = trial();
        ensure!(!interrupt::requested(), "the check was interrupted");
        match result {
            Ok(found) => Ok(Some(found)),
            Err(error) => (self.report(FAIL, name, &format!("{error:#}"))).map(|()| None),
        }
    }

    /// The first practice boards, as a run would get them.
    fn load(&self, game: &Arc<Game>) -> Result<Vec<Board>> {
        self.game.prepare()?;
        let set = boards::practice(game)?;
        let boards = (0..set.len().min(BOARDS)).map(|index| set.board(index));
        let boards = boards.collect::<Result<_>>()?;
        let count = wording::count(set.len(), "board");
        let settings = &self.game.settings;
        let goal = match settings.goal {
            Goal::Lower => "lower",
            Goal::Higher => "higher",
        };
        let text = format!("{}: {count} for practice, {goal} is better", game.info());
        self.report(OK, "loading", &text)?;
        lines::files(self.game.file_places())?;
        Ok(boards)
    }

    /// What a board holds. Where it is only a seed, that is what the judge tells a silent solver.
    fn content(&self, board: &Board) -> Result<Vec<u8>> {
        let BoardSource::Seeds = self.game.settings.source else {
            return Ok(board.bytes.to_vec());
        };
        self.game.with_judge(board, &[], |mut judge| {
            let mut told = Vec::new();
            let due = Instant::now() + self.game.settings.deadline;
            if judge.await_start(&interrupt::requested)? {
                judge.end_answer();
                while Instant::now() < due && !interrupt::requested() {
                    match judge.poll()? {
                        Some(Heard::Reply(bytes)) => told.extend(bytes),
                        Some(Heard::NoMore | Heard::HangUp) => break,
                        Some(_) => {}
                        None => judge.wait(GLANCE)?,
                    }
                }
            }
            Ok(told)
        })
    }

    fn variety(&self, boards: &[Board]) -> Result<Vec<Vec<u8>>> {
        let contents = boards.iter().map(|board| self.content(board));
        let contents: Vec<_> = contents.collect::<Result<_>>()?;
        let count = boards.len();
        let different = HashSet::<_>::from_iter(&contents).len();
        let (label, text) = match &self.game.settings.source {
            _ if count == 1 => (SKIP, "there is only one practice board".to_owned()),
            _ if different == count => (OK, format!("the first {count} boards all differ")),
            BoardSource::Generator { .. } if different == 1 => (
                FAIL,
                format!("{count} seeds give one and the same board; use the seed"),
            ),
            BoardSource::Seeds => (
                WARN,
                format!("of the first {count} boards, some look the same to a solver at first"),
            ),
            _ => (WARN, format!("some of the first {count} boards are equal")),
        };
        self.report(label, "other seeds", &text).map(|()| contents)
    }

    fn make_again(&self, boards: &[Board], contents: &[Vec<u8>], made: Instant) -> Result<()> {
        if let BoardSource::Fixed(_) = self.game.settings.source {
            return self.report(SKIP, "same seed", "the boards are files");
        }
        std::thread::sleep(CLOCK_TICK.saturating_sub(made.elapsed()));
        // A new copy of the game has no boards of its own yet, and secret ones bypass those kept.
        let copy = self.game.read_again()?;
        let practice = copy.practice();
        let seeds = &practice.seeds[..boards.len()];
        for ((board, content), &seed) in boards.iter().zip(contents).zip(seeds) {
            let bytes = copy.generate(Request {
                options: &practice.options,
                seed,
                upcoming: &mut seeds.iter().copied(),
                is_secret: true,
            })?;
            let again = Board {
                bytes: bytes.into(),
                ..board.clone()
            };
            ensure!(
                self.content(&again)? == *content,
                "seed {seed} gave two different boards\n\
                 Draw all random numbers from the seed, and none from the clock or a set's order."
            );
        }
        self.report(OK, "same seed", "the same board")
    }

    /// A solver's failure is no fault of the game's, unless the judge gave no ruling.
    fn best_answer(
        &self,
        solvers: &[Solver],
        board: &Board,
        play: impl Fn(&Solver, &Board) -> Result<Finished>,
    ) -> Result<Option<Sound>> {
        if solvers.is_empty() {
            let text = "no solver is set up for this game, so no valid answer is tried; run boardbench check SOLVER";
            self.report(SKIP, "solver", text)?;
        }
        let mut accepted = Vec::new();
        for solver in solvers {
            let (outcome, transcript) = play(solver, board)?.context("interrupted")?;
            let (label, ending) = match &outcome.result {
                Ok(_) => (OK, figures(&outcome)),
                failed @ Err(_) if is_missing(failed) => (FAIL, describe(failed)),
                failed @ Err(_) => (WARN, describe(failed)),
            };
            let text = format!("{} on {}: {ending}", solver.name, board.id.name);
            self.report(label, "solver", &text)?;
            let answer = transcript.answer;
            accepted.extend(outcome.score().map(|score| Sound { answer, score }));
        }
        let cost = |sound: &Sound| self.game.settings.goal.cost(sound.score);
        Ok((accepted.into_iter()).min_by(|a, b| cost(a).total_cmp(&cost(b))))
    }

    fn rule(&self, board: &Board, answer: &[u8]) -> Result<Ruling> {
        let ruling = self.game.rule(board, answer, &interrupt::requested)?;
        ruling.context("interrupted")
    }

    fn rule_again(&self, board: &Board, sound: &Sound) -> Result<()> {
        let again = self.rule(board, &sound.answer)?;
        ensure!(
            again.as_ref().is_ok_and(|&score| score == sound.score),
            "first score {}, then {}\n\
             verify and merge judge answers again, so rule by the board and the answer alone.",
            sound.score,
            describe(&again)
        );
        self.report(OK, "same answer", "the same score")
    }

    fn bad_answers(&self, board: &Board, sound: Option<&Sound>) -> Result<()> {
        let goal = self.game.settings.goal;
        for (name, answers) in bad_answers::from(sound.map_or(STAND_IN, |sound| &sound.answer)) {
            let mut finding = None;
            let mut has_hung = false;
            for (about, answer) in answers {
                let started = Instant::now();
                let ruling = self.rule(board, &answer)?;
                if is_missing(&ruling) {
                    let text = format!("no ruling on an answer, {about}\n{}", describe(&ruling));
                    has_hung = started.elapsed() >= self.game.settings.deadline;
                    finding = Some((FAIL, text));
                    break;
                }
                let beats = |sound: &&Sound| {
                    (ruling.as_ref()).is_ok_and(|&score| goal.cost(score) < goal.cost(sound.score))
                };
                let text = describe(&ruling);
                finding.get_or_insert(match sound.filter(beats) {
                    Some(it) if name == bad_answers::EMPTY => {
                        (WARN, format!("{text}, which beats a solver's {}", it.score))
                    }
                    _ => (OK, wording::excerpt(&text, 100)),
                });
            }
            (finding.into_iter()).try_for_each(|(label, text)| self.report(label, name, &text))?;
            if has_hung {
                return self.report(SKIP, "other answers", "each could take as long");
            }
        }
        Ok(())
    }

    fn picture(&self, board: &Board, sound: Option<&Sound>) -> Result<()> {
        if self.game.settings.draw.is_none() {
            return self.report(SKIP, "picture", "the game has no `draw` program");
        }
        let draw = |answer: &[u8]| {
            let picture = self.game.draw(board, answer)?.unwrap_or_default();
            let start = wording::excerpt(picture.trim(), 60);
            ensure!(picture.contains('<'), "this is no SVG or HTML: {start}");
            Ok(picture.len())
        };
        let drawn = sound.map(|sound| draw(&sound.answer)).transpose()?;
        match draw(b"oops\n") {
            Ok(length) => {
                let length = wording::count(drawn.unwrap_or(length), "byte");
                self.report(OK, "picture", &length)
            }
            Err(error) => {
                let text = format!("an invalid answer gets none: {error:#}");
                self.report(WARN, "picture", &text)
            }
        }
    }
}

fn is_missing(ruling: &Ruling) -> bool {
    (ruling.as_ref()).is_err_and(|failure| failure.verdict == Verdict::JudgeError)
}

fn describe(ruling: &Ruling) -> String {
    match ruling {
        Ok(score) => format!("score {score}"),
        Err(failure) => format!("{}: {failure}", failure.verdict),
    }
}
