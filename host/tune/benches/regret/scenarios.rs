//! Made-up solvers whose optimum is known. The search's constants were chosen on `DEVELOP` alone.

/// A solver's parameters in one repeat. Each repeat moves the optimum.
pub struct Trial {
    /// Each number's distance from its best value. A number's range is from 0 to 1.
    pub z: Vec<f64>,
    /// The squared distance from a second peak, half a range away along every number.
    pub from_second_peak: f64,
    /// Each choice, renumbered so that 0 is the best.
    pub choices: Vec<usize>,
}

#[derive(Clone, Copy)]
pub enum Noise {
    /// With this standard deviation.
    Normal(f64),
    /// Student's t with two degrees of freedom, times 2%.
    HeavyTailed,
}

pub struct Scenario {
    pub name: &'static str,
    pub numbers: usize,
    /// How many values each choice has.
    pub choices: &'static [usize],
    pub noise: Noise,
    /// The logarithm of the factor by which the score falls short. It is infinite for a failure.
    pub loss: fn(&Trial) -> f64,
}

const fn plain(name: &'static str, numbers: usize, loss: fn(&Trial) -> f64) -> Scenario {
    Scenario {
        name,
        numbers,
        choices: &[],
        noise: Noise::Normal(0.03),
        loss,
    }
}

/// A parabola that is steeper on one side.
fn skew(z: f64, steepness: f64) -> f64 {
    ((steepness * z).exp() - 1.0 - steepness * z) * 2.0 / steepness.powi(2)
}

/// A V with a rounded tip.
fn cone(z: f64) -> f64 {
    z.hypot(0.05) - 0.05
}

/// A dip in a plateau, by the squared distance from its centre.
fn well(squared: f64, width: f64) -> f64 {
    1.0 - (-squared / (2.0 * width * width)).exp()
}

/// A sum over the numbers, in which each counts `decay` times as much as the one before.
fn fading(z: &[f64], decay: f64, term: impl Fn(usize, f64) -> f64) -> f64 {
    let terms = z.iter().enumerate();
    terms
        .map(|(index, &z)| decay.powi(index as i32) * term(index, z))
        .sum()
}

fn squared(z: &[f64]) -> f64 {
    z.iter().map(|z| z * z).sum()
}

pub const DEVELOP: &[Scenario] = &[
    plain("two", 2, |Trial { z, .. }| {
        0.4 * skew(z[0], 3.0) + 0.1 * cone(z[1])
    }),
    plain("five", 5, |Trial { z, .. }| {
        fading(z, 0.7, |_, z| 0.3 * z * z) + 0.2 * (z[0] + z[1]).powi(2)
    }),
    plain("ten", 10, |Trial { z, .. }| {
        fading(z, 0.75, |index, z| 0.4 * skew(z, [2.0, -2.0][index % 2]))
    }),
    plain("cliff", 3, |Trial { z, .. }| {
        if z[0] > 0.05 {
            return f64::INFINITY;
        }
        0.3 * squared(z)
    }),
    plain("peaks", 2, |trial| {
        let second = 0.03 + 0.12 * well(trial.from_second_peak, 0.25);
        second.min(0.15 * well(squared(&trial.z), 0.18))
    }),
    Scenario {
        choices: &[3, 2],
        ..plain("choices", 2, |Trial { z, choices, .. }| {
            [0.0, 0.02, 0.04][choices[0]]
                + [0.0, 0.01][choices[1]]
                + 0.3 * (z[0] + 0.15 * choices[1] as f64).powi(2)
                + 0.1 * cone(z[1])
        })
    },
    Scenario {
        noise: Noise::HeavyTailed,
        ..plain("heavy", 4, |Trial { z, .. }| {
            fading(z, 0.7, |_, z| 0.3 * z * z)
        })
    },
    plain("useless", 8, |Trial { z, .. }| {
        0.3 * skew(z[1], 2.0) + 0.1 * well(z[6] * z[6], 0.2)
    }),
    plain("collapse", 3, |Trial { z, .. }| {
        0.3 * squared(z) + f64::from(z[0] - z[1] > 0.05)
    }),
    Scenario {
        noise: Noise::Normal(0.003),
        ..plain("steep", 4, |Trial { z, .. }| {
            fading(z, 0.4, |_, z| 0.5 * skew(z, 8.0))
        })
    },
];

pub const REPORT: &[Scenario] = &[
    plain("two", 2, |Trial { z, .. }| {
        0.12 * well(z[0] * z[0], 0.25) + 0.3 * skew(z[1], -4.0)
    }),
    plain("five", 5, |Trial { z, .. }| {
        0.3 * skew(z[0], 3.0)
            + 0.1 * cone(z[1])
            + 0.25 * (z[2] - z[0]).powi(2)
            + 0.08 * well(z[3] * z[3], 0.3)
            + 0.1 * z[4] * z[4]
    }),
    plain("ten", 10, |Trial { z, .. }| {
        fading(z, 0.8, |index, z| [0.4 * z * z, 0.12 * cone(z)][index % 2])
            + 0.15 * (z[0] + z[3]).powi(2)
    }),
    plain("cliff", 5, |Trial { z, .. }| {
        if z[0] + z[1] > 0.08 {
            return f64::INFINITY;
        }
        fading(z, 0.7, |_, z| 0.35 * skew(z, -2.0))
    }),
    plain("peaks", 3, |trial| {
        let second = 0.025 + 0.175 * well(trial.from_second_peak, 0.3);
        second.min(0.2 * well(squared(&trial.z), 0.25))
    }),
    Scenario {
        choices: &[4, 3],
        ..plain("choices", 3, |Trial { z, choices, .. }| {
            [0.0, 0.01, 0.03, 0.06][choices[0]]
                + [0.0, 0.015, 0.02][choices[1]]
                + 0.3 * (z[0] - 0.1 * choices[0] as f64).powi(2)
                + 0.2 * skew(z[1], 3.0)
                + 0.06 * cone(z[2])
        })
    },
    Scenario {
        noise: Noise::HeavyTailed,
        ..plain("heavy", 5, |Trial { z, .. }| {
            fading(z, 0.75, |_, z| 0.3 * skew(z, 2.0))
        })
    },
    plain("useless", 10, |Trial { z, .. }| {
        0.3 * skew(z[2], -3.0) + 0.1 * well(z[5] * z[5], 0.25) + 0.2 * (z[8] + 0.5 * z[2]).powi(2)
    }),
];

/// For the time that the search itself takes.
pub const COST: &[Scenario] = &[
    plain("five", 5, |Trial { z, .. }| 0.2 * squared(z)),
    plain("twenty", 20, |Trial { z, .. }| {
        fading(z, 0.85, |_, z| 0.3 * z * z)
    }),
];
