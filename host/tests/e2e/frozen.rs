//! Plugins that were built against the first release of the ABI still play.

use std::fs;
use std::path::Path;

use crate::bench::{Bench, NEARLY_SOLVED, assert_verdict};

fn copy(bench: &Bench, from: &Path, to: &str) {
    match fs::read_dir(from) {
        Ok(entries) => entries.map(Result::unwrap).for_each(|entry| {
            let to = format!("{to}/{}", entry.file_name().display());
            copy(bench, &entry.path(), to.trim_end_matches(".in"));
        }),
        Err(_) => _ = bench.write(to, fs::read(from).unwrap()),
    }
}

fn plays_when_built_from(copies: [(&str, &str); 2]) {
    let bench = Bench::new();
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen");
    for (from, to) in copies {
        copy(&bench, &frozen.join(from), to);
    }
    bench.write("boards/a.txt", NEARLY_SOLVED);
    bench.write("boards/b.txt", "RRRR\nRRBR\nRGOR\nRRRR\n");
    let games = bench.games("frozen --build --boards boards --param word=old --time-limit 5m -j1");
    assert_verdict(&games[0], "ok", "");
    let shown = "move 2: 4x4 RRRRRBRRROGRRRRR [1, 1, 1, 1] old 4";
    assert_verdict(&games[1], "gave-up", shown);
}

#[test]
fn a_c_plugin_from_the_first_header_plays() {
    plays_when_built_from([
        ("plugin.c", "plugins/frozen/plugin.c"),
        ("boardbench.h", "plugins/frozen/boardbench.h"),
    ]);
}

#[test]
#[ignore = "compiles abi_stable"]
fn a_rust_plugin_from_the_first_api_plays() {
    plays_when_built_from([("plugin", "plugins/frozen"), ("api", "plugins/api")]);
}
