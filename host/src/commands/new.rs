//! `boardbench new`

use anyhow::Result;

use super::Status;
use super::options::Plugins;
use super::output::to_stdout;
use boardbench_model::text::wording;
use boardbench_solvers::scaffold::{self, TemplateKind, TemplateLanguage};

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
    lang: Lang,

    /// Makes a contest program in C++, in place of a plugin
    #[arg(long)]
    program: bool,

    /// Makes a .NET class library in C#, in place of a contest program
    #[arg(long, conflicts_with = "program")]
    library: bool,

    #[command(flatten)]
    plugins: Plugins,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Lang {
    Rust,
    C,
    #[value(alias = "c++")]
    Cpp,
    Python,
    Java,
    #[value(aliases = ["c#", "cs"])]
    Csharp,
}

impl From<Lang> for TemplateLanguage {
    fn from(lang: Lang) -> Self {
        match lang {
            Lang::Rust => Self::Rust,
            Lang::C => Self::C,
            Lang::Cpp => Self::Cpp,
            Lang::Python => Self::Python,
            Lang::Java => Self::Java,
            Lang::Csharp => Self::Csharp,
        }
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games(None)?;
    let game = match &args.game {
        Some(name) => games.find(name)?,
        None => games.chosen().unwrap_or(&games.all()[0]),
    };
    let kind = if args.library {
        TemplateKind::Library
    } else if args.program {
        TemplateKind::Program
    } else {
        TemplateKind::Usual
    };
    let plugins = &args.plugins.plugins;
    let source = scaffold::create(plugins, &args.name, game, args.lang.into(), kind, games)?;
    let mut words = vec!["run", &args.name];
    let mut caveat = "";
    if game.programs().is_some() {
        caveat = ", which knows no rules yet and answers 0";
        if games
            .chosen()
            .is_none_or(|chosen| chosen.name() != game.name())
        {
            words.extend(["--game", game.name()]);
        }
    }
    let source = source.display();
    let next = args.plugins.command_line(&words);
    let text = format!("Wrote {source}{caveat}. Score it with:\n  {next}");
    to_stdout(|out| Ok(writeln!(out, "{}", wording::plain_lines(&text))?))?;
    Ok(Status::Done)
}
