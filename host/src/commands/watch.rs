//! `boardbench run --watch`

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;
use boardbench_sandbox::interrupt;

use super::compare::confirming;
use super::options::PlayFlags;
use super::output::{self, to_stdout};
use super::{Status, playing};
use boardbench_games::programs::ProgramGame;
use boardbench_model::entrant::Entrant;
use boardbench_model::record::Record;
use boardbench_report::comparison::{self, Comparison};
use boardbench_report::terminal;
use boardbench_session::Marks;
use boardbench_solvers::{Source, SourceWatcher};
use boardbench_store::Store;

/// The plays of one solver with one set of parameters. Never empty.
type Plays = Vec<Record>;

pub fn run(flags: &PlayFlags, named: &[String]) -> Result<Status> {
    // To ask for a build on each save is consent to build.
    let mut flags = PlayFlags {
        build: true,
        ..flags.clone()
    };
    let mut latest = BTreeMap::new();
    let mut watch = SourceWatcher::new(&flags.workspace(&flags.found.games()?)?.catalog);
    for round in 0.. {
        watch.follow_as_before();
        match play_round(&flags, named, &mut watch, &mut latest) {
            // A file may be missing for a moment, and the next save can put that right.
            Err(error) if round > 0 && !output::is_closed(&error) => log::error!("{error:#}"),
            result => result?,
        }
        flags.fresh = false;
        flags.retry_failed = false;
        if !interrupt::requested() {
            log::info!("Watching for changes. Ctrl-C stops.");
            watch.wait();
        }
        if interrupt::requested() {
            break;
        }
    }
    Ok(Status::Done)
}

/// `latest` holds the last version of each solver that played, by its label.
fn play_round(
    flags: &PlayFlags,
    named: &[String],
    watch: &mut SourceWatcher,
    latest: &mut BTreeMap<String, Plays>,
) -> Result<()> {
    let started = SystemTime::now();
    let (session, mut plan) = flags
        .workspace(&flags.found.games()?)?
        .plan(&flags.request(named))?;
    let game_files = plan.program_games().flat_map(ProgramGame::watched_files);
    let other_files = game_files
        .chain(session.outside.files())
        .map(Path::to_owned);
    watch.follow(&plan.solvers, other_files.collect(), started);
    plan.narrow(&session.store, &flags.only.filters, None)?;
    let all = plan.solvers.len();
    plan.solvers.retain(|solver| match &solver.source {
        Source::Broken(failure) => {
            log::info!("{}: {}", solver.name, failure);
            false
        }
        _ => true,
    });
    session.enter(&mut plan, Marks::default())?;
    let records = playing::play(&session, &plan, false)?;
    if interrupt::requested() {
        return Ok(());
    }
    let (mut has_newcomer, mut has_change) = (false, false);
    let mut by_label: BTreeMap<String, Plays> = BTreeMap::new();
    for record in &records {
        let label = record.entrant.label.clone();
        by_label.entry(label).or_default().push(record.clone());
    }
    for (label, plays) in by_label {
        // After a change to the game, old scores say nothing of new ones.
        match latest
            .get_mut(&label)
            .filter(|it| it[0].board.game == plays[0].board.game)
        {
            Some(before) if before[0].entrant.version.hash == plays[0].entrant.version.hash => {}
            Some(before) => {
                let before = std::mem::replace(before, plays.clone());
                has_change = true;
                compare(&before, &plays, flags, &session.store)?;
            }
            None => {
                latest.insert(label, plays);
                has_newcomer = true;
            }
        }
    }
    if has_newcomer {
        let report = flags.report(&records, &session.store)?;
        to_stdout(|out| Ok(terminal::write(&report, out)?))?;
    } else if !has_change && plan.solvers.len() == all {
        log::info!("No solver has changed.");
    }
    let ids = Vec::from_iter(records.iter().map(|record| record.id));
    super::report::refresh_page(
        &session.store,
        &plan.games,
        &flags.found.plugins,
        Some(&ids),
    );
    Ok(())
}

fn compare(before: &Plays, after: &Plays, flags: &PlayFlags, store: &Store) -> Result<()> {
    let mut entrants = [before, after].map(|plays| Entrant::clone(&plays[0].entrant));
    entrants[0].is_earlier = true;
    boardbench_model::entrant::label(&mut entrants);
    let [earlier, _] = entrants.map(Arc::new);
    let relabel = |record: &Record| Record {
        entrant: earlier.clone(),
        ..record.clone()
    };
    let records: Plays = before.iter().map(relabel).chain(after.clone()).collect();
    let (a, b) = records.split_at(before.len());
    let latest = flags.report(after, store)?;
    to_stdout(|out| {
        for ranking in &latest.rankings {
            terminal::write_details(&latest, ranking, out)?;
            writeln!(out)?;
        }
        Ok(())
    })?;
    let Some(stored) = Comparison::new(a, b) else {
        let report = flags.report(&records, store)?;
        return to_stdout(|out| Ok(terminal::write(&report, out)?));
    };
    let confirmation = confirming::confirm_versions(flags, &stored)?;
    let note = confirmation.as_ref().and_then(confirming::note);
    let decisive_records = confirmation
        .as_ref()
        .map(|confirmation| confirmation.pairs.concat());
    let report = flags.report(decisive_records.as_ref().unwrap_or(&records), store)?;
    let comparison = match &confirmation {
        Some(confirmation) => confirming::decisive(confirmation, &stored),
        None => stored,
    };
    to_stdout(|out| {
        Ok(comparison::terminal::write(
            &comparison,
            &[],
            &report,
            note.as_deref(),
            out,
        )?)
    })
}
