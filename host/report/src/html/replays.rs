//! Writes replays into the page from the store, until its room is spent.

use std::collections::HashSet;
use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use serde::Serialize;

use super::exhibit::{self, Drawing, Exhibit, TextLimits};
use super::film::Film;
use super::sheet::{Sheet, Slot};
use super::{Room, block, priority};
use crate::Report;
use crate::replay::Replay;
use boardbench_games::Registry;
use boardbench_model::game::GameKind;
use boardbench_model::record::Record;
use boardbench_model::text::wording::{self, plain, plain_lines};
use boardbench_store::Store;

/// How many frames are kept at each end of a very long play, such as an endless loop.
const FRAMES_AT_EACH_END: usize = 2500;
/// How many frames are kept at each end of the one play that a page was asked for.
const FRAMES_AT_EACH_END_WHEN_ASKED: usize = 50_000;
/// The room that a move uses up even if its frame is left out, which bounds the time spent drawing.
const LEAST_BYTES_A_MOVE: usize = 8;
/// No more replays are tried once this many have been too large for the room that is left.
const MOST_MISFITS: usize = 3;
/// With fewer bytes of room than this, long boards and answers are cut to excerpts.
const ROOM_FOR_WHOLE_TEXTS: usize = 8_000_000;

/// One play's replay, in the shape of `Replay` in `script/types.js`.
#[derive(Serialize)]
struct ReplayData {
    #[serde(flatten)]
    view: View,
    /// Why the play failed.
    detail: Option<String>,
    /// Which run it is, if its board had several.
    run: Option<String>,
    log: String,
    /// The command that plays it again.
    command: String,
}

#[derive(Serialize)]
#[serde(untagged)]
enum View {
    Grid {
        film: Film,
        /// The positions that the film lacks.
        skipped: Range<usize>,
        /// A sentence that tells the reader of the skipped positions, if there are any.
        gap: Option<String>,
    },
    Programs {
        exhibit: Exhibit,
    },
}

/// Where replays are read from.
pub struct ReplaySource<'a> {
    pub report: &'a Report<'a>,
    pub store: &'a Store,
    pub games: &'a Registry,
}

/// Writes the replays that fit in `room`, and always that of the `asked` play. Returns, for each
/// sheet, a note on the replays that it lacks, if it lacks any.
pub fn write(
    source: &ReplaySource<'_>,
    sheets: &[Sheet<'_>],
    asked: Option<&Record>,
    room: Room,
    out: &mut dyn Write,
) -> Result<Vec<Option<String>>> {
    let is_asked = |play: &Record| asked.is_some_and(|asked| asked.id == play.id);
    let mut plays = priority::order(sheets);
    plays.sort_by_key(|(_, play)| !is_asked(play));

    let mut encoder = Encoder {
        source,
        room,
        shared_ids: HashSet::new(),
    };
    let mut kept = vec![ReplayCounts::default(); sheets.len()];
    let mut misfits = 0;
    for &(slot, play) in plays.iter().take(room.replays) {
        let Some(encoded) = encoder.encode(slot, play, is_asked(play))? else {
            continue;
        };
        if encoded.cost > encoder.room.bytes && !is_asked(play) {
            misfits += 1;
            if misfits == MOST_MISFITS {
                break;
            }
            continue;
        }
        encoder.room.bytes = encoder.room.bytes.saturating_sub(encoded.cost);
        encoder.shared_ids.insert(encoded.shared_id);
        out.write_all(encoded.blocks.as_bytes())?;
        kept[slot.contest].add(play);
    }

    let mut all = vec![ReplayCounts::default(); sheets.len()];
    for (slot, play) in plays {
        all[slot.contest].add(play);
    }
    let is_full = misfits > 0;
    let notes = kept.iter().zip(&all);
    Ok(notes
        .map(|(kept, all)| omission_note(kept, all, is_full))
        .collect())
}

/// Turns plays into the page's blocks of JSON.
struct Encoder<'a> {
    source: &'a ReplaySource<'a>,
    /// What the page has left.
    room: Room,
    /// The ids of the shared blocks that the page already has.
    shared_ids: HashSet<String>,
}

/// A replay that is ready to be written.
struct Encoded {
    /// The replay's own block, after the shared block if the page lacks that.
    blocks: String,
    /// The id of the block that it shares with other replays: its game's legend, or its board.
    shared_id: String,
    /// The bytes of room that it uses up.
    cost: usize,
}

impl Encoder<'_> {
    /// `None` if the page may hold no more plays of that kind of game.
    fn encode(&mut self, slot: Slot, play: &Record, is_asked: bool) -> Result<Option<Encoded>> {
        if play.board.game.kind() == GameKind::BuiltIn {
            return self.encode_film(slot, play, is_asked).map(Some);
        }
        if self.room.exhibits == 0 {
            return Ok(None);
        }
        self.room.exhibits -= 1;
        self.encode_exhibit(slot, play, is_asked).map(Some)
    }

    fn encode_film(&self, slot: Slot, play: &Record, is_asked: bool) -> Result<Encoded> {
        let replay = Replay::load(play, self.source.store, self.source.games)?;
        let at_each_end = if is_asked {
            FRAMES_AT_EACH_END_WHEN_ASKED
        } else {
            FRAMES_AT_EACH_END
        };
        let skipped = at_each_end + 1..play.outcome.move_count.saturating_sub(at_each_end);
        let mut film = Film::default();
        replay.frames(|frame| {
            if !skipped.contains(&frame.played) {
                film.add_frame(frame);
            }
        })?;
        let gap = (!skipped.is_empty()).then(|| {
            format!(
                "This game is very long, so the replay jumps from move {at_each_end} to move {}. \
                 boardbench replay shows those between.",
                skipped.end
            )
        });

        let shared_id = format!("legend-{}", slot.contest);
        let mut blocks = self.shared_block(&shared_id, || film.legend)?;
        let view = View::Grid { film, skipped, gap };
        blocks += &self.replay_block(slot, play, view, &replay.transcript.log)?;
        Ok(Encoded {
            cost: blocks
                .len()
                .max(LEAST_BYTES_A_MOVE * play.outcome.move_count),
            blocks,
            shared_id,
        })
    }

    fn encode_exhibit(&mut self, slot: Slot, play: &Record, is_asked: bool) -> Result<Encoded> {
        let ReplaySource {
            report,
            store,
            games,
        } = *self.source;
        let limits = if is_asked {
            TextLimits::ASKED
        } else if self.room.bytes >= ROOM_FOR_WHOLE_TEXTS {
            TextLimits::USUAL
        } else {
            TextLimits::EXCERPTS
        };
        let played = store.played(play)?;
        let picture = Drawing::of(&played, games, &mut self.room.pictures);
        let exhibit = Exhibit::new(report, &played, games, limits, picture);

        let shared_id = format!("board-{}-{}", slot.contest, slot.board);
        let board = || exhibit::board_listing(report, &played, games, limits);
        let mut blocks = self.shared_block(&shared_id, board)?;
        let view = View::Programs { exhibit };
        blocks += &self.replay_block(slot, play, view, &played.transcript.log)?;
        Ok(Encoded {
            cost: blocks.len(),
            blocks,
            shared_id,
        })
    }

    /// The block with this id, or an empty string if the page already has it.
    fn shared_block<T: Serialize>(&self, id: &str, value: impl FnOnce() -> T) -> Result<String> {
        if self.shared_ids.contains(id) {
            return Ok(String::new());
        }
        block(id, &value())
    }

    fn replay_block(&self, slot: Slot, play: &Record, view: View, log: &str) -> Result<String> {
        let data = ReplayData {
            view,
            detail: play.outcome.detail().as_deref().map(plain_lines),
            run: play.board.membership.runs.map(|_| {
                let result = play.outcome.score().map_or("failed".to_owned(), |score| {
                    format!("scored {}", wording::figure(score))
                });
                format!("This is run {}, which {result}.", play.run_index() + 1)
            }),
            log: plain_lines(log),
            command: plain(&self.source.report.repeat_command(play)),
        };
        let id = format!("replay-{}-{}-{}", slot.contest, slot.solver, slot.board);
        block(&id, &data)
    }
}

/// A number of plays, and how many of them failed.
#[derive(Clone, Default)]
struct ReplayCounts {
    plays: usize,
    failures: usize,
}

impl ReplayCounts {
    fn add(&mut self, play: &Record) {
        self.plays += 1;
        self.failures += usize::from(play.outcome.result.is_err());
    }
}

/// Tells the reader of one tab which of its plays have replays. `None` if all of them have.
/// `is_full` says that the page has reached its size, so that no command writes a fuller one.
fn omission_note(kept: &ReplayCounts, all: &ReplayCounts, is_full: bool) -> Option<String> {
    if kept.plays == all.plays {
        return None;
    }
    let failures = match all.failures {
        0 => String::new(),
        count if count == kept.failures => "every failure and ".to_owned(),
        count => format!(
            "{} of {} and ",
            kept.failures,
            wording::count(count, "failure")
        ),
    };
    let advice = if is_full {
        ""
    } else {
        " boardbench report --format html has room for more."
    };
    Some(format!(
        "To stay small, this tab has replays of {} of {}: {failures}the boards on which the scores \
         differ most. Pick any other game for the command that shows it.{advice}",
        kept.plays,
        wording::count(all.plays, "game"),
    ))
}
