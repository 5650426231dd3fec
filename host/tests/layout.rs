//! The host's source keeps its shape: imports run one way, only `commands/` prints, and a name
//! means one type.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

type Module = Vec<String>;

/// Adds each module under `folder` to `found`, with its code but not its tests.
fn modules(folder: &Path, parent: &Module, found: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path: PathBuf = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let mut module = parent.clone();
        module.extend((!["mod", "lib", "main"].contains(&&*name)).then(|| name.clone()));
        if path.is_dir() && name != "templates" {
            modules(&path, &module, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
            found.entry(module).or_default().push_str(code);
        }
    }
}

/// The modules of each of the host's crates, by the crate's folder. The command line's is "".
fn crates() -> BTreeMap<String, BTreeMap<Module, String>> {
    let host = Path::new(env!("CARGO_MANIFEST_DIR"));
    let below = fs::read_dir(host).unwrap();
    let mut names: Vec<String> = below
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.push(String::new());
    names.retain(|name| host.join(name).join("src/lib.rs").exists());
    let read = |name: String| {
        let mut found = BTreeMap::new();
        modules(&host.join(&name).join("src"), &Vec::new(), &mut found);
        (name, found)
    };
    names.into_iter().map(read).collect()
}

/// Each module of the host above the sandbox, as `CRATE::MODULE`, with its code.
fn host_modules() -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (name, source) in crates().into_iter().filter(|(name, _)| name != "sandbox") {
        for (module, code) in source {
            found.push((format!("{name}::{}", module.join("::")), code));
        }
    }
    found
}

/// The paths in a module's `use` lines, from the crate's root.
fn imports(module: &Module, code: &str) -> Vec<Module> {
    let mut paths = Vec::new();
    for line in code.split("\nuse ").skip(1) {
        let line = line.split(';').next().unwrap();
        let (start, list) = line.split_once('{').unwrap_or((line, ""));
        for item in list.split(',') {
            let mut path = module.clone();
            let words = [start, item].concat();
            let mut words = words.split("::").map(|word| word.trim().trim_matches('}'));
            match words.next() {
                Some("crate") => path.clear(),
                Some("super") => drop(path.pop()),
                _ => continue,
            }
            path.extend(words.map(str::to_owned));
            paths.push(path);
        }
    }
    paths
}

/// The sibling modules that are part of a cycle of imports, or that import one that is.
fn in_cycles(source: &BTreeMap<Module, String>) -> Vec<String> {
    let mut needs: BTreeMap<Module, BTreeSet<Module>> = BTreeMap::new();
    for (module, code) in source {
        for path in imports(module, code) {
            let shared = module.iter().zip(&path).take_while(|(a, b)| a == b).count();
            if let Some((from, to)) = module.get(..=shared).zip(path.get(..=shared)) {
                needs.entry(from.to_vec()).or_default().insert(to.to_vec());
            }
        }
    }
    while let Some(free) = needs
        .iter()
        .find(|(_, wanted)| wanted.iter().all(|other| !needs.contains_key(other)))
        .map(|(module, _)| module.clone())
    {
        needs.remove(&free);
    }
    needs.keys().map(|module| module.join("::")).collect()
}

#[test]
fn no_modules_import_one_another() {
    for (name, source) in crates() {
        assert_eq!(in_cycles(&source), [""; 0], "in host/{name}");
    }
}

#[test]
fn a_cycle_is_found() {
    let module = |path: &str| path.split('/').map(str::to_owned).collect();
    let source = BTreeMap::from([
        (module("a/x"), "\nuse super::{Thing, y};".to_owned()),
        (module("a/y"), "\nuse crate::a::x::Other;".to_owned()),
        (module("b"), "\nuse crate::a::x;".to_owned()),
    ]);
    assert_eq!(in_cycles(&source), ["a::x", "a::y"]);
}

#[test]
fn only_commands_print() {
    let ways = [
        "print!",
        "println!",
        "io::stdout()",
        "io::stderr()",
        "anstream",
    ];
    for (name, code) in host_modules() {
        // A worker's stderr is its solver's log, and a simulation is a test.
        let is_worker = ["play::load", "play::assembly"].contains(&name.as_str());
        let may_print = name.starts_with("::commands") || is_worker || name.ends_with("simulation");
        assert!(
            may_print || !ways.iter().any(|way| code.contains(way)),
            "{name}"
        );
    }
}

#[test]
fn no_two_types_have_one_name() {
    let mut homes = BTreeMap::<String, BTreeSet<String>>::new();
    for (module, code) in host_modules() {
        for line in code.lines() {
            let words = line.split([' ', '<', '(', ';']);
            let mut words = words.skip_while(|&word| word == "pub" || word.ends_with(')'));
            if let (Some("struct" | "enum" | "trait" | "type"), Some(name)) =
                (words.next(), words.next())
            {
                homes.entry(name.into()).or_default().insert(module.clone());
            }
        }
    }
    homes.retain(|_, modules| modules.len() > 1);
    // Every subcommand has a struct of its flags, and each is called `Args`.
    assert_eq!(homes.keys().collect::<Vec<_>>(), ["Args"], "{homes:?}");
}
