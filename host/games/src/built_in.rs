//! The games whose rules are compiled in.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::grid::{Layout, Rules, size_in};
use super::{Game, Request, crystal, protein, sized};
use boardbench_model::board::Features;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::GameInfo;
use boardbench_model::params::Params;

static RULES: [&dyn Rules; 2] = [&protein::Protein, &crystal::Crystal];

/// The rules of the built-in game with this name.
pub fn rules_named(name: &str) -> Option<&'static dyn Rules> {
    RULES.into_iter().find(|rules| rules.name() == name)
}

pub fn all() -> Vec<Arc<Game>> {
    let game = |rules: &'static dyn Rules| {
        let info = rules.info().into();
        Arc::new(Game::BuiltIn(BuiltIn { info, rules }))
    };
    RULES.map(game).into()
}

/// A game on a grid, whose rules are part of the host.
pub struct BuiltIn {
    info: Arc<GameInfo>,
    pub(super) rules: &'static dyn Rules,
}

impl BuiltIn {
    pub(super) fn info(&self) -> &Arc<GameInfo> {
        &self.info
    }

    pub(super) fn usual_sets(&self) -> Vec<Params> {
        self.rules.set_sizes().iter().copied().map(sized).collect()
    }

    /// `GAME` or `GAME-SIZE`. Secret boards are drawn from it, so it never changes.
    pub(super) fn set_name(&self, options: &Params) -> String {
        match size_in(options) {
            Ok(Some(size)) => format!("{}-{size}", self.info.name),
            _ => self.info.name.clone(),
        }
    }

    pub(super) fn check(&self, options: &Params, seeds: [u64; 2]) -> Result<()> {
        let size = size_in(options)?;
        seeds.into_iter().try_for_each(|seed| {
            let made = self.rules.generate(size, seed).map(drop);
            made.with_context(|| format!("there is no board {}:{seed}", self.set_name(options)))
        })
    }

    pub(super) fn generate(&self, request: &Request<'_>) -> Result<Vec<u8>> {
        let layout = self
            .rules
            .generate(size_in(request.options)?, request.seed)?;
        Ok(layout.input().into())
    }

    pub(super) fn hash(&self, board: &[u8]) -> Result<Fingerprint> {
        Ok(Layout::from_input(board)?.hash(&self.info.name))
    }

    pub(super) fn features(&self, board: &[u8]) -> Result<Features> {
        Ok(self.rules.features(&Layout::from_input(board)?))
    }
}
