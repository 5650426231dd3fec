//! Tells what is installed on the machine from what is the user's own. Installed tools and packages
//! count as part of the machine: they are neither copied nor hashed.

use std::env;
use std::path::Path;

use super::folder::file_name;
use super::language::LANGUAGES;

use boardbench_model::real_path::RealPath;

/// Where systems keep their programs, libraries and devices.
#[rustfmt::skip]
const SYSTEM: [&str; 17] = [
    "/bin", "/lib", "/lib32", "/lib64", "/sbin", "/usr", "/opt", "/snap", "/gnu/store", "/nix/store",
    "/etc", "/dev", "/proc", "/sys", "/System", "/Library", "/Applications",
];

/// The places among those in which containers often keep the user's project.
const PROJECT_PLACES: [&str; 4] = ["/opt", "/usr/src", "/usr/local/src", "/dev/shm"];

/// Whether a path belongs to the system, or to a folder of installed packages.
pub fn is_installed(path: &Path) -> bool {
    is_system(path) || path.ancestors().any(is_packages_folder)
}

/// Whether a path lies in the system's folders, and not in a project that is kept there.
pub fn is_system(path: &Path) -> bool {
    SYSTEM.iter().any(|folder| path.starts_with(folder)) && !is_in_project(path)
}

/// Whether a path lies in the same folder below one of [`PROJECT_PLACES`] as the working folder.
fn is_in_project(path: &Path) -> bool {
    PROJECT_PLACES.iter().any(|place| {
        let top = |path: &Path| Some(path.strip_prefix(place).ok()?.iter().next()?.to_owned());
        top(path)
            .is_some_and(|own| Some(own) == env::current_dir().ok().and_then(|here| top(&here)))
    })
}

/// Whether a folder is a virtual environment, `node_modules` or the like.
pub fn is_packages_folder(folder: &Path) -> bool {
    LANGUAGES.iter().any(|language| {
        let is_named = |name: &&str| folder.ends_with(name);
        let has = |mark: &&str| folder.join(mark).exists();
        language.packages_folders.iter().any(is_named) || language.packages_marks.iter().any(has)
    })
}

/// Whether a folder's name says that it holds an installation's commands.
pub fn is_commands_folder(folder: &Path) -> bool {
    let name = file_name(folder);
    name.ends_with("bin") || name == "shims"
}

/// Whether a path lies below a hidden folder in the user's home, as `~/.cargo` and `~/.pyenv` are.
/// A project that the user works in there does not count.
pub fn is_in_home_installation(path: &Path) -> bool {
    let Some(home) = env::home_dir().and_then(|home| home.real_path().ok()) else {
        return false;
    };
    let top = |path: &Path| Some(path.strip_prefix(&home).ok()?.iter().next()?.to_owned());
    let here = env::current_dir().ok().and_then(|here| top(&here));
    top(path).is_some_and(|name| name.as_encoded_bytes().starts_with(b".") && Some(name) != here)
}
