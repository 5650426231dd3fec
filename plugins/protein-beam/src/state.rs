//! A position: the whole board as two bit planes, and the protein's rectangle.

use crate::bits::{Line, Word, mix};
use crate::frame::{BOTTOM, Frame, LEFT, RIGHT, TOP};
use crate::moves::{Move, Op};
use crate::simd::{LANES, Lanes, vectorised};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct State<W: Word> {
    pub class: W::Plane,
    pub polarity: W::Plane,
    pub frame: Frame,
}

impl<W: Word> State<W> {
    /// The board with these rows, and a protein that lies `gaps` lines from its four borders.
    pub fn new(rows: &[Line], gaps: [usize; 4]) -> Self {
        let wall = (W::BITS - rows.len()) / 2;
        let frame = Frame {
            insets: gaps.map(|gap| (wall + gap) as u8),
            wall: wall as u8,
        };
        let mut state = Self {
            class: W::BLANK,
            polarity: W::BLANK,
            frame,
        };
        for (y, row) in rows.iter().enumerate() {
            state.class.as_mut()[wall + y] = W::narrow(row.class << wall);
            state.polarity.as_mut()[wall + y] = W::narrow(row.polarity << wall);
        }
        state
    }

    /// Row `y`. Just beyond the planes it wraps, so that a closed side needs no branch.
    #[inline(always)]
    pub fn row(&self, y: usize) -> Line {
        let y = y % W::BITS;
        Line {
            class: self.class.as_ref()[y].widen(),
            polarity: self.polarity.as_ref()[y].widen(),
        }
    }

    /// Column `x`, which wraps like a row.
    #[inline(always)]
    pub fn column<V: Lanes<Word = W>>(&self, x: usize) -> Line {
        let mut line = Line {
            class: 0,
            polarity: 0,
        };
        for chunk in 0..W::BITS / LANES {
            let y = chunk * LANES;
            line.class |= V::load(&self.class.as_ref()[y..]).having(x % W::BITS) << y;
            line.polarity |= V::load(&self.polarity.as_ref()[y..]).having(x % W::BITS) << y;
        }
        line
    }

    /// The row that the top edge must complement.
    #[inline(always)]
    pub fn outside(&self) -> Line {
        self.row(self.frame.inset(TOP).wrapping_sub(1))
    }

    /// The mismatch mask of the top edge.
    #[inline(always)]
    pub fn mismatch(&self) -> u64 {
        self.row(self.frame.inset(TOP)).mismatch(self.outside()) & self.frame.cells::<W>(TOP)
    }

    /// For each side, the mismatches between the whole line of its edge and the next line out.
    /// They mean nothing for a closed side.
    #[inline(always)]
    pub fn seams<V: Lanes<Word = W>>(&self) -> [u64; 4] {
        let ((left, right), (top, bottom)) = (self.frame.columns::<W>(), self.frame.rows::<W>());
        let mut seams = [0; 4];
        seams[TOP] = self.row(top).mismatch(self.outside());
        seams[BOTTOM] = self.row(bottom).mismatch(self.row(bottom + 1));
        for chunk in 0..W::BITS / LANES {
            let y = chunk * LANES;
            let class = V::load(&self.class.as_ref()[y..]);
            let polarity = V::load(&self.polarity.as_ref()[y..]);
            let (one, all) = (V::splat(1), V::splat(u64::MAX));
            let mismatches_next = (class ^ class >> one) | (polarity ^ polarity >> one ^ all);
            seams[LEFT] |= mismatches_next.having(left.wrapping_sub(1) % W::BITS) << y;
            seams[RIGHT] |= mismatches_next.having(right) << y;
        }
        seams
    }

    /// Bonds edges until none matches, and returns the [`seams`](Self::seams) of the result.
    #[inline(always)]
    pub fn bond<V: Lanes<Word = W>>(&mut self) -> [u64; 4] {
        loop {
            let (before, seams) = (self.frame, self.seams::<V>());
            for (side, seam) in seams.into_iter().enumerate() {
                if before.is_open(side) & (seam & before.cells::<W>(side) == 0) {
                    self.frame = self.frame.grown(side);
                }
            }
            if self.frame == before {
                return seams;
            }
        }
    }

    /// Becomes `before` with the move made. Nothing bonds yet.
    #[inline(always)]
    pub fn play<V: Lanes<Word = W>>(&mut self, before: &Self, step: Move) {
        step.apply::<V>(&before.class, &mut self.class, 0);
        step.apply::<V>(&before.polarity, &mut self.polarity, u64::MAX);
        self.frame = before.frame;
    }

    /// Becomes `before`, turned so that `side` is the top.
    #[inline(always)]
    pub fn face<V: Lanes<Word = W>>(&mut self, before: &Self, side: usize) {
        let whole = (0, W::BITS - 1);
        // A vertical flip of one row changes nothing.
        let (op, rows) = [
            (Op::FlipV, (0, 0)),
            (Op::Rotate90, whole),
            (Op::Rotate180, whole),
            (Op::Rotate270, whole),
        ][side % 4];
        vectorised!(V, self.play::<V>(before, Move::new(op, whole, rows)));
        self.frame = before.frame.turned(side);
    }

    /// The position with rows and columns swapped: the left edge on top, the right at the bottom.
    #[inline(always)]
    pub fn transposed<V: Lanes<Word = W>>(&self) -> Self {
        Self {
            class: V::transpose(&self.class),
            polarity: V::transpose(&self.polarity),
            frame: self.frame.transposed(),
        }
    }

    #[inline(always)]
    pub fn hash<V: Lanes<Word = W>>(&self) -> u64 {
        let factors = V::counting_from(1) * V::splat(0x3C6E_F372) + V::splat(0x85EB_CA6B);
        let mut hashes = V::splat(0);
        for plane in [&self.class, &self.polarity] {
            for chunk in 0..W::BITS / LANES {
                hashes = (hashes ^ V::load(&plane.as_ref()[chunk * LANES..])) * factors;
                hashes = hashes ^ hashes >> V::splat(15);
            }
        }
        mix(self.frame.hash(TOP), hashes.total())
    }
}
