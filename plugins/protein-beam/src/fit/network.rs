//! The network in floating point, as it is fitted, and its conversion to integers.

use super::Random;
use crate::evaluation::CLUTTER_UNIT;
use crate::features::{CLUTTER_INPUTS, CONSTANT, INPUT_ONE};
use crate::model::{HIDDEN, INPUTS, Model, OUTPUT_ONE, OUTPUTS, SHAPE_TERMS};

/// The integer that stands for 1 in a hidden unit of a [`Model`].
const HIDDEN_ONE: f32 = 1024.0;
/// What a weight of the inputs is multiplied by in a [`Model`].
const INPUT_FACTOR: f32 = HIDDEN_ONE / INPUT_ONE as f32;
/// What a weight of the outputs is multiplied by in a [`Model`].
const OUTPUT_FACTOR: f32 = 65536.0 * OUTPUT_ONE / HIDDEN_ONE;
/// The largest weight of the outputs that fits 16 bits.
const MAX_OUTPUT_WEIGHT: f32 = i16::MAX as f32 / OUTPUT_FACTOR;
/// The largest weight of the inputs whose product with an input fits 16 bits. No input exceeds 128.
const MAX_INPUT_WEIGHT: f32 = 255.0 / INPUT_FACTOR;

/// A value for each hidden unit.
pub type Row = [f32; HIDDEN];

pub struct Network {
    /// What each input adds to each hidden unit.
    pub inputs: [Row; INPUTS],
    /// What each hidden unit adds to each output.
    pub outputs: [Row; OUTPUTS],
}

impl Network {
    /// The network that fitting starts from, by which each unit of clutter takes one move. Its other
    /// hidden units have random inputs and no effect on the outputs.
    pub fn initial(random: &mut Random) -> Self {
        let mut inputs = [[0.0; HIDDEN]; INPUTS];
        for row in &mut inputs {
            row[2..].fill_with(|| (random.below(2001) as f32 - 1000.0) * 0.0002);
        }
        inputs[CONSTANT][0] = 1.0;
        for input in CLUTTER_INPUTS {
            inputs[input][1] = f32::from(INPUT_ONE) / CLUTTER_UNIT;
        }
        let mut outputs = [[0.0; HIDDEN]; OUTPUTS];
        outputs[0][..2].copy_from_slice(&[0.5, 1.0]);
        for [next, next_slope] in outputs[1..].as_chunks_mut().0 {
            next[..2].copy_from_slice(&[-0.5, 1.0]);
            next_slope[0] = 1.0;
        }
        Self { inputs, outputs }
    }

    /// Brings each weight back into the range that a [`Model`] can hold.
    pub fn clamp(&mut self) {
        for weight in self.inputs.as_flattened_mut() {
            *weight = weight.clamp(-MAX_INPUT_WEIGHT, MAX_INPUT_WEIGHT);
        }
        for weight in self.outputs.as_flattened_mut() {
            *weight = weight.clamp(-MAX_OUTPUT_WEIGHT, MAX_OUTPUT_WEIGHT);
        }
    }

    /// The model with this network, and with `fresh` for its formula.
    pub fn to_model(&self, fresh: [[f32; SHAPE_TERMS]; 2]) -> Model {
        Model {
            inputs: std::array::from_fn(|unit| {
                self.inputs
                    .map(|row| (row[unit] * INPUT_FACTOR).round() as i16)
            }),
            outputs: self
                .outputs
                .map(|row| row.map(|weight| (weight * OUTPUT_FACTOR).round() as i16)),
            fresh,
        }
    }
}
