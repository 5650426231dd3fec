//! What the network is told about an edge: how its mismatches lie, the protein's shape, what it
//! would cost to cover the edge with the lines behind it, and what can be done about the last pull.

use crate::bits::{Word, ends, span};
use crate::cover;
use crate::edge::Edge;
use crate::model::{BATCH, INPUTS, Inputs};
use crate::preparation::Pull;
use crate::simd::{LANES, Lanes, vectorised};

// The inputs come in this order: counts of windows, measures, the cover's price, and a constant.
const WINDOWS: usize = 10;
const MEASURES: usize = 8;
#[cfg(feature = "fit")]
pub const CONSTANT: usize = INPUTS - 1;
/// The constant input. The others are scaled to be about as large, since the network learns best so.
pub const INPUT_ONE: i16 = 8;
/// The inputs whose sum is the clutter.
#[cfg(feature = "fit")]
pub const CLUTTER_INPUTS: [usize; 3] = [1, 3, 4];

/// Computes the network's inputs for a batch of edges. Each mask is shifted so that its edge's
/// first mismatch is bit 0.
#[repr(C, align(64))]
pub struct Features<W> {
    inputs: Inputs,
    /// By line and edge: the cells that a line behind the edge would match.
    behind: [[W; BATCH]; 64],
    matches: [W; BATCH],
    wrong_classes: [W; BATCH],
    count: usize,
    /// The most lines behind any edge of the batch.
    depth: usize,
    /// The most cells from the first mismatch to the last in any edge of the batch.
    length: usize,
}

impl<W: Word> Features<W> {
    pub fn new() -> Self {
        Self {
            inputs: [[INPUT_ONE; BATCH]; INPUTS],
            behind: [[W::default(); BATCH]; 64],
            matches: [W::default(); BATCH],
            wrong_classes: [W::default(); BATCH],
            count: 0,
            depth: 0,
            length: 0,
        }
    }

    /// Adds an edge, which must have a mismatch, to the batch.
    #[inline(always)]
    pub fn push<V: Lanes<Word = W>>(&mut self, edge: &Edge<W>) {
        let index = self.count % BATCH;
        let frame = edge.state.frame;
        let (first, last) = ends(edge.mismatch);
        let (length, depth) = frame.shape::<W>(edge.side);
        let (top, _) = frame.extent::<W>(edge.side % 2);
        let chunks = self.behind.as_chunks_mut::<LANES>().0;
        for (chunk, lines) in chunks[..depth.div_ceil(LANES)].iter_mut().enumerate() {
            let sources = edge.sources::<V>((top + chunk * LANES) % W::BITS);
            let matches = V::splat(edge.cells).without(sources.mismatch) >> first;
            for (line, word) in lines.iter_mut().zip(matches.keep(sources.lanes).words()) {
                line[index] = word;
            }
        }
        let wrong_class = edge.state.line(edge.side % 2, edge.line).class ^ edge.wanted.class;
        self.matches[index] = W::narrow(!(edge.mismatch >> first));
        self.wrong_classes[index] = W::narrow((wrong_class & edge.cells) >> first);

        let within = |cells: u64| 2 * (edge.mismatch & cells).count_ones() as usize;
        let mut measures = [0; MEASURES];
        measures[..5].copy_from_slice(&[
            length,
            depth,
            usize::from(64 / depth as u8),
            last - first,
            4 * within(!(edge.cells << 1 & edge.cells >> 1)),
        ]);
        if let Some(Pull {
            source,
            cells,
            widest,
        }) = Pull::last_to(edge)
        {
            let above = source.abs_diff(edge.line);
            measures[5..].copy_from_slice(&[
                within(span(cells.0, cells.1)),
                within(span(widest.0, widest.1)),
                2 * above.min(depth - above),
            ]);
        }
        for (input, measure) in self.inputs[WINDOWS..].iter_mut().zip(measures) {
            input[index] = measure as i16;
        }
        self.count += 1;
        self.depth = self.depth.max(depth);
        self.length = self.length.max(last + 1 - first);
    }

    /// Empties the batch, and returns the network's inputs for its edges.
    #[inline(always)]
    pub fn take<V: Lanes<Word = W>>(&mut self) -> &Inputs {
        vectorised!(V, self.count_windows());
        let behind = &self.behind[..self.depth];
        let prices = vectorised!(V, cover::cheapest(&self.matches, behind, self.length));
        for (input, price) in self.inputs[WINDOWS + MEASURES].iter_mut().zip(prices) {
            *input = i16::from(price / 2);
        }
        self.behind[..self.depth].fill([W::default(); BATCH]);
        self.count = 0;
        self.depth = 0;
        self.length = 0;
        &self.inputs
    }

    /// Counts the windows of several widths that hold a mismatch, and those that hold a wrong class.
    #[inline(always)]
    fn count_windows(&mut self) {
        for edge in 0..BATCH {
            let one = !self.matches[edge].widen();
            let two = one | one << 1;
            let four = two | two << 2;
            let eight = four | four << 4;
            let class = self.wrong_classes[edge].widen();
            let class_two = class | class << 1;
            let windows: [u64; WINDOWS] = [
                one,
                two,
                two | one << 2,
                four,
                four | two << 4,
                eight,
                eight | four << 8,
                class,
                class_two,
                class_two | class_two << 2,
            ];
            for (input, mask) in self.inputs.iter_mut().zip(windows) {
                input[edge] = W::narrow(mask).count() as i16;
            }
        }
    }
}
