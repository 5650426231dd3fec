//! The fuzz targets for seeds and sets. Neither opens a file.

use super::{Target, file, texts};
use boardbench_games::Registry;
use boardbench_games::boards::{MAX_BOARDS, set_file};
use boardbench_model::seeds;

/// Parses a list of seeds, and checks that it is neither empty nor past the limit.
pub const SEEDS: Target = Target {
    name: "seeds",
    run: |bytes| {
        if let Ok(seeds) = seeds::parse(&String::from_utf8_lossy(bytes)) {
            assert!((1..=MAX_BOARDS).contains(&(seeds.len() as u64)));
        }
    },
    samples: || texts(&["1-5, 9,7", "18446744073709551610–18446744073709551615"]),
};

/// Parses a set's file, and checks that a set that is accepted can generate its boards.
pub const SET: Target = Target {
    name: "set",
    run: |bytes| {
        let Some(Ok((set, ..))) =
            file(bytes).map(|file| set_file::parse(&file, "fuzz", None, &Registry::built_in()))
        else {
            return;
        };
        assert!(!set.name.is_empty() && set.len() as u64 <= MAX_BOARDS);
        if !set.is_empty() {
            set.board(set.len() / 2).expect("a board for each seed");
        }
    },
    samples: || {
        texts(&[
            "A title\nGame = \"protein\"\nsize = 4\nseeds = [1, '3-4']\ntime-limit = '1.5s'\n",
            "game = 'protein'\nsize = 4\nseeds = 2\nsecret = '0123456789abcdef0123456789abcdef'\n",
            "```\nname = \"é\\n\" # a\nfiles = [\"a\\d.txt\", '''b''']\n```\n",
        ])
    },
};
