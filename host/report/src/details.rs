//! What the terminal and Markdown show below a ranking: best scores, slowest plays and counters.

use anstyle::Style;

use super::table::{Align, Table};
use super::{Ranking, Report, Standing};
use boardbench_model::record::Record;
use boardbench_model::text::wording;

const MOST_BOARDS_NAMED: usize = 3;
/// Of the solvers, only this many have their boards named.
const MOST_SOLVERS_ADVISED: usize = 3;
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
    let mut table = Table::new([
        ("solver", Align::Name),
        (&*share_title, Align::Right),
        ("at best", Align::Right),
        ("slowest", Align::Right),
        ("on", Align::Name),
    ]);
    for standing in standings {
        let best = report.against_best(standing);
        let slowest = standing.slowest();
        let cells = [
            standing.entrant.label.clone(),
            best.mean.map_or("-".into(), percent),
            format!("{}/{}", best.at_best, standing.boards().count()),
            wording::time(slowest.outcome.time),
            slowest.board.name.clone(),
        ];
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

/// The new records of each solver, and where the leading ones have most to gain.
pub fn notes<'a>(report: &Report<'a>, ranking: &Ranking<'a>) -> Vec<String> {
    let is_run = report.run_began.is_some();
    let standings = ranking
        .standings
        .iter()
        .filter(|standing| is_run || !standing.entrant.is_earlier);
    let mut notes = report.published_notes(ranking);
    for (index, standing) in standings.enumerate() {
        let best = report.against_best(standing);
        let label = &standing.entrant.label;
        if !best.records.is_empty() {
            let count = wording::count(best.records.len(), "new record");
            let boards = first_few(best.records.iter().map(|play| play.board.name.clone()));
            notes.push(format!("{label} set {count}: {boards}"));
        }
        if !best.behind.is_empty() && index < MOST_SOLVERS_ADVISED {
            let board = |&(play, share): &(&Record, f64)| {
                format!("{} ({})", play.board.name, percent(share))
            };
            let boards = first_few(best.behind.iter().map(board));
            notes.push(format!("{label} has most to gain on {boards}"));
        }
    }
    notes
}

fn first_few(boards: impl ExactSizeIterator<Item = String>) -> String {
    let rest = boards.len().saturating_sub(MOST_BOARDS_NAMED);
    let mut named: Vec<String> = boards.take(MOST_BOARDS_NAMED).collect();
    named.extend((rest > 0).then(|| format!("and {rest} more")));
    named.join(", ") + "."
}

/// A share of the best as a percentage. Only the best itself is 100%.
pub(super) fn percent(share: f64) -> String {
    let most = if share < 1.0 { 99.99 } else { f64::INFINITY };
    format!("{:.2}%", (100.0 * share).min(most))
}
