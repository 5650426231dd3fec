//! The report as Markdown.

use std::io::{self, Write};

use super::table::{Align, Table};
use super::{Report, details, rows};
use boardbench_model::text::wording::plain;

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    for ranking in &report.rankings {
        writeln!(out, "## {}\n", escape(&ranking.title()))?;
        write_table(&rows::ranking_table(ranking), out)?;
        write_paragraphs(&ranking.notes(), out)?;
        for table in details::tables(report, ranking) {
            write_table(&table, out)?;
        }
        write_paragraphs(&details::notes(report, ranking), out)?;
        for standing in &ranking.standings {
            let (lines, rest) = rows::failures(report, standing, &standing.entrant.label);
            if lines.is_empty() {
                continue;
            }
            for line in lines {
                let subject = escape(&line.subject);
                let detail = escape(&line.failure.to_string());
                let verdict = line.failure.verdict;
                writeln!(
                    out,
                    "- **{verdict}** of {subject}: {detail}\n  {}",
                    code(&line.command)
                )?;
            }
            writeln!(out)?;
            write_paragraphs(rest.as_slice(), out)?;
        }
    }
    write_paragraphs(&report.notes(), out)
}

fn write_paragraphs(paragraphs: &[String], out: &mut dyn Write) -> io::Result<()> {
    paragraphs
        .iter()
        .try_for_each(|paragraph| writeln!(out, "{}\n", escape(paragraph)))
}

pub(super) fn write_table(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let mut row = |cells: Vec<String>| writeln!(out, "| {} |", cells.join(" | "));
    row(table.rows[0]
        .1
        .iter()
        .map(|title| escape_title(title))
        .collect())?;
    let rule = |&align| if align == Align::Right { "--:" } else { ":--" }.to_owned();
    row(table.columns.iter().map(rule).collect())?;
    for (_, cells) in &table.rows[1..] {
        row(cells.iter().map(|cell| escape(cell)).collect())?;
    }
    writeln!(out)
}

/// A counter's name is users' text, and the place's title is not.
fn escape_title(title: &str) -> String {
    match title {
        "#" => title.to_owned(),
        _ => escape(title),
    }
}

/// Keeps text from becoming markup or a tag, in any dialect.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in plain(text).chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '!' => {
                escaped.extend(['\\', character]);
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A code span, unless a careless renderer could find a tag or an end of the span in it.
fn code(text: &str) -> String {
    if text.contains(['`', '<']) {
        escape(text)
    } else {
        format!("`{}`", plain(text))
    }
}
