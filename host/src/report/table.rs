//! Rows of text in aligned columns, for a terminal.

use std::fmt::Write;

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::text::wording;

/// The width that terminal output keeps to.
pub const WIDTH: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
    /// Left, and shortened in the middle if the table would be too wide.
    Name,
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

    pub fn render(&self) -> String {
        let plain = |cells: &[String]| cells.iter().map(|cell| wording::plain(cell)).collect();
        let rows = Vec::from_iter(self.rows.iter().map(|(style, it)| (*style, plain(it))));
        let (widths, gap) = self.widths(&rows);

        let mut text = String::new();
        for (style, cells) in &rows {
            let cells = cells.iter().zip(&widths).zip(&self.columns);
            let cells: Vec<String> = cells
                .map(|((cell, &width), align)| fit(cell, width, *align))
                .collect();
            let _ = writeln!(text, "{style}{}{style:#}", cells.join(gap).trim_end());
        }
        text
    }

    /// The columns' widths and the gap between them, which narrows before any name is shortened.
    fn widths(&self, rows: &[(Style, Vec<String>)]) -> (Vec<usize>, &'static str) {
        const NARROWEST_NAME: usize = 12;
        let widest = |column: usize| {
            rows.iter()
                .map(|(_, row)| row[column].width())
                .max()
                .unwrap_or(0)
        };
        let mut widths: Vec<usize> = (0..self.columns.len()).map(widest).collect();
        let fits = |widths: &[usize], gap: &str| {
            widths.iter().sum::<usize>() + gap.len() * (widths.len() - 1) <= WIDTH
        };
        let gap = if fits(&widths, "  ") { "  " } else { " " };
        while !fits(&widths, gap) {
            let names = widths
                .iter_mut()
                .zip(&self.columns)
                .filter(|(_, it)| **it == Align::Name);
            match names.map(|(width, _)| width).max() {
                Some(width) if *width > NARROWEST_NAME => *width = (*width - 1).min(WIDTH),
                _ => break,
            }
        }
        (widths, gap)
    }
}

fn fit(cell: &str, width: usize, align: Align) -> String {
    let mut cell = cell.to_owned();
    if cell.width() > width {
        // The end of a name is what tells versions, files and parameters apart.
        let head: String = within(cell.chars(), (width - 1) / 3).collect();
        let room = (width - 1).saturating_sub(head.width());
        let tail: Vec<char> = within(cell.chars().rev(), room).collect();
        cell = format!("{head}…{}", tail.iter().rev().collect::<String>());
    }
    let padding = " ".repeat(width.saturating_sub(cell.width()));
    if align == Align::Right {
        padding + &cell
    } else {
        cell + &padding
    }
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
            Vec::from_iter(row.split(' ').map(String::from)),
        );
        assert_eq!(table.render().lines().last(), Some(row));
    }
}
