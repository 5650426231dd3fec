//! `boardbench init`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use boardbench_sandbox::interrupt;

use super::Status;
use super::options::{Out, Plugins};
use super::output::to_stdout;
use boardbench_games::boards;
use boardbench_games::programs::check_name;
use boardbench_games::{GameLimits, Registry};
use boardbench_model::board::Board;
use boardbench_model::conditions::parse_time_limit;
use boardbench_model::outcome::{Outcome, Verdict};
use boardbench_model::text::{self, wording};
use boardbench_package::folder::{GAME_FILE, MANIFEST};
use boardbench_package::language::Language;
use boardbench_session::{OneOff, Rules};
use boardbench_solvers::init::{self, GameDraft, SolverDraft, Toolkit};
use boardbench_store::DEFAULT_OUT;

/// How many of the files that could be the solver are named.
const OTHERS_NAMED: usize = 4;

/// Set up a contest's folder: write game.toml and solver.toml, build the tools, and try one board
#[derive(clap::Args)]
#[command(
    after_help = "Example, in a folder with tools/ or tester.jar, and main.cpp:
  boardbench init --goal lower --time-limit 3s
  boardbench run

In the folder of a testlib problem or a Kattis package:
  boardbench init"
)]
pub struct Args {
    /// Which scores are better [default: a testlib or Kattis problem's own]
    #[arg(long, value_parser = ["higher", "lower"], ignore_case = true)]
    goal: Option<String>,

    /// The time that the contest gives a solver for each board [default: a problem's own]
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,

    /// The game's name [default: the folder's]
    #[arg(long, value_parser = check_name)]
    name: Option<String>,

    /// The contest's Cargo package, its tester's jar or a problem's judge, if the wrong one is found
    #[arg(long, value_name = "PATH")]
    toolkit: Option<PathBuf>,

    /// The solver's source file, if the wrong one is found
    #[arg(long, value_name = "FILE")]
    solver: Option<PathBuf>,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    args.write_files()?;
    interrupt::watch();
    let games = &args.plugins.games(None)?;
    let game = games.chosen().context("there is no game.toml here")?;
    game.prepare()?;
    let set = boards::practice(game)?;
    // Of a whole set, many boards would be made at once.
    let board = match game
        .programs()
        .and_then(|game| game.settings.seeds.as_ref()?.first())
    {
        Some(seed) => boards::find_one(&format!("{}:{seed}", game.name()), games),
        None => set.board(0),
    };
    let board = board.map_err(|error| {
        anyhow::anyhow!(
            "{error:#}\nIf it needs an option such as --KEY VALUE, set options = \"KEY=VALUE\" in \
             {GAME_FILE}. Then run init again"
        )
    })?;
    if !Path::new(MANIFEST).exists() {
        say(&format!(
            "Made the board {}, but found no solver to try on it ({}). Write one, such as \
             main.cpp, and run init again.",
            board.id.name,
            Language::advice()
        ))?;
        return Ok(Status::Done);
    }
    match args.try_board(&board, games, game.limits())? {
        Some(outcome) => conclude(&board, &outcome),
        None => Ok(Status::Done),
    }
}

impl Args {
    /// Writes the TOML files that are missing. All is worked out before anything is written.
    fn write_files(&self) -> Result<()> {
        let is_there = |file: &str| Path::new(file).symlink_metadata().is_ok();
        let mut drafts = [(GAME_FILE, None), (MANIFEST, None)];
        let toolkit = Toolkit::find(self.toolkit.as_deref());
        let toolkit = if is_there(GAME_FILE) {
            toolkit.ok()
        } else {
            Some(toolkit?)
        };
        if let Some(toolkit) = toolkit.as_ref().filter(|_| !is_there(GAME_FILE)) {
            drafts[0].1 = Some(self.game_text(toolkit)?);
        }
        if !is_there(MANIFEST) {
            let found = SolverDraft::find(toolkit.as_ref(), self.solver.as_deref())?;
            if let Some(solver) = found {
                drafts[1].1 = Some((solver.text()?, describe(&solver)));
            }
        }
        for (file, draft) in drafts {
            if let Some((content, about)) = draft {
                text::create_file(file.as_ref(), content.as_bytes())?;
                say(&format!("Wrote {file}, for {about}"))?;
            } else if is_there(file) {
                say(&format!(
                    "{file} already exists and is kept as it is, whatever the flags say."
                ))?;
            }
        }
        if let Some(address) = toolkit.and_then(|toolkit| toolkit.visualiser()) {
            say(&format!(
                "The visualiser is at {address}\n  After a run, give it the folder {DEFAULT_OUT}/out."
            ))?;
        }
        Ok(())
    }

    /// The text of `game.toml`, and a description of it.
    fn game_text(&self, toolkit: &Toolkit) -> Result<(String, String)> {
        let name = &self.name.clone().map_or_else(init::default_name, Ok)?;
        ensure!(
            self.plugins.games(None)?.find(name).is_err(),
            "there is already a game called {name}; choose another name with --name NAME"
        );
        let goal = self.goal.as_deref().map(str::to_lowercase);
        let draft = GameDraft {
            name,
            goal: goal.as_deref(),
            time_limit: self.time_limit,
            toolkit,
        };
        let path = Path::new(".").join(&toolkit.path);
        let kit = toolkit.kit;
        let about = format!(
            "the game {name}, with {} and the kit {kit}.",
            path.display()
        );
        Ok((draft.text()?, about))
    }

    /// `None` if the user interrupts.
    fn try_board(
        &self,
        board: &Board,
        games: &Registry,
        limits: GameLimits,
    ) -> Result<Option<Outcome>> {
        let out = Out {
            out: DEFAULT_OUT.into(),
        };
        let workspace = self.plugins.workspace(&out, games, false)?;
        let rules = Rules {
            passed: self.plugins.pass_env.clone(),
            ..Rules::default()
        };
        let one_off = OneOff::new(&workspace, rules)?;
        let solver = one_off.solver(&format!("./{MANIFEST}"))?;
        let played = one_off.play(&solver, board, &one_off.conditions(limits))?;
        Ok(played.map(|(outcome, _)| outcome))
    }
}

fn describe(solver: &SolverDraft) -> String {
    let mut text = format!("{} ({}).", solver.source.display(), solver.language.name);
    let named = solver.others.iter().take(OTHERS_NAMED);
    let mut named: Vec<String> = named.map(|file| file.display().to_string()).collect();
    named.extend((solver.others.len() > OTHERS_NAMED).then(|| "others".to_owned()));
    if !named.is_empty() {
        text += &format!(
            "\n  It passed over {}. For one of those, delete {MANIFEST} and add --solver FILE.",
            named.join(", ")
        );
    }
    text
}

/// A solver that fails is usual at a contest's start, and no fault of the setup.
fn conclude(board: &Board, outcome: &Outcome) -> Result<Status> {
    let result = match &outcome.result {
        Ok(score) => format!("score {score} in {}", wording::time(outcome.time)),
        Err(failure) => format!("{}: {failure}", failure.verdict),
    };
    let next = match outcome.verdict() {
        Verdict::Ok => "Next: boardbench run".to_owned(),
        Verdict::JudgeError => format!(
            "Could not work out how these tools rule, unless they could not read the solver's \
             answer.\nIf they are called in another way, or write the score in another way, \
             change the last lines of {GAME_FILE} and run init again."
        ),
        _ => format!("Mend the solver or {MANIFEST}. Then: boardbench run"),
    };
    say(&format!("Tried {}: {result}\n{next}", board.id.name))?;
    Ok(Status::fault_if(outcome.verdict() == Verdict::JudgeError))
}

fn say(text: &str) -> Result<()> {
    to_stdout(|out| Ok(writeln!(out, "{}", wording::plain_lines(text))?))
}
