//! The start of a new process on Windows: it sets itself up, reports that, and reads the handles of
//! its files from stdin.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::io::{FromRawHandle, RawHandle};
use std::process;
use std::thread;

use libloading::os::windows::{LOAD_LIBRARY_SEARCH_SYSTEM32, Library};
use windows_sys::Win32::Foundation::STATUS_STACK_OVERFLOW;
use windows_sys::Win32::System::Diagnostics::Debug::{
    AddVectoredExceptionHandler, EXCEPTION_CONTINUE_SEARCH, EXCEPTION_EXECUTE_HANDLER,
    EXCEPTION_POINTERS, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX,
    SetErrorMode, SetUnhandledExceptionFilter,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

use crate::child::{self, Function};

/// The stack size for a call, as on Linux and macOS. The main thread has only 1 MiB.
const STACK: usize = 8 << 20;

pub fn serve(function: Function) -> io::Result<()> {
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
    let runner = thread::Builder::new().name("call".into()).stack_size(STACK);
    let runner = runner.spawn(move || -> io::Result<()> {
        child::run(await_files()?, function, || Ok(()));
        // This lets a DLL with a C library of its own flush it. If a destructor then hangs, the
        // host ends the process.
        process::exit(0)
    });
    runner?.join().map_err(|_| io::ErrorKind::Other)?
}

/// Ends a crashed process with the exception's number, before any debugger or reporter is started.
extern "system" fn end_at_once(_: *const EXCEPTION_POINTERS) -> i32 {
    EXCEPTION_EXECUTE_HANDLER
}

/// Ends the process on a stack overflow, after which too little stack may be left to reach
/// [`end_at_once`].
unsafe extern "system" fn end_if_out_of_stack(exception: *mut EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes valid pointers.
    unsafe {
        if (*(*exception).ExceptionRecord).ExceptionCode == STATUS_STACK_OVERFLOW {
            TerminateProcess(GetCurrentProcess(), STATUS_STACK_OVERFLOW as u32);
        }
    }
    EXCEPTION_CONTINUE_SEARCH
}

/// Tells the host that this process is ready, and returns the files that the host then duplicates
/// into it. Their handles' numbers come on stdin.
fn await_files() -> io::Result<Vec<File>> {
    io::stdout().write_all(b"\n")?;
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let handles: Vec<usize> = postcard::from_bytes(&bytes).map_err(io::Error::other)?;
    // SAFETY: the host made this handle for this process, and nothing here owns it yet.
    let own = |handle| unsafe { File::from_raw_handle(handle as RawHandle) };
    Ok(handles.into_iter().map(own).collect())
}

/// Makes a C runtime's stdout unbuffered and binary, so that what a call printed before a crash
/// reaches its log. These runtimes cannot buffer by lines.
fn unbuffer_stdout(runtime: &str) -> Option<()> {
    type Stream = *mut c_void;
    type SetBuffer = unsafe extern "C" fn(Stream, *mut c_void, c_int, usize) -> c_int;
    const UNBUFFERED: c_int = 4;
    const BINARY: c_int = 0x8000;
    /// The layout of `FILE` in `msvcrt.dll`, which keeps the standard streams in an array.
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
