//! End-to-end tests: the real executable, with real compiled plugins.

mod bench;
mod files;
mod processes;
mod programs;
mod running;
mod shards;
mod slurm;
mod store;
mod versions;
mod watchdog;
