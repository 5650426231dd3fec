//! The worker process: it loads one solver, plays one game and exits.

use std::fs::File;
use std::process;
use std::time::Instant;

use anyhow::{Context, Result};
use boardbench_plugin_api::Step;
use boardbench_plugin_api::abi::BOARDBENCH_PLAY;

use super::job::{Code, Command, Job, Refusal};
use super::journal::{JournalWriter, Stage};
use super::load::{self, Caller};
use super::os;
use crate::games::Registry;
use crate::games::grid::Position;
use crate::model::params;

/// Runs with the solver's stdin, stdout and stderr in place. The caller then ends the process
/// without running destructors, which a plugin could hang in.
pub fn work(job_file: File, journal: Option<File>) {
    let refusal = match Job::from_file(&job_file) {
        Ok(job) => match &job.code {
            Code::Program(command) => become_program(&job, command),
            _ => match prepare(&job, journal) {
                Ok((writer, position, move_limit)) => {
                    drop(job_file);
                    return play(&job, writer, position, move_limit);
                }
                Err(error) => Refusal::Host(format!("{error:#}")),
            },
        },
        Err(error) => Refusal::Host(format!("{error:#}")),
    };
    // If even this fails, the host still sees a worker that ended early.
    let _ = refusal.append_to(&job_file);
}

fn prepare(
    job: &Job,
    journal: Option<File>,
) -> Result<(JournalWriter<'static>, Box<dyn Position>, usize)> {
    let words = os::share(journal.context("the worker got no journal")?)?;
    let rules = Registry::built_in().find(&job.game)?.rules();
    let rules = rules.context("the game has no rules here")?;
    Ok((
        JournalWriter::new(words),
        rules.start(&job.layout)?,
        rules.move_limit(&job.layout),
    ))
}

/// The worker keeps its own copy of the game, so it never waits for the referee.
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

/// The process that plays a job as a contest program.
pub(super) fn program(job: &Job, command: &Command) -> process::Command {
    let mut program = os::program(command);
    program
        .current_dir(&command.folder)
        .envs((job.params.iter()).map(|(key, value)| (params::variable_name(key), value)))
        .envs(&job.params)
        .env("BOARDBENCH_PARAMS", params::write(&job.params))
        .env("BOARDBENCH_GAME", &job.game)
        .env("BOARDBENCH_SEED", job.seed.to_string())
        .env(
            "BOARDBENCH_TIME_LIMIT_MS",
            job.time_limit.as_millis().to_string(),
        );
    program
}

fn become_program(job: &Job, command: &Command) -> Refusal {
    let error = os::become_program(program(job, command));
    Refusal::Program(format!(
        "cannot start {}: {error}",
        command.executable.display()
    ))
}
