//! Rows of text in aligned columns, for a terminal.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Bound;

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use boardbench_model::text::wording;

/// The width that text keeps to, where no terminal says otherwise.
pub const WIDTH: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
    /// Left, and shortened if the table would be too wide for a terminal.
    Name,
    /// Left and last. It takes no room from the others, and may run on to the next line.
    Remark,
}

pub struct Table {
    pub columns: Vec<Align>,
    /// The titles come first. Cells hold users' text as it is; each form escapes it in its own way.
    pub rows: Vec<(Style, Vec<String>)>,
}

impl Table {
    pub fn new<'a>(columns: impl Into<Vec<(&'a str, Align)>>) -> Self {
        let owned = |(title, align): (&str, Align)| (title.to_owned(), align);
        let (titles, columns) = columns.into().into_iter().map(owned).unzip();
        let rows = vec![(Style::new().dimmed(), titles)];
        Self { columns, rows }
    }

    pub fn add(&mut self, style: Style, cells: impl Into<Vec<String>>) {
        self.rows.push((style, cells.into()));
    }

    /// For stdout. Unless that is a terminal, no name is shortened.
    pub fn render(&self) -> String {
        let terminal = Some(console::Term::stdout()).filter(console::Term::is_term);
        let columns =
            terminal.map(|terminal| terminal.size_checked().map_or(WIDTH, |size| size.1.into()));
        self.render_within(columns)
    }

    fn render_within(&self, room: Option<usize>) -> String {
        let plain = |cells: &[String]| cells.iter().map(|cell| wording::plain(cell)).collect();
        let rows: Vec<(Style, Vec<String>)> = self
            .rows
            .iter()
            .map(|(style, cells)| (*style, plain(cells)))
            .collect();
        let (widths, gap) = self.widths(&rows, room);
        let column = |index: usize| rows[1..].iter().map(|(_, cells)| &*cells[index]).collect();
        let columns: Vec<BTreeSet<&str>> = (0..widths.len()).map(column).collect();

        let mut text = String::new();
        for (style, cells) in &rows {
            let cells = cells.iter().zip(&widths).zip(&self.columns).zip(&columns);
            let cells: Vec<String> = cells
                .map(|(((cell, &width), align), column)| fit(cell, width, *align, column))
                .collect();
            let _ = writeln!(text, "{style}{}{style:#}", cells.join(gap).trim_end());
        }
        text
    }

    /// The columns' widths and the gap between them, which narrows before any name is shortened.
    fn widths(
        &self,
        rows: &[(Style, Vec<String>)],
        room: Option<usize>,
    ) -> (Vec<usize>, &'static str) {
        const NARROWEST_NAME: usize = 12;
        let widest = |column: usize| {
            rows.iter()
                .filter(|_| self.columns[column] != Align::Remark)
                .map(|(_, row)| row[column].width())
                .max()
                .unwrap_or(0)
        };
        let mut widths: Vec<usize> = (0..self.columns.len()).map(widest).collect();
        let fits = |widths: &[usize], gap: &str| {
            widths.iter().sum::<usize>() + gap.len() * (widths.len() - 1) <= room.unwrap_or(WIDTH)
        };
        let gap = if fits(&widths, "  ") { "  " } else { " " };
        while let Some(room) = room.filter(|_| !fits(&widths, gap)) {
            let names = widths
                .iter_mut()
                .zip(&self.columns)
                .filter(|(_, align)| **align == Align::Name);
            match names.map(|(width, _)| width).max() {
                Some(width) if *width > NARROWEST_NAME => {
                    *width = (*width - 1).min(room.max(NARROWEST_NAME))
                }
                _ => break,
            }
        }
        (widths, gap)
    }
}

fn fit(cell: &str, width: usize, align: Align, column: &BTreeSet<&str>) -> String {
    let cell = if align == Align::Name && cell.width() > width {
        shorten(cell, width, column)
    } else {
        cell.to_owned()
    };
    let padding = " ".repeat(width.saturating_sub(cell.width()));
    if align == Align::Right {
        padding + &cell
    } else {
        cell + &padding
    }
}

/// Keeps a name's start, and the place where it first differs from the most similar in its column.
fn shorten(name: &str, width: usize, column: &BTreeSet<&str>) -> String {
    let before = column
        .range::<str, _>((Bound::Unbounded, Bound::Excluded(name)))
        .next_back();
    let after = column
        .range::<str, _>((Bound::Excluded(name), Bound::Unbounded))
        .next();
    let shared = |other: &&str| {
        let pairs = name.chars().zip(other.chars());
        pairs
            .take_while(|(a, b)| a == b)
            .map(|(character, _)| character.len_utf8())
            .sum::<usize>()
    };
    let (same, rest) = name.split_at(
        before
            .into_iter()
            .chain(after)
            .map(shared)
            .max()
            .unwrap_or(0),
    );
    let start = |text: &str, width| within(text.chars(), width).collect::<String>();
    if same.width() + 2 < width {
        return start(name, width - 1) + "…";
    }
    let head = start(name, (width - 1) / 3);
    let room = (width - 1).saturating_sub(head.width());
    if rest.width() > room {
        return format!("{head}…{}…", start(rest, room.saturating_sub(1)));
    }
    let tail: Vec<char> = within(name.chars().rev(), room).collect();
    format!("{head}…{}", tail.iter().rev().collect::<String>())
}

fn within(characters: impl Iterator<Item = char>, width: usize) -> impl Iterator<Item = char> {
    characters.scan(0, move |used, character| {
        *used += character.width().unwrap_or(0);
        (*used <= width).then_some(character)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowded_row_gives_up_its_gaps_before_its_name() {
        let row = "1 crystal-anneal 10000/10000 12345.6 0.9876 0.0012 1234.5 500ms eliminated";
        let mut table = Table::new([("", Align::Name); 9]);
        table.add(
            Style::new(),
            row.split(' ').map(String::from).collect::<Vec<_>>(),
        );
        assert_eq!(table.render_within(Some(WIDTH)).lines().last(), Some(row));
    }

    #[test]
    fn names_keep_what_differs_and_are_whole_where_there_is_room() {
        let names = [
            "Anna Berg_41_assignsubmission_file_",
            "Anna Berg_42_assignsubmission_file_",
            "csolver (a long way in, Bo_assignsubmission_file_.so)",
            "csolver (a long way in, Cy_assignsubmission_file_.so)",
            "the-very-same-solver[width=16]",
            "the-very-same-solver[width=32]",
        ];
        let mut table = Table::new([("", Align::Name)]);
        names
            .iter()
            .for_each(|name| table.add(Style::new(), [name.to_string()]));
        let rows = |room| {
            table
                .render_within(room)
                .lines()
                .skip(1)
                .map(String::from)
                .collect::<Vec<_>>()
        };
        assert_eq!(rows(None), names);
        assert_eq!(rows(Some(200)), names);
        let short = [
            "Anna Berg_41_as…",
            "Anna Berg_42_as…",
            "csolv…Bo_assign…",
            "csolv…Cy_assign…",
            "the-v…[width=16]",
            "the-v…[width=32]",
        ];
        assert_eq!(rows(Some(16)), short);
    }
}
