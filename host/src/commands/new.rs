//! `boardbench new`

use anyhow::Result;

use super::Status;
use super::options::Plugins;
use super::output::to_stdout;
use boardbench_model::text::wording;
use boardbench_solvers::scaffold::{self, TemplateLanguage};

/// Write a small, working solver into the plugins folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench new mine --game crystal --lang cpp")]
pub struct Args {
    /// The name of the solver and of its folder
    name: String,

    /// The game that it plays [default: that of ./game.toml, or protein]
    #[arg(long, value_name = "GAME")]
    game: Option<String>,

    /// Its language; Rust, C and C++ make a plugin, and the others a contest program
    #[arg(long, value_enum, default_value = "rust", ignore_case = true)]
    lang: TemplateLanguage,

    /// Makes a contest program in C++, in place of a plugin
    #[arg(long)]
    program: bool,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games(None)?;
    let game = match &args.game {
        Some(name) => games.find(name)?,
        None => games.chosen().unwrap_or(&games.all()[0]),
    };
    let kind = (args.lang, args.program);
    let source = scaffold::create(&args.plugins.plugins, &args.name, &**game, kind, games)?;
    let (mut words, mut caveat) = (vec!["run", &args.name, "--build"], "");
    if game.programs().is_some() {
        caveat = ", which knows no rules yet and answers 0";
        if games.chosen().is_none_or(|it| it.name() != game.name()) {
            words.extend(["--game", game.name()]);
        }
    }
    let (source, next) = (source.display(), args.plugins.command_line(&words));
    let text = format!("Wrote {source}{caveat}. Score it with:\n  {next}");
    to_stdout(|out| Ok(writeln!(out, "{}", wording::plain_lines(&text))?))?;
    Ok(Status::Done)
}
