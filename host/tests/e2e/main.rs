//! End-to-end tests: the real executable, with real compiled plugins.

#[allow(dead_code)]
mod bench;
