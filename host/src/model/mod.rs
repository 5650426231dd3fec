//! Plain data: what is known of games, boards, solvers and plays. It runs nothing.

pub mod fingerprint;
pub mod params;
pub mod record;
pub mod setup;
