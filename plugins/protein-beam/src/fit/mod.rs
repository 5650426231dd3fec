//! Fits the [`Model`] by value iteration on the solver's own games. Nothing here is random but for
//! fixed seeds, so the weights can be reproduced.

mod descent;
mod least_squares;
mod samples;

use crate::evaluation::CLUTTER_UNIT;
use crate::features::{CLUTTER_INPUTS, CONSTANT, SCALE};
use crate::model::{HIDDEN, INPUTS, Model, OUTPUTS, SHAPE_TERMS};
use descent::Adam;
use least_squares::LeastSquares;
use samples::Sampler;

/// The first seed of the boards for fitting, far from those that figures are reported on.
const FIRST_SEED: u64 = 2_000_000;
const SAMPLES_PER_ROUND: usize = 16_384;
const BATCH: usize = 128;
const ROUNDS: usize = 50;
/// The initial learning rate, which falls linearly to almost 0 by the last round.
const LEARNING_RATE: f32 = 0.003;

/// Fits the model, and returns the text of `weights.in`. After each round `report` gets the share
/// of the rounds done, and the root mean square error in moves.
pub fn fit(mut report: impl FnMut(f32, f32)) -> String {
    let mut random = Random(FIRST_SEED);
    let mut model = initial_model(&mut random);
    let mut descent = Adam::new();
    let mut untouched_edges = LeastSquares::new();
    for round in 0..ROUNDS {
        untouched_edges.fade(0.7);
        let mut sampler = Sampler {
            model: &model,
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
                .map(|batch| descent.step(&mut model, batch, rate))
                .sum();
        }
        model
            .fresh
            .as_flattened_mut()
            .copy_from_slice(&untouched_edges.solve());
        report(done, (error / samples.len() as f32).sqrt());
    }
    source_text(&model)
}

/// The model that fitting starts from, by which each unit of clutter takes one move. Its other
/// hidden units have random inputs and no effect on the outputs.
fn initial_model(random: &mut Random) -> Model {
    let mut model = Model {
        inputs: [[0.0; HIDDEN]; INPUTS],
        outputs: [[0.0; HIDDEN]; OUTPUTS],
        fresh: [[0.0; SHAPE_TERMS]; 2],
    };
    for row in &mut model.inputs {
        row[2..].fill_with(|| (random.below(2001) as f32 - 1000.0) * 0.0002);
    }
    model.inputs[CONSTANT][0] = 1.0;
    for input in CLUTTER_INPUTS {
        model.inputs[input][1] = 1.0 / SCALE / CLUTTER_UNIT;
    }
    model.outputs[0][..2].copy_from_slice(&[0.5, 1.0]);
    for [next, next_slope] in model.outputs[1..].as_chunks_mut().0 {
        next[..2].copy_from_slice(&[-0.5, 1.0]);
        next_slope[0] = 1.0;
    }
    model.fresh[0][0] = 0.5;
    model.fresh[1][0] = 0.5 / CLUTTER_UNIT;
    model
}

fn source_text(model: &Model) -> String {
    fn rows<const N: usize>(rows: &[[f32; N]]) -> String {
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
