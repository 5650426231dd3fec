//! Which solver plays which board, and in what order.

use std::collections::HashMap;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, bail, ensure};

use boardbench_games::Registry;
use boardbench_games::boards::{self, BoardSet};
use boardbench_games::programs::ProgramGame;
use boardbench_model::board::{Board, Runs};
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::Entrant;
use boardbench_model::game::GameInfo;
use boardbench_solvers::{Solver, Source};
use boardbench_store::SetRuns;

use crate::request::Rules;

/// `K/N`: every Nth board, starting with the Kth. All plays of a board are in one shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };

    /// Which of `count` shards plays the board at a place in a list.
    pub fn holder(place: usize, count: usize) -> usize {
        place % count + 1
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = text
            .split_once('/')
            .and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
        let (number, count) = parsed.context("a shard is written K/N, such as 1/4")?;
        ensure!((1..=count).contains(&number), "in K/N, K is from 1 to N");
        Ok(Self { number, count })
    }
}

pub struct Plan {
    pub games: Registry,
    pub solvers: Vec<Solver>,
    /// The solvers as the store knows them. `Session::enter` fills this in, before any play.
    pub entrants: Vec<Arc<Entrant>>,
    /// Each set, with the conditions of its boards' first runs.
    pub sets: Vec<(BoardSet, Arc<Conditions>)>,
    /// How often each solver plays each board. Each run has the seed after the last.
    pub runs: usize,
    pub shard: Shard,
    /// Whether the solvers' whole logs are saved, and not only their ends.
    pub keeps_long_logs: bool,
    /// Another thread may set this, to end the plays as an interrupt would.
    pub is_cancelled: Arc<AtomicBool>,
}

/// One play of a plan, as indices into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Task {
    pub set: usize,
    pub board: usize,
    /// Which of the board's runs it is, from 0.
    pub run: usize,
    pub solver: usize,
}

impl Task {
    pub fn shares_board(&self, other: &Self) -> bool {
        (self.set, self.board) == (other.set, other.board)
    }
}

impl Plan {
    /// With no sets, each solver plays its game's practice set. Where `rules` give no limit, a set's
    /// own, or else its game's, replaces the one in `conditions`.
    pub fn new(
        games: Registry,
        solvers: Vec<Solver>,
        mut sets: Vec<BoardSet>,
        conditions: &Conditions,
        rules: &Rules,
    ) -> Result<Self> {
        if sets.is_empty() {
            sets = practice_sets(&solvers, &games)?;
        }
        let with_conditions = |set: BoardSet| {
            let game = games.find(&set.game(0).name).ok();
            let game = game.filter(|game| game.programs().is_some());
            let mut stated = game.map(|game| game.limits()).unwrap_or_default();
            stated.time = set.time_limit.or(stated.time);
            (set, Arc::new(rules.with_limits(conditions, stated)))
        };
        let sets = sets.into_iter().map(with_conditions).collect();
        Ok(Self {
            games,
            solvers,
            entrants: Vec::new(),
            sets,
            runs: 1,
            shard: Shard::WHOLE,
            keeps_long_logs: false,
            is_cancelled: Arc::default(),
        })
    }

    /// The conditions of one of the runs on a set's boards.
    pub fn conditions(&self, set: usize, run: usize) -> Arc<Conditions> {
        let (_, first) = &self.sets[set];
        match run {
            0 => first.clone(),
            _ => Arc::new(first.with_seed(first.seed + run as u64)),
        }
    }

    /// Generates or reads a task's board.
    pub fn board(&self, task: Task) -> Result<Board> {
        let (set, conditions) = &self.sets[task.set];
        let mut board = set.board(task.board)?;
        if self.runs > 1 {
            Arc::make_mut(&mut board.id).membership.runs = Some(Runs {
                first_seed: conditions.seed,
                count: self.runs,
            });
        }
        Ok(board)
    }

    /// What the plan asks of each set, for the store to keep.
    pub(super) fn set_runs(&self) -> impl Iterator<Item = SetRuns> {
        self.sets.iter().flat_map(|(set, conditions)| {
            set.games().iter().map(|game| SetRuns {
                game: game.name.clone(),
                set: set.name.clone(),
                conditions: Conditions::clone(conditions),
                count: self.runs,
            })
        })
    }

    /// A plan like this one, for other solvers and boards. They have yet to be entered.
    pub fn for_others(&self, solvers: Vec<Solver>, sets: Vec<(BoardSet, Arc<Conditions>)>) -> Self {
        Self {
            games: self.games.clone(),
            solvers,
            entrants: Vec::new(),
            sets,
            is_cancelled: self.is_cancelled.clone(),
            ..*self
        }
    }

    /// The games of programs that have boards here.
    pub fn program_games(&self) -> impl Iterator<Item = &ProgramGame> {
        let games = self.games.all().iter().filter_map(|game| game.programs());
        games.filter(|game| self.games_of_boards().any(|info| info == game.info()))
    }

    /// Whether any of the boards is of a solver's game.
    pub fn has_board_for(&self, solver: &Solver) -> bool {
        self.games_of_boards().any(|game| solver.plays(&game.name))
    }

    fn games_of_boards(&self) -> impl Iterator<Item = &Arc<GameInfo>> {
        self.sets.iter().flat_map(|(set, _)| set.games())
    }

    /// Board by board, so that a run that is cut short still compares like with like. The solvers
    /// take turns to go first, since a board's first play is a little slower than the next, and
    /// time may count in the score. A broken solver fails once, on its first board.
    pub fn tasks(&self) -> impl Iterator<Item = Task> + Send + '_ {
        let mut has_failed = vec![false; self.solvers.len()];
        let is_broken = |solver: &Solver| matches!(solver.source, Source::Broken(_));
        let broken = self
            .solvers
            .iter()
            .filter(|solver| is_broken(solver))
            .count();
        let mut unfailed = broken;
        let mut turns: HashMap<&str, usize> = HashMap::new();
        let of_board = move |(place, (set, board)): (usize, (usize, usize))| {
            let is_own = Shard::holder(place, self.shard.count) == self.shard.number;
            // Another shard's board matters only as the one on which a broken solver fails.
            if !is_own && unfailed == 0 {
                return None;
            }
            let game = &*self.sets[set].0.game(board).name;
            let turn = turns.entry(game).or_default();
            let mut tasks = Vec::new();
            for run in 0..self.runs {
                let plays = |&(index, solver): &(usize, &Solver)| {
                    solver.plays(game)
                        && !(is_broken(solver) && std::mem::replace(&mut has_failed[index], true))
                };
                let players = self.solvers.iter().enumerate().filter(plays);
                let start = tasks.len();
                tasks.extend(players.map(|(solver, _)| Task {
                    set,
                    board,
                    run,
                    solver,
                }));
                let first = turn.checked_rem(tasks.len() - start).unwrap_or(0);
                tasks[start..].rotate_left(first);
                *turn += 1;
            }
            unfailed = broken - has_failed.iter().filter(|failed| **failed).count();
            is_own.then_some(tasks)
        };
        self.boards().enumerate().filter_map(of_board).flatten()
    }

    pub(super) fn boards(&self) -> impl Iterator<Item = (usize, usize)> + Send + '_ {
        let sets = self.sets.iter().enumerate();
        sets.flat_map(|(index, (set, _))| (0..set.len()).map(move |board| (index, board)))
    }
}

fn practice_sets(solvers: &[Solver], games: &Registry) -> Result<Vec<BoardSet>> {
    let is_played = |name| {
        solvers
            .iter()
            .any(|solver| solver.game.is_some() && solver.plays(name))
    };
    let mut played: Vec<_> = games
        .all()
        .iter()
        .filter(|game| is_played(game.name()))
        .collect();
    // A game among the plugins may be an entrant's work, so it runs only where the user names it.
    if let Some(game) = played
        .first()
        .filter(|_| played.iter().all(|game| game.programs().is_some()))
    {
        bail!("{}", Registry::advice_to_name(game.name()));
    }
    played.retain(|game| game.programs().is_none());
    let is_unplaced =
        |solver: &&Solver| solver.game.is_none() && !matches!(solver.source, Source::Broken(_));
    if let Some(command) = solvers.iter().find(is_unplaced)
        && played.len() != 1
    {
        let sets = boards::names(games).join(", ");
        bail!(
            "{} names no game, so add --boards with a set: {sets}",
            command.name
        );
    }
    if played.is_empty() {
        // Only broken solvers are here, and any board will do for their verdicts.
        played.extend(games.all().first());
    }
    played.into_iter().map(boards::practice).collect()
}
