//! Scores and failures together: what each setting is worth, and which is worth most.

use boardbench_model::game::{FailureRule, Scoring};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::Random;
use crate::kernel::{Axis, Hyperparameters};
use crate::mean::mean;
use crate::readings::{Collapses, Readings};
use crate::risk::Risk;
use crate::round::Round;
use crate::space::{Domain, Setting, Space};
use crate::surface::Surface;

/// What a failure costs where it loses the contest, as a multiple of a board's score.
const ELIMINATION_COST: f64 = 10.0;
/// The first and the last size of a step in a climb, as shares of each range.
const CLIMB_STEPS: (f64, f64) = (0.2, 0.002);
/// The most times that a climb tries all its moves with one size of step.
const SWEEPS: usize = 4;

pub struct Model<'a> {
    pub space: &'a Space,
    groups: usize,
    pub readings: Readings,
    /// `None` if no two candidates have differed.
    pub surface: Option<Surface>,
    risk: Option<Risk>,
    failure_cost: f64,
}

impl<'a> Model<'a> {
    /// `thoroughness` multiplies the work that goes into the hyperparameters.
    pub fn fit(
        space: &'a Space,
        groups: usize,
        scoring: Scoring,
        rounds: &[Round],
        thoroughness: usize,
        collapses: Collapses,
    ) -> Self {
        let axis = |domain: &Domain| match domain {
            Domain::Range { .. } => Axis::Number,
            Domain::Choices(choices) => Axis::Choice {
                count: choices.len(),
            },
        };
        let mut axes: Vec<Axis> = space.domains().map(axis).collect();
        axes.extend((groups > 1).then_some(Axis::Number));
        let mut model = Self {
            space,
            groups,
            readings: Readings::of(rounds, scoring, collapses),
            surface: None,
            risk: None,
            failure_cost: match scoring.failure {
                FailureRule::Zero => 1.0,
                FailureRule::Eliminate => ELIMINATION_COST,
            },
        };

        let Readings { solved, failures } = &model.readings;
        let inputs: Vec<_> = solved
            .iter()
            .map(|reading| model.input(&reading.setting, reading.group))
            .collect();
        let start = rounds
            .iter()
            .rev()
            .find_map(|round| round.hyperparameters.clone())
            .unwrap_or_else(|| Hyperparameters::usual(axes.len()));
        // A step takes longer with more readings, and each round changes the fit less.
        let effort = (600 / solved.len().max(1)).clamp(2, 10) * thoroughness;
        model.surface = Surface::fit(&axes, &inputs, solved, start, effort);

        let inputs: Vec<_> = failures
            .iter()
            .map(|count| model.input(&count.setting, count.group))
            .collect();
        model.risk = Risk::fit(&axes, &inputs, failures);
        model
    }

    /// A setting on the boards of a group. The group is one more axis, so that what is learnt in
    /// one group helps its neighbours.
    pub fn input(&self, setting: &[f64], group: usize) -> Vec<f64> {
        let mut input = setting.to_vec();
        input.extend((self.groups > 1).then(|| group as f64 / (self.groups - 1) as f64));
        input
    }

    pub fn failure_chance(&self, setting: &[f64], group: usize) -> f64 {
        let risk = self.risk.as_ref();
        risk.map_or(0.0, |risk| risk.chance(&self.input(setting, group)))
    }

    /// The expected worth of a setting that does not fail, as a share of the score.
    pub fn solved_worth(&self, setting: &[f64], group: usize) -> f64 {
        let surface = self.surface.as_ref();
        surface.map_or(0.0, |surface| surface.mean(&self.input(setting, group)))
    }

    /// The expected worth of a setting, with its failures.
    pub fn worth(&self, setting: &[f64], group: usize) -> f64 {
        self.solved_worth(setting, group) - self.failure_cost * self.failure_chance(setting, group)
    }

    /// The variance of one game, lately.
    pub fn game_variance(&self, rounds: &[Round]) -> f64 {
        let latest = self.readings.solved.iter().rev().take(40);
        mean(latest.map(|reading| reading.variance * rounds[reading.round].boards as f64))
    }

    /// The settings that have been played, the best first by the model.
    pub fn played(&self, group: usize) -> Vec<Setting> {
        let played = self.readings.failures.iter();
        self.ranked(played.map(|count| count.setting.clone()), group)
    }

    fn ranked(&self, settings: impl Iterator<Item = Setting>, group: usize) -> Vec<Setting> {
        let mut rated: Vec<_> = settings
            .map(|setting| (self.worth(&setting, group), setting))
            .collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        rated.into_iter().map(|(_, setting)| setting).collect()
    }

    /// The tops of some hills, the highest first. They are climbed from the best setting that was
    /// played, and from good ones that lie far from it.
    pub fn peaks(&self, played: &[Setting], group: usize, random: &mut Random) -> Vec<Setting> {
        let distance = |a: &Setting, b: &Setting| -> f64 {
            a.iter().zip(b).map(|(a, b)| (a - b).powi(2).min(1.0)).sum()
        };
        let mut starts: Vec<&Setting> = Vec::new();
        for setting in played {
            let is_far = |start: &&Setting| distance(start, setting) > 0.06 * setting.len() as f64;
            if starts.len() < 2 && starts.iter().all(is_far) {
                starts.push(setting);
            }
        }
        let climbed = starts
            .into_iter()
            .map(|start| self.climb(start.clone(), group, random));
        self.ranked(climbed, group)
    }

    /// The setting to answer with. Where settings fail, it is one that has been played, since the
    /// edge of a cliff is never known exactly. Each round plays the optimum of its time.
    pub fn optimum(&self, group: usize, random: &mut Random) -> Option<Setting> {
        if self.risk.is_some() {
            let counts = self.readings.failures.iter();
            let proven =
                counts.filter(|count| count.group == group && count.failures < count.games);
            let ranked = self.ranked(proven.map(|count| count.setting.clone()), group);
            if let Some(best) = ranked.into_iter().next() {
                return Some(best);
            }
        }
        let peaks = self.peaks(&self.played(group), group, random);
        peaks.into_iter().next()
    }

    /// A pattern search with shrinking steps.
    fn climb(&self, mut setting: Setting, group: usize, random: &mut Random) -> Setting {
        let mut height = self.worth(&setting, group);
        let mut try_move = |setting: &mut Setting, next: Setting| {
            if next == *setting {
                return false;
            }
            let worth = self.worth(&next, group);
            let is_higher = worth > height;
            if is_higher {
                height = worth;
                *setting = next;
            }
            is_higher
        };
        let mut step = CLIMB_STEPS.0;
        while step >= CLIMB_STEPS.1 {
            for _ in 0..SWEEPS {
                let mut has_moved = false;
                for (index, domain) in self.space.domains().enumerate() {
                    let moves = if domain.is_choice() {
                        domain.grid(0)
                    } else {
                        // The long moves reach the next value of an integer with a short range.
                        let long = (step == CLIMB_STEPS.0).then_some([-0.6, 0.6, -0.35, 0.35]);
                        let offsets = [-step, step].into_iter().chain(long.into_iter().flatten());
                        offsets
                            .map(|offset| domain.snap(setting[index] + offset))
                            .collect()
                    };
                    for coordinate in moves {
                        let mut next = setting.clone();
                        next[index] = coordinate;
                        has_moved |= try_move(&mut setting, next);
                    }
                }
                // A cliff that runs across the axes blocks every move along one of them.
                for _ in (0..2 * setting.len()).filter(|_| self.risk.is_some()) {
                    let next = self.near(&setting, step, 0.5, random);
                    has_moved |= try_move(&mut setting, next);
                }
                if !has_moved {
                    break;
                }
            }
            step /= 2.5;
        }
        setting
    }

    /// Moves about a `share` of the coordinates, each by about `spread`.
    pub fn near(&self, setting: &[f64], spread: f64, share: f64, random: &mut Random) -> Setting {
        let shift = |(domain, &at): (&Domain, &f64)| {
            if !random.random_bool(share) {
                at
            } else if !domain.is_choice() {
                domain.snap(at + spread * random.sample::<f64, _>(StandardNormal))
            } else if random.random_bool((0.25 + spread).min(1.0)) {
                domain.at_share(random.random())
            } else {
                at
            }
        };
        self.space.domains().zip(setting).map(shift).collect()
    }
}
