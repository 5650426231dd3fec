//! Lets a command that is typed below a contest's folder work in that folder. The paths in its
//! arguments still lead from where the user stands.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use boardbench_model::entrant::ENTRY_PREFIX;
use boardbench_model::text::wording;
use boardbench_package::command_line::split;
use boardbench_package::folder::{GAME_FILE, MANIFEST};
use boardbench_package::place;
use boardbench_sandbox::disk;
use boardbench_store::{DEFAULT_OUT, Store};
use clap::builder::{PathBufValueParser, StringValueParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use super::options::DEFAULT_PLUGINS;

/// The subcommands that make a folder's files, or that another program starts.
const STAYING: [&str; 5] = ["init", "new-game", "stdio", "completions", "__shard"];
/// The arguments that take a solver or boards, by a name or by a path.
const NAMES_OR_PATHS: [&str; 9] = [
    "solver", "solvers", "a", "b", "against", "subject", "board", "boards", "set",
];

/// The way from where the user stands to the contest's folder.
#[derive(Clone)]
struct Ascent {
    from: PathBuf,
    to: PathBuf,
}

/// Parses this process's arguments, and enters the contest's folder if it lies above.
pub fn parse_and_enter(command: Command) -> Result<ArgMatches> {
    let matches = command.clone().get_matches();
    let moving = matches
        .subcommand()
        .filter(|(name, _)| !STAYING.contains(name));
    let Some(((name, typed), ascent)) = moving.and_then(|found| Some((found, Ascent::find()?)))
    else {
        return Ok(matches);
    };
    let redirect = |argument| ascent.redirect(argument, typed);
    let command = command.mut_subcommand(name, |subcommand| subcommand.mut_args(redirect));
    let matches = command.get_matches();
    let folder = ascent.to.display();
    env::set_current_dir(&ascent.to).with_context(|| format!("cannot enter {folder}"))?;
    log::info!("Working in {folder}.");
    Ok(matches)
}

/// Whether commands have something to work with in a folder.
fn is_workplace(folder: &Path) -> bool {
    let is_among_plugins = folder.with_file_name("").ends_with(DEFAULT_PLUGINS);
    folder.join(GAME_FILE).is_file()
        || folder.join(DEFAULT_PLUGINS).is_dir()
        || Store::exists_in(&folder.join(DEFAULT_OUT))
        || (folder.join(MANIFEST).is_file() && !is_among_plugins)
}

impl Ascent {
    /// The nearest workplace decides. Its TOML files hold commands that run with the user's rights,
    /// so somebody else's folder, as in `/tmp`, is never entered.
    fn find() -> Option<Self> {
        let from = env::current_dir().ok()?;
        let to = from.ancestors().find(|folder| is_workplace(folder))?;
        if to == from || !to.join(GAME_FILE).is_file() {
            return None;
        }
        let paths = [to.to_owned(), to.join(GAME_FILE), to.join(MANIFEST)];
        let is_foreign = |path: &&PathBuf| path.exists() && !disk::is_owned(path);
        if let Some(path) = paths.iter().find(is_foreign) {
            let path = path.display();
            log::warn!("{path} is not yours, so its contest is played only from its own folder");
            return None;
        }
        Some(Self {
            to: to.to_owned(),
            from,
        })
    }

    /// Makes an argument that the user has `typed` mean the same from the contest's folder.
    fn redirect(&self, argument: Arg, typed: &ArgMatches) -> Arg {
        let id = argument.get_id().as_str();
        if typed.value_source(id) != Some(ValueSource::CommandLine) {
            return argument;
        }
        let ascent = self.clone();
        if typed.try_get_many::<PathBuf>(id).is_ok() {
            let parser = PathBufValueParser::new().map(move |path| ascent.absolute(path));
            argument.value_parser(parser)
        } else if NAMES_OR_PATHS.contains(&id) && typed.try_get_many::<String>(id).is_ok() {
            let parser = StringValueParser::new().map(move |text| ascent.name_or_path(&text));
            argument.value_parser(parser)
        } else {
            argument
        }
    }

    fn absolute(&self, path: PathBuf) -> PathBuf {
        if path == Path::new("-") {
            path
        } else {
            self.from.join(path)
        }
    }

    /// Solvers and boards are known by their paths from the contest's folder. An argument that leads
    /// to nothing here is such a name already, as in a command that was printed.
    fn name_or_path(&self, argument: &str) -> String {
        if let Some(line) = argument.strip_prefix(boardbench_solvers::PREFIX) {
            return format!("{}{}", boardbench_solvers::PREFIX, self.command(line));
        }
        if let Some(path) = argument.strip_prefix(ENTRY_PREFIX) {
            let path = self.relative(path).unwrap_or_else(|| path.to_owned());
            return format!("{ENTRY_PREFIX}{path}");
        }
        // A version, parameters, seeds or the rest of a pattern may follow the path.
        let ends = argument.match_indices(['@', '[', ':']).map(|(end, _)| end);
        let whole = [argument.len()].into_iter().chain(ends.rev());
        let mut paths = whole.map(|end| argument.split_at(end));
        let found = paths.find_map(|(path, rest)| {
            // A bare word is a name, even beside the binary of that name.
            let is_path = path.contains(['/', '\\', '.']) || self.from.join(path).is_dir();
            Some(self.relative(path).filter(|_| is_path)? + rest)
        });
        let found = found.or_else(|| self.pattern(argument));
        found.unwrap_or_else(|| argument.to_owned())
    }

    fn pattern(&self, pattern: &str) -> Option<String> {
        let start = &pattern[..pattern.find(['*', '?'])?];
        let (folder, rest) = pattern.split_at(start.rfind('/').map_or(0, |slash| slash + 1));
        let folder = self.relative(&format!("{folder}."))?;
        Some(format!("{folder}/{rest}")).filter(|_| !Path::new(pattern).is_absolute())
    }

    /// A command's line, with each word that names a file here redirected.
    fn command(&self, line: &str) -> String {
        let words = split(line).unwrap_or_default();
        let redirect = |(index, word): (usize, &String)| {
            // A program's bare name is looked for on the PATH.
            let is_path = index > 0 || word.contains('/');
            match self.relative(word).filter(|_| is_path) {
                Some(path) if index == 0 => format!("./{path}"),
                Some(path) => path,
                None => word.clone(),
            }
        };
        let redirected: Vec<String> = words.iter().enumerate().map(redirect).collect();
        if redirected == words {
            line.to_owned()
        } else {
            wording::command_line(redirected)
        }
    }

    /// The path from the contest's folder, if a relative `path` leads to something from here.
    fn relative(&self, path: &str) -> Option<String> {
        if path.is_empty() || Path::new(path).is_absolute() || !self.from.join(path).exists() {
            return None;
        }
        let below = self.from.strip_prefix(&self.to).ok()?;
        let spelt = place::spell(&place::normalise(&below.join(path)));
        Some(if spelt.is_empty() {
            ".".to_owned()
        } else {
            spelt
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn paths_lead_from_where_the_user_stands_and_names_stay() {
        let home = tempfile::tempdir().unwrap();
        let ascent = Ascent {
            from: home.path().join("src"),
            to: home.path().to_owned(),
        };
        fs::create_dir_all(ascent.from.join("in")).unwrap();
        for file in ["src/main", "src/try.py", "src/set.toml", "top.py"] {
            fs::write(home.path().join(file), "").unwrap();
        }
        for (typed, meant) in [
            ("main", "main"),
            ("main@2", "main@2"),
            ("1-5", "1-5"),
            ("top.py", "top.py"),
            ("../top.py", "top.py"),
            ("./try.py@2[x=0.5]", "src/try.py@2[x=0.5]"),
            ("set.toml:1-3", "src/set.toml:1-3"),
            ("in", "src/in"),
            ("in/*.txt", "src/in/*.txt"),
            ("entry:main", "entry:src/main"),
            ("exec:python3 try.py", "exec:python3 src/try.py"),
            ("exec:./main  -x", "exec:./src/main -x"),
            ("exec:main  -x", "exec:main  -x"),
        ] {
            assert_eq!(ascent.name_or_path(typed), meant);
        }
    }
}
