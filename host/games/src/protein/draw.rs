//! Draws a play of protein: the acids, the protein shaded, and the rectangle of the next move.

use boardbench_plugin_api::Step;
use boardbench_plugin_api::protein::{Board, Move, Rect};

use crate::picture::{Finish, Hue, Legend, Look, MarkKind, Picture, Shape, Show};

const fn acid(name: &'static str, symbol: char, hue: Hue) -> Look {
    Look {
        name,
        symbol,
        glyph: symbol,
        letter: Some(symbol),
        shape: Shape::Tile,
        finish: Finish::Solid,
        hue,
        key: Some(name),
    }
}

static LEGEND: Legend = Legend {
    looks: &[
        acid("red", 'R', Hue::Red),
        acid("blue", 'B', Hue::Blue),
        acid("green", 'G', Hue::Green),
        acid("orange", 'O', Hue::Orange),
    ],
    beam_styles: &[],
    gauges: &["bonded", "to go"],
    shade: Some("the protein"),
    opens_at_end: false,
};

/// Calls `show` with the picture before each move and after the last, up to the first illegal move.
pub fn draw(mut board: Board, moves: &[Step], show: Show<'_>) {
    let mut picture = Picture::new(&LEGEND, board.size(), vec![0; board.cells().len()]);
    paint(&mut picture, &board, board.bounds());
    for &step in moves {
        mark_protein(&mut picture, &board);
        let Some(next) = Move::decode(step) else {
            return show(&mut picture);
        };
        if board.is_solved() || board.play(next).is_err() {
            mark(&mut picture, MarkKind::Fault, next.rect);
            return show(&mut picture);
        }
        mark(&mut picture, MarkKind::Next, next.rect);
        show(&mut picture);
        paint(&mut picture, &board, next.rect);
    }
    mark_protein(&mut picture, &board);
    show(&mut picture);
}

/// Copies the acids in `rect` from the board to the picture.
fn paint(picture: &mut Picture, board: &Board, rect: Rect) {
    let cells = board.cells();
    for y in rect.top..=rect.bottom() {
        let first = y as usize * board.size() + rect.left as usize;
        for (cell, acid) in (first..).zip(&cells[first..=first + rect.width as usize]) {
            picture.cells[cell] = match acid {
                b'R' => 0,
                b'B' => 1,
                b'G' => 2,
                _ => 3,
            };
        }
    }
}

/// Replaces the picture's marks by the protein's rectangle, and updates its gauges.
fn mark_protein(picture: &mut Picture, board: &Board) {
    let protein = board.protein();
    picture.marks.clear();
    mark(picture, MarkKind::Shade, protein);
    let bonded = i64::from((protein.width + 1) * (protein.height + 1));
    picture
        .gauges
        .copy_from_slice(&[bonded, board.cells().len() as i64 - bonded]);
}

fn mark(picture: &mut Picture, kind: MarkKind, rect: Rect) {
    picture.mark(kind, (rect.left, rect.top), (rect.right(), rect.bottom()));
}

#[cfg(test)]
mod tests {
    use boardbench_plugin_api::Game;
    use boardbench_plugin_api::protein::{Operation, Protein, generate};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::picture::Mark;

    fn pictures(board: &Board, moves: &[Move]) -> Vec<Picture> {
        let steps: Vec<Step> = moves.iter().copied().map(Protein::encode).collect();
        let mut pictures = Vec::new();
        draw(board.clone(), &steps, &mut |picture| {
            pictures.push(picture.clone())
        });
        pictures
    }

    fn rect_of(mark: Mark) -> (MarkKind, Rect) {
        let [x, y, width, height] = [mark.x, mark.y, mark.width, mark.height].map(|n| n as i32);
        (mark.kind, Rect::new(x, y, width - 1, height - 1))
    }

    #[test]
    fn each_picture_is_the_board_with_its_protein_and_next_move() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut boards = vec![generate(8, 1).unwrap()];
        let mut moves = Vec::new();
        while moves.len() < 2000 && !boards[moves.len()].is_solved() {
            let mut board = boards[moves.len()].clone();
            let [a, b, c, d] = [(); 4].map(|()| random.random_range(0..8));
            let next = Move::new(
                Operation::ALL[random.random_range(0..6)],
                Rect::spanning((a, b), (c, d)),
            );
            if board.play(next).is_ok() {
                boards.push(board);
                moves.push(next);
            }
        }
        assert_ne!(boards[0].protein(), boards[moves.len()].protein());
        let pictures = pictures(&boards[0], &moves);
        assert_eq!(pictures.len(), boards.len());
        for (played, (picture, board)) in pictures.iter().zip(&boards).enumerate() {
            let symbols: Vec<u8> = (0..64)
                .map(|cell| picture.look(cell).symbol as u8)
                .collect();
            assert_eq!(symbols, board.cells());
            let mut marks = vec![(MarkKind::Shade, board.protein())];
            marks.extend(moves.get(played).map(|next| (MarkKind::Next, next.rect)));
            assert_eq!(
                picture
                    .marks
                    .iter()
                    .copied()
                    .map(rect_of)
                    .collect::<Vec<_>>(),
                marks
            );
        }
    }

    #[test]
    fn an_illegal_move_marks_only_the_cells_that_it_names() {
        let faults = |rect| {
            let illegal = Move::new(Operation::Invert, rect);
            let pictures = pictures(&generate(8, 1).unwrap(), &[illegal, illegal]);
            assert_eq!(pictures.len(), 1);
            pictures[0].marks[1..]
                .iter()
                .copied()
                .map(rect_of)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            faults(Rect::new(6, -2, i32::MAX, 3)),
            [(MarkKind::Fault, Rect::new(6, 0, 1, 1))]
        );
        assert_eq!(faults(Rect::new(6, i32::MIN, i32::MAX, -5)), []);
        assert_eq!(faults(Rect::new(8, 0, 1, 1)), []);
    }
}
