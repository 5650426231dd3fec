//! The worker process: it loads one plugin, plays one board and exits.

use std::fs::File;
use std::io;

use boardbench_games::grid::{Layout, Position, Rules};
use boardbench_plugin_api::Step;
use boardbench_plugin_api::abi::BOARDBENCH_PLAY;

use crate::caller::{LoadedPlugin, TimedAnswer};
use crate::job::{Code, Job, Opening};
use crate::journal::{JournalWriter, WorkerStage};
use crate::{load, text_plugin};

/// The part of a worker's life that runs the solver's code.
type Work = Box<dyn FnOnce()>;

/// Gets a worker ready, without running any of the solver's code. The sandbox calls it with a
/// serialised [`Job`] and [`Opening`], and with the pipe for the answer, if any, and the journal.
pub fn prepare(job: &[u8], mut files: Vec<File>) -> io::Result<Work> {
    let (job, opening): (Job, Opening) = postcard::from_bytes(job).map_err(io::Error::other)?;
    let mut last_file = || files.pop().ok_or(io::ErrorKind::InvalidData);
    #[cfg(target_os = "linux")]
    if let Opening::StandIn {
        program,
        stack_limit,
    } = &opening
    {
        let socket = last_file()?;
        return boardbench_sandbox::debugger::stand_in(program, *stack_limit, last_file()?, socket);
    }
    let writer = JournalWriter::new(boardbench_sandbox::share(last_file()?)?);
    match opening {
        Opening::Grid(layout) => prepare_grid(job, writer, &layout),
        Opening::Board | Opening::Dialogue => {
            let output = last_file()?;
            let has_board = matches!(opening, Opening::Board);
            Ok(Box::new(move || play_text(&job, writer, has_board, output)))
        }
        Opening::Nothing | Opening::StandIn { .. } => {
            Ok(Box::new(move || _ = load(&job, None, &writer)))
        }
    }
}

fn prepare_grid(job: Job, writer: JournalWriter<'static>, layout: &Layout) -> io::Result<Work> {
    let rules = boardbench_games::rules_named(&job.game);
    let rules = rules.ok_or_else(|| io::Error::other("the game has no rules here"))?;
    let position = rules.start(layout).map_err(io::Error::other)?;
    let move_limit = rules.move_limit(layout);
    Ok(Box::new(move || {
        play_grid(&job, writer, rules, position, move_limit)
    }))
}

/// Loads the job's plugin, and notes in the journal how that went.
fn load(
    job: &Job,
    rules: Option<&'static dyn Rules>,
    writer: &JournalWriter<'_>,
) -> Option<LoadedPlugin> {
    // Loading a library runs the solver's code. Loading an assembly only starts its runtime.
    let is_assembly = matches!(job.code, Code::Assembly(_));
    if !is_assembly {
        writer.reach(WorkerStage::Loading);
    }
    match load::load(job, rules) {
        Ok(plugin) => {
            if is_assembly {
                writer.reach(WorkerStage::Loading);
                writer.await_clock();
            }
            writer.charge(plugin.load_time);
            writer.reach(WorkerStage::Playing);
            Some(plugin)
        }
        Err(error) => {
            writer.say(format!("{error:#}").as_bytes());
            writer.reach(WorkerStage::LoadFailed);
            None
        }
    }
}

/// In a game made of programs the worker acts as a program, and notes only how the plugin ended.
fn play_text(job: &Job, mut writer: JournalWriter<'_>, has_board: bool, output: File) {
    if let Some(plugin) = load(job, None, &writer) {
        let streams = &mut (io::stdin().lock(), output);
        let (last, message) = text_plugin::play(plugin, job, has_board, streams);
        writer.say(&message);
        writer.note(last);
        writer.reach(WorkerStage::Ended);
    }
}

/// Plays a built-in game. The worker keeps its own copy of the position, so it never waits for the
/// referee.
fn play_grid(
    job: &Job,
    mut writer: JournalWriter<'_>,
    rules: &'static dyn Rules,
    mut position: Box<dyn Position>,
    move_limit: usize,
) {
    let Some(plugin) = load(job, Some(rules), &writer) else {
        return;
    };
    let mut spent = plugin.load_time;
    let mut caller = plugin.caller;
    for moves_made in 0..move_limit {
        if position.is_over() || spent > job.time_limit {
            break;
        }
        let TimedAnswer { answer, time } =
            caller.call(position.view(), moves_made, job.time_limit - spent);
        spent += time;
        writer.charge(spent);
        if answer.action != BOARDBENCH_PLAY {
            writer.say(caller.message());
            writer.note(answer);
            break;
        }
        if spent > job.time_limit {
            break;
        }
        writer.note(answer);
        let step = Step {
            operation: answer.operation,
            arguments: answer.arguments,
        };
        if position.play(step).is_err() {
            break;
        }
    }
    writer.reach(WorkerStage::Ended);
}
