//! A file's *place* is its path from its package's folder. It may begin with `..`.

use std::path::{Component, Path, PathBuf};

use super::folder;

use boardbench_model::real_path::RealPath;

/// A path without `.`, and with each `..` applied to the name before it. No link is resolved.
pub fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            Component::ParentDir if normal.has_root() => {}
            other => normal.push(other),
        }
    }
    normal
}

/// The place of an absolute path, seen from a folder whose path is real. `None` if it is on another
/// drive. A link below the folder keeps its own name, and any other is resolved up to the last.
pub fn of(path: &Path, folder: &Path) -> Option<PathBuf> {
    let mut path = normalise(path);
    if !path.starts_with(folder)
        && let Some(name) = path.file_name()
        && let Ok(parent) = path.with_file_name("").real_path()
    {
        path = parent.join(name);
    }
    folder.ancestors().enumerate().find_map(|(levels, above)| {
        let rest = path.strip_prefix(above).ok()?;
        let ups = std::iter::repeat_n(Component::ParentDir, levels);
        Some(ups.chain(rest.components()).collect())
    })
}

/// Each of some real paths with its place, as a copy's links are given.
pub fn links(paths: &[PathBuf], folder: &Path) -> Vec<(PathBuf, PathBuf)> {
    let placed = paths
        .iter()
        .map(|path| Some((of(path, folder)?, path.clone())));
    placed.flatten().collect()
}

/// How many folders a place goes up before it goes down.
pub fn levels_up(place: &Path) -> usize {
    let parts = place.components();
    parts
        .take_while(|&part| part == Component::ParentDir)
        .count()
}

/// The path below `root` of a package's folder, such that places which go up this many levels stay
/// below `root`. The folders between are named as those around the `original` are.
pub fn folder_below(root: &Path, original: &Path, levels: usize) -> PathBuf {
    let mut names: Vec<String> = original
        .ancestors()
        .filter_map(Path::file_name)
        .take(levels)
        .map(|name| folder::spell(Some(name)))
        .collect();
    names.resize(levels, "in".to_owned());
    let mut folder = root.to_owned();
    folder.extend(names.iter().rev());
    folder
}

/// A place as TOML files and the store spell it, which is the same on every system.
pub fn spell(place: &Path) -> String {
    let parts: Vec<_> = place.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_the_shortest_way_from_the_folder() {
        let folder = Path::new("/no/such/folder");
        for (path, expected) in [
            ("/no/such/folder/./a/../b", "b"),
            ("/no/such/folder/../folder/b", "b"),
            ("/no/such/folder/../lib/c.h", "../lib/c.h"),
            ("/../other", "../../../other"),
        ] {
            assert_eq!(of(path.as_ref(), folder).unwrap(), Path::new(expected));
        }
    }

    #[test]
    fn a_copy_has_room_for_every_level_that_places_go_up() {
        let below = |levels| folder_below("/copy".as_ref(), "/a/b".as_ref(), levels);
        let expected = ["/copy", "/copy/b", "/copy/in/a/b"].map(PathBuf::from);
        assert_eq!([0, 1, 3].map(below), expected);
    }
}
