//! `boardbench merge`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::options::Out;
use super::output::to_stdout;
use crate::merge::{Merge, Prefer};
use crate::store::{Gap, Snapshot, Store};
use crate::{report, wording};

/// How many gaps are named, and how many boards of each.
const GAPS_NAMED: usize = 50;
const BOARDS_NAMED: usize = 20;

/// Join results folders, judging every move again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench merge shard-1 shard-2 --out results")]
pub struct Args {
    /// The results folders to read; they are not changed
    #[arg(value_name = "DIR", required = true)]
    sources: Vec<PathBuf>,

    #[command(flatten)]
    out: Out,

    /// Exits with status 1 if games of a sharded run are missing
    #[arg(long)]
    strict: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    // `merge runs/* --out runs/all` names its own target the second time.
    let own = args.out.out.canonicalize().ok();
    let is_other = |source: &&PathBuf| own.is_none() || source.canonicalize().ok() != own;
    let sources: Vec<_> = args.sources.iter().filter(is_other).collect();
    for source in &sources {
        Store::require(source)?;
    }
    let target = Store::create(&args.out.out)?;
    let mut merge = Merge::into(&target, Prefer::Later);
    for source in sources {
        merge.add(&Snapshot::of(source)?.store)?;
    }

    let mut gaps = Vec::new();
    for &plan in &merge.plans {
        gaps.extend(target.gaps(plan)?);
    }
    name_gaps(&gaps);
    let setups = target.setups()?;
    let notes = report::mixed_setups(setups.iter().map(|(setup, games)| (setup, *games)));
    notes.iter().for_each(wording::tell);
    let missing = gaps.iter().map(|gap| gap.boards.len()).sum();
    to_stdout(|out| Ok(writeln!(out, "{}", summary(&merge, missing, &target))?))?;
    super::report::refresh_page(&target);
    Ok(Status::fault_if(
        merge.refused > 0 || (args.strict && missing > 0),
    ))
}

fn summary(merge: &Merge<'_>, missing: usize, target: &Store) -> String {
    let folder = wording::plain(&target.folder().to_string_lossy());
    let mut line = format!("Added {} to {folder}", wording::count(merge.added, "game"));
    for (games, fate) in [
        (merge.replaced, "in place of earlier ones"),
        (merge.known, "already there"),
        (merge.refused, "refused"),
        (missing, "missing"),
    ] {
        if games > 0 {
            line += &format!(", {games} {fate}");
        }
    }
    line + "."
}

fn name_gaps(gaps: &[Gap]) {
    for gap in gaps.iter().take(GAPS_NAMED) {
        let mut boards = gap.boards[..gap.boards.len().min(BOARDS_NAMED)].join(", ");
        if gap.boards.len() > BOARDS_NAMED {
            boards += &format!(" and {} more", gap.boards.len() - BOARDS_NAMED);
        }
        wording::warn(wording::plain(&format!(
            "shard {}/{} is missing {} of {}: {boards}",
            gap.shard,
            gap.shard_count,
            wording::count(gap.boards.len(), "game"),
            gap.entrant.label
        )));
    }
    if let Some(rest @ [_, ..]) = gaps.get(GAPS_NAMED..) {
        let shards = rest.iter().map(|gap| (gap.shard_count, gap.shard));
        let shards = BTreeSet::from_iter(shards).into_iter();
        let shards: Vec<_> = shards.map(|(n, k)| format!("{k}/{n}")).collect();
        wording::warn(format!("more are missing from {}", shards.join(", ")));
    }
    let versions = gaps.iter().map(|gap| &gap.entrant.version);
    let versions = BTreeSet::from_iter(versions.map(|version| (&version.name, version.hash)));
    let versions = Vec::from_iter(versions);
    for namesakes in versions.chunk_by(|a, b| a.0 == b.0) {
        if let [(name, _), _, ..] = namesakes {
            wording::warn(format!(
                "the shards played {} different builds of {}, which are ranked apart",
                namesakes.len(),
                wording::plain(name)
            ));
        }
    }
}
