//! Prices the cheapest way to cover an edge with stretches of the lines behind it.
//!
//! Pulling a stretch up costs a move. A stretch may have holes, where its line does not match, and
//! so may the edge itself. A hole is left to later moves, at a price that grows with its length.
//! Dynamic programming along the edge finds the cheapest cover, for a whole batch of edges at once.

use crate::bits::Word;
use crate::model::BATCH;

/// The price of a pull. Prices are bytes, and their sums stop at 255.
const PULL_PRICE: u8 = 18;
/// The prices of starting a hole in a pulled stretch, and of each of its cells. These and the next
/// were chosen to best predict the moves that a beam needs for one edge.
const HOLE_IN_STRETCH: [u8; 2] = [15, 4];
/// The prices of starting a hole in the edge's own line, and of each of its cells.
const HOLE_IN_EDGE: [u8; 2] = [20, 4];

/// A byte for each edge of a batch.
type Bytes = [u8; BATCH];

/// The state of the dynamic programme for one line: the prices of the cheapest covers, of the cells
/// so far, whose last cell comes from that line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct LineCosts {
    /// The price of the cheapest such cover.
    any: Bytes,
    /// The price of the cheapest such cover that ends in a hole.
    in_hole: Bytes,
    /// Which of the current eight cells the line matches.
    matches: Bytes,
}

impl LineCosts {
    const NONE: Self = Self {
        any: [255; BATCH],
        in_hole: [255; BATCH],
        matches: [0; BATCH],
    };

    #[inline(always)]
    fn read<W: Word>(&mut self, matches: &[W; BATCH], first_cell: usize) {
        for (byte, word) in self.matches.iter_mut().zip(matches) {
            *byte = (word.widen() >> (first_cell % W::BITS)) as u8;
        }
    }

    /// Extends the covers by one cell, and lowers `best` to the new prices. `entry` is the price of
    /// switching to this line at this cell.
    #[inline(always)]
    fn extend(&mut self, cell: usize, entry: &Bytes, [start, each]: [u8; 2], best: &mut Bytes) {
        for edge in 0..BATCH {
            let before = self.any[edge].min(entry[edge]);
            let in_hole = before.saturating_add(start).min(self.in_hole[edge]);
            let is_match = self.matches[edge] & 1 << (cell % 8) != 0;
            self.in_hole[edge] = in_hole.saturating_add(each);
            self.any[edge] = self.in_hole[edge].min(before | if is_match { 0 } else { 255 });
            best[edge] = best[edge].min(self.any[edge]);
        }
    }
}

/// The price of the cheapest cover of the first `length` cells of each edge. `own` holds the cells
/// that the edge already matches, and `behind` those that each line behind it would match.
#[inline(always)]
pub fn cheapest<W: Word>(own: &[W; BATCH], behind: &[[W; BATCH]], length: usize) -> Bytes {
    let mut edge = LineCosts::NONE;
    let mut lines = [LineCosts::NONE; 64];
    let mut best = [0u8; BATCH];
    let lines = &mut lines[..behind.len()];
    for cell in 0..length {
        if cell % 8 == 0 {
            edge.read(own, cell);
            for (line, matches) in lines.iter_mut().zip(behind) {
                line.read(matches, cell);
            }
        }
        let before = best;
        let mut pulled = best;
        for price in &mut pulled {
            *price = price.saturating_add(PULL_PRICE);
        }
        best = [255; BATCH];
        edge.extend(cell, &before, HOLE_IN_EDGE, &mut best);
        for line in &mut *lines {
            line.extend(cell, &pulled, HOLE_IN_STRETCH, &mut best);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The price of an edge of twelve cells that matches nowhere, given the lines' matches.
    fn price(lines: &[u32]) -> u8 {
        let behind: Vec<_> = lines.iter().map(|&line| [line; BATCH]).collect();
        cheapest(&[0; BATCH], &behind, 12)[0]
    }

    #[test]
    fn the_cheapest_of_pulls_and_holes_is_taken() {
        let hole = |[start, each]: [u8; 2], cells: u8| start + each * cells;
        assert_eq!(price(&[]), hole(HOLE_IN_EDGE, 12));
        assert_eq!(price(&[0x00f, 0xfff]), PULL_PRICE);
        assert_eq!(price(&[0x03f, 0xfe0]), 2 * PULL_PRICE);
        assert_eq!(price(&[0xf9f]), PULL_PRICE + hole(HOLE_IN_STRETCH, 2));
    }
}
