//! The machine and build of a play. Times from different setups don't compare.

use std::env::consts::{ARCH, OS};
use std::fmt;

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Setup {
    pub system: String,
    pub processor: String,
    pub build: String,
}

impl Setup {
    pub fn here(processor: Option<String>) -> Self {
        let profile = if cfg!(debug_assertions) {
            "debug"
        } else {
            "release"
        };
        Self {
            system: format!("{OS} {ARCH}"),
            processor: processor.unwrap_or_else(|| "unknown processor".to_owned()),
            build: format!("{} {profile}", env!("CARGO_PKG_VERSION")),
        }
    }

    /// Plays that share a core are slower than on the same machine at other times.
    pub fn with_jobs(mut self, jobs: usize, cores: usize) -> Self {
        if jobs > cores {
            self.processor += &format!(" with {} jobs to a core", jobs.div_ceil(cores));
        }
        self
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}, {}, boardbench {}",
            self.processor, self.system, self.build
        )
    }
}
