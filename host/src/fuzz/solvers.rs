//! The fuzz targets for what names a solver. None starts a program or loads a library.

use std::path::Path;

use super::{Target, file, texts};
use boardbench_model::params::{self, ParamList};
use boardbench_solvers::{MAX_NAME, bracketed, library, manifest};

/// Parses a `solver.toml`, down to the words of its command.
pub const MANIFEST: Target = Target {
    name: "manifest",
    run: |bytes| {
        let parse = |file| manifest::parse(&file, "fuzz", Path::new("no such folder"));
        if let Some(Ok(manifest)) = file(bytes).map(parse) {
            assert!((1..=MAX_NAME).contains(&manifest.name.len()));
        }
    },
    samples: || {
        texts(&[
            "Mine\nname = \"é\"\ngame = \"crystal\"\ncommand = \"python 'my dir\\\\a.py' | cat\"\n",
            "Game = 'protein'\ncommand = [\"bin\\solver.exe\", \"it's\"]\n",
        ])
    },
};

/// Parses lists of parameters, and checks that each combination is written and read back as itself.
pub const PARAMS: Target = Target {
    name: "params",
    run: |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let lists: Vec<ParamList> = text.lines().filter_map(|line| line.parse().ok()).collect();
        for params in params::combinations(&lists).iter().flatten().take(10) {
            assert_eq!(
                &params::parse(&params::write(params)).expect("params"),
                params
            );
        }
    },
    samples: || texts(&["width=1, 2,3\nmode=a=b\nempty="]),
};

/// Parses a solver's argument with parameters in brackets.
pub const ARGUMENT: Target = Target {
    name: "argument",
    run: |bytes| {
        let argument = String::from_utf8_lossy(bytes);
        if let Some((solver, list)) = bracketed(&argument) {
            assert_eq!(format!("{solver}[{list}]"), argument);
            assert!(
                params::parse(list)
                    .ok()
                    .is_none_or(|params| !params.is_empty())
            );
        }
    },
    samples: || texts(&["mine@2[a=1,b=x]", "exec:test [ 1 ][k=v]"]),
};

/// Reads a plugin's description from a library. `.ci/fuzz` adds a real plugin to these samples.
pub const LIBRARY: Target = Target {
    name: "library",
    run: |bytes| {
        if let Ok(description) = library::describe(bytes) {
            assert!(description.name.is_none_or(|name| !name.is_empty()));
        }
    },
    samples: || {
        let magic: [&[u8]; 3] = [b"\x7fELF\x02\x01\x01", b"\xcf\xfa\xed\xfe", b"MZ"];
        let mut samples: Vec<Vec<u8>> = magic.map(|magic| [magic, &[0; 128]].concat()).into();
        samples.push(boardbench_play::RUNNER_FILES[0].1.to_vec());
        samples
    },
};
