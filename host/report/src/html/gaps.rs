//! The table by board and the performance profile, in the shape of `Gaps` in `script/types.js`.

use serde::Serialize;

use crate::by_board::profile::{self, ProfileStep};
use crate::by_board::{GapSection, GapTable, TITLES};
use crate::{Ranking, Report};
use boardbench_model::text::wording::{self, plain};

/// The page has whole boards up to about so many rows. The totals and the profile cover all.
const MOST_ROWS: usize = 1000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PageGaps {
    titles: [&'static str; 7],
    boards: Vec<PageGapSection>,
    totals: PageGapSection,
    notes: Vec<String>,
    /// "published" or "best known".
    reference: &'static str,
    board_count: usize,
    profiles: Vec<Vec<ProfileStep>>,
}

#[derive(Serialize)]
struct PageGapSection {
    name: String,
    /// The index of each solver, and its figures as the terminal writes them.
    rows: Vec<(usize, [String; 7])>,
}

impl PageGaps {
    pub fn new(report: &Report<'_>, ranking: &Ranking<'_>) -> Self {
        let table = GapTable::new(report, ranking);
        let written = |section: &GapSection<'_>| {
            let solvers = section.rows.iter().map(|row| row.solver);
            PageGapSection {
                name: plain(section.name()),
                rows: solvers.zip(table.cells(section)).collect(),
            }
        };
        let (totals, boards) = table.sections.split_last().expect("a table has totals");
        let most_boards = MOST_ROWS.div_ceil(ranking.standings.len());
        let mut notes = table.notes();
        if boards.len() > most_boards {
            notes.push(format!(
                "The page has the first {}; boardbench report --by-board lists all.",
                wording::count(most_boards, "board")
            ));
        }
        Self {
            titles: TITLES,
            boards: boards.iter().take(most_boards).map(written).collect(),
            totals: written(totals),
            notes,
            reference: report.best_known_title(ranking),
            board_count: ranking.board_count,
            profiles: profile::of(&table),
        }
    }
}
