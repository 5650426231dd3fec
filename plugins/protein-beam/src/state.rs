//! A position: the whole board as bit planes, and the protein's rectangle.

use crate::bits::{Line, Word, mix, span};
use crate::frame::{COLUMNS, Frame, ROWS, TOP};
use crate::moves::{Move, Op};
use crate::simd::{LANES, Lanes};

/// A position of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct State<W: Word> {
    /// The classes and the polarities by rows, and both again by columns. With the board kept
    /// twice, every edge is a word, and no move needs a transposition.
    planes: W::Planes,
    pub frame: Frame,
    /// The move that led here, unless it bonded an edge.
    pub last: Option<Move>,
}

impl<W: Word> State<W> {
    /// A position with no content, to be overwritten.
    #[inline(always)]
    pub fn blank() -> Self {
        let frame = Frame {
            insets: [0; 4],
            border_inset: 0,
        };
        Self {
            planes: W::BLANK,
            frame,
            last: None,
        }
    }

    /// The board with these rows, and a protein that lies `gaps` lines from its four borders.
    pub fn new(rows: &[Line], gaps: [usize; 4]) -> Self {
        let border_inset = (W::BITS - rows.len()) / 2;
        let frame = Frame {
            insets: gaps.map(|gap| (border_inset + gap) as u8),
            border_inset: border_inset as u8,
        };
        let mut planes = W::BLANK;
        for (y, row) in (border_inset..).zip(rows) {
            for (plane, bits) in [row.class, row.polarity].into_iter().enumerate() {
                planes.as_mut()[Self::start(ROWS, plane) + y] = W::narrow(bits << border_inset);
                let columns = &mut planes.as_mut()[Self::start(COLUMNS, plane) + border_inset..];
                for (x, column) in columns[..rows.len()].iter_mut().enumerate() {
                    *column = W::narrow(column.widen() | (bits >> x & 1) << y);
                }
            }
        }
        Self {
            planes,
            frame,
            last: None,
        }
    }

    /// The index in `planes` of an axis's first line. Each line has a word of its cells' classes in
    /// plane 0, and one of their polarities in plane 1.
    #[inline(always)]
    fn start(axis: usize, plane: usize) -> usize {
        LANES + (axis % 2 * 2 + plane) * W::BITS
    }

    /// A row or a column. Just beyond the planes it wraps, so that a closed side needs no branch.
    #[inline(always)]
    pub fn line(&self, axis: usize, index: usize) -> Line {
        let word = |plane| self.planes.as_ref()[Self::start(axis, plane) + index % W::BITS].widen();
        Line {
            class: word(0),
            polarity: word(1),
        }
    }

    /// The classes and polarities of eight lines. Those beyond the planes may be anything.
    #[inline(always)]
    pub fn lines<V: Lanes<Word = W>>(&self, axis: usize, first: isize) -> [V; 2] {
        let first = first.clamp(-(LANES as isize), W::BITS as isize);
        let words = &self.planes.as_ref()[Self::start(axis, 0).wrapping_add_signed(first)..];
        [V::load(words), V::load(&words[W::BITS..])]
    }

    /// The whole line that lies `depth` behind a side's edge. The line outside the edge is at -1.
    #[inline(always)]
    pub fn behind(&self, side: usize, depth: isize) -> Line {
        self.line(side % 2, self.frame.line::<W>(side, depth))
    }

    /// The mismatches between the whole line of a side's edge and the next line out. They mean
    /// nothing for a closed side.
    #[inline(always)]
    pub fn line_mismatch(&self, side: usize) -> u64 {
        self.behind(side, 0).mismatch(self.behind(side, -1))
    }

    /// Bonds edges until none matches, and returns each side's [`line_mismatch`](Self::seam) after that.
    #[inline(always)]
    pub fn bond(&mut self) -> [u64; 4] {
        loop {
            let before = self.frame;
            let line_mismatches = [
                self.line_mismatch(0),
                self.line_mismatch(1),
                self.line_mismatch(2),
                self.line_mismatch(3),
            ];
            for (side, line_mismatch) in line_mismatches.into_iter().enumerate() {
                if before.is_open(side) & (line_mismatch & before.cells::<W>(side) == 0) {
                    self.frame = self.frame.grown(side);
                }
            }
            if self.frame == before {
                return line_mismatches;
            }
            self.last = None;
        }
    }

    /// Sets this position to `before` with `step` played. It does not [bond](Self::bond).
    #[inline(always)]
    pub fn play<V: Lanes<Word = W>>(&mut self, before: &Self, step: Move) {
        self.planes = before.planes;
        self.write_rows::<V>(before, ROWS, step);
        self.write_rows::<V>(before, COLUMNS, step.transposed());
        self.frame = before.frame;
        self.last = Some(step);
    }

    /// Writes the lines of one axis that `step` changes. It must be given as if those were rows.
    ///
    /// Every operation takes the same steps: pick rows (or columns) forwards or backwards, reverse
    /// their bits or not, and shift them into place.
    #[inline(always)]
    fn write_rows<V: Lanes<Word = W>>(&mut self, before: &Self, axis: usize, step: Move) {
        let (left, right) = step.columns();
        let (top, bottom) = step.rows();
        let (source, lines, bits) = if step.op >= Op::Rotate90 {
            (1 - axis, (left, right), (top, bottom))
        } else {
            (axis, (top, bottom), (left, right))
        };
        let backwards = matches!(step.op, Op::FlipV | Op::Rotate180 | Op::Rotate270);
        let mirrored = matches!(step.op, Op::FlipH | Op::Rotate180 | Op::Rotate90);
        let toggles = [0, u64::from(step.op == Op::Invert).wrapping_neg()];
        let skipped = if mirrored {
            W::BITS - 1 - bits.1
        } else {
            bits.0
        };
        for chunk in top % W::BITS / LANES..bottom % W::BITS / LANES + 1 {
            let y = chunk * LANES;
            let mut picked: [V; 2];
            if backwards {
                picked = before.lines(source, (lines.1 + top) as isize - (y + LANES - 1) as isize);
                picked = [picked[0].reversed(), picked[1].reversed()];
            } else {
                picked = before.lines(source, (lines.0 + y) as isize - top as isize);
            }
            if mirrored {
                picked = [picked[0].reverse_bits(), picked[1].reverse_bits()];
            }
            let cells = V::splat(span(left, right)).keep(span(top, bottom) >> y);
            for (plane, old) in before.lines::<V>(axis, y as isize).into_iter().enumerate() {
                let moved = (picked[plane] >> skipped << left) ^ V::splat(toggles[plane]);
                old.overlay(moved, cells)
                    .store(&mut self.planes.as_mut()[Self::start(axis, plane) + y..]);
            }
        }
    }

    /// A hash of the position: a sum of products of the rows' classes and polarities, each with a key
    /// of its own. A last flip is included, since it decides which
    /// [preparations](crate::preparation) are possible.
    #[inline(always)]
    pub fn hash(&self) -> u64 {
        let half = |word: u64, key: u64| u64::from((word ^ word >> 32 ^ key) as u32);
        let sum = (0..W::BITS).fold(0u64, |sum, y| {
            let row = self.line(ROWS, y);
            let key = (y as u64 + 1) * 0x9E37_79B9;
            sum.wrapping_add(half(row.class, key) * half(row.polarity, key * 0x6B43))
        });
        let flip = self
            .last
            .filter(|step| matches!(step.op, Op::FlipH | Op::FlipV));
        let cells = flip.map_or([0; 4], |step| {
            [step.left, step.top, step.right, step.bottom]
        });
        mix(
            self.frame.hash(TOP),
            sum ^ u64::from(u32::from_le_bytes(cells)),
        )
    }
}
