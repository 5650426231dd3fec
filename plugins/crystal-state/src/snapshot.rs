//! A copy of a placement, and its differences from the state, split into independent changes.
//!
//! Changed cells belong together if they share a channel, or change the light on one crystal. Any
//! choice among the groups is then a valid placement, and their tallies add up exactly.

use std::ops::Range;

use crate::{Cell, PerCell, Piece, State, Tally, light};

/// One group of changed cells, to be kept or reverted as a whole.
#[derive(Clone, Debug)]
pub struct Change {
    cells: Range<usize>,
    /// What keeping this change adds to the snapshot's totals.
    pub tally: Tally,
}

/// A copy of an earlier placement, against which the state is compared.
#[derive(Debug)]
pub struct Snapshot {
    pub(crate) pieces: PerCell<Piece>,
    codes: PerCell<[u8; 4]>,
    /// For each cell and each face, the number (from 1) of the first changed cell that affects it.
    /// All are 0 between calls.
    cell_claims: PerCell<u32>,
    face_claims: PerCell<[u32; 4]>,
    /// The changed cells, each with the number of its group.
    changed: Vec<(u32, Cell)>,
}

impl Snapshot {
    /// Copies the state's placement, and clears the state's journal.
    pub fn new(state: &mut State) -> Self {
        let mut pieces = PerCell::new(Piece::Fixed);
        let mut codes = PerCell::new([0; 4]);
        for cell in state.grid.cells() {
            pieces[cell] = state.pieces[cell];
            codes[cell] = state.codes[cell];
        }
        state.commit();
        Self {
            pieces,
            codes,
            cell_claims: PerCell::new(0),
            face_claims: PerCell::new([0; 4]),
            changed: Vec::new(),
        }
    }

    /// Splits the steps in the state's journal into independent changes, and clears the journal.
    /// Each change must be [kept](Self::keep) or [reverted](Self::revert) before the next step.
    pub fn changes(&mut self, state: &mut State) -> Vec<Change> {
        self.changed.clear();
        for &(cell, _) in &state.journal {
            self.list_if_changed(state, cell);
        }
        state.commit();
        self.split(state)
    }

    /// Splits all differences from the state into independent changes. Unlike
    /// [`changes`](Self::changes) it compares every cell, and a change may be left undecided.
    pub fn differences(&mut self, state: &State) -> Vec<Change> {
        self.changed.clear();
        state
            .grid
            .cells()
            .for_each(|cell| self.list_if_changed(state, cell));
        self.split(state)
    }

    fn split(&mut self, state: &State) -> Vec<Change> {
        let tallies = self.group(state);
        let mut start = 0;
        let groups = self.changed.chunk_by(|a, b| a.0 == b.0).map(|group| {
            start += group.len();
            Change {
                cells: start - group.len()..start,
                tally: tallies[group[0].0 as usize],
            }
        });
        groups.collect()
    }

    #[inline]
    fn list_if_changed(&mut self, state: &State, cell: Cell) {
        if (self.pieces[cell] != state.pieces[cell]) & (self.cell_claims[cell] == 0) {
            self.changed.push((0, cell));
            self.cell_claims[cell] = self.changed.len() as u32;
        }
    }

    /// Sorts the changed cells by group, and returns the tallies by the groups' numbers.
    fn group(&mut self, state: &State) -> Vec<Tally> {
        let mut groups = Groups::new(self.changed.len());
        for (number, &(_, cell)) in (1..).zip(&self.changed) {
            let mut tally = Tally::default();
            tally.replace(self.pieces[cell], state.pieces[cell]);
            for face in state.ends(cell) {
                groups.claim(&mut self.face_claims[face], number);
                let old = self.codes[face];
                let new = state.codes[face];
                let relit = light::wanted(new) != 0 && light::lantern(old) != light::lantern(new);
                let end = face.cell();
                let joins = relit || self.pieces[end] != state.pieces[end];
                if joins && groups.claim(&mut self.cell_claims[end], number) {
                    let old = state.tables.crystal_score(old);
                    let new = state.tables.crystal_score(new);
                    tally.points += new.points - old.points;
                    tally.half_lit += new.half_lit - old.half_lit;
                }
            }
            groups.tallies[number as usize] = tally;
        }
        for (number, (group, cell)) in (1..).zip(&mut self.changed) {
            *group = groups.fold_into_root(number);
            self.cell_claims[*cell] = 0;
            for face in state.ends(*cell) {
                self.face_claims[face] = 0;
                self.cell_claims[face.cell()] = 0;
            }
        }
        self.changed.sort_unstable_by_key(|&(group, _)| group);
        groups.tallies
    }

    /// Makes a change part of the snapshot.
    pub fn keep(&mut self, state: &State, change: &Change) {
        for &(_, cell) in &self.changed[change.cells.clone()] {
            self.pieces[cell] = state.pieces[cell];
            for face in state.ends(cell) {
                // Another change may have relit this crystal's other sides, and may yet be undone.
                let lantern = light::lantern(state.codes[face]);
                if lantern != light::lantern(self.codes[face]) {
                    self.codes[face.cell()] = state.codes[face.cell()];
                }
            }
        }
    }

    /// Undoes a change in the state, whose cells go back to the snapshot's pieces.
    pub fn revert(&self, state: &mut State, change: &Change) {
        let cells = self.changed[change.cells.clone()].iter();
        state.rewrite(cells.map(|&(_, cell)| (cell, self.pieces[cell])));
        state.commit();
    }
}

/// A union-find over the changed cells' numbers, with a tally for each.
struct Groups {
    parents: Vec<u32>,
    tallies: Vec<Tally>,
}

impl Groups {
    fn new(count: usize) -> Self {
        Self {
            parents: (0..=count as u32).collect(),
            tallies: vec![Tally::default(); count + 1],
        }
    }

    fn root(&mut self, mut number: u32) -> u32 {
        while self.parents[number as usize] != number {
            let above = self.parents[self.parents[number as usize] as usize];
            self.parents[number as usize] = above;
            number = above;
        }
        number
    }

    /// Joins `number` to the group of the cell that holds `claim`. If none holds it, `number` takes
    /// it, and the result is true.
    fn claim(&mut self, claim: &mut u32, number: u32) -> bool {
        let is_first = *claim == 0;
        if is_first {
            *claim = number;
        } else {
            let one = self.root(number);
            let other = self.root(*claim);
            self.parents[one as usize] = other;
        }
        is_first
    }

    /// Adds a cell's tally to its group's, and returns the group's number.
    fn fold_into_root(&mut self, number: u32) -> u32 {
        let root = self.root(number);
        let tally = std::mem::take(&mut self.tallies[number as usize]);
        self.tallies[root as usize] = self.tallies[root as usize] + tally;
        root
    }
}
