//! The games whose rules are compiled in.

use std::sync::Arc;

use anyhow::Result;

use super::grid::{Grid, Layout, Rules, rejudge};
use super::{Game, Practice, crystal, protein};
use crate::model::board::{Board, Features};
use crate::model::fingerprint::Fingerprint;
use crate::model::game::GameInfo;
use crate::model::outcome::Outcome;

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

    fn set_sizes(&self) -> &[Option<usize>] {
        self.rules.set_sizes()
    }

    fn generate(&self, size: Option<usize>, seed: u64) -> Result<Vec<u8>> {
        Ok(self.rules.generate(size, seed)?.input().into())
    }

    fn generate_from(
        &self,
        size: Option<usize>,
        random: &mut dyn FnMut() -> u64,
    ) -> Result<Vec<u8>> {
        Ok(self.rules.generate_from(size, random)?.input().into())
    }

    fn hash(&self, board: &[u8]) -> Result<Fingerprint> {
        Ok(Layout::from_input(board)?.hash(&self.info.name))
    }

    fn features(&self, board: &Board) -> Result<Features> {
        Ok(self.rules.features(&Layout::from_input(&board.bytes)?))
    }

    fn disagreement(
        &self,
        board: &Board,
        outcome: &Outcome,
        moves: &str,
    ) -> Result<Option<String>> {
        rejudge::disagreement(&Grid::of(self, board)?, outcome, moves)
    }

    fn rules(&self) -> Option<&'static dyn Rules> {
        Some(self.rules)
    }
}
