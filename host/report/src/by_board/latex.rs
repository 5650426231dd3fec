//! The table by board as a LaTeX `tabular`, which needs no package.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::{GapSection, GapTable, TITLES, notes};
use crate::Report;
use boardbench_model::text::wording::plain;

/// Writes a `tabular` for each ranking, with its title and notes in comments.
pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    for ranking in &report.rankings {
        let table = GapTable::new(report, ranking);
        for line in [ranking.title()].into_iter().chain(notes(report, &table)) {
            writeln!(out, "% {}", plain(&line))?;
        }
        writeln!(out, r"\begin{{tabular}}{{ll{}}}", "r".repeat(TITLES.len()))?;
        writeln!(out, r"\hline")?;
        writeln!(out, r"board & solver & {} \\", TITLES.join(" & "))?;
        for (section, board) in table.sections.iter().zip(board_names(&table.sections)) {
            writeln!(out, r"\hline")?;
            for (row, figures) in section.rows.iter().zip(table.cells(section)) {
                let board = escape(board);
                let solver = escape(table.solver_name(row));
                let figures = figures.map(|figure| typeset(&figure)).join(" & ");
                writeln!(out, r"{board} & {solver} & {figures} \\")?;
            }
        }
        writeln!(out, r"\hline")?;
        if table.has_published && table.sections.iter().any(|section| !section.is_published) {
            let key = r"\dag{} Rests on the best score found here, since none is published.";
            writeln!(
                out,
                r"\multicolumn{{{}}}{{l}}{{{key}}} \\",
                TITLES.len() + 2
            )?;
        }
        writeln!(out, "\\end{{tabular}}\n")?;
    }
    Ok(())
}

/// Board files go by their stems, as in papers, unless two would then have one name.
fn board_names<'a>(sections: &[GapSection<'a>]) -> Vec<&'a str> {
    let stem = |name: &'a str| {
        let stem = Path::new(name).file_stem().and_then(|stem| stem.to_str());
        stem.filter(|_| !name.contains(':')).unwrap_or(name)
    };
    let names = sections.iter().map(GapSection::name);
    let stems: HashSet<&str> = names.clone().map(stem).collect();
    if stems.len() == sections.len() {
        names.map(stem).collect()
    } else {
        names.collect()
    }
}

fn typeset(figure: &str) -> String {
    match figure {
        "-" => "--".to_owned(),
        _ => figure
            .replace('%', r"\%")
            .replace('-', "$-$")
            .replace('†', r"\dag{}"),
    }
}

/// Keeps users' text from being read as commands, ligatures or the options of a line break.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in plain(text).chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            '[' | '*' | '`' => escaped.extend(['{', character, '}']),
            '-' if escaped.ends_with('-') => escaped.push_str("{}-"),
            '\\' => escaped.push_str(r"\textbackslash{}"),
            '^' => escaped.push_str(r"\textasciicircum{}"),
            '~' => escaped.push_str(r"\textasciitilde{}"),
            '<' => escaped.push_str(r"\textless{}"),
            '>' => escaped.push_str(r"\textgreater{}"),
            '|' => escaped.push_str(r"\textbar{}"),
            _ => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        assert_eq!(escape("top_5%&#$"), r"top\_5\%\&\#\$");
        assert_eq!(escape(r"\input{x}"), r"\textbackslash{}input\{x\}");
        assert_eq!(escape("[a]--b"), "{[}a]-{}-b");
        assert_eq!(escape("^^5c"), r"\textasciicircum{}\textasciicircum{}5c");
    }
}
