//! The two solvers of `compare` and `diff`, where the user has named fewer.

use anyhow::{Context, Result};
use boardbench_games::Registry;
use boardbench_solvers::{bracketed, versioned};
use boardbench_store::PREVIOUS;

use super::options::Plugins;

/// The older solver and the newer. `NAME@VERSION` alone is set against the present version, and
/// `NAME` alone against its previous one. With no argument, that is the solver of this folder.
pub fn complete(
    older: Option<&str>,
    newer: Option<&str>,
    plugins: &Plugins,
    games: &Registry,
) -> Result<[String; 2]> {
    match (older, newer) {
        (Some(older), Some(newer)) => Ok([older.to_owned(), newer.to_owned()]),
        (Some(only), None) => Ok(versions_of(only)),
        (None, _) => Ok(versions_of(&implied_solver(plugins, games)?)),
    }
}

/// The name of the solver that a command means if it names none.
pub fn implied_solver(plugins: &Plugins, games: &Registry) -> Result<String> {
    let catalog = plugins.catalog(games)?;
    let solver = catalog.implied().context(
        "name a solver, since there is no ./solver.toml and not just one in the plugins folder",
    )?;
    Ok(solver.name.clone())
}

fn versions_of(argument: &str) -> [String; 2] {
    let solver = bracketed(argument).map_or(argument, |(solver, _)| solver);
    let params = &argument[solver.len()..];
    let (name, version) = versioned(solver).unwrap_or((solver, PREVIOUS));
    [
        format!("{name}@{version}{params}"),
        format!("{name}{params}"),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_argument_stands_for_two_versions_with_the_same_parameters() {
        assert_eq!(versions_of("main"), ["main@previous", "main"]);
        assert_eq!(versions_of("main@3"), ["main@3", "main"]);
        assert_eq!(
            versions_of("main[w=2]"),
            ["main@previous[w=2]", "main[w=2]"]
        );
    }
}
