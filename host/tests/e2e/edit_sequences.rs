//! A seeded property test: whatever has been edited in a folder, and when, `run` prints what a fresh copy
//! of the folder with an empty store prints, and `restore` gives source that plays the same.
#![cfg(target_os = "linux")]

use std::fs;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::project::{Project, has, scores};

const SEQUENCES: u64 = 6;
const STEPS: usize = 7;
const RUN: &str = "--boards g --boards in";

/// A file in which one digit can be edited. Each decides its own place in the score.
struct Part {
    file: &'static str,
    /// Its content, with `#N` for the digit.
    template: &'static str,
}

const SOLVER_PARTS: [Part; 5] = [
    Part {
        file: "main.c",
        template: "#include <stdio.h>\n#include \"inc/tune.h\"\nint weight(void);\n\
                   int main(void) { printf(\"#N%d%d\", TUNE, weight()); }\n",
    },
    Part {
        file: "inc/tune.h",
        template: "#define TUNE #N\n",
    },
    Part {
        file: "weight.c",
        template: "int weight(void) { return #N; }\n",
    },
    Part {
        file: "module.sh",
        template: "module=#N\n",
    },
    Part {
        file: "data/table",
        template: "#N",
    },
];

const GAME_PARTS: [Part; 4] = [
    Part {
        file: "rules/bonus",
        template: "#N",
    },
    Part {
        file: "judge.sh",
        template: ". ./gate.sh; echo $(cat \"$1\" rules/bonus)#N\n",
    },
    Part {
        file: "gen.sh",
        template: "echo $1#N\n",
    },
    Part {
        file: "in/a.txt",
        template: "9#N\n",
    },
];

const SCRIPT: &str =
    "read board; . ./module.sh; echo $(./solver)$module$(cat data/table)$BEAM$board | tr -d '\\n'";
const MAKEFILE: &str = "solver: main.o weight.o\n\tcc $^ -o $@\n";

struct Sequence {
    project: Project,
    random: Random,
    /// What has happened, for a failure's message.
    log: Vec<String>,
}

impl Sequence {
    fn new(seed: u64) -> Self {
        let mut project = Project::with(&[("run.sh", SCRIPT)]);
        // The makefile knows nothing of the header, as many do.
        let build = if seed.is_multiple_of(2) && has("make") {
            project.bench.write("Makefile", MAKEFILE);
            "make"
        } else {
            "cc main.c weight.c -o solver"
        };
        let manifest = format!(
            "name = 'mine'\ngame = 'g'\nbuild = '{build}'\ncommand = 'sh run.sh'\nenv = ['BEAM']\n"
        );
        project.bench.write("solver.toml", manifest);
        project.bench.write("gate.sh", project.gate());
        project.set_game(&[
            "seeds = '1-2'\ngenerate = 'sh gen.sh {seed}'",
            "judge = 'sh judge.sh {answer}'\nfiles = ['rules', 'gate.sh']",
        ]);
        project.set_variable("BEAM", "1");
        for part in SOLVER_PARTS.iter().chain(&GAME_PARTS) {
            project
                .bench
                .write(part.file, part.template.replace("#N", "1"));
        }
        Self {
            project,
            random: Random::seed_from_u64(seed),
            log: Vec::new(),
        }
    }

    /// A file, and new content for it. There are few digits, so that earlier versions come back.
    fn draw_edit(&mut self) -> (&'static str, String) {
        let parts: Vec<&Part> = SOLVER_PARTS.iter().chain(&GAME_PARTS).collect();
        let part = parts.choose(&mut self.random).unwrap();
        let digit = self.random.random_range(1..=3).to_string();
        (part.file, part.template.replace("#N", &digit))
    }

    fn step(&mut self) {
        let (file, content) = self.draw_edit();
        match self.random.random_range(0..8) {
            0 => {
                let digit = self.random.random_range(1..=3).to_string();
                self.log.push(format!("BEAM={digit}"));
                self.project.set_variable("BEAM", digit);
            }
            1 | 2 => {
                self.log
                    .push(format!("an older {file} is put back: {content}"));
                self.project.put_back(file, &content);
            }
            3 | 4 => {
                self.log
                    .push(format!("{file} is saved in mid-run: {content}"));
                let expected = self.fresh_scores();
                let run = self.project.hold(&format!("{RUN} --fresh"));
                self.project.bench.write(file, content);
                assert_eq!(run.scores(), expected, "{:#?}", self.log);
            }
            _ => {
                self.log.push(format!("{file} is saved: {content}"));
                self.project.bench.write(file, content);
            }
        }
    }

    /// A new folder with the game, and the variables of this one.
    fn copy_of_game(&self) -> Project {
        let mut copy = Project::with(&[]);
        copy.variables = self.project.variables.clone();
        let files = GAME_PARTS.iter().map(|part| part.file);
        self.copy_files(&copy, files.chain(["game.toml"]));
        copy.bench.write("gate.sh", "");
        copy
    }

    fn copy_files<'a>(&self, target: &Project, files: impl Iterator<Item = &'a str>) {
        for file in files {
            if let Ok(bytes) = fs::read(self.project.bench.path(file)) {
                target.bench.write(file, bytes);
            }
        }
    }

    fn fresh_scores(&self) -> Vec<Option<f64>> {
        let copy = self.copy_of_game();
        let files = SOLVER_PARTS.iter().map(|part| part.file);
        self.copy_files(&copy, files.chain(["solver.toml", "run.sh", "Makefile"]));
        scores(&copy.games(RUN))
    }

    fn restored_scores(&self) -> Vec<Option<f64>> {
        let copy = self.copy_of_game();
        let folder = copy.bench.path("restored");
        self.project
            .run(&format!("restore mine '{}'", folder.display()))
            .expect(0);
        scores(&copy.games(&format!("restored/solver.toml {RUN}")))
    }
}

#[test]
fn after_any_edits_a_run_agrees_with_a_fresh_copy_and_with_its_restored_source() {
    for seed in 0..SEQUENCES {
        let mut sequence = Sequence::new(seed);
        sequence.project.games(RUN);
        for _ in 0..STEPS {
            sequence.step();
            let played = scores(&sequence.project.games(RUN));
            let log = &sequence.log;
            assert!(
                played.len() == 3 && played.iter().all(Option::is_some),
                "{played:?} {log:#?}"
            );
            assert_eq!(played, sequence.fresh_scores(), "sequence {seed}: {log:#?}");
            assert_eq!(
                played,
                sequence.restored_scores(),
                "sequence {seed}: {log:#?}"
            );
        }
    }
}
