//! Makes a play of an answer in a file, in a store of its own.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

use crate::boards;
use crate::commands::score;
use crate::games::Registry;
use crate::model::entrant::Entrant;
use crate::model::fingerprint::Fingerprint;
use crate::model::outcome::{Outcome, Verdict};
use crate::model::record::{Played, Record};
use crate::model::setup::Setup;
use crate::model::transcript::Transcript;
use crate::store::{Duplicate, NewVersion, Store};

pub fn play(file: &Path, board: &str, games: &Registry, store: &Store) -> Result<Record> {
    let board = boards::find_one(board, games)?;
    let judged = score::judge(&board, file, games)?.context("the judge was interrupted")?;
    let unfinished = || Verdict::GaveUp.because("the moves end before the game does");
    let name = &file.display().to_string();
    let version = store.register(&NewVersion {
        name,
        hash: Fingerprint::of([&judged.answer]),
        game: None,
        selector: name,
        library: None,
        is_current: true,
    })?;
    let record = Record {
        id: Default::default(),
        entrant: Arc::new(Entrant {
            label: name.clone(),
            version,
            is_earlier: false,
            params: Default::default(),
        }),
        board: board.id.clone(),
        conditions: Default::default(),
        setup: Arc::new(Setup::here(None)),
        outcome: Outcome {
            result: judged.result.and_then(|score| score.ok_or_else(unfinished)),
            time: Duration::ZERO,
            move_count: judged.move_count,
            ..Outcome::unplayed(unfinished())
        },
        ended: SystemTime::now(),
        reused: false,
    };
    let transcript = Transcript {
        answer: judged.answer,
        ..Transcript::default()
    };
    let mut played = Played {
        record,
        board,
        features: Default::default(),
        transcript,
    };
    store.save([&mut played], Duplicate::Skip)?;
    Ok(played.record)
}
