//! Where the system and the user keep what programs need to run: libraries and interpreters.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use boardbench_model::real_path::RealPath;
use boardbench_package::folder::is_shared;
use boardbench_package::installed::is_commands_folder;
use boardbench_package::search_paths;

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

/// The variables that name the top of an installation.
const INSTALLATION_ROOTS: [&str; 2] = ["DOTNET_ROOT", "JAVA_HOME"];

/// The real paths that every solver may read.
pub static COMMON: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mut paths: Vec<PathBuf> = SYSTEM.iter().map(PathBuf::from).collect();
    let is_setting = |name: &str| SETTINGS.iter().any(|start| name.starts_with(start));
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten();
    let settings = settings.filter(|entry| entry.file_name().to_str().is_some_and(is_setting));
    paths.extend(settings.map(|entry| entry.path()));
    paths.extend(env::home_dir().map(|home| home.join(".local/lib")));
    let mut paths: Vec<PathBuf> = paths.iter().flat_map(|path| path.real_path()).collect();

    let roots = INSTALLATION_ROOTS
        .iter()
        .filter_map(env::var_os)
        .flat_map(|path| path.real_path());
    let folders = search_paths().map(|(_, folder)| folder).chain(roots);
    for folder in folders.filter(|folder| !folder.starts_with("/usr") && !is_shared(folder)) {
        // In a virtual environment this is a link to the installation that it is made from.
        paths.extend(installations(&folder.join("python3")));
        paths.push(folder);
    }
    paths
});

/// The working folder, if it is one of the user's own inside the system's, as in many containers.
pub fn project_among_them() -> Option<PathBuf> {
    let here = env::current_dir().ok()?.real_path().ok()?;
    let places = ["/opt", "/usr/src", "/usr/local/src"];
    places
        .iter()
        .any(|place| here.starts_with(place))
        .then_some(here)
}

/// The real paths that a command needs, both where it is called and where a link leads.
pub fn installations(command: &Path) -> Vec<PathBuf> {
    let mut parts = Vec::new();
    for place in [Ok(command.to_owned()), command.real_path()]
        .into_iter()
        .flatten()
    {
        // .NET keeps its command at the top of its installation.
        if place.ends_with("dotnet") {
            let beside = ["host/fxr", "shared"].map(|part| place.with_file_name(part));
            let is_real = |path: &PathBuf| path.real_path().is_ok_and(|real| real == *path);
            parts.extend(beside.into_iter().filter(is_real));
        }
        let commands = place.parent().filter(|folder| is_commands_folder(folder));
        let root = commands.and_then(|folder| folder.parent()?.real_path().ok());
        if let Some(root) = root.filter(|root| !root.starts_with("/usr")) {
            // `~/.local/share` is where desktops keep the user's data.
            let names = PARTS
                .iter()
                .filter(|&&name| name != "share" || !root.ends_with(".local"));
            let paths = names.map(|name| root.join(name));
            parts.extend(paths.filter(|path| path.exists() && !path.is_symlink()));
        }
    }
    parts
}
