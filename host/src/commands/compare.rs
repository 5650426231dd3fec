//! `boardbench compare`

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::options::{ConditionFlags, PlayFlags};
use super::output::to_stdout;
use super::progress::Progress;
use super::{Status, playing};
use crate::boards::MAX_BOARDS;
use crate::games::Registry;
use crate::model::entrant::Entrant;
use crate::model::game::Goal;
use crate::model::record::Record;
use crate::report;
use crate::report::comparison::{self, Comparison};
use crate::session::until_sure::{self, Limits, Stop};
use crate::session::{Plan, Session};
use crate::solvers::{Solver, Source};
use crate::stats::Looks;

const DEFAULT_MAX_BOARDS: usize = 1000;

/// Say which of two solvers is better, board by board; plays the games that are missing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardbench compare mine@previous mine
  boardbench compare 'mine[width=4]' 'mine[width=8]' --until-sure --margin 0.5")]
pub struct Args {
    /// The baseline: any solver that `run` takes, such as NAME@previous or NAME[KEY=VALUE]
    a: String,

    /// The challenger
    b: String,

    #[command(flatten)]
    play: PlayFlags,

    /// Plays board after board until one is better, they are within --margin or a budget ends
    #[arg(long)]
    until_sure: bool,

    /// A difference in mean score that is too small to matter
    #[arg(long, value_name = "SCORE", value_parser = parse_margin, allow_negative_numbers = true)]
    margin: Option<f64>,

    /// The most boards that --until-sure plays [default: 1000, or all of a larger set]
    #[arg(long, value_name = "N", requires = "until_sure")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_BOARDS))]
    max_boards: Option<u64>,

    /// The time after which --until-sure stops, such as 10m
    #[arg(long, value_name = "TIME", requires = "until_sure")]
    #[arg(value_parser = humantime::parse_duration)]
    max_time: Option<Duration>,

    /// Exits with status 1 if B surely scores worse than A, or fails on more boards
    #[arg(long)]
    fail_if_worse: bool,

    /// Prints the comparison as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, games: &Registry) -> Result<Status> {
    ensure!(
        !args.until_sure || args.play.boards.len() <= 1,
        "--until-sure takes one set: it might stop before it reached a second"
    );
    let mut admitted = 0;
    let named = [args.a.clone(), args.b.clone()];
    let (session, mut plan) = args.play.prepare_with(&named, games, |selected| {
        rivals(selected, &args.play.rules).inspect(|rivals| admitted = rivals.len())
    })?;
    ensure!(
        plan.solvers.len() == admitted,
        "A and B have no board in common"
    );
    let goal = only_goal(&plan)?;
    // A solver is its own equal, however many boards it plays.
    let (records, stop) = if args.until_sure && plan.solvers.len() == 2 {
        let (records, stop) = play_until_sure(args, &session, &mut plan, goal)?;
        (records, Some(stop))
    } else {
        let records = playing::play(&session, &plan, false)?;
        (records, args.until_sure.then(Stop::unsettled))
    };

    let plays_of = |solver: &Solver| {
        let key = (&solver.name, solver.hash, &solver.params);
        let is_own = |it: &Entrant| (&it.version.name, it.version.hash, &it.params) == key;
        Vec::from_iter(records.iter().filter(|it| is_own(&it.entrant)))
    };
    let (a, b) = (&plan.solvers[0], &plan.solvers[admitted - 1]);
    let comparison = Comparison {
        looks: stop.map_or(Looks::Once, |_| Looks::EveryBoard),
        margin: args.margin,
        ..Comparison::new(plays_of(a), plays_of(b))
            .context("A and B have played no board in common")?
    };
    print(&comparison, &records, stop, &session, games, args)?;
    let status = Status::fault_if(args.fail_if_worse && comparison.is_b_worse());
    let is_whole = matches!(stop, Some(Stop::Sure | Stop::OutOfTime)) || status == Status::Fault;
    let played = records.len();
    drop(comparison);
    drop(records);
    super::report::refresh_page(&session.store, games);
    if args.fail_if_worse && !is_whole {
        playing::require_all(played, &plan)?;
    }
    Ok(status)
}

/// A and then B with their parameters, or one solver if they are the same.
fn rivals(selected: Vec<Solver>, rules: &ConditionFlags) -> Result<Vec<Solver>> {
    let [a, b] = &selected[..] else {
        let names: Vec<&str> = selected.iter().map(|it| it.name.as_str()).collect();
        bail!(
            "A and B must each name one solver, but they mean {}",
            names.join(", ")
        );
    };
    for solver in [a, b] {
        if let Source::Broken(failure) = &solver.source {
            bail!("{} cannot play: {}", solver.name, failure);
        }
    }
    if let Some((of_a, of_b)) = a.game.as_ref().zip(b.game.as_ref()) {
        ensure!(
            b.plays(of_a),
            "{} plays {of_a}, but {} plays {of_b}",
            a.name,
            b.name
        );
    }
    let rivals = rules.with_params(selected)?;
    ensure!(
        rivals.len() <= 2,
        "the lists in --param make {} solvers; give A and B one setting each, as in 'NAME[KEY=VALUE]'",
        rivals.len()
    );
    Ok(rivals)
}

/// The goal of the plan's boards, which must be of one game: scores of different games do not add up.
fn only_goal(plan: &Plan) -> Result<Goal> {
    let mut games = plan
        .tasks()
        .map(|task| plan.sets[task.set].0.game(task.board));
    let first = games.next().context("there is no board to play")?;
    if let Some(other) = games.find(|game| *game != first) {
        bail!(
            "the boards are of both {} and {}; compare on one game at a time",
            first.name,
            other.name
        );
    }
    Ok(first.goal)
}

fn play_until_sure(
    args: &Args,
    session: &Session,
    plan: &mut Plan,
    goal: Goal,
) -> Result<(Vec<Record>, Stop)> {
    if let Some(gone) = plan
        .solvers
        .iter()
        .find(|it| matches!(it.source, Source::Gone))
    {
        bail!(
            "the store has the games of that version of {} but not its code, so it cannot play \
             new boards; leave out --until-sure",
            gone.name
        );
    }
    let (set, _) = &mut plan.sets[0];
    let budget = args.max_boards.map(|boards| boards as usize);
    set.resize(budget.unwrap_or(set.len().max(DEFAULT_MAX_BOARDS)))?;
    let limits = Limits {
        margin: args.margin,
        is_gate: args.fail_if_worse,
        time: args.max_time,
    };
    let mut progress = Progress::new(plan.tasks().count());
    until_sure::play(session, plan, goal, &limits, |record| progress.note(record))
}

fn print(
    comparison: &Comparison<'_>,
    records: &[Record],
    stop: Option<Stop>,
    session: &Session,
    games: &Registry,
    args: &Args,
) -> Result<()> {
    let groups = comparison.breakdown(|Record { board, .. }| {
        games
            .find(&board.game.name)?
            .features(&session.store.board(board)?)
    })?;
    let report = args.play.report(records);
    if args.json {
        report.notes().iter().for_each(|it| log::info!("{it}"));
        let mut value = comparison::json::value(comparison, &groups);
        value["stopped"] = json!(stop);
        return to_stdout(|out| report::json::write_line(&value, out));
    }
    let advice = playing::how_to_go_on(session);
    let ending = match stop {
        None | Some(Stop::Sure) => String::new(),
        Some(Stop::OutOfBoards) => "The boards ran out.\n".to_owned(),
        Some(Stop::OutOfTime) => format!("The time ran out. {advice}\n"),
        Some(Stop::Interrupted) => format!("Stopped early. {advice}\n"),
    };
    to_stdout(|out| {
        comparison::terminal::write(comparison, &groups, &report, out)?;
        Ok(out.write_all(ending.as_bytes())?)
    })
}

fn parse_margin(text: &str) -> Result<f64> {
    let margin = text
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite() && *it >= 0.0);
    margin.context("a margin is a difference in score, 0 or more, such as 0.5")
}
