//! Plugins that were built against the first release of the ABI still play.

use std::env::consts::DLL_SUFFIX;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

use crate::bench::{BOARDBENCH, Bench, NEARLY_SOLVED, Printed, assert_verdict};

fn frozen(path: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen");
    folder.join(path)
}

/// Copies a frozen crate into the bench, where its `Cargo.toml.in` becomes `Cargo.toml`.
fn copy_crate(bench: &Bench, name: &str, to: &str) {
    let root = frozen(name);
    for entry in WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let copy = format!("{to}/{}", path.strip_prefix(&root).unwrap().display());
            bench.write(copy.trim_end_matches(".in"), fs::read(&path).unwrap());
        }
    }
}

/// Plays the plugin `frozen`, and checks that it solves one board and is shown all of another.
fn assert_plays(bench: &Bench, flags: &str) {
    bench.write("boards/a.txt", NEARLY_SOLVED);
    bench.write("boards/b.txt", "RRRR\nRRBR\nRGOR\nRRRR\n");
    let games = bench.games(&format!(
        "frozen {flags} --boards boards --param word=old --time-limit 5m -j1"
    ));
    assert_verdict(&games[0], "ok", "");
    let shown = "move 2: 4x4 RRRRRBRRROGRRRRR [1, 1, 1, 1] old 4";
    assert_verdict(&games[1], "gave-up", shown);
}

#[test]
fn a_c_plugin_from_the_first_header_plays() {
    let bench = Bench::new();
    for file in ["plugin.c", "boardbench.h"] {
        let source = fs::read(frozen(file)).unwrap();
        bench.write(&format!("plugins/frozen/{file}"), source);
    }
    assert_plays(&bench, "--build");
}

/// A `rustc` command for one frozen crate, which can link to what Cargo built for these tests.
fn rustc(name: &str, dependency: &str, library: &Path) -> Command {
    let mut external = OsString::from(format!("{dependency}="));
    external.push(library);
    let mut command = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    command
        .arg(frozen(name).join("src/lib.rs"))
        .args(["--edition=2024", "--cap-lints=allow", "--extern"])
        .arg(external)
        .arg("-L")
        .arg(Path::new(BOARDBENCH).parent().unwrap().join("deps"));
    command
}

/// This calls `rustc` itself, to reuse the workspace's build of `abi_stable`. Cargo would compile
/// that and its dependencies again.
#[test]
fn a_rust_plugin_from_the_first_api_plays() {
    let bench = Bench::new();
    let examples = Path::new(BOARDBENCH).parent().unwrap().join("examples");
    let abi_stable = examples.join("libabi_stable_reexport.rlib");

    let api = bench.path("libboardbench_plugin_api.rlib");
    let mut command = rustc("api", "abi_stable", &abi_stable);
    command
        .args(["--crate-type=rlib", "--crate-name=boardbench_plugin_api"])
        // The layout check compares the package's name and version, as the frozen manifest has
        // them.
        .env("CARGO_PKG_NAME", "boardbench-plugin-api")
        .env("CARGO_PKG_VERSION", "1.0.0")
        .arg("-o")
        .arg(&api);
    Printed::from(command.output().unwrap()).expect(0);

    let mut command = rustc("plugin", "boardbench_plugin_api", &api);
    command
        .args(["--crate-type=cdylib", "--crate-name=frozen", "-L"])
        .arg(&examples)
        .arg("-o")
        .arg(bench.path(&format!("plugins/frozen{DLL_SUFFIX}")));
    Printed::from(command.output().unwrap()).expect(0);

    assert_plays(&bench, "");
}

/// The frozen manifest pins `abi_stable`, so this also notices an upgrade that breaks old plugins.
#[test]
#[ignore = "compiles abi_stable"]
fn a_rust_plugin_from_the_first_api_builds_with_cargo_and_plays() {
    let bench = Bench::new();
    copy_crate(&bench, "plugin", "plugins/frozen");
    copy_crate(&bench, "api", "plugins/api");
    assert_plays(&bench, "--build");
}
