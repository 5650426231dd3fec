//! The table that papers print: for each board and solver, the mean and the best of its runs and
//! their gaps to the best known, and then each solver's totals.

mod latex;
pub(crate) mod profile;

use std::io::Write;

use anstyle::Style;
use anyhow::Result;

pub use latex::write as write_latex;

use super::standing::mean;
use super::table::{Align, Table};
use super::{BoardRuns, Ranking, Report, Standing, csv, markdown};
use boardbench_model::board::BoardId;
use boardbench_model::text::figures::Precision;
use boardbench_model::text::wording::{self, plain};
use boardbench_stats::gap_in_percent;

/// What stands in the column of boards in a row of totals.
pub(crate) const TOTAL: &str = "total";
const CSV_TITLES: &str = "board,solver,runs,solved,mean,best,best_known,mean_gap,best_gap,\
                          best_known_is,set,conditions,game_version,outside";
pub(crate) const TITLES: [&str; 7] = [
    "runs",
    "solved",
    "mean",
    "best",
    "best known",
    "mean gap",
    "best gap",
];

/// One ranking's table.
pub(crate) struct GapTable<'r, 'a> {
    pub ranking: &'r Ranking<'a>,
    /// A section for each of the ranking's boards, and then one for the totals.
    pub sections: Vec<GapSection<'a>>,
    /// Whether any board has a published score.
    pub has_published: bool,
}

/// The rows of one board, or the totals, in the order of the ranking.
pub(crate) struct GapSection<'a> {
    /// `None` for the totals.
    pub board: Option<&'a BoardId>,
    /// Whether the best known is a published score. For the totals, whether every board's is.
    pub is_published: bool,
    pub rows: Vec<GapRow>,
}

/// One solver's figures. Scores are over the runs that it solved, and gaps are in percent. In the
/// totals, `runs` and `solved` are sums, and the rest are means over all the boards.
#[derive(Clone, Copy)]
pub(crate) struct GapRow {
    /// The index of the solver's standing.
    pub solver: usize,
    pub runs: usize,
    pub solved: usize,
    pub mean: Option<f64>,
    pub best: Option<f64>,
    pub best_known: Option<f64>,
    pub mean_gap: Option<f64>,
    pub best_gap: Option<f64>,
}

impl<'r, 'a> GapTable<'r, 'a> {
    pub fn new(report: &Report<'_>, ranking: &'r Ranking<'a>) -> Self {
        let mut all = Vec::new();
        let mut totals = Vec::new();
        for (solver, standing) in ranking.standings.iter().enumerate() {
            // A solver that could not be loaded has played no board in particular.
            let played = standing.boards().filter(|_| standing.has_loaded());
            let row = |runs| GapRow::new(report, solver, runs);
            let rows: Vec<_> = played.clone().map(row).collect();
            totals.push(GapRow::total(solver, standing, &rows));
            all.extend(played.map(BoardRuns::first).zip(rows));
        }
        all.sort_by_key(|(play, _)| play.board.hash);
        let boards = all.chunk_by(|(one, _), (other, _)| one.board.hash == other.board.hash);
        let mut sections: Vec<GapSection<'a>> = boards
            .map(|board| {
                let (first, _) = board[0];
                GapSection {
                    board: Some(&first.board),
                    is_published: report.facts.published(first).is_some(),
                    rows: board.iter().map(|&(_, row)| row).collect(),
                }
            })
            .collect();
        sections.sort_by_key(|section| section.board.map(|board| (board.sort_key(), board.hash)));
        sections.push(GapSection {
            board: None,
            is_published: !sections.is_empty() && sections.iter().all(|board| board.is_published),
            rows: totals,
        });
        Self {
            ranking,
            has_published: sections.iter().any(|section| section.is_published),
            sections,
        }
    }

    pub fn solver_name(&self, row: &GapRow) -> &'a str {
        &self.ranking.standings[row.solver].entrant.label
    }

    /// How to read the table.
    pub fn notes(&self) -> Vec<String> {
        let is_all_published = self.sections.iter().all(|section| section.is_published);
        let reference = if is_all_published {
            "the published score"
        } else if self.has_published {
            "the published score, or where marked † than the best here"
        } else {
            "the best here"
        };
        let mut notes = vec![
            format!("A gap is the percentage by which a score is worse than {reference}."),
            "Totals are means over the boards.".to_owned(),
        ];
        let mut rows = self.sections.iter().flat_map(|section| &section.rows);
        if rows.any(|row| row.solved < row.runs || row.mean.is_none()) {
            notes.push(
                "Scores leave out failed runs. A solver that lacks a score on any board has no totals."
                    .to_owned(),
            );
        }
        notes.extend(self.ranking.left_out_notes());
        notes
    }

    /// The figures of a section's rows for people, under [`TITLES`].
    pub fn cells(&self, section: &GapSection<'_>) -> Vec<[String; 7]> {
        let rows = section.rows.iter();
        let means = Precision::of_scores(rows.clone().filter_map(|row| row.mean));
        let bests: Vec<f64> = rows
            .clone()
            .flat_map(|row| [row.best, row.best_known])
            .flatten()
            .collect();
        let bests = if bests.iter().all(|score| score.fract() == 0.0) {
            Precision::fixed(0)
        } else {
            Precision::of_scores(bests)
        };
        let is_marked = !section.is_published && self.has_published;
        let mark = if is_marked { "†" } else { "" };
        let of_row = |row: &GapRow| {
            [
                row.runs.to_string(),
                row.solved.to_string(),
                means.show_or_dash(row.mean),
                bests.show_or_dash(row.best),
                format!("{mark}{}", bests.show_or_dash(row.best_known)),
                show_gap(row.mean_gap),
                show_gap(row.best_gap),
            ]
        };
        rows.map(of_row).collect()
    }

    fn for_people(&self) -> Table {
        let mut columns = vec![("board", Align::Name), ("solver", Align::Name)];
        columns.extend(TITLES.map(|title| (title, Align::Right)));
        let mut table = Table::new(columns);
        for section in &self.sections {
            let style = match section.board {
                Some(_) => Style::new(),
                None => Style::new().bold(),
            };
            for (row, figures) in section.rows.iter().zip(self.cells(section)) {
                let mut cells = vec![section.name().to_owned(), self.solver_name(row).to_owned()];
                cells.extend(figures);
                table.add(style, cells);
            }
        }
        table
    }
}

impl<'a> GapSection<'a> {
    pub fn name(&self) -> &'a str {
        self.board.map_or(TOTAL, |board| &board.name)
    }
}

impl GapRow {
    fn new(report: &Report<'_>, solver: usize, runs: BoardRuns<'_, '_>) -> Self {
        let goal = runs.first().board.game.goal;
        let best_known = report.facts.best_known(runs.first());
        let gap = |score: Option<f64>| gap_in_percent(goal, score?, best_known?);
        let mean = runs.score().mean;
        Self {
            solver,
            runs: runs.0.len(),
            solved: runs.solved(),
            mean,
            best: runs.best(),
            best_known,
            mean_gap: gap(mean),
            best_gap: gap(runs.best()),
        }
    }

    /// A mean that lacked a board could not be set against the other solvers', so there is none.
    fn total(solver: usize, standing: &Standing<'_>, rows: &[Self]) -> Self {
        let over_all = |figure: fn(&Self) -> Option<f64>| {
            let figures: Vec<f64> = rows.iter().map(figure).collect::<Option<_>>()?;
            standing.place.and(mean(figures.into_iter()))
        };
        Self {
            solver,
            runs: rows.iter().map(|row| row.runs).sum(),
            solved: rows.iter().map(|row| row.solved).sum(),
            mean: over_all(|row| row.mean),
            best: over_all(|row| row.best),
            best_known: over_all(|row| row.best_known),
            mean_gap: over_all(|row| row.mean_gap),
            best_gap: over_all(|row| row.best_gap),
        }
    }
}

/// "1.25%". Only a score that equals the best known reads 0.00%.
fn show_gap(gap: Option<f64>) -> String {
    const MOST_ADDED_DECIMALS: usize = 8;
    gap.map_or("-".to_owned(), |gap| {
        let precision = Precision::fixed(2).showing(gap.abs(), 1, MOST_ADDED_DECIMALS);
        format!("{}%", precision.show(gap))
    })
}

/// The notes below a table.
fn notes<'a>(report: &Report<'a>, table: &GapTable<'_, 'a>) -> Vec<String> {
    let mut notes = table.notes();
    notes.extend(report.beaten_notes(table.ranking));
    notes
}

/// `out` must strip colour where it is not wanted.
pub fn write_table(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    for ranking in &report.rankings {
        let table = GapTable::new(report, ranking);
        writeln!(out, "{}", plain(&ranking.title()))?;
        write!(out, "{}", table.for_people().render())?;
        for note in notes(report, &table) {
            writeln!(out, "{}", plain(&note))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

pub fn write_markdown(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    for ranking in &report.rankings {
        let table = GapTable::new(report, ranking);
        writeln!(out, "## {}\n", markdown::escape(&ranking.title()))?;
        markdown::write_table(&table.for_people(), out)?;
        writeln!(
            out,
            "{}\n",
            markdown::escape(&notes(report, &table).join(" "))
        )?;
    }
    Ok(())
}

pub fn write_csv(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    writer.write_record(CSV_TITLES.split(','))?;
    for ranking in &report.rankings {
        let table = GapTable::new(report, ranking);
        let conditions = wording::command_line(super::flags(&ranking.conditions));
        let hashes = [ranking.game.version, ranking.conditions.outside];
        let [game_version, outside] =
            hashes.map(|hash| hash.map(|hash| hash.to_string()).unwrap_or_default());
        for section in &table.sections {
            let source = if section.is_published {
                "published"
            } else if section.board.is_none() && table.has_published {
                "mixed"
            } else {
                "here"
            };
            for row in &section.rows {
                writer.write_record([
                    csv::text(section.name()),
                    csv::text(table.solver_name(row)),
                    row.runs.to_string(),
                    row.solved.to_string(),
                    csv::number(row.mean),
                    csv::number(row.best),
                    csv::number(row.best_known),
                    csv::number(row.mean_gap),
                    csv::number(row.best_gap),
                    source.to_owned(),
                    csv::text(ranking.set),
                    csv::text(&conditions),
                    game_version.clone(),
                    outside.clone(),
                ])?;
            }
        }
    }
    Ok(out.write_all(&writer.into_inner()?)?)
}
