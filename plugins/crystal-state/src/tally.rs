//! The counts that a score is made of, and the prices at which a search weighs them.

use std::ops::{Add, Sub};

use boardbench_plugin_api::crystal::{Board, ItemKind};

use crate::Piece;

/// The totals of a placement, or the difference between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The crystals' points, before any cost.
    pub points: i32,
    /// Secondary crystals that get one of their two colours and nothing else.
    pub half_lit: i32,
    /// Lanterns placed.
    pub lanterns: i32,
    /// Mirrors placed.
    pub mirrors: i32,
    /// Obstacles placed.
    pub obstacles: i32,
}

impl Tally {
    /// The contest's score for a placement with these totals.
    pub fn score(&self, board: &Board) -> i64 {
        i64::from(self.points)
            - i64::from(self.lanterns) * board.cost(ItemKind::BlueLantern)
            - i64::from(self.mirrors) * board.cost(ItemKind::Slash)
            - i64::from(self.obstacles) * board.cost(ItemKind::Obstacle)
    }

    /// Updates the item counts for a cell whose piece changes from `old` to `new`.
    #[inline]
    pub(crate) fn replace(&mut self, old: Piece, new: Piece) {
        let difference =
            |is_kind: fn(Piece) -> bool| i32::from(is_kind(new)) - i32::from(is_kind(old));
        self.lanterns += difference(Piece::is_lantern);
        self.mirrors += difference(Piece::is_mirror);
        self.obstacles += difference(|piece| piece == Piece::Obstacle);
    }

    #[inline]
    fn zip(self, other: Self, combine: impl Fn(i32, i32) -> i32) -> Self {
        Self {
            points: combine(self.points, other.points),
            half_lit: combine(self.half_lit, other.half_lit),
            lanterns: combine(self.lanterns, other.lanterns),
            mirrors: combine(self.mirrors, other.mirrors),
            obstacles: combine(self.obstacles, other.obstacles),
        }
    }
}

impl Add for Tally {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, i32::add)
    }
}

impl Sub for Tally {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, i32::sub)
    }
}

/// What a search pays for each item. A scarce item costs more than the board says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prices {
    /// The price of a lantern.
    pub lantern: f32,
    /// The price of a mirror.
    pub mirror: f32,
    /// The price of an obstacle.
    pub obstacle: f32,
}

impl Prices {
    /// Prices equal to the board's costs.
    pub fn of(board: &Board) -> Self {
        Self {
            lantern: board.cost(ItemKind::BlueLantern) as f32,
            mirror: board.cost(ItemKind::Slash) as f32,
            obstacle: board.cost(ItemKind::Obstacle) as f32,
        }
    }

    /// The points of a change, less the prices of its items.
    #[inline]
    pub fn gain(&self, change: Tally) -> f32 {
        change.points as f32
            - self.lantern * change.lanterns as f32
            - self.mirror * change.mirrors as f32
            - self.obstacle * change.obstacles as f32
    }
}
