//! The `files` key of a TOML file: files, folders and patterns.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardbench_model::real_path::RealPath;
use boardbench_model::text::{self, Text};
use toml::Spanned;

use super::list::FileList;
use super::{named, place};

#[derive(Clone)]
pub struct FilesKey {
    items: Vec<FilesItem>,
}

#[derive(Clone)]
struct FilesItem {
    written: String,
    /// `FILE:LINE:COLUMN`, for errors.
    position: String,
}

impl FilesKey {
    pub fn new(file: &Text, items: Vec<Spanned<String>>) -> Self {
        let items = items.into_iter().map(|item| FilesItem {
            position: file.place(item.span().start),
            written: item.into_inner(),
        });
        Self {
            items: items.collect(),
        }
    }

    /// A key whose items all stand at one position, as those that a kit gives do.
    pub fn at(position: &str, items: Vec<String>) -> Self {
        let items = items.into_iter().map(|written| FilesItem {
            written,
            position: position.to_owned(),
        });
        Self {
            items: items.collect(),
        }
    }

    /// The files and folders that the items name or match, from `folder`.
    pub fn paths(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        self.items.iter().flat_map(move |item| item.paths(folder))
    }

    /// Adds the items to a list. If `bounds` is given, none may lead out of it.
    pub fn add_to(&self, list: &mut FileList, bounds: Option<&Path>) -> Result<()> {
        self.items.iter().try_for_each(|item| {
            item.add_to(list, bounds)
                .with_context(|| format!("{}: '{}' in files", item.position, item.written))
        })
    }
}

impl FilesItem {
    fn is_pattern(&self) -> bool {
        self.written.contains(['*', '?'])
    }

    fn paths(&self, folder: &Path) -> Vec<PathBuf> {
        let path = place::normalise(&text::listed_path(folder, &self.written));
        if path.exists() {
            vec![path]
        } else if self.is_pattern() {
            named::matching(&path)
        } else {
            Vec::new()
        }
    }

    fn add_to(&self, list: &mut FileList, bounds: Option<&Path>) -> Result<()> {
        let paths = self.paths(&list.folder);
        ensure!(!paths.is_empty(), "cannot find it");
        for path in paths {
            let real = path.real_path().context("cannot find it")?;
            if let Some(bounds) = bounds {
                ensure!(
                    real.starts_with(bounds),
                    "it leads out of the solver's folder"
                );
            }
            if list.is_closed(&path) {
                ensure!(
                    self.is_pattern(),
                    "results, boards and games cannot be among the files"
                );
            } else if real.is_dir() {
                list.add_folder(&path, bounds)?;
            } else {
                ensure!(real.is_file(), "it is neither a file nor a folder");
                list.add_file(&path)?;
            }
        }
        Ok(())
    }
}
