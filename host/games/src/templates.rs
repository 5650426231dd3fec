//! The solvers that `boardbench new` starts from.

/// The source of a small, working solver of one game, in each language. Each calls itself
/// `my-solver`. A template that fits any game of programs calls its game `my-game`.
pub struct Templates {
    pub rust: &'static str,
    pub c: &'static str,
    pub cpp: &'static str,
    pub cpp_program: &'static str,
    pub python: &'static str,
    pub java: &'static str,
    pub csharp: &'static str,
    pub csharp_library: &'static str,
}

/// The [`Templates`] in the folder `templates` beside the calling file.
macro_rules! beside_this_file {
    () => {
        $crate::templates::Templates {
            rust: include_str!("templates/solver.rs"),
            c: include_str!("templates/solver.c"),
            cpp: include_str!("templates/solver.cpp"),
            cpp_program: include_str!("templates/main.cpp"),
            python: include_str!("templates/solver.py"),
            java: include_str!("templates/Main.java"),
            csharp: include_str!("templates/Main.cs"),
            csharp_library: include_str!("templates/Solver.cs"),
        }
    };
}

pub(super) use beside_this_file;
