//! `boardbench compare`

pub(super) mod confirming;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use boardbench_sandbox::interrupt;
use serde_json::json;

use super::options::PlayFlags;
use super::output::to_stdout;
use super::playing::Outlets;
use super::progress::Progress;
use super::selection::GroupCount;
use super::{Status, playing, version_pair};
use boardbench_games::boards::MAX_BOARDS;
use boardbench_model::record::Record;
use boardbench_report as report;
use boardbench_report::comparison::{self, Comparison};
use boardbench_session::side_by_side::Confirmation;
use boardbench_session::until_sure::{self, Limits, Stop};
use boardbench_session::{Marks, Plan, Rules, Session, require_names};
use boardbench_solvers::{Solver, Source};
use boardbench_stats::confirmation::Evidence;
use boardbench_stats::{Looks, Margin};

const DEFAULT_MAX_BOARDS: usize = 1000;

/// Say which of two solvers is better, board by board; plays the games that are missing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardbench compare
  boardbench compare mine@3 mine
  boardbench compare 'mine[width=4]' 'mine[width=8]' --until-sure --margin 0.5")]
pub struct Args {
    /// The baseline: any solver that `run` takes, such as NAME@previous or NAME[KEY=VALUE]
    /// [default: the previous version of this folder's solver]
    a: Option<String>,

    /// The challenger [default: the version of A that is on disk]
    b: Option<String>,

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

    /// Exits with status 1 if B surely scores worse than A, or fails on more boards where a failure eliminates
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
    let plugins = &args.play.found.plugins;
    let named = version_pair::complete(args.a.as_deref(), args.b.as_deref(), plugins, games)?;
    let (mut session, mut plan) = args.play.prepare_with(&named, games, |selected| {
        rivals(selected, &args.play.rules.rules(&args.play.found.plugins))
            .inspect(|rivals| admitted = rivals.len())
    })?;
    ensure!(
        plan.solvers.len() == admitted,
        "A and B have no board in common"
    );
    require_one_game(&plan)?;
    let deadline = args
        .max_time
        .and_then(|time| Instant::now().checked_add(time));
    // A solver is its own equal, however many boards it plays.
    let is_open_ended = args.until_sure && plan.solvers.len() == 2;
    if is_open_ended {
        extend_until_sure(args, &session, &mut plan)?;
    } else {
        plan.narrow_by_features(&session.store, &args.play.only.filters)?;
    }
    session.enter(&mut plan, Marks::default())?;
    let mut outlets = Outlets::files(&mut session, &mut plan, None)?;
    let (mut records, stop) = if is_open_ended {
        let (records, stop) = play_until_sure(args, &session, &plan)?;
        outlets.write_files(&session, &plan, &records)?;
        (records, Some(stop))
    } else {
        let records = playing::play(&session, &plan, &mut outlets)?;
        (records, args.until_sure.then(Stop::unsettled))
    };

    let mut played = records.len();
    let facts = session.store.facts(&records)?;
    if let Some(boards) = args.play.only.boards(records.iter(), &facts)? {
        records.retain(|play| boards.contains(&play.board.hash));
    }
    require_names(&args.by, &facts.names())?;

    let plays_of = |index: usize| {
        let entrant = &plan.entrants[index];
        records.iter().filter(move |play| play.entrant == *entrant)
    };
    let mut stored = Comparison::new(plays_of(0), plays_of(admitted - 1))
        .context("A and B have played no board in common")?;
    stored.looks = stop.map_or(Looks::Once, |_| Looks::EveryBoard);
    stored.margin = args.margin;
    let confirmation = confirming::confirm(&session, &plan, &stored, args.fail_if_worse, deadline)?;
    let comparison = confirming::decisive(&confirmation, &stored);
    let stop = stop.map(|stop| confirmation.stop.unwrap_or(stop));
    if let Evidence::SideBySide { .. } = confirmation.evidence {
        records = confirmation.pairs.concat();
        outlets.write_files(&session, &plan, &records)?;
        if args.until_sure {
            played = records.len();
        }
    }
    let report = args.play.report(&records, &session.store)?;
    let report = report.with_shorthand(games, false);
    print(&comparison, report, &confirmation, stop, &session, args)?;

    let status = Status::fault_if(args.fail_if_worse && comparison.is_b_worse());
    let is_whole = matches!(stop, Some(Stop::Sure | Stop::OutOfTime)) || status == Status::Fault;
    let was_cut_short = confirmation.stop == Some(Stop::Interrupted) && !interrupt::requested();
    let ids: Vec<_> = records.iter().map(|record| record.id).collect();
    // The page reads the plays again, and needs their room.
    drop(comparison);
    drop((confirmation, records));
    super::report::refresh_page(&session.store, games, &args.play.found.plugins, Some(&ids));
    if args.fail_if_worse && !is_whole {
        ensure!(
            !was_cut_short,
            "not all the games could be played again side by side"
        );
        playing::require_all(played, &plan)?;
    }
    Ok(status)
}

/// A and then B with their parameters, or one solver if they are the same.
fn rivals(selected: Vec<Solver>, rules: &Rules) -> Result<Vec<Solver>> {
    let [a, b] = &selected[..] else {
        let names: Vec<&str> = selected.iter().map(|solver| solver.name.as_str()).collect();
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

/// Refuses boards of several games, whose scores do not add up.
fn require_one_game(plan: &Plan) -> Result<()> {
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
    Ok(())
}

/// Gives a plan all the boards that `--until-sure` may come to.
fn extend_until_sure(args: &Args, session: &Session, plan: &mut Plan) -> Result<()> {
    if let Some(gone) = plan
        .solvers
        .iter()
        .find(|solver| matches!(solver.source, Source::Gone(_)))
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
    Ok(())
}

fn play_until_sure(args: &Args, session: &Session, plan: &Plan) -> Result<(Vec<Record>, Stop)> {
    let limits = Limits {
        margin: args.margin,
        is_gate: args.fail_if_worse,
        time: args.max_time,
    };
    let mut progress = Progress::new(plan.tasks().count());
    until_sure::play(session, plan, &limits, |record| progress.note(record))
}

fn print(
    comparison: &Comparison<'_>,
    report: report::Report<'_>,
    confirmation: &Confirmation,
    stop: Option<Stop>,
    session: &Session,
    args: &Args,
) -> Result<()> {
    let note = confirming::note(confirmation);
    let groups = comparison.breakdown(&report.facts, &args.by, args.groups.groups.into());
    if args.json {
        report
            .notes()
            .iter()
            .chain(&note)
            .for_each(|note| log::info!("{note}"));
        let mut value = comparison::json::value(comparison, &groups);
        value["stopped"] = json!(stop);
        value["confirming_games"] = json!(confirmation.extra_plays);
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
        comparison::terminal::write(comparison, &groups, &report, note.as_deref(), out)?;
        Ok(out.write_all(ending.as_bytes())?)
    })
}
