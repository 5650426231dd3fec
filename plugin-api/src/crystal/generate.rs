//! The contest's generator, bit for bit.

use sha1::{Digest, Sha1};

use super::Board;
use super::board::check_sides;
use crate::BoardError;

/// The board that the official tester makes for a seed from 1 to 2⁶³ − 1. A `size` replaces the
/// number of rows and columns that the seed would give.
pub fn generate(size: Option<usize>, seed: u64) -> Result<Board, BoardError> {
    if !(1..=i64::MAX as u64).contains(&seed) {
        return Err(BoardError::new(format!(
            "a crystal seed is from 1 to {}, not {seed}",
            i64::MAX
        )));
    }
    let example_size = match seed {
        1 => Some(10),
        2 => Some(55),
        3 => Some(100),
        _ => None,
    };
    let limits = (seed == 1).then_some([3, 3]);
    let mut random = Sha1Prng::new(seed);
    random_board(size.or(example_size), limits, || random.next_bits())
}

/// Generates a board with the contest's distribution. `random` must return uniformly random words.
pub fn generate_from(
    size: Option<usize>,
    mut random: impl FnMut() -> u64,
) -> Result<Board, BoardError> {
    random_board(size, None, || (random() >> 33) as u32)
}

/// Generates a board from `bits`, which returns 31 random bits a call. `size` and `limits` (of
/// mirrors and obstacles) override the random values, which are still drawn, as in the tester.
fn random_board(
    size: Option<usize>,
    limits: Option<[u32; 2]>,
    mut bits: impl FnMut() -> u32,
) -> Result<Board, BoardError> {
    let mut below = |bound| next_int(bound, &mut bits);
    let [height, width] = [below(91), below(91)].map(|side| size.unwrap_or(side as usize + 10));
    check_sides(height, width)?;
    let obstacle_share = below(11) + 5;
    let crystal_share = below(11) + 15;
    let random_cell = |_| match below(100) {
        roll if roll < crystal_share => b'1' + below(6) as u8,
        roll if roll < crystal_share + obstacle_share => b'X',
        _ => b'.',
    };
    let cells: Vec<u8> = (0..height * width).map(random_cell).collect();
    let crystals = cells.iter().filter(|cell| cell.is_ascii_digit()).count() as u32;
    let lantern = below(10) + 1;
    let mirror = below(28) + 3;
    let obstacle = below(19) + 2;
    let drawn_limits = [below(crystals / 8 + 1), below(crystals / 16 + 1)];
    let [mirrors, obstacles] = limits.unwrap_or(drawn_limits);
    let numbers = [lantern, mirror, obstacle, mirrors, obstacles].map(i64::from);
    Board::new(height, width, &cells, numbers)
}

/// Java's `Random.nextInt(bound)`.
fn next_int(bound: u32, bits: &mut impl FnMut() -> u32) -> u32 {
    if bound.is_power_of_two() {
        return ((u64::from(bound) * u64::from(bits())) >> 31) as u32;
    }
    loop {
        let drawn = bits();
        let value = drawn % bound;
        if drawn - value + (bound - 1) < 1 << 31 {
            return value;
        }
    }
}

/// Java's SHA1PRNG.
struct Sha1Prng {
    state: [u8; 20],
    block: [u8; 20],
    used: usize,
}

impl Sha1Prng {
    fn new(seed: u64) -> Self {
        Self {
            state: Sha1::digest(seed.to_le_bytes()).into(),
            block: [0; 20],
            used: 20,
        }
    }

    fn next_bits(&mut self) -> u32 {
        if self.used == self.block.len() {
            self.refill();
        }
        let bytes = std::array::from_fn(|index| self.block[self.used + index]);
        self.used += 4;
        u32::from_be_bytes(bytes) >> 1
    }

    fn refill(&mut self) {
        self.block = Sha1::digest(self.state).into();
        self.used = 0;
        let before = self.state;
        let mut carry = 1;
        for (state, block) in self.state.iter_mut().zip(self.block) {
            // Java's bytes are signed, so the carry can be negative.
            let sum = i32::from(*state as i8) + i32::from(block as i8) + carry;
            *state = sum as u8;
            carry = sum >> 8;
        }
        if self.state == before {
            self.state[0] = self.state[0].wrapping_add(1);
        }
    }
}
