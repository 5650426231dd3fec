//! Plays single boards under the watchdog, and stores nothing.

use anyhow::{Result, bail, ensure};
use boardbench_games::GameLimits;
use boardbench_model::board::Board;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::Outcome;
use boardbench_model::transcript::{Finished, Transcript};
use boardbench_play::{Outsider, Pairing, Supervisor};
use boardbench_sandbox::{self as sandbox, interrupt};
use boardbench_solvers::{self as solvers, Solver, Source};
use boardbench_store::Store;

use crate::request::Rules;
use crate::stage::{Stage, with_solvers_hidden};
use crate::temporary_folder;
use crate::workspace::Workspace;

/// What `check`, `stdio` and `init` play with.
pub struct OneOff<'a> {
    workspace: &'a Workspace,
    rules: Rules,
    stage: Stage,
}

impl<'a> OneOff<'a> {
    pub fn new(workspace: &'a Workspace, rules: Rules) -> Result<Self> {
        Ok(Self {
            stage: Stage::new(&workspace.catalog, &workspace.out, &rules)?,
            workspace,
            rules,
        })
    }

    /// Builds and copies the one solver that an argument means.
    pub fn solver(&self, argument: &str) -> Result<Solver> {
        let Workspace { out, catalog } = self.workspace;
        let name = solvers::bracketed(argument).map_or(argument, |(name, _)| name);
        let is_on_disk = name.starts_with(solvers::PREFIX) || !catalog.present(name).is_empty();
        let needs_store = (argument.contains('@') || !is_on_disk) && Store::exists_in(out);
        let store = needs_store.then(|| Store::open(out)).transpose()?;
        let preparer = self.stage.preparer(catalog);
        let selected = solvers::select(&[argument.to_owned()], catalog, &preparer, store.as_ref())?;
        match <[Solver; 1]>::try_from(self.rules.with_params(selected)?) {
            Ok([solver]) => Ok(solver),
            Err(all) => bail!(
                "{argument} means {} solvers or settings; name one",
                all.len()
            ),
        }
    }

    /// The conditions of a play. A game's limits count where the rules have none.
    pub fn conditions(&self, of_game: GameLimits) -> Conditions {
        self.rules.with_limits(&self.stage.conditions, of_game)
    }

    /// Plays one board. `None` if the user interrupts.
    pub fn play(
        &self,
        solver: &Solver,
        board: &Board,
        conditions: &Conditions,
    ) -> Result<Finished> {
        self.supervise(solver, board, conditions, |supervisor, pairing| {
            supervisor.play(pairing, &interrupt::requested)
        })
    }

    /// Like [`Self::play`], with a judge that the host did not start.
    pub fn relay(
        &self,
        solver: &Solver,
        board: &Board,
        conditions: &Conditions,
        judge: &Outsider<'_>,
    ) -> Result<Finished> {
        self.supervise(solver, board, conditions, |supervisor, pairing| {
            supervisor.relay(pairing, judge, &interrupt::requested)
        })
    }

    fn supervise(
        &self,
        solver: &Solver,
        board: &Board,
        conditions: &Conditions,
        play: impl FnOnce(&mut Supervisor, Pairing<'_>) -> Result<Finished>,
    ) -> Result<Finished> {
        let game = &board.id.game.name;
        ensure!(solver.plays(game), "{} does not play {game}", solver.name);
        if let Source::Broken(failure) = &solver.source {
            return Ok(Some((
                Outcome::unplayed(failure.clone()),
                Transcript::default(),
            )));
        }
        let core = sandbox::Cores::claim(1);
        sandbox::pin(core.numbers[0]);
        let temporary = temporary_folder()?;
        let hidden = with_solvers_hidden(&self.stage.hidden, std::slice::from_ref(solver));
        let mut supervisor = Supervisor::new(temporary.path(), &hidden, &conditions.passed)?;
        let pairing = Pairing {
            code: solver.code()?,
            params: &solver.params,
            game: &**self.workspace.games().find(game)?,
            board,
            conditions,
        };
        let mut played = play(&mut supervisor, pairing)?;
        if let Some((outcome, transcript)) = &mut played {
            solver.explain(outcome, &transcript.log);
        }
        Ok(played)
    }
}
