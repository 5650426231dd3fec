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

/// The gauge that follows the three [`Glow`]s'.
pub const POINTS: usize = 3;
const WALL: u8 = 19;

/// The look of a character of a board file, before any light.
pub fn bare_look(symbol: u8) -> u8 {
    match symbol {
        b'X' => WALL,
        b'1'..=b'6' => crystal_look(symbol - b'0', Glow::Dark),
        _ => 0,
    }
}

/// How a crystal is lit. The value is the index of the gauge that counts it.
#[derive(Clone, Copy)]
pub enum Glow {
    Right,
    Wrong,
    Dark,
}

impl Glow {
    pub fn of(wanted: u8, received: u8) -> Self {
        match crystal_points(wanted, received) {
            1.. => Self::Right,
            0 => Self::Dark,
            _ => Self::Wrong,
        }
    }
}

pub const fn crystal_look(wanted: u8, glow: Glow) -> u8 {
    1 + (wanted - 1) * 3 + glow as u8
}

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

/// By colour, from 1: its letter, its hue, and its name in each glow.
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

const fn crystal(colour: usize, glow: usize) -> Look {
    let (letter, hue, names) = CRYSTALS[colour];
    let (glyph, finish, key) = [
        (letter, Finish::Solid, "crystal lit right"),
        ('?', Finish::Crossed, "lit wrong"),
        (letter.to_ascii_lowercase(), Finish::Hollow, "dark"),
    ][glow];
    Look {
        name: names[glow],
        symbol: (b'1' + colour as u8) as char,
        glyph,
        letter: Some(letter),
        shape: Shape::Diamond,
        finish,
        hue,
        // The green ones stand for all.
        key: if letter == 'G' { Some(key) } else { None },
    }
}

/// Empty, the crystals, the wall, then the items in the order of [`ItemKind::ALL`].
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
