//! A loaded plugin as its worker sees it, whether it is a native library or a .NET assembly.

use std::time::Duration;

use boardbench_plugin_api::View;
use boardbench_plugin_api::abi::BoardbenchMove;

/// A plugin that is ready to be called.
pub struct LoadedPlugin {
    pub caller: Box<dyn Caller>,
    /// The time that its library took to load, which the solver is charged.
    pub load_time: Duration,
}

/// What one call of a plugin returned, and how long its own code took.
pub struct TimedAnswer {
    pub answer: BoardbenchMove,
    pub time: Duration,
}

/// Calls a plugin's function.
pub trait Caller {
    /// Asks the plugin for one move, and tells it that it has the time `left`.
    fn call(&mut self, view: View<'_>, moves_made: usize, left: Duration) -> TimedAnswer;

    /// The text that the last call left beside its answer.
    fn message(&self) -> &[u8];
}
