//! `boardbench run --watch`

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use boardbench_games::programs::ProgramGame;
use boardbench_model::entrant::{self, Entrant};
use boardbench_model::record::Record;
use boardbench_report::comparison::{self, Comparison};
use boardbench_report::{summary, terminal};
use boardbench_sandbox::interrupt;
use boardbench_session::side_by_side::Confirmation;
use boardbench_session::{Marks, Plan, Session};
use boardbench_solvers::{Source, SourceWatcher};

use super::compare::confirming;
use super::lone_run::LoneRun;
use super::options::PlayFlags;
use super::output::{self, to_stdout};
use super::playing::Outlets;
use super::{Status, playing, report};

/// How often a round looks for a save. Each look takes a little time from the solvers.
const POLL_INTERVAL: Duration = Duration::from_millis(300);

/// The plays of one solver with one set of parameters. Never empty.
type Plays = Vec<Record>;

/// What lasts from one round to the next.
struct Watch<'a> {
    flags: PlayFlags,
    named: &'a [String],
    write: Option<&'a Path>,
    /// The last version of each solver that played a whole round, by its label.
    latest: BTreeMap<String, Plays>,
}

/// One build and run.
struct WatchRound {
    session: Session,
    plan: Plan,
    outlets: Outlets,
}

#[derive(PartialEq, Eq)]
enum RoundEnding {
    Finished,
    /// A save has made its games pointless.
    Outdated,
}

/// `write` is the folder of `--write`.
pub fn run(flags: &PlayFlags, named: &[String], write: Option<&Path>) -> Result<Status> {
    // To ask for a build on each save is consent to build.
    let flags = PlayFlags {
        build: true,
        ..flags.clone()
    };
    let mut watcher = SourceWatcher::new(&flags.workspace(&flags.found.games()?)?.catalog);
    let mut watch = Watch {
        flags,
        named,
        write,
        latest: BTreeMap::new(),
    };
    for round in 0.. {
        watcher.follow_as_before();
        let ending = match watch.play_round(&mut watcher) {
            // A file may be missing for a moment, and the next save can put that right.
            Err(error) if round > 0 && !output::is_closed(&error) => {
                log::error!("{error:#}");
                RoundEnding::Finished
            }
            result => result?,
        };
        watch.flags.fresh = false;
        watch.flags.retry_failed = false;
        if interrupt::requested() {
            break;
        }
        if ending == RoundEnding::Outdated {
            log::info!("A file was saved, so this run is dropped.");
            thread::sleep(POLL_INTERVAL);
        } else {
            log::info!("Watching for changes. Ctrl-C stops.");
            watcher.wait();
        }
        if interrupt::requested() {
            break;
        }
    }
    Ok(Status::Done)
}

impl Watch<'_> {
    fn play_round(&mut self, watcher: &mut SourceWatcher) -> Result<RoundEnding> {
        let started = SystemTime::now();
        let workspace = self.flags.workspace(&self.flags.found.games()?)?;
        let (mut session, mut plan) = workspace.plan(&self.flags.request(self.named))?;
        let game_files = plan.program_games().flat_map(ProgramGame::watched_files);
        let other_files = game_files.chain(session.outside.files());
        let other_files = other_files.map(Path::to_owned).collect();
        watcher.follow(&plan.solvers, other_files, started);
        plan.narrow(&session.store, &self.flags.only.filters, None)?;
        let selected = plan.solvers.len();
        plan.solvers.retain(|solver| match &solver.source {
            Source::Broken(failure) => {
                log::info!("{}: {}", solver.name, failure);
                false
            }
            _ => true,
        });
        if plan.solvers.is_empty() {
            return Ok(RoundEnding::Finished);
        }
        session.enter(&mut plan, Marks::default())?;
        let mut outlets = Outlets::files(&mut session, &mut plan, self.write)?;
        if selected == 1 {
            outlets.lone_run = LoneRun::begin(&session.store, &plan, true)?;
        }
        let mut round = WatchRound {
            session,
            plan,
            outlets,
        };
        let is_cancelled = round.plan.is_cancelled.clone();
        let has_broken = round.plan.solvers.len() < selected;
        thread::scope(|scope| {
            // Nothing is sent on this. It closes when the round has ended.
            let (_playing, ended) = mpsc::channel::<()>();
            let is_cancelled = &is_cancelled;
            scope.spawn(move || {
                while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    is_cancelled.fetch_or(watcher.has_changed(), Ordering::Relaxed);
                }
            });
            self.play_and_show(&mut round, has_broken)
        })?;
        Ok(if is_cancelled.load(Ordering::Relaxed) {
            RoundEnding::Outdated
        } else {
            RoundEnding::Finished
        })
    }

    fn play_and_show(&mut self, round: &mut WatchRound, has_broken: bool) -> Result<()> {
        let records = playing::play(&round.session, &round.plan, &mut round.outlets)?;
        if round.is_stopped() {
            return Ok(());
        }
        let mut by_label: BTreeMap<String, Plays> = BTreeMap::new();
        for record in &records {
            let plays = by_label.entry(record.entrant.label.clone()).or_default();
            plays.push(record.clone());
        }
        let mut has_newcomer = false;
        let mut changes = Vec::new();
        for (label, after) in by_label {
            let before = self.latest.insert(label, after.clone());
            // After a change to the game, old scores say nothing of new ones.
            match before.filter(|before| before[0].board.game == after[0].board.game) {
                Some(before) if before[0].entrant.version.hash == after[0].entrant.version.hash => {
                }
                Some(before) => changes.push((before, after)),
                None => has_newcomer = true,
            }
        }
        let is_all_reused = records.iter().all(|record| record.reused);
        if !has_newcomer && changes.is_empty() && is_all_reused {
            if !has_broken {
                log::info!("No solver has changed.");
            }
        } else if let Some(lone_run) = round.outlets.lone_run.take() {
            self.show_lone_run(&lone_run, &records, round)?;
        } else {
            for (before, after) in &changes {
                self.compare(before, after, round)?;
            }
            if has_newcomer || changes.is_empty() {
                let report = self.flags.report(&records, &round.session.store)?;
                to_stdout(|out| Ok(terminal::write(&report, out)?))?;
            }
        }
        let ids: Vec<_> = records.iter().map(|record| record.id).collect();
        let plugins = &self.flags.found.plugins;
        report::refresh_page(&round.session.store, &round.plan.games, plugins, Some(&ids));
        Ok(())
    }

    /// Shows what `run` shows. If that suggests a winner, the wait for the next save goes to confirming it.
    fn show_lone_run(
        &self,
        lone_run: &LoneRun,
        plays: &[Record],
        round: &mut WatchRound,
    ) -> Result<()> {
        let report = self.flags.report(plays, &round.session.store)?;
        lone_run.conclude(report, &round.plan, self.named)?;
        let is_of_one_game = plays
            .iter()
            .all(|play| play.board.game == plays[0].board.game);
        let Some(stored) = Comparison::new(&lone_run.earlier, plays).filter(|_| is_of_one_game)
        else {
            return Ok(());
        };
        let confirmation = self.confirm(&stored, round)?;
        let Some(confirmation) = confirmation.filter(|_| !round.is_stopped()) else {
            return Ok(());
        };
        let Some(note) = confirming::note(&confirmation) else {
            return Ok(());
        };
        log::info!("{note}");
        let comparison = confirming::decisive(&confirmation, &stored);
        to_stdout(|out| Ok(summary::write_change(&comparison, out)?))
    }

    fn confirm(
        &self,
        stored: &Comparison<'_>,
        round: &mut WatchRound,
    ) -> Result<Option<Confirmation>> {
        let confirmation = confirming::confirm_versions(&self.flags, stored, &round.plan)?;
        let plays = confirmation
            .iter()
            .flat_map(|found| found.pairs.iter().flatten());
        round
            .outlets
            .write_files(&round.session, &round.plan, plays)?;
        Ok(confirmation)
    }

    /// Compares two versions of one among several solvers.
    fn compare(&self, before: &Plays, after: &Plays, round: &mut WatchRound) -> Result<()> {
        let mut entrants = [before, after].map(|plays| Entrant::clone(&plays[0].entrant));
        entrants[0].is_earlier = true;
        entrant::label(&mut entrants);
        let [earlier, _] = entrants.map(Arc::new);
        let relabel = |record: &Record| Record {
            entrant: earlier.clone(),
            ..record.clone()
        };
        let records: Plays = before.iter().map(relabel).chain(after.clone()).collect();
        let (a, b) = records.split_at(before.len());
        let Some(stored) = Comparison::new(a, b) else {
            let report = self.flags.report(&records, &round.session.store)?;
            return to_stdout(|out| Ok(terminal::write(&report, out)?));
        };
        let confirmation = self.confirm(&stored, round)?;
        if round.is_stopped() {
            return Ok(());
        }
        let note = confirmation.as_ref().and_then(confirming::note);
        let decisive_records = confirmation.as_ref().map(|found| found.pairs.concat());
        let decisive_records = decisive_records.as_ref().unwrap_or(&records);
        let report = self.flags.report(decisive_records, &round.session.store)?;
        let comparison = match &confirmation {
            Some(confirmation) => confirming::decisive(confirmation, &stored),
            None => stored,
        };
        to_stdout(|out| {
            comparison::terminal::write(&comparison, &[], &report, note.as_deref(), out)?;
            Ok(())
        })
    }
}

impl WatchRound {
    fn is_stopped(&self) -> bool {
        interrupt::requested() || self.plan.is_cancelled.load(Ordering::Relaxed)
    }
}
