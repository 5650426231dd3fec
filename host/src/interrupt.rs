//! Ctrl-C and SIGTERM, turned into a flag that long work checks.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on the first signal only sets the flag; a second one ends the process.
pub fn watch() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let seen = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, 128 + signal, seen.clone())
                .and_then(|_| flag::register(signal, seen.clone()))
                .and_then(|_| flag::register_usize(signal, SIGNAL.clone(), signal as usize))
                .expect("every platform lets these two signals be caught");
        }
    });
}

/// Whether the user has asked to stop.
pub fn requested() -> bool {
    exit_status().is_some()
}

/// The shell's exit status for the signal that arrived: 130 for Ctrl-C.
pub fn exit_status() -> Option<u8> {
    match SIGNAL.load(Ordering::Relaxed) {
        0 => None,
        signal => Some(128 + signal as u8),
    }
}
