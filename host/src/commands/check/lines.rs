//! The lines that `check` prints.

use std::path::Path;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use boardbench_package::place;

use crate::commands::output::to_stdout;
use boardbench_model::outcome::Outcome;
use boardbench_model::text::wording;

/// How many of a package's files are listed by name.
const MAX_FILES_LISTED: usize = 200;
/// The width of a row of files' names, in bytes.
const FILES_WIDTH: usize = 60;

/// The word that opens a line.
pub type Label = (&'static str, Style);

pub const OK: Label = ("ok", AnsiColor::Green.on_default());
pub const WARN: Label = ("warn", AnsiColor::Yellow.on_default());
pub const FAIL: Label = ("FAIL", AnsiColor::Red.on_default().bold());
pub const SKIP: Label = ("skip", Style::new().dimmed());

pub fn line((word, style): Label, name: &str, text: &str) -> Result<()> {
    let name = wording::plain(name);
    let text = wording::plain_lines(text).replace('\n', "\n      ");
    to_stdout(|out| {
        Ok(writeln!(
            out,
            "{style}{word:<4}{style:#}  {name:<13}  {text}"
        )?)
    })
}

/// "score 12.50 in 3 ms"
pub fn figures(outcome: &Outcome) -> String {
    let score = outcome.score().unwrap_or_default();
    let places = if score.fract() == 0.0 { 0 } else { 2 };
    format!("score {score:.places$} in {}", wording::time(outcome.time))
}

/// Lists the files that a solver or a game plays with, if it has any.
pub fn files<'a>(places: impl Iterator<Item = &'a Path>) -> Result<()> {
    let places: Vec<String> = places.map(place::spell).collect();
    let mut rows: Vec<String> = Vec::new();
    for place in places.iter().take(MAX_FILES_LISTED) {
        match rows.last_mut() {
            Some(row) if row.len() + place.len() < FILES_WIDTH => *row += &format!("  {place}"),
            _ => rows.push(place.clone()),
        }
    }
    if places.len() > MAX_FILES_LISTED {
        rows.push(format!("and {} more", places.len() - MAX_FILES_LISTED));
    }
    if rows.is_empty() {
        return Ok(());
    }
    line(OK, "files", &rows.join("\n"))
}
