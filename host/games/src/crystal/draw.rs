//! Draws a play of crystal: the items, their rays, and how each crystal is lit. After each item
//! only the lanterns whose rays it cuts are traced again.

use std::num::NonZeroU32;

use boardbench_plugin_api::Step;
use boardbench_plugin_api::crystal::{Board, InvalidPlacement, Item, Placement, crystal_points};

use super::legend::{LEGEND, LightState, POINTS, crystal_look, initial_look, item_look};
use crate::picture::{Beams, MarkKind, Picture, Point, Show, walk};

/// Calls `show` with the picture before each move and after the last, up to the first illegal move.
pub fn draw(board: Board, moves: &[Step], show: Show<'_>) {
    let mut scene = Scene::new(board);
    for &step in moves {
        scene.picture.marks.clear();
        let Some(item) = Item::decode(step) else {
            return show(&mut scene.picture);
        };
        if scene.placement.place(item).is_err() {
            scene.mark(MarkKind::Fault, item);
            return show(&mut scene.picture);
        }
        scene.mark(MarkKind::Next, item);
        show(&mut scene.picture);
        scene.add(item);
    }
    scene.picture.marks.clear();
    if let Err(InvalidPlacement::LanternLit { source, target }) = scene.placement.score() {
        scene.mark(MarkKind::Fault, source);
        scene.mark(MarkKind::Fault, target);
    }
    show(&mut scene.picture);
}

/// Identifies a lantern by its number in the order of play, counted from 1.
type Lantern = NonZeroU32;

/// A placement and its picture, which are updated together.
struct Scene {
    placement: Placement,
    picture: Picture,
    /// For each cell and side, the lantern whose ray enters there. Paths are reversible, so there
    /// is never more than one.
    entering: Vec<[Option<Lantern>; 4]>,
    /// For each cell with a crystal, the mix of colours that it is drawn as receiving.
    received: Vec<u8>,
}

impl Scene {
    fn new(board: Board) -> Self {
        let looks = board.cells().iter().map(|&symbol| initial_look(symbol));
        let mut picture = Picture::new(&LEGEND, board.width(), looks.collect());
        let crystals = board
            .cells()
            .iter()
            .filter(|symbol| symbol.is_ascii_digit());
        picture.gauges[LightState::Dark as usize] = crystals.count() as i64;
        let size = board.cells().len();
        Self {
            placement: Placement::new(board),
            picture,
            entering: vec![[None; 4]; size],
            received: vec![0; size],
        }
    }

    fn mark(&mut self, kind: MarkKind, item: Item) {
        self.picture.mark(kind, point_of(item), point_of(item));
    }

    fn item(&self, lantern: Lantern) -> Item {
        self.placement.items()[lantern.get() as usize - 1]
    }

    fn cell_of(&self, item: Item) -> usize {
        item.row as usize * self.picture.width() + item.col as usize
    }

    /// Draws `item`, which has just been placed, and redraws the rays that it cuts.
    fn add(&mut self, item: Item) {
        let cell = self.cell_of(item);
        self.picture.cells[cell] = item_look(item.kind);
        self.picture.gauges[POINTS] -= self.placement.board().cost(item.kind);
        let cut = self.entering[cell];
        let new = item
            .kind
            .colour()
            .and(Lantern::new(self.placement.items().len() as u32));
        for lantern in cut.into_iter().flatten() {
            self.set_ray_owner(lantern, None);
        }
        for lantern in cut.into_iter().chain([new]).flatten() {
            self.trace(lantern);
            self.set_ray_owner(lantern, Some(lantern));
        }
    }

    /// Traces a lantern's rays through the placement, and replaces its beams in the picture.
    fn trace(&mut self, lantern: Lantern) {
        let item = self.item(lantern);
        let paths = self.placement.rays(item).map(|ray| {
            let corners = ray.turns.into_iter().chain([ray.end]);
            corners.map(|(row, col)| (col, row)).collect()
        });
        let style = item.kind.colour().map_or(0, u8::trailing_zeros) as u8;
        let beams = Beams {
            style,
            paths: paths.collect(),
        };
        self.picture.set_beams(self.cell_of(item), beams);
    }

    /// Records `owner` in each cell that the lantern's beams enter, as they are drawn now, and
    /// repaints the crystals at their ends.
    fn set_ray_owner(&mut self, lantern: Lantern, owner: Option<Lantern>) {
        let item = self.item(lantern);
        let mut ends = [None; 4];
        let paths = &self.picture.beams()[&self.cell_of(item)].paths;
        for (path, end) in paths.iter().zip(&mut ends) {
            walk(point_of(item), path, |point, (dx, dy)| {
                *end = self.picture.index(point);
                if let Some(cell) = *end {
                    let side = 2 * usize::from(dx == 0) + usize::from(dx + dy > 0);
                    self.entering[cell][side] = owner;
                }
            });
        }
        for cell in ends.into_iter().flatten() {
            self.relight(cell);
        }
    }

    /// Updates the look of the crystal in `cell`, if there is one, and the gauges that count it.
    fn relight(&mut self, cell: usize) {
        let Some(wanted) = crystal_colour(self.placement.board().cells()[cell]) else {
            return;
        };
        let lanterns = self.entering[cell].into_iter().flatten();
        let colours = lanterns.filter_map(|lantern| self.item(lantern).kind.colour());
        let now = colours.fold(0, |light, colour| light | colour);
        let before = std::mem::replace(&mut self.received[cell], now);
        let gauges = &mut self.picture.gauges;
        gauges[LightState::new(wanted, before) as usize] -= 1;
        gauges[LightState::new(wanted, now) as usize] += 1;
        gauges[POINTS] += crystal_points(wanted, now) - crystal_points(wanted, before);
        self.picture.cells[cell] = crystal_look(wanted, LightState::new(wanted, now));
    }
}

/// The colour of the crystal that a board file writes as `symbol`, or `None` for any other cell.
fn crystal_colour(symbol: u8) -> Option<u8> {
    symbol.is_ascii_digit().then(|| symbol - b'0')
}

fn point_of(item: Item) -> Point {
    (item.col, item.row)
}

#[cfg(test)]
mod tests {
    use boardbench_plugin_api::Game;
    use boardbench_plugin_api::crystal::{Crystal, ItemKind};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn board(cells: &[u8], side: usize) -> Board {
        let view = boardbench_plugin_api::View::new(side, side, cells, &[2, 3, 5, 99, 99]);
        Crystal::board(view).unwrap()
    }

    fn pictures(board: &Board, items: &[Item]) -> Vec<Picture> {
        let steps: Vec<Step> = items.iter().copied().map(Crystal::encode).collect();
        let mut pictures = Vec::new();
        draw(board.clone(), &steps, &mut |picture| {
            pictures.push(picture.clone())
        });
        pictures
    }

    fn assert_shows(picture: &Picture, placement: &Placement) {
        let lighting = placement.lighting();
        let mut gauges = [0, 0, 0, lighting.points()];
        for (row, col, wanted) in placement.board().crystals() {
            let (gauge, ending) = match lighting.received(row, col) {
                0 => (2, "dark"),
                light if light == wanted => (0, "right"),
                _ => (1, "wrong"),
            };
            gauges[gauge] += 1;
            let look = picture.look(picture.index((col, row)).unwrap());
            assert!(look.name.ends_with(ending) && look.symbol as u8 == b'0' + wanted);
        }
        assert_eq!(picture.gauges, gauges);
        for &item in placement.items() {
            let cell = picture.index(point_of(item)).unwrap();
            assert_eq!(picture.look(cell).symbol as u8, item.kind as u8);
            let drawn = picture
                .beams()
                .get(&cell)
                .into_iter()
                .flat_map(|beams| &beams.paths);
            let drawn = drawn.map(|path| (path.len() - 1, path[path.len() - 1]));
            assert!(
                drawn.eq(placement
                    .rays(item)
                    .map(|ray| (ray.turns.len(), (ray.end.1, ray.end.0))))
            );
        }
    }

    /// Small boards crowded with mirrors have rings, and lanterns that light each other.
    #[test]
    fn each_picture_is_what_tracing_every_ray_afresh_gives() {
        for seed in 0..100 {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
            let symbols = b"123456X.....................";
            let cells: Vec<u8> = (0..49)
                .map(|_| symbols[random.random_range(0..symbols.len())])
                .collect();
            let mut placement = Placement::new(board(&cells, 7));
            for _ in 0..40 {
                let kind =
                    ItemKind::ALL[[0, 1, 2, 3, 3, 3, 4, 4, 4, 5][random.random_range(0..10)]];
                let _ = placement.place(Item::new(
                    random.random_range(0..7),
                    random.random_range(0..7),
                    kind,
                ));
            }
            let board = placement.board();
            let items = placement.items();
            let pictures = pictures(board, items);
            assert_eq!(pictures.len(), items.len() + 1);
            for (played, picture) in pictures.iter().enumerate() {
                let so_far = items[..played].iter().copied();
                assert_shows(
                    picture,
                    &Placement::with_items(board.clone(), so_far).unwrap(),
                );
            }
        }
    }

    #[test]
    fn the_last_picture_marks_what_broke_a_rule() {
        let faults = |items: &[(i32, i32)]| {
            let items: Vec<_> = items
                .iter()
                .map(|&(row, col)| Item::new(row, col, ItemKind::RedLantern))
                .collect();
            let last = pictures(&board(b"........4", 3), &items).pop().unwrap();
            assert!(last.marks.iter().all(|mark| mark.kind == MarkKind::Fault));
            last.marks
                .iter()
                .map(|mark| (mark.y, mark.x))
                .collect::<Vec<_>>()
        };
        assert_eq!(faults(&[(0, 0), (1, 2)]), []);
        assert_eq!(faults(&[(500, 500)]), []);
        assert_eq!(faults(&[(-1, 0)]), []);
        assert_eq!(faults(&[(0, 0), (2, 2), (1, 1)]), [(2, 2)]);
        assert_eq!(faults(&[(0, 0), (0, 2), (1, 1)]), [(0, 0), (0, 2)]);
    }
}
