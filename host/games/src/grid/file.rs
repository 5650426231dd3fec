//! Reads the rows of a board file, however they were typed, and says where an error is.

use anyhow::{Result, anyhow, ensure};
use boardbench_plugin_api::BoardError;

use super::{Grid, Layout, Rules};
use boardbench_model::text::wording;
use boardbench_model::text::{self, Line, Text};

/// The most lines in a board file, which is far more than any game's board has.
const MAX_LINES: usize = 4096;

/// Reads a board of any of `games`. If none accepts it, the error is that of the game whose cells
/// make up most of the file.
pub fn recognise(games: Vec<&'static dyn Rules>, file: &Text) -> Result<Grid> {
    let lines: Vec<Line<'_>> = file.lines().take(MAX_LINES + 1).collect();
    if let Some(line) = lines.get(MAX_LINES) {
        return Err(file.error(line.number, format!("no board has over {MAX_LINES} lines")));
    }
    ensure!(
        !lines.is_empty(),
        "{}: the file holds no board",
        file.name()
    );
    let mut errors = Vec::new();
    for rules in games {
        match read(rules, file, &lines) {
            Ok(layout) => return Ok(Grid { rules, layout }),
            Err(error) => errors.push((rules, error)),
        }
    }
    let unknown = file.error(lines[0].number, "this is not a board of any known game");
    let mut best = (0, unknown);
    for (rules, error) in errors {
        let characters = lines.iter().flat_map(|line| line.text.chars());
        let fit = characters
            .filter(|c| rules.is_cell(c.to_ascii_uppercase()))
            .count();
        if fit > best.0 {
            best = (fit, error);
        }
    }
    Err(best.1)
}

fn read(game: &dyn Rules, file: &Text, lines: &[Line<'_>]) -> Result<Layout> {
    let titles = text::count_titles(lines, |line, next| resembles_row(game, line, next));
    let read = game.read_board(file, &lines[titles..]);
    read.map_err(|error| match lines[..titles].last() {
        Some(title) => anyhow!("{error}; line {} was taken for a title", title.number),
        None => error,
    })
}

/// Whether a line is a row of the board and not a title. It may have one typing error, if it is as
/// long as the next line.
fn resembles_row(game: &dyn Rules, line: &Line<'_>, next: Option<&Line<'_>>) -> bool {
    let strays = cells(line).filter(|&(_, cell)| !game.is_cell(cell)).count();
    let is_as_long = || next.is_some_and(|next| cells(next).count() == cells(line).count());
    text::lone_number(line.text).is_some() || strays == 0 || (strays == 1 && is_as_long())
}

/// Builds a board from its rows and numbers, and has the game validate it. An error names its
/// place in `file`.
pub fn layout(game: &dyn Rules, file: &Text, rows: &[Line<'_>], numbers: &[i64]) -> Result<Layout> {
    let Some(first) = rows.first() else {
        return Err(anyhow!("{}: the board has no rows", file.name()));
    };
    let width = cells(first).count();
    let mut letters = Vec::with_capacity(width);
    for row in rows {
        let before = letters.len();
        cells(row).for_each(|(_, cell)| letters.push(u8::try_from(cell).unwrap_or(u8::MAX)));
        let length = letters.len() - before;
        if length == width && letters[before..].is_ascii() {
            continue;
        }
        // In a row of the right length, the game's own error for a wrong letter is clearer.
        let is_stray = |cell: char| !cell.is_ascii() || (length != width && !game.is_cell(cell));
        if let Some((column, cell)) = cells(row).find(|&(_, cell)| is_stray(cell)) {
            let cause = format!("{cell:?} is not a cell of a {} board", game.name());
            return Err(file.error_at(row.number, column, cause));
        }
        let found = wording::count(length, "cell");
        let line = first.number;
        let cause = format!("this row has {found}, but the row on line {line} has {width}");
        return Err(file.error(row.number, cause));
    }
    let layout = Layout::new(width, &letters, numbers);
    match game.start(&layout) {
        Ok(_) => Ok(layout),
        Err(error) => Err(locate(&error, file, rows, width)),
    }
}

/// Gives a game's error the line and column of the cell that it is about.
fn locate(error: &BoardError, file: &Text, rows: &[Line<'_>], width: usize) -> anyhow::Error {
    let place = error.cell().and_then(|index| {
        let row = rows.get(index / width)?;
        Some((row.number, cells(row).nth(index % width)?.0))
    });
    match place {
        Some((line, column)) => file.error_at(line, column, error),
        None => file.error(rows[0].number, error),
    }
}

/// A row's cells in upper case, each with its column.
fn cells<'a>(row: &Line<'a>) -> impl Iterator<Item = (usize, char)> + 'a {
    let characters = (1..).zip(row.text.chars());
    characters
        .filter(|&(_, character)| !text::is_separator(character))
        .map(|(column, character)| (column, character.to_ascii_uppercase()))
}
