//! Loads a plugin and calls it through the ABI. This runs in a worker, or in the host only
//! for debugging.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::path::Path;
use std::time::{Duration, Instant};

use abi_stable::library::{AbiHeaderRef, LibraryError, ROOT_MODULE_LOADER_NAME};
use anyhow::{Context, Result, anyhow, bail};
use boardbench_games::grid::Rules;
use boardbench_plugin_api::View;
use boardbench_plugin_api::abi::{BoardbenchBoard, BoardbenchParam, MOVE_SYMBOL, MoveFunction};
use boardbench_plugin_api::export::ModuleRef;
use libloading::Library;

use super::assembly::AssemblyCaller;
use super::built_in;
use super::caller::{Caller, LoadedPlugin, TimedAnswer};
use super::job::{Code, Job};
use super::journal::MESSAGE_CAPACITY;
#[cfg(windows)]
use super::windows_loader::open_library;

/// The most that one call of a library can say in a game made of programs, in bytes with its NUL.
const MAX_SAID: usize = 64 << 10;

/// Loads a job's plugin for the rest of the process's life. `rules` is `None` in a game made of programs.
pub fn load(job: &Job, rules: Option<&'static dyn Rules>) -> Result<LoadedPlugin> {
    let native = |function| {
        let capacity = rules.map_or(MAX_SAID, |_| MESSAGE_CAPACITY);
        Box::new(NativeCaller::new(function, job, capacity))
    };
    let (caller, load_time): (Box<dyn Caller>, _) = match &job.code {
        Code::BuiltIn(name) => {
            let entry = built_in::ALL.iter().find(|entry| entry.name == name);
            let function = entry.context("no such built-in solver")?.move_v1;
            (native(function), Duration::ZERO)
        }
        Code::Library(path) => {
            let (function, time) = load_library(path)?;
            (native(function), time)
        }
        Code::Assembly(command) => {
            let caller = AssemblyCaller::start(job, command, rules)?;
            (Box::new(caller), Duration::ZERO)
        }
        Code::Program(_) => bail!("a program is not a plugin"),
    };
    Ok(LoadedPlugin { caller, load_time })
}

/// Returns the library's function, and the time that loading it took.
fn load_library(path: &Path) -> Result<(MoveFunction, Duration)> {
    // A plugin finds its data by paths from its own folder.
    if let Some(folder) = path.parent() {
        std::env::set_current_dir(folder).context("cannot enter its folder")?;
    }
    let started = Instant::now();
    // SAFETY: the library's constructors may do anything, which is what a worker is for.
    let library = unsafe { open_library(path) }.map_err(|error| {
        // The path is that of the run's private copy, which means nothing to the user.
        anyhow!(
            error
                .to_string()
                .replace(&format!("{}: ", path.display()), "")
        )
    })?;
    let library: &'static Library = Box::leak(Box::new(library));
    // A Rust plugin also describes its types. One in C has only its version, checked by now.
    // SAFETY: abi_stable gives this symbol this type, and checks the header's magic first.
    if let Ok(header) = unsafe { library.get::<AbiHeaderRef>(ROOT_MODULE_LOADER_NAME.as_bytes()) } {
        let checked = header
            .upgrade()
            .and_then(|header| header.init_root_module::<ModuleRef>());
        checked.map_err(explain)?;
    }
    // SAFETY: the ABI gives this symbol this type, and the library is never unloaded.
    let function = unsafe { library.get::<MoveFunction>(MOVE_SYMBOL.as_bytes()) }?;
    // The layout check is on the clock, since it runs code from the library.
    Ok((*function, started.elapsed()))
}

/// Binds every symbol now, so that a missing one is a load error and not a crash in mid-play.
///
/// # Safety
///
/// This runs the library's constructors.
#[cfg(unix)]
unsafe fn open_library(path: &Path) -> Result<Library, libloading::Error> {
    use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
    // SAFETY: the caller accepts the constructors.
    unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
}

/// The error for a Rust plugin whose types do not match the host's.
fn explain(error: LibraryError) -> anyhow::Error {
    match error {
        LibraryError::IncompatibleVersionNumber {
            expected_version,
            actual_version,
            ..
        } => {
            anyhow!("built with plugin API {actual_version}, but this host has {expected_version}")
        }
        LibraryError::AbiInstability(_) => {
            // The full comparison is long, so it goes to the log.
            eprintln!("{error}");
            anyhow!(
                "the layout of its ABI types is not this host's; rebuild it with the plugin API"
            )
        }
        other => anyhow!("{}", other.to_string().trim()),
    }
}

/// Calls a library's function, and owns the memory that the ABI's board points to.
struct NativeCaller {
    function: MoveFunction,
    game: CString,
    seed: u64,
    params: Vec<BoardbenchParam>,
    _param_texts: Vec<[CString; 2]>,
    message: Vec<u8>,
}

impl NativeCaller {
    fn new(function: MoveFunction, job: &Job, message_capacity: usize) -> Self {
        // These came from the command line, which cannot carry a NUL.
        let c_text = |text: &String| CString::new(text.as_str()).unwrap_or_default();
        let texts: Vec<_> = job
            .params
            .iter()
            .map(|(key, value)| [key, value].map(c_text))
            .collect();
        let param = |[key, value]: &[CString; 2]| BoardbenchParam {
            key: key.as_ptr(),
            value: value.as_ptr(),
        };
        Self {
            function,
            game: c_text(&job.game),
            seed: job.seed,
            params: texts.iter().map(param).collect(),
            _param_texts: texts,
            message: vec![0; message_capacity],
        }
    }
}

impl Caller for NativeCaller {
    fn call(&mut self, view: View<'_>, moves_made: usize, left: Duration) -> TimedAnswer {
        self.message[0] = 0;
        let board = BoardbenchBoard {
            game: self.game.as_ptr(),
            cells: view.cells.as_ptr().cast(),
            numbers: view.numbers.as_ptr(),
            params: self.params.as_ptr(),
            message: self.message.as_mut_ptr().cast(),
            reserved: std::ptr::null(),
            time_left_ns: left.as_nanos() as u64,
            seed: self.seed,
            width: view.width as u32,
            height: view.height as u32,
            number_count: view.numbers.len() as u32,
            param_count: self.params.len() as u32,
            message_capacity: self.message.len() as u32,
            moves_made: moves_made as u32,
        };
        let started = Instant::now();
        // SAFETY: every pointer outlives the call. A plugin that misuses them harms only this
        // process, and any bits that it returns are a valid `BoardbenchMove`.
        let answer = unsafe { (self.function)(&raw const board) };
        TimedAnswer {
            answer,
            time: started.elapsed(),
        }
    }

    fn message(&self) -> &[u8] {
        self.message
            .split(|&byte| byte == 0)
            .next()
            .unwrap_or_default()
    }
}
