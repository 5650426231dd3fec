//! Gradient descent on the network, by Adam.

use super::network::{Network, Row};
use super::samples::Sample;
use crate::model::{HIDDEN, INPUTS, OUTPUTS};

/// The asymmetry of the loss, for each move of error. A beam keeps its luckiest positions, so an
/// estimate that is too high costs exponentially more than one that is too low.
const LOSS_ASYMMETRY: f32 = 5.0;
/// The weight in the loss of the estimate after one move, relative to the estimate for the edge.
const CHILD_WEIGHT: f32 = 0.1;

/// A value for each weight of the network: the rows of the inputs, and then those of the outputs.
type Rows = [Row; INPUTS + OUTPUTS];
const ZEROS: Rows = [[0.0; HIDDEN]; INPUTS + OUTPUTS];

/// The Adam optimiser's state: running means of the gradient and of its square.
pub struct Adam {
    means: Rows,
    squares: Rows,
}

impl Adam {
    pub fn new() -> Self {
        Self {
            means: ZEROS,
            squares: [[100.0; HIDDEN]; INPUTS + OUTPUTS],
        }
    }

    /// Updates the network's weights from one batch, and returns the sum of the batch's squared errors.
    pub fn step(&mut self, network: &mut Network, batch: &[Sample], rate: f32) -> f32 {
        let mut gradient = ZEROS;
        let error = batch
            .iter()
            .map(|sample| add_gradient(network, sample, &mut gradient))
            .sum();
        let weights = network
            .inputs
            .iter_mut()
            .chain(&mut network.outputs)
            .flatten();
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
        network.clamp();
        error
    }
}

/// Adds one sample's gradient by backpropagation, and returns its squared error.
fn add_gradient(network: &Network, sample: &Sample, gradient: &mut Rows) -> f32 {
    let mut hidden = [0.0; HIDDEN];
    for (row, input) in network.inputs.iter().zip(sample.features) {
        add_scaled(&mut hidden, row, input);
    }
    let hidden = hidden.map(|sum| sum.max(0.0));
    // The outputs are summed side by side, since each sum waits for its own last addition.
    let mut outputs = [0.0; OUTPUTS];
    for (unit, hidden) in hidden.into_iter().enumerate() {
        for (output, weights) in outputs.iter_mut().zip(&network.outputs) {
            *output += weights[unit] * hidden;
        }
    }
    let error = outputs[0] - sample.moves;
    let mut slopes = [0.0; OUTPUTS];
    slopes[0] = loss_slope(error);
    for child in &sample.children {
        let next = 1 + 2 * child.family;
        let guess = outputs[next] + outputs[next + 1] * child.clutter;
        let error = loss_slope(guess - child.moves) * CHILD_WEIGHT;
        slopes[next] += error;
        slopes[next + 1] += error * child.clutter;
    }
    let mut hidden_gradient = [0.0; HIDDEN];
    for (output, slope) in slopes.into_iter().enumerate() {
        add_scaled(&mut gradient[INPUTS + output], &hidden, slope);
        add_scaled(&mut hidden_gradient, &network.outputs[output], slope);
    }
    for (hidden_gradient, hidden) in hidden_gradient.iter_mut().zip(hidden) {
        *hidden_gradient = if hidden > 0.0 { *hidden_gradient } else { 0.0 };
    }
    for (row, input) in gradient.iter_mut().zip(sample.features) {
        add_scaled(row, &hidden_gradient, input);
    }
    error * error
}

/// Adds `factor` times each term to the sum in the same place.
fn add_scaled(sums: &mut Row, terms: &Row, factor: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * factor;
    }
}

fn loss_slope(error: f32) -> f32 {
    (exp((LOSS_ASYMMETRY * error).min(3.0)) - 1.0) / LOSS_ASYMMETRY
}

/// An approximation of eˣ that is the same on every platform, which the standard library's is not.
fn exp(x: f32) -> f32 {
    (0..8).fold(1.0 + x.max(-16.0) / 256.0, |power, _| power * power)
}
