//! Where the system and the user keep what programs need to run: libraries and interpreters.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::hidden::is_shared;
use boardbench_package::scripts::is_installed;

#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/lib", "/lib32", "/lib64", "/sbin", "/usr", "/opt", "/snap", "/gnu/store",
    "/nix/store", "/dev/random", "/dev/urandom", "/dev/zero", "/sys/devices/system/cpu",
    "/sys/fs/cgroup", "/sys/kernel/mm/transparent_hugepage", "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf", "/etc/ssl/certs", "/etc/group", "/etc/passwd",
    "/sys/devices/system/node",
];

/// How the names in `/etc` start that runtimes read. The rest of it may hold passwords.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "R", "crypto-policies", "dotnet", "java", "julia", "ld-musl", "ld.so.cache", "ld.so.preload",
    "locale.alias", "locale.conf", "localtime", "mono", "nsswitch", "perl", "pypy", "python", "timezone",
];

/// What an installation needs beside its commands: a virtual environment, conda, a JDK, pyenv and
/// the like. Its whole folder is not opened, since `~/.cargo` and its kind hold tokens.
#[rustfmt::skip]
const PARTS: &[&str] = &[
    "bin", "conf", "include", "installs", "jre", "lib", "lib64", "libexec", "plugins", "pyenv.d",
    "pyvenv.cfg", "rbenv.d", "sbin", "share", "shims", "version", "versions",
    "build.txt", "etc/julia", "etc/mono",
];

const SEARCH_PATHS: [&str; 9] = [
    "CLASSPATH",
    "DOTNET_ROOT",
    "JAVA_HOME",
    "LD_LIBRARY_PATH",
    "MONO_PATH",
    "NODE_PATH",
    "PATH",
    "PYTHONPATH",
    "RUBYLIB",
];

/// The real paths that every solver may read.
pub static COMMON: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mut paths: Vec<PathBuf> = SYSTEM.iter().map(PathBuf::from).collect();
    let is_setting = |name: &str| SETTINGS.iter().any(|start| name.starts_with(start));
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten();
    let settings = settings.filter(|entry| entry.file_name().to_str().is_some_and(is_setting));
    paths.extend(settings.map(|entry| entry.path()));
    paths.extend(env::home_dir().map(|home| home.join(".local/lib")));
    let mut paths: Vec<PathBuf> = paths.iter().flat_map(fs::canonicalize).collect();

    for list in SEARCH_PATHS.iter().filter_map(env::var_os) {
        let folders = env::split_paths(&list).flat_map(fs::canonicalize);
        for folder in folders.filter(|folder| !folder.starts_with("/usr") && !is_shared(folder)) {
            // In a virtual environment this is a link to the installation that it is made from.
            paths.extend(installations(&folder.join("python3")));
            paths.push(folder);
        }
    }
    paths
});

/// The working folder, if it is one of the user's own inside the system's, as in many containers.
pub fn project_among_them() -> Option<PathBuf> {
    let here = env::current_dir().ok()?.canonicalize().ok()?;
    let places = ["/opt", "/usr/src", "/usr/local/src"];
    places.iter().any(|it| here.starts_with(it)).then_some(here)
}

/// The real paths that a command needs, both where it is called and where a link leads.
pub fn installations(command: &Path) -> Vec<PathBuf> {
    let places = [Some(command.to_owned()), command.canonicalize().ok()];
    let roots = (places.iter().flatten())
        .filter(|place| is_installed(place))
        .filter_map(|place| place.parent()?.parent()?.canonicalize().ok());
    // .NET keeps its command at the top of its installation.
    let dotnet = places.iter().flatten().filter(|it| it.ends_with("dotnet"));
    let dotnet = dotnet.flat_map(|it| ["host/fxr", "shared"].map(|part| it.with_file_name(part)));
    let mut parts =
        Vec::from_iter(dotnet.filter(|it| it.canonicalize().is_ok_and(|real| real == *it)));
    for root in roots.filter(|root| !root.starts_with("/usr")) {
        // `~/.local/share` is where desktops keep the user's data.
        let names = (PARTS.iter()).filter(|&&name| name != "share" || !root.ends_with(".local"));
        let paths = names.map(|name| root.join(name));
        parts.extend(paths.filter(|path| path.symlink_metadata().is_ok_and(|it| !it.is_symlink())));
    }
    parts
}

/// The files by which version managers choose an interpreter for a folder.
pub fn version_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let names = [".python-version", ".ruby-version", ".tool-versions"];
    (folder.ancestors())
        .flat_map(move |folder| names.map(|name| folder.join(name)))
        .filter(|file| file.symlink_metadata().is_ok_and(|it| it.is_file()))
}
