//! Fits the linear formula for a fresh edge, by its normal equations.

use crate::evaluation::scaled_clutter;
use crate::model::{SHAPE_TERMS, shape_terms};

const TERMS: usize = 2 * SHAPE_TERMS;
/// The ridge term, which keeps the equations solvable although the terms are strongly correlated.
const RIDGE: f64 = 0.01;

/// The normal equations. Each row holds one equation's coefficients, and then its right side.
pub struct LeastSquares([[f64; TERMS + 1]; TERMS]);

impl LeastSquares {
    pub fn new() -> Self {
        Self([[0.0; TERMS + 1]; TERMS])
    }

    /// Multiplies the weight of the edges added so far by `factor`.
    pub fn fade(&mut self, factor: f64) {
        self.0
            .as_flattened_mut()
            .iter_mut()
            .for_each(|sum| *sum *= factor);
    }

    /// Adds an observation: an untouched edge of this shape and clutter needs `moves` moves.
    pub fn add(&mut self, (length, depth): (usize, usize), clutter: u32, moves: f32) {
        let mut terms = [f64::from(moves); TERMS + 1];
        for (index, term) in shape_terms(length, depth).into_iter().enumerate() {
            terms[index] = term.into();
            terms[SHAPE_TERMS + index] = f64::from(term) * f64::from(scaled_clutter(clutter));
        }
        for (equation, factor) in self.0.iter_mut().zip(terms) {
            equation
                .iter_mut()
                .zip(terms)
                .for_each(|(sum, term)| *sum += factor * term);
        }
    }

    /// Solves for the weights by Gauss-Jordan elimination. The matrix is positive definite, so it
    /// needs no pivoting.
    pub fn solve(&self) -> [f32; TERMS] {
        let mut equations = self.0;
        (0..TERMS).for_each(|index| equations[index][index] += RIDGE);
        for index in 0..TERMS {
            let pivot = equations[index].map(|term| term / equations[index][index]);
            for equation in &mut equations {
                let factor = equation[index];
                equation
                    .iter_mut()
                    .zip(pivot)
                    .for_each(|(term, pivot)| *term -= factor * pivot);
            }
            equations[index] = pivot;
        }
        equations.map(|equation| equation[TERMS] as f32)
    }
}
