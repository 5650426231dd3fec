//! What `new-game` and `new` start from.

use crate::templates::{self, Templates};

/// The solvers that `new` writes for a game that has no templates. They read one line and answer 0,
/// which both example games accept.
pub const SKELETONS: Templates = templates::beside_this_file!();

/// A small, working game in Python. It calls itself `my-game`.
pub struct Example {
    /// Each file's name and text.
    pub files: [(&'static str, &'static str); 4],
    pub solver: &'static str,
}

macro_rules! example {
    ($folder:literal: $($file:literal)*) => {
        Example {
            files: [$(($file, include_str!(concat!("templates/", $folder, "/", $file)))),*],
            solver: include_str!(concat!("templates/", $folder, "/solver.py")),
        }
    };
}

pub const BATCH: Example = example!("batch": "game.toml" "generate.py" "judge.py" "draw.py");
pub const INTERACTIVE: Example =
    example!("interactive": "game.toml" "generate.py" "interactor.py" "draw.py");
