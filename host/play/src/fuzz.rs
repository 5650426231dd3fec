//! The fuzz targets for the worker's protocol. Neither starts a process.

use std::io::Write;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use boardbench_plugin_api::abi::{
    BOARDBENCH_FINISH, BOARDBENCH_GIVE_UP, BOARDBENCH_PLAY, BoardbenchMove,
};
use boardbench_sandbox::{Exit, ExitReason};

use super::grid;
use super::job::{Code, Job, Opening};
use super::journal::{JournalWriter, WorkerStage};
use super::plugin::PluginSource;
use super::source::MoveSource;
use super::verdict::{self, EndedProcess};
use boardbench_games::Registry;
use boardbench_games::grid::Grid;
use boardbench_games::grid::referee::Referee;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::Verdict;

/// Reads a serialised job. If a game accepts its board, the board must have as many cells as it says.
pub fn read_job(bytes: &[u8]) {
    if let Ok((job, Opening::Grid(layout))) = postcard::from_bytes::<(Job, _)>(bytes)
        && let Ok(game) = Registry::built_in().find(&job.game)
        && game
            .rules()
            .is_some_and(|rules| rules.start(&layout).is_ok())
    {
        assert_eq!(layout.cells.len(), layout.width * layout.height);
    }
}

/// A valid input for [`read_job`].
pub fn job(grid: &Grid) -> Vec<u8> {
    let job = Job {
        code: Code::Library("mine".into()),
        game: grid.rules.name().into(),
        seed: 1,
        time_limit: Duration::from_secs(1),
        memory_limit: 1 << 30,
        params: [("key".into(), "value".into())].into(),
    };
    postcard::to_stdvec(&(job, Opening::Grid(grid.layout.clone()))).expect("bytes")
}

/// Whatever a plugin leaves in its journal gets a verdict, and is never an error of the host.
pub fn judge_journal(grid: &Grid, bytes: &[u8]) -> anyhow::Result<()> {
    let conditions = Conditions::default();
    let mut source = PluginSource::new(grid, conditions.time_limit)?;
    source.journal.file().write_all(bytes)?;
    let mut referee = Referee::new(grid)?;
    let process = EndedProcess {
        stop: source.tick(&mut referee)?,
        exit: Exit {
            reason: ExitReason::Code(1),
            ..Exit::default()
        },
        log: String::from_utf8_lossy(bytes).into_owned(),
        long_log: None,
        counters: Vec::new(),
        has_obeyed_sigterm: false,
    };
    let conclusion = source.conclude(&mut referee, &process.exit)?;
    let observed = grid::observe(process, conclusion, &referee);
    let time = observed.time;
    let has_score = matches!(referee.score(time), Some(Ok(_)));
    match verdict::decide(&observed, &conditions) {
        Ok(score) => assert!(score.is_finite() && has_score && time <= conditions.time_limit),
        // `merge` and `verify` refuse any other failure of a finished play.
        Err(failure) => assert!(!has_score || failure.verdict == Verdict::Timeout),
    }
    assert!(referee.move_count() <= grid.rules.move_limit(&grid.layout));
    Ok(())
}

/// A valid input for [`judge_journal`]: one move, the end, and an answer too many.
pub fn journal(operation: i32, arguments: [i32; 6]) -> Vec<u8> {
    let words: Vec<AtomicU64> = (0..160).map(|_| AtomicU64::new(0)).collect();
    let mut writer = JournalWriter::new(&words);
    for action in [BOARDBENCH_PLAY, BOARDBENCH_FINISH, BOARDBENCH_GIVE_UP] {
        writer.note(BoardbenchMove {
            action,
            operation,
            arguments,
        });
    }
    writer.say(b"a message");
    writer.reach(WorkerStage::Ended);
    let bytes = words
        .into_iter()
        .map(|word| word.into_inner().to_ne_bytes());
    bytes.flatten().collect()
}
