//! The items that a solver places.

use std::fmt;

use crate::Step;

/// What is placed. The value is its character in an answer, and its `operation` in the ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum ItemKind {
    /// A lantern of colour 1.
    BlueLantern = b'1',
    /// A lantern of colour 2.
    YellowLantern = b'2',
    /// A lantern of colour 4.
    RedLantern = b'4',
    /// The mirror `/`, which turns (dr, dc) into (−dc, −dr).
    Slash = b'/',
    /// The mirror `\`, which turns (dr, dc) into (dc, dr).
    Backslash = b'\\',
    /// An obstacle.
    Obstacle = b'X',
}

impl ItemKind {
    /// All six kinds of item.
    pub const ALL: [Self; 6] = [
        Self::BlueLantern,
        Self::YellowLantern,
        Self::RedLantern,
        Self::Slash,
        Self::Backslash,
        Self::Obstacle,
    ];

    /// The kind that an answer writes as `symbol`.
    pub fn from_symbol(symbol: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|&kind| kind as u8 == symbol)
    }

    /// The lantern of a primary colour: 1, 2 or 4.
    pub fn lantern(colour: u8) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|kind| kind.colour() == Some(colour))
    }

    /// The colour of a lantern (1, 2 or 4), or `None` for a mirror or an obstacle.
    pub const fn colour(self) -> Option<u8> {
        match self {
            Self::BlueLantern | Self::YellowLantern | Self::RedLantern => Some(self as u8 - b'0'),
            _ => None,
        }
    }

    /// Whether it is one of the two mirrors.
    pub const fn is_mirror(self) -> bool {
        matches!(self, Self::Slash | Self::Backslash)
    }
}

/// One move, written `ROW COL TYPE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    /// The row, counted from 0.
    pub row: i32,
    /// The column, counted from 0.
    pub col: i32,
    /// What stands there.
    pub kind: ItemKind,
}

impl Item {
    /// Creates an item without checking that it can be placed.
    pub const fn new(row: i32, col: i32, kind: ItemKind) -> Self {
        Self { row, col, kind }
    }

    /// The item that the ABI's integers stand for, if the operation is one of the six kinds.
    pub fn decode(step: Step) -> Option<Self> {
        let kind = ItemKind::from_symbol(step.operation.try_into().ok()?)?;
        Some(Self::new(step.arguments[0], step.arguments[1], kind))
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symbol = char::from(self.kind as u8);
        write!(f, "{} {} {symbol}", self.row, self.col)
    }
}
