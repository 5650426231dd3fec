//! The one list of a program's files. Its version is the hash of that list, and containment opens
//! that list. The list does not depend on who else plays, or on which boards.

mod foreign;
mod source;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use boardbench_games::programs;
use boardbench_package::folder::{GAME_FILE, entries, source_files};
use boardbench_package::language::{
    DOTNET, Endings, JAVA, JAVASCRIPT, PYTHON, is_assembly, is_code, is_python,
};
use boardbench_package::pinned::Pinned;
use boardbench_package::scripts::is_installed;
use boardbench_package::tree::{FilesKey, Tree};
use boardbench_package::{command_line, launchers, scripts, written};
use boardbench_play::{Command, is_shared, own_folder};

/// What decides a program's files.
#[derive(Clone)]
pub struct Program {
    /// The words of its command.
    pub words: Vec<String>,
    pub executable: PathBuf,
    /// The real path of its working folder.
    pub folder: PathBuf,
    pub manifest: Option<PathBuf>,
    pub key: Option<FilesKey>,
    /// What its build reads.
    pub source: BTreeSet<PathBuf>,
}

pub struct FileList<'a> {
    program: &'a Program,
    tree: Tree,
    named: Vec<PathBuf>,
    launched: Vec<PathBuf>,
    /// Files that it mentions but has no claim to. It can read them only if it is not contained.
    unclaimed: BTreeSet<PathBuf>,
}

impl<'a> FileList<'a> {
    /// The `files` key; else a `NAME/solver.toml`'s folder; else the modules beside its code. The
    /// files that the command names are in it either way.
    pub fn of(program: &'a Program) -> Result<Self> {
        let folder = &program.folder;
        let mut list = Self {
            program,
            tree: Tree::without(foreign::around(folder)),
            named: Vec::new(),
            launched: Vec::new(),
            unclaimed: BTreeSet::new(),
        };
        let mut named = command_line::named_files(&program.words, folder);
        // Its folder may be a link, and on Windows is spelt in another way.
        let real = |it: &Path| Some(it.parent()?.canonicalize().ok()?.join(it.file_name()?));
        named.extend(real(&program.executable));
        named.iter().for_each(|file| list.add_named(file));
        for file in &program.source {
            match file.starts_with(folder) {
                true => list.tree.files.insert(file.clone()),
                false => list.unclaimed.insert(file.clone()),
            };
        }
        if let Some(key) = &program.key {
            list.launched = key.expand(folder, &mut list.tree)?;
            for assembly in list.named.clone().iter().filter(|it| is_assembly(it)) {
                list.add_modules(&assembly.with_file_name(""), &DOTNET)?;
            }
            let first_lines = named.iter().flat_map(|it| scripts::interpreter(it));
            list.launched.extend(first_lines);
            if !program.source.is_empty() {
                list.add_found_by_name()?;
            }
            return Ok(list);
        }
        let own = program.manifest.as_deref().and_then(own_folder);
        if own.is_some() && !folder.join(GAME_FILE).exists() {
            let advice = || format!("{} needs a `files` key", folder.display());
            list.tree.add_folder(folder).with_context(advice)?;
        }
        list.add_found_by_name()?;
        list.follow_scripts()?;
        let launcher = launchers::find(&program.executable, &program.words[1..], &list.named);
        let sources = launcher.map_or(Vec::new(), |it| source_files(folder, it.extensions));
        let sources = sources.into_iter().filter(|it| !list.tree.leaves_out(it));
        list.unclaimed.extend(sources);
        Ok(list)
    }

    /// Fills in what containment opens, and hashes the files that make the version.
    pub fn pin(self, command: &mut Command) -> Result<Vec<Pinned>> {
        let written = written::noted(&self.program.folder);
        let mut pinned = Vec::new();
        for file in self.hashed() {
            let is_named = self.named.contains(file) || self.launched.contains(file);
            match Pinned::as_it_is(file.clone()) {
                Ok(it) if written.contains(&(self.name(file), it.hash)) => {}
                Ok(mut it) => {
                    it.name = self.name(file);
                    let is_source = self.program.source.contains(file);
                    it.may_be_output = !is_named && !is_source && !is_code(file);
                    it.is_compiled = is_source && source::is_compiled(file);
                    pinned.push(it);
                }
                Err(error) if is_named => return Err(error),
                // What the host cannot read, its solver cannot either.
                Err(_) => {}
            }
        }
        let reached = self.tree.files.iter().chain(&self.tree.made_by_tools);
        command.reached = reached.flat_map(|it| it.canonicalize()).collect();
        (command.named, command.launched) = (self.named, self.launched);
        Ok(pinned)
    }

    fn hashed(&self) -> impl Iterator<Item = &PathBuf> {
        self.tree.files.union(&self.unclaimed)
    }

    /// A file's path from the program's folder, if it lies there, and so does a link's target.
    fn name(&self, file: &Path) -> Option<PathBuf> {
        let real = file.canonicalize().ok()?;
        let inside = real.strip_prefix(&self.program.folder).ok()?;
        let called = file.strip_prefix(&self.program.folder).ok();
        let called = called.filter(|it| it.iter().all(|part| part != ".."));
        Some(called.unwrap_or(inside).components().collect())
    }

    /// A typed command is taken at its word. A TOML file is its author's work, so what it names
    /// outside its folder must be code.
    fn add_named(&mut self, file: &Path) {
        let is_typed = self.program.manifest.is_none();
        let lies_among_data = || foreign::lies_among_data(file);
        if self.tree.leaves_out(file) && !(is_typed && lies_among_data()) {
            return;
        }
        if is_typed || self.name(file).is_some() || is_code(file) {
            self.named.push(file.to_owned());
            self.tree.files.insert(file.to_owned());
        } else {
            self.unclaimed.insert(file.to_owned());
        }
    }

    /// The code that a command finds by name: `python3 -m NAME`, `java -cp FOLDER pack.Main`.
    fn add_found_by_name(&mut self) -> Result<()> {
        let Program { words, folder, .. } = self.program;
        for (flag, word) in words.iter().zip(&words[1..]) {
            let (language, places): (_, Vec<PathBuf>) = match flag.as_str() {
                "-m" if words.iter().any(|it| is_python(it)) => (&PYTHON, vec![".".into()]),
                "-cp" | "-classpath" | "--class-path" => {
                    let list = word.replace('*', ".");
                    (&JAVA, std::env::split_paths(&list).collect())
                }
                _ if folder.join(word.replace('.', "/") + ".class").is_file() => {
                    (&JAVA, word.split('.').take(1).map(Into::into).collect())
                }
                _ => continue,
            };
            let places = places.iter().flat_map(|it| folder.join(it).canonicalize());
            for place in places.filter(|it| it.is_dir() && !is_system(it, folder)) {
                if is_shared(&place) || place == *folder {
                    self.add_modules(&place, language)?;
                } else {
                    self.tree.add_folder(&place)?;
                }
                if self.program.manifest.is_none() || place.starts_with(folder) {
                    self.launched.push(place);
                }
            }
        }
        Ok(())
    }

    /// Adds what the named scripts start and import, and so on, with the modules beside each
    /// file that is started.
    fn follow_scripts(&mut self) -> Result<()> {
        let folder = &self.program.folder;
        let real = self.named.iter().flat_map(|it| it.canonicalize());
        let mut unread: Vec<_> = real.map(|file| (file, true)).collect();
        let mut seen: BTreeSet<_> = unread.iter().cloned().collect();
        let mut roots = BTreeSet::from([folder.clone()]);
        while let Some((file, is_started)) = unread.pop() {
            let beside = file.with_file_name("");
            if is_started && let Some(language) = Endings::of(&file) {
                self.add_modules(&beside, language)?;
                roots.insert(beside.clone());
            } else if is_started && is_assembly(&file) {
                self.add_modules(&beside, &DOTNET)?;
            }
            self.launched.extend(scripts::interpreter(&file));
            let starts_them = is_started && scripts::is_shell(&file);
            for called in scripts::mentions(&file, folder, &roots) {
                let real = called.canonicalize()?;
                if self.tree.leaves_out(&real) || !seen.insert((real.clone(), starts_them)) {
                    continue;
                }
                // A linked module is as good as one that lies there.
                let mut near = called
                    .ancestors()
                    .take_while(|it| *it != beside && it != folder);
                if (called.starts_with(&beside) || called.starts_with(folder))
                    && !scripts::is_on_path(&file)
                    && !is_installed(&real)
                    && let Some(link) = near.find(|it| it.is_symlink())
                    && let Some(target) = self.follow_link(link)
                {
                    roots.insert(target);
                }
                // The scripts around an interpreter, such as pyenv's, lead only to its installation.
                let is_near = real.starts_with(folder)
                    || (is_started && !scripts::is_on_path(&file) && real.starts_with(&beside))
                    || (roots.iter()).any(|root| real.starts_with(root));
                if starts_them && (is_near || is_installed(&real)) {
                    self.launched.push(called);
                }
                if is_near {
                    self.tree.files.insert(real.clone());
                    unread.push((real, starts_them));
                } else if !is_installed(&real) && !scripts::is_on_path(&file) {
                    self.unclaimed.insert(real.clone());
                    unread.push((real, false));
                }
            }
        }
        Ok(())
    }

    /// Opens the way through a link to the user's own code, and returns its real target. A solver
    /// with a folder of its own may be anyone's work, so its links lead nowhere.
    fn follow_link(&mut self, link: &Path) -> Option<PathBuf> {
        let is_users = self.program.manifest.is_none() || is_shared(&self.program.folder);
        let target = link.canonicalize().ok();
        let target = target.filter(|it| is_users && !is_shared(it) && !self.tree.leaves_out(it))?;
        self.launched.push(link.to_owned());
        Some(target)
    }

    /// Adds the modules and packages of one language that lie in a folder.
    fn add_modules(&mut self, folder: &Path, language: &Endings) -> Result<()> {
        if is_system(folder, &self.program.folder) {
            return Ok(());
        }
        self.tree.foreign.extend(programs::private_paths(folder));
        for path in entries(folder).unwrap_or_default() {
            if self.tree.leaves_out(&path) {
                continue;
            }
            match (language.has(&path) && path.is_file(), path.is_symlink()) {
                (true, false) => drop(self.tree.files.insert(path)),
                (true, true) if is_code(&path) && self.follow_link(&path).is_some() => {
                    self.tree.files.insert(path);
                }
                (true, true) => drop(self.unclaimed.insert(path)),
                (false, true)
                    if *language == PYTHON
                        && path.join("__init__.py").is_file()
                        && self.follow_link(&path).is_some() =>
                {
                    self.tree.files.extend(source_files(&path, &["py", "so"]));
                }
                (false, false) if *language == PYTHON && path.join("__init__.py").is_file() => {
                    self.tree.add_folder(&path)?;
                }
                (false, false) if *language == JAVASCRIPT && path.ends_with("node_modules") => {
                    self.tree.made_by_tools.insert(path);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Whether a folder holds the system's packages, which every solver can read.
fn is_system(folder: &Path, program_folder: &Path) -> bool {
    folder.starts_with("/usr") && !folder.starts_with(program_folder)
}

/// When it is dropped, it notes what a solver has written beside itself.
pub struct WrittenFiles {
    pub program: Program,
    /// Its files before it played.
    pub before: Vec<Pinned>,
}

impl Drop for WrittenFiles {
    fn drop(&mut self) {
        // Without the note, the solver only plays again.
        if let Ok(list) = FileList::of(&self.program) {
            let (folder, name) = (&self.program.folder, |file: &Path| list.name(file));
            let _ = written::note(folder, &self.before, list.hashed(), name);
        }
    }
}
