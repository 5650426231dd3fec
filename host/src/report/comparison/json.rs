//! A comparison as JSON. Scripts depend on these fields: add to them, never change them.

use serde_json::{Value, json};

use super::{Comparison, Group, Pair};
use crate::model::record::Record;
use crate::stats::{Looks, Side};

pub fn value(comparison: &Comparison<'_>, groups: &[Group]) -> Value {
    let (game, paired) = (&comparison.pairs[0].a.board.game, &comparison.paired);
    let (tally, finding) = (paired.tally(), json!(comparison.finding()));
    json!({
        "a": side(comparison, Side::A),
        "b": side(comparison, Side::B),
        "game": game.name,
        "goal": game.goal,
        "boards": comparison.pairs.len(),
        "scored_boards": paired.scored(),
        "unpaired_boards": comparison.unpaired,
        "mean_difference": paired.mean_difference(),
        "interval": comparison.interval(),
        "better": comparison.finding().better(),
        "finding": finding["name"],
        "finding_side": finding["side"],
        "summary": comparison.summary(),
        "margin": comparison.margin,
        "more_boards": comparison.more_boards(),
        "wins": tally.b_won,
        "ties": tally.tied,
        "losses": tally.a_won,
        "regressions": comparison.regressions().into_iter().map(regression).collect::<Value>(),
        "breakdown": groups.iter().map(group).collect::<Value>(),
    })
}

fn side(comparison: &Comparison<'_>, side: Side) -> Value {
    let entrant = comparison.entrant(side);
    json!({
        "solver": entrant.label,
        "version": entrant.version.number,
        "hash": entrant.version.hash.to_string(),
        "params": entrant.params,
        "mean_score": comparison.mean_score(side),
        "failures": comparison.failures(side).map(failure).collect::<Value>(),
    })
}

fn failure(Record { board, outcome, .. }: &Record) -> Value {
    json!({"board": board.name, "verdict": outcome.verdict().name(), "detail": outcome.detail()})
}

fn regression(Pair { a, b }: Pair<'_>) -> Value {
    json!({"board": a.board.name, "a": a.outcome.score(), "b": b.outcome.score()})
}

fn group(group: &Group) -> Value {
    json!({
        "feature": group.feature,
        "from": group.values.start(),
        "to": group.values.end(),
        "boards": group.boards,
        "scored_boards": group.paired.scored(),
        "mean_difference": group.paired.mean_difference(),
        "interval": group.paired.interval(Looks::Once),
    })
}
