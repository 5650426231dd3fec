//! The keys of a `game.toml`, over those of its kit, each with its place for errors.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::text::{Text, as_typed, wording};
use boardbench_package::command_line;
use boardbench_package::folder::file_stem;

const KITS: [(&str, &str); 2] = [
    ("atcoder", include_str!("kits/atcoder.toml")),
    ("topcoder", include_str!("kits/topcoder.toml")),
];

/// A kit's key is passed over if the game has any key of its group.
const ALTERNATIVES: [&[&str]; 2] = [&["judge", "interactor", "tester"], &["generate", "boards"]];

/// The keys that change neither a board nor a ruling, or whose effect the files' hashes cover.
#[rustfmt::skip]
const NOT_IN_VERSION: [&str; 10] = [
    "name", "measure", "time_limit", "deadline", "seeds", "features", "draw", "drawn",
    "files", "failure",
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
    drawn option options deadline own_folder failure
}

#[derive(Deserialize)]
struct Kit {
    toolkit: String,
    layer: Vec<Table>,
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
        };
        keys.toolkit = keys.get("toolkit", |path| Ok(path.trim_end_matches('/').to_owned()))?;
        if let Some(kit) = keys.get("kit", find_kit)? {
            keys.add_kit(kit, folder)?;
        }
        Ok(keys)
    }

    fn add_kit(&mut self, kit: Kit, folder: &Path) -> Result<()> {
        let toolkit = self.toolkit.get_or_insert(kit.toolkit).clone();
        let (place, blamed) = (self.place("kit"), self.place("toolkit"));
        ensure!(
            folder.join(&toolkit).exists(),
            "{}: there is no {toolkit} beside this file; say where it is with toolkit = \"PATH\"",
            if self.has("toolkit") { &blamed } else { &place }
        );
        let path = |value: &Value| as_typed(value).replace("{toolkit}", &toolkit);
        let exists = |value: &&Value| folder.join(path(value)).exists();
        for mut layer in kit.layer {
            let (file, key) = (layer.remove("if_exists"), layer.remove("if_key"));
            let ending = layer.remove("if_toolkit_ends");
            if ending.is_some_and(|it| !toolkit.ends_with(&as_typed(&it)))
                || file.is_some_and(|it| !exists(&&it))
                || key.is_some_and(|it| !self.has(&path(&it)))
            {
                continue;
            }
            for (key, mut value) in layer {
                let group = ALTERNATIVES.iter().find(|it| it.contains(&key.as_str()));
                if group.is_some_and(|group| group.iter().any(|it| self.has(it))) {
                    continue;
                }
                if let ("files", Value::Array(listed)) = (key.as_str(), &value) {
                    value = Vec::from_iter(listed.iter().filter(exists).map(path)).into();
                }
                self.entries.entry(key).or_insert(Entry {
                    value,
                    place: place.clone(),
                    is_kits: true,
                });
            }
        }
        Ok(())
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// Whether the file gives a key itself.
    pub fn is_own(&self, key: &str) -> bool {
        self.entries.get(key).is_some_and(|it| !it.is_kits)
    }

    /// `FILE:LINE:COLUMN`, or for a missing key just the file.
    pub fn place(&self, key: &str) -> String {
        let entry = self.entries.get(key);
        entry.map_or(&self.file, |it| &it.place).clone()
    }

    /// Reads a value, with or without quotes around it.
    pub fn get<T>(&self, key: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        self.parsed(key, |value| parse(as_typed(value).trim()))
    }

    /// One of some words, in any case.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.get(key, |word| {
            let found = choices.iter().find(|it| it.0.eq_ignore_ascii_case(word));
            let words = Vec::from_iter(choices.iter().map(|it| format!("\"{}\"", it.0)));
            Ok(found
                .with_context(|| format!("{key} is {}", words.join(" or ")))?
                .1)
        })
    }

    /// An array of strings, or one string.
    pub fn list(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.parsed(key, |value| strings(key, value))
    }

    /// A line, or an array of words.
    pub fn command<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let toolkit = command_line::join(self.toolkit.iter().cloned());
        let stem = command_line::join(self.toolkit.iter().map(|it| file_stem(it.as_ref())));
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

    /// Of the keys that decide boards and rulings. A kit counts by its name, so that a version
    /// stays the same under a later boardbench.
    pub fn hash(&self) -> Fingerprint {
        let counted = (self.entries.iter())
            .filter(|(key, entry)| !entry.is_kits && !NOT_IN_VERSION.contains(&key.as_str()));
        Fingerprint::of(counted.flat_map(|(key, entry)| [key.clone(), as_typed(&entry.value)]))
    }
}

fn find_kit(name: &str) -> Result<Kit> {
    match KITS.iter().find(|kit| kit.0.eq_ignore_ascii_case(name)) {
        Some((_, kit)) => Ok(toml::from_str(kit)?),
        None => bail!(
            "there is no kit '{name}': {}",
            wording::suggest(name, KITS.map(|it| it.0))
        ),
    }
}

fn strings(key: &str, value: &Value) -> Result<Vec<String>> {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    let strings: Option<_> = items
        .iter()
        .map(|it| it.as_str().map(str::to_owned))
        .collect();
    strings.with_context(|| format!("{key} is a string in quotes, or an array of them"))
}
