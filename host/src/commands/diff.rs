//! `boardbench diff`

use std::collections::{BTreeMap, BTreeSet};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use similar::TextDiff;

use super::options::{Out, Plugins};
use super::output::to_stdout;
use super::{Status, versions};
use boardbench_games::Registry;
use boardbench_model::text::wording;
use boardbench_solvers::LibraryCache;
use boardbench_store::Store;

/// A source file's content, by its path.
type SourceFiles = BTreeMap<String, Vec<u8>>;

/// Show how the source of two versions differs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench diff mine@previous mine")]
pub struct Args {
    /// NAME@VERSION, or a solver as it is on disk
    a: String,

    /// The same
    b: String,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games_if_any();
    let (a, b) = (args.files(&args.a, games)?, args.files(&args.b, games)?);
    let mut text = String::new();
    for path in BTreeSet::from_iter(a.keys().chain(b.keys())) {
        let sides = [a.get(path), b.get(path)];
        if sides[0] == sides[1] {
            continue;
        }
        let name = |side: &str, file: Option<_>| {
            file.map_or("/dev/null".to_owned(), |_| format!("{side}/{path}"))
        };
        let as_text = sides.map(|it| {
            str::from_utf8(it.map_or(&[], Vec::as_slice))
                .ok()
                .filter(|it| !it.contains('\0'))
        });
        text += &match as_text {
            [Some(old), Some(new)] => {
                let diff = TextDiff::from_lines(old, new);
                diff.unified_diff()
                    .header(&name("a", sides[0]), &name("b", sides[1]))
                    .to_string()
            }
            _ => format!("Binary files a/{path} and b/{path} differ\n"),
        };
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
            let line = Vec::from_iter(line.split('\t').map(wording::plain)).join("\t");
            writeln!(out, "{style}{line}{style:#}")?;
        }
        Ok(Status::Done)
    })
}

impl Args {
    fn files(&self, argument: &str, games: &Registry) -> Result<SourceFiles> {
        let on_disk = self
            .plugins
            .catalog(None, games)?
            .present(argument)
            .into_iter()
            .next();
        let archive = match on_disk {
            Some(candidate) => LibraryCache::new()?.take(&candidate)?.present_source()?,
            None => {
                let store = Store::open(&self.out.out)?;
                store.archive(&versions::find(&store, argument, &self.plugins, games)?.version)?
            }
        };
        let archive = archive.with_context(|| format!("the source of {argument} is not known"))?;
        Ok(archive
            .source()
            .map(|file| (file.path.clone(), file.bytes.clone()))
            .collect())
    }
}
