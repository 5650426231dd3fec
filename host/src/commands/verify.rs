//! `boardbench verify`

use anyhow::{Context, Result, ensure};

use super::Status;
use super::options::{Out, Plugins};
use super::output::to_stdout;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::GameKind;
use boardbench_model::text::wording::{self, count};
use boardbench_session::finals::Audit;
use boardbench_store::Store;

/// Further mismatches are only counted.
const MISMATCHES_NAMED: usize = 50;

/// Judge stored moves again, and check the boards against a fingerprint
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  boardbench verify --out public --fingerprint \"$(cat fingerprint.txt)\""
)]
pub struct Args {
    #[command(flatten)]
    out: Out,

    /// The fingerprint that was published before the final; may be repeated
    #[arg(long = "fingerprint", value_name = "HEX")]
    fingerprints: Vec<Fingerprint>,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games(None)?;
    let store = Store::snapshot(&args.out.out)?;
    let present_versions = store.present_versions()?;
    let mut stored_games = store.games()?;
    stored_games.retain(|game| present_versions.get(&game.name) == Some(&game.version));
    for game in stored_games
        .iter()
        .filter(|game| game.kind() == GameKind::Programs)
    {
        let own = games
            .copy_of(game)
            .context("cannot judge these results again")?;
        own.prepare()?;
    }
    let mut audit = Audit::of(&store, games)?;

    ensure!(
        audit.plays > 0 || !args.fingerprints.is_empty(),
        "{} holds no games",
        args.out.out.display()
    );
    for &promised in &args.fingerprints {
        audit.hold_to(promised);
    }
    let lines = findings(&audit, &args.fingerprints);
    to_stdout(|out| {
        let mut lines = lines.iter();
        Ok(lines.try_for_each(|line| writeln!(out, "{}", wording::plain(line)))?)
    })?;
    Ok(Status::fault_if(!audit.mismatches.is_empty()))
}

fn findings(audit: &Audit, promised: &[Fingerprint]) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, set) in &audit.sets {
        let fingerprint = set.fingerprint();
        let standing = match promised {
            [] => "",
            _ if promised.contains(&fingerprint) => " (as promised)",
            _ => " (NOT a promised set)",
        };
        let mut boards = count(set.boards.len(), "board");
        if set.runs > 1 {
            boards += &format!(", {} runs each", set.runs);
        }
        let solvers = count(set.entrants.len(), "solver");
        lines.push(format!(
            "{name}: {boards}, {solvers}, fingerprint {fingerprint}{standing}"
        ));
    }
    lines.extend(audit.replacements.iter().cloned());
    if audit.under_earlier_versions > 0 {
        lines.push(format!(
            "Not checked, and in no ranking: {} under an earlier version of the game.",
            count(audit.under_earlier_versions, "game")
        ));
    }
    let named = audit.mismatches.iter().take(MISMATCHES_NAMED);
    lines.extend(named.map(|mismatch| format!("mismatch: {mismatch}")));
    let plays = count(audit.plays, "game");
    lines.push(match audit.mismatches.len() {
        0 => format!("Verified: the referee agrees with {plays}."),
        faults => format!("Not verified: {} in {plays}.", count(faults, "fault")),
    });
    lines
}
