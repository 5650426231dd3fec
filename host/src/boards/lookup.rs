//! Turns the argument of `--boards` into a set.

use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{BoardSet, Generator, seeds, set_file};
use crate::games::{self, Game};
use crate::text::is_toml;
use crate::text::wording;

/// Where sets are found by name.
pub const FOLDER: &str = "boards";
/// A generator's name alone means its first seeds.
const BOARDS_IN_A_NAMED_SET: u64 = 20;

/// A file, a folder, or a name with or without `:SEEDS`.
pub fn find(argument: &str) -> Result<BoardSet> {
    let path = Path::new(argument);
    if argument == "-" || (path.exists() && generator(argument).is_none()) {
        return from_path(path);
    }
    if path.exists() {
        log::warn!(
            "{argument} means the set of that name; write ./{argument} for the file or folder"
        );
    }
    let (name, range) = match argument.rsplit_once(':') {
        Some((name, range)) if !range.contains(['/', '\\']) => (name, Some(range)),
        _ => (argument, None),
    };
    let seeds = range.map(seeds::parse).transpose();
    let seeds = seeds.with_context(|| format!("bad seeds in {argument}"))?;
    let files = [
        PathBuf::from(name),
        Path::new(FOLDER).join(format!("{name}.toml")),
    ];
    let file = files.iter().find(|path| is_toml(path) && path.is_file());
    let set = match (generator(name), file, seeds) {
        // A board's name means the same board whatever files are here.
        (Some(generator), _, Some(seeds)) => generated(generator, &seeds),
        (_, Some(file), seeds) => set_file::read(file, seeds.as_deref()),
        (Some(generator), None, None) => generated(generator, &first(BOARDS_IN_A_NAMED_SET)),
        _ if Path::new(name).exists() => bail!("{name} is no set with seeds; name it alone"),
        _ if argument.contains(['/', '\\', '.']) => bail!("{name}: no such file or folder"),
        _ => bail!(
            "there is no board set '{name}': {}",
            wording::suggest(name, names())
        ),
    };
    Ok(BoardSet {
        has_chosen_seeds: range.is_some(),
        ..set?
    })
}

/// The short set that a game's solvers play when no boards are named.
pub fn practice(game: &'static dyn Game) -> Result<BoardSet> {
    let practice = game.practice();
    let size = practice.size;
    let mut set = generated(Generator { game, size }, &first(practice.boards))?;
    set.time_limit = practice.time_limit;
    Ok(set)
}

/// The bundled sets, then those in `boards/`.
pub fn names() -> Vec<String> {
    let mut names: Vec<String> = (games::ALL.iter())
        .flat_map(|&game| {
            game.set_sizes()
                .iter()
                .map(move |&size| Generator { game, size }.name())
        })
        .collect();
    for path in files_in(Path::new(FOLDER)).unwrap_or_default() {
        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        if is_toml(&path) && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

fn first(count: u64) -> Vec<u64> {
    (1..=count).collect()
}

fn generator(name: &str) -> Option<Generator> {
    if let Ok(game) = games::find(name) {
        let size = game.practice().size;
        return Some(Generator { game, size });
    }
    let (game, size) = name.rsplit_once('-')?;
    Some(Generator {
        game: games::find(game).ok()?,
        size: Some(size.parse().ok()?),
    })
}

fn generated(generator: Generator, seeds: &[u64]) -> Result<BoardSet> {
    let mut set = BoardSet::new(generator.name());
    set.add_seeds(generator, seeds)?;
    Ok(set)
}

fn from_path(path: &Path) -> Result<BoardSet> {
    if is_toml(path) {
        return set_file::read(path, None);
    }
    // A file belongs with the others in its folder, however many of them were named.
    let folder = if path.is_dir() {
        Some(path)
    } else {
        path.parent()
    };
    let parts = folder.into_iter().flat_map(Path::components);
    let name: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
    let name = Some(name.as_os_str())
        .filter(|it| !it.is_empty())
        .unwrap_or(OsStr::new("board files"));
    let mut set = BoardSet::new(name.to_string_lossy());
    add_path(&mut set, path)?;
    Ok(set)
}

/// Adds a board file, or all those in a folder.
pub fn add_path(set: &mut BoardSet, path: &Path) -> Result<()> {
    if !path.is_dir() {
        return set.add_files(&[path.to_owned()]);
    }
    let mut files = files_in(path)?;
    files.retain(|file| !is_beside_boards(file));
    ensure!(
        !files.is_empty(),
        "{}: the folder holds no board files",
        path.display()
    );
    set.add_files(&files)
}

/// Shorter names come first, so that `2.txt` is before `10.txt`.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    // The listing already tells a plain file. Only a link has to be looked at.
    let if_file = |entry: fs::DirEntry| {
        let is_plain = entry.file_type().is_ok_and(|kind| kind.is_file());
        Some(entry.path()).filter(|path| is_plain || path.is_file())
    };
    let files = fs::read_dir(folder).and_then(|entries| {
        let files = entries.filter_map(|entry| entry.map(if_file).transpose());
        files.collect::<Result<Vec<_>, _>>()
    });
    let mut files = files.with_context(|| format!("cannot read {}", folder.display()))?;
    files.sort_by_cached_key(|path| (path.as_os_str().len(), path.as_os_str().to_owned()));
    Ok(files)
}

/// Sets, notes, backups and the files that systems leave in folders.
fn is_beside_boards(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let endings = [
        ".toml",
        ".md",
        "~",
        ".bak",
        ".orig",
        "thumbs.db",
        "desktop.ini",
    ];
    name.starts_with('.')
        || name.starts_with("readme")
        || endings.iter().any(|ending| name.ends_with(ending))
}
