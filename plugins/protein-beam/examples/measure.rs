//! Plays generated boards, and prints the mean moves, CPU time and score for each setting.
//!
//! `measure SIZES SEEDS [SETTING...]` plays the seeds, such as `1-200`, at each of the
//! comma-separated sizes.
//! A setting is a comma-separated list of parameters, such as `width=64,path=avx2`. The settings
//! take turns on each board, so that a busy machine slows them alike. Any failure ends the run.

#[path = "../tests/play/mod.rs"]
mod play;

use std::error::Error;
use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use boardbench_plugin_api::Setup;
use boardbench_plugin_api::protein::generate;

const USAGE: &str = "usage: measure SIZES FIRST-LAST [KEY=VALUE[,KEY=VALUE]...]...";
const TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(Clone, Default)]
struct Totals {
    moves: f64,
    squared_moves: f64,
    time: Duration,
    longest: Duration,
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    run(&arguments).map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let [sizes, seeds, settings @ ..] = arguments else {
        return Err(USAGE.into());
    };
    let seeds = parse_seeds(seeds).ok_or(USAGE)?;
    let default = ["effort=default".to_owned()];
    let settings = if settings.is_empty() {
        &default
    } else {
        settings
    };
    println!("size     moves  ±s.e.    cpu ms  longest    score  setting");
    for size in sizes.split(',') {
        measure(size.parse().map_err(|_| USAGE)?, &seeds, settings)?;
    }
    Ok(())
}

fn measure(
    size: usize,
    seeds: &RangeInclusive<u32>,
    settings: &[String],
) -> Result<(), Box<dyn Error>> {
    let mut totals = vec![Totals::default(); settings.len()];
    for seed in seeds.clone() {
        let board = generate(size, seed.into())?;
        for (setting, totals) in settings.iter().zip(&mut totals) {
            let failure = |cause| format!("size {size}, seed {seed}, {setting}: {cause}");
            let started = Instant::now();
            let (moves, time) =
                play::play(board.clone(), &parse(setting)?, TIME_LIMIT).map_err(failure)?;
            if started.elapsed() > TIME_LIMIT {
                return Err(failure("out of time".to_owned()).into());
            }
            totals.moves += moves.len() as f64;
            totals.squared_moves += moves.len().pow(2) as f64;
            totals.time += time;
            totals.longest = totals.longest.max(time);
        }
    }
    for (setting, totals) in settings.iter().zip(totals) {
        let count = f64::from(seeds.end() - seeds.start()) + 1.0;
        let moves = totals.moves / count;
        let seconds = totals.time.as_secs_f64() / count;
        let error =
            ((totals.squared_moves / count - moves * moves) / (count - 1.0).max(1.0)).sqrt();
        let mean = seconds * 1e3;
        let longest = totals.longest.as_secs_f64() * 1e3;
        let score = moves + 100.0 * seconds;
        println!(
            "{size:4} {moves:9.2} {error:6.2} {mean:9.2} {longest:8.1} {score:8.2}  {setting}"
        );
    }
    Ok(())
}

fn parse_seeds(text: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = text.split_once('-')?;
    let seeds = first.parse().ok()?..=last.parse().ok()?;
    (!seeds.is_empty()).then_some(seeds)
}

fn parse(setting: &str) -> Result<Setup, &'static str> {
    setting
        .split(',')
        .try_fold(Setup::new(0), |setup, parameter| {
            let (key, value) = parameter.split_once('=').ok_or(USAGE)?;
            Ok(setup.with_param(key, value))
        })
}
