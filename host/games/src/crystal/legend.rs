//! How each thing on a crystal board looks.

use boardbench_plugin_api::crystal::{ItemKind, crystal_points};

use crate::picture::{BeamStyle, Dash, Finish, Hue, Legend, Look, Shape};

pub static LEGEND: Legend = Legend {
    looks: &LOOKS,
    beam_styles: &[
        beam("blue ray", Hue::Blue, Dash::Solid),
        beam("yellow ray", Hue::Yellow, Dash::Dashed),
        beam("red ray", Hue::Red, Dash::Dotted),
    ],
    gauges: &["right", "wrong", "dark", "points"],
    shade: None,
    opens_at_end: true,
};

/// The index of the gauge for the points, which follows the three that count each [`LightState`].
pub const POINTS: usize = 3;
/// The index in [`LOOKS`] of the board's own obstacles.
const WALL: u8 = 19;

/// The index of the look for a character of a board file, before any light falls on it.
pub fn initial_look(symbol: u8) -> u8 {
    match symbol {
        b'X' => WALL,
        b'1'..=b'6' => crystal_look(symbol - b'0', LightState::Dark),
        _ => 0,
    }
}

/// How a crystal is lit. The value is the index of the gauge that counts it.
#[derive(Clone, Copy)]
pub enum LightState {
    Right,
    Wrong,
    Dark,
}

impl LightState {
    /// How a crystal that wants the colour `wanted` is lit by the mix of colours `received`.
    pub fn new(wanted: u8, received: u8) -> Self {
        match crystal_points(wanted, received) {
            1.. => Self::Right,
            0 => Self::Dark,
            _ => Self::Wrong,
        }
    }
}

/// The index of the look for a crystal of the colour `wanted` that is lit in this way.
pub const fn crystal_look(wanted: u8, light_state: LightState) -> u8 {
    1 + (wanted - 1) * 3 + light_state as u8
}

/// The index of the look for a placed item.
pub fn item_look(kind: ItemKind) -> u8 {
    let among_items = ItemKind::ALL
        .iter()
        .take_while(|&&other| other != kind)
        .count();
    WALL + 1 + among_items as u8
}

const fn beam(name: &'static str, hue: Hue, dash: Dash) -> BeamStyle {
    BeamStyle { name, hue, dash }
}

const fn plain(name: &'static str, symbol: char, shape: Shape, hue: Hue) -> Look {
    Look {
        name,
        symbol,
        glyph: symbol,
        letter: None,
        shape,
        finish: Finish::Solid,
        hue,
        key: Some(name),
    }
}

const fn lantern(name: &'static str, symbol: char, letter: char, hue: Hue) -> Look {
    Look {
        letter: Some(letter),
        ..plain(name, symbol, Shape::Disc, hue)
    }
}

/// For each colour of crystal, from 1: its letter, its hue, and its name for each [`LightState`].
const CRYSTALS: [(char, Hue, [&str; 3]); 6] = {
    macro_rules! names {
        ($colour:literal) => {
            [
                concat!($colour, " crystal, lit right"),
                concat!($colour, " crystal, lit wrong"),
                concat!($colour, " crystal, dark"),
            ]
        };
    }
    [
        ('B', Hue::Blue, names!("blue")),
        ('Y', Hue::Yellow, names!("yellow")),
        ('G', Hue::Green, names!("green")),
        ('R', Hue::Red, names!("red")),
        ('V', Hue::Violet, names!("violet")),
        ('O', Hue::Orange, names!("orange")),
    ]
};

const fn crystal(colour: usize, light_state: usize) -> Look {
    let (letter, hue, names) = CRYSTALS[colour];
    let (glyph, finish, key) = [
        (letter, Finish::Solid, "crystal lit right"),
        ('?', Finish::Crossed, "lit wrong"),
        (letter.to_ascii_lowercase(), Finish::Hollow, "dark"),
    ][light_state];
    Look {
        name: names[light_state],
        symbol: (b'1' + colour as u8) as char,
        glyph,
        letter: Some(letter),
        shape: Shape::Diamond,
        finish,
        hue,
        // Only the green crystals appear in the key, as examples for all colours.
        key: if letter == 'G' { Some(key) } else { None },
    }
}

/// Every look, in this order: empty, the crystals, the board's obstacles, and [`ItemKind::ALL`].
const LOOKS: [Look; 26] = {
    let empty = Look {
        key: None,
        glyph: '·',
        ..plain("empty", '.', Shape::Empty, Hue::Grey)
    };
    let mut looks = [empty; 26];
    let mut index = 0;
    while index < 18 {
        looks[1 + index] = crystal(index / 3, index % 3);
        index += 1;
    }
    looks.split_at_mut(WALL as usize).1.copy_from_slice(&[
        Look {
            glyph: '#',
            ..plain("obstacle", 'X', Shape::Tile, Hue::Grey)
        },
        lantern("blue lantern", '1', 'B', Hue::Blue),
        lantern("yellow lantern", '2', 'Y', Hue::Yellow),
        lantern("red lantern", '4', 'R', Hue::Red),
        plain("mirror", '/', Shape::Slash, Hue::White),
        Look {
            key: None,
            ..plain("mirror", '\\', Shape::Backslash, Hue::White)
        },
        Look {
            finish: Finish::Hollow,
            ..plain("placed obstacle", 'X', Shape::Tile, Hue::White)
        },
    ]);
    looks
};
