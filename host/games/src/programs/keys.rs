//! The keys of a `game.toml`, over those of its kit, each with its place for errors.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::kit::{Kit, Layer};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::text::{Text, as_typed};
use boardbench_package::folder::file_stem;
use boardbench_package::{command_line, environment};

const JUDGE_KEYS: &[&str] = &["judge", "interactor", "tester"];

/// A kit's key is passed over if the game has any key of its group.
const ALTERNATIVES: [&[&str]; 2] = [JUDGE_KEYS, &["generate", "boards"]];

/// The keys that change neither a board nor a ruling, or whose effect the files' hashes cover.
#[rustfmt::skip]
const NOT_IN_VERSION: &[&str] = &[
    "name", "measure", "time_limit", "deadline", "seeds", "features", "draw", "drawn",
    "files", "failure", "memory_limit", "best_known",
];

macro_rules! keys {
    ($($key:ident)*) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct WrittenKeys {
            $($key: Option<Spanned<Value>>),*
        }

        impl WrittenKeys {
            fn all(self) -> impl Iterator<Item = (&'static str, Spanned<Value>)> {
                let all = [$((stringify!($key), self.$key)),*];
                all.into_iter().filter_map(|(key, value)| Some((key, value?)))
            }
        }
    };
}

keys! {
    name goal measure time_limit seeds generate boards features judge interactor tester draw kit
    files build ruling_on score_pattern invalid_pattern invalid_score exit_status toolkit generated
    drawn option options deadline own_folder failure env best_known
    reference memory_limit time_up grace interactive judge_flags accept_status score_status
    reject_status score_file reason_file
}

struct Entry {
    value: Value,
    place: String,
    is_kits: bool,
}

pub struct Keys {
    file: String,
    entries: BTreeMap<String, Entry>,
    /// The kit's file or folder, from the game's folder.
    pub toolkit: Option<String>,
    kit_revision: u32,
}

impl Keys {
    pub fn read(file: &Text, folder: &Path) -> Result<Self> {
        let entry = |(key, value): (&str, Spanned<Value>)| {
            let entry = Entry {
                place: file.place(value.span().start),
                value: value.into_inner(),
                is_kits: false,
            };
            (key.to_owned(), entry)
        };
        let mut keys = Self {
            file: file.name().to_owned(),
            entries: file.toml::<WrittenKeys>()?.all().map(entry).collect(),
            toolkit: None,
            kit_revision: 0,
        };
        keys.toolkit = keys.get("toolkit", |path| Ok(path.trim_end_matches('/').to_owned()))?;
        if let Some(kit) = keys.get("kit", Kit::find)? {
            keys.add_kit(kit, folder)?;
        }
        Ok(keys)
    }

    fn add_kit(&mut self, kit: Kit, folder: &Path) -> Result<()> {
        self.kit_revision = kit.revision;
        let toolkit = self.toolkit.take();
        let toolkit = toolkit.unwrap_or_else(|| kit.usual_toolkit(folder));
        let has_own_judge = JUDGE_KEYS.iter().any(|key| self.has(key));
        let may_lack_it = kit.toolkit_is_judge && has_own_judge && !self.has("toolkit");
        ensure!(
            may_lack_it || folder.join(&toolkit).exists(),
            "{}: there is no {toolkit} beside this file; say where it is with toolkit = \"PATH\"",
            self.place(if self.has("toolkit") {
                "toolkit"
            } else {
                "kit"
            })
        );
        let place = self.place("kit");
        let mut program = None;
        for layer in kit.layer {
            if !self.meets(&layer)? {
                continue;
            }
            for (key, value) in layer.keys_for(folder, &toolkit, &mut program) {
                let group = ALTERNATIVES.iter().find(|group| group.contains(&&*key));
                if group.is_some_and(|group| group.iter().any(|key| self.has(key))) {
                    continue;
                }
                self.entries.entry(key).or_insert(Entry {
                    value,
                    place: place.clone(),
                    is_kits: true,
                });
            }
        }
        self.toolkit = Some(toolkit);
        Ok(())
    }

    /// Whether the keys so far are as a kit's layer requires.
    fn meets(&self, layer: &Layer) -> Result<bool> {
        let is_true = match &layer.if_true {
            Some(key) => self.flag(key)? == Some(true),
            None => true,
        };
        Ok(is_true && layer.if_key.as_ref().is_none_or(|key| self.has(key)))
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// Whether the file gives a key itself.
    pub fn is_own(&self, key: &str) -> bool {
        self.entries.get(key).is_some_and(|entry| !entry.is_kits)
    }

    /// `FILE:LINE:COLUMN`, or for a missing key just the file.
    pub fn place(&self, key: &str) -> String {
        let entry = self.entries.get(key);
        entry.map_or(&self.file, |entry| &entry.place).clone()
    }

    /// Reads a value, with or without quotes around it.
    pub fn get<T>(&self, key: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        self.parsed(key, |value| parse(as_typed(value).trim()))
    }

    /// Reads a key whose value must be one of some words, in any case, and returns what stands
    /// beside that word in `choices`.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.get(key, |word| {
            let found = choices
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(word));
            let names: Vec<String> = choices
                .iter()
                .map(|(name, _)| format!("\"{name}\""))
                .collect();
            let (_, value) = found.with_context(|| format!("{key} is {}", names.join(" or ")))?;
            Ok(*value)
        })
    }

    /// `true` or `false`.
    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.choice(key, &[("true", true), ("false", false)])
    }

    /// An array of strings, or one string.
    pub fn list(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.parsed(key, |value| strings(key, value))
    }

    /// The names of variables, in an array or as one string.
    pub fn variables(&self, key: &str) -> Result<Vec<String>> {
        let check = |names: Vec<String>| {
            names
                .iter()
                .map(|name| environment::check_name(name.trim()))
                .collect()
        };
        Ok(self
            .parsed(key, |value| check(strings(key, value)?))?
            .unwrap_or_default())
    }

    /// A line, or an array of words.
    pub fn command<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let toolkit = command_line::join(self.toolkit.iter().cloned());
        let stem = command_line::join(self.toolkit.iter().map(|path| file_stem(path.as_ref())));
        self.parsed(key, |value| {
            let line = match value {
                Value::String(line) => line.clone(),
                words => command_line::join(strings(key, words)?.into_iter()),
            };
            parse(
                &line
                    .replace("{toolkit}", &toolkit)
                    .replace("{toolkit_stem}", &stem),
            )
        })
    }

    fn parsed<T>(&self, key: &str, parse: impl FnOnce(&Value) -> Result<T>) -> Result<Option<T>> {
        let parsed = self.entries.get(key).map(|entry| {
            parse(&entry.value).map_err(|error| anyhow!("{}: {error:#}", entry.place))
        });
        parsed.transpose()
    }

    /// The hash of the keys that decide boards and rulings. A kit counts by its name and revision, so a
    /// version stays the same under a later boardbench that rules in the same way.
    pub fn hash(&self) -> Fingerprint {
        let mut texts = Vec::new();
        for (key, entry) in &self.entries {
            if !entry.is_kits && !NOT_IN_VERSION.contains(&key.as_str()) {
                texts.extend([key.clone(), as_typed(&entry.value)]);
            }
        }
        texts.extend((self.kit_revision > 0).then(|| self.kit_revision.to_string()));
        Fingerprint::of(texts)
    }
}

fn strings(key: &str, value: &Value) -> Result<Vec<String>> {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    let strings: Option<_> = items
        .iter()
        .map(|item| item.as_str().map(str::to_owned))
        .collect();
    strings.with_context(|| format!("{key} is a string in quotes, or an array of them"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kits_revision_enters_the_version_once_it_is_raised() {
        let hash = |kit: Option<&str>| {
            let text = Text::decode("game.toml".into(), b"goal = 'lower'").unwrap();
            let mut keys = Keys::read(&text, Path::new(".")).unwrap();
            if let Some(kit) = kit {
                keys.add_kit(toml::from_str(kit).unwrap(), Path::new("."))
                    .unwrap();
            }
            keys.hash()
        };
        let kit = "toolkit = ['.']\n[[layer]]\njudge = 'vis'";
        assert_eq!(hash(Some(kit)), hash(None));
        assert_ne!(hash(Some(&format!("revision = 1\n{kit}"))), hash(None));
    }
}
