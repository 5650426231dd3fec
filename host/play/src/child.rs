//! The worker process: it loads one plugin, plays one board and exits.

use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use boardbench_plugin_api::Step;
use boardbench_plugin_api::abi::{BOARDBENCH_PLAY, MoveFunction};

use super::job::{Job, Opening};
use super::journal::{JournalWriter, MESSAGE_CAPACITY, Stage};
use super::load::{self, Caller};
use super::text_plugin;
use boardbench_games::Registry;
use boardbench_games::grid::Position;

/// What the sandbox calls, with a job and a journal. None of the solver's code runs until the rest
/// is called.
pub fn prepare(job: &[u8], mut files: Vec<File>) -> io::Result<Box<dyn FnOnce()>> {
    let (job, opening): (Job, Opening) = postcard::from_bytes(job).map_err(io::Error::other)?;
    let mut next_file = || files.pop().ok_or(io::ErrorKind::InvalidData);
    let writer = JournalWriter::new(boardbench_sandbox::share(next_file()?)?);
    if matches!(opening, Opening::Nothing) {
        return Ok(Box::new(move || _ = load(&job, &writer)));
    }
    let Opening::Grid(layout) = opening else {
        let (output, has_board) = (next_file()?, matches!(opening, Opening::Board));
        return Ok(Box::new(move || converse(&job, writer, has_board, output)));
    };
    let games = Registry::built_in();
    let rules = games.find(&job.game).map_err(io::Error::other)?.rules();
    let rules = rules.ok_or_else(|| io::Error::other("the game has no rules here"))?;
    let position = rules.start(&layout).map_err(io::Error::other)?;
    let move_limit = rules.move_limit(&layout);
    Ok(Box::new(move || play(&job, writer, position, move_limit)))
}

fn load(job: &Job, writer: &JournalWriter<'_>) -> Option<(MoveFunction, Duration)> {
    writer.reach(Stage::Loading);
    match load::load(&job.code) {
        Ok((function, spent)) => {
            writer.charge(spent);
            writer.reach(Stage::Playing);
            Some((function, spent))
        }
        Err(error) => {
            writer.say(format!("{error:#}").as_bytes());
            writer.reach(Stage::LoadFailed);
            None
        }
    }
}

/// In a game made of programs the worker acts as a program, and notes only how the plugin ended.
fn converse(job: &Job, mut writer: JournalWriter<'_>, has_board: bool, output: File) {
    if let Some(loaded) = load(job, &writer) {
        let streams = &mut (io::stdin().lock(), output);
        let (last, message) = text_plugin::play(loaded, job, has_board, streams);
        writer.say(&message);
        writer.note(last);
        writer.reach(Stage::Ended);
    }
}

/// The worker keeps its own copy of the position, so it never waits for the referee.
fn play(
    job: &Job,
    mut writer: JournalWriter<'_>,
    mut position: Box<dyn Position>,
    move_limit: usize,
) {
    let Some((function, mut spent)) = load(job, &writer) else {
        return;
    };
    let mut caller = Caller::new(function, job, MESSAGE_CAPACITY);
    for moves_made in 0..move_limit {
        if position.is_over() || spent > job.time_limit {
            break;
        }
        let started = Instant::now();
        let answer = caller.call(position.view(), moves_made, job.time_limit - spent);
        spent += started.elapsed();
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
    writer.reach(Stage::Ended);
}
