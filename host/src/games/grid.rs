//! Reads the rows of a board file, however they were typed, and says where a fault is.

use anyhow::{Result, anyhow};
use boardbench_plugin_api::BoardError;

use super::{Game, Layout};
use crate::text::{self, Line, Text};
use crate::wording;

/// Far more lines than any game's board has.
const MAX_LINES: usize = 4096;

/// The lines of a board file.
pub fn lines(file: &Text) -> Result<Vec<Line<'_>>> {
    let lines: Vec<Line<'_>> = file.lines().take(MAX_LINES + 1).collect();
    match lines.get(MAX_LINES) {
        Some(line) => Err(file.error(line.number, format!("no board has over {MAX_LINES} lines"))),
        None => Ok(lines),
    }
}

/// Drops a first line of prose. A row with a typing error is as long as the next, and stays.
pub fn without_title<'a, 'b>(game: &dyn Game, lines: &'a [Line<'b>]) -> &'a [Line<'b>] {
    let [first, second, ..] = lines else {
        return lines;
    };
    let length = cells(first).count();
    let foreign = cells(first)
        .filter(|&(_, cell)| !game.is_cell(cell))
        .count();
    let is_prose = foreign * 2 > length || (foreign > 1 && length != cells(second).count());
    let is_title = is_prose && text::lone_number(first.text).is_none();
    &lines[usize::from(is_title)..]
}

/// The board that these rows and numbers make, checked by the game.
pub fn layout(game: &dyn Game, file: &Text, rows: &[Line<'_>], numbers: &[i64]) -> Result<Layout> {
    let Some(first) = rows.first() else {
        return Err(anyhow!("{}: the board has no rows", file.name()));
    };
    let width = cells(first).count();
    let mut letters = Vec::new();
    for row in rows {
        if let Some((column, cell)) = cells(row).find(|(_, cell)| !cell.is_ascii()) {
            let cause = format!("{cell:?} is not a cell of a {} board", game.name());
            return Err(file.error_at(row.number, column, cause));
        }
        let length = cells(row).count();
        if length != width {
            let (found, line) = (wording::count(length, "cell"), first.number);
            let cause = format!("this row has {found}, but the row on line {line} has {width}");
            return Err(file.error(row.number, cause));
        }
        letters.extend(cells(row).map(|(_, cell)| cell as u8));
    }
    let layout = Layout::new(width, &letters, numbers);
    match game.start(&layout) {
        Ok(_) => Ok(layout),
        Err(error) => Err(locate(&error, file, rows, width)),
    }
}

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
