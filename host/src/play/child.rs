//! The worker process: it loads one plugin, plays one board and exits.

use std::fs::File;
use std::io;
use std::time::Instant;

use boardbench_plugin_api::Step;
use boardbench_plugin_api::abi::BOARDBENCH_PLAY;

use super::job::Job;
use super::journal::{JournalWriter, Stage};
use super::load::{self, Caller};
use crate::games::Registry;
use crate::games::grid::Position;

/// What the sandbox calls, with a job and a journal. None of the solver's code runs until the rest
/// is called.
pub fn prepare(job: &[u8], mut files: Vec<File>) -> io::Result<Box<dyn FnOnce()>> {
    let job: Job = postcard::from_bytes(job).map_err(io::Error::other)?;
    let journal = boardbench_sandbox::share(files.pop().ok_or(io::ErrorKind::InvalidData)?)?;
    let games = Registry::built_in();
    let rules = games.find(&job.game).map_err(io::Error::other)?.rules();
    let rules = rules.ok_or_else(|| io::Error::other("the game has no rules here"))?;
    let position = rules.start(&job.layout).map_err(io::Error::other)?;
    let (writer, move_limit) = (JournalWriter::new(journal), rules.move_limit(&job.layout));
    Ok(Box::new(move || play(&job, writer, position, move_limit)))
}

/// The worker keeps its own copy of the position, so it never waits for the referee.
fn play(
    job: &Job,
    mut writer: JournalWriter<'_>,
    mut position: Box<dyn Position>,
    move_limit: usize,
) {
    writer.reach(Stage::Loading);
    let (function, mut spent) = match load::load(&job.code) {
        Ok(loaded) => loaded,
        Err(error) => {
            writer.say(format!("{error:#}").as_bytes());
            return writer.reach(Stage::LoadFailed);
        }
    };
    writer.charge(spent);
    writer.reach(Stage::Playing);
    let mut caller = Caller::new(function, job);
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
