//! A comparison as JSON. Scripts depend on these fields: add to them, never change them.

use serde_json::{Value, json};

use super::{BoardPair, Comparison, Group};
use crate::json::number;
use boardbench_model::record::Record;
use boardbench_stats::{Looks, Margin, Side};

pub fn value(comparison: &Comparison<'_>, groups: &[Group]) -> Value {
    let game = comparison.game();
    let paired = &comparison.paired;
    let tally = paired.tally();
    let finding = json!(comparison.finding());
    let (margin, margin_percent) = match comparison.margin {
        Some(Margin::Score(score)) => (Some(score), None),
        Some(Margin::Percent(percent)) => (None, Some(percent)),
        None => (None, None),
    };
    json!({
        "a": side(comparison, Side::A),
        "b": side(comparison, Side::B),
        "game": game.name,
        "goal": game.goal,
        "boards": comparison.boards.len(),
        "runs": comparison.runs,
        "scored_boards": paired.scored(),
        "unpaired_boards": comparison.unpaired,
        "mean_difference": paired.score_difference(),
        "interval": paired.score_interval(comparison.looks),
        "measure": comparison.measure(),
        "game_measure": game.measure,
        "failure": paired.scoring().failure,
        "measure_difference": paired.mean_difference(),
        "measure_interval": comparison.interval(),
        "better": comparison.finding().better(),
        "confirmed": comparison.is_confirmed(),
        "finding": finding["name"],
        "finding_side": finding["side"],
        "summary": comparison.summary(),
        "margin": margin,
        "margin_percent": margin_percent,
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
        "name": entrant.version.name,
        "version": entrant.version.number,
        "hash": entrant.version.hash.to_string(),
        "params": entrant.params,
        "mean_score": comparison.paired.mean_score(side),
        "measure_value": comparison.paired.mean_value(side),
        "failures": comparison.failures(side).map(failure).collect::<Value>(),
    })
}

fn failure(Record { board, outcome, .. }: &Record) -> Value {
    json!({
        "board": board.name,
        "verdict": outcome.verdict().name(),
        "detail": outcome.detail(),
        "cause": outcome.cause_name(),
    })
}

fn regression(board: BoardPair<'_>) -> Value {
    json!({"board": board.name(), "a": board.a.mean, "b": board.b.mean})
}

fn group(group: &Group) -> Value {
    json!({
        "feature": group.span.name,
        "from": number(*group.span.values.start()),
        "to": number(*group.span.values.end()),
        "boards": group.boards,
        "scored_boards": group.paired.scored(),
        "mean_difference": group.paired.score_difference(),
        "interval": group.paired.score_interval(Looks::Once),
        "measure_difference": group.paired.mean_difference(),
        "measure_interval": group.paired.interval(Looks::Once),
    })
}
