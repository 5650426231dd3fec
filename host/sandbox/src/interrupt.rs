//! Ctrl-C and SIGTERM, turned into a flag that long work checks.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, Once, PoisonError};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// `timeout` and schedulers send one request as two signals, to the process and to its group.
const ECHO: Duration = Duration::from_millis(500);

static HAS_RESUMED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static RESUMPTIONS: Mutex<usize> = Mutex::new(0);

/// From now on the first signal only sets the flag; a later one ends the process.
pub fn watch() {
    const CATCHABLE: &str = "this signal can be caught";
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let is_impatient = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, 128 + signal, is_impatient.clone())
                .and_then(|_| flag::register_usize(signal, SIGNAL.clone(), signal as usize))
                .expect(CATCHABLE);
        }
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGCONT, HAS_RESUMED.clone()).expect(CATCHABLE);
        // Without this thread a second signal does no more than the first.
        let _ = thread::Builder::new().spawn(move || {
            while !requested() {
                thread::sleep(ECHO);
            }
            thread::sleep(ECHO);
            is_impatient.store(true, Ordering::Relaxed);
        });
    });
}

/// A number that grows whenever the host has been suspended, as by Ctrl-Z, and has gone on.
pub fn resumptions() -> usize {
    let mut count = RESUMPTIONS.lock().unwrap_or_else(PoisonError::into_inner);
    *count += usize::from(HAS_RESUMED.swap(false, Ordering::Relaxed));
    *count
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
