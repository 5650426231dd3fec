//! Fits the [`Model`] by value iteration on the solver's own games. Nothing here is random but for
//! fixed seeds, so the weights can be reproduced.

mod descent;
mod least_squares;
mod network;
mod samples;

use crate::evaluation::CLUTTER_UNIT;
use crate::model::{Model, SHAPE_TERMS};
use descent::Adam;
use least_squares::LeastSquares;
use network::Network;
use samples::Sampler;

/// The first seed of the boards for fitting, far from those that figures are reported on.
const FIRST_SEED: u64 = 2_000_000;
const SAMPLES_PER_ROUND: usize = 16_384;
const BATCH: usize = 128;
const ROUNDS: usize = 100;
/// The initial learning rate, which falls linearly to almost 0 by the last round.
const LEARNING_RATE: f32 = 0.003;

/// Fits the model, and returns the text of `weights.in`. After each round `report` gets the share
/// of the rounds done, and the root mean square error in moves.
pub fn fit(mut report: impl FnMut(f32, f32)) -> String {
    let mut random = Random(FIRST_SEED);
    let mut network = Network::initial(&mut random);
    let mut fresh = [[0.0; SHAPE_TERMS]; 2];
    fresh[0][0] = 0.5;
    fresh[1][0] = 0.5 / CLUTTER_UNIT;
    let mut descent = Adam::new();
    let mut untouched_edges = LeastSquares::new();
    for round in 0..ROUNDS {
        untouched_edges.fade(0.7);
        let mut sampler = Sampler {
            model: &network.to_model(fresh),
            random: &mut random,
            samples: Vec::new(),
            untouched_edges: &mut untouched_edges,
        };
        while sampler.samples.len() < SAMPLES_PER_ROUND {
            sampler.play_game();
        }
        let mut samples = sampler.samples;
        let done = (round + 1) as f32 / ROUNDS as f32;
        let mut error = 0.0;
        for _ in 0..3 {
            random.shuffle(&mut samples);
            let rate = LEARNING_RATE * (1.01 - done);
            error = samples
                .chunks_exact(BATCH)
                .map(|batch| descent.step(&mut network, batch, rate))
                .sum();
        }
        fresh
            .as_flattened_mut()
            .copy_from_slice(&untouched_edges.solve());
        report(done, (error / samples.len() as f32).sqrt());
    }
    source_text(&network.to_model(fresh))
}

fn source_text(model: &Model) -> String {
    fn rows(rows: &[impl std::fmt::Debug]) -> String {
        rows.iter()
            .map(|row| format!("        {row:?},\n"))
            .collect()
    }
    format!(
        "// Written by the `fit` example.\nModel {{\n    inputs: [\n{}    ],\n    outputs: [\n{}    ],\n    fresh: [\n{}    ],\n}}\n",
        rows(&model.inputs),
        rows(&model.outputs),
        rows(&model.fresh),
    )
}

/// A random number generator that hashes a counter, so that no upgrade of a dependency changes it.
struct Random(u64);

impl Random {
    fn seed(&mut self) -> u64 {
        self.0 += 1;
        self.0
    }

    fn below(&mut self, limit: usize) -> usize {
        (crate::bits::mix(crate::bits::mix(0, self.seed()), 1) % limit as u64) as usize
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
    }
}
