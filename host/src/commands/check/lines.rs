//! The lines that `check` prints.

use anstyle::{AnsiColor, Style};
use anyhow::Result;

use crate::commands::output::to_stdout;
use boardbench_model::outcome::Outcome;
use boardbench_model::text::wording;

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
