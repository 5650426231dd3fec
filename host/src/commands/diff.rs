//! `boardbench diff`

use std::collections::{BTreeMap, BTreeSet};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use similar::TextDiff;

use super::options::{Out, Plugins};
use super::output::to_stdout;
use super::{Status, version_pair, versions};
use boardbench_games::Registry;
use boardbench_model::archive::Archive;
use boardbench_model::text::wording;
use boardbench_package::command_line::split;
use boardbench_solvers::{self as solvers, Candidate, Preparer};
use boardbench_store::Store;

/// What a command is called in place of a path.
const COMMAND: &str = "(command)";

/// One side of a difference.
struct SolverSource {
    /// The content of each source file, by its path.
    files: BTreeMap<String, Vec<u8>>,
    /// The command of a program that has no TOML file, which would show it.
    command: Option<String>,
    /// The source file that such a program's commands name first.
    main: Option<String>,
}

/// Show how the source of two versions differs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardbench diff\n  boardbench diff mine@3 mine@5")]
pub struct Args {
    /// The older version: NAME@VERSION, or a solver as it is on disk
    /// [default: the previous version of this folder's solver]
    a: Option<String>,

    /// The newer version, named in the same way [default: the one on disk]
    b: Option<String>,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games_if_any();
    let [older, newer] =
        version_pair::complete(args.a.as_deref(), args.b.as_deref(), &args.plugins, games)?;
    let mut a = args.side(&older, games)?;
    let mut b = args.side(&newer, games)?;
    let mut text = String::new();
    match (a.main.clone(), b.main.clone()) {
        // Two scripts in one folder have the same files, and differ in which of them starts.
        (Some(old), Some(new)) if old != new => {
            text += &difference(a.file(&old), b.file(&new));
            for side in [&mut a, &mut b] {
                side.files.retain(|path, _| *path != old && *path != new);
            }
        }
        _ => {
            if let Some((old, new)) = a.command.as_ref().zip(b.command.as_ref()) {
                let [old, new] = [old, new].map(|command| format!("{command}\n"));
                text += &difference(
                    Some((COMMAND, old.as_bytes())),
                    Some((COMMAND, new.as_bytes())),
                );
            }
        }
    }
    for path in a
        .files
        .keys()
        .chain(b.files.keys())
        .collect::<BTreeSet<_>>()
    {
        text += &difference(a.file(path), b.file(path));
    }
    if text.is_empty() {
        log::info!("Their source is the same.");
    }
    to_stdout(|out| {
        for line in text.lines() {
            let style = match line.as_bytes() {
                [b'+', ..] => AnsiColor::Green.on_default(),
                [b'-', ..] => AnsiColor::Red.on_default(),
                _ => Style::new(),
            };
            let line = line
                .split('\t')
                .map(wording::plain)
                .collect::<Vec<_>>()
                .join("\t");
            writeln!(out, "{style}{line}{style:#}")?;
        }
        Ok(Status::Done)
    })
}

/// The unified difference of two files, each a path with its content. `None` is a file that is missing.
fn difference(old: Option<(&str, &[u8])>, new: Option<(&str, &[u8])>) -> String {
    let sides = [old, new];
    if old.map(|(_, bytes)| bytes) == new.map(|(_, bytes)| bytes) {
        return String::new();
    }
    let [old_name, new_name] = [("a", old), ("b", new)].map(|(side, file)| {
        file.map_or("/dev/null".to_owned(), |(path, _)| format!("{side}/{path}"))
    });
    let texts = sides.map(|file| {
        let bytes = file.map_or(&[][..], |(_, bytes)| bytes);
        str::from_utf8(bytes)
            .ok()
            .filter(|text| !text.contains('\0'))
    });
    match texts {
        [Some(old), Some(new)] => TextDiff::from_lines(old, new)
            .unified_diff()
            .header(&old_name, &new_name)
            .to_string(),
        _ => format!("Binary files {old_name} and {new_name} differ\n"),
    }
}

impl SolverSource {
    fn file<'a>(&'a self, path: &'a str) -> Option<(&'a str, &'a [u8])> {
        Some((path, self.files.get(path)?))
    }
}

impl Args {
    /// The source of a solver on disk, which is not built for this, or else of a stored version.
    fn side(&self, argument: &str, games: &Registry) -> Result<SolverSource> {
        let catalog = self.plugins.catalog(games)?;
        let typed = argument
            .strip_prefix(solvers::PREFIX)
            .filter(|line| !line.contains('@'));
        let on_disk = catalog
            .present(argument)
            .into_iter()
            .next()
            .or(typed.map(Candidate::from_command));
        let archive = match on_disk {
            Some(candidate) => {
                let draft = Preparer::new(&catalog).inspect(&candidate)?;
                draft.map(|draft| draft.archive(None)).transpose()?
            }
            None => {
                let store = Store::open(&self.out.out)?;
                store.archive(&versions::find(&store, argument, &self.plugins, games)?.version)?
            }
        };
        let has_source =
            |archive: &Archive| archive.files.is_empty() || archive.source().next().is_some();
        let archive = archive
            .filter(has_source)
            .with_context(|| format!("the source of {argument} is not known"))?;
        let source = archive
            .source()
            .map(|file| (file.path.clone(), file.bytes.clone()));
        let files: BTreeMap<String, Vec<u8>> = source.collect();
        let launch = archive
            .launch
            .filter(|launch| launch.manifest.is_none() && launch.library.is_none());
        let lines = launch
            .iter()
            .flat_map(|launch| launch.build.iter().chain([&launch.command]));
        let words = lines.flat_map(|line| split(line).unwrap_or_default());
        let main = words
            .map(|word| word.trim_start_matches("./").to_owned())
            .find(|word| files.contains_key(word));
        Ok(SolverSource {
            files,
            command: launch.map(|launch| launch.command),
            main,
        })
    }
}
