//! `boardbench compare`

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::options::{ConditionFlags, PlayFlags};
use super::output::to_stdout;
use super::progress::Progress;
use super::selection::GroupCount;
use super::{Status, playing};
use boardbench_games::boards::MAX_BOARDS;
use boardbench_model::entrant::Entrant;
use boardbench_model::game::GameInfo;
use boardbench_model::record::Record;
use boardbench_report as report;
use boardbench_report::comparison::{self, Comparison};
use boardbench_session::until_sure::{self, Limits, Stop};
use boardbench_session::{Marks, Plan, Session, require_names};
use boardbench_solvers::{Solver, Source};
use boardbench_stats::{Looks, Margin};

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

    /// A difference that is too small to matter: in mean score, or as 1% in the game's measure
    #[arg(long, value_name = "SIZE", allow_negative_numbers = true)]
    margin: Option<Margin>,

    /// Breaks the result down by this feature or counter; may be repeated [default: each feature]
    #[arg(long, value_name = "NAME")]
    by: Vec<String>,

    #[command(flatten)]
    groups: GroupCount,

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

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.play.found.games()?;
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
    let game = only_game(&plan)?;
    // A solver is its own equal, however many boards it plays.
    let (mut records, stop) = if args.until_sure && plan.solvers.len() == 2 {
        let (records, stop) = play_until_sure(args, &session, &mut plan, &game)?;
        (records, Some(stop))
    } else {
        plan.narrow_by_features(&session.store, &args.play.only.filters)?;
        session.enter(&mut plan, Marks::default())?;
        let records = playing::play(&session, &plan, false)?;
        (records, args.until_sure.then(Stop::unsettled))
    };

    let played = records.len();
    if !args.play.only.filters.is_empty() {
        let facts = session.store.facts(&records)?;
        args.play.only.keep(&mut [&mut records], &facts)?;
    }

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
    print(&comparison, &records, stop, &session, args)?;
    let status = Status::fault_if(args.fail_if_worse && comparison.is_b_worse());
    let is_whole = matches!(stop, Some(Stop::Sure | Stop::OutOfTime)) || status == Status::Fault;
    drop(comparison);
    let ids = Vec::from_iter(records.iter().map(|record| record.id));
    drop(records);
    super::report::refresh_page(&session.store, games, &args.play.found.plugins, Some(&ids));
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

/// The game of the plan's boards, which must be just one: scores of different games do not add up.
fn only_game(plan: &Plan) -> Result<GameInfo> {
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
    Ok(GameInfo::clone(first))
}

fn play_until_sure(
    args: &Args,
    session: &Session,
    plan: &mut Plan,
    game: &GameInfo,
) -> Result<(Vec<Record>, Stop)> {
    if let Some(gone) = plan
        .solvers
        .iter()
        .find(|it| matches!(it.source, Source::Gone(_)))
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
    let filters = &args.play.only.filters;
    if !filters.is_empty() {
        // Boards that were picked by how the plays went would bias the test.
        plan.narrow_by_features(&session.store, filters)?;
        plan.require_features(&session.store, filters)
            .context("with --until-sure, --where takes only features that are known before play")?;
    }
    let limits = Limits {
        margin: args.margin,
        is_gate: args.fail_if_worse,
        time: args.max_time,
    };
    session.enter(plan, Marks::default())?;
    let mut progress = Progress::new(plan.tasks().count());
    until_sure::play(session, plan, game, &limits, |record| progress.note(record))
}

fn print(
    comparison: &Comparison<'_>,
    records: &[Record],
    stop: Option<Stop>,
    session: &Session,
    args: &Args,
) -> Result<()> {
    let report = args.play.report(records, &session.store)?;
    require_names(&args.by, &report.facts.names())?;
    let groups = comparison.breakdown(&report.facts, &args.by, args.groups.groups.into());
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
