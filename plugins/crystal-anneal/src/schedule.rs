//! The cooling schedules: of the sweeps within a window, and of the outer level.
//!
//! The constants and the parameters' defaults were found together by an evolution strategy, on
//! boards with seeds from 1001. The score is flat around them: a fifth either way changes little.

use wide::f32x4;

/// The share of the budget at which polishing starts: from then on the outer level works on the
/// elite placement, at [`POLISH_TEMPERATURE`].
pub(crate) const POLISH_FROM: f32 = 0.93;
const POLISH_TEMPERATURE: f32 = 0.3;
/// The outer level cools to this share of its first temperature before the polish.
const OUTER_COOLING: f32 = 0.25;

// Each pair is the value in a window's first sweep and in its last.
const LANTERN_TEMPERATURE: [f32; 2] = [3.7, 1.15];
const SHAPE_TEMPERATURE: [f32; 2] = [4.6, 2.1];
/// The half-lit bonus, as a share of the `half-lit` parameter.
const HALF_LIT: [f32; 2] = [1.0, 0.375];
/// The factor on [`LANTERN_ALLOWANCE`] and [`SHAPE_ALLOWANCES`].
const ALLOWANCE: [f32; 2] = [1.0, 0.22];

/// The points that a lantern step may lose on top of what the temperature allows. With so few
/// sweeps, this changes more cells than a higher temperature would, and does less harm.
const LANTERN_ALLOWANCE: f32 = 6.0;
/// The points that a shape step may lose on top of what the temperature allows: for opening a cell,
/// for placing each of the two mirrors, and for placing an obstacle.
const SHAPE_ALLOWANCES: [f32; 4] = [17.0, 6.0, 6.0, 6.0];

/// The settings of one sweep, which decide how large a loss it accepts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heat {
    pub(crate) lanterns: Slack,
    pub(crate) shapes: Slack,
    pub(crate) half_lit_bonus: f32,
}

/// How much a step may lose: its allowance, plus the temperature times an exponentially
/// distributed random number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slack {
    pub(crate) temperature: f32,
    pub(crate) allowances: f32x4,
}

impl Heat {
    /// The settings of a window's last sweeps, whose temperature is only enough to break ties.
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

/// The parameters of the cooling. docs/bundled/crystal.md describes each.
#[derive(Debug)]
pub(crate) struct Schedule {
    pub(crate) sweeps: u32,
    pub(crate) heat: f32,
    pub(crate) temperature: f32,
    pub(crate) half_lit_bonus: f32,
}

impl Schedule {
    /// The settings of each sweep of one window. `jitter`, from 0 to 1, scales the temperature of
    /// shape steps, since boards and their parts differ in what they need.
    pub(crate) fn inner(&self, jitter: f32) -> impl Iterator<Item = Heat> {
        (0..self.sweeps).map(move |sweep| {
            let progress = sweep as f32 / (self.sweeps - 1).max(1) as f32;
            let interpolate = |[first, last]: [f32; 2]| first + (last - first) * progress;
            let allowance = self.heat * interpolate(ALLOWANCE);
            Heat {
                lanterns: Slack {
                    temperature: self.heat * interpolate(LANTERN_TEMPERATURE),
                    allowances: f32x4::splat(allowance * LANTERN_ALLOWANCE),
                },
                shapes: Slack {
                    temperature: self.heat * interpolate(SHAPE_TEMPERATURE) * (0.5 + jitter),
                    allowances: f32x4::from(SHAPE_ALLOWANCES) * allowance,
                },
                half_lit_bonus: self.half_lit_bonus * interpolate(HALF_LIT),
            }
        })
    }

    /// The outer level's temperature once the share `spent` of the budget is used.
    pub(crate) fn outer_temperature(&self, spent: f32) -> f32 {
        match spent / POLISH_FROM {
            progress @ ..1.0 => self.temperature * OUTER_COOLING.powf(progress),
            _ => POLISH_TEMPERATURE,
        }
    }
}
