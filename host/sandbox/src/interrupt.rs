//! Ctrl-C and SIGTERM, turned into a flag that long work checks. If the host does not then stop by
//! itself, it is made to exit.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, Once, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::system::load;

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Signals within this time of the first count as the same request. `timeout` and schedulers send
/// one request twice: to the process and to its group.
const DUPLICATE_WINDOW: Duration = Duration::from_millis(500);

/// How often the watching thread checks for a signal.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// How long the host has to stop by itself, not counting time spent waiting for a core.
const GRACE: Duration = Duration::from_millis(600);
/// The most time spent waiting for a core that is added to [`GRACE`].
const MAX_QUEUED: Duration = Duration::from_secs(5);

static GUARDS: AtomicUsize = AtomicUsize::new(0);
static TEMPORARY_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

static HAS_RESUMED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static RESUMPTIONS: Mutex<usize> = Mutex::new(0);

/// Starts to handle SIGINT and SIGTERM. The first signal sets the flag that [`requested`] reads.
/// The process exits on a second one, or if it has not stopped by itself within about a second.
pub fn watch() {
    const CATCHABLE: &str = "this signal can be caught";
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let exit_on_signal = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, 128 + signal, exit_on_signal.clone())
                .and_then(|_| flag::register_usize(signal, SIGNAL.clone(), signal as usize))
                .expect(CATCHABLE);
        }
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGCONT, HAS_RESUMED.clone()).expect(CATCHABLE);
        // Without this thread a signal only ever sets the flag.
        let _ = thread::Builder::new().spawn(move || exit_after_grace(&exit_on_signal));
    });
}

/// Waits for a signal, and exits the process if it is still running after the grace period. That
/// does no more harm than being killed would.
fn exit_after_grace(exit_on_signal: &AtomicBool) {
    let status = loop {
        match exit_status() {
            Some(status) => break status,
            None => thread::sleep(POLL_INTERVAL),
        }
    };
    let noticed = Instant::now();
    let mut since = noticed;
    let mut queued = load::host_queued();
    let mut allowed = Duration::ZERO;
    while since.elapsed() < GRACE + allowed.min(MAX_QUEUED) {
        thread::sleep(POLL_INTERVAL / 2);
        exit_on_signal.store(noticed.elapsed() > DUPLICATE_WINDOW, Ordering::Relaxed);
        let before = std::mem::replace(&mut queued, load::host_queued());
        allowed += queued.saturating_sub(before);
        if GUARDS.load(Ordering::Relaxed) > 0 {
            since = Instant::now();
            allowed = Duration::ZERO;
        }
    }
    for folder in &*TEMPORARY_FOLDERS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
    {
        let _ = fs::remove_dir_all(folder);
    }
    signal_hook::low_level::exit(status.into());
}

/// Registers a temporary folder to be removed if the process is made to exit after a signal.
pub fn remove_if_cut_off(folder: &Path) {
    let mut folders = TEMPORARY_FOLDERS
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    folders.retain(|folder| folder.exists());
    folders.push(folder.to_owned());
}

/// A guard that suspends the forced exit after a signal. While one exists, only a second signal
/// makes the process exit.
pub struct ForcedExitGuard(());

impl ForcedExitGuard {
    /// Takes a guard, for work that would leave something running elsewhere if it were cut short.
    pub fn begin() -> Self {
        GUARDS.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for ForcedExitGuard {
    fn drop(&mut self) {
        GUARDS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// A count that grows whenever the host has been suspended, as by Ctrl-Z, and resumed.
pub fn resumptions() -> usize {
    let mut count = RESUMPTIONS.lock().unwrap_or_else(PoisonError::into_inner);
    *count += usize::from(HAS_RESUMED.swap(false, Ordering::Relaxed));
    *count
}

/// Whether the user has asked to stop.
pub fn requested() -> bool {
    exit_status().is_some()
}

/// The shell's exit status for the signal that has arrived, such as 130 for Ctrl-C. `None` if no
/// signal has.
pub fn exit_status() -> Option<u8> {
    match SIGNAL.load(Ordering::Relaxed) {
        0 => None,
        signal => Some(128 + signal as u8),
    }
}
