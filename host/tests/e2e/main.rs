//! End-to-end tests: the real executable, with real compiled plugins.

mod bench;
mod processes;
mod programs;
mod running;
mod store;
mod versions;
mod watchdog;
