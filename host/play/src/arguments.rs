//! Fills in the placeholders of a solver's command, for programs that take files and arguments.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use boardbench_games::programs::{Substitution, path_word, substitute};
use boardbench_package::command_line;
use boardbench_sandbox::CommandLine;

use crate::job::Job;

/// `{short_seed}` is below this, so that it fits a C `int`.
const SHORT_SEEDS: u64 = 1 << 31;

/// A board as a program may be given it in a file.
#[derive(Clone, Copy)]
pub struct BoardFile<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

impl BoardFile<'_> {
    /// The name under which a program gets the board. It keeps the board's extension, by which some
    /// programs choose their parser.
    fn file_name(&self) -> String {
        let extension = Path::new(self.name)
            .extension()
            .and_then(|text| text.to_str());
        let is_plain =
            |extension: &&str| extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
        format!("board.{}", extension.filter(is_plain).unwrap_or("txt"))
    }
}

/// Whether a command holds the placeholder with this name.
fn takes(arguments: &[String], name: &str) -> bool {
    let removal = [(name, Vec::new())];
    let holds = |argument: &String| substitute(argument, &removal, |_| String::new()) != *argument;
    arguments.iter().any(holds)
}

/// Whether a command holds `{board}` or `{answer}`.
pub fn takes_files(arguments: &[String]) -> bool {
    takes(arguments, "board") || takes(arguments, "answer")
}

/// Puts the files that a program takes into `folder`, and their paths into its command. Returns the
/// file in which it is to leave its answer, if it takes one.
pub fn fill_files(
    program: &mut CommandLine,
    board: BoardFile<'_>,
    folder: &Path,
) -> Result<Option<PathBuf>> {
    let board_file = folder.join(board.file_name());
    let answer_file = folder.join("answer.txt");
    if takes(&program.arguments, "board") {
        fs::write(&board_file, board.bytes)
            .with_context(|| format!("cannot write {}", board_file.display()))?;
    }
    let takes_answer = takes(&program.arguments, "answer");
    fill(
        program,
        &[
            ("board", path_word(&board_file)),
            ("answer", path_word(&answer_file)),
        ],
    );
    Ok(takes_answer.then_some(answer_file))
}

/// Puts a job's seed and time limit into a program's command.
pub fn fill_numbers(program: &mut CommandLine, job: &Job) {
    let substitutions = [
        ("seed", vec![job.seed.to_string()]),
        ("short_seed", vec![(job.seed % SHORT_SEEDS).to_string()]),
        ("time_limit", vec![job.time_limit.as_secs_f64().to_string()]),
    ];
    fill(program, &substitutions);
}

fn fill(program: &mut CommandLine, substitutions: &[Substitution<'_>]) {
    let (_, shell_arguments) = command_line::in_shell("");
    let is_shell_line = program.arguments.len() == 2 && program.arguments[0] == shell_arguments[0];
    let join = |words: &[String]| {
        if is_shell_line {
            command_line::join(words.iter().cloned())
        } else {
            words.concat()
        }
    };
    for argument in &mut program.arguments {
        *argument = substitute(argument, substitutions, join);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn filled(arguments: &[&str]) -> Vec<String> {
        let mut program = CommandLine {
            executable: "solve".into(),
            arguments: arguments.iter().map(|&word| word.to_owned()).collect(),
            folder: ".".into(),
            variables: Vec::new(),
        };
        fill(&mut program, &[("answer", vec!["a b".to_owned()])]);
        program.arguments
    }

    #[test]
    fn a_path_stays_one_word_and_other_braces_stay_as_they_are() {
        assert_eq!(
            filled(&["--out={answer}", "{x}", "{"]),
            ["--out=a b", "{x}", "{"]
        );
        assert_eq!(
            filled(&["-c", "solve ${answer} > {answer}"]),
            ["-c", "solve ${answer} > 'a b'"]
        );
        assert!(!takes_files(&[
            "${board}".to_owned(),
            "{boards}".to_owned()
        ]));
    }

    #[test]
    fn a_boards_file_shows_nothing_of_its_name_but_the_extension() {
        let file_name = |name| BoardFile { name, bytes: &[] }.file_name();
        assert_eq!(file_name("instances/a280.tsp"), "board.tsp");
        assert_eq!(file_name("final.toml:7"), "board.txt");
        assert_eq!(file_name("g:7"), "board.txt");
    }
}
