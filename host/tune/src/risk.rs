//! The chance that a setting fails: a logistic regression that prunes the features it does not need.
//!
//! Failures have a model of their own because they come as cliffs. Fitted along with the scores, a
//! cliff would bend the whole surface, and push the answer away from an optimum that lies beside it.

use nalgebra::{DMatrix, DVector};

use crate::kernel::{Axis, matrix_of, parabola};
use crate::readings::FailureCount;

/// The most failed candidates that get a bump of their own.
const MAX_BUMPS: usize = 24;
/// Bounds on a weight's prior precision. The lower one sets how sharp a cliff can be.
const PRECISIONS: (f64, f64) = (1e-4, 1e4);
const ITERATIONS: usize = 40;

pub struct Risk {
    axes: Vec<Axis>,
    /// The centres of bumps, for failures that no plane or bowl sets apart.
    bumps: Vec<Vec<f64>>,
    weights: DVector<f64>,
}

impl Risk {
    /// There is an input for each count. Returns `None` unless failures depend on the setting.
    pub fn fit(axes: &[Axis], inputs: &[Vec<f64>], counts: &[FailureCount]) -> Option<Self> {
        let column = |of: fn(&FailureCount) -> usize| {
            DVector::from_iterator(counts.len(), counts.iter().map(|count| of(count) as f64))
        };
        let games = column(|count| count.games);
        let failures = column(|count| count.failures);
        let rate = failures.sum() / games.sum();
        if !(rate > 0.0 && rate < 1.0) {
            return None;
        }
        let failed: Vec<usize> = (0..counts.len())
            .filter(|&index| 2 * counts[index].failures >= counts[index].games)
            .collect();
        let spread = failed.iter().rev().step_by(failed.len() / MAX_BUMPS + 1);
        let mut risk = Self {
            axes: axes.to_vec(),
            bumps: spread.map(|&index| inputs[index].clone()).collect(),
            weights: DVector::zeros(0),
        };
        let features: Vec<_> = inputs.iter().map(|input| risk.features(input)).collect();
        let features = matrix_of(&features);
        let log_likelihood = |weights: &DVector<f64>| {
            let odds = &features * weights;
            let softplus = odds.map(|odds| odds.max(0.0) + (-odds.abs()).exp().ln_1p());
            failures.dot(&odds) - games.dot(&softplus)
        };

        let mut weights = DVector::zeros(features.ncols());
        weights[0] = (rate / (1.0 - rate)).ln();
        let of_constant = log_likelihood(&weights);
        // The bumps start with a tighter prior, so that a plane is preferred where it will do.
        let first_bump = features.ncols() - risk.bumps.len();
        let mut precisions = DVector::from_fn(features.ncols(), |index, _| match index {
            0 => PRECISIONS.0,
            _ if index < first_bump => 0.02,
            _ => 0.3,
        });
        let mut freedom = 0.0;
        for iteration in 0..ITERATIONS {
            // A Newton step, halved until it helps.
            let chances = (&features * &weights).map(logistic);
            let slope = features.tr_mul(&(&failures - games.component_mul(&chances)))
                - precisions.component_mul(&weights);
            let weighted = DMatrix::from_fn(features.ncols(), counts.len(), |feature, row| {
                features[(row, feature)] * games[row] * chances[row] * (1.0 - chances[row])
            });
            let curvature = weighted * &features + DMatrix::from_diagonal(&precisions);
            let covariance = curvature.cholesky()?.inverse();
            let step = &covariance * slope;
            let merit = |weights: &DVector<f64>| {
                log_likelihood(weights) - 0.5 * precisions.component_mul(weights).dot(weights)
            };
            let before = merit(&weights);
            let mut tries = (0..12).map(|halvings| &weights + &step * 0.5_f64.powi(halvings));
            if let Some(next) = tries.find(|next| merit(next) >= before) {
                weights = next;
            }
            // MacKay's update of each prior, after the weights have had time to follow the last.
            if iteration % 4 == 3 && iteration + 4 < ITERATIONS {
                freedom = 0.0;
                for index in 1..weights.len() {
                    let determined = 1.0 - precisions[index] * covariance[(index, index)];
                    freedom += determined;
                    precisions[index] = (determined.max(1e-9) / weights[index].powi(2))
                        .clamp(PRECISIONS.0, PRECISIONS.1);
                }
            }
        }
        let is_real = log_likelihood(&weights) - of_constant > 3.0 + 1.5 * freedom;
        risk.weights = weights;
        is_real.then_some(risk)
    }

    pub fn chance(&self, input: &[f64]) -> f64 {
        logistic(DVector::from_vec(self.features(input)).dot(&self.weights))
    }

    fn features(&self, input: &[f64]) -> Vec<f64> {
        let mut features = vec![1.0];
        for (axis, &at) in self.axes.iter().zip(input) {
            match *axis {
                Axis::Number => features.extend([2.0 * at - 1.0, parabola(at)]),
                Axis::Choice { count } => {
                    features.extend((0..count).map(|choice| f64::from(choice as f64 == at)));
                }
            }
        }
        for bump in &self.bumps {
            let offsets = bump
                .iter()
                .zip(input)
                .map(|(a, b)| (a - b).powi(2).min(1.0));
            features.push((-offsets.sum::<f64>() / (0.05 * input.len() as f64)).exp());
        }
        features
    }
}

fn logistic(odds: f64) -> f64 {
    1.0 / (1.0 + (-odds).exp())
}
