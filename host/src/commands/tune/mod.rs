//! `boardbench tune`

mod findings;
mod meter;

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use boardbench_model::params::{self, ParamList};
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_sandbox::interrupt;
use boardbench_session::tuning::{Budget, MAX_GROUPS, MAX_HOLDOUT, Tuning, TuningRequest};
use boardbench_session::{Plan, RunRequest, Session};
use boardbench_solvers::{Origin, Solver};
use boardbench_tune::{Parameter, Space};

use super::options::PlayFlags;
use super::output::to_stdout;
use super::progress::Progress;
use super::{Status, playing, slurm};
use findings::{Findings, Winner};
use meter::SearchMeter;

const DEFAULT_MAX_GAMES: usize = 1000;

/// Search for a solver's best parameters, and test them against its defaults on unseen boards
#[derive(clap::Args)]
#[command(mut_arg("params", |param| param.value_name("KEY=RANGE").help(
    "A parameter to tune: KEY=LOW..HIGH, KEY=LOW..HIGH:log or KEY=A,B,C. Two integers give \
     integers. KEY=VALUE fixes one"
)))]
#[command(after_help = "Examples:
  boardbench tune --param temp=1.0..100.0:log --param width=4..64 --param order=rows,spiral
  boardbench tune mine --param width=4..64 --by cells --max-time 20m")]
pub struct Args {
    /// Any solver that `run` takes; values in NAME[KEY=VALUE] are the defaults to beat
    /// [default: the only one of your own]
    solver: Option<String>,

    #[command(flatten)]
    play: PlayFlags,

    /// The games that the search may play, those of earlier runs included [default: 1000, unless
    /// --max-time is given]
    #[arg(long, value_name = "N")]
    max_games: Option<usize>,

    /// The time that the search may take, such as 20m, that of earlier runs included
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    max_time: Option<Duration>,

    /// How many unseen boards then test the winner [default: 100, or up to a third of a set of files]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(..=MAX_HOLDOUT as i64))]
    holdout: Option<u16>,

    /// Finds values for each range of this feature of the boards
    #[arg(long, value_name = "FEATURE")]
    by: Option<String>,

    /// Into how many ranges, at most, --by cuts the feature
    #[arg(long, value_name = "N", default_value_t = 3, requires = "by")]
    #[arg(value_parser = clap::value_parser!(u8).range(2..=MAX_GROUPS as i64))]
    groups: u8,

    /// Prints the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    slurm: slurm::Flags,
}

impl Args {
    /// What is to be searched, and the parameters that stay fixed.
    fn request(&self) -> Result<(TuningRequest, Vec<ParamList>)> {
        let mut tuned = Vec::new();
        let mut fixed = Vec::new();
        for list in &self.play.rules.params {
            match Parameter::parse(list.key(), list.values())? {
                Some(parameter) => tuned.push(parameter),
                None => fixed.push(list.clone()),
            }
        }
        for list in &fixed {
            let name = list.key();
            ensure!(
                tuned.iter().all(|parameter| parameter.name != name),
                "the parameter {name} is given twice"
            );
        }
        ensure!(
            self.max_time != Some(Duration::ZERO),
            "--max-time must be above zero"
        );
        ensure!(
            self.play.runs.is_none(),
            "tune takes no --runs: the search repeats boards as it needs to"
        );
        let usual_games = self.max_time.is_none().then_some(DEFAULT_MAX_GAMES);
        let request = TuningRequest {
            space: Space::new(tuned)?,
            budget: Budget {
                games: self.max_games.or(usual_games),
                time: self.max_time,
            },
            holdout: self.holdout.map(usize::from),
            filters: self.play.only.filters.clone(),
            by: self.by.clone(),
            groups: self.groups.into(),
        };
        Ok((request, fixed))
    }

    /// The solver as the user has named it, without its parameters.
    fn solver_name<'a>(&'a self, solver: &'a Solver) -> &'a str {
        let Some(argument) = &self.solver else {
            return &solver.name;
        };
        let parts = argument.strip_suffix(']');
        match parts.and_then(|start| start.rsplit_once('[')) {
            Some((name, own)) if params::parse(own).is_ok() => name,
            _ => argument,
        }
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let (request, fixed) = args.request()?;
    let budget = request.budget;
    let games = &args.play.found.games()?;
    let mut flags = args.play.clone();
    flags.rules.params = fixed;
    let cluster = args.slurm.cluster(&mut flags.jobs)?;
    let run = flags.request(args.solver.as_slice());
    let workspace = flags.workspace(games)?;
    let (mut session, mut plan) = workspace.plan_with(&run, |found| only_solver(found, &run))?;
    let mut tuning = Tuning::open(&session, &mut plan, request)?;

    let meter = SearchMeter::new(budget, &tuning.progress());
    match &cluster {
        Some(cluster) => tuning.play_on(cluster, &session, &plan, &|now| meter.show(now))?,
        None => tuning.play(&session, &plan, &|now| meter.show(now))?,
    }
    drop(meter);
    if interrupt::requested() {
        return Ok(tell_of_stop(&tuning, &session));
    }

    let optima = tuning.optima(&session.store)?;
    let holdouts = tuning.holdout_plans(&plan, &optima)?;
    let mut progress = Progress::new(holdouts.iter().flat_map(Plan::tasks).count());
    let name = args.solver_name(&plan.solvers[0]);
    let mut winners = Vec::new();
    for (group, (optimum, holdout)) in optima.into_iter().zip(holdouts).enumerate() {
        let [defaults, winner] = [0, 1].map(|side| &holdout.solvers[side].params);
        let on_play = &mut |record: &Record| progress.note(record);
        winners.push(Winner {
            argument: format!("{name}[{}]", params::write(winner)),
            is_default: winner == defaults,
            range: tuning.range(group),
            effects: optimum.effects,
            holdout: session.play_in_pairs(holdout, cluster.as_ref(), on_play)?,
        });
    }
    drop(progress);
    if interrupt::requested() {
        return Ok(tell_of_stop(&tuning, &session));
    }

    let findings = Findings {
        name,
        game: plan.sets[0].0.game(0),
        progress: tuning.progress(),
        first_failure: tuning.first_failure.as_ref(),
        winners,
    };
    let store = &session.store;
    store.set_search_result(tuning.id, &findings.for_the_page())?;
    if args.json {
        findings
            .notes()
            .iter()
            .for_each(|note| log::info!("{note}"));
        to_stdout(|out| boardbench_report::json::write_line(&findings.json(), out))?;
    } else {
        to_stdout(|out| Ok(findings.write(out)?))?;
    }
    let ids: Vec<_> = findings.pairs().flatten().map(|play| play.id).collect();
    super::report::refresh_page(store, games, &args.play.found.plugins, Some(&ids));
    store.require_in_place()?;
    Ok(Status::Done)
}

/// The solver that is named, or else the only one that is not built in, with its fixed parameters.
fn only_solver(mut found: Vec<Solver>, run: &RunRequest) -> Result<Vec<Solver>> {
    if run.solvers.is_empty() {
        found.retain(|solver| !matches!(solver.origin, Origin::BuiltIn(_)));
    }
    let names: Vec<&str> = found.iter().map(|solver| solver.name.as_str()).collect();
    match names[..] {
        [] => bail!("name the solver to tune; `boardbench list` shows those that are here"),
        [_] => run.rules.with_params(found),
        _ => bail!("name one solver to tune: {}", names.join(", ")),
    }
}

fn tell_of_stop(tuning: &Tuning, session: &Session) -> Status {
    let progress = tuning.progress();
    let games = wording::count(progress.games, "game");
    log::info!("Stopped after {games}. {}", playing::how_to_go_on(session));
    if let Some(leader) = &progress.leader {
        log::info!("Best so far, and untested: {}", params::write(leader));
    }
    Status::Done
}
