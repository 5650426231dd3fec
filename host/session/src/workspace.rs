//! The folders, games and solvers that a command works with, and the step from a request to a plan.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use boardbench_games::Registry;
use boardbench_games::boards::{self, BoardSet};
use boardbench_games::programs::ProgramGame;
use boardbench_model::text::wording;
use boardbench_sandbox::{self as sandbox, interrupt};
use boardbench_solvers::{self as solvers, Catalog, Consent, Origin, Solver, Source};
use boardbench_store::Store;

use crate::request::{Reuse, RunRequest};
use crate::stage::Stage;
use crate::{Plan, Session, entries, published, slurm, temporary_folder};

pub struct Workspace {
    /// The results folder, which need not exist yet.
    pub out: PathBuf,
    /// The solvers and the games that were found.
    pub catalog: Catalog,
}

impl Workspace {
    /// Looks for solvers, and builds nothing. `may_build` is consent to the builds among the plugins.
    pub fn open(plugins: &Path, out: &Path, games: &Registry, may_build: bool) -> Result<Self> {
        Ok(Self {
            out: out.to_owned(),
            catalog: Catalog::discover(plugins, games, Consent::new(may_build)?)?,
        })
    }

    pub fn games(&self) -> &Registry {
        &self.catalog.games
    }

    /// Builds and copies what a request names, and says who plays which board. All the input is checked
    /// before a store is created.
    pub fn plan(&self, request: &RunRequest) -> Result<(Session, Plan)> {
        self.plan_with(request, |solvers| request.rules.with_params(solvers))
    }

    /// Like [`Self::plan`]. `admit` turns the solvers that were selected into those that play.
    pub fn plan_with(
        &self,
        request: &RunRequest,
        admit: impl FnOnce(Vec<Solver>) -> Result<Vec<Solver>>,
    ) -> Result<(Session, Plan)> {
        let games = self.games();
        let sets = request
            .boards
            .iter()
            .map(|argument| boards::find(argument, games));
        let mut sets: Vec<BoardSet> = sets.collect::<Result<_>>()?;
        let mut stage = Stage::new(&self.catalog, &self.out, &request.rules)?;
        stage.hide_boards(&sets);
        let store = self.existing_store(request)?;
        interrupt::watch();
        let solvers = admit(self.select(request, &stage, store.as_ref())?)?;
        if let Some(game) = games.chosen().filter(|_| sets.is_empty()) {
            let is_played = solvers.iter().any(|solver| solver.plays(game.name()));
            if is_played || request.solvers.is_empty() || request.is_game_named {
                sets.push(boards::practice(game)?);
                stage.hide_boards(&sets);
            }
        }
        // A build may have written in a folder that solvers can read.
        stage.survey()?;
        let mut plan = Plan::new(
            games.clone(),
            solvers,
            sets,
            &stage.conditions,
            &request.rules,
        )?;
        plan.runs = request.runs.map_or(1, usize::from);
        ensure!(
            request
                .rules
                .seed
                .checked_add(plan.runs as u64 - 1)
                .is_some(),
            "--seed leaves no room for {} runs; choose a smaller one",
            plan.runs
        );
        entries::fail_those_of_other_games(&mut plan);
        drop_idle_solvers(&mut plan, request)?;
        plan.program_games().try_for_each(ProgramGame::prepare)?;

        let published_scores = published::read_all(&plan)?;

        let temporary = temporary_folder()?;
        let store = match store {
            _ if request.is_unsaved => Store::create(&temporary.path().join("results"))?,
            None => Store::create_ignored(&self.out)?,
            Some(store) => {
                entries::refuse_namesakes(&plan.solvers, &store)?;
                if let Some(folder) = &request.entries {
                    entries::withdraw_those_gone(&plan.solvers, folder, &store)?;
                }
                store
            }
        };
        for (game, scores) in &published_scores {
            store.note_published(game, scores)?;
        }
        let session = Session {
            store,
            hidden: stage.hidden,
            outside: stage.outside,
            jobs: job_count(request.jobs),
            reuse: request.reuse,
            is_unsaved: request.is_unsaved,
            temporary,
        };
        Ok((session, plan))
    }

    /// The store in the results folder, if there is one. A run that saves nothing only reads it.
    fn existing_store(&self, request: &RunRequest) -> Result<Option<Store>> {
        if !Store::exists_in(&self.out) {
            Ok(None)
        } else if request.is_unsaved {
            Store::open(&self.out).map(Some)
        } else {
            Store::create(&self.out).map(Some)
        }
    }

    fn select(
        &self,
        request: &RunRequest,
        stage: &Stage,
        store: Option<&Store>,
    ) -> Result<Vec<Solver>> {
        let mut preparer = stage.preparer(&self.catalog);
        preparer.entry_builds.time_limit = request.build_time_limit;
        let mut solvers = Vec::new();
        if request.entries.is_none() || !request.solvers.is_empty() {
            solvers = solvers::select(&request.solvers, &self.catalog, &preparer, store)?;
        }
        if let Some(folder) = &request.entries {
            entries::add(&mut solvers, folder, &preparer)?;
        }
        Ok(solvers)
    }
}

/// Takes the solvers out of a plan that have no board in it, and fails if none is left.
fn drop_idle_solvers(plan: &mut Plan, request: &RunRequest) -> Result<()> {
    let all = std::mem::take(&mut plan.solvers).into_iter();
    let (playing, idle): (Vec<_>, Vec<_>) = all.partition(|solver| plan.has_board_for(solver));
    plan.solvers = playing;
    let are_named = !request.solvers.is_empty();
    for solver in idle {
        if are_named || !matches!(solver.origin, Origin::BuiltIn(_)) {
            let game = solver.game.as_deref().unwrap_or("no game");
            let problem = format!("{} plays {game}, and no board is of that game", solver.name);
            ensure!(!are_named || !plan.solvers.is_empty(), problem);
            if are_named || !request.boards.is_empty() {
                log::warn!("{problem}");
            } else {
                log::info!("To play {} too, run again with --game {game}", solver.name);
            }
        }
    }
    if plan.solvers.is_empty() {
        let game = &plan.sets[0].0.game(0).name;
        bail!(
            "no solver plays {game}: name one, or write one with `boardbench new NAME --game {game}`"
        );
    }
    for solver in plan
        .solvers
        .iter()
        .filter(|_| request.reuse == Reuse::Nothing)
    {
        if let Source::Gone(why) = &solver.source {
            log::warn!(
                "--fresh cannot play that version of {} again: {why}",
                solver.name
            );
        }
    }
    Ok(())
}

/// How many games are played at once: as many as `wanted`, or else one on each core that is ours.
fn job_count(wanted: Option<usize>) -> usize {
    let allotted = slurm::task::allotted_cores().unwrap_or(usize::MAX);
    let cores = sandbox::cores().len().min(allotted);
    let Some(jobs) = wanted else {
        return std::thread::available_parallelism()
            .map_or(1, usize::from)
            .min(cores);
    };
    if jobs > cores {
        let cores = wording::count(cores, "core");
        log::warn!("{jobs} jobs share {cores}, so solvers will seem slower");
    }
    jobs
}
