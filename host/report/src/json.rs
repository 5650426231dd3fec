//! Plays and rankings as JSON. Scripts depend on these fields: add to them, never change them.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Gap, Ranking, Report, Standing};
use boardbench_model::conditions::Conditions;
use boardbench_model::facts::Facts;
use boardbench_model::game::{Goal, Measure};
use boardbench_model::params::Params;
use boardbench_model::record::Record;
use boardbench_model::setup::Setup;
use boardbench_model::transcript::Transcript;

#[derive(Serialize)]
struct Play<'a> {
    solver: &'a str,
    game: &'a str,
    board: &'a str,
    verdict: &'a str,
    score: Option<f64>,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    goal: Goal,
    set: &'a str,
    version: u32,
    hash: String,
    params: &'a Params,
    /// Text, since JSON readers round integers of this size.
    solver_seed: String,
    cpu_seconds: f64,
    waited_seconds: f64,
    peak_memory: u64,
    reused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<&'a str>,
    #[serde(flatten)]
    terms: Terms,
    setup: &'a Setup,
    game_version: Option<String>,
    name: &'a str,
    features: Value,
    counters: Value,
    best: Option<f64>,
    published: Option<f64>,
    /// Which of its board's runs the play is, from 1.
    run: usize,
    #[serde(flatten)]
    listing: SetMention<'a>,
}

/// Where a play counts now.
#[derive(Serialize)]
struct SetMention<'a> {
    sets: Vec<&'a str>,
    present: bool,
}

/// What a board was played under. With its game and set, they say which ranking it is in.
#[derive(Serialize)]
struct Terms {
    /// Text, like `solver_seed`.
    seed: String,
    time_limit: f64,
    memory_limit: u64,
    sandbox: bool,
    allow_read: Vec<String>,
    outside: Option<String>,
}

impl Terms {
    fn new(conditions: &Conditions) -> Self {
        let readable = conditions.sandbox.iter().flatten();
        Self {
            seed: conditions.seed.to_string(),
            time_limit: conditions.time_limit.as_secs_f64(),
            memory_limit: conditions.memory_limit,
            sandbox: conditions.sandbox.is_some(),
            allow_read: readable.map(|path| path.display().to_string()).collect(),
            outside: conditions.outside.map(|hash| hash.to_string()),
        }
    }
}

/// Writes one play of a run on one line. Without a `transcript`, the line has no `moves` and no `log`.
pub fn write_play(
    record: &Record,
    transcript: Option<&Transcript>,
    facts: &Facts,
    out: &mut dyn Write,
) -> Result<()> {
    let listing = SetMention {
        sets: vec![&record.board.set],
        present: true,
    };
    write_listed_play(record, transcript, facts, listing, out)
}

fn write_listed_play(
    record: &Record,
    transcript: Option<&Transcript>,
    facts: &Facts,
    listing: SetMention<'_>,
    out: &mut dyn Write,
) -> Result<()> {
    let Record {
        entrant,
        board,
        outcome,
        ..
    } = record;
    let moves = transcript.map(Transcript::moves);
    let play = Play {
        solver: &entrant.label,
        game: &board.game.name,
        board: &board.name,
        verdict: outcome.verdict().name(),
        score: outcome.score(),
        seconds: outcome.time.as_secs_f64(),
        moves: moves.as_ref().map(|moves| moves.lines().collect()),
        detail: outcome.detail(),
        cause: outcome.cause_name(),
        goal: board.game.goal,
        set: &board.set,
        version: entrant.version.number,
        hash: entrant.version.hash.to_string(),
        params: &entrant.params,
        solver_seed: record.solver_seed().to_string(),
        cpu_seconds: outcome.cpu_time.as_secs_f64(),
        waited_seconds: outcome.waited.as_secs_f64(),
        peak_memory: outcome.peak_memory,
        reused: record.reused,
        log: transcript.map(|transcript| &*transcript.log),
        terms: Terms::new(&record.conditions),
        setup: &record.setup,
        game_version: board.game.version.map(|version| version.to_string()),
        name: &entrant.version.name,
        features: object(facts.features(record)),
        counters: object(facts.counters(record)),
        best: facts.best(record),
        published: facts.published(record),
        run: record.run_index() + 1,
        listing,
    };
    write_line(&play, out)
}

fn object(numbers: &[(String, f64)]) -> Value {
    (numbers.iter().map(|(name, value)| (name, number(*value)))).collect()
}

/// A whole number is written without a fraction.
pub(super) fn number(value: f64) -> Value {
    if value as i64 as f64 == value {
        json!(value as i64)
    } else {
        json!(value)
    }
}

/// Any value on one line, with no character that a terminal would act on.
pub fn write_line(value: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    let mut line = serde_json::to_string(value)?;
    if line.bytes().any(|byte| byte >= 0x7f) {
        let escape = |character: char| {
            if character.is_control() {
                format!("\\u{:04x}", character as u32)
            } else {
                character.to_string()
            }
        };
        line = line.chars().map(escape).collect();
    }
    line.push('\n');
    Ok(out.write_all(line.as_bytes())?)
}

/// One document. Plays are written one at a time, so their moves are never all in memory.
pub fn write(
    report: &Report<'_>,
    transcript: impl Fn(&Record) -> Result<Transcript>,
    out: &mut dyn Write,
) -> Result<()> {
    write!(out, "{{\"rankings\":")?;
    write_line(
        &report
            .rankings
            .iter()
            .map(|each| ranking(report, each))
            .collect::<Value>(),
        out,
    )?;
    write!(out, ",\"setups\":")?;
    let setups: BTreeSet<&Setup> = report.records.iter().map(|play| &*play.setup).collect();
    write_line(&setups, out)?;
    writeln!(out, ",\"games\":[")?;
    for (index, record) in report.records.iter().enumerate() {
        write!(out, "{}", if index == 0 { "" } else { "," })?;
        let listing = SetMention {
            sets: report.sets(record),
            present: report.is_present(record),
        };
        write_listed_play(
            record,
            Some(&transcript(record)?),
            &report.facts,
            listing,
            out,
        )?;
    }
    Ok(writeln!(out, "]}}")?)
}

fn ranking<'a>(report: &Report<'a>, ranking: &Ranking<'a>) -> Value {
    let terms = Terms::new(&ranking.conditions);
    json!({
        "game": ranking.game.name,
        "goal": ranking.game.goal,
        "measure": ranking.scoring.measure,
        "game_measure": ranking.game.measure,
        "failure": ranking.scoring.failure,
        "game_version": ranking.game.version.map(|version| version.to_string()),
        "set": ranking.set,
        "group": ranking.span.as_ref().map(|span| json!({
            "by": span.name,
            "from": number(*span.values.start()),
            "to": number(*span.values.end()),
        })),
        "boards": ranking.board_count + ranking.further_board_count,
        "shared_boards": ranking.board_count,
        "seed": terms.seed,
        "time_limit": terms.time_limit,
        "memory_limit": terms.memory_limit,
        "sandbox": terms.sandbox,
        "allow_read": terms.allow_read,
        "outside": terms.outside,
        "runs": ranking.runs,
        "standings": ranking.standings.iter().map(|each| standing(report, each)).collect::<Value>(),
    })
}

fn standing<'a>(report: &Report<'a>, standing: &Standing<'a>) -> Value {
    let best = report.against_best(standing);
    let slowest = standing.slowest();
    let (relative_score, relative_interval) = standing.figure(Measure::Relative);
    let (mean_rank, rank_interval) = standing.figure(Measure::Rank);
    let (is_separated, is_confirmed) = match standing.gap {
        None => (None, None),
        Some(Gap::TooClose) => (Some(false), None),
        Some(Gap::Unconfirmed) => (None, Some(false)),
        Some(Gap::Proved) => (Some(true), Some(true)),
    };
    let counters = report.facts.counter_names(standing.plays.iter().copied());
    let mean = |name| (name, standing.mean_counter(&report.facts, name));
    json!({
        "solver": standing.entrant.label,
        "name": standing.entrant.version.name,
        "version": standing.entrant.version.number,
        "params": standing.entrant.params,
        "place": standing.place,
        "played": standing.boards().count(),
        "solved": standing.solved,
        "eliminated": standing.is_eliminated,
        "mean_score": standing.mean_score,
        "relative_score": relative_score,
        "mean_rank": mean_rank,
        "rank_interval": rank_interval,
        "score_interval": standing.score_interval,
        "relative_interval": relative_interval,
        "separated_from_above": is_separated,
        "confirmed": is_confirmed,
        "further_games": standing.further_plays.len(),
        "short_of_time": standing.short_of_time(),
        "mean_moves": standing.mean_moves,
        "mean_seconds": standing.mean_time.map(|time| time.as_secs_f64()),
        "slowest_seconds": slowest.outcome.time.as_secs_f64(),
        "slowest_board": slowest.board.name,
        "of_best": best.mean,
        "at_best": best.at_best,
        "counters": counters.into_iter().map(mean).collect::<Value>(),
    })
}
