//! The protein boards on which solvers tend to go wrong.

use boardbench_plugin_api::protein::{self as rules, Board, MAX_SIZE, MIN_SIZE};

use crate::grid::{Awkward, Layout};

const SIZE: usize = 8;
const HALF: usize = SIZE / 2;

pub fn boards() -> Vec<Awkward> {
    let is_middle = |coordinate: usize| (HALF - 1..=HALF).contains(&coordinate);
    let unmatched_centre = |x, y| {
        if is_middle(x) && is_middle(y) {
            bonding_acid(x + 1, y)
        } else {
            bonding_acid(x, y)
        }
    };
    let bonded_to_the_left = |x, y| (x <= HALF && is_middle(y)).then(|| bonding_acid(x, y));
    let one_class = |x: usize, y: usize| Some(b"RRB"[(x + 2 * y) % 3]);
    vec![
        Awkward::new("smallest", "4×4", generated(MIN_SIZE, 1)),
        Awkward::new(
            "bonded-start",
            "bonded before the first move",
            painted(bonded_to_the_left),
        ),
        Awkward::new(
            "chained-bonds",
            "one move bonds several lines",
            painted(|x, y| Some(unmatched_centre(x, y))),
        ),
        Awkward::new(
            "solved",
            "over before the first move",
            painted(|x, y| Some(bonding_acid(x, y))),
        ),
        Awkward::new("one-class", "only R and B", painted(one_class)),
        Awkward::new(
            "unmatchable",
            "three edges cannot be matched",
            painted(only_the_right_edge),
        ),
        Awkward::new("largest", "64×64", generated(MAX_SIZE, 1)),
    ]
}

/// The acid at `(x, y)` in a pattern around the usual centre in which every edge bonds at once.
fn bonding_acid(x: usize, y: usize) -> u8 {
    let pair = if y < HALF { b"RB" } else { b"OG" };
    pair[(x + y) % 2]
}

/// The acid at `(x, y)` in a pattern of which only the right edge can be matched, or `None` outside
/// it. The centre holds one G, and its other three edges need two cells of that class.
fn only_the_right_edge(x: usize, y: usize) -> Option<u8> {
    let rows = [b" GG ", b"GRRR", b"GRGG", b" GG "];
    let row = rows.get(y.checked_sub(HALF - 2)?)?;
    let cell = *row.get(x.checked_sub(HALF - 2)?)?;
    (cell != b' ').then_some(cell)
}

fn generated(size: usize, seed: u64) -> Layout {
    let board = rules::generate(size, seed).expect("a valid size");
    Layout::new(size, board.cells(), &[])
}

/// The first generated board that is still solvable once `paint` has replaced some of its cells.
fn painted(paint: impl Fn(usize, usize) -> Option<u8>) -> Layout {
    let mut candidates = (1..100).map(|seed| {
        let cells = generated(SIZE, seed).cells.into_bytes().into_iter();
        let painted = |(index, cell)| paint(index % SIZE, index / SIZE).unwrap_or(cell);
        cells.enumerate().map(painted).collect::<Vec<u8>>()
    });
    let cells = candidates
        .find(|cells| Board::new(SIZE, cells).is_ok_and(|board| board.dead_end().is_none()));
    Layout::new(SIZE, &cells.expect("a pattern that can be solved"), &[])
}

#[cfg(test)]
mod tests {
    use boardbench_plugin_api::protein::{Edge, Move, Operation, Rect};

    use super::*;

    fn start(name: &str) -> Board {
        let found = boards()
            .into_iter()
            .find(|board| board.name == name)
            .unwrap();
        Board::new(found.layout.width, found.layout.cells.as_bytes()).unwrap()
    }

    #[test]
    fn each_board_is_as_awkward_as_it_says() {
        let bonded = start("bonded-start");
        assert!(bonded.protein().left == 0 && !bonded.is_solved());
        assert!(start("solved").is_solved());

        let mut chained = start("chained-bonds");
        assert_eq!(chained.protein(), Rect::new(3, 3, 1, 1));
        let top_row = Move::new(Operation::Invert, Rect::new(3, 3, 1, 0));
        chained.play(top_row).unwrap();
        assert_eq!(chained.protein().top, 0);

        let unmatchable = start("unmatchable");
        let matchable = Edge::ALL.map(|edge| unmatchable.can_match(edge));
        assert_eq!(matchable, [false, false, true, false]);
    }
}
