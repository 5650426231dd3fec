//! The page's fixed parts: its head, its style and its script.

use std::io::{self, Write};

macro_rules! files {
    ($folder:literal, $ending:literal, $($name:literal)*) => {
        &[$(include_str!(concat!($folder, $name, $ending))),*]
    };
}

const STYLES: &[&str] =
    files!("style/", ".css", "page" "controls" "tables" "plots" "replay" "grid");

/// Each module comes after those that it imports.
const MODULES: &[&str] = files!("script/", ".js",
    "dom" "controls" "format" "measure" "scale" "markers" "plays" "address" "notice" "names"
    "cursor" "plot" "ranking" "failures" "scores" "numbers" "differences" "history" "table"
    "grid/film" "grid/sprites" "grid/painter" "grid/key" "grid/camera" "grid/gestures"
    "grid/screen" "grid/view"
    "replay/exhibit" "replay/pane" "replay/transport" "replay/viewer" "replay/keyboard"
    "masthead" "main"
);

pub fn write_opening(out: &mut dyn Write) -> io::Result<()> {
    let (before, after) = include_str!("opening.html")
        .split_once("</style>")
        .expect("a style");
    write!(out, "{before}{}</style>{after}", STYLES.concat())
}

/// The modules become one: they share a scope, so their imports are dropped. An import must
/// therefore stay on one line, and no two modules may declare the same name.
pub fn write_closing(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<script type=\"module\">")?;
    let lines = MODULES.iter().flat_map(|module| module.lines());
    for line in lines.filter(|line| !line.starts_with("import ")) {
        writeln!(out, "{}", line.strip_prefix("export ").unwrap_or(line))?;
    }
    writeln!(out, "</script>\n</body>\n</html>")
}
