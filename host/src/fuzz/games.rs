//! The fuzz targets for a game made of programs. None starts a program.

use std::path::Path;

use boardbench_games::programs::{JudgeExit, Keys, RulingReader, Settings, Stream, check_name};

use super::{Target, file, texts};

/// A game's folder that does not exist, so that no input can name a file in it.
const FOLDER: &str = "no such folder";

/// Every key that a game needs, except its judge.
const BASIC_KEYS: &str = "name = 'fuzz'\ngoal = 'lower'\ngenerate = 'gen {seed}'\n";

pub const GAME: Target = Target {
    name: "game",
    run: read_game,
    samples: || texts(&GAME_SAMPLES),
};

const GAME_SAMPLES: [&str; 3] = [
    "A title\nName = \"é\"\ngoal = \"higher\"\nmeasure = 'relative'\ntime-limit = '1.5s'\n\
     seeds = '1-5,9'\ngenerate = ['gen', '{seed}']\njudge = \"tools\\judge {board} {answer}\"\n",
    "name = 'a'\ngoal = 'lower'\ngenerate = 'gen {seed} {options}'\noptions = 'n=1'\n\
     interactor = 'judge {board} | cat'\nfeatures = ['n', 'm']\ndeadline = '2s'\n",
    "name = 'a'\ngoal = 'lower'\ngenerate = 'gen {seed}'\ntester = 'test {solver}'\n\
     score_pattern = 'Cost: (\\S+)'\ninvalid_score = -1\ndraw = 'draw {board} {answer}'\n",
];

pub const TEMPLATE: Target = Target {
    name: "template",
    run: fill_template,
    samples: || texts(&TEMPLATE_SAMPLES),
};

const TEMPLATE_SAMPLES: [&str; 2] = [
    "./judge --in={board} 'a b' {answer} {built}/x",
    "awk '{print}' <{board} | cat {answer} ${board} \"{board}\"",
];

pub const RULING: Target = Target {
    name: "ruling",
    run: read_ruling,
    samples: || {
        texts(&[
            "a remark\nScore = 1\r\nScore = 1.5e3\nbye",
            "Score = 1\nInvalid = too far\n",
            "out of range\nScore = -1\n",
        ])
    },
};

fn settings(game_toml: &[u8]) -> Option<Settings> {
    let keys = Keys::read(&file(game_toml)?, Path::new(FOLDER)).ok()?;
    Settings::new(&keys, Path::new(FOLDER)).ok()
}

fn settings_with_judge(command: &str) -> Option<Settings> {
    let command = toml::Value::from(command);
    settings(format!("{BASIC_KEYS}invalid_score = -1\njudge = {command}\n").as_bytes())
}

/// Reads a `game.toml`, and checks that a game that is accepted has a valid name and a judge.
fn read_game(bytes: &[u8]) {
    if let Some(settings) = settings(bytes) {
        check_name(&settings.name).expect("a valid name");
        assert!(!settings.judge.words.is_empty());
    }
}

/// Parses and fills a judge's command, and checks that a value is never itself filled in.
fn fill_template(bytes: &[u8]) {
    const MARKER: &str = "ANSWER_5f1c9e7a3b2d4068";
    let line = String::from_utf8_lossy(bytes);
    let Some(settings) = settings_with_judge(&line) else {
        return;
    };
    let count_markers = |board: &str| {
        let values = [
            ("board", vec![board.to_owned()]),
            ("answer", vec![MARKER.to_owned()]),
        ];
        let folder = Path::new(FOLDER);
        let command = settings.judge.fill(&values, folder, folder).ok()?;
        Some(command.arguments.join(" ").matches(MARKER).count())
    };
    let with_placeholder_as_name = count_markers("{answer}");
    if let Some((found, expected)) = with_placeholder_as_name.zip(count_markers("plain")) {
        assert_eq!(found, expected);
    }
}

/// Reads a judge's output, and checks that a score is finite and that it makes no difference how a
/// pipe splits the output.
fn read_ruling(bytes: &[u8]) {
    thread_local! {
        static SETTINGS: Settings = settings_with_judge("judge {board} {answer}").expect("a game");
    }
    SETTINGS.with(|settings| {
        let read = |chunk_size: usize| {
            let mut reader = RulingReader::new(&settings.ruling);
            for chunk in bytes.chunks(chunk_size) {
                reader.feed(Stream::Stdout, chunk);
            }
            reader.finish(JudgeExit::default())
        };
        let ruling = read(usize::MAX);
        assert_eq!(read(3), ruling);
        if let Ok(score) = ruling {
            assert!(score.is_finite());
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A sample that is refused would leave the fuzzer with nothing valid to start from.
    #[test]
    fn the_samples_are_accepted() {
        for sample in GAME_SAMPLES {
            assert!(settings(sample.as_bytes()).is_some(), "{sample}");
        }
        for sample in TEMPLATE_SAMPLES {
            assert!(settings_with_judge(sample).is_some(), "{sample}");
        }
    }
}
