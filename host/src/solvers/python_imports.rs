//! The files that a Python module's `import` lines may mean.

use std::path::{Path, PathBuf};

use super::build;

/// Places to look; most do not exist. `beside` is the module's folder, and `roots` are those in
/// which a full name may start.
pub fn places(text: &str, beside: &Path, roots: &[&Path]) -> Vec<PathBuf> {
    // Importing a module runs those of the packages around it.
    let inits = beside.ancestors().map(|it| it.join("__init__.py"));
    let mut places: Vec<PathBuf> = inits.take_while(|it| it.is_file()).collect();
    for statement in text.split(['\n', ';', ':']) {
        let is_gap = |it: char| it.is_whitespace() || ",()".contains(it);
        let words: Vec<&str> = statement
            .split(is_gap)
            .filter(|it| !it.is_empty())
            .collect();
        match &words[..] {
            ["import", names @ ..] => {
                for module in names.iter().flat_map(|name| modules(name, beside, roots)) {
                    places.push(module.with_extension("py"));
                    if module.join("__init__.py").is_file() {
                        places.extend(build::source_files(&module, &["py"]));
                    }
                }
            }
            ["from", name, "import", parts @ ..] => {
                for module in modules(name, beside, roots) {
                    if name.ends_with('.') {
                        places.extend(parts.iter().map(|it| module.join(format!("{it}.py"))));
                    } else {
                        places.push(module.with_extension("py"));
                        places.extend(build::source_files(&module, &["py"]));
                    }
                }
            }
            _ => {}
        }
    }
    places
}

/// Where a name leads, without an ending. Each leading dot after the first goes up a folder.
fn modules(name: &str, beside: &Path, roots: &[&Path]) -> Vec<PathBuf> {
    let rest = name.trim_start_matches('.');
    let starts = match name.len() - rest.len() {
        _ if rest.contains(['/', '\\']) => Vec::new(),
        0 => roots.to_vec(),
        dots => Vec::from_iter(beside.ancestors().nth(dots - 1)),
    };
    starts
        .iter()
        .map(|start| start.join(rest.replace('.', "/")))
        .collect()
}
