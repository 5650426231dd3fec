//! The earlier version against which the run of one solver is shown. Only its stored plays are used.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use boardbench_model::board::canonical_name;
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::{Entrant, Version};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::record::Record;
use boardbench_store::{Store, StoredPlay};

use crate::Plan;

/// The search for a baseline goes back this many versions.
const MOST_VERSIONS_TRIED: usize = 20;

pub struct Baseline {
    pub entrant: Arc<Entrant>,
    /// Its plays under each of the plan's conditions, by their board's hash.
    plays: HashMap<Arc<Conditions>, HashMap<Fingerprint, StoredPlay>>,
    /// How many of the plan's boards it has played, going by their names.
    shared_boards: usize,
}

impl Baseline {
    /// The latest other version of the plan's first solver that has played all the plan's boards,
    /// or else the one that has played most of them. So a run that was stopped early is passed over.
    pub fn find(store: &Store, plan: &Plan) -> Result<Option<Self>> {
        let present = &plan.entrants[0];
        let planned = plan.boards().count();
        let versions = store.versions(Some(&present.version.name))?;
        let others = versions
            .into_iter()
            .filter(|stored| stored.was_current && stored.version.hash != present.version.hash);
        let mut fullest: Option<Self> = None;
        for stored in others.take(MOST_VERSIONS_TRIED) {
            let baseline = Self::of(stored.version, store, plan)?;
            if baseline.shared_boards >= planned {
                return Ok(Some(baseline));
            }
            if baseline.shared_boards > fullest.as_ref().map_or(0, |fullest| fullest.shared_boards)
            {
                fullest = Some(baseline);
            }
        }
        Ok(fullest)
    }

    fn of(version: Version, store: &Store, plan: &Plan) -> Result<Self> {
        let entrant = Arc::new(Entrant {
            label: version.label(),
            version,
            is_earlier: true,
            params: plan.entrants[0].params.clone(),
        });
        let mut plays = HashMap::new();
        let mut names_by_set: Vec<HashSet<String>> = Vec::new();
        for (_, conditions) in &plan.sets {
            plays.insert(conditions.clone(), store.plays_of(&entrant, conditions)?);
            let names = store.board_names_of(&entrant, conditions)?;
            names_by_set.push(
                names
                    .iter()
                    .map(|name| canonical_name(name).to_owned())
                    .collect(),
            );
        }
        let is_shared = |&(set, board): &(usize, usize)| {
            names_by_set[set].contains(canonical_name(&plan.sets[set].0.name_of(board)))
        };
        let shared_boards = plan.boards().filter(is_shared).count();
        Ok(Self {
            entrant,
            plays,
            shared_boards,
        })
    }

    /// The baseline's play on the same board and under the same conditions as another, if it has one.
    pub fn play_beside(&self, play: &Record, store: &Store) -> Result<Option<Record>> {
        let plays = self.plays.get(&play.conditions);
        let Some(stored) = plays.and_then(|plays| plays.get(&play.board.hash)) else {
            return Ok(None);
        };
        let result = store.result(stored.id)?;
        Ok(Some(Record {
            id: stored.id,
            entrant: self.entrant.clone(),
            setup: result.setup,
            outcome: result.outcome,
            ended: result.ended,
            origin: result.origin,
            reused: true,
            ..play.clone()
        }))
    }
}
