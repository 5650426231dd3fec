//! What is believed of a solver before any game: the prior of the Gaussian process.
//!
//! A score is a sum of four parts: a parabola for each parameter, a rougher curve for each, a product
//! for each two, and a free-form part over all of them. The games decide how large each part is. So a
//! plain bowl is learnt as quickly as by a quadratic fit, and two peaks are still seen as two.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::mean::mean;

/// The width of a bump in a parameter's rough curve, as a share of its range.
const BUMP_WIDTH: f64 = 0.35;
/// How much a parameter's parabola is expected to open downward, in standard deviations. Users
/// mostly give a range that has the optimum inside.
const CONCAVITY: f64 = 0.8;
/// Two different choices are as far apart as two numbers whose squared distance is this.
const CHOICE_DISTANCE: f64 = 0.3;

#[derive(Clone, Copy)]
pub enum Axis {
    Number,
    Choice { count: usize },
}

/// The logarithms of the model's sizes: first those of [`Overall`], then each axis's amplitude, and
/// then how quickly the free-form part changes along each axis.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hyperparameters(pub Vec<f64>);

/// The hyperparameters that belong to no one axis.
#[derive(Clone, Copy)]
pub enum Overall {
    Roughness,
    Products,
    FreeForm,
    /// A factor on the noise that the rounds have shown.
    Noise,
    /// The variance that no smooth function explains, however many boards are played.
    Nugget,
    /// A candidate far behind the best is fitted only to within a share of its deficit. This is the
    /// square of that share.
    Slack,
}

/// The mean and the standard deviation of each [`Overall`] hyperparameter's logarithm.
const PRIORS: [(f64, f64); 6] = [
    (-2.5, 1.5),
    (-1.5, 1.5),
    (-1.5, 2.0),
    (0.0, 0.4),
    (-7.0, 2.5),
    (-5.0, 1.0),
];

impl Hyperparameters {
    pub fn usual(axes: usize) -> Self {
        let mut values: Vec<f64> = PRIORS.iter().map(|prior| prior.0).collect();
        values.extend(vec![usual_amplitude(axes); axes]);
        values.extend(vec![usual_rate(axes); axes]);
        Self(values)
    }

    pub fn has_axes(&self, axes: usize) -> bool {
        self.0.len() == PRIORS.len() + 2 * axes
    }

    pub fn get(&self, which: Overall) -> f64 {
        self.0[which as usize].exp()
    }

    fn of_axes(&self) -> (&[f64], &[f64]) {
        let values = &self.0[PRIORS.len()..];
        values.split_at(values.len() / 2)
    }

    /// The logarithm of the prior density, up to a constant. An axis with a large amplitude is
    /// expected to matter in the free-form part too.
    pub fn log_prior(&self) -> f64 {
        let normal = |offset: f64, deviation: f64| -0.5 * (offset / deviation).powi(2);
        let (amplitudes, rates) = self.of_axes();
        let typical = mean(amplitudes.iter().copied());
        let mut sum = normal(typical - usual_amplitude(rates.len()), 1.5);
        for (value, (centre, deviation)) in self.0.iter().zip(PRIORS) {
            sum += normal(value - centre, deviation);
        }
        for (amplitude, rate) in amplitudes.iter().zip(rates) {
            sum += normal(amplitude - typical, 1.0);
            sum += normal(rate - usual_rate(rates.len()) - (amplitude - typical), 1.0);
        }
        sum
    }
}

fn usual_amplitude(axes: usize) -> f64 {
    (1.0 / (axes as f64).sqrt()).ln()
}

fn usual_rate(axes: usize) -> f64 {
    (4.0 / axes as f64).ln()
}

/// How alike two coordinates on one axis are, in each part of the model.
struct Likeness {
    linear: f64,
    curved: f64,
    rough: f64,
    distance: f64,
}

impl Axis {
    #[inline(always)]
    fn likeness(self, a: f64, b: f64) -> Likeness {
        match self {
            Self::Number => {
                let distance = (a - b) * (a - b);
                Likeness {
                    linear: (2.0 * a - 1.0) * (2.0 * b - 1.0),
                    curved: parabola(a) * parabola(b),
                    rough: BUMP_WIDTH.powi(2) / (BUMP_WIDTH.powi(2) + distance),
                    distance,
                }
            }
            Self::Choice { count } => {
                let same = f64::from(a == b);
                Likeness {
                    linear: 0.5 * (same - 1.0 / count as f64),
                    curved: 0.0,
                    rough: 0.0,
                    distance: CHOICE_DISTANCE * (1.0 - same),
                }
            }
        }
    }

    fn expected(self, coordinate: f64) -> f64 {
        match self {
            Self::Number => -CONCAVITY * parabola(coordinate),
            Self::Choice { .. } => 0.0,
        }
    }
}

/// A parabola whose mean from 0 to 1 is zero.
pub fn parabola(coordinate: f64) -> f64 {
    (2.0 * coordinate - 1.0).powi(2) - 1.0 / 3.0
}

/// The mean and covariance functions for some hyperparameters. A matrix of inputs has a row for
/// each input and a column for each axis.
pub struct Kernel {
    axes: Vec<Axis>,
    amplitudes: Vec<f64>,
    rates: Vec<f64>,
    roughness: f64,
    products: f64,
    free_form: f64,
}

/// Sums over all axes, between one input and each of several others.
struct AxisSums {
    own: Vec<f64>,
    linear: Vec<f64>,
    linear_squares: Vec<f64>,
    distance: Vec<f64>,
}

impl Kernel {
    pub fn new(axes: &[Axis], hyperparameters: &Hyperparameters) -> Self {
        let (amplitudes, rates) = hyperparameters.of_axes();
        Self {
            axes: axes.to_vec(),
            amplitudes: amplitudes.iter().map(|value| value.exp()).collect(),
            rates: rates.iter().map(|value| value.exp()).collect(),
            roughness: hyperparameters.get(Overall::Roughness),
            products: hyperparameters.get(Overall::Products),
            free_form: hyperparameters.get(Overall::FreeForm),
        }
    }

    pub fn mean(&self, input: &[f64]) -> f64 {
        let terms = self.axes.iter().zip(&self.amplitudes).zip(input);
        terms
            .map(|((axis, amplitude), &at)| amplitude * axis.expected(at))
            .sum()
    }

    fn sums(&self, input: &[f64], others: &DMatrix<f64>, count: usize) -> AxisSums {
        let mut own = vec![0.0; count];
        let mut linear = vec![0.0; count];
        let mut linear_squares = vec![0.0; count];
        let mut distance = vec![0.0; count];
        for (index, axis) in self.axes.iter().enumerate() {
            let amplitude = self.amplitudes[index];
            let rate = self.rates[index];
            let at = input[index];
            let column = &others.as_slice()[index * others.nrows()..][..count];
            for row in 0..count {
                let like = axis.likeness(at, column[row]);
                own[row] +=
                    amplitude.powi(2) * (like.linear + like.curved + self.roughness * like.rough);
                linear[row] += amplitude * like.linear;
                linear_squares[row] += (amplitude * like.linear).powi(2);
                distance[row] += rate * like.distance;
            }
        }
        AxisSums {
            own,
            linear,
            linear_squares,
            distance,
        }
    }

    /// The covariances of `input` with the first `count` of `others`.
    pub fn covariances(&self, input: &[f64], others: &DMatrix<f64>, count: usize) -> Vec<f64> {
        let sums = self.sums(input, others, count);
        let covariance = |row: usize| {
            sums.own[row]
                + self.products * 0.5 * (sums.linear[row].powi(2) - sums.linear_squares[row])
                + self.free_form / (1.0 + sums.distance[row]).powi(2)
        };
        (0..count).map(covariance).collect()
    }

    /// The covariances of some inputs with one another.
    pub fn matrix(&self, inputs: &DMatrix<f64>) -> DMatrix<f64> {
        let count = inputs.nrows();
        let mut matrix = DMatrix::zeros(count, count);
        for index in 0..count {
            let column = self.covariances(&row_of(inputs, index), inputs, index + 1);
            matrix.as_mut_slice()[index * count..][..=index].copy_from_slice(&column);
        }
        matrix.fill_lower_triangle_with_upper_triangle();
        matrix
    }

    /// The gradient of a function by the hyperparameters, given its gradient by each covariance in
    /// [`Self::matrix`] and by each input's mean.
    pub fn gradient(
        &self,
        inputs: &DMatrix<f64>,
        by_covariance: &DMatrix<f64>,
        by_mean: &[f64],
    ) -> Vec<f64> {
        let axes = self.axes.len();
        let count = inputs.nrows();
        let mut gradient = vec![0.0; PRIORS.len() + 2 * axes];
        for index in 0..count {
            let input = row_of(inputs, index);
            let sums = self.sums(&input, inputs, index + 1);
            // Each covariance above the diagonal stands for its mirror image too.
            let weights = &by_covariance.as_slice()[index * count..][..=index];
            let mut weights: Vec<f64> = weights.iter().map(|weight| 2.0 * weight).collect();
            weights[index] /= 2.0;
            let mut by_distance = vec![0.0; index + 1];
            for (row, weight) in weights.iter().enumerate() {
                let products = 0.5 * (sums.linear[row].powi(2) - sums.linear_squares[row]);
                let closeness = 1.0 / (1.0 + sums.distance[row]);
                let free_form = weight * self.free_form * closeness.powi(2);
                gradient[Overall::Products as usize] += weight * self.products * products;
                gradient[Overall::FreeForm as usize] += free_form;
                by_distance[row] = -2.0 * free_form * closeness;
            }
            for (place, axis) in self.axes.iter().enumerate() {
                let amplitude = self.amplitudes[place];
                let column = &inputs.as_slice()[place * count..][..=index];
                let mut smooth = 0.0;
                let mut rough = 0.0;
                let mut products = 0.0;
                let mut distance = 0.0;
                for (row, weight) in weights.iter().enumerate() {
                    let like = axis.likeness(input[place], column[row]);
                    let linear = amplitude * like.linear;
                    smooth += weight * (like.linear + like.curved);
                    rough += weight * like.rough;
                    products += weight * linear * (sums.linear[row] - linear);
                    distance += by_distance[row] * like.distance;
                }
                rough *= self.roughness;
                gradient[Overall::Roughness as usize] += amplitude.powi(2) * rough;
                gradient[PRIORS.len() + place] += 2.0 * amplitude.powi(2) * (smooth + rough)
                    + self.products * products
                    + by_mean[index] * amplitude * axis.expected(input[place]);
                gradient[PRIORS.len() + axes + place] += self.rates[place] * distance;
            }
        }
        gradient
    }
}

pub fn row_of(inputs: &DMatrix<f64>, index: usize) -> Vec<f64> {
    inputs.row(index).iter().copied().collect()
}

pub fn matrix_of(rows: &[Vec<f64>]) -> DMatrix<f64> {
    let width = rows.first().map_or(0, Vec::len);
    DMatrix::from_fn(rows.len(), width, |row, column| rows[row][column])
}
