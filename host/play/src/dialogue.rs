//! Carries words between a solver and an interactive judge, until one of them is done.

use std::time::{Duration, Instant};

use anyhow::Result;
use boardbench_sandbox::{Activity, Usage};

use super::clock::Clock;
use super::verdict::Decision;
use super::watchdog::{News, Watchdog};
use boardbench_games::programs::{Heard, Judge};
use boardbench_model::transcript::Transcript;

/// How often a process is looked at while the next step depends on what it is doing.
const GLANCE: Duration = Duration::from_millis(1);
/// How long a silent judge is given to exit, where the system does not say what it is doing.
const GRACE: Duration = Duration::from_millis(50);
/// A judge that has been idle for this long is taken to wait for the solver.
const IDLE: Duration = Duration::from_millis(200);

/// What came of asking one side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Round {
    Quiet,
    Words,
    /// Anything else, after which both are asked again.
    Change,
}

pub struct Dialogue<'a, 'b> {
    pub solver: Watchdog<'a>,
    pub judge: Judge<'b>,
    pub transcript: Transcript,
    clock: Clock,
    time_limit: Duration,
    deadline: Duration,
    /// The judge's processor time when the solver started.
    judges_head_start: Duration,
    /// When the judge closed the solver's input, until the solver is told.
    silent_since: Option<Instant>,
    pub has_hung_up: bool,
    /// Whether the solver has been shown the end of its input.
    pub has_input_ended: bool,
}

impl<'a, 'b> Dialogue<'a, 'b> {
    pub fn new(
        solver: Watchdog<'a>,
        judge: Judge<'b>,
        time_limit: Duration,
        deadline: Duration,
    ) -> Self {
        let started = solver.process.started;
        Self {
            clock: Clock::new(
                started,
                started.saturating_duration_since(judge.process().started),
            ),
            judges_head_start: judge.cpu_time(),
            solver,
            judge,
            transcript: Transcript::default(),
            time_limit,
            deadline,
            silent_since: None,
            has_hung_up: false,
            has_input_ended: false,
        }
    }

    /// Goes on until the solver exits or is stopped, or the judge hangs up. Returns the time to
    /// charge.
    pub fn hold(&mut self) -> Result<Duration> {
        // Asking only the one that has news saves most of a round trip's system calls.
        let mut is_due = [true; 2];
        while self.solver.exit.is_none()
            && self.solver.stopped == Decision::Continue
            && !self.has_hung_up
        {
            let of_solver = if is_due[0] {
                self.hear_solver()?
            } else {
                Round::Quiet
            };
            let of_judge = if is_due[1] {
                self.hear_judge()?
            } else {
                Round::Quiet
            };
            let has_ended = self.solver.process.has_ended() || self.judge.process().has_ended();
            is_due = match of_solver.max(of_judge) {
                Round::Change => [true; 2],
                Round::Words if has_ended => [true; 2],
                _ => self.wait()?,
            };
        }
        let usage = self.solver.exit.map(|exit| Usage {
            cpu_time: exit.cpu_time,
            ..Usage::default()
        });
        self.clock
            .note(usage.unwrap_or_else(|| self.solver.process.usage()));
        let judges_cpu_time = self.excuse_judge();
        self.solver.stall.close(&self.solver.process);
        Ok(match self.solver.stopped {
            Decision::Overdue(time) => time,
            _ => self.clock.charge(Duration::ZERO, judges_cpu_time),
        })
    }

    /// Keeps the judge from counting as load on the machine. Returns all its processor time.
    fn excuse_judge(&mut self) -> Duration {
        let cpu_time = self.judge.cpu_time();
        (self.solver.stall).excuse_judge(cpu_time.saturating_sub(self.judges_head_start));
        cpu_time
    }

    /// Says whether the solver and the judge are worth asking.
    fn wait(&mut self) -> Result<[bool; 2]> {
        self.pass_on_silence();
        let glance = self.silent_since.map_or(Duration::MAX, |_| GLANCE);
        let patience = self.solver.until_tick().min(glance);
        let woken = self
            .judge
            .wait_beside(Some(&self.solver.process), patience)?;
        let is_time = woken == [false; 2] || self.solver.until_tick().is_zero();
        Ok(if is_time { [true; 2] } else { woken })
    }

    /// What is left of the judge's own time.
    pub fn judges_time_left(&self) -> Duration {
        self.deadline.saturating_sub(self.clock.judges_time())
    }

    fn hear_solver(&mut self) -> Result<Round> {
        match self.solver.poll()? {
            None => return Ok(Round::Quiet),
            Some(News::Output(bytes)) => {
                self.clock.solver_spoke(Instant::now());
                self.judge.tell(&bytes);
                if self.transcript.add_answer(&bytes) {
                    return Ok(Round::Words);
                }
                self.solver.decide(Decision::Done);
            }
            Some(News::Tick) => self.check_time(),
            Some(News::Other) if self.solver.exit.is_some() => {
                let at = self.solver.exit.and_then(|exit| exit.at);
                self.clock.solver_spoke(at.unwrap_or_else(Instant::now))
            }
            Some(News::Other) => {}
        }
        Ok(Round::Change)
    }

    fn hear_judge(&mut self) -> Result<Round> {
        match self.judge.poll()? {
            None => return Ok(Round::Quiet),
            Some(Heard::Reply(bytes)) => {
                self.clock.judge_spoke(Instant::now());
                (self.solver.process.input.iter_mut()).for_each(|input| input.write(&bytes));
                self.transcript.add_reply(&bytes);
                return Ok(Round::Words);
            }
            Some(Heard::NoMore) => self.silent_since = Some(Instant::now()),
            Some(Heard::HangUp) => {
                self.clock.judge_spoke(Instant::now());
                self.has_hung_up = true;
            }
            Some(Heard::Start | Heard::Aside) => {}
        }
        Ok(Round::Change)
    }

    /// A judge also falls silent as it exits. A solver must not be shown that, and then be blamed
    /// for how it takes it, so the input ends only once the judge is seen to stay.
    fn pass_on_silence(&mut self) {
        let Some(since) = self.silent_since else {
            return;
        };
        let stays = |it: Activity| it.processes_at_work > 0 && !it.runs;
        let activity = self.judge.process().activity(None);
        if activity.map_or(since.elapsed() > GRACE, stays) {
            (self.silent_since, self.has_input_ended) = (None, true);
            self.clock.judge_spoke(Instant::now());
            self.solver
                .process
                .input
                .iter_mut()
                .for_each(|input| input.close());
        }
    }

    fn solver_activity(&self) -> Option<Activity> {
        let process = &self.solver.process;
        process.activity(process.input.as_ref())
    }

    /// A long silence is the solver's if the judge waits for it, or if the solver sleeps.
    fn check_time(&mut self) {
        self.clock.note(self.solver.process.usage());
        let silence = self.clock.silence(Instant::now());
        self.judge.stop_if_late(Duration::ZERO);
        let is_judge_late = silence > self.judges_time_left();
        // The judge's many threads take long to ask, so that waits until the answer matters.
        if self.clock.charge(silence, Duration::ZERO) <= self.time_limit && !is_judge_late {
            return;
        }
        let (awaited, solver) = (self.judge.awaits_solver(), self.solver_activity());
        let is_absent = |it: Activity| !it.reads && (is_judge_late || (it.sleeps && !it.runs));
        let is_solvers =
            awaited.unwrap_or(self.clock.has_judge_spoken_last) || solver.is_some_and(is_absent);
        let own = if is_solvers { silence } else { Duration::ZERO };
        let judges_cpu_time = self.excuse_judge();
        let charge = self.clock.charge(own, judges_cpu_time);
        if charge > self.time_limit {
            self.solver.decide(Decision::Overdue(charge));
        } else if is_judge_late && !is_solvers {
            let taken = self.clock.judges_time() + silence;
            self.judge.stop_if_late(taken.saturating_sub(self.deadline));
        }
    }

    /// After the hang-up: ends the solver, unless it is about to end by itself. So it has the same
    /// verdict and log whichever of the two ended first.
    pub fn let_solver_end(&mut self) -> Result<()> {
        let since = Instant::now();
        while self.solver.exit.is_none() && !self.solver.has_had_grace(since) {
            if self.solver.poll()?.is_none() {
                if self
                    .solver_activity()
                    .is_some_and(|it| it.reads && !it.runs)
                {
                    break;
                }
                boardbench_sandbox::wait(&[&self.solver.process], &[], &[], GLANCE)?;
            }
        }
        if self.solver.exit.is_none() {
            self.solver.decide(Decision::Done);
        }
        Ok(())
    }

    /// After the solver's failure: lets the judge work through what was said. If it then hangs up
    /// and does not wait for more, its ruling came first.
    pub fn let_judge_catch_up(&mut self, cancelled: &dyn Fn() -> bool) -> Result<()> {
        let (mut busy, due) = (Instant::now(), Instant::now() + self.judges_time_left());
        while !self.has_hung_up && Instant::now() < due.min(busy + IDLE) && !cancelled() {
            if self.hear_judge()? != Round::Quiet {
                continue;
            }
            if self.judge.awaits_solver() == Some(true) {
                break;
            }
            if self
                .judge
                .process()
                .activity(None)
                .is_some_and(|it| it.runs)
            {
                busy = Instant::now();
            }
            self.judge.wait(GLANCE)?;
        }
        Ok(())
    }
}
