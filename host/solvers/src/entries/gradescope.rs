//! Reads who has handed in what from the index of a Gradescope export.

use std::collections::BTreeMap;
use std::path::Path;

use boardbench_model::text::{self, Text, wording};

pub const INDEX: &str = "submission_metadata.yml";

/// How many characters of a team's names are kept, so that they still make a file's name.
const MAX_NAME: usize = 60;

/// For each item of the export, its submitters' names and, on a second line, their addresses. An index
/// that cannot be read names nobody, so the items keep their own names.
pub fn submitters(index: &Path) -> BTreeMap<String, String> {
    match Text::read(index, text::MAX_FILE) {
        Ok(file) => parse(file.content().lines()),
        Err(_) => BTreeMap::new(),
    }
}

/// The names in a value of [`submitters`].
pub fn name_in(submitters: &str) -> &str {
    submitters.lines().next().unwrap_or_default()
}

#[derive(Default)]
struct Submitters {
    names: Vec<String>,
    addresses: Vec<String>,
}

fn parse<'a>(lines: impl Iterator<Item = &'a str>) -> BTreeMap<String, String> {
    let mut items: Vec<(&str, Submitters)> = Vec::new();
    let mut is_in_list = false;
    for line in lines {
        let field = line.trim_start_matches([' ', '-']);
        let depth = line.len() - field.len();
        if depth == 0 {
            let item = field.trim_end().trim_end_matches(':');
            items.push((item, Submitters::default()));
        }
        // Tests' results and earlier attempts have names too, but under other keys.
        if depth <= 2 {
            is_in_list = field.trim_end() == ":submitters:";
        } else if let Some((_, submitters)) = items.last_mut().filter(|_| is_in_list) {
            submitters
                .names
                .extend(field.strip_prefix(":name:").and_then(as_name));
            submitters
                .addresses
                .extend(field.strip_prefix(":email:").map(str::to_owned));
        }
    }
    items.retain(|(_, submitters)| !submitters.names.is_empty());
    let describe = |(item, submitters): (&str, Submitters)| {
        let names = wording::excerpt(&submitters.names.join(" & "), MAX_NAME);
        // Without addresses, namesakes are told apart by their items.
        let mut identity = submitters.addresses.concat();
        if !identity.contains('@') {
            identity = item.to_owned();
        }
        (item.to_owned(), format!("{names}\n{identity}"))
    };
    items.into_iter().map(describe).collect()
}

/// A YAML value as a name that can be a file's too. `None` if it is empty, or not written as text.
fn as_name(value: &str) -> Option<String> {
    let name = value.trim().trim_matches(['"', '\'']).replace("''", "'");
    let name = name.replace(
        |letter: char| letter.is_control() || "/\\".contains(letter),
        "_",
    );
    let name = name.trim_start_matches('.');
    (!name.is_empty() && !name.starts_with('!')).then(|| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_submitters_names_are_read() {
        let index = "---\nsubmission_1:\n  :submitters:\n  - :name: 'Al O''Hara'\n    :email: a@x\n  \
                     - :name: \"../Bo\"\n  :history:\n  - :submitters:\n    - :name: Old\n\
                     submission_2:\n  :submitters: []\n";
        let read = parse(index.lines());
        assert_eq!(read.len(), 1);
        assert_eq!(name_in(&read["submission_1"]), "Al O'Hara & _Bo");
    }
}
