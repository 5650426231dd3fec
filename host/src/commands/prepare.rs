//! Turns the shared flags into solvers, a plan, a session and its report.

use anyhow::{Result, bail, ensure};
use boardbench_sandbox::{self as sandbox, interrupt};

use super::entries;
use super::options::{ConditionFlags, Out, PlayFlags};
use boardbench_games::Registry;
use boardbench_games::boards::{self, BoardSet};
use boardbench_games::programs::ProgramGame;
use boardbench_model::params;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_play::{Builder, Code};
use boardbench_report::Report;
use boardbench_session::slurm;
use boardbench_session::{self as session, Plan, Session};
use boardbench_solvers::Source;
use boardbench_solvers::{self as solvers, Catalog, LibraryCache, Solver};
use boardbench_store::Store;

impl PlayFlags {
    /// Checks all the input, and only then creates a store. With none `named`, all solvers play.
    pub fn prepare(&self, named: &[String], games: &Registry) -> Result<(Session, Plan)> {
        self.prepare_with(named, games, |solvers| self.rules.with_params(solvers))
    }

    /// Like [`prepare`](Self::prepare); `admit` turns the selected solvers into those that play.
    pub fn prepare_with(
        &self,
        named: &[String],
        games: &Registry,
        admit: impl FnOnce(Vec<Solver>) -> Result<Vec<Solver>>,
    ) -> Result<(Session, Plan)> {
        let sets = self
            .boards
            .iter()
            .map(|argument| boards::find(argument, games));
        let mut sets: Vec<BoardSet> = sets.collect::<Result<_>>()?;
        let conditions = self.rules.conditions()?;
        let out = &self.out.out;
        let store = Store::exists_in(out)
            .then(|| Store::create(out))
            .transpose()?;
        interrupt::watch();
        let catalog = self
            .found
            .plugins
            .catalog(self.build.then_some(named), games)?;
        let hidden = session::surroundings(out, &self.found.plugins.plugins, &catalog);
        let mut closed_to_builds = hidden.clone();
        let board_files = sets.iter().flat_map(|set| &set.sources);
        board_files.for_each(|file| closed_to_builds.hide(file));
        let mut libraries = LibraryCache::new()?;
        libraries.builder = Builder::new(closed_to_builds, &conditions, self.build_time_limit);
        let mut solvers = match self.entries.is_some() && named.is_empty() {
            true => Vec::new(),
            false => solvers::select(named, &catalog, &libraries, store.as_ref())?,
        };
        if let Some(folder) = &self.entries {
            entries::add(&mut solvers, folder, &libraries)?;
        }
        let solvers = admit(solvers)?;
        if let Some(game) = games.chosen().filter(|_| sets.is_empty()) {
            let is_played = solvers.iter().any(|it| it.plays(game.name()));
            if is_played || named.is_empty() || self.found.game.is_some() {
                sets.push(boards::practice(game)?);
            }
        }
        let mut plan = Plan::new(
            games.clone(),
            solvers,
            sets,
            &conditions,
            self.rules.time_limit,
        )?;

        entries::fail_those_of_other_games(&mut plan);
        let all = std::mem::take(&mut plan.solvers).into_iter();
        let (playing, idle): (Vec<_>, Vec<_>) = all.partition(|it| plan.has_board_for(it));
        plan.solvers = playing;
        let is_built_in = |it: &Solver| matches!(it.source, Source::Ready(Code::BuiltIn(_)));
        for solver in idle
            .iter()
            .filter(|it| !named.is_empty() || !is_built_in(it))
        {
            let game = solver.game.as_deref().unwrap_or("no game");
            let problem = format!("{} plays {game}, and no board is of that game", solver.name);
            ensure!(named.is_empty() || !plan.solvers.is_empty(), problem);
            log::warn!("{problem}");
        }
        if plan.solvers.is_empty() {
            let game = &plan.sets[0].0.game(0).name;
            bail!(
                "no solver plays {game}: name one, or write one with `boardbench new NAME --game {game}`"
            );
        }
        for solver in plan.solvers.iter().filter(|_| self.fresh) {
            if let Source::Gone(why) = &solver.source {
                log::warn!(
                    "--fresh cannot play that version of {} again: {why}",
                    solver.name
                );
            }
        }
        plan.program_games().try_for_each(ProgramGame::prepare)?;
        if let Some(store) = store.as_ref().filter(|_| !self.no_save) {
            entries::refuse_namesakes(&plan.solvers, store)?;
            if let Some(folder) = &self.entries {
                entries::withdraw_those_gone(&plan.solvers, folder, store)?;
            }
        }
        let store = match self.no_save {
            true => Store::create(&libraries.folder().join("results"))?,
            false => store.map_or_else(|| Store::create(out), Ok)?,
        };
        Ok((
            Session {
                store,
                libraries,
                hidden,
                jobs: self.jobs(),
                fresh: self.fresh,
                retries_failures: self.retry_failed,
            },
            plan,
        ))
    }

    /// The report of plays made under these flags.
    pub fn report<'a>(&'a self, records: &'a [Record], store: &Store) -> Result<Report<'a>> {
        let report = self.bare_report(records);
        Ok(report.with_facts(store.facts(records)?).of_a_run())
    }

    /// Without what only the store knows.
    pub fn bare_report<'a>(&'a self, records: &'a [Record]) -> Report<'a> {
        Report::new(records, &self.out.out)
            .with_plugins(self.found.plugins.unusual())
            .with_build_time_limit(self.build_time_limit)
    }

    fn jobs(&self) -> usize {
        let allotted = slurm::task::allotted_cores().unwrap_or(usize::MAX);
        let cores = sandbox::cores().len().min(allotted);
        let Some(jobs) = self.jobs.map(usize::from) else {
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
}

impl ConditionFlags {
    /// Each solver with each combination of parameters, once. Its own parameters win.
    pub fn with_params(&self, solvers: Vec<Solver>) -> Result<Vec<Solver>> {
        let combinations = params::combinations(&self.params)?;
        let mut all: Vec<Solver> = Vec::new();
        for solver in solvers {
            for combination in &combinations {
                let mut new = solver.clone();
                new.params = combination.clone().into_iter().chain(new.params).collect();
                let key = (&new.name, new.hash, &new.params);
                if all.iter().all(|it| (&it.name, it.hash, &it.params) != key) {
                    all.push(new);
                }
            }
        }
        Ok(all)
    }

    /// The one solver that an argument means, for a command that keeps no results.
    pub fn one_solver(
        &self,
        argument: &str,
        catalog: &Catalog,
        libraries: &LibraryCache,
        out: &Out,
    ) -> Result<Solver> {
        let name = solvers::bracketed(argument).map_or(argument, |it| it.0);
        let is_at_hand = name.starts_with(solvers::PREFIX) || !catalog.present(name).is_empty();
        let needs_store = (argument.contains('@') || !is_at_hand) && Store::exists_in(&out.out);
        let store = needs_store.then(|| Store::open(&out.out)).transpose()?;
        let selected = solvers::select(&[argument.to_owned()], catalog, libraries, store.as_ref())?;
        match <[Solver; 1]>::try_from(self.with_params(selected)?) {
            Ok([mut solver]) => {
                solver.prepare_for(&self.conditions()?);
                Ok(solver)
            }
            Err(all) => bail!(
                "{argument} means {} solvers or settings; name one",
                all.len()
            ),
        }
    }
}
