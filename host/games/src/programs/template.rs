//! A game's command, with placeholders such as `{board}`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use boardbench_sandbox::CommandLine;

use boardbench_package::command_line::{self, UNCLOSED_QUOTE};
use boardbench_package::named;

const PLACEHOLDERS: [&str; 9] = [
    "board",
    "answer",
    "solver",
    "seed",
    "seeds",
    "options",
    "built",
    "reference",
    "feedback",
];

/// A placeholder's name, and the words that it stands for.
pub type Substitution<'a> = (&'a str, Vec<String>);

/// The one word that stands for a path in a [`Substitution`].
pub fn path_word(path: &Path) -> Vec<String> {
    vec![path.to_string_lossy().into_owned()]
}

#[derive(Clone)]
pub struct Template {
    pub line: String,
    pub words: Vec<String>,
}

impl Template {
    /// `allowed` are the placeholders that this command can be given, beside `{built}`.
    pub fn parse(line: &str, allowed: &[&str]) -> Result<Self> {
        ensure!(
            !line.contains('\0'),
            "a command cannot hold a NUL character"
        );
        let words = command_line::split(line).context(UNCLOSED_QUOTE)?;
        ensure!(!words.is_empty(), "the command is empty");
        for (at, _) in line
            .match_indices('{')
            .filter(|(at, _)| !line[..*at].ends_with('$'))
        {
            let name = line[at + 1..].split_once('}').map_or("", |(name, _)| name);
            // Other braces are the command's own, as in an awk program.
            let is_near = |known: &&str| strsim::damerau_levenshtein(known, name) <= 1;
            if name != "built" && !allowed.contains(&name) && PLACEHOLDERS.iter().any(is_near) {
                let allowed: Vec<_> = allowed.iter().map(|name| format!("{{{name}}}")).collect();
                match allowed.join(", ") {
                    all if all.is_empty() => bail!("this command cannot be given {{{name}}}"),
                    all => bail!("this command cannot be given {{{name}}}, only {all}"),
                }
            }
        }
        let line = line.to_owned();
        Ok(Self { line, words })
    }

    pub fn takes(&self, placeholder: &str) -> bool {
        self.line.contains(&format!("{{{placeholder}}}"))
    }

    /// The same command, with each absolute path of one of the game's files leading to its `copy`.
    pub fn redirected(&self, folder: &Path, copy: &Path) -> Self {
        let line = named::redirect(&self.line, folder, copy);
        let words = command_line::split(&line).unwrap_or_default();
        Self { line, words }
    }

    /// The command as it runs in `folder`. Its paths are from `base`.
    pub fn fill(
        &self,
        substitutions: &[Substitution<'_>],
        base: &Path,
        folder: &Path,
    ) -> Result<CommandLine> {
        // A bare folder's name is left alone: it may be where the program is to write.
        let anchored = |word: &str| {
            let path = base.join(word);
            let is_path = path.is_file() || (word.contains(['/', '\\']) && path.exists());
            (base != folder && is_path).then(|| path.to_string_lossy().into_owned())
        };
        let (program, arguments) = if command_line::needs_shell(&self.line, &self.words) {
            let quoted = |words: &[String]| command_line::join(words.iter().cloned());
            let pieces = self.line.split(' ').map(|piece| match anchored(piece) {
                Some(path) => quoted(&[path]),
                None => substitute(piece, substitutions, quoted),
            });
            command_line::in_shell(&pieces.collect::<Vec<_>>().join(" "))
        } else {
            let mut words = self.words.iter().flat_map(|word| {
                let alone = substitutions
                    .iter()
                    .find(|(name, _)| *word == format!("{{{name}}}"));
                let other = || {
                    anchored(word)
                        .unwrap_or(substitute(word, substitutions, |words| words.join(" ")))
                };
                alone.map_or_else(|| vec![other()], |(_, words)| words.clone())
            });
            (words.next().unwrap_or_default(), words.collect())
        };
        Ok(CommandLine {
            executable: command_line::executable(&program, base)?.into(),
            arguments,
            folder: folder.into(),
            variables: Vec::new(),
        })
    }
}

/// Replaces the placeholders in a text, each by its words as `join` puts them together. Other braces,
/// a shell's `${name}` and braces in a substitution stay as they are.
pub fn substitute(
    text: &str,
    substitutions: &[Substitution<'_>],
    join: impl Fn(&[String]) -> String,
) -> String {
    let mut pieces = text.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').unwrap_or_default();
        match substitutions
            .iter()
            .find(|(known, _)| *known == name && !filled.ends_with('$'))
        {
            Some((_, words)) => filled += &(join(words) + rest),
            None => filled += &format!("{{{piece}"),
        }
    }
    filled
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn arguments(line: &str, base: &Path, folder: &Path) -> Vec<String> {
        let substitutions = [
            ("board", vec!["it's {options}".to_owned()]),
            ("options", vec!["-N".to_owned(), "1".to_owned()]),
        ];
        let template = Template::parse(line, &["board", "options"]).unwrap();
        template
            .fill(&substitutions, base, folder)
            .unwrap()
            .arguments
    }

    #[test]
    fn a_substitution_stays_text_with_and_without_a_shell() {
        let here = Path::new("/");
        assert_eq!(
            arguments("cat {options} --in={board} {print}", here, here),
            ["-N", "1", "--in=it's {options}", "{print}"]
        );
        assert_eq!(
            arguments("cat {options} <{board} ${board}", here, here),
            ["-c", r"cat -N 1 <'it'\''s {options}' ${board}"]
        );
    }

    #[test]
    fn in_another_folder_files_are_still_found_but_bare_folders_are_its_own() {
        let base = tempfile::tempdir().unwrap();
        std::fs::create_dir(base.path().join("in")).unwrap();
        std::fs::write(base.path().join("a.py"), "").unwrap();
        let full = |name: &str| base.path().join(name).display().to_string();
        assert_eq!(
            arguments("cat a.py in ./in other", base.path(), Path::new("/")),
            [full("a.py"), "in".into(), full("./in"), "other".into()]
        );
    }
}
