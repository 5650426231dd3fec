//! This crate's source files, embedded as strings. The host writes them to disk, so that a solver
//! can be built against an installed boardbench without a checkout.

macro_rules! files {
    ($($path:literal)*) => {
        &[("Cargo.toml", MANIFEST), $((concat!("src/", $path), include_str!($path))),*]
    };
}

/// Each file's path in the crate, and its text. The header is [`C_HEADER`](crate::C_HEADER).
pub const FILES: &[(&str, &str)] = files! {
    "abi.rs" "export.rs" "game.rs" "lib.rs" "solver.rs" "source.rs" "text.rs"
    "crystal/board.rs" "crystal/generate.rs" "crystal/item.rs" "crystal/light.rs"
    "crystal/mod.rs" "crystal/placement.rs"
    "protein/board.rs" "protein/certificate.rs" "protein/generate.rs" "protein/geometry.rs"
    "protein/mod.rs" "protein/moves.rs"
};

/// The `Cargo.toml` of the written copy. The real one inherits from a workspace that the copy lacks.
const MANIFEST: &str = concat!(
    "[package]\nname = \"",
    env!("CARGO_PKG_NAME"),
    "\"\nversion = \"",
    env!("CARGO_PKG_VERSION"),
    "\"\nrust-version = \"",
    env!("CARGO_PKG_RUST_VERSION"),
    r#""
edition = "2024"

[features]
generate = ["dep:sha1"]
source = []

[dependencies]
abi_stable = { version = "0.11.3", default-features = false }
sha1 = { version = "0.11", optional = true }

[workspace]
"#
);

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};

    use super::*;

    fn files_under(path: PathBuf) -> Vec<PathBuf> {
        match path.read_dir() {
            Ok(entries) => entries
                .flat_map(|entry| files_under(entry.unwrap().path()))
                .collect(),
            Err(_) => vec![path],
        }
    }

    #[test]
    fn every_source_file_is_listed() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        for file in files_under(root.join("src")) {
            let is_listed = FILES.iter().any(|(name, _)| root.join(name) == file);
            assert!(is_listed, "add {} to FILES", file.display());
        }
    }
}
