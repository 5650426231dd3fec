//! Calls a plugin on the host's own thread, where a debugger or a profiler can see it.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use boardbench_games::grid::Grid;
use boardbench_games::grid::referee::Referee;
use boardbench_games::programs::{Heard, Judge, JudgeKind, ProgramGame};
use boardbench_model::board::Board;
use boardbench_model::cause::SolverProgress;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::{Failure, Outcome};
use boardbench_model::transcript::Transcript;

use crate::caller::LoadedPlugin;
use crate::job::Job;
use crate::supervisor::Pairing;
use crate::verdict::{self, AnswerFacts, EndedProcess, JudgeFacts, Observation};
use crate::{contest, load, plugin, text_plugin};

/// The longest sleep while a judge's reply is awaited.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// Plays a plugin on one board. Nothing stops it, and `limits` only go into its verdict.
pub fn play(pairing: Pairing<'_>, limits: &Conditions) -> Result<Outcome> {
    let Pairing { game, board, .. } = pairing;
    let job = pairing.job();
    let plugin = match load::load(&job, game.rules()) {
        Ok(plugin) => plugin,
        Err(error) => return Ok(Outcome::unplayed(Failure::to_load(error))),
    };
    let call = PluginCall {
        plugin,
        job,
        limits,
    };
    let observed = match game.programs() {
        None => call.play_grid(&Grid::of(game, board)?)?,
        Some(game) if game.settings.kind == JudgeKind::Judge => {
            call.play_text(game, board, None)?
        }
        Some(game) => {
            game.with_judge(board, &[], |judge| call.play_text(game, board, Some(judge)))?
        }
    };
    // What the plugin printed belongs before its verdict, even if stdout is a file.
    boardbench_sandbox::flush_c_streams();
    Ok(observed.outcome(limits))
}

struct PluginCall<'a> {
    plugin: LoadedPlugin,
    job: Job,
    limits: &'a Conditions,
}

impl PluginCall<'_> {
    fn play_grid(self, grid: &Grid) -> Result<Observation> {
        let mut referee = Referee::new(grid)?;
        let mut caller = self.plugin.caller;
        let mut time = self.plugin.load_time;
        let mut fault = None;
        while fault.is_none() && !referee.is_over() {
            let time_left = self.job.time_limit.saturating_sub(time);
            let call = caller.call(referee.view(), referee.move_count(), time_left);
            time += call.time;
            let message = String::from_utf8_lossy(caller.message());
            fault = plugin::apply(&mut referee, call.answer, &message).err();
        }
        Ok(Observation {
            process: EndedProcess::clean(),
            time,
            answer: AnswerFacts {
                fault,
                ..AnswerFacts::new(SolverProgress::Moves(referee.move_count()))
            },
            judge: JudgeFacts::of_referee(referee.score(time)),
        })
    }

    /// Plays a game made of programs. `judge` is its interactive judge, if it has one.
    fn play_text(
        self,
        game: &ProgramGame,
        board: &Board,
        judge: Option<Judge<'_>>,
    ) -> Result<Observation> {
        let has_board = judge.is_none();
        let mut streams = DirectStreams::new(board, judge)?;
        let started = Instant::now();
        let (last, message) = text_plugin::play(self.plugin, &self.job, has_board, &mut streams);
        let mut observed = Observation {
            process: EndedProcess::clean(),
            time: started.elapsed(),
            answer: contest::answer_facts(&streams.transcript, None)?,
            judge: JudgeFacts::default(),
        };
        let fault = text_plugin::fault(last, String::from_utf8_lossy(&message).into_owned());
        observed.answer.fault = observed.answer.fault.or(fault);
        if verdict::depends_on_ruling(&observed, self.limits) {
            let ruling = match streams.judge {
                Some(mut judge) => judge.finish(&[], game.settings.deadline, &|| false)?,
                None => game.rule(board, &streams.transcript.answer, &|| false)?,
            };
            observed.judge.ruling = Some(ruling.context("the judge was interrupted")?);
        }
        Ok(observed)
    }
}

/// A plugin's input and output, joined to the judge with no pipe or worker in between.
struct DirectStreams<'a> {
    /// `None` if the judge rules afterwards.
    judge: Option<Judge<'a>>,
    unread: VecDeque<u8>,
    has_input_ended: bool,
    has_judge_hung_up: bool,
    transcript: Transcript,
}

impl<'a> DirectStreams<'a> {
    /// Waits until an interactive `judge` wants the solver. Without one, the input is the board.
    fn new(board: &Board, mut judge: Option<Judge<'a>>) -> Result<Self> {
        let mut unread = VecDeque::new();
        let mut has_judge_hung_up = false;
        match &mut judge {
            Some(judge) => has_judge_hung_up = !judge.await_start(&|| false)?,
            None => unread.extend(board.bytes.iter()),
        }
        Ok(Self {
            has_input_ended: judge.is_none(),
            judge,
            unread,
            has_judge_hung_up,
            transcript: Transcript::default(),
        })
    }

    /// Takes the next thing that the judge has done, or else sleeps for at most `timeout`.
    fn poll_judge(&mut self, timeout: Duration) -> io::Result<()> {
        let Some(judge) = &mut self.judge else {
            return Ok(());
        };
        match judge.poll().map_err(io::Error::other)? {
            Some(Heard::Reply(bytes)) => self.unread.extend(bytes),
            Some(Heard::NoMore) => self.has_input_ended = true,
            Some(Heard::HangUp) => self.has_judge_hung_up = true,
            Some(Heard::Start | Heard::Aside) => {}
            None => judge.wait(timeout).map_err(io::Error::other)?,
        }
        Ok(())
    }

    /// Fails as a closed pipe does, if the judge wants no more of the answer.
    fn require_listener(&mut self) -> io::Result<()> {
        self.poll_judge(Duration::ZERO)?;
        if self.has_judge_hung_up || self.transcript.is_full() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        Ok(())
    }
}

impl text_plugin::Streams for DirectStreams<'_> {
    fn say(&mut self, text: &[u8]) -> io::Result<()> {
        if let Some(judge) = &mut self.judge {
            judge.tell(text);
        }
        self.transcript.add_answer(text);
        self.require_listener()
    }

    fn listen(&mut self, heard: &mut Vec<u8>) -> io::Result<usize> {
        let mut length = 0;
        loop {
            length += self.unread.read_until(b'\n', heard)?;
            let has_line = length > 0 && heard.ends_with(b"\n");
            if has_line || self.has_input_ended || self.has_judge_hung_up {
                break;
            }
            self.poll_judge(POLL_INTERVAL)?;
        }
        if length == 0 {
            self.require_listener()?;
        }
        Ok(length)
    }
}
