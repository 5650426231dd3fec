//! The fitted part of the evaluation: a small neural network, and a linear formula.
//!
//! The network runs on 16-bit integers. The formula uses only single additions and multiplications,
//! in a fixed order. So every path and every platform gets the same values to the last bit.

use crate::collector::FAMILIES;

pub const INPUTS: usize = 20;
pub const HIDDEN: usize = 32;
/// The number of the network's outputs, which make up an [`Estimate`](crate::evaluation::Estimate).
pub const OUTPUTS: usize = 1 + 2 * FAMILIES;
/// The number of terms that depend on the protein's shape in [`Model::untouched_edge`].
pub const SHAPE_TERMS: usize = 8;

/// Edges are estimated this many at a time, side by side, in loops that the compiler vectorises.
pub const BATCH: usize = 32;

/// The integer that stands for 1 in an output.
pub const OUTPUT_ONE: f32 = 512.0;

pub type Inputs = [[i16; BATCH]; INPUTS];
pub type Outputs = [[i16; BATCH]; OUTPUTS];

/// The weights of the network, which has one hidden layer, and of the formula for untouched edges.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// For each hidden unit, the weight of each input.
    pub inputs: [[i16; INPUTS]; HIDDEN],
    /// For each output, the weight of each hidden unit. The product is divided by 2¹⁶.
    pub outputs: [[i16; HIDDEN]; OUTPUTS],
    /// The weights of the [`shape_terms`] in the two results of [`Model::untouched_edge`].
    pub fresh: [[f32; SHAPE_TERMS]; 2],
}

/// The model that the solver plays with. The `fit` example writes it.
pub static FITTED: Model = include!("weights.in");

impl Model {
    /// Runs the network on a batch of edges.
    #[inline(always)]
    pub fn run(&self, inputs: &Inputs) -> Outputs {
        let mut hidden = [[0i16; BATCH]; HIDDEN];
        for (unit, weights) in hidden.iter_mut().zip(&self.inputs) {
            let sums = weighted_sums(inputs, weights, i16::wrapping_mul);
            for (unit, sum) in unit.iter_mut().zip(sums) {
                *unit = sum.max(0);
            }
        }
        let high_half = |unit, weight| ((i32::from(unit) * i32::from(weight)) >> 16) as i16;
        let mut outputs = [[0; BATCH]; OUTPUTS];
        for (output, weights) in outputs.iter_mut().zip(&self.outputs) {
            *output = weighted_sums(&hidden, weights, high_half);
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

/// For each edge of a batch, the sum of its terms, each multiplied by its weight.
#[inline(always)]
fn weighted_sums<const N: usize>(
    terms: &[[i16; BATCH]; N],
    weights: &[i16; N],
    multiply: impl Fn(i16, i16) -> i16,
) -> [i16; BATCH] {
    const { assert!(N.is_multiple_of(4)) };
    let mut sums = [0i16; BATCH];
    // In groups, so that the compiler unrolls the loop.
    for (terms, weights) in terms
        .as_chunks::<4>()
        .0
        .iter()
        .zip(weights.as_chunks::<4>().0)
    {
        for (terms, &weight) in terms.iter().zip(weights) {
            for (sum, &term) in sums.iter_mut().zip(terms) {
                *sum = sum.saturating_add(multiply(term, weight));
            }
        }
    }
    sums
}
