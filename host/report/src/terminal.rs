//! The report as it appears in a terminal.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::failures::FailureLine;
use super::table::WIDTH;
use super::{Ranking, Report, Standing, details, rows};
use boardbench_model::outcome::{Failure, Verdict};
use boardbench_model::text::wording::{plain, plain_lines};

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const RED: Style = AnsiColor::Red.on_default();

/// `out` must strip colour where it is not wanted.
pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    for ranking in &report.rankings {
        writeln!(out, "{BOLD}{}{BOLD:#}", plain(&ranking.title()))?;
        write!(out, "{}", rows::ranking_table(ranking).render())?;
        for note in ranking.notes() {
            writeln!(out, "{DIM}{}{DIM:#}", plain(&note))?;
        }
        write_details(report, ranking, out)?;
        for standing in &ranking.standings {
            if standing
                .all_plays()
                .any(|play| play.outcome.result.is_err())
            {
                writeln!(out)?;
            }
            write_failures(report, standing, &standing.entrant.label, out)?;
        }
        writeln!(out)?;
    }
    report
        .notes()
        .iter()
        .try_for_each(|note| writeln!(out, "{}", plain(note)))
}

/// How a ranking's solvers stand against the best known, and their counters.
fn write_details<'a>(
    report: &Report<'a>,
    ranking: &Ranking<'a>,
    out: &mut dyn Write,
) -> io::Result<()> {
    for table in details::tables(report, ranking) {
        write!(out, "\n{}", table.render())?;
    }
    let notes = details::notes(report, ranking);
    notes
        .iter()
        .try_for_each(|note| writeln!(out, "{}", wrap(&plain(note))))
}

/// Breaks a list after its commas, where it is too wide.
fn wrap(list: &str) -> String {
    let mut lines = vec![String::new()];
    for item in list.split_inclusive(", ") {
        match lines.last_mut() {
            Some(line) if line.is_empty() || line.width() + item.width() <= WIDTH => *line += item,
            _ => lines.push(format!("    {item}")),
        }
    }
    let lines: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
    lines.join("\n")
}

/// The commonest causes of the failures of a solver that is called `label`.
pub(super) fn write_failures(
    report: &Report<'_>,
    standing: &Standing<'_>,
    label: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (lines, rest) = rows::failures(report, standing, label);
    lines.iter().try_for_each(|line| write_failure(line, out))?;
    rest.iter()
        .try_for_each(|rest| writeln!(out, "{}", plain(rest)))
}

pub(super) fn write_failure(line: &FailureLine<'_>, out: &mut dyn Write) -> io::Result<()> {
    write_cause(&line.subject, line.failure, out)?;
    for command in [&line.command].into_iter().chain(&line.debug_command) {
        writeln!(out, "    {DIM}{}{DIM:#}", plain(command))?;
    }
    Ok(())
}

pub(super) fn write_cause(subject: &str, failure: &Failure, out: &mut dyn Write) -> io::Result<()> {
    let verdict = failure.verdict;
    let detail = &failure.to_string();
    // A compiler's words keep their lines, indented so that none can pass for the report's own.
    let detail = match verdict {
        Verdict::LoadError => plain_lines(detail).replace('\n', "\n    | "),
        _ => plain(detail),
    };
    writeln!(out, "{}: {RED}{verdict}{RED:#}: {detail}", plain(subject))
}
