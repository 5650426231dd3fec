//! Pages to hand to entries' authors. A page is made of one entry's own plays, its places and the
//! number of entries, so it holds no other entry's name, answer or log.

mod page;
mod texts;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use self::page::Page;
use crate::Report;
use boardbench_games::Registry;
use boardbench_model::text::wording;
use boardbench_store::Store;

/// The most bytes of an entry's name that go in a file's name. File systems allow 255, and a
/// number and the extension need the rest.
const LONGEST_NAME: usize = 200;

/// Writes each entry's page into a folder that is new or empty, and returns their number.
pub fn write_all(
    report: &Report<'_>,
    store: &Store,
    games: &Registry,
    folder: &Path,
) -> Result<usize> {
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
        let page = Page::new(report, store, games).render(name, standings)?;
        create_file(folder, name)
            .and_then(|mut file| file.write_all(page.as_bytes()))
            .with_context(|| format!("cannot write the page of {name} in {shown}"))?;
    }
    Ok(entries.len())
}

/// Creates the file for an entry's page. If the file system takes its name for one that exists,
/// as it may if they differ only in case, a number is added.
fn create_file(folder: &Path, name: &str) -> std::io::Result<File> {
    let stem = file_stem(name);
    let mut ending = String::new();
    let mut number = 1;
    loop {
        match File::create_new(folder.join(format!("{stem}{ending}.html"))) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => return made,
        }
        ending = format!(" ({number})");
    }
}

/// An entry's name as a file name that no system takes for a path, a flag, a hidden file or
/// a device.
fn file_stem(name: &str) -> String {
    let name = wording::plain(name).replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "_");
    let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
    let first = name.split('.').next().unwrap_or_default().to_lowercase();
    let first = first.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_special = ["con", "prn", "aux", "nul", "com", "lpt"].contains(&first);
    if is_special || name.starts_with(['-', '.']) {
        format!("_{name}")
    } else {
        name.to_owned()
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
