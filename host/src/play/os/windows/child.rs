//! A worker's side: it gets ready, says so, and waits on stdin for its game's files.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::io::{FromRawHandle, IntoRawHandle, RawHandle};
use std::process::{self, Command};
use std::thread;

use libloading::os::windows::{LOAD_LIBRARY_SEARCH_SYSTEM32, Library};
use windows_sys::Win32::Foundation::STATUS_STACK_OVERFLOW;
use windows_sys::Win32::System::Console::{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};
use windows_sys::Win32::System::Diagnostics::Debug::{
    AddVectoredExceptionHandler, EXCEPTION_CONTINUE_SEARCH, EXCEPTION_EXECUTE_HANDLER,
    EXCEPTION_POINTERS, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX,
    SetErrorMode, SetUnhandledExceptionFilter,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

use super::check;
use crate::play::os::Work;

/// The handles that the host has put into the worker, with 0 for none: the job, then a plugin's
/// journal or a program's stdin and stdout.
pub type Order = [[u8; size_of::<usize>()]; 3];

/// What a solver has on Linux and macOS. The main thread has only 1 MiB.
const STACK: usize = 8 << 20;

pub fn serve(work: Work) -> io::Result<()> {
    // SAFETY: the call takes no pointer. Programs inherit the mode, so none waits in a dialog.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX)
    };
    // SAFETY: both handlers have the right types, and are never unloaded.
    unsafe {
        SetUnhandledExceptionFilter(Some(end_at_once));
        AddVectoredExceptionHandler(1, Some(end_if_out_of_stack));
    }
    for runtime in ["msvcrt.dll", "ucrtbase.dll"] {
        unbuffer_stdout(runtime);
    }
    let player = thread::Builder::new()
        .name("solver".into())
        .stack_size(STACK);
    let player = player.spawn(move || -> io::Result<()> {
        let (job, journal) = await_order()?;
        work(job, journal);
        // This lets a plugin with a C library of its own flush it. If a destructor then hangs,
        // the host has already read that the game is over.
        process::exit(0)
    });
    player?.join().map_err(|_| io::ErrorKind::Other)?
}

/// Ends a crashed worker with the exception's number, before any debugger or reporter is started.
extern "system" fn end_at_once(_: *const EXCEPTION_POINTERS) -> i32 {
    EXCEPTION_EXECUTE_HANDLER
}

/// Too little stack may be left to get as far as [`end_at_once`].
unsafe extern "system" fn end_if_out_of_stack(exception: *mut EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes valid pointers.
    unsafe {
        if (*(*exception).ExceptionRecord).ExceptionCode == STATUS_STACK_OVERFLOW {
            TerminateProcess(GetCurrentProcess(), STATUS_STACK_OVERFLOW as u32);
        }
    }
    EXCEPTION_CONTINUE_SEARCH
}

/// Puts the standard streams in place, and returns the job and any journal.
fn await_order() -> io::Result<(File, Option<File>)> {
    io::stdout().write_all(b"\n")?;
    let mut order = Order::default();
    io::stdin().read_exact(order.as_flattened_mut())?;
    let files = order.map(usize::from_ne_bytes).map(|handle| {
        // SAFETY: the host made this handle for this process, and nothing here owns it yet.
        (handle != 0).then(|| unsafe { File::from_raw_handle(handle as RawHandle) })
    });
    match files {
        [Some(job), journal, None] => Ok((job, journal)),
        [Some(job), Some(input), Some(output)] => {
            for (stream, file) in [(STD_INPUT_HANDLE, input), (STD_OUTPUT_HANDLE, output)] {
                // SAFETY: the handle stays open for the rest of the process's life.
                check(unsafe { SetStdHandle(stream, file.into_raw_handle()) })?;
            }
            Ok((job, None))
        }
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}

/// What a plugin printed before it crashed is the part of its log that matters, and these C
/// libraries cannot buffer by lines.
fn unbuffer_stdout(runtime: &str) -> Option<()> {
    type Stream = *mut c_void;
    type SetBuffer = unsafe extern "C" fn(Stream, *mut c_void, c_int, usize) -> c_int;
    const UNBUFFERED: c_int = 4;
    const BINARY: c_int = 0x8000;
    /// The older library's `FILE`, of which it has an array.
    #[repr(C)]
    struct OldStream(usize, c_int, usize, [c_int; 4], usize);

    // SAFETY: these are the system's own libraries, which give these symbols these types, and
    // which stay loaded. Nothing has used their stdout yet.
    unsafe {
        let library = Library::load_with_flags(runtime, LOAD_LIBRARY_SEARCH_SYSTEM32).ok()?;
        let library = std::mem::ManuallyDrop::new(library);
        let stdout: Stream = match library.get::<extern "C" fn(u32) -> Stream>(b"__acrt_iob_func") {
            Ok(stream) => stream(1),
            Err(_) => {
                let streams = library.get::<extern "C" fn() -> *mut OldStream>(b"__iob_func");
                streams.ok()?().add(1).cast()
            }
        };
        library.get::<SetBuffer>(b"setvbuf").ok()?(stdout, std::ptr::null_mut(), UNBUFFERED, 0);
        library
            .get::<extern "C" fn(c_int, c_int) -> c_int>(b"_setmode")
            .ok()?(1, BINARY);
    }
    Some(())
}

/// Returns only if the program cannot be started. No process can turn into another here, so the
/// worker waits, and ends as the program did.
pub fn become_program(mut program: Command) -> io::Error {
    match program.status() {
        Ok(status) => process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
