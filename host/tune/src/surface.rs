//! The Gaussian process that is fitted to the readings: how well any setting plays, if it does not fail.

use nalgebra::{DMatrix, DVector};

use crate::kernel::{Axis, Hyperparameters, Kernel, Overall, matrix_of, row_of};
use crate::mean::mean;
use crate::readings::Reading;

/// The prior variance of a round's level, which its readings leave unknown.
const LEVEL_VARIANCE: f64 = 100.0;
/// Keeps the covariance matrix positive definite when a solver has no noise at all.
const JITTER: f64 = 1e-7;
/// Bounds each hyperparameter's logarithm, for the same reason.
const BOUNDS: (f64, f64) = (-14.0, 5.0);
/// A share of its deficit that is large enough would let the model ignore a bad candidate.
const MAX_SLACK: f64 = 0.1;
/// How many columns of a triangular matrix are handled at a time.
const BLOCK: usize = 32;

/// The readings, in units of their own spread.
struct Training {
    inputs: DMatrix<f64>,
    values: Vec<f64>,
    variances: Vec<f64>,
    deficits: Vec<f64>,
    rounds: Vec<usize>,
}

pub struct Surface {
    pub hyperparameters: Hyperparameters,
    kernel: Kernel,
    inputs: DMatrix<f64>,
    /// The inverse of the Cholesky factor of the covariance of the observed score differences.
    whitener: DMatrix<f64>,
    weights: DVector<f64>,
    log_posterior: f64,
    /// The spread of the readings, as a share of the score.
    unit: f64,
}

impl Surface {
    /// Fits the hyperparameters, going on from `start`. There is an input for each reading. Returns
    /// `None` if the readings show no difference at all.
    pub fn fit(
        axes: &[Axis],
        inputs: &[Vec<f64>],
        readings: &[Reading],
        start: Hyperparameters,
        effort: usize,
    ) -> Option<Self> {
        let unit = mean(readings.iter().map(|reading| reading.value.powi(2))).sqrt();
        if unit < 1e-14 {
            return None;
        }
        let column = |of: &dyn Fn(&Reading) -> f64| readings.iter().map(of).collect();
        let training = Training {
            inputs: matrix_of(inputs),
            values: column(&|reading| reading.value / unit),
            variances: column(&|reading| reading.variance / unit.powi(2)),
            deficits: column(&|reading| reading.deficit / unit),
            rounds: readings.iter().map(|reading| reading.round).collect(),
        };

        // Resilient backpropagation: each step grows while its gradient keeps its sign.
        let mut best = Self::condition(axes, &training, start, unit)?;
        let mut latest = None;
        let mut steps = vec![0.0_f64; best.hyperparameters.0.len()];
        for _ in 0..effort {
            let current = latest.as_ref().unwrap_or(&best);
            let mut next = current.hyperparameters.clone();
            let gradient = current.gradient(&training);
            for ((value, step), slope) in next.0.iter_mut().zip(&mut steps).zip(gradient) {
                let size = match *step * slope {
                    0.0 => slope.abs().min(0.3),
                    agreement if agreement > 0.0 => (step.abs() * 1.3).min(1.0),
                    _ => step.abs() * 0.5,
                };
                *step = size.copysign(slope);
                *value = (*value + *step).clamp(BOUNDS.0, BOUNDS.1);
            }
            let slack = &mut next.0[Overall::Slack as usize];
            *slack = slack.min(MAX_SLACK.ln());
            match Self::condition(axes, &training, next, unit) {
                Some(next) if next.log_posterior > best.log_posterior => {
                    best = next;
                    latest = None;
                }
                Some(next) => latest = Some(next),
                None => break,
            }
        }
        Some(best)
    }

    fn condition(
        axes: &[Axis],
        training: &Training,
        hyperparameters: Hyperparameters,
        unit: f64,
    ) -> Option<Self> {
        let kernel = Kernel::new(axes, &hyperparameters);
        let count = training.values.len();
        let mut covariance = kernel.matrix(&training.inputs);
        let mut first = 0;
        for round in training.rounds.chunk_by(|a, b| a == b) {
            let mut block = covariance.view_mut((first, first), (round.len(), round.len()));
            block.add_scalar_mut(LEVEL_VARIANCE);
            first += round.len();
        }
        for index in 0..count {
            let variance = training.variances[index];
            covariance[(index, index)] +=
                noise(&hyperparameters, variance, training.deficits[index], 1.0) + JITTER;
        }
        let whitener = whitener(covariance)?;
        let surprises = DVector::from_fn(count, |index, _| {
            training.values[index] - kernel.mean(&row_of(&training.inputs, index))
        });
        let whitened = &whitener * surprises;
        let log_likelihood = whitener.diagonal().map(f64::ln).sum() - 0.5 * whitened.norm_squared();
        Some(Self {
            log_posterior: log_likelihood + hyperparameters.log_prior(),
            hyperparameters,
            kernel,
            inputs: training.inputs.clone(),
            weights: whitener.tr_mul(&whitened),
            whitener,
            unit,
        })
    }

    /// The gradient of the Gaussian process's log posterior with respect to its hyperparameters.
    fn gradient(&self, training: &Training) -> Vec<f64> {
        let mut by_covariance = self.whitener.transpose() * &self.whitener;
        by_covariance.ger(0.5, &self.weights, &self.weights, -0.5);
        let mut gradient =
            self.kernel
                .gradient(&self.inputs, &by_covariance, self.weights.as_slice());
        for (index, slope) in by_covariance.diagonal().iter().enumerate() {
            for (which, size) in [
                (Overall::Noise, training.variances[index]),
                (Overall::Nugget, 1.0),
                (Overall::Slack, training.deficits[index].powi(2)),
            ] {
                gradient[which as usize] += slope * size * self.hyperparameters.get(which);
            }
        }
        const NUDGE: f64 = 1e-6;
        for (index, slope) in gradient.iter_mut().enumerate() {
            let mut nudged = self.hyperparameters.clone();
            nudged.0[index] += NUDGE;
            *slope += (nudged.log_prior() - self.hyperparameters.log_prior()) / NUDGE;
        }
        gradient
    }

    /// The expected worth of an input, as a share of the score. Only differences mean anything.
    pub fn mean(&self, input: &[f64]) -> f64 {
        let count = self.weights.len();
        let covariances = self.kernel.covariances(input, &self.inputs, count);
        let learnt = DVector::from_vec(covariances).dot(&self.weights);
        self.unit * (self.kernel.mean(input) + learnt)
    }

    /// The covariances among the inputs' leads over the first input.
    pub fn lead_covariance(&self, inputs: &[Vec<f64>]) -> DMatrix<f64> {
        let count = self.weights.len();
        let cross = inputs
            .iter()
            .flat_map(|input| self.kernel.covariances(input, &self.inputs, count));
        let explained = &self.whitener * DMatrix::from_iterator(count, inputs.len(), cross);
        let joint = self.kernel.matrix(&matrix_of(inputs)) - explained.transpose() * &explained;
        DMatrix::from_fn(inputs.len(), inputs.len(), |a, b| {
            self.unit.powi(2) * (joint[(a, b)] - joint[(a, 0)] - joint[(0, b)] + joint[(0, 0)])
        })
    }

    /// How far a new reading may lie from the surface, as a variance.
    pub fn noise(&self, variance: f64, deficit: f64) -> f64 {
        noise(&self.hyperparameters, variance, deficit, self.unit) + self.jitter()
    }

    /// A variance that is too small to matter.
    pub fn jitter(&self) -> f64 {
        JITTER * self.unit.powi(2)
    }
}

fn noise(hyperparameters: &Hyperparameters, variance: f64, deficit: f64, unit: f64) -> f64 {
    hyperparameters.get(Overall::Noise) * variance
        + hyperparameters.get(Overall::Nugget) * unit.powi(2)
        + hyperparameters.get(Overall::Slack) * deficit.powi(2)
}

/// The inverse of a matrix's Cholesky factor. Large matrices are halved, which turns most of the
/// work into matrix products, and those are several times as fast as a plain factorisation.
fn whitener(matrix: DMatrix<f64>) -> Option<DMatrix<f64>> {
    let size = matrix.nrows();
    if size <= BLOCK {
        let factor = matrix.cholesky()?.unpack();
        return factor.solve_lower_triangular(&DMatrix::identity(size, size));
    }
    let top = size / 2;
    let bottom = size - top;
    let upper = whitener(matrix.view((0, 0), (top, top)).into_owned())?;
    let corner = matrix.view((top, 0), (bottom, top)) * upper.transpose();
    let lower = whitener(matrix.view((top, top), (bottom, bottom)) - &corner * corner.transpose())?;
    let mut whole = DMatrix::zeros(size, size);
    whole
        .view_mut((top, 0), (bottom, top))
        .copy_from(&-(&lower * corner * &upper));
    whole.view_mut((0, 0), (top, top)).copy_from(&upper);
    whole
        .view_mut((top, top), (bottom, bottom))
        .copy_from(&lower);
    Some(whole)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::Random;

    #[test]
    fn the_gradient_agrees_with_small_changes_of_each_hyperparameter() {
        let mut random = Random::seed_from_u64(1);
        let count = 75;
        let axes = [Axis::Number, Axis::Choice { count: 3 }, Axis::Number];
        let inputs: Vec<Vec<f64>> = (0..count)
            .map(|index| vec![random.random(), (index % 3) as f64, random.random()])
            .collect();
        let mut draw = || (0..count).map(|_| random.random()).collect();
        let training = Training {
            inputs: matrix_of(&inputs),
            values: draw(),
            variances: draw(),
            deficits: draw(),
            rounds: (0..count).map(|index| index / 8).collect(),
        };
        let fit = |at| Surface::condition(&axes, &training, at, 1.0).unwrap();
        let surface = fit(Hyperparameters::usual(3));
        for (index, slope) in surface.gradient(&training).into_iter().enumerate() {
            let mut nudged = surface.hyperparameters.clone();
            nudged.0[index] += 1e-5;
            let measured = (fit(nudged).log_posterior - surface.log_posterior) / 1e-5;
            assert!(
                (slope - measured).abs() < 1e-3,
                "{index}: {slope} {measured}"
            );
        }
    }
}
