//! The compound step: change one cell's shape, and choose anew the lanterns on its four arms.
//!
//! A mirror or an obstacle seldom pays by itself. It pays with the lanterns that it makes room for.

use wide::f32x4;

use crate::grid::{BACK, DIRECTIONS};
use crate::state::BARRED;
use crate::{Cell, Piece, State, best_of};

/// How many cells of an arm are tried for a lantern. Few arms on a contest board are longer, and
/// the bound keeps judging constant in time on any board.
const REACH: usize = 24;

/// What each shape would gain in one cell. It is void after any step.
#[derive(Clone, Copy, Debug)]
pub struct Cross {
    centre: Cell,
    /// For each arm and lantern, the worth of its best cell there, but for the light that it sends
    /// through the centre.
    lanterns: [f32x4; 4],
    /// For each arm and lantern, the worth of that light at the arm's end.
    offers: [f32x4; 4],
    /// The worth of each lantern in the centre, where that beats lanterns on the arms.
    in_centre: Option<f32x4>,
    worths: f32x4,
    gains: f32x4,
}

impl Cross {
    /// An estimate of the gain from [reshaping](State::reshape) to each of [`Piece::SHAPES`]. It
    /// adds up the arms as if they shared no crystal. The present shape is barred.
    #[inline]
    pub fn gains(&self) -> f32x4 {
        self.gains
    }

    /// A huge loss for each mirror or obstacle whose channels would be dark, or worth less than an
    /// open cell's, and 0 for the other shapes.
    #[inline]
    pub fn pointless(&self) -> f32x4 {
        let open = f32x4::splat(self.worths.as_array()[0]);
        let pointless = self.worths.simd_lt(open) | self.worths.simd_le(f32x4::ZERO);
        pointless & f32x4::from([0.0, BARRED, BARRED, BARRED])
    }
}

impl State {
    /// Judges every shape in a cell that is not fixed.
    #[inline]
    pub fn cross(&self, centre: Cell) -> Cross {
        let ends = self.ends(centre);
        let prices = self.lantern_prices();
        let (mut offers, mut lanterns) = ([f32x4::ZERO; 4], [f32x4::ZERO; 4]);
        for arm in DIRECTIONS {
            let mut best = f32x4::splat(BARRED);
            self.visit_arm(centre, arm, |cell, direction| {
                best = best.fast_max(self.sideways_worths(cell, direction));
            });
            offers[arm] = self.offer(ends[arm]);
            lanterns[arm] = best + offers[arm] - prices;
        }
        let in_centre = (offers[0] + offers[1]) + (offers[2] + offers[3]) - prices;
        let on_arms = shape_worths(lanterns, offers);
        let (_, centre_worth) = best_lantern(in_centre);
        let worths = on_arms.fast_max([centre_worth, 0.0, 0.0, 0.0].into());

        let (mirror, obstacle) = (self.prices.mirror, self.prices.obstacle);
        let shape_prices = [0.0, mirror, mirror, obstacle];
        let shape = self.pieces[centre].shape();
        let lit = match self.pieces[centre] {
            Piece::Obstacle => {
                self.net_worth_on(ends[0], ends[1]) + self.net_worth_on(ends[2], ends[3])
            }
            Piece::Backslash => self.net_worth_on(ends[0], ends[2]),
            _ => self.net_worth_on(ends[0], ends[1]),
        };
        let is_present = f32x4::from([0.0, 1.0, 2.0, 3.0]).simd_eq(f32x4::splat(shape as f32));
        let present = f32x4::splat(lit - shape_prices[shape]);
        Cross {
            centre,
            lanterns,
            offers,
            in_centre: (centre_worth > on_arms.as_array()[0]).then_some(in_centre),
            worths,
            gains: worths - f32x4::from(shape_prices) - present
                + (is_present & f32x4::splat(BARRED)),
        }
    }

    /// The better of a cell's best lantern and its best new shape: the piece and its gain.
    #[inline]
    pub fn best_step(&self, cell: Cell) -> (Piece, f32) {
        let lantern = best_of(self.lantern_gains(cell), Piece::LANTERNS);
        let cross = self.cross(cell);
        let shape = best_of(cross.gains() + cross.pointless(), Piece::SHAPES);
        if lantern.1 > shape.1 { lantern } else { shape }
    }

    /// Makes the step that [`best_step`](Self::best_step) named.
    pub fn make(&mut self, cell: Cell, piece: Piece) {
        if piece.shape() == self.pieces[cell].shape() {
            self.place(cell, piece);
        } else {
            self.reshape(&self.cross(cell), piece);
        }
    }

    /// Gives a cell another of [`Piece::SHAPES`], and each channel through it its best lantern.
    pub fn reshape(&mut self, cross: &Cross, shape: Piece) {
        let mut chosen = [None; 4];
        if let (Piece::Empty, Some(worths)) = (shape, cross.in_centre) {
            chosen[0] = Some((cross.centre, Piece::LANTERNS[best_lantern(worths).0]));
        } else {
            for arm in DIRECTIONS {
                match shape {
                    Piece::Obstacle => {
                        let (lane, worth) = best_lantern(cross.lanterns[arm]);
                        chosen[arm] = (worth > 0.0).then(|| self.best_cell(cross, arm, lane));
                    }
                    _ if arm < shape.turn(arm ^ BACK) => {
                        chosen[arm] = self.best_on_channel(cross, [arm, shape.turn(arm ^ BACK)]);
                    }
                    _ => {}
                }
            }
        }
        self.place(cross.centre, shape);
        for (cell, lantern) in chosen.into_iter().flatten() {
            self.place(cell, lantern);
        }
    }

    fn best_on_channel(&self, cross: &Cross, [one, other]: [usize; 2]) -> Option<(Cell, Piece)> {
        let on_one = cross.lanterns[one] + cross.offers[other];
        let on_other = cross.lanterns[other] + cross.offers[one];
        let (lane, worth) = best_lantern(on_one.fast_max(on_other));
        let is_on_one = on_one.as_array()[lane] == worth;
        (worth > 0.0).then(|| self.best_cell(cross, if is_on_one { one } else { other }, lane))
    }

    fn best_cell(&self, cross: &Cross, arm: usize, lane: usize) -> (Cell, Piece) {
        let mut best = (BARRED, cross.centre);
        self.visit_arm(cross.centre, arm, |cell, direction| {
            let worth = self.sideways_worths(cell, direction).as_array()[lane];
            best = std::hint::select_unpredictable(worth > best.0, (worth, cell), best);
        });
        (best.1, Piece::LANTERNS[lane])
    }

    /// Visits the nearest open cells along the ray that leaves `centre` by `arm`, each with the
    /// ray's direction there.
    #[inline]
    pub fn visit_arm(&self, centre: Cell, arm: usize, mut visit: impl FnMut(Cell, usize)) {
        let (mut cell, mut direction) = (centre, arm);
        for _ in 0..REACH {
            cell = self.grid.neighbour(cell, direction);
            let piece = self.pieces[cell];
            if piece.is_open() && cell != centre {
                visit(cell, direction);
            } else if piece.is_mirror() && cell != centre {
                direction = piece.turn(direction);
            } else {
                return;
            }
        }
    }

    /// The worth of each lantern in `cell` to the channel across `direction`, less that of the
    /// lantern that it would evict there.
    #[inline]
    fn sideways_worths(&self, cell: Cell, direction: usize) -> f32x4 {
        let (one, other) = (self.end(cell, direction ^ 1), self.end(cell, direction ^ 3));
        let source = self.source(one);
        let evicted = std::hint::select_unpredictable(source == cell, Cell::NONE, source);
        self.offer(one) + self.offer(other) - f32x4::splat(self.net_worth(evicted))
    }
}

/// The lane of the best of the three lanterns, and its worth.
#[inline]
fn best_lantern(worths: f32x4) -> (usize, f32) {
    let [_, blue, yellow, red] = worths.to_array();
    let best = if blue > yellow { blue } else { yellow };
    let best = if best > red { best } else { red };
    let lanes = worths.simd_eq(f32x4::splat(best)).to_bitmask() & !1 | 8;
    (lanes.trailing_zeros() as usize, best)
}

/// For each shape, the worth of the best lantern, or none, on each of the channels that it makes.
#[inline]
fn shape_worths(lanterns: [f32x4; 4], offers: [f32x4; 4]) -> f32x4 {
    // From here on the lanes are arms. A shape joins each arm to the one at `arm ^ join`.
    let [_, blue, yellow, red] = f32x4::transpose(lanterns);
    let [_, to_blue, to_yellow, to_red] = f32x4::transpose(offers);
    let best = |a: f32x4, b: f32x4, c: f32x4| a.fast_max(b).fast_max(c.fast_max(f32x4::ZERO));
    let joined = |join: usize| {
        let far = |arms: f32x4| {
            let arms = arms.to_array();
            f32x4::from([arms[join], arms[1 ^ join], arms[2 ^ join], arms[3 ^ join]])
        };
        let on_arm = best(
            blue + far(to_blue),
            yellow + far(to_yellow),
            red + far(to_red),
        );
        on_arm.fast_max(far(on_arm)) * 0.5
    };
    let by_shape = [joined(2), joined(3), joined(1), best(blue, yellow, red)];
    let [up, right, down, left] = f32x4::transpose(by_shape);
    (up + right) + (down + left)
}
