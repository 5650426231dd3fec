//! What the terminal and Markdown show below a ranking: best scores, slowest plays and counters.

use anstyle::Style;

use super::table::{Align, Table};
use super::{Ranking, Report, Standing};
use boardbench_model::record::Record;
use boardbench_model::text::wording;

/// Further boards or solvers in a note are only counted.
const MOST_NAMED: usize = 3;
/// A board on which a solver has at least this share of the best has too little to gain to be named.
const NEAR_BEST: f64 = 0.99;
const COUNTERS_IN_A_TABLE: usize = 5;
/// Only so many counters are shown. The exports have the rest.
const MOST_COUNTERS: usize = 20;

pub fn tables<'a>(report: &Report<'a>, ranking: &Ranking<'a>) -> Vec<Table> {
    let has_figures = |standing: &&Standing<'a>| standing.solved > 0 && standing.place.is_some();
    let standings: Vec<_> = ranking.standings.iter().filter(has_figures).collect();
    let plays = standings
        .iter()
        .flat_map(|standing| standing.plays.iter().copied());
    let mut names = report.facts.counter_names(plays);
    names.truncate(MOST_COUNTERS);
    let mut tables = vec![against_best(report, ranking, &standings)];
    let chunks = names.chunks(COUNTERS_IN_A_TABLE);
    tables.extend(chunks.map(|names| counters(report, &standings, names)));
    tables.retain(|table| table.rows.len() > 1);
    tables
}

fn against_best<'a>(
    report: &Report<'a>,
    ranking: &Ranking<'a>,
    standings: &[&Standing<'a>],
) -> Table {
    let share_title = format!("of {}", report.best_known_title(ranking));
    let bests: Vec<_> = standings
        .iter()
        .map(|standing| report.against_best(standing))
        .collect();
    // A lone solver whose scores are the only ones known is the best everywhere.
    let has_shares = match &bests[..] {
        [only] => !only.behind.is_empty() || only.mean.is_some_and(|share| share > 1.0),
        _ => true,
    };
    let mut columns = vec![("solver", Align::Name)];
    if has_shares {
        columns.extend([(&*share_title, Align::Right), ("at best", Align::Right)]);
    }
    columns.extend([("slowest", Align::Right), ("on", Align::Name)]);
    let mut table = Table::new(columns);
    for (standing, best) in standings.iter().zip(bests) {
        let slowest = standing.slowest();
        let mut cells = vec![standing.entrant.label.clone()];
        if has_shares {
            cells.push(best.mean.map_or("-".into(), percent));
            cells.push(format!("{}/{}", best.at_best, standing.boards().count()));
        }
        cells.push(wording::time(slowest.outcome.time));
        cells.push(slowest.board.name.clone());
        table.add(Style::new(), cells);
    }
    table
}

fn counters(report: &Report<'_>, standings: &[&Standing<'_>], names: &[&str]) -> Table {
    let mut columns = vec![("mean counters", Align::Name)];
    columns.extend(names.iter().map(|&name| (name, Align::Right)));
    let mut table = Table::new(columns);
    for standing in standings {
        let means = names
            .iter()
            .map(|name| standing.mean_counter(&report.facts, name));
        let means: Vec<_> = means.collect();
        if means.iter().any(Option::is_some) {
            let mut cells = vec![standing.entrant.label.clone()];
            cells.extend(
                means
                    .iter()
                    .map(|mean| mean.map_or("-".into(), wording::figure)),
            );
            table.add(Style::new(), cells);
        }
    }
    table
}

/// Who has set new records, and where the leading solver has most to gain.
pub fn notes<'a>(report: &Report<'a>, ranking: &Ranking<'a>) -> Vec<String> {
    let mut notes = report.published_notes(ranking);
    let records = ranking.standings.iter().filter_map(|standing| {
        let count = report.against_best(standing).records.len();
        (count > 0).then(|| format!("{count} by {}", standing.entrant.label))
    });
    let records: Vec<String> = records.collect();
    if !records.is_empty() {
        notes.push(format!("New records: {}", first_few(records.into_iter())));
    }
    let is_run = report.run_began.is_some();
    let mut standings = ranking.standings.iter();
    if let Some(leader) = standings.find(|standing| is_run || !standing.entrant.is_earlier) {
        let best = report.against_best(leader);
        let behind = worth_a_look(&best.behind);
        if !behind.is_empty() {
            let board = |&(play, share): &(&Record, f64)| {
                format!("{} ({})", play.board.name, percent(share))
            };
            let boards = first_few(behind.iter().map(board));
            notes.push(format!(
                "{} has most to gain on {boards}",
                leader.entrant.label
            ));
        }
    }
    notes
}

/// Of some plays with their shares of the best, the furthest behind first, those that are not near it.
pub(super) fn worth_a_look<'a, 'b>(behind: &'b [(&'a Record, f64)]) -> &'b [(&'a Record, f64)] {
    &behind[..behind.partition_point(|(_, share)| *share < NEAR_BEST)]
}

fn first_few(items: impl Iterator<Item = String>) -> String {
    wording::first_few(items, MOST_NAMED) + "."
}

/// A share of the best as a percentage. Only the best itself is 100%.
pub(super) fn percent(share: f64) -> String {
    let most = if share < 1.0 { 99.99 } else { f64::INFINITY };
    format!("{:.2}%", (100.0 * share).min(most))
}
