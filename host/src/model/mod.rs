//! Plain data: what is known of games, boards, solvers and plays. It runs nothing.

pub mod board;
pub mod conditions;
pub mod entrant;
pub mod fingerprint;
pub mod game;
pub mod outcome;
pub mod params;
pub mod record;
pub mod setup;
