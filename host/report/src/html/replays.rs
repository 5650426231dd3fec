//! Writes replays into the page from the store, until its room is spent.

use std::collections::HashSet;
use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use serde::Serialize;

use super::exhibit::Exhibit;
use super::film::Film;
use super::sheet::{Sheet, Slot};
use super::{Room, block, priority};
use crate::Report;
use crate::replay::Replay;
use boardbench_games::Registry;
use boardbench_model::record::Record;
use boardbench_model::text::wording::{self, plain, plain_lines};
use boardbench_store::Store;

/// The frames kept at each end of a longer play, such as an endless loop.
const ENDS: usize = 2500;
/// The same for the one play that a page was asked for.
const ENDS_WHEN_ASKED: usize = 50_000;
/// The room that a move uses up even if its frame is left out, which bounds the time spent drawing.
const LEAST_BYTES_A_MOVE: usize = 8;
/// Smaller replays may fit after one has not, but they are not worth drawing every play for.
const MOST_MISFITS: usize = 3;

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    view: View,
    detail: Option<String>,
    log: String,
    command: String,
}

#[derive(Serialize)]
#[serde(untagged)]
enum View {
    Grid {
        film: Film,
        /// The positions that the film lacks, and a sentence on them.
        skipped: Range<usize>,
        gap: Option<String>,
    },
    Programs {
        exhibit: Exhibit,
    },
}

/// Returns a note on what was left out, if anything was. The play asked for is never left out.
pub fn write(
    report: &Report<'_>,
    sheets: &[Sheet<'_>],
    asked: Option<&Record>,
    (store, games): (&Store, &Registry),
    mut room: Room,
    out: &mut dyn Write,
) -> Result<Option<String>> {
    let is_asked = |play: &Record| asked.is_some_and(|asked| asked.id == play.id);
    let mut plays = priority::order(sheets);
    plays.sort_by_key(|(_, play)| !is_asked(play));
    let (mut kept, mut kept_failures, mut misfits) = (0, 0, 0);
    let mut has_legend = HashSet::new();
    for &(slot, play) in plays.iter().take(room.replays) {
        let (view, log) = match play.board.game.version {
            Some(_) if room.exhibits == 0 => continue,
            Some(_) => {
                room.exhibits -= 1;
                let played = store.played(play)?;
                let exhibit = Exhibit::of(&played, is_asked(play), games, &mut room.pictures);
                (View::Programs { exhibit }, played.transcript.log)
            }
            None => {
                let replay = Replay::load(play, store, games)?;
                let ends = if is_asked(play) {
                    ENDS_WHEN_ASKED
                } else {
                    ENDS
                };
                (shoot(&replay, ends)?, replay.transcript.log)
            }
        };
        let shown = Shown {
            view,
            detail: play.outcome.detail().as_deref().map(plain_lines),
            log: plain_lines(&log),
            command: plain(&report.repeat_command(play)),
        };
        let Slot {
            contest,
            solver,
            board,
        } = slot;
        let text = block(&format!("replay-{contest}-{solver}-{board}"), &shown)?;
        let cost = text.len().max(LEAST_BYTES_A_MOVE * play.outcome.move_count);
        if cost > room.bytes && !is_asked(play) {
            misfits += 1;
            if misfits == MOST_MISFITS {
                break;
            }
            continue;
        }
        room.bytes = room.bytes.saturating_sub(cost);
        if let View::Grid { film, .. } = &shown.view
            && has_legend.insert(contest)
        {
            let legend = block(&format!("legend-{contest}"), &film.legend)?;
            room.bytes = room.bytes.saturating_sub(legend.len());
            out.write_all(legend.as_bytes())?;
        }
        out.write_all(text.as_bytes())?;
        kept += 1;
        kept_failures += usize::from(play.outcome.result.is_err());
    }
    let more = match misfits {
        0 => " boardbench report --format html has room for more.",
        _ => "",
    };
    Ok((kept < plays.len()).then(|| omitted(report, kept, kept_failures) + more))
}

fn shoot(replay: &Replay<'_>, ends: usize) -> Result<View> {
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
    Ok(View::Grid { film, skipped, gap })
}

fn omitted(report: &Report<'_>, kept: usize, kept_failures: usize) -> String {
    let failures = report
        .records
        .iter()
        .filter(|play| play.outcome.result.is_err())
        .count();
    let failures = match failures {
        0 => String::new(),
        all if all == kept_failures => "every failure and ".to_owned(),
        all => format!("{kept_failures} of {} and ", wording::count(all, "failure")),
    };
    format!(
        "To stay small, this page has replays of {kept} of {}: {failures}the boards on which the scores differ most. \
         Pick any other play for the command that shows it.",
        wording::count(report.records.len(), "game"),
    )
}
