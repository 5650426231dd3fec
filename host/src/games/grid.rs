//! Reads the rows of a board file, however they were typed, and says where a fault is.

use anyhow::{Result, anyhow};
use boardbench_plugin_api::BoardError;

use super::{Game, Layout};
use crate::text::wording;
use crate::text::{self, Line, Text};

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

/// Reads a board under any title. What comes before a whole board is a title if it can be one at
/// all. When there is no whole board, the fault is sought after what is clearly prose.
pub fn read(game: &dyn Game, file: &Text, lines: &[Line<'_>]) -> Result<Layout> {
    let pairs = || lines.windows(2).take(text::MAX_TITLE_LINES);
    let count = |least| {
        let titles = pairs().take_while(|pair| likeness_to_title(game, pair[0], pair[1]) >= least);
        titles.count()
    };
    let whole = (0..=count(Title::Perhaps)).find_map(|n| game.read_board(file, &lines[n..]).ok());
    whole.map_or_else(
        || game.read_board(file, &lines[count(Title::Clearly)..]),
        Ok,
    )
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Title {
    No,
    Perhaps,
    Clearly,
}

/// A row with a typing error is as long as the next, or has just one stray character.
fn likeness_to_title(game: &dyn Game, line: Line<'_>, next: Line<'_>) -> Title {
    if text::lone_number(line.text).is_some() {
        return Title::No;
    }
    let length = cells(&line).count();
    let foreign = cells(&line)
        .filter(|&(_, cell)| !game.is_cell(cell))
        .count();
    match (foreign, length == cells(&next).count()) {
        _ if foreign * 2 > length => Title::Clearly,
        (0, _) | (1, true) => Title::No,
        (1, false) | (_, true) => Title::Perhaps,
        (_, false) => Title::Clearly,
    }
}

/// The board that these rows and numbers make, checked by the game.
pub fn layout(game: &dyn Game, file: &Text, rows: &[Line<'_>], numbers: &[i64]) -> Result<Layout> {
    let Some(first) = rows.first() else {
        return Err(anyhow!("{}: the board has no rows", file.name()));
    };
    let width = cells(first).count();
    let mut letters = Vec::with_capacity(rows.iter().map(|row| row.text.len()).sum());
    for row in rows {
        // Most rows are just their cells, and a set may have thousands of files.
        if row.text.len() == width && text::is_one_plain_word(row.text) {
            letters.extend(row.text.bytes().map(|byte| byte.to_ascii_uppercase()));
            continue;
        }
        let length = cells(row).count();
        // In a row of the right length the game has better words for a wrong letter.
        let is_stray = |cell: char| !cell.is_ascii() || (length != width && !game.is_cell(cell));
        if let Some((column, cell)) = cells(row).find(|&(_, cell)| is_stray(cell)) {
            let cause = format!("{cell:?} is not a cell of a {} board", game.name());
            return Err(file.error_at(row.number, column, cause));
        }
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
