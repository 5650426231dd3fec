//! The compound step: change one cell's shape, and choose anew the lanterns on its four arms.
//!
//! A mirror or an obstacle seldom gains by itself, only with the lanterns that it makes room for.
//! An *arm* is the ray that leaves the cell in one direction.

use wide::f32x4;

use crate::grid::{BACK, DIRECTIONS};
use crate::state::FORBIDDEN;
use crate::{Cell, Piece, Prices, State, best_of};

/// How many cells of an arm are tried for a lantern. Few arms on a contest board are longer, and
/// the bound keeps an evaluation constant in time on any board.
const REACH: usize = 24;

/// The evaluation of every shape in one cell. Any step makes it out of date.
#[derive(Clone, Copy, Debug)]
pub struct Cross {
    centre: Cell,
    /// For each arm and lantern colour, the value of that lantern in the arm's best cell, not
    /// counting the light that it sends through the centre.
    lanterns: [f32x4; 4],
    /// For each arm and lantern colour, the value of that colour's light at the arm's end.
    end_values: [f32x4; 4],
    /// The value of each lantern colour in the centre, if one there beats lanterns on the arms.
    in_centre: Option<f32x4>,
    /// For each shape, the value of the best lanterns on the channels through the centre.
    values: f32x4,
    gains: f32x4,
}

impl Cross {
    /// An estimate of the gain from [reshaping](State::reshape) to each of [`Piece::SHAPES`]. It
    /// adds up the arms as if they shared no crystal. The cell's current shape gets a huge loss.
    #[inline]
    pub fn gains(&self) -> f32x4 {
        self.gains
    }

    /// A penalty to add to [`gains`](Self::gains): a huge loss for each mirror or obstacle whose
    /// channels would be dark or worth less than an open cell's, and 0 for the other shapes.
    #[inline]
    pub fn useless_shape_penalty(&self) -> f32x4 {
        let open = f32x4::splat(self.values.as_array()[0]);
        let is_useless = self.values.simd_lt(open) | self.values.simd_le(f32x4::ZERO);
        is_useless & f32x4::from([0.0, FORBIDDEN, FORBIDDEN, FORBIDDEN])
    }
}

impl State {
    /// Evaluates every shape in a cell that is not fixed.
    #[inline]
    pub fn cross(&self, centre: Cell) -> Cross {
        let ends = self.ends(centre);
        let prices = self.lantern_prices();
        let mut end_values = [f32x4::ZERO; 4];
        let mut lanterns = [f32x4::ZERO; 4];
        for arm in DIRECTIONS {
            let mut best = f32x4::splat(FORBIDDEN);
            self.visit_arm(centre, arm, |cell, direction| {
                best = best.fast_max(self.sideways_values(cell, direction));
            });
            end_values[arm] = self.light_values(ends[arm]);
            lanterns[arm] = best + end_values[arm] - prices;
        }
        let in_centre = (end_values[0] + end_values[1]) + (end_values[2] + end_values[3]) - prices;
        let on_arms = shape_values(lanterns, end_values);
        let (_, centre_value) = best_lantern(in_centre);
        let values = on_arms.fast_max([centre_value, 0.0, 0.0, 0.0].into());

        let Prices {
            mirror, obstacle, ..
        } = self.prices;
        let shape_prices = [0.0, mirror, mirror, obstacle];
        let shape = self.pieces[centre].shape();
        let lit = match self.pieces[centre] {
            Piece::Obstacle => {
                self.net_value_on(ends[0], ends[1]) + self.net_value_on(ends[2], ends[3])
            }
            Piece::Backslash => self.net_value_on(ends[0], ends[2]),
            _ => self.net_value_on(ends[0], ends[1]),
        };
        let is_present = f32x4::from([0.0, 1.0, 2.0, 3.0]).simd_eq(f32x4::splat(shape as f32));
        let present = f32x4::splat(lit - shape_prices[shape]);
        Cross {
            centre,
            lanterns,
            end_values,
            in_centre: (centre_value > on_arms.as_array()[0]).then_some(in_centre),
            values,
            gains: values - f32x4::from(shape_prices) - present
                + (is_present & f32x4::splat(FORBIDDEN)),
        }
    }

    /// The best step in a cell, whether of a lantern or of a shape: the piece and its gain.
    #[inline]
    pub fn best_step(&self, cell: Cell) -> (Piece, f32) {
        let lantern = best_of(self.lantern_gains(cell), Piece::LANTERNS);
        let cross = self.cross(cell);
        let shape = best_of(cross.gains() + cross.useless_shape_penalty(), Piece::SHAPES);
        if lantern.1 > shape.1 { lantern } else { shape }
    }

    /// Makes a step that [`best_step`](Self::best_step) returned.
    pub fn make_step(&mut self, cell: Cell, piece: Piece) {
        if piece.shape() == self.pieces[cell].shape() {
            self.place(cell, piece);
        } else {
            self.reshape(&self.cross(cell), piece);
        }
    }

    /// Changes the cell of `cross` to `shape`, one of [`Piece::SHAPES`], and puts the best lantern
    /// on each channel through it.
    pub fn reshape(&mut self, cross: &Cross, shape: Piece) {
        let mut chosen = [None; 4];
        if let (Piece::Empty, Some(values)) = (shape, cross.in_centre) {
            chosen[0] = Some((cross.centre, Piece::LANTERNS[best_lantern(values).0]));
        } else {
            for arm in DIRECTIONS {
                match shape {
                    Piece::Obstacle => {
                        let (lane, value) = best_lantern(cross.lanterns[arm]);
                        chosen[arm] = (value > 0.0).then(|| self.best_cell(cross, arm, lane));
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

    /// The best lantern and its cell on the channel that joins two arms, if any lantern gains.
    fn best_on_channel(&self, cross: &Cross, [one, other]: [usize; 2]) -> Option<(Cell, Piece)> {
        let on_one = cross.lanterns[one] + cross.end_values[other];
        let on_other = cross.lanterns[other] + cross.end_values[one];
        let (lane, value) = best_lantern(on_one.fast_max(on_other));
        let is_on_one = on_one.as_array()[lane] == value;
        (value > 0.0).then(|| self.best_cell(cross, if is_on_one { one } else { other }, lane))
    }

    /// The best cell on an arm for the lantern `Piece::LANTERNS[lane]`, and that lantern.
    fn best_cell(&self, cross: &Cross, arm: usize, lane: usize) -> (Cell, Piece) {
        let mut best = (FORBIDDEN, cross.centre);
        self.visit_arm(cross.centre, arm, |cell, direction| {
            let value = self.sideways_values(cell, direction).as_array()[lane];
            best = std::hint::select_unpredictable(value > best.0, (value, cell), best);
        });
        (best.1, Piece::LANTERNS[lane])
    }

    /// Visits the nearest open cells along the ray that leaves `centre` by `arm`, each with the
    /// ray's direction there.
    #[inline]
    pub fn visit_arm(&self, centre: Cell, arm: usize, mut visit: impl FnMut(Cell, usize)) {
        let mut cell = centre;
        let mut direction = arm;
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

    /// The value of each lantern colour in `cell` to the channel at right angles to `direction`,
    /// less the value of the lantern that it would evict from that channel.
    #[inline]
    fn sideways_values(&self, cell: Cell, direction: usize) -> f32x4 {
        let one = self.end(cell, direction ^ 1);
        let other = self.end(cell, direction ^ 3);
        let source = self.source(one);
        let evicted = std::hint::select_unpredictable(source == cell, Cell::NONE, source);
        self.light_values(one) + self.light_values(other) - f32x4::splat(self.net_value(evicted))
    }
}

/// The lane of the best of the three lantern colours, and its value.
#[inline]
fn best_lantern(values: f32x4) -> (usize, f32) {
    let [_, blue, yellow, red] = values.to_array();
    let best = if blue > yellow { blue } else { yellow };
    let best = if best > red { best } else { red };
    let lanes = values.simd_eq(f32x4::splat(best)).to_bitmask() & !1 | 8;
    (lanes.trailing_zeros() as usize, best)
}

/// For each shape, the total value of the best lantern, or none, on each channel that it makes.
#[inline]
fn shape_values(lanterns: [f32x4; 4], end_values: [f32x4; 4]) -> f32x4 {
    // From here on the lanes are arms. A shape joins each arm to the one at `arm ^ join`.
    let [_, blue, yellow, red] = f32x4::transpose(lanterns);
    let [_, to_blue, to_yellow, to_red] = f32x4::transpose(end_values);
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
