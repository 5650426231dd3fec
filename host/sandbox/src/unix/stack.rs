//! The stack of a keeper's children: how far it may grow, and where unwinding it stops.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Once;

use rustix::process::{Resource, getrlimit, setrlimit};

use super::kernel;

/// Lets a keeper's stack, and so its children's, grow to `bytes`. The system lays out a process's
/// memory by the limit that it starts with, so a keeper cannot do this for itself.
pub fn allow(keeper: &mut Command, bytes: u64) {
    let wanted = bytes.min(kernel::largest_stack());
    let mut limit = getrlimit(Resource::Stack);
    if let Some(hard) = limit.maximum.filter(|&hard| hard < wanted) {
        limit.maximum = None;
        if setrlimit(Resource::Stack, limit).is_err() {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| {
                log::warn!(
                    "a solver's stack cannot grow past this shell's hard limit of {} KiB; use a \
                     shell that has not run `ulimit -s`",
                    hard >> 10
                );
            });
            limit.maximum = Some(hard);
        }
    }
    limit.current = Some(wanted.min(limit.maximum.unwrap_or(u64::MAX)));
    // SAFETY: the closure makes one system call, and allocates nothing.
    unsafe { keeper.pre_exec(move || Ok(setrlimit(Resource::Stack, limit)?)) };
}

/// Calls `work` as if nothing had called it. A C++ exception that escapes a library then finds no
/// handler, so its own runtime prints its type and text. Rust's handler around `main` would catch
/// it, and could say nothing of it.
pub fn as_outermost(work: impl FnOnce()) {
    extern "C-unwind" fn call(work: &mut &mut dyn FnMut()) {
        work();
    }
    let mut work = Some(work);
    let mut once: &mut dyn FnMut() = &mut || work.take().into_iter().for_each(|work| work());
    outermost_frame(&mut once, call);
}

type Call = extern "C-unwind" fn(&mut &mut dyn FnMut());

// SAFETY: it keeps the C convention: it aligns the stack, and passes its first argument on.
#[cfg(target_arch = "x86_64")]
#[unsafe(naked)]
extern "C" fn outermost_frame(work: &mut &mut dyn FnMut(), call: Call) {
    std::arch::naked_asm!(
        ".cfi_startproc",
        ".cfi_undefined rip",
        "push rax",
        "call rsi",
        "pop rax",
        "ret",
        ".cfi_endproc",
    )
}

// SAFETY: it keeps the C convention: it saves the return address, and passes its first argument on.
#[cfg(target_arch = "aarch64")]
#[unsafe(naked)]
extern "C" fn outermost_frame(work: &mut &mut dyn FnMut(), call: Call) {
    std::arch::naked_asm!(
        ".cfi_startproc",
        ".cfi_undefined x30",
        "stp x29, x30, [sp, #-16]!",
        "blr x1",
        "ldp x29, x30, [sp], #16",
        "ret",
        ".cfi_endproc",
    )
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn outermost_frame(work: &mut &mut dyn FnMut(), call: Call) {
    call(work);
}
