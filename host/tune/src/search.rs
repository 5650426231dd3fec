//! The rounds of a search so far, and the step to the next one.

use anyhow::{Context, Result, ensure};
use boardbench_model::game::Scoring;
use rand::SeedableRng;

use crate::Random;
use crate::design::{self, Brief};
use crate::effect::Effect;
use crate::model::Model;
use crate::readings::Collapses;
use crate::round::{Round, Seat};
use crate::space::{Setting, Space};

/// The fewest boards in a round. It takes two to tell noise from a candidate's effect.
const MIN_BOARDS: usize = 2;

/// How games reach the cores, which sets how long a round should be.
#[derive(Clone, Copy)]
pub enum Batching {
    /// One queue feeds so many cores, and a new round costs nothing.
    Queue { cores: usize },
    /// Each round is a job on a cluster with so many cores, and has to wait for its turn.
    Jobs { cores: usize },
}

#[derive(Clone)]
pub struct Search {
    space: Space,
    scoring: Scoring,
    groups: usize,
    seed: u64,
    rounds: Vec<Round>,
}

/// The best setting for a group of boards, and what each parameter does there.
pub struct Optimum {
    pub setting: Setting,
    pub effects: Vec<Effect>,
}

impl Search {
    /// Each of the `groups` of boards gets a setting of its own. Groups are in the order of a feature.
    pub fn new(space: Space, scoring: Scoring, groups: usize, seed: u64) -> Self {
        Self {
            space,
            scoring,
            groups,
            seed,
            rounds: Vec::new(),
        }
    }

    pub fn space(&self) -> &Space {
        &self.space
    }

    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// How many games have been played.
    pub fn games(&self) -> usize {
        self.rounds.iter().map(|round| round.scores.len()).sum()
    }

    pub fn failures(&self) -> usize {
        let scores = self.rounds.iter().flat_map(|round| round.scores.values());
        scores.filter(|score| score.is_none()).count()
    }

    /// The setting that the latest round took for the best, unless groups have one each.
    pub fn leader(&self) -> Option<&Setting> {
        let round = self.rounds.last().filter(|_| self.groups == 1)?;
        round.hyperparameters.as_ref().and(round.candidates.first())
    }

    /// The fewest games that give every group a round.
    pub fn least_games(&self) -> usize {
        self.groups * MIN_BOARDS * self.usual_candidates()
    }

    fn usual_candidates(&self) -> usize {
        8.max(5 + self.space.domains().len() / 2)
    }

    /// Adds a round that was proposed now or in an earlier run.
    pub fn add(&mut self, round: Round) -> Result<()> {
        let axes = self.space.domains().len() + usize::from(self.groups > 1);
        let fitted = round.hyperparameters.as_ref();
        ensure!(
            round.group < self.groups
                && !round.candidates.is_empty()
                && round.candidates.iter().all(|at| self.space.contains(at))
                && fitted.is_none_or(|fitted| fitted.has_axes(axes)),
            "a round does not fit the search's parameters"
        );
        self.rounds.push(round);
        Ok(())
    }

    /// Notes a game's score. A failure has none.
    pub fn record(&mut self, seat: Seat, score: Option<f64>) -> Result<()> {
        let round = self.rounds.get_mut(seat.round);
        let round = round.context("a game belongs to no round of the search")?;
        ensure!(
            seat.board < round.boards && seat.candidate < round.candidates.len(),
            "a game lies outside its round"
        );
        round.scores.insert((seat.board, seat.candidate), score);
        Ok(())
    }

    /// The games of a round that are still to be played, board by board. The candidates take turns
    /// to go first, since a board's first game is a little slower than the next.
    pub fn open_seats(&self, index: usize) -> impl Iterator<Item = Seat> + '_ {
        let round = &self.rounds[index];
        let count = round.candidates.len();
        let seats = (0..round.games()).map(move |game| Seat {
            round: index,
            board: game / count,
            candidate: (game + game / count) % count,
        });
        seats.filter(|seat| !round.scores.contains_key(&(seat.board, seat.candidate)))
    }

    /// The next round, from the boards that are finished. It need not wait for the others.
    ///
    /// Each round adds a fixed share to the games so far, as more boards for the same number of
    /// candidates. So the model grows with the logarithm of the games, and no round depends on the budget.
    pub fn propose(&self, batching: Batching) -> Round {
        let planned: usize = self.rounds.iter().map(Round::games).sum();
        let (candidates, games) = match batching {
            Batching::Queue { cores } => {
                let games = planned / (7 + self.groups);
                (self.usual_candidates(), games.max(cores))
            }
            Batching::Jobs { cores } => {
                let games = planned / (1 + self.groups);
                (3 * self.usual_candidates(), games.max(4 * cores))
            }
        };
        let boards = (games / candidates).max(MIN_BOARDS);
        let group = self.rounds.len() % self.groups;
        let mut random = self.random();

        let tried = self.rounds.len() * candidates;
        let is_opening =
            self.rounds.len() < self.groups || tried < 16.max(2 * self.space.domains().len());
        let model = (!is_opening).then(|| self.fit(1, Collapses::Failed));
        let chosen = model.as_ref().and_then(|model| {
            let brief = Brief {
                group,
                candidates,
                variance: model.game_variance(&self.rounds) / boards as f64,
            };
            design::choose(model, &brief, &mut random)
        });
        let chosen =
            chosen.unwrap_or_else(|| design::spread_out(&self.space, candidates, &mut random));
        let of_group = self.rounds.iter().filter(|round| round.group == group);
        Round {
            group,
            first_board: of_group.map(|round| round.boards).sum(),
            boards: boards * candidates / chosen.len(),
            candidates: chosen,
            hyperparameters: model.and_then(|model| Some(model.surface?.hyperparameters)),
            scores: Default::default(),
        }
    }

    /// The optimum of each group, by a model of all the games. `None` until a board is finished.
    pub fn optima(&self) -> Option<Vec<Optimum>> {
        let model = self.fit(3, Collapses::Failed);
        let as_played = self.fit(3, Collapses::Scored);
        let mut random = self.random();
        let optimum = |group: usize| {
            let setting = model.optimum(group, &mut random)?;
            let effects = (0..setting.len())
                .map(|index| Effect::of(&as_played, &setting, group, index))
                .collect();
            Some(Optimum { setting, effects })
        };
        (0..self.groups).map(optimum).collect()
    }

    fn fit(&self, thoroughness: usize, collapses: Collapses) -> Model<'_> {
        Model::fit(
            &self.space,
            self.groups,
            self.scoring,
            &self.rounds,
            thoroughness,
            collapses,
        )
    }

    fn random(&self) -> Random {
        Random::seed_from_u64(self.seed.rotate_left(32) ^ self.rounds.len() as u64)
    }
}
