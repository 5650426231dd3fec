//! Finds solvers, builds them, and fixes each one's content for the length of a run.
//!
//! A solver argument goes through three steps. [`argument`] takes it apart. The [`Catalog`] resolves
//! it to a [`Candidate`], which says where the solver comes from, and has no side effect. The
//! [`Preparer`] then builds it and makes its private copy, which gives a [`Solver`].

mod argument;
mod assembly;
mod build;
mod catalog;
mod contest_build;
mod draft;
pub mod entries;
pub mod init;
pub mod library;
mod listing;
pub mod manifest;
mod origin;
mod plugin;
mod prepare;
mod preparer;
mod recipe;
pub mod scaffold;
mod scan;
mod select;
mod solver;
mod source_folder;
mod watch;

pub use argument::{PREFIX, bracketed, versioned};
pub use catalog::{Candidate, Catalog, Consent};
pub use draft::Draft;
pub use origin::Origin;
pub use preparer::{EntryBuilds, Preparer};
pub use select::select;
pub use solver::{Solver, Source};
pub use watch::SourceWatcher;

/// The longest name that a solver may give itself, in bytes, as in the ABI.
pub const MAX_NAME: usize = 63;
