//! Reads a game's `best_known` file: rows of a board's name and its published score, as papers,
//! instance libraries and spreadsheets keep them.

mod number;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::programs::ProgramGame;
use boardbench_model::board::canonical_name;
use boardbench_model::published::PublishedScores;
use boardbench_model::text::{self, Line, Text, wording};
use number::Notation;

/// The most lines of title and header above the first score.
const MOST_HEADINGS: usize = 6;
/// What a header may call the column of scores. An earlier word is preferred.
const SCORE_TITLES: [&str; 9] = [
    "best",
    "bks",
    "opt",
    "ub",
    "score",
    "value",
    "cost",
    "objective",
    "length",
];
/// Words that show a title to be of something else than a score, as in `time_to_best`.
const OTHER_TITLES: [&str; 8] = [
    "time",
    "year",
    "gap",
    "lb",
    "lower",
    "bound",
    "seconds",
    "iterations",
];
/// What a header may call the column of names, if that is not the first.
const NAME_TITLES: [&str; 5] = ["board", "instance", "name", "file", "problem"];
/// What stands in the place of a score that nobody knows.
const UNKNOWN: [&str; 8] = ["", "-", "–", "—", "?", "na", "n/a", "unknown"];

/// What stands between the cells of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    /// This character separates the cells, which may be quoted as in CSV.
    Delimiter(u8),
    /// One mark between a name and a score. The name may hold it too.
    Mark(&'static str),
    Spaces,
}

/// If several fit a file, the earliest is taken.
const SEPARATORS: [Separator; 8] = [
    Separator::Delimiter(b'\t'),
    Separator::Delimiter(b';'),
    Separator::Delimiter(b'|'),
    Separator::Mark(": "),
    Separator::Delimiter(b','),
    Separator::Mark("="),
    Separator::Spaces,
    Separator::Mark(":"),
];

struct Row {
    line: usize,
    cells: Vec<String>,
}

/// The indices of the two cells that matter in each row.
struct ScoreColumns {
    name: usize,
    score: usize,
}

/// The file of published scores that a game names, if it names one.
pub(crate) fn path_of(game: &ProgramGame) -> Option<PathBuf> {
    let listed = game.settings.best_known.as_ref()?;
    Some(text::listed_path(&game.file.with_file_name(""), listed))
}

/// The scores in the file that a game names. A game that names none has none.
pub fn read(game: &ProgramGame) -> Result<PublishedScores> {
    let Some(path) = path_of(game) else {
        return Ok(PublishedScores::default());
    };
    let file = Text::read(&path, text::MAX_FILE);
    parse(&file.with_context(|| format!("{}: best_known", game.file.display()))?)
}

/// Refuses a row that could mean two boards, and names the boards that a game's file lacks.
pub fn check_boards(
    game: &ProgramGame,
    scores: &PublishedScores,
    boards: impl Iterator<Item = String>,
) -> Result<()> {
    const MOST_NAMED: usize = 10;
    let Some(file) = &game.settings.best_known else {
        return Ok(());
    };
    let mut unlisted = Vec::new();
    let mut board_of_row: HashMap<&str, String> = HashMap::new();
    for board in boards {
        let Some((row, _)) = scores.row_of(&board) else {
            unlisted.push(board);
            continue;
        };
        let name = canonical_name(&board);
        let first = board_of_row.entry(row).or_insert_with(|| name.to_owned());
        // The same file may be named from two folders.
        let is_same = |one: &str, other: &str| one.ends_with(&format!("/{other}"));
        ensure!(
            first == name || is_same(first, name) || is_same(name, first),
            "{file}: '{row}' could mean both {first} and {name}; give each a row with more of its name"
        );
    }
    let boards = wording::first_few(unlisted, MOST_NAMED);
    if !boards.is_empty() {
        let warning = format!("{file} has no score for {boards}, so the best here stands in");
        log::warn!("{}", wording::plain(&warning));
    }
    Ok(())
}

pub fn parse(file: &Text) -> Result<PublishedScores> {
    let is_rule = |line: &Line<'_>| !line.text.chars().any(char::is_alphanumeric);
    let lines: Vec<Line<'_>> = file.lines().filter(|line| !is_rule(line)).collect();
    let separator = Separator::of(&lines);
    let split = |line: &Line<'_>| Row {
        line: line.number,
        cells: separator.split(line.text),
    };
    let rows: Vec<Row> = lines.iter().map(split).collect();
    let Some(first) = first_score(&rows) else {
        bail!(
            "{}: there are no scores here; write a board's name and its score on each line, as in \
             a280,2579",
            file.name()
        );
    };
    // A row below the header is no title, even if its score is unknown or mistyped.
    let width = rows[first].width();
    let is_header = |row: &Row| row.width() == width && row.names_scores();
    let first = rows[..first]
        .iter()
        .rposition(is_header)
        .map_or(first, |header| header + 1);
    let (headings, rows) = rows.split_at(first);
    // A title of several words can be split into more cells than the rows have.
    let header = headings
        .last()
        .filter(|header| rows.iter().any(|row| row.width() == header.width()));
    if let Some(header) = header {
        if let Some(cell) = header.cells.iter().find(|cell| is_mistyped_score(cell)) {
            return Err(file.error(header.line, format!("'{cell}' is not a number")));
        }
        let has_more_numbers = |row: &&Row| {
            let mut beyond = row.cells.iter().skip(header.width());
            beyond.any(|cell| number::resembles(cell))
        };
        if let Some(row) = rows.iter().find(has_more_numbers) {
            let cause = "this row has more cells than the header; write numbers without commas";
            return Err(file.error(row.line, cause));
        }
    }
    let columns =
        ScoreColumns::find(header, rows).map_err(|cause| file.error(rows[0].line, cause))?;
    let written = rows.iter().map(|row| row.cell(columns.score));
    let notation = Notation::of(written, separator == Separator::Delimiter(b';'));

    let mut scores = PublishedScores::default();
    for row in rows {
        // Joining two files repeats their title and header.
        if headings.iter().any(|heading| heading.cells == row.cells) {
            continue;
        }
        add_row(&mut scores, row, &columns, notation)
            .map_err(|cause| file.error(row.line, cause))?;
    }
    Ok(scores)
}

/// The index of the first row that is neither a title nor a header.
fn first_score(rows: &[Row]) -> Option<usize> {
    let is_title = |index: usize| {
        // A title with a year in it has more words than the rows below it have cells.
        let widest = rows[index + 1..].iter().map(Row::width).max();
        let words = rows[index]
            .cells
            .iter()
            .filter(|cell| !number::resembles(cell));
        widest.is_some_and(|widest| rows[index].width() > widest)
            && words.count() > 2
            && number::resembles(rows[index].cell(rows[index].width() - 1))
    };
    (0..rows.len().min(MOST_HEADINGS + 1))
        .find(|&index| rows[index].has_number() && !is_title(index))
}

/// Whether a cell that is no number starts like one, so that its row is no header.
fn is_mistyped_score(cell: &str) -> bool {
    cell.starts_with(|first: char| first.is_ascii_digit())
}

fn add_row(
    scores: &mut PublishedScores,
    row: &Row,
    columns: &ScoreColumns,
    notation: Notation,
) -> Result<()> {
    let name = row.cell(columns.name);
    let written = row.cell(columns.score);
    let shown = wording::excerpt(name, 60);
    ensure!(
        row.cells.len() > columns.score,
        "'{shown}' has no score; start a remark with #"
    );
    if UNKNOWN.contains(&written.to_lowercase().as_str()) {
        return Ok(());
    }
    ensure!(!name.is_empty(), "this score has no board's name");
    let score = notation.read(written)?;
    match scores.insert(name, score) {
        Some(earlier) if earlier != score => {
            bail!("{shown} is given both {earlier} and {score}; keep one")
        }
        _ => Ok(()),
    }
}

impl Separator {
    /// The first separator that finds a name and a number in most of a file's first lines.
    fn of(lines: &[Line<'_>]) -> Self {
        const SAMPLED_LINES: usize = 100;
        let fitting_lines = |separator: &Self| {
            let rows = lines.iter().take(SAMPLED_LINES).map(|line| Row {
                line: line.number,
                cells: separator.split(line.text),
            });
            rows.filter(Row::has_number).count()
        };
        let counts = SEPARATORS.map(|separator| fitting_lines(&separator));
        let most = counts.into_iter().max().unwrap_or(0);
        // A later separator may fit a few more lines, as spaces fit a title with a year in it.
        let first = counts.iter().position(|&count| 2 * count > most);
        SEPARATORS[first.unwrap_or(0)]
    }

    fn split(self, line: &str) -> Vec<String> {
        let cells = match self {
            Self::Delimiter(delimiter) => split_quoted(line, delimiter),
            Self::Mark(mark) => match line.rsplit_once(mark) {
                Some((name, score)) => vec![name.to_owned(), score.to_owned()],
                None => vec![line.to_owned()],
            },
            Self::Spaces => line.split_whitespace().map(str::to_owned).collect(),
        };
        let is_padding = |character: char| {
            character.is_whitespace() || matches!(character, '"' | '\'' | '\u{feff}' | '\u{200b}')
        };
        let trimmed = cells.iter().map(|cell| cell.trim_matches(is_padding));
        trimmed.map(str::to_owned).collect()
    }
}

fn split_quoted(line: &str, delimiter: u8) -> Vec<String> {
    if !line.contains('"') {
        let cells = line.split(char::from(delimiter));
        return cells.map(str::to_owned).collect();
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter)
        .from_reader(line.as_bytes());
    let record = reader.records().flatten().next().unwrap_or_default();
    record.iter().map(str::to_owned).collect()
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The number of cells up to the last that is filled.
    fn width(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// Whether any cell after the first could be the title of a column of scores.
    fn names_scores(&self) -> bool {
        let mut titles = self.cells.iter().skip(1).map(|cell| cell.to_lowercase());
        titles.any(|title| {
            !title.starts_with('#') && SCORE_TITLES.iter().any(|word| title.contains(word))
        })
    }

    /// Whether the row could hold a board's name and its score: it has at least two filled cells, and
    /// a number among them.
    fn has_number(&self) -> bool {
        let mut filled = self.cells.iter().filter(|cell| !cell.is_empty());
        filled.clone().count() > 1 && filled.any(|cell| number::resembles(cell))
    }
}

/// The words of a column's title, in lower case.
fn words_of(title: &str) -> impl Iterator<Item = String> {
    title
        .split(|character: char| !character.is_alphanumeric())
        .map(str::to_lowercase)
}

impl ScoreColumns {
    /// Goes by the header's titles. Without those, only one column beside the names may have numbers.
    fn find(header: Option<&Row>, rows: &[Row]) -> Result<Self> {
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let any_cell =
            |column: usize, test: fn(&str) -> bool| rows.iter().any(|row| test(row.cell(column)));
        let title = |column: usize| header.map_or("", |header| header.cell(column));
        let titled = |columns: &[usize], words: &[&str]| {
            words.iter().find_map(|word| {
                let has_word =
                    |column: &usize| words_of(title(*column)).any(|own| own.starts_with(word));
                let found: Vec<usize> = columns.iter().copied().filter(has_word).collect();
                (!found.is_empty()).then_some(found)
            })
        };
        let filled: Vec<usize> = (0..width)
            .filter(|&column| any_cell(column, |cell| !cell.is_empty()))
            .collect();
        let name = titled(&filled, &NAME_TITLES).map_or(filled[0], |found| found[0]);
        let mut numeric = filled;
        numeric.retain(|&column| column != name && any_cell(column, number::resembles));
        let mut plausible = numeric.clone();
        plausible
            .retain(|&column| !words_of(title(column)).any(|word| OTHER_TITLES.contains(&&*word)));
        match titled(&plausible, &SCORE_TITLES).unwrap_or(numeric)[..] {
            [score] => Ok(Self { name, score }),
            [] => bail!("no score follows the board's name"),
            _ => bail!(
                "several columns could hold the score; put a header above them that calls one \
                 best, and write numbers without commas"
            ),
        }
    }
}
