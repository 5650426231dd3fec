//! The games whose rules are compiled in.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::grid::{Grid, Layout, Rules, rejudge, size_in};
use super::{Game, Practice, Request, crystal, protein, sized};
use boardbench_model::board::Features;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::GameInfo;
use boardbench_model::params::Params;
use boardbench_model::record::Played;

pub fn all() -> Vec<Arc<dyn Game>> {
    let game = |rules: &'static dyn Rules| -> Arc<dyn Game> {
        let info = rules.info().into();
        Arc::new(BuiltIn { info, rules })
    };
    vec![game(&protein::Protein), game(&crystal::Crystal)]
}

struct BuiltIn {
    info: Arc<GameInfo>,
    rules: &'static dyn Rules,
}

impl Game for BuiltIn {
    fn info(&self) -> &Arc<GameInfo> {
        &self.info
    }

    fn practice(&self) -> Practice {
        self.rules.practice()
    }

    fn usual_sets(&self) -> Vec<Params> {
        self.rules.set_sizes().iter().copied().map(sized).collect()
    }

    /// `GAME` or `GAME-SIZE`. Secret boards are drawn from it, so it never changes.
    fn set_name(&self, options: &Params) -> String {
        match size_in(options) {
            Ok(Some(size)) => format!("{}-{size}", self.info.name),
            _ => self.info.name.clone(),
        }
    }

    fn check(&self, options: &Params, seeds: [u64; 2]) -> Result<()> {
        let size = size_in(options)?;
        seeds.into_iter().try_for_each(|seed| {
            let made = self.rules.generate(size, seed).map(drop);
            made.with_context(|| format!("there is no board {}:{seed}", self.set_name(options)))
        })
    }

    fn generate(&self, request: Request<'_>) -> Result<Vec<u8>> {
        let layout = self
            .rules
            .generate(size_in(request.options)?, request.seed)?;
        Ok(layout.input().into())
    }

    fn hash(&self, board: &[u8]) -> Result<Fingerprint> {
        Ok(Layout::from_input(board)?.hash(&self.info.name))
    }

    fn features(&self, board: &[u8], _replies: &[u8]) -> Result<Features> {
        Ok(self.rules.features(&Layout::from_input(board)?))
    }

    fn disagreement(&self, played: &Played) -> Result<Option<String>> {
        let grid = Grid::of(self, &played.board)?;
        let moves = played.transcript.moves();
        rejudge::disagreement(&grid, &played.record.outcome, &moves)
    }

    fn rules(&self) -> Option<&'static dyn Rules> {
        Some(self.rules)
    }
}
