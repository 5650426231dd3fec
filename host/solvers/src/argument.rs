//! The parts of a solver argument: a name, a path or `exec:COMMAND`, then any `@VERSION`, then any
//! `[KEY=VALUE,…]`.

/// What opens a solver argument that is a command.
pub const PREFIX: &str = "exec:";

/// The two parts of `SOLVER[KEY=VALUE,…]`.
pub fn bracketed(argument: &str) -> Option<(&str, &str)> {
    let parts = argument.strip_suffix(']')?.rsplit_once('[');
    parts.filter(|(_, list)| list.contains('='))
}

/// The two parts of `SOLVER@VERSION`.
pub fn versioned(argument: &str) -> Option<(&str, &str)> {
    argument.rsplit_once('@')
}
