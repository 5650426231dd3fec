//! `boardbench new`

use anyhow::Result;

use super::Status;
use super::options::Plugins;
use super::output::to_stdout;
use crate::games::Registry;
use crate::solvers::scaffold::{self, Language};
use crate::text::wording;

/// Write a small, working solver into the plugins folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench new mine --game crystal --lang cpp")]
pub struct Args {
    /// The name of the solver and of its folder
    name: String,

    /// The game that it plays [default: protein]
    #[arg(long, value_name = "GAME")]
    game: Option<String>,

    /// Its language; Python makes a contest program, and the others a plugin
    #[arg(long, value_enum, default_value = "rust", ignore_case = true)]
    lang: Language,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args, games: &Registry) -> Result<Status> {
    let game = args.game.as_deref().unwrap_or(games.all()[0].name());
    let source = scaffold::create(&args.plugins.plugins, &args.name, game, args.lang, games)?;
    let mut words = vec!["boardbench", "run", &args.name, "--build"];
    let folder = args.plugins.unusual().map(|it| it.to_string_lossy());
    words.extend(folder.iter().flat_map(|it| ["--plugins", it]));
    let next = wording::command_line(words);
    let text = format!("Wrote {}. Score it with:\n  {next}", source.display());
    to_stdout(|out| Ok(writeln!(out, "{}", wording::plain_lines(&text))?))?;
    Ok(Status::Done)
}
