//! Where the light goes, and what it scores.

use super::{Cell, InvalidPlacement, Item, ItemKind, Placement};

/// What a crystal that wants the colour `wanted` scores in the light `received`.
pub const fn crystal_points(wanted: u8, received: u8) -> i64 {
    match received {
        0 => 0,
        _ if received != wanted => -10,
        1 | 2 | 4 => 20,
        _ => 30,
    }
}

/// The path of a lantern's light in one direction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ray {
    /// The lantern that emits the ray.
    pub source: Item,
    /// Each mirror that turns the ray, as `(row, col)`.
    pub turns: Vec<(i32, i32)>,
    /// The cell that stops the ray, which may be just off the board.
    pub end: (i32, i32),
}

/// The light that reaches each cell of a placement, even an invalid one.
#[derive(Clone, Debug)]
pub struct Lighting<'a> {
    placement: &'a Placement,
    received: Vec<u8>,
    fault: Option<InvalidPlacement>,
}

impl Placement {
    /// The four rays of a lantern; none for another item.
    pub fn rays(&self, source: Item) -> impl Iterator<Item = Ray> + '_ {
        let shines = self
            .item_at(source.row, source.col)
            .and_then(ItemKind::colour);
        [(-1, 0), (0, 1), (1, 0), (0, -1)]
            .into_iter()
            .filter(move |_| shines.is_some())
            .map(move |direction| self.trace(source, direction))
    }

    /// Follows one ray from `source` until something stops it. The loop always ends: a ray's path
    /// is reversible, so one that goes round a ring of mirrors comes back to its lantern.
    fn trace(&self, source: Item, (mut dr, mut dc): (i32, i32)) -> Ray {
        let Item {
            mut row, mut col, ..
        } = source;
        let mut turns = Vec::new();
        loop {
            row += dr;
            col += dc;
            (dr, dc) = match self.item_at(row, col) {
                Some(ItemKind::Slash) => (-dc, -dr),
                Some(ItemKind::Backslash) => (dc, dr),
                None if self.board().cell(row, col) == Some(Cell::Empty) => continue,
                _ => {
                    let end = (row, col);
                    return Ray { source, turns, end };
                }
            };
            turns.push((row, col));
        }
    }

    /// Traces the rays of every lantern, to find the light that reaches each cell.
    pub fn lighting(&self) -> Lighting<'_> {
        let mut received = vec![0; self.board().cells().len()];
        let mut fault = None;
        for Ray { source, end, .. } in self.items().iter().flat_map(|&item| self.rays(item)) {
            let (row, col) = end;
            if let Some(index) = self.board().index(row, col) {
                received[index] |= source.kind.colour().unwrap_or(0);
            }
            if let Some(kind) = self
                .item_at(row, col)
                .filter(|kind| kind.colour().is_some())
            {
                let target = Item::new(row, col, kind);
                fault.get_or_insert(InvalidPlacement::LanternLit { source, target });
            }
        }
        Lighting {
            placement: self,
            received,
            fault,
        }
    }
}

impl Lighting<'_> {
    /// The OR of the colours of the rays that stop at a cell.
    pub fn received(&self, row: i32, col: i32) -> u8 {
        let index = self.placement.board().index(row, col);
        index.map_or(0, |index| self.received[index])
    }

    /// The first case of a lantern lighting a lantern, which makes the placement invalid.
    pub fn fault(&self) -> Option<InvalidPlacement> {
        self.fault
    }

    /// The crystals' points less the items' costs.
    pub fn points(&self) -> i64 {
        let board = self.placement.board();
        let cells = board.cells().iter().zip(&self.received);
        let points = cells.filter(|&(cell, &light)| light != 0 && cell.is_ascii_digit());
        let points = points.map(|(digit, &light)| crystal_points(digit - b'0', light));
        let costs = self
            .placement
            .items()
            .iter()
            .map(|item| board.cost(item.kind));
        points.sum::<i64>() - costs.sum::<i64>()
    }
}
