//! Moves, their notation, and the ways in which one can be illegal.

use std::fmt;

use super::Rect;
use crate::Step;

/// What a move does to its rectangle. The value is its `operation` in the ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(i32)]
pub enum Operation {
    /// Mirrors left and right.
    FlipH = 0,
    /// Mirrors top and bottom.
    FlipV = 1,
    /// Complements each cell.
    Invert = 2,
    /// Turns a square a quarter clockwise.
    Rotate90 = 3,
    /// Turns a square by half.
    Rotate180 = 4,
    /// Turns a square three quarters clockwise.
    Rotate270 = 5,
}

impl Operation {
    /// All six operations, in the order of their values.
    pub const ALL: [Self; 6] = [
        Self::FlipH,
        Self::FlipV,
        Self::Invert,
        Self::Rotate90,
        Self::Rotate180,
        Self::Rotate270,
    ];

    /// The operation's name in the move notation, such as `FlipH`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::FlipH => "FlipH",
            Self::FlipV => "FlipV",
            Self::Invert => "Invert",
            Self::Rotate90 => "Rotate90",
            Self::Rotate180 => "Rotate180",
            Self::Rotate270 => "Rotate270",
        }
    }

    /// Whether the operation is a rotation, and so applies only to squares.
    pub const fn is_rotation(self) -> bool {
        matches!(self, Self::Rotate90 | Self::Rotate180 | Self::Rotate270)
    }

    /// The operation that undoes this one.
    pub const fn inverse(self) -> Self {
        match self {
            Self::Rotate90 => Self::Rotate270,
            Self::Rotate270 => Self::Rotate90,
            own_inverse => own_inverse,
        }
    }
}

/// An operation on one rectangle of the board. It is written as the operation's name and then the
/// [`Rect`], as in `Invert(5, 3, 0, 0)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The transformation to apply.
    pub operation: Operation,
    /// The cells to transform.
    pub rect: Rect,
}

impl Move {
    /// Creates a move without checking that it is legal.
    pub const fn new(operation: Operation, rect: Rect) -> Self {
        Self { operation, rect }
    }

    /// The move that the ABI's integers stand for, if the operation is one of the six.
    pub fn decode(step: Step) -> Option<Self> {
        let operation = *Operation::ALL.get(usize::try_from(step.operation).ok()?)?;
        let [left, top, width, height, ..] = step.arguments;
        Some(Self::new(operation, Rect::new(left, top, width, height)))
    }

    /// Checks that the move is legal when `protein` is the bonded rectangle.
    pub const fn check(self, protein: Rect) -> Result<(), IllegalMove> {
        let rect = self.rect;
        if rect.width < 0 || rect.height < 0 {
            Err(IllegalMove::NegativeSize)
        } else if !protein.contains(rect) {
            Err(IllegalMove::OutsideProtein(protein))
        } else if self.operation.is_rotation() && rect.width != rect.height {
            Err(IllegalMove::NotSquare)
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.operation.name(), self.rect)
    }
}

/// The rule that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The rectangle's width or height is below zero.
    NegativeSize,
    /// The rectangle reaches outside the protein, which is given.
    OutsideProtein(Rect),
    /// The move rotates a rectangle that is not a square.
    NotSquare,
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NegativeSize => f.write_str("negative size"),
            Self::OutsideProtein(protein) => write!(f, "outside the protein {protein}"),
            Self::NotSquare => f.write_str("only squares rotate"),
        }
    }
}

impl std::error::Error for IllegalMove {}
