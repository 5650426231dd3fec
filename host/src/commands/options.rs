//! The flags that several subcommands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;

use crate::boards::{self, BoardSet};
use crate::params::{self, ParamList};
use crate::record::Conditions;
use crate::report::DEFAULT_OUT;
use crate::session::{self, Plan, Session};
use crate::solvers::{self, Catalog, Shelf, Solver};
use crate::store::Store;
use crate::worker::os;
use crate::{interrupt, slurm, wording};

const DEFAULT_PLUGINS: &str = "plugins";

#[derive(Args, Clone)]
pub struct Out {
    /// The folder that holds the results
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    pub out: PathBuf,
}

#[derive(Args, Clone)]
pub struct Plugins {
    /// The folder in which solvers are found
    #[arg(long, value_name = "DIR", default_value = DEFAULT_PLUGINS)]
    pub plugins: PathBuf,
}

impl Plugins {
    /// First builds the solvers in `to_build`, or all if that is an empty list.
    pub fn catalog(&self, to_build: Option<&[String]>) -> Result<Catalog> {
        let folder = &self.plugins;
        let is_found = folder.is_dir() || folder == Path::new(DEFAULT_PLUGINS);
        ensure!(is_found, "--plugins {}: no such folder", folder.display());
        let unbuilt = to_build.map(|named| solvers::build(folder, named));
        Catalog::discover(folder, unbuilt.transpose()?.unwrap_or_default())
    }

    /// A `boardbench` command that finds the same solvers.
    pub fn command_line(&self, words: &[&str]) -> String {
        let folder = self.plugins.to_string_lossy();
        let mut words = [&["boardbench"], words].concat();
        if folder != DEFAULT_PLUGINS {
            words.extend(["--plugins", &folder]);
        }
        wording::command_line(words)
    }
}

/// What one game is played under.
#[derive(Args, Clone)]
pub struct Rules {
    /// The time that a solver has for each board [default: the set's own, or 10s]
    #[arg(long, value_name = "TIME", value_parser = boards::parse_time_limit)]
    pub time_limit: Option<Duration>,

    /// The resident memory that a solver may use
    #[arg(long, value_name = "SIZE", default_value = "1GiB", value_parser = parse_memory_limit)]
    pub memory_limit: u64,

    /// Changes the seeds that solvers get; the boards stay the same
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// A setting for the solvers; KEY=A,B,C ranks each value
    #[arg(long = "param", value_name = "KEY=VALUE")]
    pub params: Vec<ParamList>,

    /// Lets solvers do all that you can do
    #[arg(long)]
    pub no_sandbox: bool,

    /// A file or folder that contained solvers may read
    #[arg(long, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
}

impl Rules {
    pub fn conditions(&self) -> Result<Conditions> {
        let resolve = |path: &PathBuf| {
            path.canonicalize()
                .with_context(|| format!("--allow-read {}", path.display()))
        };
        let mut readable = self
            .allow_read
            .iter()
            .map(resolve)
            .collect::<Result<Vec<_>>>()?;
        readable.sort();
        readable.dedup();
        Ok(Conditions {
            seed: self.seed,
            time_limit: self.time_limit.unwrap_or(Conditions::default().time_limit),
            memory_limit: self.memory_limit,
            sandbox: (!self.no_sandbox).then_some(readable),
        })
    }

    /// Each solver with each combination of parameters, once. Its own parameters win.
    pub fn with_params(&self, solvers: Vec<Solver>) -> Result<Vec<Solver>> {
        let combinations = params::combinations(&self.params)?;
        let mut all: Vec<Solver> = Vec::new();
        for solver in solvers {
            for combination in &combinations {
                let mut new = solver.clone();
                new.params = combination.clone().into_iter().chain(new.params).collect();
                let key = (&new.name, new.hash, &new.params);
                if all.iter().all(|it| (&it.name, it.hash, &it.params) != key) {
                    all.push(new);
                }
            }
        }
        Ok(all)
    }

    /// The one solver that an argument means, for a command that keeps no results.
    pub fn one_solver(
        &self,
        argument: &str,
        catalog: &Catalog,
        shelf: &Shelf,
        out: &Out,
    ) -> Result<Solver> {
        let needs_store = argument.contains('@') && Store::exists_in(&out.out);
        let store = needs_store.then(|| Store::open(&out.out)).transpose()?;
        let selected = solvers::select(&[argument.to_owned()], catalog, shelf, store.as_ref())?;
        match <[Solver; 1]>::try_from(self.with_params(selected)?) {
            Ok([solver]) => Ok(solver),
            Err(all) => bail!(
                "{argument} means {} solvers or settings; name one",
                all.len()
            ),
        }
    }
}

/// The flags of the commands that play games and store them.
#[derive(Args, Clone)]
pub struct Play {
    /// A set's name, NAME:SEEDS, a TOML set, a board file or a folder; may be repeated
    /// [default: each game's practice set]
    #[arg(long, value_name = "SET")]
    pub boards: Vec<String>,

    #[command(flatten)]
    pub plugins: Plugins,

    /// First builds the solvers whose source folders have changed
    #[arg(long)]
    pub build: bool,

    /// How many games are played at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,

    #[command(flatten)]
    pub rules: Rules,

    #[command(flatten)]
    pub out: Out,

    /// Plays games again even if they are stored
    #[arg(long)]
    pub fresh: bool,
}

impl Play {
    /// Checks all the input, and only then creates a store. With none `named`, all solvers play.
    pub fn prepare(&self, named: &[String]) -> Result<(Session, Plan)> {
        self.prepare_with(named, |solvers| self.rules.with_params(solvers))
    }

    /// Like [`prepare`](Self::prepare); `admit` turns the selected solvers into those that play.
    pub fn prepare_with(
        &self,
        named: &[String],
        admit: impl FnOnce(Vec<Solver>) -> Result<Vec<Solver>>,
    ) -> Result<(Session, Plan)> {
        let sets = self.boards.iter().map(|argument| boards::find(argument));
        let sets: Vec<BoardSet> = sets.collect::<Result<_>>()?;
        let conditions = self.rules.conditions()?;
        let out = &self.out.out;
        let store = Store::exists_in(out)
            .then(|| Store::create(out))
            .transpose()?;
        interrupt::watch();
        let catalog = self.plugins.catalog(self.build.then_some(named))?;
        let shelf = Shelf::new()?;
        let solvers = solvers::select(named, &catalog, &shelf, store.as_ref())?;
        let solvers = admit(solvers)?;
        let mut plan = Plan::new(solvers, sets, &conditions, self.rules.time_limit)?;

        let all = std::mem::take(&mut plan.solvers).into_iter();
        let (playing, idle): (Vec<_>, Vec<_>) = all.partition(|it| plan.has_board_for(it));
        plan.solvers = playing;
        for solver in idle.iter().filter(|_| !named.is_empty()) {
            let game = solver.game.map_or("no game", |game| game.name());
            let problem = format!("{} plays {game}, and no board is of that game", solver.name);
            ensure!(!plan.solvers.is_empty(), problem);
            wording::warn(problem);
        }
        let store = store.map_or_else(|| Store::create(out), Ok)?;
        Ok((
            Session {
                store,
                shelf,
                private: session::surroundings(out, &self.plugins.plugins, &catalog),
                jobs: self.jobs(),
                fresh: self.fresh,
            },
            plan,
        ))
    }

    fn jobs(&self) -> usize {
        let allotted = slurm::task::allotted_cores().unwrap_or(usize::MAX);
        let cores = os::cores().len().min(allotted);
        let Some(jobs) = self.jobs.map(usize::from) else {
            return std::thread::available_parallelism()
                .map_or(1, usize::from)
                .min(cores);
        };
        if jobs > cores {
            let cores = wording::count(cores, "core");
            wording::warn(format!(
                "{jobs} jobs share {cores}, so solvers will seem slower"
            ));
        }
        jobs
    }
}

pub fn parse_memory_limit(text: &str) -> Result<u64> {
    let size: bytesize::ByteSize = text
        .parse()
        .map_err(|_| anyhow!("a memory limit is written like 1GiB or 256MiB"))?;
    ensure!(
        (16 << 20..=1 << 50).contains(&size.0),
        "a memory limit is from 16MiB to 1PiB"
    );
    Ok(size.0)
}
