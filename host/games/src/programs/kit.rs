//! A kit is the keys of `game.toml` that suit one family of contests, as layers that apply under
//! conditions. Of two layers that apply and have the same key, the earlier one counts.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Deserialize;
use toml::{Table, Value};

use boardbench_model::text::{as_typed, wording};
use boardbench_package::{command_line, named, place};

const KITS: [(&str, &str); 4] = [
    ("atcoder", include_str!("kits/atcoder.toml")),
    ("topcoder", include_str!("kits/topcoder.toml")),
    ("testlib", include_str!("kits/testlib.toml")),
    ("kattis", include_str!("kits/kattis.toml")),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kit {
    /// Raised whenever a change to the kit changes a board or a ruling. It is 0 until then.
    #[serde(default)]
    pub revision: u32,
    /// The usual paths of the toolkit, likeliest first.
    toolkit: Vec<String>,
    /// Whether the toolkit is nothing but the judge, so that a game with its own needs none.
    #[serde(default)]
    pub toolkit_is_judge: bool,
    pub layer: Vec<Layer>,
}

#[derive(Deserialize)]
pub struct Layer {
    /// Paths or patterns, of which one must match. `{found}` stands for all that do.
    if_exists: Option<Vec<String>>,
    /// Endings, of which the toolkit's path must have one.
    if_toolkit_ends: Option<Vec<String>>,
    /// A key that the game must have.
    pub if_key: Option<String>,
    /// A key that must be `true`.
    pub if_true: Option<String>,
    /// The command that `{program}` stands for in later layers.
    program: Option<String>,
    #[serde(flatten)]
    keys: Table,
}

impl Kit {
    pub fn find(name: &str) -> Result<Self> {
        match KITS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
        {
            Some((_, text)) => Ok(toml::from_str(text)?),
            None => bail!(
                "there is no kit '{name}': {}",
                wording::suggest(name, KITS.map(|(known, _)| known))
            ),
        }
    }

    /// The first of the usual paths that exists in a game's folder, or else the first of all.
    pub fn usual_toolkit(&self, folder: &Path) -> String {
        let existing = self.toolkit.iter().find(|path| folder.join(path).exists());
        existing
            .or(self.toolkit.first())
            .cloned()
            .unwrap_or_default()
    }
}

impl Layer {
    /// The keys that the layer gives the game in `folder`, which are none if its files are not as the
    /// layer requires. `program` is set by the first layer that applies and has one.
    pub fn keys_for(
        self,
        folder: &Path,
        toolkit: &str,
        program: &mut Option<String>,
    ) -> Vec<(String, Value)> {
        let existing = |patterns: &[String]| -> Vec<String> {
            let patterns = patterns
                .iter()
                .map(|pattern| pattern.replace("{toolkit}", toolkit));
            patterns
                .flat_map(|pattern| matches(folder, &pattern))
                .collect()
        };
        let found = self.if_exists.as_deref().map(existing);
        let has_ending = |endings: &Vec<String>| endings.iter().any(|end| toolkit.ends_with(end));
        if found.as_ref().is_some_and(Vec::is_empty)
            || !self.if_toolkit_ends.as_ref().is_none_or(has_ending)
        {
            return Vec::new();
        }
        let found = command_line::join(found.unwrap_or_default().into_iter());
        if program.is_none() {
            *program = self.program.map(|line| line.replace("{found}", &found));
        }
        let fill = |(key, value): (String, Value)| {
            let value = match value {
                Value::Array(listed) if key == "files" => {
                    existing(&listed.iter().map(as_typed).collect::<Vec<_>>()).into()
                }
                Value::String(line) if line.contains("{program}") => {
                    line.replace("{program}", program.as_ref()?).into()
                }
                Value::String(line) => line.replace("{found}", &found).into(),
                other => other,
            };
            Some((key, value))
        };
        self.keys.into_iter().filter_map(fill).collect()
    }
}

/// The path itself if it exists in `folder`, or else the paths that it matches as a pattern.
fn matches(folder: &Path, pattern: &str) -> Vec<String> {
    if folder.join(pattern).exists() {
        return vec![pattern.to_owned()];
    }
    let spell = |path: &PathBuf| match path.strip_prefix(folder) {
        Ok(inside) => place::spell(inside),
        Err(_) => path.to_string_lossy().into_owned(),
    };
    named::matching(&folder.join(pattern))
        .iter()
        .map(spell)
        .collect()
}
