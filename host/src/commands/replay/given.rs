//! Makes a play of an answer in a file, in a store of its own.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

use crate::commands::score;
use boardbench_games::Registry;
use boardbench_games::boards;
use boardbench_model::cause::Cause;
use boardbench_model::entrant::{Entrant, SolverKind};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::Outcome;
use boardbench_model::record::{Played, Record};
use boardbench_model::setup::Setup;
use boardbench_model::transcript::Transcript;
use boardbench_store::{Duplicate, NewVersion, Store};

pub fn play(file: &Path, board: &str, games: &Registry, store: &Store) -> Result<Record> {
    let board = boards::find_one(board, games)?;
    let judged = score::judge(&board, file, games)?.context("the judge was interrupted")?;
    let unfinished = || Cause::Unfinished.into();
    let name = &file.display().to_string();
    let version = store.register(&NewVersion {
        name,
        hash: Fingerprint::of([&judged.answer]),
        game: None,
        kind: SolverKind::File,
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
        origin: Default::default(),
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
