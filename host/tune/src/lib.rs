//! The search for a solver's best parameters. It plays nothing itself: a [`Search`] proposes rounds
//! of games, and is told their scores.
//!
//! In a [`Round`], several candidates play the same few boards, so that each board's difficulty
//! cancels. One model is fitted to all the rounds. The next round's candidates are those whose games
//! would say most about where the model's optimum lies.

mod design;
mod effect;
mod kernel;
mod mean;
mod model;
mod readings;
mod risk;
mod round;
mod search;
mod space;
mod surface;

pub use effect::{CurvePoint, Effect, RangeEnd};
pub use round::{Round, Seat};
pub use search::{Batching, Optimum, Search};
pub use space::{Domain, Parameter, Setting, Space};

type Random = rand::rngs::Xoshiro256PlusPlus;
