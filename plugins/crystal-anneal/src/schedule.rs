//! How hot each sweep is, and how warm the outer level.
//!
//! The constants and the parameters' defaults were found together by an evolution strategy, on
//! boards with seeds from 1001. The score is flat around them: a fifth either way changes little.

use wide::f32x4;

/// From this share of the budget on, the outer level works on the elite placement and is cold.
pub(crate) const POLISH_FROM: f32 = 0.93;
const POLISH_TEMPERATURE: f32 = 0.3;
/// The outer level cools to this share of its first temperature before the polish.
const OUTER_COOLING: f32 = 0.25;

// Each pair is the value in a window's first sweep and in its last.
const LANTERN_TEMPERATURE: [f32; 2] = [3.7, 1.15];
const SHAPE_TEMPERATURE: [f32; 2] = [4.6, 2.1];
/// The share of the `half-lit` parameter.
const HALF_LIT: [f32; 2] = [1.0, 0.375];
/// The share of the allowances below.
const ALLOWANCE: [f32; 2] = [1.0, 0.22];

// A step may lose this much on top of what the temperature lets it. In so few sweeps that stirs
// more than a higher temperature, and does less harm.
const LANTERN_ALLOWANCE: f32 = 6.0;
/// To open a cell, and to place each of the two mirrors and an obstacle.
const SHAPE_ALLOWANCES: [f32; 4] = [17.0, 6.0, 6.0, 6.0];

/// What one sweep accepts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heat {
    pub(crate) lanterns: Slack,
    pub(crate) shapes: Slack,
    pub(crate) half_lit_bonus: f32,
}

/// A step may lose its allowance, plus the temperature times an exponential random number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slack {
    pub(crate) temperature: f32,
    pub(crate) allowances: f32x4,
}

impl Heat {
    /// Just warm enough to break ties.
    pub(crate) const QUENCH: Self = {
        let cold = Slack {
            temperature: 0.15,
            allowances: f32x4::ZERO,
        };
        Self {
            lanterns: cold,
            shapes: cold,
            half_lit_bonus: 0.0,
        }
    };
}

#[derive(Debug)]
pub(crate) struct Schedule {
    pub(crate) sweeps: u32,
    pub(crate) heat: f32,
    pub(crate) temperature: f32,
    pub(crate) half_lit_bonus: f32,
}

impl Schedule {
    /// The sweeps of one window. `luck`, from 0 to 1, varies how hard its shapes are shaken, since
    /// boards and their parts differ in what they need.
    pub(crate) fn inner(&self, luck: f32) -> impl Iterator<Item = Heat> {
        (0..self.sweeps).map(move |sweep| {
            let progress = sweep as f32 / (self.sweeps - 1).max(1) as f32;
            let now = |[first, last]: [f32; 2]| first + (last - first) * progress;
            let allowance = self.heat * now(ALLOWANCE);
            Heat {
                lanterns: Slack {
                    temperature: self.heat * now(LANTERN_TEMPERATURE),
                    allowances: f32x4::splat(allowance * LANTERN_ALLOWANCE),
                },
                shapes: Slack {
                    temperature: self.heat * now(SHAPE_TEMPERATURE) * (0.5 + luck),
                    allowances: f32x4::from(SHAPE_ALLOWANCES) * allowance,
                },
                half_lit_bonus: self.half_lit_bonus * now(HALF_LIT),
            }
        })
    }

    pub(crate) fn outer_temperature(&self, spent: f32) -> f32 {
        match spent / POLISH_FROM {
            progress @ ..1.0 => self.temperature * OUTER_COOLING.powf(progress),
            _ => POLISH_TEMPERATURE,
        }
    }
}
