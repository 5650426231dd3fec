//! The fitted part of the evaluation: a small neural network, and a linear formula.
//!
//! Only single additions and multiplications are used, in a fixed order, so every path and every
//! platform gets the same values to the last bit.

use crate::simd::Reals;

pub const INPUTS: usize = 32;
pub const HIDDEN: usize = 32;
pub const OUTPUTS: usize = 3;
/// The number of terms that depend on the protein's shape in [`Model::fresh_edge`].
pub const SHAPE_TERMS: usize = 8;

pub type Row = [f32; HIDDEN];

#[derive(Clone, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct Model {
    /// What each input adds to each hidden unit.
    pub inputs: [Row; INPUTS],
    /// What each hidden unit adds to each output.
    pub outputs: [Row; OUTPUTS],
    /// The weights of the shape's terms in a fresh edge's cost, and in its cost per unit of burden.
    pub fresh: [[f32; SHAPE_TERMS]; 2],
}

/// Written by the `fit` example.
pub static FITTED: Model = include!("weights.in");

impl Model {
    /// The hidden units, and the outputs.
    #[inline(always)]
    pub fn run<R: Reals>(&self, inputs: &[f32; INPUTS]) -> (Row, [f32; OUTPUTS]) {
        let mut hidden = [0.0; HIDDEN];
        let mut outputs = [R::splat(0.0); OUTPUTS];
        for (part, hidden) in hidden.as_chunks_mut().0.iter_mut().enumerate() {
            // Two sums, so that the additions wait less for each other.
            let mut sums = [R::splat(0.0); 2];
            for pair in 0..INPUTS / 2 {
                for (input, sum) in (2 * pair..).zip(&mut sums) {
                    let weights = R::load(&self.inputs[input].as_chunks().0[part]);
                    *sum = sum.plus(weights.times(R::splat(inputs[input])));
                }
            }
            let units = sums[0].plus(sums[1]).rectified();
            for (output, weights) in outputs.iter_mut().zip(&self.outputs) {
                *output = output.plus(units.times(R::load(&weights.as_chunks().0[part])));
            }
            *hidden = units.to_array();
        }
        (
            hidden,
            [outputs[0].sum(), outputs[1].sum(), outputs[2].sum()],
        )
    }

    /// The moves that an untouched edge takes: a base, and a cost for each unit of its burden.
    pub fn fresh_edge(&self, length: usize, depth: usize) -> [f32; 2] {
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

pub fn shape_terms(length: usize, depth: usize) -> [f32; SHAPE_TERMS] {
    let (length, depth) = (length as f32, depth as f32);
    let (root, shallow) = (length.sqrt(), 1.0 / depth.sqrt());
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
