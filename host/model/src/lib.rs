//! Plain data: what is known of games, boards, solvers and plays. It runs nothing.

pub mod archive;
pub mod board;
pub mod cause;
pub mod conditions;
pub mod entrant;
pub mod facts;
pub mod filter;
pub mod fingerprint;
pub mod game;
pub mod numbers;
pub mod outcome;
pub mod params;
pub mod published;
pub mod real_path;
pub mod record;
pub mod seeds;
pub mod setup;
pub mod text;
pub mod transcript;
mod verdict;
