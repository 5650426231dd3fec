//! The code behind the export macros: the shims from the ABI to a [`Solver`] and a [`TextSolver`],
//! and the module whose layout abi_stable checks. Only the macros and the host use it.
#![allow(unsafe_code, missing_docs)]

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use abi_stable::library::RootModule;
use abi_stable::sabi_types::VersionStrings;
use abi_stable::{StableAbi, declare_root_module_statics, package_version_strings};
pub use abi_stable::{library, prefix_type};

use crate::abi::{
    BOARDBENCH_FINISH, BOARDBENCH_GIVE_UP, BOARDBENCH_LISTEN, BOARDBENCH_PANIC, BOARDBENCH_PLAY,
    BOARDBENCH_SAY, BoardbenchBoard, BoardbenchMove, BoardbenchPlugin, MoveFunction,
};
use crate::text::{Conversation, Request, TextSolver};
use crate::{Action, Game, Setup, Solver, Turn, View};

/// Exports a [`Solver`] from a `cdylib`. See [the crate's example](crate).
#[macro_export]
macro_rules! export_solver {
    ($solver:ty) => {
        $crate::export_entry!($crate::entry!($solver));
    };
}

/// Exports a [`TextSolver`] from a `cdylib`. See [the example](crate::text).
#[macro_export]
macro_rules! export_text_solver {
    ($solver:ty) => {
        $crate::export_entry!($crate::export::Entry::of_text_solver::<$solver>());
    };
}

/// Exports an [`Entry`] under the symbols that the host looks for in a plugin.
#[doc(hidden)]
#[macro_export]
macro_rules! export_entry {
    ($entry:expr) => {
        #[allow(unsafe_code, non_upper_case_globals)]
        const _: () = {
            use $crate::abi::{BoardbenchBoard, BoardbenchMove, BoardbenchPlugin};
            use $crate::export::library::{self, CheckTypeLayout, LibHeader, RootModuleResult};
            use $crate::export::{Module, ModuleRef, prefix_type::PrefixTypeTrait};

            const BOARDBENCH_ENTRY: $crate::export::Entry = $entry;

            #[unsafe(no_mangle)]
            static boardbench_plugin: BoardbenchPlugin = BOARDBENCH_ENTRY.describe();

            #[unsafe(no_mangle)]
            unsafe extern "C" fn boardbench_move_v1(
                board: *const BoardbenchBoard,
            ) -> BoardbenchMove {
                // SAFETY: the host's promise about the board is passed on.
                unsafe { (BOARDBENCH_ENTRY.move_v1)(board) }
            }

            extern "C" fn boardbench_module() -> RootModuleResult {
                library::__call_root_module_loader(|| {
                    let module = Module {
                        plugin: boardbench_plugin,
                        move_v1: boardbench_move_v1,
                    };
                    module.leak_into_prefix()
                })
            }

            // abi_stable's own attribute would need each plugin to depend on abi_stable.
            #[unsafe(export_name = "_1as_0lib_1header_0root_bmodule_bloader")]
            // SAFETY: `boardbench_module` returns a `ModuleRef`.
            static BOARDBENCH_HEADER: LibHeader = unsafe {
                LibHeader::from_constructor::<ModuleRef>(boardbench_module, CheckTypeLayout::Yes)
            };
        };
    };
}

/// Makes the [`Entry`] of a [`Solver`] without exporting any symbol, for a solver built into the host.
#[doc(hidden)]
#[macro_export]
macro_rules! entry {
    ($solver:ty) => {{
        static BOARDBENCH_SHIM: $crate::export::Shim<$solver> = $crate::export::Shim::new();

        #[allow(unsafe_code)]
        unsafe extern "C" fn boardbench_call(
            board: *const $crate::abi::BoardbenchBoard,
        ) -> $crate::abi::BoardbenchMove {
            // SAFETY: the host passes a board that is valid, with all it points to, for the call.
            unsafe { BOARDBENCH_SHIM.call(&*board) }
        }

        $crate::export::Entry {
            name: <$solver as $crate::Solver>::NAME,
            game: <<$solver as $crate::Solver>::Game as $crate::Game>::NAME,
            move_v1: boardbench_call,
        }
    }};
}

/// A solver as the host calls it: its name, its game's name and its move function.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub name: &'static str,
    pub game: &'static str,
    pub move_v1: MoveFunction,
}

impl Entry {
    /// The entry of a [`TextSolver`].
    pub const fn of_text_solver<S: TextSolver>() -> Self {
        Self {
            name: S::NAME,
            game: S::GAME,
            move_v1: text_solver_move::<S>,
        }
    }

    /// The descriptor that a plugin exports as `boardbench_plugin`.
    pub const fn describe(&self) -> BoardbenchPlugin {
        BoardbenchPlugin::new(self.name, self.game)
    }
}

/// abi_stable's root module. It mentions every type of the ABI, so checking its layout checks them
/// all. Its fields are frozen, as theirs are.
#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = ModuleRef)))]
pub struct Module {
    pub plugin: BoardbenchPlugin,
    #[sabi(last_prefix_field)]
    pub move_v1: unsafe extern "C" fn(*const BoardbenchBoard) -> BoardbenchMove,
}

impl RootModule for ModuleRef {
    declare_root_module_statics! {ModuleRef}
    const BASE_NAME: &'static str = "boardbench_plugin";
    const NAME: &'static str = "boardbench plugin";
    const VERSION_STRINGS: VersionStrings = package_version_strings!();
}

type BoardOf<S> = <<S as Solver>::Game as Game>::Board;

/// Adapts a [`Solver`] to the ABI, and keeps the solver and its parsed board between calls.
pub struct Shim<S: Solver>(Mutex<Option<(S, BoardOf<S>)>>);

impl<S: Solver> Shim<S> {
    /// A shim with no solver yet. The solver is created in a game's first call.
    #[expect(clippy::new_without_default, reason = "only built in a static")]
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// Asks the solver for its next move. A panic is caught and reported as `BOARDBENCH_PANIC`,
    /// since unwinding into the host would abort the process.
    ///
    /// # Safety
    ///
    /// The board's pointers must be as [`BoardbenchBoard`] describes them.
    pub unsafe fn call(&self, raw: &BoardbenchBoard) -> BoardbenchMove {
        // SAFETY: the caller's promise is passed on.
        let answer = catch_unwind(AssertUnwindSafe(|| unsafe { self.ask(raw) }));
        let (action, message) = match answer {
            Ok(Ok(answer)) => return answer,
            Ok(Err(reason)) => (BOARDBENCH_GIVE_UP, reason),
            Err(panic) => (BOARDBENCH_PANIC, panic_text(&*panic).to_owned()),
        };
        // SAFETY: the caller's promise is passed on.
        unsafe { write_message(raw, truncate_message(raw, &message)) };
        BoardbenchMove {
            action,
            ..BoardbenchMove::default()
        }
    }

    /// Returns the solver's next move, or its reason for giving up.
    ///
    /// # Safety
    ///
    /// The board's pointers must be as [`BoardbenchBoard`] describes them.
    unsafe fn ask(&self, raw: &BoardbenchBoard) -> Result<BoardbenchMove, String> {
        let time_left = Duration::from_nanos(raw.time_left_ns);
        let turn = Turn::new(raw.moves_made as usize, time_left);
        // SAFETY: the caller's promise is passed on.
        let read_board = || S::Game::board(unsafe { view(raw) }).map_err(|error| error.to_string());

        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (solver, board) = match &mut *state {
            Some((solver, board)) if raw.moves_made > 0 => {
                if S::Game::MOVES_CHANGE_BOARD {
                    *board = read_board()?;
                }
                (solver, &*board)
            }
            state => {
                // SAFETY: the caller's promise is passed on.
                let solver = S::new(&unsafe { setup(raw) }).map_err(|error| error.to_string())?;
                let (solver, board) = state.insert((solver, read_board()?));
                (solver, &*board)
            }
        };
        let (action, step) = match solver.next_move(board, &turn) {
            Action::Play(played) => (BOARDBENCH_PLAY, S::Game::encode(played)),
            Action::Finish => (BOARDBENCH_FINISH, crate::Step::default()),
            Action::GiveUp(reason) => return Err(reason),
        };
        Ok(BoardbenchMove {
            action,
            operation: step.operation,
            arguments: step.arguments,
        })
    }
}

/// The move function of a [`TextSolver`]: runs it until it has output, needs input or ends.
///
/// # Safety
///
/// `board` must point to a board whose pointers are as [`BoardbenchBoard`] describes them.
unsafe extern "C" fn text_solver_move<S: TextSolver>(
    board: *const BoardbenchBoard,
) -> BoardbenchMove {
    // The host makes all its calls on one thread, so a solver need not be `Send`.
    thread_local! {
        static CONVERSATION: RefCell<Option<Conversation>> = const { RefCell::new(None) };
    }
    // SAFETY: the host passes a board that is valid, with all it points to, for the call.
    let raw = unsafe { &*board };
    // SAFETY: the host's promise is passed on.
    let input = unsafe { view(raw) }.cells;
    let ask = |current: &mut Option<Conversation>| {
        let turn = Turn::new(
            raw.moves_made as usize,
            Duration::from_nanos(raw.time_left_ns),
        );
        let conversation = match current {
            Some(conversation) if raw.moves_made > 0 => conversation,
            // SAFETY: the host's promise is passed on.
            _ => current.insert(Conversation::new::<S>(unsafe { setup(raw) })),
        };
        conversation.next(input, turn, raw.message_capacity.saturating_sub(1) as usize)
    };
    let (action, message) = match catch_unwind(|| CONVERSATION.with_borrow_mut(ask)) {
        Ok(Request::Say(chunk)) => (BOARDBENCH_SAY, chunk),
        Ok(Request::Listen) => (BOARDBENCH_LISTEN, Vec::new()),
        Ok(Request::Finish) => (BOARDBENCH_FINISH, Vec::new()),
        Ok(Request::GiveUp(reason)) => (BOARDBENCH_GIVE_UP, truncate_message(raw, &reason).into()),
        Err(panic) => (
            BOARDBENCH_PANIC,
            truncate_message(raw, panic_text(&*panic)).into(),
        ),
    };
    // SAFETY: the host's promise is passed on.
    unsafe { write_message(raw, &message) };
    BoardbenchMove {
        action,
        ..BoardbenchMove::default()
    }
}

/// Like [`std::slice::from_raw_parts`], but `start` may be null if `length` is 0.
///
/// # Safety
///
/// Unless `length` is 0, `start` must point to `length` values that outlive `'a`.
unsafe fn slice<'a, T>(start: *const T, length: usize) -> &'a [T] {
    if length == 0 {
        return &[];
    }
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts(start, length) }
}

/// Borrows the board's cells and numbers.
///
/// # Safety
///
/// The board's pointers must be as [`BoardbenchBoard`] describes them.
unsafe fn view(raw: &BoardbenchBoard) -> View<'_> {
    let width = raw.width as usize;
    let height = raw.height as usize;
    View {
        width,
        height,
        // SAFETY: the ABI gives `width * height` cells.
        cells: unsafe { slice(raw.cells.cast(), width * height) },
        // SAFETY: the ABI gives `number_count` numbers.
        numbers: unsafe { slice(raw.numbers, raw.number_count as usize) },
    }
}

/// Copies the board's seed and parameters into a [`Setup`].
///
/// # Safety
///
/// The board's pointers must be as [`BoardbenchBoard`] describes them.
unsafe fn setup(raw: &BoardbenchBoard) -> Setup {
    // SAFETY: the ABI ends each key and value with NUL.
    let text = |start: *const c_char| unsafe { CStr::from_ptr(start) }.to_string_lossy();
    // SAFETY: the ABI gives `param_count` parameters.
    let params = unsafe { slice(raw.params, raw.param_count as usize) };
    params.iter().fold(Setup::new(raw.seed), |setup, param| {
        setup.with_param(text(param.key), text(param.value))
    })
}

/// Shortens `reason`, at a character boundary, so that it fits the board's message buffer.
fn truncate_message<'a>(raw: &BoardbenchBoard, reason: &'a str) -> &'a [u8] {
    let capacity = raw.message_capacity.saturating_sub(1) as usize;
    &reason.as_bytes()[..reason.floor_char_boundary(capacity)]
}

/// Copies as much of `message` as fits into the board's message buffer, followed by a NUL.
///
/// # Safety
///
/// The board's pointers must be as [`BoardbenchBoard`] describes them.
unsafe fn write_message(raw: &BoardbenchBoard, message: &[u8]) {
    let Some(capacity) = (raw.message_capacity as usize).checked_sub(1) else {
        return;
    };
    let length = message.len().min(capacity);
    // SAFETY: the ABI gives `message_capacity` writable bytes, and `length` is below that.
    unsafe {
        raw.message.copy_from(message.as_ptr().cast(), length);
        raw.message.add(length).write(0);
    }
}

fn panic_text(panic: &(dyn Any + Send)) -> &str {
    let literal = panic.downcast_ref::<&str>().copied();
    literal
        .or_else(|| panic.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("a panic without a message")
}
