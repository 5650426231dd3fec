//! What solvers and games made of programs share: command lines, and the files behind them.

pub mod command_line;
pub mod dependencies;
pub mod folder;
pub mod language;
pub mod launchers;
pub mod pinned;
pub mod scripts;
pub mod toolchain;
pub mod tree;
pub mod written;
