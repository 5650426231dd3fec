//! Tells which plays of sharded runs are missing, and what may have caused that. Gaps come in one
//! list for each plan.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use boardbench_model::conditions::Conditions;
use boardbench_model::text::wording;
use boardbench_report as report;
use boardbench_store::MissingPlays;

/// How many gaps are named, and how many boards of each.
const GAPS_NAMED: usize = 50;
const BOARDS_NAMED: usize = 20;

/// A play that several plans lack is one play.
pub fn count(plans: &[Vec<MissingPlays>]) -> usize {
    let mut plays = HashSet::new();
    for gap in plans.iter().flatten() {
        let version = &gap.entrant.version;
        let params = &gap.entrant.params;
        let series = (&version.name, version.hash, params, &gap.conditions);
        plays.extend(gap.boards.iter().map(|board| (series, board.hash)));
    }
    plays.len()
}

pub fn name(plans: &[Vec<MissingPlays>]) {
    let mut gaps = plans.iter().flatten();
    let mut warnings: Vec<_> = gaps.by_ref().take(GAPS_NAMED).map(describe).collect();
    let rest: BTreeSet<_> = gaps.map(|gap| (gap.shard_count, gap.shard)).collect();
    if !rest.is_empty() {
        let shards: Vec<_> = rest.iter().map(|(n, k)| format!("{k}/{n}")).collect();
        warnings.push(format!("more are missing from {}", shards.join(", ")));
    }
    let all_causes: BTreeSet<_> = plans.iter().flat_map(|plan| causes(plan)).collect();
    warnings.extend(all_causes);
    for warning in warnings {
        log::warn!("{}", wording::plain(&warning));
    }
}

fn describe(gap: &MissingPlays) -> String {
    let named = gap.boards.iter().take(BOARDS_NAMED);
    let names: Vec<_> = named.map(|board| board.name.as_str()).collect();
    let mut boards = names.join(", ");
    if gap.boards.len() > BOARDS_NAMED {
        boards += &format!(" and {} more", gap.boards.len() - BOARDS_NAMED);
    }
    format!(
        "shard {}/{} is missing {} of {}{}: {boards}",
        gap.shard,
        gap.shard_count,
        wording::count(gap.boards.len(), "game"),
        gap.entrant.label,
        report::if_unusual(&gap.conditions)
    )
}

/// Shards that came whole still leave gaps, unless they played the same builds on the same terms.
fn causes(gaps: &[MissingPlays]) -> Vec<String> {
    let mut solvers: BTreeMap<_, (BTreeSet<_>, BTreeSet<_>)> = BTreeMap::new();
    for gap in gaps {
        let (builds, conditions) = solvers.entry(&gap.entrant.version.name).or_default();
        builds.insert(gap.entrant.version.hash);
        conditions.insert(&gap.ranked_conditions);
    }
    let mut causes = Vec::new();
    for (name, (builds, conditions)) in solvers {
        if builds.len() > 1 {
            causes.push(format!(
                "the shards played {} different builds of {name}, which are ranked apart",
                builds.len()
            ));
        }
        if conditions.len() > 1 {
            let all: Vec<_> = conditions.into_iter().map(flags).collect();
            causes.push(format!(
                "the shards played with different flags, which are ranked apart: {}",
                all.join("; ")
            ));
        }
    }
    causes
}

fn flags(conditions: &Conditions) -> String {
    match &report::flags(conditions)[..] {
        [] => "the defaults".to_owned(),
        words => wording::command_line(words),
    }
}
