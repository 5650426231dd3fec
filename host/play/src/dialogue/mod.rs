//! Carries lines between a solver and an interactive judge, until one of them is done. What
//! happens to the other one then is in `ending`.

mod clock;
mod ending;

use std::time::{Duration, Instant};

use anyhow::Result;
use boardbench_games::programs::{Heard, Judge};
use boardbench_model::transcript::Transcript;
use boardbench_sandbox::{Activity, ExitReason, Usage};

use crate::verdict::{EndedProcess, Stop};
use crate::watchdog::{News, Watchdog};
use clock::Clock;
use ending::Input;

/// How often a process is looked at while the next step depends on what it is doing.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// The terms of one dialogue.
#[derive(Clone, Copy)]
pub struct DialogueRules {
    pub time_limit: Duration,
    /// The most time that the judge may take, in all its turns together.
    pub judges_deadline: Duration,
    /// Whether a solver whose answer is accepted must go on to exit by itself.
    pub awaits_exit: bool,
    pub is_plugin: bool,
}

/// A solver and an interactive judge that are both running.
pub struct LiveDialogue<'a, 'b> {
    solver: Watchdog<'a>,
    judge: Judge<'b>,
    rules: DialogueRules,
    transcript: Transcript,
    clock: Clock,
    /// The judge's processor time when the solver started.
    judges_head_start: Duration,
    input: Input,
    has_judge_hung_up: bool,
    is_deadlocked: bool,
}

/// A dialogue whose solver is gone. Its judge may not have ruled yet.
pub struct EndedDialogue<'b> {
    pub process: EndedProcess,
    pub judge: Judge<'b>,
    pub transcript: Transcript,
    /// The time to charge the solver.
    pub time: Duration,
    /// What is left of the judge's deadline.
    pub judges_time_left: Duration,
    /// Whether the judge stopped listening by its own choice, and not because the solver had gone.
    pub has_judge_hung_up: bool,
    /// Whether the solver was waiting for more input, and ended on being told that there is none.
    pub has_solver_ended_at_eof: bool,
    /// Whether the solver's time ran out while it and the judge waited for each other.
    pub is_deadlocked: bool,
}

/// What came of polling one side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Polled {
    Nothing,
    /// The process wrote something, which has been passed to the other side.
    Output,
    /// Anything else, after which both sides are polled again.
    Change,
}

/// Which sides to poll next. Polling only the one that has news saves most of a round trip's
/// system calls.
#[derive(Clone, Copy)]
struct Due {
    solver: bool,
    judge: bool,
}

impl Due {
    const BOTH: Self = Self {
        solver: true,
        judge: true,
    };
}

impl<'a, 'b> LiveDialogue<'a, 'b> {
    pub fn new(solver: Watchdog<'a>, judge: Judge<'b>, rules: DialogueRules) -> Self {
        let started = solver.process.started;
        let judges_start_up = started.saturating_duration_since(judge.process().started);
        Self {
            clock: Clock::new(started, judges_start_up),
            judges_head_start: judge.cpu_time(),
            solver,
            judge,
            rules,
            transcript: Transcript::default(),
            input: Input::Open,
            has_judge_hung_up: false,
            is_deadlocked: false,
        }
    }

    /// Holds the dialogue until the solver's process is gone.
    pub fn run(mut self, cancelled: &dyn Fn() -> bool) -> Result<EndedDialogue<'b>> {
        self.exchange_lines()?;
        let mut time = self.charge_so_far();
        if self.has_judge_hung_up {
            time = self.let_solver_end(time)?;
        }
        self.excuse_judge();
        self.solver.stall.close(&self.solver.process);
        let has_solver_ended_at_eof = matches!(
            self.input,
            Input::Closed {
                awaited_at: Some(_)
            }
        );
        let has_exited_badly = self
            .solver
            .exit
            .is_some_and(|exit| exit.reason != ExitReason::Code(0));
        if has_exited_badly {
            self.let_judge_catch_up(cancelled)?;
        }
        Ok(EndedDialogue {
            time: match self.solver.stop {
                Some(Stop::Overdue(time)) => time,
                _ => time,
            },
            judges_time_left: self.judges_time_left(),
            has_judge_hung_up: self.has_judge_hung_up,
            has_solver_ended_at_eof,
            is_deadlocked: self.is_deadlocked,
            process: self.solver.finish()?,
            judge: self.judge,
            transcript: self.transcript,
        })
    }

    /// Passes output both ways until the solver exits or is stopped, or the judge hangs up.
    fn exchange_lines(&mut self) -> Result<()> {
        let mut due = Due::BOTH;
        while self.solver.is_running() && !self.has_judge_hung_up {
            let mut polled = Polled::Nothing;
            if due.solver {
                polled = self.poll_solver()?;
            }
            if due.judge {
                polled = polled.max(self.poll_judge()?);
            }
            let has_either_ended =
                self.solver.process.has_ended() || self.judge.process().has_ended();
            due = match polled {
                Polled::Change => Due::BOTH,
                Polled::Output if has_either_ended => Due::BOTH,
                Polled::Output | Polled::Nothing => self.wait()?,
            };
        }
        Ok(())
    }

    /// The time that the solver has used in the exchange.
    fn charge_so_far(&mut self) -> Duration {
        let usage = match self.solver.exit {
            Some(exit) => Usage {
                cpu_time: exit.cpu_time,
                ..Usage::default()
            },
            None => self.solver.process.usage(),
        };
        self.clock.note(usage);
        let judges_cpu_time = self.excuse_judge();
        self.clock.charge(Duration::ZERO, judges_cpu_time)
    }

    /// Keeps the judge from counting as load on the machine. Returns all its processor time.
    fn excuse_judge(&mut self) -> Duration {
        let cpu_time = self.judge.cpu_time();
        let beside_solver = cpu_time.saturating_sub(self.judges_head_start);
        self.solver.stall.excuse_judge(beside_solver);
        cpu_time
    }

    fn judges_time_left(&self) -> Duration {
        self.rules
            .judges_deadline
            .saturating_sub(self.clock.judges_time())
    }

    /// Sleeps until either side may have news, or a tick is due.
    fn wait(&mut self) -> Result<Due> {
        self.pass_on_end_of_input();
        let timeout = self.solver.until_tick().min(self.input.poll_interval());
        let [solver, judge] = self
            .judge
            .wait_beside(Some(&self.solver.process), timeout)?;
        if (solver || judge) && !self.solver.until_tick().is_zero() {
            Ok(Due { solver, judge })
        } else {
            Ok(Due::BOTH)
        }
    }

    fn poll_solver(&mut self) -> Result<Polled> {
        match self.solver.poll()? {
            None => return Ok(Polled::Nothing),
            Some(News::Output(bytes)) => {
                self.clock.solver_spoke(Instant::now());
                self.input.note_solvers_output();
                self.judge.tell(&bytes);
                if self.transcript.add_answer(&bytes) {
                    return Ok(Polled::Output);
                }
                self.solver.request_stop(Stop::Unwanted);
            }
            Some(News::Tick) => {
                self.note_if_solver_outlives_input();
                self.check_time();
            }
            Some(News::Other) => {
                if let Some(exit) = self.solver.exit {
                    self.clock
                        .solver_spoke(exit.at.unwrap_or_else(Instant::now));
                }
            }
        }
        Ok(Polled::Change)
    }

    fn poll_judge(&mut self) -> Result<Polled> {
        match self.judge.poll()? {
            None => return Ok(Polled::Nothing),
            Some(Heard::Reply(bytes)) => {
                self.clock.judge_spoke(Instant::now());
                if let Some(input) = &mut self.solver.process.input {
                    input.write(&bytes);
                }
                self.transcript.add_reply(&bytes);
                return Ok(Polled::Output);
            }
            Some(Heard::NoMore) => self.input = Input::ClosedByJudge(Instant::now()),
            Some(Heard::HangUp) => {
                self.clock.judge_spoke(Instant::now());
                self.has_judge_hung_up = true;
            }
            Some(Heard::Start | Heard::Aside) => {}
        }
        Ok(Polled::Change)
    }

    /// Stops whichever side has made the present silence too long. The silence is the solver's if
    /// the judge waits for it, or if the solver sleeps.
    fn check_time(&mut self) {
        self.clock.note(self.solver.process.usage());
        self.judge.stop_if_late(Duration::ZERO);
        let silence = self.clock.silence(Instant::now());
        let may_solver_be_late = self.clock.charge(silence, Duration::ZERO) > self.rules.time_limit;
        let may_judge_be_late = silence > self.judges_time_left();
        // Looking at a judge's many threads is slow, so that waits until the answer matters.
        if !may_solver_be_late && !may_judge_be_late {
            return;
        }
        let is_judge_waiting = self
            .judge
            .awaits_solver()
            .unwrap_or(self.clock.has_judge_spoken_last());
        let activity = self.solver.activity();
        let is_not_listening = |solver: Activity| {
            !solver.reads && (may_judge_be_late || (solver.sleeps && !solver.runs))
        };
        let is_solvers_silence = is_judge_waiting || activity.is_some_and(is_not_listening);
        let solvers_silence = if is_solvers_silence {
            silence
        } else {
            Duration::ZERO
        };
        let judges_cpu_time = self.excuse_judge();
        let charge = self.clock.charge(solvers_silence, judges_cpu_time);
        if charge > self.rules.time_limit {
            // Where the system does not say what the solver does, the hint is worth giving anyway.
            self.is_deadlocked = is_judge_waiting && activity.is_none_or(|solver| solver.reads);
            self.solver.request_stop(Stop::Overdue(charge));
        } else if may_judge_be_late && !is_solvers_silence {
            let taken = self.clock.judges_time() + silence;
            self.judge
                .stop_if_late(taken.saturating_sub(self.rules.judges_deadline));
        }
    }
}
