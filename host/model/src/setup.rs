//! The machine and build of a play. Times from different setups don't compare.

use std::env::consts::{ARCH, OS};
use std::fmt;

use serde::Serialize;

/// The machine and the build of boardbench on which a play was made.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Setup {
    /// The operating system and the architecture, such as "linux x86_64".
    pub system: String,
    pub processor: String,
    /// The version of boardbench and its profile, such as "1.0.0 release".
    pub build: String,
}

impl Setup {
    /// The setup of this executable on this machine, whose processor has the given name.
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

    /// Adds the number of jobs on a core to the processor's name, if there are more jobs than
    /// cores. Plays that share a core are slower, so they count as made on another setup.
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
