//! Notices saves. It polls, which works on every file system and with every editor's way to save.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use boardbench_sandbox::interrupt;

use super::{SourceFolder, last_build};
use crate::recipe::Recipe;
use crate::{Solver, argument, scan};
use boardbench_model::fingerprint::{Stamp, stamp};
use boardbench_package::folder;

const POLL: Duration = Duration::from_millis(150);

type Stamps = BTreeMap<PathBuf, Stamp>;

pub struct SourceWatcher {
    plugins: PathBuf,
    /// The solver arguments, as paths.
    named: Vec<PathBuf>,
    /// Of the source, taken before it was built.
    before: Stamps,
    /// Libraries, programs and games' files, which may be anywhere.
    products: Vec<PathBuf>,
    seen: Stamps,
}

impl SourceWatcher {
    /// Call before building, so that a save in mid-build is noticed.
    pub fn new(plugins: &Path, arguments: &[String]) -> Result<Self> {
        let named = Vec::from_iter(arguments.iter().map(|it| argument::bare_name(it).into()));
        Ok(Self {
            plugins: plugins.to_owned(),
            before: stamps(sources(plugins, &named)?),
            named,
            products: Vec::new(),
            seen: Stamps::new(),
        })
    }

    /// Call once the solvers are built, and before they play.
    pub fn follow(&mut self, solvers: &[Solver], game_files: Vec<PathBuf>) -> Result<()> {
        self.products.extend(game_files);
        for solver in solvers {
            self.products.push(solver.selector.clone().into());
            (self.products).extend(solver.files.iter().map(|it| it.file.clone()));
        }
        self.seen = self.look()?;
        for (file, stamp) in &mut self.seen {
            *stamp = self.before.get(file).copied().unwrap_or(*stamp);
        }
        Ok(())
    }

    /// Returns once a file has changed and all have come to rest, or the user interrupts.
    pub fn wait(&self) -> Result<()> {
        let mut last = self.seen.clone();
        while !interrupt::requested() {
            std::thread::sleep(POLL);
            let now = self.look()?;
            if now != self.seen && now == last {
                break;
            }
            last = now;
        }
        Ok(())
    }

    fn look(&self) -> Result<Stamps> {
        let mut files = folder::entries(&self.plugins)?;
        files.extend(self.products.iter().cloned());
        // A folder's time changes with each of an editor's swap files.
        files.retain(|file| file.is_file());
        files.extend(sources(&self.plugins, &self.named)?);
        Ok(stamps(files))
    }
}

fn sources(plugins: &Path, named: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let folders = SourceFolder::all(plugins)?;
    let programs = scan::with_solver_here(plugins)?;
    let recipes = programs.iter().chain(named).flat_map(|it| Recipe::read(it));
    let built_from = recipes.flat_map(|it| it.source().unwrap_or_default());
    Ok(folders
        .iter()
        .flat_map(last_build::inputs)
        .chain(built_from)
        .collect())
}

fn stamps(files: Vec<PathBuf>) -> Stamps {
    files.iter().map(|it| (it.clone(), stamp(it))).collect()
}
