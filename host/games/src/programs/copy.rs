//! The private copy in which a game's programs are built and run.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::{Failure, Verdict};
use boardbench_package::build::{BuildCommand, BuildLimits, Runner};
use boardbench_package::folder::BUILT;
use boardbench_package::mentions::{self, Mentions};
use boardbench_package::walk::walk;
use boardbench_package::{
    BuildInCopy, CopyRequest, Outside, Package, PrivateCopy, environment, language, place,
};

use super::ProgramGame;
use super::template::{Substitution, Template};

const BUILD_LIMITS: BuildLimits = BuildLimits {
    time: Duration::from_secs(30 * 60),
    memory: 1 << 50,
};

/// What Cargo keeps beside its products only to build them faster. A copy is never built twice.
const CARGO_SCRATCH: [&str; 3] = [".fingerprint", "deps", "incremental"];

pub struct GameCopy {
    /// The game's folder in its private copy, where its programs run.
    pub folder: PathBuf,
    /// `None` on a cluster's node, which plays from a duplicate that the submitter made.
    pub private: Option<PrivateCopy>,
    /// The files that the game's source speaks of, and that the copy lacks.
    unlisted_files: Vec<String>,
}

/// A game's private copy of its files, which is made and built when it is first wanted. If that
/// fails, the error's text is kept in its place.
pub type LazyCopy = OnceLock<Result<GameCopy, String>>;

impl GameCopy {
    /// A game's private copy that another machine has made and built in `folder`.
    pub fn at(folder: PathBuf) -> Self {
        Self {
            folder,
            private: None,
            unlisted_files: Vec::new(),
        }
    }
}

impl ProgramGame {
    /// Makes the game's copy and builds its programs there, unless that has been done. Every use of
    /// them begins with this.
    pub fn prepare(&self) -> Result<()> {
        self.copy().map(drop)
    }

    /// The private copy of the game's files in which its generator and judge run.
    pub(super) fn copy(&self) -> Result<&GameCopy> {
        self.obtain(&self.copy, &self.package)
    }

    /// The copy in which `draw` runs. Its own files are no part of the game's version, so they are kept
    /// out of the judge's copy.
    pub(super) fn drawing_copy(&self) -> Result<&GameCopy> {
        match &self.drawing_package {
            Some(package) => self.obtain(&self.drawing_copy, package),
            None => self.copy(),
        }
    }

    fn obtain<'a>(&self, copy: &'a LazyCopy, package: &Package) -> Result<&'a GameCopy> {
        let made = copy.get_or_init(|| {
            self.make_copy(package)
                .map_err(|error| format!("{error:#}"))
        });
        made.as_ref().map_err(|cause| anyhow!("{cause}"))
    }

    fn make_copy(&self, package: &Package) -> Result<GameCopy> {
        let cache = self.cache()?;
        let build_key = self.settings.build.as_ref().map(|command| {
            let command = BuildCommand::new(&command.line, &package.folder);
            Fingerprint::of([
                &command.hash_with_compilers(&mut cache.hashes()).0[..],
                &environment::hash(&environment::asked_for(&self.variables)).0,
                OS.as_bytes(),
                ARCH.as_bytes(),
            ])
        });
        let build = |folder: &Path| match &self.settings.build {
            Some(command) => self.build(command, folder),
            None => Ok(()),
        };
        let mut links = self.listing.links();
        links.extend(place::links(&self.outside()?.opened, &package.folder));
        let request = CopyRequest {
            package,
            owner: &self.settings.name,
            links,
            is_writable: true,
            build: build_key.map(|key| (key, &build as BuildInCopy<'_>)),
        };
        let private = PrivateCopy::obtain(&cache, &request)?;
        let mut mentions = Mentions::of(package, private.folder(), &self.variables);
        for command in self.settings.commands() {
            mentions.add_command(&command.line, &self.variables);
        }
        for variable in &mentions.withheld_variables {
            log::warn!(
                "{} names the variable {variable}, which games do not get; pass it with \
                 --pass-env {variable}, or with env = [\"{variable}\"] in {}",
                self.settings.name,
                self.file.display()
            );
        }
        if let Some(file) = mentions.unlisted_files.first().filter(|_| private.is_new()) {
            log::warn!("{}", self.advice_for_unlisted(file));
        }
        Ok(GameCopy {
            folder: private.folder().to_owned(),
            private: Some(private),
            unlisted_files: mentions.unlisted_files.into_iter().collect(),
        })
    }

    /// What the game's programs can read outside their copy through search paths and variables.
    pub(super) fn outside(&self) -> Result<&Outside> {
        if let Some(outside) = self.outside.get() {
            return Ok(outside);
        }
        let hidden = [self.package.folder.join(super::STATE)].into();
        let outside = Outside::survey(&[], &self.variables, &hidden, &mut self.cache()?.hashes())?;
        Ok(self.outside.get_or_init(|| outside))
    }

    fn build(&self, command: &Template, folder: &Path) -> Result<()> {
        log::info!("Building the tools of {}", self.settings.name);
        let runner = Runner {
            variables: environment::for_game_build(&self.variables),
            limits: Some(BUILD_LIMITS),
            containment: None,
        };
        let run = || {
            fs::create_dir_all(folder.join(BUILT))?;
            let command = command.redirected(&self.package.folder, folder);
            runner.run(&command.fill(&[built(folder)], folder, folder)?)?;
            remove_cargo_scratch(&folder.join(BUILT))
        };
        run()
            .map_err(|error| self.with_advice(error, folder, &[]))
            .map_err(|error| self.with_original_paths(error, folder))
            .with_context(|| format!("{}: the build failed", self.keys.place("build")))
    }

    /// Respells the paths in a build's error as those of the user's own files, since the copy is gone.
    fn with_original_paths(&self, error: anyhow::Error, copy: &Path) -> anyhow::Error {
        let words = format!("{error:#}");
        let original = self.package.folder.to_string_lossy();
        let respelt = words.replace(&*copy.to_string_lossy(), &original);
        if respelt == words {
            error
        } else {
            anyhow!(respelt)
        }
    }

    /// Adds to the error of one of the game's programs what to do, if it missed a file.
    pub(super) fn explain_error(&self, error: anyhow::Error, copy: &GameCopy) -> anyhow::Error {
        self.with_advice(error, &copy.folder, &copy.unlisted_files)
    }

    fn with_advice(&self, error: anyhow::Error, copy: &Path, suspects: &[String]) -> anyhow::Error {
        let words = format!("{error:#}");
        match self.advice(&words, copy, suspects) {
            Some(advice) => anyhow!("{words}\n{advice}"),
            None => error,
        }
    }

    /// Adds advice to a ruling that a file outside the game's list may explain.
    pub fn explain(&self, failure: &mut Failure) {
        let Some(Ok(copy)) = self.copy.get() else {
            return;
        };
        let words = failure
            .words
            .as_deref()
            .or(failure.cause.message())
            .unwrap_or_default();
        let advice = match failure.verdict {
            Verdict::JudgeError => self.advice(words, &copy.folder, &copy.unlisted_files),
            // Some judges refuse an answer whatever goes wrong.
            Verdict::IllegalMove if language::says_not_found(&words.to_lowercase()) => {
                let file = mentions::UnlistedFiles::new(&self.package.folder, &copy.folder)
                    .named_in(words);
                file.map(|file| self.advice_for_unlisted(&file))
            }
            _ => None,
        };
        failure.advice = advice.or(failure.advice.take());
    }

    /// What to do about a program that failed with these words, if it may have missed a file.
    fn advice(&self, words: &str, copy: &Path, suspects: &[String]) -> Option<String> {
        let named = mentions::UnlistedFiles::new(&self.package.folder, copy).named_in(words);
        if let Some(file) = named.as_ref().or(suspects.first()) {
            return Some(self.advice_for_unlisted(file));
        }
        let says_not_found = language::says_not_found(&words.to_lowercase());
        says_not_found.then(|| {
            format!(
                "a game's programs run in a copy of its files: if they need one that their commands \
                 do not name, add it to `files` in {}",
                self.file.display()
            )
        })
    }

    fn advice_for_unlisted(&self, file: &str) -> String {
        format!(
            "{file} is not among the files of {}, so the copy in which its programs run lacks it: if \
             they need it, add it to `files` in {}",
            self.settings.name,
            self.file.display()
        )
    }

    /// Copies what its programs have written beside themselves into `target`, and returns the number
    /// of files.
    pub fn save_written(&self, target: &Path) -> Result<usize> {
        match self.copy.get() {
            Some(Ok(GameCopy {
                private: Some(copy),
                ..
            })) => copy.save_written(target),
            _ => Ok(0),
        }
    }
}

/// What `{built}` stands for in the copy of a game's folder.
pub fn built(copy: &Path) -> Substitution<'static> {
    (
        "built",
        vec![copy.join(BUILT).to_string_lossy().into_owned()],
    )
}

/// Frees most of the room that a build with Cargo has taken below `built`.
fn remove_cargo_scratch(built: &Path) -> Result<()> {
    let profiles = walk(built, |found| found.is_folder() && found.depth <= 2)?;
    for profile in profiles
        .iter()
        .filter(|found| found.path.join(CARGO_SCRATCH[0]).is_dir())
    {
        for name in CARGO_SCRATCH {
            // What stays only takes room.
            let _ = fs::remove_dir_all(profile.path.join(name));
        }
    }
    Ok(())
}
