//! `boardbench merge`

mod gaps;

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::options::{Out, Plugins};
use super::output::to_stdout;
use boardbench_model::game::GameKind;
use boardbench_model::real_path::RealPath;
use boardbench_model::text::wording;
use boardbench_report::Report;
use boardbench_store::Store;
use boardbench_store::merge::{Merge, Prefer};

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

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games_if_any();
    // `merge runs/* --out runs/all` names its own target the second time.
    let own = args.out.out.real_path().ok();
    let is_other = |source: &&PathBuf| own.is_none() || source.real_path().ok() != own;
    let sources: Vec<_> = args.sources.iter().filter(is_other).collect();
    for source in &sources {
        Store::require(source)?;
    }
    let target = Store::create_ignored(&args.out.out)?;
    let judge = |played: &_| games.disagreement(played);
    let mut merge = Merge::into(&target, &judge, Prefer::Later);
    for source in &sources {
        let store = Store::snapshot(source)?;
        for game in store
            .games()?
            .iter()
            .filter(|game| game.kind() == GameKind::Programs)
        {
            match games.copy_of(game) {
                Ok(own) => own.prepare()?,
                Err(error) => log::warn!(
                    "{}: its scores are taken on trust, since {error:#}",
                    source.display()
                ),
            }
        }
        merge.add(&store)?;
    }

    let mut plans = target.plans()?;
    plans.retain(|plan| sources.len() < args.sources.len() || merge.plans.contains(&plan.hash()));
    let gaps = plans.iter().map(|plan| target.gaps(plan));
    let gaps = gaps.collect::<Result<Vec<_>>>()?;
    gaps::name(&gaps);
    let notes = Report::new(&target.records()?, target.folder()).notes();
    notes.iter().for_each(|note| log::info!("{note}"));
    let missing = gaps::count(&gaps);
    to_stdout(|out| Ok(writeln!(out, "{}", summary(&merge, missing, &target))?))?;
    super::report::refresh_page(&target, games, &args.plugins, None);
    Ok(Status::fault_if(
        merge.refused > 0 || (args.strict && missing > 0),
    ))
}

fn summary(merge: &Merge<'_>, missing: usize, target: &Store) -> String {
    let folder = wording::plain(&target.folder().to_string_lossy());
    let mut line = format!("Added {} to {folder}", wording::count(merge.added, "game"));
    for (plays, fate) in [
        (merge.replaced, "in place of earlier ones"),
        (merge.known, "already there"),
        (merge.refused, "refused"),
        (missing, "missing"),
    ] {
        if plays > 0 {
            line += &format!(", {plays} {fate}");
        }
    }
    line + "."
}
