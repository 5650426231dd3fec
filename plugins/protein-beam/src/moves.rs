//! Moves, and what they do to a bit plane.

use crate::bits::{Word, span};
use crate::simd::{LANES, Lanes, Plane};

/// In this order: those of any depth come first, and those that turn columns into rows last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Op {
    #[default]
    Invert,
    FlipH,
    FlipV,
    Rotate180,
    Rotate90,
    Rotate270,
}

impl Op {
    pub const ALL: [Self; 6] = [
        Self::Invert,
        Self::FlipH,
        Self::FlipV,
        Self::Rotate180,
        Self::Rotate90,
        Self::Rotate270,
    ];
}

/// An operation on the cells `left..=right` of the rows `top..=bottom` of a plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub op: Op,
    pub left: u8,
    pub top: u8,
    pub right: u8,
    pub bottom: u8,
}

impl Move {
    #[inline(always)]
    pub fn new(op: Op, (left, right): (usize, usize), (top, bottom): (usize, usize)) -> Self {
        Self {
            op,
            left: left as u8,
            top: top as u8,
            right: right as u8,
            bottom: bottom as u8,
        }
    }

    #[inline(always)]
    pub fn columns(self) -> (usize, usize) {
        (self.left.into(), self.right.into())
    }

    #[inline(always)]
    pub fn rows(self) -> (usize, usize) {
        (self.top.into(), self.bottom.into())
    }

    /// Every move inside these columns and rows, but for flips and rotations that move nothing.
    pub fn all_within(columns: (usize, usize), rows: (usize, usize)) -> impl Iterator<Item = Self> {
        let stretches = |(first, last): (usize, usize)| {
            (first..=last).flat_map(move |start| (start..=last).map(move |end| (start, end)))
        };
        let rects = stretches(columns)
            .flat_map(move |columns| stretches(rows).map(move |rows| (columns, rows)));
        rects.flat_map(|(columns, rows)| {
            let (width, height) = (columns.1 - columns.0, rows.1 - rows.0);
            let is_useful = move |op: &Op| match op {
                Op::Invert => true,
                Op::FlipH => width > 0,
                Op::FlipV => height > 0,
                _ => width > 0 && width == height,
            };
            Op::ALL
                .into_iter()
                .filter(is_useful)
                .map(move |op| Self::new(op, columns, rows))
        })
    }

    /// The same move on the plane as it lay before `turns` clockwise quarter turns.
    #[inline(always)]
    pub fn unturned<W: Word>(self, turns: usize) -> Self {
        let last = W::BITS as u8 - 1;
        let insets =
            u32::from_le_bytes([self.top, self.left, last - self.bottom, last - self.right]);
        let [top, left, bottom, right] = insets.rotate_left(8 * turns as u32).to_le_bytes();
        let op = match (self.op, turns % 2) {
            (Op::FlipH, 1) => Op::FlipV,
            (Op::FlipV, 1) => Op::FlipH,
            (same, _) => same,
        };
        Self {
            op,
            left,
            top,
            right: last - right,
            bottom: last - bottom,
        }
    }

    /// Writes `before`, with this move made, to `after`. An inversion toggles the bits of `toggle`.
    ///
    /// All operations take the same steps, so that there is little to mispredict: pick rows (or
    /// columns) forwards or backwards, reverse their bits or not, shift them into place.
    #[inline(always)]
    pub fn apply<V: Lanes>(self, before: &Plane<V>, after: &mut Plane<V>, toggle: u64) {
        let ((left, right), (top, bottom)) = (self.columns(), self.rows());
        let transposed;
        let (source, lines, bits) = if self.op >= Op::Rotate90 {
            transposed = V::transpose(before);
            (&transposed, (left, right), (top, bottom))
        } else {
            (before, (top, bottom), (left, right))
        };
        let backwards = matches!(self.op, Op::FlipV | Op::Rotate180 | Op::Rotate270);
        let mirrored = matches!(self.op, Op::FlipH | Op::Rotate180 | Op::Rotate90);
        let toggle = V::splat(if self.op == Op::Invert { toggle } else { 0 });
        let mirror = V::splat(u64::from(mirrored).wrapping_neg());
        let skipped = V::number(if mirrored {
            V::BITS - 1 - bits.1
        } else {
            bits.0
        });
        let order = V::counting_from(0) ^ V::number(if backwards { LANES - 1 } else { 0 });
        let (columns, rows) = (V::splat(span(left, right)), span(top, bottom));

        for chunk in 0..V::BITS / LANES {
            let y = chunk * LANES;
            let first = if backwards {
                (lines.1 + top) as isize - (y + LANES - 1) as isize
            } else {
                (lines.0 + y) as isize - top as isize
            };
            // Lines beyond the plane would go to rows outside the move, so any word will do there.
            let start = first.clamp(0, (V::BITS - LANES) as isize);
            let picked = V::load(&source.as_ref()[start as usize..])
                .permute(order + V::splat((first - start) as u64));
            let moved = picked.overlay(picked.reverse_bits(), mirror) >> skipped << V::number(left);
            V::load(&before.as_ref()[y..])
                .overlay(moved ^ toggle, columns.keep(rows >> y))
                .store(&mut after.as_mut()[y..]);
        }
    }
}
