//! The frozen ABI between the host and a plugin; `include/boardbench.h` is generated from it.
//!
//! No field may be added, moved or renamed: abi_stable would reject every existing plugin. The
//! ABI grows by new optional symbols and through [`BoardbenchBoard::reserved`]. The types hold
//! only integers and pointers that the host owns, so any bits from a plugin are safe to read.

use std::ffi::{c_char, c_void};

use abi_stable::StableAbi;

/// The version of this ABI.
pub const BOARDBENCH_ABI_VERSION: u32 = 1;

/// Action: make the move in `operation` and `arguments`.
pub const BOARDBENCH_PLAY: i32 = 1;
/// Action: the answer is complete. For games that do not end by themselves.
pub const BOARDBENCH_FINISH: i32 = 2;
/// Action: stop without an answer. The board's `message` may say why.
pub const BOARDBENCH_GIVE_UP: i32 = 3;
/// Action: the solver caught a panic or an exception, which counts as a crash. The board's
/// `message` may hold its text.
pub const BOARDBENCH_PANIC: i32 = 4;
/// Action, in a game made of programs: send the NUL-ended text in the board's `message` at once, as
/// it is. A long answer takes several calls.
pub const BOARDBENCH_SAY: i32 = 5;
/// Action, in a game made of programs: add exactly one more line of input to the board's `cells`,
/// waiting for it if need be. At the input's end `cells` stays as it is.
pub const BOARDBENCH_LISTEN: i32 = 6;

/// Describes a plugin, which exports it as the constant `boardbench_plugin`. The host reads it
/// from the library's file without running any code, so it must be a compile-time constant.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct BoardbenchPlugin {
    /// `BOARDBENCH_ABI_VERSION`. It comes first in every version of the ABI.
    pub abi_version: u32,
    /// The solver's name in UTF-8, padded with NUL.
    pub name: [c_char; 64],
    /// The name of the game that it plays, padded with NUL.
    pub game: [c_char; 32],
}

/// One `--param KEY=VALUE`.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct BoardbenchParam {
    /// UTF-8, ended by NUL.
    pub key: *const c_char,
    /// UTF-8, ended by NUL.
    pub value: *const c_char,
}

/// The position that a solver is asked to move in. The host owns it and all that it points to,
/// and every pointer is valid only until the call returns.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct BoardbenchBoard {
    /// The game's name, ended by NUL.
    pub game: *const c_char,
    /// `width * height` characters, row by row, as in a board file. No NUL follows them.
    /// In a game made of programs: the input so far, `width` bytes and then a NUL.
    pub cells: *const c_char,
    /// The game's `number_count` integers.
    pub numbers: *const i64,
    /// The user's `param_count` parameters.
    pub params: *const BoardbenchParam,
    /// `message_capacity` writable bytes, for a NUL-ended reason to give up, or text to say.
    pub message: *mut c_char,
    /// NULL in this version. A later host may point it at more data.
    pub reserved: *const c_void,
    /// What is left of the board's time limit as this call starts, in nanoseconds.
    pub time_left_ns: u64,
    /// A seed for the solver's random numbers, the same throughout a game.
    pub seed: u64,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// The length of `numbers`.
    pub number_count: u32,
    /// The length of `params`.
    pub param_count: u32,
    /// The length of `message`.
    pub message_capacity: u32,
    /// How many calls came before this one: 0 in a game's first call.
    pub moves_made: u32,
}

/// A solver's answer to one call.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, StableAbi)]
pub struct BoardbenchMove {
    /// One of the actions, such as `BOARDBENCH_PLAY`.
    pub action: i32,
    /// The kind of move, as the game defines it.
    pub operation: i32,
    /// The move's integers, as the game defines them. Those it does not use are ignored.
    pub arguments: [i32; 6],
}

/// The type of `boardbench_move_v1`, a plugin's one function.
pub type MoveFunction = unsafe extern "C" fn(board: *const BoardbenchBoard) -> BoardbenchMove;

/// The symbol of a plugin's [`BoardbenchPlugin`].
pub const PLUGIN_SYMBOL: &str = "boardbench_plugin";
/// The symbol of a plugin's [`MoveFunction`].
pub const MOVE_SYMBOL: &str = "boardbench_move_v1";

impl BoardbenchPlugin {
    /// Describes a plugin of this ABI version.
    ///
    /// # Panics
    ///
    /// If the name is longer than 63 bytes or the game than 31; in a constant, at compile time.
    pub const fn new(name: &str, game: &str) -> Self {
        Self {
            abi_version: BOARDBENCH_ABI_VERSION,
            name: padded(name),
            game: padded(game),
        }
    }
}

const fn padded<const N: usize>(text: &str) -> [c_char; N] {
    assert!(text.len() < N, "the name is too long for the ABI");
    let mut field = [0; N];
    let mut index = 0;
    while index < text.len() {
        field[index] = text.as_bytes()[index] as c_char;
        index += 1;
    }
    field
}
