//! Turns the shared flags into a request, and a run's plays into its report.

use std::num::NonZeroUsize;

use anyhow::Result;
use boardbench_games::Registry;
use boardbench_model::record::Record;
use boardbench_report::Report;
use boardbench_session::{Plan, Reuse, RunRequest, Session, Workspace};
use boardbench_solvers::Solver;
use boardbench_store::Store;

use super::options::PlayFlags;

impl PlayFlags {
    pub fn workspace(&self, games: &Registry) -> Result<Workspace> {
        self.found.plugins.workspace(&self.out, games, self.build)
    }

    /// The request to play some solvers under these flags.
    pub fn request(&self, solvers: &[String]) -> RunRequest {
        let reuse = if self.fresh {
            Reuse::Nothing
        } else if self.retry_failed {
            Reuse::Solved
        } else {
            Reuse::All
        };
        RunRequest {
            solvers: solvers.to_vec(),
            entries: None,
            boards: self.boards.clone(),
            is_game_named: self.found.game.is_some(),
            rules: self.rules.rules(&self.found.plugins),
            runs: self.runs.and_then(|runs| NonZeroUsize::new(runs.into())),
            jobs: self.jobs.map(usize::from),
            reuse,
            is_unsaved: false,
            build_time_limit: self.build_time_limit,
        }
    }

    /// The plan for some solvers under these flags. `admit` turns them into those that play.
    pub fn prepare_with(
        &self,
        solvers: &[String],
        games: &Registry,
        admit: impl FnOnce(Vec<Solver>) -> Result<Vec<Solver>>,
    ) -> Result<(Session, Plan)> {
        self.workspace(games)?
            .plan_with(&self.request(solvers), admit)
    }

    /// The report of plays made under these flags.
    pub fn report<'a>(&'a self, records: &'a [Record], store: &Store) -> Result<Report<'a>> {
        let report = self.bare_report(records);
        Ok(report.with_facts(store.facts(records)?).of_a_run())
    }

    /// Like [`Self::report`], without what only the store knows.
    pub fn bare_report<'a>(&'a self, records: &'a [Record]) -> Report<'a> {
        Report::new(records, &self.out.out)
            .with_plugins(self.found.plugins.unusual())
            .with_build_time_limit(self.build_time_limit)
    }
}
