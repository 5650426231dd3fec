//! Judges a stored play's moves again, for results that come from somewhere else.

use std::time::Duration;

use anyhow::Result;

use super::Grid;
use super::referee::Referee;
use boardbench_model::outcome::{Failure, Outcome, Verdict};
use boardbench_model::text::wording;

/// Scores may differ by this share, which is what printing and reading a number can lose.
const ROUNDING: f64 = 1e-12;

/// How the referee disagrees with a play's verdict or score, if it does. `moves` come one a line.
///
/// The time is taken on trust, and so is a failure that leaves no trace in the moves, such as a
/// crash or an answer that the notation cannot write.
pub fn disagreement(grid: &Grid, outcome: &Outcome, moves: &str) -> Result<Option<String>> {
    let listed = moves.lines().count();
    if listed != outcome.move_count {
        let claimed = wording::count(outcome.move_count, "move");
        return Ok(Some(format!("it claims {claimed}, but lists {listed}")));
    }
    let mut referee = Referee::new(grid)?;
    let mut lines = moves.lines();
    let played = lines.try_for_each(|line| referee.play_written(line));
    let found = match (&outcome.result, played) {
        (_, Err(failure)) if lines.next().is_some() => {
            Some(format!("it goes on after {}", describe(&failure)))
        }
        (Ok(score), played) => {
            let ended = played.and_then(|()| referee.finish());
            let judged = ended.and_then(|()| referee.score(outcome.time).expect("it has ended"));
            against_score(*score, judged)
        }
        (Err(stored), played) => against_failure(stored.verdict, played, &referee),
    };
    Ok(found)
}

/// How a stored score differs from what the referee has `judged`, if it does.
fn against_score(stored: f64, judged: Result<f64, Failure>) -> Option<String> {
    let found = match judged {
        Ok(score) if (score - stored).abs() <= ROUNDING * score.abs() => return None,
        Ok(score) => format!("a score of {score}"),
        Err(failure) => describe(&failure),
    };
    Some(format!(
        "it claims a score of {stored}, but its moves give {found}"
    ))
}

/// How a stored failure contradicts the moves that the referee has `played`, if it does.
fn against_failure(
    stored: Verdict,
    played: Result<(), Failure>,
    referee: &Referee,
) -> Option<String> {
    let has_score = matches!(referee.score(Duration::ZERO), Some(Ok(_)));
    let found = match (stored, played) {
        (Verdict::LoadError, _) if referee.move_count() > 0 => "a solver that loaded".to_owned(),
        (Verdict::MoveLimit, Ok(())) => "no failure".to_owned(),
        // Once the rules have ended a play, only its time or its memory can fail it.
        (Verdict::IllegalMove | Verdict::GaveUp | Verdict::Crash, Ok(())) if has_score => {
            "a finished game".to_owned()
        }
        (Verdict::IllegalMove | Verdict::MoveLimit | Verdict::GaveUp, Err(failure))
            if failure.verdict != stored =>
        {
            describe(&failure)
        }
        // The watchdog's verdicts outrank a bad last move, which may be a line cut off in mid-word.
        _ => return None,
    };
    Some(format!("it claims {stored}, but its moves give {found}"))
}

fn describe(failure: &Failure) -> String {
    format!("{} ({})", failure.verdict, failure.sentence())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crystal::Crystal;
    use crate::grid::Rules;
    use crate::protein::Protein;

    fn grid(rules: &'static dyn Rules) -> Grid {
        let layout = rules.generate(Some(10), 1).unwrap();
        Grid { rules, layout }
    }

    fn on(rules: &'static dyn Rules, result: Result<f64, Verdict>, moves: &str) -> Option<String> {
        let outcome = Outcome {
            result: result.map_err(|verdict| verdict.because("")),
            move_count: moves.lines().count(),
            ..Outcome::unplayed(Verdict::Crash.because(""))
        };
        disagreement(&grid(rules), &outcome, moves).unwrap()
    }

    #[test]
    fn a_score_must_be_the_one_that_the_moves_give() {
        assert_eq!(on(&Crystal, Ok(0.0), ""), None);
        assert_eq!(
            on(&Crystal, Ok(7.0), "").unwrap(),
            "it claims a score of 7, but its moves give a score of 0"
        );
        assert!(on(&Crystal, Ok(f64::NAN), "").is_some());
        let illegal = on(&Crystal, Ok(0.0), "what\n").unwrap();
        assert!(illegal.contains("illegal-move (move 1"), "{illegal}");
        let unfinished = on(&Protein, Ok(0.0), "").unwrap();
        assert!(unfinished.contains("before the game's end"), "{unfinished}");
    }

    #[test]
    fn a_failure_stands_unless_the_moves_contradict_it() {
        for verdict in [Verdict::IllegalMove, Verdict::Crash, Verdict::Timeout] {
            assert_eq!(on(&Protein, Err(verdict), ""), None);
            assert_eq!(on(&Protein, Err(verdict), "what\n"), None);
            assert!(on(&Protein, Err(verdict), "what\nelse\n").is_some());
        }
        assert!(on(&Protein, Err(Verdict::MoveLimit), "").is_some());
        assert!(on(&Protein, Err(Verdict::GaveUp), "what\n").is_some());
    }

    #[test]
    fn the_moves_must_all_be_there() {
        let outcome = Outcome::unplayed(Verdict::Crash.because(""));
        let board = grid(&Crystal);
        let found = disagreement(&board, &outcome, "what\n").unwrap();
        assert_eq!(found.unwrap(), "it claims 0 moves, but lists 1");
    }
}
