//! Writes replays into the page, a batch at a time from the store, until its room is spent.

use std::collections::HashSet;
use std::io::Write;
use std::ops::{ControlFlow, Range};

use anyhow::Result;
use serde::Serialize;

use super::film::Film;
use super::sheet::{Seat, Sheet};
use super::{Room, block, telling};
use crate::parallel;
use crate::record::Record;
use crate::report::Report;
use crate::report::replay::Replay;
use crate::store::Store;
use crate::wording::{self, plain, plain_lines};

/// The frames kept at each end of a longer game, such as an endless loop.
const ENDS: usize = 2500;
/// The same for the one game that a page was asked for.
const ENDS_WHEN_ASKED: usize = 50_000;
/// The room that a move uses up even if its frame is left out, which bounds the time spent drawing.
const LEAST_BYTES_A_MOVE: usize = 8;
/// Smaller replays may fit after one has not, but they are not worth drawing every game for.
const MOST_MISFITS: usize = 3;
/// What one thread draws at a time: this many moves or this many games.
const MOVES_IN_A_BATCH: usize = 4096;
const GAMES_IN_A_BATCH: usize = 32;

#[derive(Serialize)]
struct Shown {
    film: Film,
    /// The positions that the film lacks, and a sentence on them.
    skipped: Range<usize>,
    gap: Option<String>,
    detail: Option<String>,
    log: String,
    command: String,
}

/// Returns a note on what was left out, if anything was. The game asked for is never left out.
pub fn write<'a>(
    report: &Report<'_>,
    sheets: &[Sheet<'a>],
    asked: Option<&Record>,
    store: &Store,
    mut room: Room,
    out: &mut dyn Write,
) -> Result<Option<String>> {
    let is_asked = |game: &Record| asked.is_some_and(|asked| asked.id == game.id);
    let mut games = telling::order(sheets);
    games.sort_by_key(|(_, game)| !is_asked(game));
    let load = |batch: &[(Seat, &'a Record)]| {
        let load = |&(seat, game)| Ok((seat, Replay::load(game, store)?));
        store.at_one_moment(|| batch.iter().map(load).collect::<Result<Vec<_>>>())
    };
    let draw = |(seat, replay): (Seat, Replay<'a>)| {
        let game = replay.record;
        let ends = if is_asked(game) {
            ENDS_WHEN_ASKED
        } else {
            ENDS
        };
        let shown = show(report, &replay, ends)?;
        let id = format!("replay-{}-{}-{}", seat.contest, seat.solver, seat.board);
        Ok((seat.contest, game, block(&id, &shown)?, shown.film.legend))
    };
    let (mut kept, mut kept_failures, mut misfits) = (0, 0, 0);
    let mut has_legend = HashSet::new();
    parallel::in_order(
        batches(&games[..games.len().min(room.replays)])
            .into_iter()
            .map(load),
        |replays| replays?.into_iter().map(draw).collect::<Result<Vec<_>>>(),
        |drawn| {
            for (contest, game, text, legend) in drawn? {
                let cost = text.len().max(LEAST_BYTES_A_MOVE * game.outcome.move_count);
                if cost > room.bytes && !is_asked(game) {
                    misfits += 1;
                    if misfits == MOST_MISFITS {
                        return Ok(ControlFlow::Break(()));
                    }
                    continue;
                }
                room.bytes = room.bytes.saturating_sub(cost);
                if has_legend.insert(contest) {
                    let legend = block(&format!("legend-{contest}"), &legend)?;
                    room.bytes = room.bytes.saturating_sub(legend.len());
                    out.write_all(legend.as_bytes())?;
                }
                out.write_all(text.as_bytes())?;
                kept += 1;
                kept_failures += usize::from(game.outcome.result.is_err());
            }
            Ok(ControlFlow::Continue(()))
        },
    )?;
    let more = match misfits {
        0 => " boardbench report --format html has room for more.",
        _ => "",
    };
    Ok((kept < games.len()).then(|| omitted(report, kept, kept_failures) + more))
}

/// Cuts games into runs that are small enough to hold in memory, and to draw in vain.
fn batches<'a, 'b>(games: &'a [(Seat, &'b Record)]) -> Vec<&'a [(Seat, &'b Record)]> {
    let mut moves = 0;
    let ends_batch = |(_, game): &(Seat, &Record)| {
        moves += (game.outcome.move_count).max(MOVES_IN_A_BATCH / GAMES_IN_A_BATCH);
        let is_full = moves >= MOVES_IN_A_BATCH;
        if is_full {
            moves = 0;
        }
        is_full
    };
    games.split_inclusive(ends_batch).collect()
}

fn show(report: &Report<'_>, replay: &Replay<'_>, ends: usize) -> Result<Shown> {
    let record = replay.record;
    let skipped = ends + 1..record.outcome.move_count.saturating_sub(ends);
    let mut film = Film::default();
    replay.frames(|frame| {
        if !skipped.contains(&frame.played) {
            film.shoot(frame);
        }
    })?;
    let gap = (!skipped.is_empty()).then(|| {
        let end = skipped.end;
        format!("This game is very long, so the replay jumps from move {ends} to move {end}. boardbench replay shows those between.")
    });
    Ok(Shown {
        film,
        skipped,
        gap,
        detail: record.outcome.detail().map(plain_lines),
        log: plain_lines(&replay.transcript.log),
        command: plain(&report.repeat_command(record)),
    })
}

fn omitted(report: &Report<'_>, kept: usize, kept_failures: usize) -> String {
    let failures = report
        .records
        .iter()
        .filter(|game| game.outcome.result.is_err())
        .count();
    let failures = match failures {
        0 => String::new(),
        all if all == kept_failures => "every failure and ".to_owned(),
        all => format!("{kept_failures} of {} and ", wording::count(all, "failure")),
    };
    format!(
        "To stay small, this page has replays of {kept} of {}: {failures}the boards on which the scores differ most. \
         Pick any other game for the command that shows it.",
        wording::count(report.records.len(), "game"),
    )
}
