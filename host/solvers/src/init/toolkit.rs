//! Finds a contest's own tools.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use regex_lite::Regex;

use super::problem::Problem;
use super::{files_here, kattis, spelt, testlib};
use boardbench_package::folder::{file_name, file_stem, has_extension};

/// Deep enough for `downloads/kit/tools/src/bin/vis.rs`.
const DEEPEST: usize = 6;
const JUDGES: [&str; 3] = ["src/bin/tester.rs", "src/bin/score.rs", "src/bin/vis.rs"];

pub struct Toolkit {
    /// The name of its kit.
    pub kit: &'static str,
    /// Its folder or file, from here.
    pub path: PathBuf,
    /// The problem whose judge it is, under the kits for single problems.
    pub(super) problem: Option<Problem>,
}

impl Toolkit {
    /// The likeliest one, or that at `chosen`.
    pub fn find(chosen: Option<&Path>) -> Result<Self> {
        let chosen = chosen.map(|path| path.strip_prefix(".").unwrap_or(path));
        let problem = match kattis::find(chosen)? {
            None => testlib::find(chosen)?,
            package => package,
        };
        if let Some(problem) = problem {
            return Ok(Self {
                kit: problem.kit,
                path: problem.judge.clone(),
                problem: Some(problem),
            });
        }
        if let Some(path) = chosen {
            return match Self::at(path) {
                Some(toolkit) => Ok(toolkit),
                None => bail!(
                    "--toolkit {}: this is no Cargo package with a vis, score or tester in \
                     src/bin, no jar or Java file, and no judge that includes testlib.h",
                    spelt(path)
                ),
            };
        }
        let files: Vec<PathBuf> = files_here(DEEPEST).collect();
        let places = files.iter().filter_map(|file| {
            if file.ends_with("Cargo.toml") {
                file.parent()
            } else {
                is_tester(file).then_some(file)
            }
        });
        if let Some(toolkit) = places.filter_map(Self::at).min_by_key(Self::unlikeliness) {
            return Ok(toolkit);
        }
        let archive = files.iter().find(|file| has_extension(file, &["zip"]));
        let advice = match archive {
            Some(archive) => format!("Unpack {} if it holds them", spelt(archive)),
            None => "Put them here".to_owned(),
        };
        bail!(
            "found no contest's tools in this folder: neither AtCoder's (tools/, with Cargo.toml \
             and src/bin/vis.rs) nor Topcoder's (tester.jar), nor a testlib checker, nor a \
             Kattis package (problem.yaml). {advice}, or name them with \
             --toolkit PATH. For a puzzle of your own, use `boardbench new-game NAME`"
        )
    }

    fn at(path: &Path) -> Option<Self> {
        let has = |file: &str| path.join(file).is_file();
        let kit = if has("Cargo.toml") && JUDGES.into_iter().any(has) {
            "atcoder"
        } else if path.is_file() && has_extension(path, &["jar", "java"]) {
            "topcoder"
        } else {
            return None;
        };
        let path = path.components().collect();
        Some(Self {
            kit,
            path,
            problem: None,
        })
    }

    /// A solver's own package may have a `vis` too, and a tester's source may lie beside its jar.
    fn unlikeliness(&self) -> impl Ord + use<> {
        let is_usual = ["tools", "tester.jar"].contains(&&*file_name(&self.path));
        let is_here = self.path.as_os_str().is_empty();
        let is_source = has_extension(&self.path, &["java"]);
        (!is_usual, is_source, is_here, self.path.iter().count())
    }

    /// The folder of the boards that it comes with, if it cannot make any.
    pub fn fixed_boards(&self) -> Option<PathBuf> {
        let lacks_generator = self.kit == "atcoder" && !self.path.join("src/bin/gen.rs").exists();
        Some(self.path.join("in")).filter(|boards| lacks_generator && boards.is_dir())
    }

    /// The address of AtCoder's web visualiser, which the toolkit's README links to.
    pub fn visualiser(&self) -> Option<String> {
        let address = Regex::new(r"https://img\.atcoder\.jp/[\w./-]+\.html(\?[\w=]+)?");
        let address = address.expect("a valid pattern");
        ["README.md", "README.html"].iter().find_map(|name| {
            let readme = fs::read(self.path.join(name)).ok()?;
            let readme = String::from_utf8_lossy(&readme);
            Some(address.find(&readme)?.as_str().to_owned())
        })
    }

    /// Whether a file is part of it, or is the source of a tester.
    pub fn holds(&self, file: &Path) -> bool {
        if let Some(problem) = &self.problem {
            return problem.own_paths.iter().any(|own| file.starts_with(own));
        }
        match self.kit {
            "atcoder" if self.path.as_os_str().is_empty() => file.starts_with("src"),
            "atcoder" => file.starts_with(&self.path),
            _ => {
                is_tester(file)
                    || file
                        .ancestors()
                        .any(|folder| folder.ends_with("com/topcoder"))
            }
        }
    }
}

/// Topcoder calls a tester `tester.jar`, or after its problem, as in `MazeVis.java`.
fn is_tester(file: &Path) -> bool {
    let stem = file_stem(file);
    let endings = ["Tester", "Vis", "Visualizer"];
    match file.extension().unwrap_or_default().to_str() {
        Some("jar") => {
            let is_called = |ending: &&str| stem.to_lowercase().contains(&ending.to_lowercase());
            endings.iter().any(is_called) || file.iter().count() == 1
        }
        Some("java") => endings.iter().any(|ending| stem.ends_with(ending)),
        _ => false,
    }
}
