//! `boardbench best`

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anstyle::Style;
use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Status;
use super::options::Out;
use super::output::to_stdout;
use super::selection::require_sets;
use boardbench_model::board::BoardId;
use boardbench_model::params;
use boardbench_model::text::{self, wording};
use boardbench_report::json;
use boardbench_report::table::{Align, Table};
use boardbench_store::{BestPlay, Store, StoredVersion};

/// The length of the longest stem of an answer's file, in characters. The end of a board's name is kept.
const LONGEST_STEM: usize = 50;

/// List the best score known on each board, and write out the answers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench best --write answers")]
pub struct Args {
    /// Writes each best answer to a file in this folder
    #[arg(long, value_name = "DIR")]
    write: Option<PathBuf>,

    /// Only the boards whose best was reached in this set; may be repeated
    #[arg(long = "set", value_name = "NAME")]
    sets: Vec<String>,

    /// Also lists the boards that have changed or left their set, and those of earlier versions of the game
    #[arg(long)]
    all: bool,

    /// Prints one line of JSON for each board
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    out: Out,
}

pub fn run(args: &Args) -> Result<Status> {
    let store = Store::open(&args.out.out)?;
    let mut bests = if args.all {
        store.best_plays()?
    } else {
        store.present_best_plays()?
    };
    require_sets(&args.sets, bests.iter().map(|best| &*best.board))?;
    bests.retain(|best| args.sets.is_empty() || args.sets.contains(&best.board.set));
    bests.sort_by(|a, b| {
        (&a.board.set, a.board.sort_key()).cmp(&(&b.board.set, b.board.sort_key()))
    });
    if bests.is_empty() {
        log::warn!("{} holds no solved board", store.folder().display());
    }
    let files = match &args.write {
        Some(folder) => write_answers(&store, &bests, folder)?,
        None => Vec::new(),
    };
    to_stdout(|out| {
        if !args.json {
            return Ok(write!(
                out,
                "{}",
                table(&bests, &store.versions(None)?).render()
            )?);
        }
        for (index, best) in bests.iter().enumerate() {
            let line = json!({
                "game": best.board.game.name,
                "game_version": best.board.game.version.map(|version| version.to_string()),
                "set": best.board.set,
                "board": best.board.name,
                "best": best.score,
                "name": best.solver,
                "hash": best.hash.to_string(),
                "params": best.params,
                "seconds": best.time.as_secs_f64(),
                "file": files.get(index).map(|file| file.to_string_lossy()),
            });
            json::write_line(&line, out)?;
        }
        Ok(())
    })?;
    Ok(Status::Done)
}

fn table(bests: &[BestPlay], stored: &[StoredVersion]) -> Table {
    let mut versions = HashMap::new();
    let is_reissued = bests.iter().any(|best| {
        let game = &best.board.game;
        *versions.entry(&game.name).or_insert(game.version) != game.version
    });
    let mut columns = vec![
        ("board", Align::Name),
        ("best", Align::Right),
        ("by", Align::Name),
        ("time", Align::Right),
    ];
    columns.extend(is_reissued.then_some(("game version", Align::Left)));
    let mut table = Table::new(columns);
    for best in bests {
        let mut versions = stored.iter().map(|stored| &stored.version);
        let version =
            versions.find(|version| version.name == best.solver && version.hash == best.hash);
        // A version that has been pruned is known only by its hash.
        let mut solver = match version {
            Some(version) => version.label(),
            None => format!("{}@{}", best.solver, best.hash.short()),
        };
        if !best.params.is_empty() {
            solver += &format!("[{}]", params::write(&best.params));
        }
        let score = wording::figure(best.score);
        let time = wording::time(best.time);
        let mut cells = vec![best.board.name.clone(), score, solver, time];
        let version = best
            .board
            .game
            .version
            .map_or("-".into(), |version| version.short());
        cells.extend(is_reissued.then_some(version));
        table.add(Style::new(), cells);
    }
    table
}

/// Writes the answers, and returns their files. Boards that would share a file name are told apart by
/// their hashes. A file is replaced only if the store has its content, so nothing is lost.
fn write_answers(store: &Store, bests: &[BestPlay], folder: &Path) -> Result<Vec<PathBuf>> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    for best in bests {
        *namesakes
            .entry(stem(&best.board).to_lowercase())
            .or_default() += 1;
    }
    let file_of = |BestPlay { board, .. }: &BestPlay| {
        let stem = stem(board);
        folder.join(match namesakes[&stem.to_lowercase()] {
            1 => format!("{stem}.out"),
            _ => format!("{stem}-{}.out", board.hash.short()),
        })
    };
    let files: Vec<PathBuf> = bests.iter().map(file_of).collect();
    for (best, file) in bests.iter().zip(&files).filter(|(_, file)| file.exists()) {
        let present = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        ensure!(
            store.has_answer(best.board.hash, &present)?,
            "{} holds no answer from these results, so nothing is written; move it, or name another folder",
            file.display()
        );
    }
    for (best, file) in bests.iter().zip(&files) {
        text::replace_file(file, &store.best_answer(best.board.hash)?)?;
    }
    let answers = wording::count(files.len(), "answer");
    log::info!("Wrote {answers} to {}.", folder.display());
    Ok(files)
}

/// `crystal:7` gives `crystal-7`, and `in/0007.txt` gives `0007`.
fn stem(board: &BoardId) -> String {
    let name = board.name.rsplit('/').next().unwrap_or_default();
    let name = name.strip_suffix(".txt").unwrap_or(name);
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let stem = words.join("-");
    let excess = stem.chars().count().saturating_sub(LONGEST_STEM);
    if stem.is_empty() {
        "board".to_owned()
    } else {
        stem.chars().skip(excess).collect()
    }
}
