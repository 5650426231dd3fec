//! How much of the score the search's answer loses, on made-up solvers.
//!
//! `cargo bench -p boardbench-tune -- [report|develop|cost] [REPEATS] [SCENARIO]` prints a row for
//! each scenario and budget: the mean regret, its standard error, and the search's own time.

mod scenarios;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use boardbench_model::game::{FailureRule, Goal, Measure, Scoring};
use boardbench_tune::{Batching, Parameter, Search, Space};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::{StandardNormal, StudentT};

use scenarios::{Noise, Scenario, Trial};

/// A round is proposed while this many games are still to be played, as it is on real cores.
const GAMES_UNDER_WAY: usize = 4;

impl Scenario {
    fn space(&self) -> Space {
        let numbers = (0..self.numbers).map(|_| vec!["0.0..1.0".to_owned()]);
        let choices = self.choices.iter();
        let choices = choices.map(|&count| (0..count).map(|choice| choice.to_string()).collect());
        let parameter = |(index, values): (usize, Vec<String>)| {
            Parameter::parse(&format!("p{index:02}"), &values).unwrap()
        };
        let parameters = numbers.chain(choices).enumerate().filter_map(parameter);
        Space::new(parameters.collect()).unwrap()
    }

    fn loss_at(&self, setting: &[f64], repeat: usize) -> f64 {
        let (numbers, choices) = setting.split_at(self.numbers);
        let primes = (2_u32..).filter(|&number| (2..number).all(|factor| number % factor != 0));
        let mut trial = Trial {
            z: Vec::new(),
            from_second_peak: 0.0,
            choices: Vec::new(),
        };
        for (number, prime) in numbers.iter().zip(primes) {
            let best = 0.15 + 0.7 * ((repeat + 1) as f64 * f64::from(prime).sqrt()).fract();
            trial.z.push(number - best);
            trial.from_second_peak += (number - (best + 0.5).fract()).powi(2);
        }
        for (&choice, count) in choices.iter().zip(self.choices) {
            trial.choices.push((choice as usize + repeat) % count);
        }
        (self.loss)(&trial)
    }

    /// The regret after each budget, and the time that it took to get there.
    fn tune(&self, repeat: usize, budgets: &[usize]) -> Vec<(f64, Duration)> {
        let scoring = Scoring {
            goal: Goal::Higher,
            measure: Measure::Mean,
            failure: FailureRule::Zero,
            counts_negative_as_zero: false,
        };
        let started = Instant::now();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(!(repeat as u64));
        let mut search = Search::new(self.space(), scoring, 1, repeat as u64);
        let mut queue = VecDeque::new();
        let mut results = Vec::new();
        for &budget in budgets {
            for _ in search.games()..budget {
                if queue.len() <= GAMES_UNDER_WAY {
                    let round = search.propose(Batching::Queue { cores: 2 });
                    search.add(round).unwrap();
                    queue.extend(search.open_seats(search.rounds().len() - 1));
                }
                let seat = queue.pop_front().unwrap();
                let round = &search.rounds()[seat.round];
                let loss = self.loss_at(&round.candidates[seat.candidate], repeat);
                let noise = match self.noise {
                    Noise::Normal(size) => size * random.sample::<f64, _>(StandardNormal),
                    Noise::HeavyTailed => {
                        0.02 * random.sample::<f64, _>(StudentT::new(2.0).unwrap())
                    }
                };
                // Boards differ a thousandfold.
                let size = 1000_f64.powf(((round.first_board + seat.board) as f64 * 0.618).fract());
                let score = size * (noise.clamp(-1.0, 1.0) - loss).exp();
                search
                    .record(seat, loss.is_finite().then_some(score))
                    .unwrap();
            }
            let answer = &search.optima().unwrap()[0].setting;
            let regret = 1.0 - (-self.loss_at(answer, repeat)).exp();
            results.push((regret, started.elapsed()));
        }
        results
    }
}

fn main() {
    let arguments = std::env::args().skip(1);
    let arguments: Vec<String> = arguments.filter(|word| word != "--bench").collect();
    let (scenarios, budgets): (_, &[usize]) = match arguments.first().map(String::as_str) {
        None | Some("report") => (scenarios::REPORT, &[300, 1000, 3000]),
        Some("develop") => (scenarios::DEVELOP, &[300, 1000, 3000]),
        Some("cost") => (scenarios::COST, &[300, 10_000]),
        Some(other) => panic!("'{other}' is not report, develop or cost"),
    };
    let repeats = arguments.get(1).map_or(20, |text| text.parse().unwrap());
    let is_wanted =
        |scenario: &&Scenario| arguments.get(2).is_none_or(|name| name == scenario.name);
    println!("scenario  games  regret %  error %  ms a game");
    for scenario in scenarios.iter().filter(is_wanted) {
        let runs: Vec<_> = (0..repeats)
            .map(|repeat| scenario.tune(repeat, budgets))
            .collect();
        let count = repeats as f64;
        for (index, budget) in budgets.iter().enumerate() {
            let regrets = || runs.iter().map(|run| 100.0 * run[index].0);
            let mean = regrets().sum::<f64>() / count;
            let squares: f64 = regrets().map(|regret| (regret - mean).powi(2)).sum();
            let error = (squares / (count - 1.0) / count).sqrt();
            let time: Duration = runs.iter().map(|run| run[index].1).sum();
            let pace = 1000.0 * time.as_secs_f64() / count / *budget as f64;
            let name = scenario.name;
            println!("{name:8} {budget:6} {mean:9.3} {error:8.3} {pace:10.2}");
        }
    }
}
