//! `boardbench list`

use std::collections::BTreeSet;

use anstyle::{AnsiColor, Style};
use anyhow::Result;

use super::Status;
use super::options::Plugins;
use super::output::to_stdout;
use boardbench_games::boards::{self, BoardSet};
use boardbench_model::outcome::Verdict;
use boardbench_model::text::wording;
use boardbench_report::table::{Align, Table};
use boardbench_solvers::{Candidate, Origin};

/// Show the solvers and board sets that are found
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench list --plugins submissions")]
pub struct Args {
    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games(None)?;
    let catalog = args.plugins.catalog(games)?;
    catalog.warn_of_omissions()?;
    games.problems().for_each(|problem| log::warn!("{problem}"));
    let mut problems = Vec::new();
    let mut solvers = Table::new([
        ("solver", Align::Name),
        ("game", Align::Left),
        ("from", Align::Name),
    ]);
    for candidate in catalog.offered() {
        let Candidate {
            name,
            game,
            origin,
            problem,
            ..
        } = candidate;
        let from = if matches!(origin, Origin::BuiltIn(_)) {
            "built in".into()
        } else {
            origin.selector()
        };
        let game = match (game, problem) {
            (Some(game), _) => game,
            (None, Some(_)) => Verdict::LoadError.name(),
            (None, None) if origin.path().is_some_and(|path| path.exists()) => "any",
            (None, None) => "not built yet",
        };
        let style = if problem.is_some() {
            AnsiColor::Red.on_default()
        } else {
            Style::new()
        };
        problems.extend(problem.iter().map(|problem| format!("{name}: {problem}")));
        solvers.add(style, [name.clone(), game.to_owned(), from]);
    }

    let mut sets = Table::new([
        ("set", Align::Name),
        ("game", Align::Left),
        ("boards", Align::Right),
    ]);
    for name in boards::names(games) {
        match boards::find(&name, games) {
            Ok(set) => sets.add(Style::new(), [name, games_of(&set), set.len().to_string()]),
            Err(error) => log::warn!("{error:#}"),
        }
    }
    to_stdout(|out| {
        write!(out, "{}", solvers.render())?;
        problems
            .iter()
            .try_for_each(|problem| writeln!(out, "{}", wording::plain(problem)))?;
        write!(out, "\n{}", sets.render())?;
        Ok(Status::Done)
    })
}

fn games_of(set: &BoardSet) -> String {
    let names: BTreeSet<_> = (0..set.len()).map(|index| &*set.game(index).name).collect();
    names.into_iter().collect::<Vec<_>>().join(", ")
}
