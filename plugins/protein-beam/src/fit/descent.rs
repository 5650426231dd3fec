//! Gradient descent on the network, by Adam.

use super::samples::Sample;
use crate::model::{HIDDEN, INPUTS, Model, OUTPUTS, Row};

/// A beam keeps its luckiest positions, so an estimate that is too high costs exponentially more
/// than one that is too low, by this rate for each move.
const OPTIMISM: f32 = 6.0;

/// The rows of the inputs, and then those of the outputs.
type Rows = [Row; INPUTS + OUTPUTS];
const ZEROS: Rows = [[0.0; HIDDEN]; INPUTS + OUTPUTS];

/// Running means of the gradient and of its square.
pub struct Descent {
    means: Rows,
    squares: Rows,
}

impl Descent {
    pub fn new() -> Self {
        Self {
            means: ZEROS,
            squares: [[100.0; HIDDEN]; INPUTS + OUTPUTS],
        }
    }

    /// Learns from a batch, and returns the sum of its squared errors.
    pub fn step(&mut self, model: &mut Model, batch: &[Sample], rate: f32) -> f32 {
        let mut gradient = ZEROS;
        let error = batch
            .iter()
            .map(|sample| add_gradient(model, sample, &mut gradient))
            .sum();
        let weights = model.inputs.iter_mut().chain(&mut model.outputs).flatten();
        let moments = self
            .means
            .as_flattened_mut()
            .iter_mut()
            .zip(self.squares.as_flattened_mut());
        for ((weight, (mean, square)), &gradient) in
            weights.zip(moments).zip(gradient.as_flattened())
        {
            // The small constants keep an unused weight's moments away from slow, subnormal numbers.
            *mean += 0.1 * (gradient + 1e-12 - *mean);
            *square += 0.005 * (gradient * gradient + 1e-6 - *square);
            *weight -= rate * *mean / square.sqrt();
        }
        error
    }
}

fn add_gradient(model: &Model, sample: &Sample, gradient: &mut Rows) -> f32 {
    let (hidden, [moves, next, next_slope]) = model.run::<[f32; 16]>(&sample.features);
    let error = moves - sample.moves;
    let mut slopes = [
        (exp((OPTIMISM * error).min(3.0)) - 1.0) / OPTIMISM,
        0.0,
        0.0,
    ];
    for &(clutter, moves) in &sample.children {
        let error = (next + next_slope * clutter - moves) * 0.1;
        slopes[1] += error;
        slopes[2] += error * clutter;
    }
    let mut blame = [0.0; HIDDEN];
    for (output, slope) in slopes.into_iter().enumerate() {
        add_scaled(&mut gradient[INPUTS + output], &hidden, slope);
        add_scaled(&mut blame, &model.outputs[output], slope);
    }
    for (blame, hidden) in blame.iter_mut().zip(hidden) {
        *blame = if hidden > 0.0 { *blame } else { 0.0 };
    }
    for (row, input) in gradient.iter_mut().zip(sample.features) {
        add_scaled(row, &blame, input);
    }
    error * error
}

fn add_scaled(sum: &mut Row, row: &Row, factor: f32) {
    sum.iter_mut()
        .zip(row)
        .for_each(|(sum, term)| *sum += term * factor);
}

/// Close to eˣ, and the same on every platform, which the standard library's is not.
fn exp(x: f32) -> f32 {
    (0..8).fold(1.0 + x.max(-16.0) / 256.0, |power, _| power * power)
}
