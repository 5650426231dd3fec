//! The steps that change a [`State`], and the journal that undoes them.

use crate::grid::{BACK, DIRECTIONS, Face};
use crate::{Cell, Piece, State};

/// A point in the journal to [undo](State::undo) to.
#[derive(Clone, Copy, Debug)]
pub struct Mark(usize);

impl State {
    /// Puts a piece in a cell that is not fixed, and removes the lanterns in its way. Returns false,
    /// and changes nothing, for a lantern that would light itself or replace a mirror or an
    /// obstacle.
    #[inline]
    pub fn place(&mut self, cell: Cell, piece: Piece) -> bool {
        let old = self.pieces[cell];
        debug_assert!(old != Piece::Fixed && piece != Piece::Fixed);
        if piece.is_lantern() {
            return old.is_open() && self.place_lantern(cell, piece);
        }
        if old.shape() != piece.shape() {
            self.change_shape(cell, piece);
        } else if old.is_lantern() {
            self.remove_lantern(cell);
        }
        true
    }

    #[inline]
    fn place_lantern(&mut self, cell: Cell, lantern: Piece) -> bool {
        let [up, right, _, left] = self.ends(cell);
        if up == right || up == left || up == Face::RING || right == Face::RING {
            return false;
        }
        for face in [up, right] {
            let source = self.source(face);
            if source != Cell::NONE && source != cell {
                self.remove_lantern(source);
            }
        }
        self.journal.push((cell, self.pieces[cell]));
        self.set_lantern(cell, lantern);
        true
    }

    #[inline]
    fn remove_lantern(&mut self, cell: Cell) {
        self.journal.push((cell, self.pieces[cell]));
        self.set_lantern(cell, Piece::Empty);
    }

    fn change_shape(&mut self, cell: Cell, shape: Piece) {
        for face in self.ends(cell) {
            if self.source(face) != Cell::NONE {
                self.remove_lantern(self.source(face));
            }
        }
        self.journal.push((cell, self.pieces[cell]));
        self.set_shape(cell, shape);
    }

    /// Sets or clears the lantern in a cell, and updates the light, without journalling it. The
    /// cell's channels must hold no other lantern.
    #[inline]
    fn set_lantern(&mut self, cell: Cell, lantern: Piece) {
        let lit = lantern != Piece::Empty;
        let source = if lit { cell } else { Cell::NONE };
        let mut tally = self.tally;
        for face in self.ends(cell) {
            self.sources[face] = source.0;
            let old = self.codes[face.cell()];
            let new = self.tables.shine(old, face.side(), lantern);
            self.codes[face.cell()] = new;
            let old = self.tables.crystal_score(old[0]);
            let new = self.tables.crystal_score(new[0]);
            tally.points += new.points - old.points;
            tally.half_lit += new.half_lit - old.half_lit;
        }
        tally.lanterns += i32::from(lit) - i32::from(self.pieces[cell] != Piece::Empty);
        self.tally = tally;
        self.pieces[cell] = lantern;
    }

    /// Sets a cell's shape, and retraces the rays through it, without journalling it. The cell's
    /// channels must hold no lantern.
    fn set_shape(&mut self, cell: Cell, shape: Piece) {
        self.tally.replace(self.pieces[cell], shape);
        self.pieces[cell] = shape;
        let ends = DIRECTIONS.map(|arm| self.grid.follow(&self.pieces, cell, arm, |_, _| {}));
        self.ends[cell] = ends.map(|face| face.0);
        for arm in DIRECTIONS {
            let end = match shape {
                Piece::Obstacle => cell.face(arm ^ BACK),
                _ => ends[shape.turn(arm ^ BACK)],
            };
            self.grid.follow(&self.pieces, cell, arm, |on, direction| {
                self.ends[on][(direction ^ BACK) % 4] = end.0;
            });
        }
    }

    /// Puts each piece in its cell, and leaves all other cells as they are. The result must be a
    /// valid placement.
    pub fn rewrite(&mut self, pieces: impl Iterator<Item = (Cell, Piece)> + Clone) {
        for (cell, _) in pieces.clone() {
            if self.pieces[cell].is_lantern() {
                self.remove_lantern(cell);
            }
        }
        // A new shape evicts the lanterns on its channels, which are put back afterwards.
        let first_eviction = self.journal.len();
        for (cell, piece) in pieces.clone() {
            if self.pieces[cell].shape() != piece.shape() {
                self.change_shape(cell, Piece::SHAPES[piece.shape()]);
            }
        }
        for entry in first_eviction..self.journal.len() {
            let (cell, piece) = self.journal[entry];
            if piece.is_lantern() {
                self.place_lantern(cell, piece);
            }
        }
        for (cell, piece) in pieces.filter(|(_, piece)| piece.is_lantern()) {
            self.place_lantern(cell, piece);
        }
    }

    /// The current point in the journal.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    /// The cells at the ends of the four rays of each cell that has changed since `mark`.
    pub fn reached_since(&self, mark: Mark) -> impl Iterator<Item = Cell> {
        let changed = self.journal[mark.0..].iter();
        changed.flat_map(|&(cell, _)| self.ends(cell).map(Face::cell))
    }

    /// Undoes every step since `mark`.
    pub fn undo(&mut self, mark: Mark) {
        while self.journal.len() > mark.0
            && let Some((cell, piece)) = self.journal.pop()
        {
            if piece.is_open() && self.pieces[cell].is_open() {
                self.set_lantern(cell, piece);
            } else {
                self.set_shape(cell, piece);
            }
        }
    }

    /// Clears the journal, so that no earlier step can be undone and no earlier mark be used.
    pub fn commit(&mut self) {
        self.journal.clear();
    }
}
