//! The fitted part of the evaluation: a small neural network, and a linear formula.
//!
//! Only single additions and multiplications are used, in a fixed order, so every path and every
//! platform gets the same values to the last bit.

use crate::collector::FAMILIES;

pub const INPUTS: usize = 20;
pub const HIDDEN: usize = 32;
/// The number of the network's outputs, which make up an [`Estimate`](crate::evaluation::Estimate).
pub const OUTPUTS: usize = 1 + 2 * FAMILIES;
/// The number of terms that depend on the protein's shape in [`Model::untouched_edge`].
pub const SHAPE_TERMS: usize = 8;

/// Edges are estimated this many at a time, side by side, in loops that the compiler vectorises.
pub const BATCH: usize = 32;

pub type Row = [f32; HIDDEN];
pub type Inputs = [[f32; BATCH]; INPUTS];
pub type Outputs = [[f32; BATCH]; OUTPUTS];

/// The weights of the network, which has one hidden layer, and of the formula for untouched edges.
#[derive(Clone, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct Model {
    /// What each input adds to each hidden unit.
    pub inputs: [Row; INPUTS],
    /// What each hidden unit adds to each output.
    pub outputs: [Row; OUTPUTS],
    /// The weights of the [`shape_terms`] in the two results of [`Model::untouched_edge`].
    pub fresh: [[f32; SHAPE_TERMS]; 2],
}

/// The model that the solver plays with. The `fit` example writes it.
pub static FITTED: Model = include!("weights.in");

impl Model {
    /// Runs the network on a batch of edges.
    #[inline(always)]
    pub fn run(&self, inputs: &Inputs) -> Outputs {
        let mut outputs = [[0.0; BATCH]; OUTPUTS];
        for unit in 0..HIDDEN {
            let mut sums = [0.0; BATCH];
            for (input, weights) in inputs.iter().zip(&self.inputs) {
                add_scaled(&mut sums, input, weights[unit]);
            }
            for sum in &mut sums {
                *sum = if *sum > 0.0 { *sum } else { 0.0 };
            }
            for (output, weights) in outputs.iter_mut().zip(&self.outputs) {
                add_scaled(output, &sums, weights[unit]);
            }
        }
        outputs
    }

    /// The moves that an untouched edge takes: a base, and a cost for each unit of its scaled clutter.
    pub fn untouched_edge(&self, length: usize, depth: usize) -> [f32; 2] {
        let terms = shape_terms(length, depth);
        self.fresh.map(|weights| {
            weights
                .iter()
                .zip(terms)
                .map(|(weight, term)| weight * term)
                .sum()
        })
    }
}

/// The terms of the formula for an untouched edge of `length` cells with `depth` lines behind it.
pub fn shape_terms(length: usize, depth: usize) -> [f32; SHAPE_TERMS] {
    let length = length as f32;
    let depth = depth as f32;
    let root = length.sqrt();
    let shallow = 1.0 / depth.sqrt();
    [
        1.0,
        root,
        length / 8.0,
        1.0 / length,
        shallow,
        shallow * root,
        shallow * length / 8.0,
        1.0 / depth,
    ]
}

/// Adds `factor` times each term to the sum in the same place.
#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], factor: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * factor;
    }
}
