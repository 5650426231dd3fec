//! The table of verdicts: what was observed, and what it leads to.

use super::*;

const LIMIT: Duration = Duration::from_secs(1);
const LATE: Duration = Duration::from_millis(1100);
const SCORE: f64 = 7.0;

/// One way in which a play differs from a solver that exits cleanly, in time, with no ruling.
#[derive(Clone, Copy, Debug)]
enum Fact {
    ExitsWith(i32),
    DiesOfSignal,
    IsKilledAsUnwanted,
    IsKilledAsOverdue,
    EndsLate,
    UsesAllItsTime,
    UsesTooMuchMemory,
    HasTooManyFiles,
    Logs(&'static str),
    BreaksRule,
    LeavesHalfALine,
    GivesUp,
    Panics,
    DoesNotLoad,
    IsCutShort,
    HasNoAnswer,
    Accepted,
    Rejected,
    JudgeFails,
    JudgeHangsUp,
    ExitIsIgnored,
    EndsAtEof,
    HasGrace(u64),
    ObeysSigterm,
    PrintsNothing,
}

use Fact::*;

fn limits() -> Conditions {
    Conditions {
        time_limit: LIMIT,
        memory_limit: 64 << 20,
        ..Conditions::default()
    }
}

fn observe(facts: &[Fact]) -> Observation {
    let mut observed = Observation {
        process: EndedProcess::clean(),
        time: LIMIT / 2,
        answer: AnswerFacts::new(SolverProgress::Lines(1)),
        judge: JudgeFacts {
            heeds_exit: true,
            ..JudgeFacts::default()
        },
    };
    for &fact in facts {
        add(&mut observed, fact);
    }
    observed
}

fn add(observed: &mut Observation, fact: Fact) {
    let Observation {
        process,
        time,
        answer,
        judge,
    } = observed;
    let text = String::new();
    match fact {
        ExitsWith(status) => process.exit.reason = ExitReason::Code(status),
        DiesOfSignal => process.exit.reason = ExitReason::Fault(6),
        IsKilledAsUnwanted => {
            process.exit.reason = ExitReason::Fault(9);
            process.stop = Some(Stop::Unwanted);
        }
        IsKilledAsOverdue => {
            process.exit.reason = ExitReason::Fault(9);
            process.stop = Some(Stop::Overdue(LATE));
            *time = LATE;
        }
        EndsLate => *time = LATE,
        UsesAllItsTime => *time = LIMIT,
        UsesTooMuchMemory => process.exit.peak_memory = 65 << 20,
        HasTooManyFiles => process.exit.bulk = Bulk::TooManyFiles,
        Logs(log) => process.log = log.to_owned(),
        BreaksRule => {
            answer.fault = Some(
                Cause::IllegalPosition {
                    moves: 1,
                    rule: text,
                }
                .into(),
            )
        }
        LeavesHalfALine => {
            answer.fault = Some(Cause::MissingCount { line: text }.into());
            answer.is_fault_in_unended_line = true;
        }
        GivesUp => {
            answer.fault = Some(
                Cause::GaveUp {
                    at_move: None,
                    message: text,
                }
                .into(),
            )
        }
        Panics => answer.fault = Some(cause_of_panic(None, text).into()),
        DoesNotLoad => answer.fault = Some(Cause::NotLoaded { reason: text }.into()),
        IsCutShort => answer.is_cut_short = true,
        HasNoAnswer => answer.missing = Some(FailureNote::NoAnswer),
        Accepted => judge.ruling = Some(Ok(SCORE)),
        Rejected => judge.ruling = Some(Err(Cause::Rejected { reason: text }.into())),
        JudgeFails => {
            judge.ruling = Some(Err(Cause::NoRuling {
                judge: text,
                status: 0,
            }
            .into()))
        }
        JudgeHangsUp => judge.has_hung_up = true,
        ExitIsIgnored => judge.heeds_exit = false,
        EndsAtEof => judge.has_solver_ended_at_eof = true,
        HasGrace(milliseconds) => judge.grace = Some(Duration::from_millis(milliseconds)),
        ObeysSigterm => {
            process.exit.reason = ExitReason::Fault(15);
            process.has_obeyed_sigterm = true;
        }
        PrintsNothing => answer.progress = SolverProgress::Lines(0),
    }
}

fn failure(facts: &[Fact]) -> Failure {
    decide(&observe(facts), &limits()).unwrap_err()
}

/// Each row has the facts of a play, its verdict and the name of its cause.
#[rustfmt::skip]
const TABLE: &[(&[Fact], &str, &str)] = &[
    // A solver that ends well has the judge's ruling.
    (&[Accepted], "ok", ""),
    (&[Accepted, UsesAllItsTime], "ok", ""),
    (&[Rejected], "illegal-move", "rejected"),
    (&[JudgeFails], "judge-error", "no-ruling"),
    // With no ruling, any end is too early.
    (&[], "crash", "early-exit"),
    (&[ExitsWith(3)], "crash", "exit-status"),
    (&[DiesOfSignal, ExitIsIgnored], "crash", "signal"),
    // A bad end while the judge still listens.
    (&[Accepted, ExitsWith(3)], "crash", "exit-status"),
    (&[Accepted, IsCutShort], "crash", "early-exit"),
    (&[Accepted, ExitsWith(3), ExitIsIgnored], "ok", ""),
    (&[Accepted, ExitsWith(3), EndsAtEof], "crash", "exit-status"),
    (&[Rejected, DiesOfSignal], "crash", "signal"),
    (&[Rejected, DiesOfSignal, ExitIsIgnored], "crash", "signal"),
    (&[JudgeFails, DiesOfSignal], "crash", "signal"),
    // A bad end after the judge has hung up.
    (&[JudgeHangsUp, Accepted, ExitsWith(1)], "crash", "exit-status"),
    (&[JudgeHangsUp, Accepted, ExitsWith(1), ExitIsIgnored], "ok", ""),
    (&[JudgeHangsUp, Accepted, ExitsWith(1), EndsAtEof], "ok", ""),
    (&[JudgeHangsUp, Accepted, IsKilledAsUnwanted], "ok", ""),
    (&[JudgeHangsUp, Accepted, IsKilledAsOverdue], "timeout", "over-time"),
    (&[JudgeHangsUp, Rejected, ExitsWith(1)], "illegal-move", "rejected"),
    (&[JudgeHangsUp, JudgeFails, DiesOfSignal], "judge-error", "no-ruling"),
    // A fault in the answer explains the end that follows it.
    (&[BreaksRule, DiesOfSignal], "illegal-move", "illegal-position"),
    (&[GivesUp, Accepted], "gave-up", "gave-up"),
    (&[Panics, Rejected], "crash", "panicked"),
    (&[DoesNotLoad, IsCutShort], "load-error", "not-loaded"),
    (&[LeavesHalfALine], "illegal-move", "missing-count"),
    (&[LeavesHalfALine, DiesOfSignal], "crash", "signal"),
    (&[LeavesHalfALine, ExitsWith(1)], "crash", "exit-status"),
    // Time.
    (&[IsKilledAsOverdue], "timeout", "over-time"),
    (&[EndsLate, Accepted], "timeout", "over-time"),
    (&[EndsLate, Accepted, ExitIsIgnored], "timeout", "over-time"),
    (&[EndsLate, Rejected], "timeout", "over-time"),
    (&[EndsLate, DiesOfSignal], "timeout", "over-time"),
    (&[EndsLate, BreaksRule], "timeout", "over-time"),
    (&[EndsLate, GivesUp], "timeout", "over-time"),
    (&[EndsLate, Panics], "crash", "panicked"),
    (&[EndsLate, DoesNotLoad], "load-error", "not-loaded"),
    // A grace period after SIGTERM.
    (&[HasGrace(100), EndsLate, Accepted], "ok", ""),
    (&[HasGrace(99), EndsLate, Accepted], "timeout", "over-time"),
    (&[HasGrace(100), EndsLate, Rejected], "illegal-move", "rejected"),
    (&[HasGrace(100), EndsLate, Accepted, ExitsWith(1)], "crash", "exit-status"),
    (&[HasGrace(100), EndsLate, ObeysSigterm, Accepted], "ok", ""),
    (&[HasGrace(100), EndsLate, ObeysSigterm, Rejected], "timeout", "over-time"),
    (&[HasGrace(100), EndsLate, ObeysSigterm, JudgeFails], "judge-error", "no-ruling"),
    (&[HasGrace(100), EndsLate, ObeysSigterm, PrintsNothing, Accepted], "timeout", "over-time"),
    // Memory.
    (&[UsesTooMuchMemory, Accepted], "memory-limit", "over-memory"),
    (&[UsesTooMuchMemory, BreaksRule], "memory-limit", "over-memory"),
    (&[UsesTooMuchMemory, IsKilledAsOverdue], "memory-limit", "over-memory"),
    (&[HasTooManyFiles, Accepted], "memory-limit", "too-many-files"),
    (&[Logs("MemoryError"), ExitsWith(1)], "memory-limit", "allocation-failed"),
    (&[Logs("MemoryError")], "crash", "early-exit"),
    (&[Logs("MemoryError"), Accepted], "ok", ""),
];

#[test]
fn each_observation_has_its_verdict_and_cause() {
    for &(facts, verdict, cause) in TABLE {
        let outcome = observe(facts).outcome(&limits());
        assert_eq!(outcome.verdict().name(), verdict, "{facts:?}");
        assert_eq!(outcome.cause_name().unwrap_or_default(), cause, "{facts:?}");
        assert_eq!(
            outcome.score(),
            (verdict == "ok").then_some(SCORE),
            "{facts:?}"
        );
    }
}

#[test]
fn the_judge_is_asked_only_if_the_solver_has_not_failed_already() {
    let is_asked = |facts| depends_on_ruling(&observe(facts), &limits());
    assert!(is_asked(&[]));
    assert!(is_asked(&[ExitsWith(3), ExitIsIgnored]));
    assert!(!is_asked(&[ExitsWith(3)]));
    assert!(!is_asked(&[GivesUp]));
    assert!(!is_asked(&[UsesTooMuchMemory]));
}

#[test]
fn a_failure_notes_what_became_of_the_answer() {
    assert_eq!(
        failure(&[EndsLate, Accepted]).notes,
        [FailureNote::LateScore(SCORE)]
    );
    assert_eq!(
        failure(&[EndsLate, Accepted, JudgeHangsUp]).notes,
        [FailureNote::NoExit]
    );
    assert_eq!(
        failure(&[EndsLate, HasNoAnswer]).notes,
        [FailureNote::NoAnswer]
    );
    assert_eq!(failure(&[HasNoAnswer]).notes, [FailureNote::NoAnswer]);
    assert_eq!(failure(&[HasNoAnswer, DiesOfSignal]).notes, []);
}

#[test]
fn a_stack_that_no_sample_saw_is_known_by_its_runtimes_last_words() {
    let blames_stack = |log| {
        let cause = *failure(&[UsesTooMuchMemory, Logs(log)]).cause;
        matches!(
            cause,
            Cause::OverMemory {
                mostly: MemoryUse::ProbablyStack,
                ..
            }
        )
    };
    assert!(blames_stack(
        "thread 'main' (7) has overflowed its stack\nfatal runtime error\n"
    ));
    assert!(blames_stack(
        "SUMMARY: AddressSanitizer: stack-overflow a.c:3\n==7==ABORTING\n"
    ));
    assert!(!blames_stack("the stack has 3 items\n"));
}
