//! Shows the run of one solver: a row for each board on a terminal, and a few lines at the end.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use boardbench_model::params;
use boardbench_model::record::Record;
use boardbench_report::Report;
use boardbench_report::live::{EndedPlay, LiveTable};
use boardbench_report::summary::{self, LoneSolver};
use boardbench_session::{Baseline, Plan};
use boardbench_solvers::Source;
use boardbench_store::Store;

use super::messages::BARS;
use super::output::to_stdout;

pub struct LoneRun {
    label: String,
    baseline: Option<Baseline>,
    /// The baseline's plays on the boards that have ended.
    pub earlier: Vec<Record>,
    /// `None` where no rows are shown.
    table: Option<LiveTable>,
}

impl LoneRun {
    /// `None` unless an entered plan has one solver. A temporary store's numbers for its versions
    /// mean nothing, so unless the run `is_saved` they are not shown.
    pub fn begin(store: &Store, plan: &Plan, is_saved: bool) -> Result<Option<Self>> {
        let ([solver], [entrant]) = (&plan.solvers[..], &plan.entrants[..]) else {
            return Ok(None);
        };
        let mut label = if is_saved {
            entrant.versioned_label()
        } else {
            entrant.label.clone()
        };
        if !entrant.params.is_empty() {
            label += &format!("[{}]", params::write(&entrant.params));
        }
        let baseline = Baseline::find(store, plan)?;
        let has_rows = io::stderr().is_terminal()
            && !matches!(solver.source, Source::Broken(_))
            && is_of_one_game(plan);
        let boards = plan.tasks().filter(|_| has_rows);
        let boards: Vec<String> = boards
            .map(|task| plan.sets[task.set].0.name_of(task.board))
            .collect();
        let earlier = baseline.as_ref().map(|baseline| &*baseline.entrant);
        Ok(Some(Self {
            // The last lines say all about a single board.
            table: (boards.len() > 1).then(|| LiveTable::new(&label, earlier, &boards)),
            label,
            baseline,
            earlier: Vec::new(),
        }))
    }

    /// Takes note of a play that has ended, and shows its row.
    pub fn add(&mut self, play: &Record, store: &Store) -> Result<()> {
        let earlier = match &self.baseline {
            Some(baseline) => baseline.play_beside(play, store)?,
            None => None,
        };
        if let Some(table) = &mut self.table {
            let rows = table.add(&EndedPlay {
                play,
                earlier: earlier.as_ref(),
                facts: &store.facts([play])?,
            });
            // A closed terminal must not end a run.
            let _ = BARS.suspend(|| anstream::stderr().write_all(rows.as_bytes()));
        }
        self.earlier.extend(earlier);
        Ok(())
    }

    /// Prints the result. `named` has the solver arguments.
    pub fn conclude(&self, report: Report<'_>, plan: &Plan, named: &[String]) -> Result<()> {
        let report = &report.with_shorthand(&plan.games, named.is_empty());
        if self.table.is_some() && !report.records.is_empty() {
            let _ = writeln!(io::stderr());
        }
        let solver = LoneSolver {
            label: &self.label,
            earlier: &self.earlier,
        };
        to_stdout(|out| Ok(summary::write(report, &solver, out)?))
    }
}

/// The scores of several games have no mean.
fn is_of_one_game(plan: &Plan) -> bool {
    let mut games = plan.sets.iter().flat_map(|(set, _)| set.games());
    let first = games.next();
    games.all(|game| Some(game) == first)
}
