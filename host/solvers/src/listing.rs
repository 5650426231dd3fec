//! The rules that say which files a contest program is made of. docs/reference/solvers.md lists them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use boardbench_games::{boards, programs};
use boardbench_model::real_path::RealPath;
use boardbench_package::build::{BuildCommand, BuildNote};
use boardbench_package::command_line::{executable, program_and_arguments, split};
use boardbench_package::folder::{has_extension, is_made_by_tools, is_shared, shebang, start_of};
use boardbench_package::installed::{
    is_commands_folder, is_installed, is_packages_folder, is_system,
};
use boardbench_package::language::{
    self, BuildingCommand, CSHARP, Language, SHELL, building_command_in, is_build_source, is_code,
};
use boardbench_package::named::{self, Named, Spelling, WordRole};
use boardbench_package::walk::is_game_or_results;
use boardbench_package::{FileList, FolderRules, absolute};
use boardbench_store as store;

use super::recipe::Recipe;

/// How much of a shell script is read.
const MAX_SCRIPT: u64 = 1 << 20;
/// A named file that is larger than this is read where it lies, and is not copied.
const MAX_COPIED: u64 = 512 << 20;

/// The files from which make and CMake learn what to build.
const MAKEFILES: [&str; 4] = ["Makefile", "makefile", "GNUmakefile", "CMakeLists.txt"];

/// What a program needs beside its copy.
#[derive(Clone, Default)]
pub struct Surroundings {
    /// The interpreters and other commands that it starts where they are installed.
    pub tools: BTreeSet<PathBuf>,
    /// The user's files that it reads where they lie, since no copy could take their place. They are
    /// hashed into its version.
    pub outside: BTreeSet<PathBuf>,
    /// The folders of installed packages and the large files that are linked into its copy, as pairs
    /// of a place and a real path.
    pub links: Vec<(PathBuf, PathBuf)>,
    /// The files that its command names. They are closed to other solvers.
    pub named: BTreeSet<PathBuf>,
    /// A command such as `cargo run` that it starts.
    pub building_command: Option<&'static BuildingCommand>,
}

pub struct ProgramListing<'a> {
    recipe: &'a Recipe,
    pub files: FileList,
    pub surroundings: Surroundings,
    /// The shell scripts whose words have been followed.
    scripts: BTreeSet<PathBuf>,
}

/// Where a word stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WordPlace {
    Command,
    /// In a script that the command starts. Its absolute paths cannot be led to the copy.
    Script,
    /// The word is in the build command, or in a script that the build starts.
    Build,
}

/// The real paths that are never the files of a solver in `folder`: results, boards and games.
pub fn never_a_solvers(folder: &Path) -> BTreeSet<PathBuf> {
    let mut paths: BTreeSet<PathBuf> = data_folders().collect();
    paths.extend(programs::private_paths(folder));
    if Path::new(".").real_path().is_ok_and(|here| here != folder) {
        paths.extend(programs::private_paths(Path::new(".")));
    }
    paths
}

fn data_folders() -> impl Iterator<Item = PathBuf> {
    [boards::FOLDER, store::DEFAULT_OUT]
        .into_iter()
        .flat_map(|path| path.real_path())
}

impl<'a> ProgramListing<'a> {
    fn empty(recipe: &'a Recipe) -> Self {
        let folder = &recipe.folder;
        Self {
            recipe,
            files: FileList::new(folder, FolderRules::Solver, never_a_solvers(folder)),
            surroundings: Surroundings::default(),
            scripts: BTreeSet::new(),
        }
    }

    /// The installed tools and packages that a program would use today, for an earlier version of it.
    pub fn installed_only(recipe: &'a Recipe) -> Result<Surroundings> {
        let mut listing = Self::empty(recipe);
        listing.link_packages_in(&recipe.folder)?;
        listing.add_command()?;
        let mut links = listing.surroundings.links;
        links.retain(|(_, real)| is_packages_folder(real));
        Ok(Surroundings {
            tools: listing.surroundings.tools,
            named: listing.surroundings.named,
            links,
            ..Surroundings::default()
        })
    }

    /// `note` is that of the program's last build, and `plugins` the plugins folder.
    pub fn of(recipe: &'a Recipe, note: &BuildNote, plugins: &Path) -> Result<Self> {
        let folder = &recipe.folder;
        let mut listing = Self::empty(recipe);
        match &recipe.files {
            Some(key) => key.add_to(&mut listing.files, None)?,
            None if recipe.has_own_folder => listing.files.add_folder(folder, Some(folder))?,
            None => {}
        }
        if let Some(name) = &recipe.manifest {
            listing.files.add_file(&folder.join(name))?;
        }
        listing.files.add_version_files()?;
        listing.link_packages_in(folder)?;
        listing.add_command()?;
        if let Some(build) = &recipe.build {
            listing.add_source(build, note, plugins)?;
        }
        Ok(listing)
    }

    /// The files that a program would have without its `files` key.
    pub fn without_key(recipe: &Recipe, note: &BuildNote, plugins: &Path) -> Result<FileList> {
        let recipe = Recipe {
            files: None,
            ..recipe.clone()
        };
        Ok(ProgramListing::of(&recipe, note, plugins)?.files)
    }

    fn add_command(&mut self) -> Result<()> {
        let Recipe {
            command, folder, ..
        } = self.recipe;
        self.surroundings.building_command = building_command_in(command);
        for named in named::in_words(&split(command).unwrap_or_default(), folder) {
            self.add_named(&named, WordPlace::Command)?;
        }
        self.surroundings
            .outside
            .extend(absolute::commands_in_script(command));
        let (program, _) = program_and_arguments(command)?;
        if let Ok(found) = executable(&program, folder)
            && !self.files.contains(&found)
            && !program.contains(['/', '\\'])
        {
            // Any command but an interpreter may be the user's own solver, installed on the PATH.
            if Language::of_interpreter(&program).is_none() {
                self.surroundings.outside.insert(found.clone());
            }
            self.surroundings.tools.insert(found);
        }
        Ok(())
    }

    /// Adds what a build reads: what its command names, what the compiler has listed, and if that
    /// may not be all, the source below the folder.
    fn add_source(&mut self, build: &str, note: &BuildNote, plugins: &Path) -> Result<()> {
        let folder = &self.recipe.folder;
        let words = split(build).unwrap_or_default();
        let named = named::in_words(&words, folder);
        for named in named.iter().filter(|named| named.path.is_file()) {
            self.add_named(named, WordPlace::Build)?;
        }
        if BuildCommand::new(build, folder).direct_compiler().is_none() {
            self.add_what_makefiles_name()?;
        }
        // A game's own source may be among these. It is archived, and closed when the solver plays.
        note.own_inputs()
            .try_for_each(|input| self.files.add_file(input))?;
        let is_listed_later =
            !note.has_finished() && BuildCommand::new(build, folder).direct_compiler().is_some();
        let is_stated = self.recipe.files.is_some() || self.recipe.has_own_folder;
        if is_stated || is_listed_later || note.names_all_source() {
            return Ok(());
        }
        let languages: Vec<&Language> = named
            .iter()
            .filter_map(|named| Language::of(&named.path))
            .filter(|language| language.is_compiled())
            .collect();
        let plugins = plugins.real_path().ok().filter(|plugins| plugins != folder);
        self.files.add_source_below(|file| {
            let is_of_language = |language: &&Language| language.is_build_source(file);
            let is_source = if languages.is_empty() {
                is_build_source(file)
            } else {
                languages.iter().any(is_of_language)
            };
            is_source
                && !plugins
                    .as_ref()
                    .is_some_and(|plugins| file.starts_with(plugins))
        })
    }

    /// Adds the files that the words of the folder's makefile name, as those of a shell script are. A
    /// makefile often leaves some of them out of its rules, and goes by time stamps for the rest.
    fn add_what_makefiles_name(&mut self) -> Result<()> {
        let folder = &self.recipe.folder;
        let is_make = |word: &String| ["make", "cmake"].contains(&word.as_str());
        let words = self
            .recipe
            .build
            .as_deref()
            .and_then(split)
            .unwrap_or_default();
        if self.recipe.files.is_some() || !words.iter().any(is_make) {
            return Ok(());
        }
        for makefile in MAKEFILES.map(|name| folder.join(name)) {
            let text = String::from_utf8_lossy(&start_of(&makefile, MAX_SCRIPT)).into_owned();
            for named in named::in_script(&text, &makefile, folder)
                .iter()
                .filter(|named| named.path.is_file())
            {
                self.add_named(named, WordPlace::Build)?;
            }
        }
        Ok(())
    }

    fn add_named(&mut self, named: &Named, place: WordPlace) -> Result<()> {
        let path = &named.path;
        let is_inside = path.starts_with(&self.recipe.folder);
        let is_command = !is_inside
            && named.spelling != Spelling::Relative
            && path.parent().is_some_and(is_commands_folder);
        if is_installed(path) || is_command {
            return self.add_installed(path, place);
        }
        if !self.may_claim(path, place) {
            return Ok(());
        }
        if path.is_dir() {
            return self.add_named_folder(named, place);
        }
        if !path.is_file() {
            return Ok(());
        }
        let is_on_same_drive = self.files.place_of(path).is_ok();
        let can_be_copied = is_on_same_drive
            && path.metadata()?.len() <= MAX_COPIED
            && fs::File::open(path).is_ok();
        let leads_to_copy = match named.spelling {
            Spelling::Relative => true,
            Spelling::Absolute => place != WordPlace::Script,
            Spelling::Expanded => place == WordPlace::Build,
        };
        if !can_be_copied || !leads_to_copy {
            return self.add_outside(path);
        }
        self.files.add_file(path)?;
        if place == WordPlace::Command {
            self.surroundings.named.extend(path.real_path());
        }
        self.add_what_code_needs(path, place)
    }

    /// Whether a program may have a file that it names. A typed command is taken at its word. A TOML
    /// file among the plugins may be anyone's work, so outside its folder it gets only code, and
    /// nothing of another solver's.
    fn may_claim(&self, path: &Path, place: WordPlace) -> bool {
        let real = path.real_path().unwrap_or_default();
        if self.files.is_closed(path) {
            let is_typed = self.recipe.manifest.is_none() && place == WordPlace::Command;
            let is_board = real.is_file()
                && !is_game_or_results(&real, false)
                && data_folders().any(|folder| real.starts_with(folder));
            return is_typed && is_board;
        }
        match &self.recipe.among_plugins {
            Some(plugins) if !real.starts_with(&self.recipe.folder) => {
                is_code(&real) && !real.starts_with(plugins)
            }
            _ => true,
        }
    }

    fn add_installed(&mut self, path: &Path, place: WordPlace) -> Result<()> {
        if place == WordPlace::Build {
            return Ok(());
        }
        if let Some(packages) = path
            .ancestors()
            .filter(|above| is_packages_folder(above))
            .last()
        {
            self.link_packages(packages)?;
        }
        if is_code(path) && self.may_claim(path, place) {
            let is_interpreter = Language::of_interpreter(&path.to_string_lossy()).is_some();
            if !is_interpreter && !is_installed(path) {
                self.surroundings.outside.insert(path.to_owned());
            }
            self.surroundings.tools.insert(path.to_owned());
        }
        Ok(())
    }

    /// A file that is read where it lies brings the modules beside it, as a copied one does.
    fn add_outside(&mut self, path: &Path) -> Result<()> {
        let folder = path.with_file_name("");
        // A file on another drive has no place beside the solver's own.
        let place = self.files.place_of(path).ok();
        let root = if place.is_some() {
            &self.recipe.folder
        } else {
            &folder
        };
        let mut modules = FileList::new(root, FolderRules::Solver, never_a_solvers(&folder));
        modules.add_file(path)?;
        if let Some(language) = Language::of_module(path).filter(|_| self.infers_modules()) {
            modules.add_modules(&folder, &folder, language)?;
        }
        self.surroundings
            .outside
            .extend(modules.files.into_values());
        if let Some(place) = place {
            self.surroundings.links.push((place, path.real_path()?));
        }
        Ok(())
    }

    fn add_named_folder(&mut self, named: &Named, place: WordPlace) -> Result<()> {
        let path = &named.path;
        let is_whole_of_more = self.recipe.folder.starts_with(path) || is_shared(path);
        if named.role == WordRole::Code {
            let words = split(&self.recipe.command).unwrap_or_default();
            let mut interpreters = words
                .iter()
                .filter_map(|word| Language::of_interpreter(word));
            let language = interpreters.find(|language| !language.is(&SHELL));
            if is_whole_of_more {
                return self
                    .files
                    .add_modules(path, path, language.unwrap_or(&language::JAVA));
            }
            if let Some(language) = language.filter(|language| language.package_mark.is_some()) {
                let beside = path.with_file_name("");
                self.files.add_modules(&beside, &beside, language)?;
            }
            return self.files.add_folder(path, None);
        }
        let is_surely_meant = named.role == WordRole::Path || place == WordPlace::Command;
        let is_data =
            named.spelling == Spelling::Relative && !is_whole_of_more && !is_made_by_tools(path);
        if is_surely_meant && is_data && self.recipe.files.is_none() && !self.recipe.has_own_folder
        {
            self.files.add_folder(path, None)?;
        }
        Ok(())
    }

    /// Whether the modules beside a script count as the program's. Directly in the plugins folder
    /// they may be another solver's.
    fn infers_modules(&self) -> bool {
        let recipe = self.recipe;
        recipe.files.is_none() && recipe.among_plugins.as_ref() != Some(&recipe.folder)
    }

    /// Adds a script's interpreter and the modules beside it, and what a shell script's words name.
    fn add_what_code_needs(&mut self, path: &Path, place: WordPlace) -> Result<()> {
        let first_line = shebang(path).unwrap_or_default();
        let interpreter = Path::new(first_line.split_whitespace().next().unwrap_or_default());
        if interpreter.is_absolute() && interpreter.parent().is_some_and(is_commands_folder) {
            self.add_installed(interpreter, place)?;
        }
        let Some(language) = Language::of_module(path) else {
            return Ok(());
        };
        let real = path.real_path()?;
        let is_covered = self.recipe.has_own_folder && self.files_of_folder_include(&real);
        // A build's Java files are source, and are found as such.
        let is_compiled = place == WordPlace::Build && language.is_compiled();
        if language.is(&CSHARP) || (self.infers_modules() && !is_covered && !is_compiled) {
            let beside = path.with_file_name("");
            self.files
                .add_modules(&real.with_file_name(""), &beside, language)?;
            self.link_packages_in(&beside)?;
        }
        let is_script = language.is(&SHELL) || has_extension(path, &["sh"]);
        if is_script && self.recipe.files.is_none() && self.scripts.insert(real) {
            let text = String::from_utf8_lossy(&start_of(path, MAX_SCRIPT)).into_owned();
            let inner_place = if place == WordPlace::Build {
                place
            } else {
                WordPlace::Script
            };
            if inner_place == WordPlace::Script && self.surroundings.building_command.is_none() {
                self.surroundings.building_command = building_command_in(&text);
            }
            if inner_place == WordPlace::Script {
                self.surroundings
                    .outside
                    .extend(absolute::commands_in_script(&text));
            }
            for named in named::in_script(&text, path, &self.recipe.folder) {
                if named.path.is_file() || inner_place == WordPlace::Script {
                    self.add_named(&named, inner_place)?;
                }
            }
        }
        Ok(())
    }

    /// Whether the walk of the program's own folder has reached the folder of a file.
    fn files_of_folder_include(&self, real: &Path) -> bool {
        let folder = &self.recipe.folder;
        let mut between = real.ancestors().skip(1).take_while(|above| above != folder);
        let is_passed_over = |above: &Path| {
            is_made_by_tools(above)
                || above
                    .file_name()
                    .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        real.starts_with(folder) && !between.any(is_passed_over)
    }

    /// Lists the folders of installed packages that lie in `folder`, or that Node finds above it,
    /// so that the private copy has links to them.
    fn link_packages_in(&mut self, folder: &Path) -> Result<()> {
        if is_system(folder) {
            return Ok(());
        }
        let inside = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = inside
            .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()))
            .map(|entry| entry.path())
            .collect();
        let mut above = folder
            .ancestors()
            .skip(1)
            .map(|above| above.join("node_modules"));
        paths.extend(above.find(|path| path.is_dir()));
        paths.sort();
        for path in paths.iter().filter(|path| is_packages_folder(path)) {
            self.link_packages(path)?;
        }
        Ok(())
    }

    fn link_packages(&mut self, packages: &Path) -> Result<()> {
        // A link of this name could lead anywhere.
        let Some(real) = packages
            .real_path()
            .ok()
            .filter(|real| is_packages_folder(real))
        else {
            return Ok(());
        };
        let is_anothers = self.recipe.among_plugins.as_ref().is_some_and(|plugins| {
            real.starts_with(plugins) && !real.starts_with(&self.recipe.folder)
        });
        let link = (self.files.place_of(packages)?, real);
        if !is_anothers && !is_system(packages) && !self.surroundings.links.contains(&link) {
            self.surroundings.links.push(link);
        }
        Ok(())
    }
}
