//! The parts of a solver argument.

/// What opens a solver argument that is a command.
pub const PREFIX: &str = "exec:";

/// An argument without its version and parameters.
pub fn bare_name(argument: &str) -> &str {
    let name = bracketed(argument).map_or(argument, |(name, _)| name);
    name.rsplit_once('@').map_or(name, |(name, _)| name)
}

/// The two parts of `SOLVER[KEY=VALUE,…]`.
pub fn bracketed(argument: &str) -> Option<(&str, &str)> {
    let parts = argument.strip_suffix(']')?.rsplit_once('[');
    parts.filter(|(_, list)| list.contains('='))
}
