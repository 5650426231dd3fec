//! The crystal boards on which solvers tend to go wrong.

use boardbench_plugin_api::crystal as rules;

use crate::grid::{Awkward, Layout};

/// The shortest and the longest side of a board in the contest.
const SHORT: usize = 10;
const LONG: usize = 100;
/// A seed whose board has `LONG` rows and `LONG` columns.
const LARGEST_SEED: u64 = 3;
/// Costs and limits that are typical of the contest.
const USUAL_NUMBERS: [i64; 5] = [2, 6, 15, 3, 3];

pub fn boards() -> Vec<Awkward> {
    let largest = rules::generate(None, LARGEST_SEED).expect("a valid seed");
    let corner = |height: usize, width: usize, numbers: [i64; 5]| {
        let rows = largest.cells().chunks(LONG).take(height);
        let cells: Vec<u8> = rows.flat_map(|row| &row[..width]).copied().collect();
        Layout::new(width, &cells, &numbers)
    };
    let replacing = |is_replaced: fn(char) -> bool, with: &str| {
        let layout = corner(SHORT, SHORT, USUAL_NUMBERS);
        Layout {
            cells: layout.cells.replace(is_replaced, with),
            ..layout
        }
    };
    vec![
        Awkward::new("one-row", "1 row of 10", corner(1, SHORT, USUAL_NUMBERS)),
        Awkward::new(
            "no-mirrors",
            "no mirror or obstacle allowed",
            corner(2 * SHORT, 2 * SHORT, [1, 3, 2, 0, 0]),
        ),
        Awkward::new(
            "no-crystals",
            "nothing to light",
            replacing(|cell| cell.is_ascii_digit(), "."),
        ),
        Awkward::new(
            "no-room",
            "no cell is empty",
            replacing(|cell| cell == '.', "X"),
        ),
        Awkward::new("wide", "10 rows of 100", corner(SHORT, LONG, USUAL_NUMBERS)),
        Awkward::new("tall", "100 rows of 10", corner(LONG, SHORT, USUAL_NUMBERS)),
        Awkward::new("largest", "100×100", corner(LONG, LONG, *largest.numbers())),
    ]
}
