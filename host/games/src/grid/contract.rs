//! Tests of what shared code expects from every grid game. A new game inherits them.

use std::cell::Cell;

use boardbench_plugin_api::Step;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;
use crate::Registry;
use boardbench_model::text::Text;

fn all() -> Vec<&'static dyn Rules> {
    let registry = Registry::built_in();
    registry
        .all()
        .iter()
        .filter_map(|game| game.rules())
        .collect()
}

fn practice_board(game: &dyn Rules, seed: u64) -> Layout {
    game.generate(size_in(&game.practice().options).unwrap(), seed)
        .unwrap()
}

#[test]
fn a_board_is_recognised_and_read_back_from_both_its_texts() {
    for game in all() {
        let layout = practice_board(game, 4);
        for text in [game.board_file(&layout), layout.input()] {
            let file = Text::decode("board".into(), text.as_bytes()).unwrap();
            let read = file::recognise(all(), &file).unwrap();
            assert_eq!((read.rules.name(), &read.layout), (game.name(), &layout));
        }
        assert_eq!(
            Layout::from_input(layout.input().as_bytes()).unwrap(),
            layout
        );
    }
}

#[test]
fn a_seed_decides_its_board_and_generated_boards_raise_no_warning() {
    for game in all() {
        assert_eq!(practice_board(game, 5), practice_board(game, 5));
        assert_ne!(practice_board(game, 5), practice_board(game, 6));
        assert_eq!(game.warning(&practice_board(game, 5)), None);
    }
}

#[test]
fn awkward_boards_are_valid_and_raise_no_warning() {
    for game in all() {
        for Awkward { name, layout, .. } in game.awkward_boards() {
            assert!(game.start(&layout).is_ok(), "{name}");
            assert_eq!(game.warning(&layout), None, "{name}");
        }
    }
}

/// Random steps, most of which have small arguments, and a small number or a character as
/// operation.
fn step() -> impl Strategy<Value = Step> {
    let number = || prop_oneof![15 => 0..3, 1 => any::<i32>()];
    let operation = prop_oneof![4 => 0..8, 4 => 32..128, 1 => any::<i32>()];
    (operation, prop::array::uniform6(number())).prop_map(|(operation, arguments)| Step {
        operation,
        arguments,
    })
}

#[test]
fn any_integers_are_played_as_their_notation_is_or_refused_without_a_trace() {
    for game in all() {
        let smallest = (4..100).find_map(|size| game.generate(Some(size), 2).ok());
        let layout = smallest.unwrap();
        let legal = Cell::new(0);
        let mut runner = TestRunner::new(ProptestConfig {
            cases: 64,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        });
        let plays = prop::collection::vec(step(), 300);
        let result = runner.run(&plays, |steps| {
            let [mut direct, mut written] = [(); 2].map(|()| game.start(&layout).unwrap());
            for step in steps.into_iter().filter(|&step| direct.play(step).is_ok()) {
                let text = game.write_move(step).unwrap();
                prop_assert_eq!(written.play(game.read_move(&text).unwrap()), Ok(()));
                legal.set(legal.get() + 1);
            }
            prop_assert_eq!(direct.view().cells, written.view().cells);
            prop_assert_eq!(direct.points(), written.points());
            Ok(())
        });
        result.unwrap();
        let name = game.name();
        assert!(
            legal.get() >= 50,
            "`step` draws hardly any legal {name} move"
        );
    }
}
