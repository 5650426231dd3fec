//! A page to hand to one entry's author. It is made of that entry's own plays, its place and the
//! number of entries, so it can tell nothing else of the others. It has no script.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{ErrorKind, Write as _};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::replay::exchange;
use super::{Ranking, Report, Standing, rows, standings};
use boardbench_model::outcome::Verdict;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_store::Store;

const STYLE: &str = include_str!("entry_page.css");
/// The bytes kept at each end of an exchange.
const ENDS: usize = 4 << 10;
/// Past this size a page lists further games without their logs and exchanges.
const FULLEST: usize = 8 << 20;
/// In bytes, with room for a number and the ending in what file systems allow.
const LONGEST_NAME: usize = 200;

/// Writes each entry's page into a folder that is new or empty, and returns their number.
pub fn write_all(report: &Report<'_>, store: &Store, folder: &Path) -> Result<usize> {
    let shown = folder.display();
    let made = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder));
    let mut present = made.with_context(|| format!("cannot write to {shown}"))?;
    ensure!(
        present.next().is_none(),
        "{shown} is not empty; name a new folder"
    );
    let mut entries = BTreeMap::<&str, Vec<_>>::new();
    for ranking in &report.rankings {
        for standing in &ranking.standings {
            let name = &standing.entrant.version.name;
            entries.entry(name).or_default().push((ranking, standing));
        }
    }
    for (name, standings) in &entries {
        let title = escape(name);
        let mut page = format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n"
        );
        for (ranking, standing) in standings {
            let mut plays = standing.plays.clone();
            // Shorter names come first, so that seed 2 is before seed 10.
            plays.sort_by_key(|play| (play.board.name.len(), &play.board.name));
            add_standing(&mut page, ranking, standing)?;
            if let Some(play) = plays.iter().find(|it| it.outcome.result.is_err()) {
                add_cause(&mut page, play)?;
            }
            for play in plays.iter().filter(|_| standing.has_loaded()) {
                add_play(&mut page, play, report, store)?;
            }
            page += "</section>\n";
        }
        let written = create(folder, name).and_then(|mut it| it.write_all(page.as_bytes()));
        written.with_context(|| format!("cannot write the page of {name} in {shown}"))?;
    }
    Ok(entries.len())
}

fn add_standing(page: &mut String, ranking: &Ranking<'_>, standing: &Standing<'_>) -> Result<()> {
    let mut title = ranking.title();
    if standing.entrant.label != standing.entrant.version.name {
        title += &format!(", as {}", standing.entrant.label);
    }
    let place = |place| format!("{place} of {}", ranking.standings.len());
    let solved = format!("{} of {}", standing.solved, ranking.board_count);
    let measure = ranking.shown_measure();
    let mut figures = vec![
        ("Place", standing.place.map(place)),
        ("Solved", Some(solved)),
        ("Mean score", standing.mean_score.map(wording::figure)),
    ];
    figures.extend(rows::measure_column(measure).map(|column| {
        let title = if column == "rank" {
            "Mean rank"
        } else {
            "Relative score"
        };
        (
            title,
            standing.figure(measure).0.map(|it| format!("{it:.4}")),
        )
    }));
    write!(page, "<section>\n<h2>{}</h2>\n<dl>", escape(&title))?;
    for (title, value) in figures {
        let value = value.unwrap_or("-".to_owned());
        write!(page, "<div><dt>{title}</dt><dd>{value}</dd></div>")?;
    }
    *page += "</dl>\n";
    let remark = match standings::status(ranking, standing) {
        "ok" => return Ok(()),
        "incomplete" => "It has not played every board.",
        _ if !standing.has_loaded() => "It could not play:",
        _ => "It failed on a board, and so ranks below all that never failed.",
    };
    Ok(writeln!(page, "<p class=\"bad\">{remark}</p>")?)
}

fn add_cause(page: &mut String, Record { board, outcome, .. }: &Record) -> Result<()> {
    let detail = outcome.detail().unwrap_or_default();
    let cause = match outcome.verdict() {
        Verdict::LoadError => detail,
        verdict => format!("{verdict} on {}: {detail}", board.name),
    };
    Ok(writeln!(page, "<pre>{}</pre>", escape(&cause))?)
}

fn add_play(page: &mut String, play: &Record, report: &Report<'_>, store: &Store) -> Result<()> {
    let outcome = &play.outcome;
    let (board, time) = (escape(&play.board.name), wording::time(outcome.time));
    let (class, result) = match (outcome.score(), outcome.verdict()) {
        (Some(score), Verdict::Ok) => ("", format!("score {}", wording::figure(score))),
        (_, verdict) => (" class=\"bad\"", verdict.to_string()),
    };
    writeln!(
        page,
        "<details><summary><span class=\"soft\">{time}</span><span{class}>{result}</span>{board}\
         </summary>"
    )?;
    let mut parts = vec![
        ("Why it failed", outcome.detail().unwrap_or_default()),
        (
            "Played again",
            report.facts.replacement(play).unwrap_or_default(),
        ),
    ];
    if page.len() < FULLEST {
        let played = store.played(play)?;
        let exchange = exchange::text(&played, ENDS);
        parts.push(("Log", played.transcript.log));
        parts.push((
            "What it was given (&lt;) and what it answered (&gt;)",
            exchange,
        ));
    }
    for (title, text) in parts.iter().filter(|it| !it.1.is_empty()) {
        writeln!(page, "<h3>{title}</h3><pre>{}</pre>", escape(text))?;
    }
    Ok(writeln!(page, "</details>")?)
}

fn escape(text: &str) -> String {
    let text = wording::plain_lines(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}

/// A new file for a name. The file system decides which names are the same, as in their case.
fn create(folder: &Path, name: &str) -> std::io::Result<File> {
    let (stem, mut ending) = (file_stem(name), String::new());
    let mut number = 1;
    loop {
        match File::create_new(folder.join(format!("{stem}{ending}.html"))) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => return made,
        }
        ending = format!(" ({number})");
    }
}

/// A name that no system takes for a path, a flag, a hidden file or a device.
fn file_stem(name: &str) -> String {
    let name = wording::plain(name).replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "_");
    let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
    let first = name.split('.').next().unwrap_or_default().to_lowercase();
    let first = first.trim_end_matches(|it: char| it.is_ascii_digit());
    let is_special = ["con", "prn", "aux", "nul", "com", "lpt"].contains(&first);
    match is_special || name.starts_with(['-', '.']) {
        true => format!("_{name}"),
        false => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_makes_a_plain_file_name() {
        let names = ["Zoë O'Neil", "../a\n", "-rf", "CON", "exec:./a|b"];
        let stems = ["Zoë O'Neil", "_.._a_n", "_-rf", "_CON", "exec_._a_b"];
        assert_eq!(names.map(file_stem), stems);
    }
}
