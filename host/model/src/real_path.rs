//! Paths with every link resolved, in the one spelling in which the host compares them.

use std::io;
use std::path::{Path, PathBuf};

pub trait RealPath {
    /// The absolute path with every link resolved. Unlike `canonicalize`, it does not start with
    /// `\\?\` on Windows, so it can be compared with the paths that users and other programs write.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl<P: AsRef<Path> + ?Sized> RealPath for P {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}
