//! The page's fixed parts: its head, its style and its script.

use std::io::{self, Write};

macro_rules! files {
    ($folder:literal, $ending:literal, $($name:literal)*) => {
        &[$(include_str!(concat!($folder, $name, $ending))),*]
    };
}

const STYLES: &[&str] = files!("style/", ".css", "theme" "page" "controls" "tables" "plots" "tuning" "replay" "texts" "grid");

/// The script's modules, each after those that it imports.
const MODULES: &[&str] = files!("script/", ".js",
    "dom" "clipboard" "controls" "format" "scale" "measure" "markers" "plays" "address" "notice" "names" "labels"
    "cursor" "ties" "download" "plot" "ranking" "failures" "scores" "numbers" "differences" "history" "tuning" "table" "gaps"
    "grid/film" "grid/sprites" "grid/painter" "grid/key" "grid/camera" "grid/gestures"
    "grid/screen" "grid/view"
    "replay/picture" "replay/texts" "replay/exhibit" "replay/pane" "replay/transport" "replay/viewer" "replay/keyboard"
    "masthead" "main"
);

/// Writes the page up to the start of its body, with the style in its head.
pub fn write_opening(out: &mut dyn Write) -> io::Result<()> {
    let (before, after) = include_str!("opening.html")
        .split_once("</style>")
        .expect("a style");
    write!(out, "{before}{}</style>{after}", STYLES.concat())
}

/// Writes the script and the end of the page.
pub fn write_closing(out: &mut dyn Write) -> io::Result<()> {
    let script = bundle(MODULES);
    writeln!(
        out,
        "<script type=\"module\">\n{script}</script>\n</body>\n</html>"
    )
}

/// Joins JavaScript modules into one by dropping their imports and exports. An import must
/// therefore stay on one line, and no two modules may declare the same name.
pub fn bundle(modules: &[&str]) -> String {
    let mut script = String::new();
    let lines = modules.iter().flat_map(|module| module.lines());
    for line in lines.filter(|line| !line.starts_with("import ")) {
        script += line.strip_prefix("export ").unwrap_or(line);
        script.push('\n');
    }
    script
}
