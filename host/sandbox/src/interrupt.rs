//! Ctrl-C and SIGTERM, turned into a flag that long work checks. Work that does not is cut off.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, Once, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::system::load;

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// `timeout` and schedulers send one request as two signals, to the process and to its group.
const ECHO: Duration = Duration::from_millis(500);

/// How often the flag is looked at.
const GLANCE: Duration = Duration::from_millis(100);
/// How long the host has to stop by itself, apart from time for which it waits for a core.
const GRACE: Duration = Duration::from_millis(600);
/// How much of such waiting is allowed for.
const MOST_QUEUED: Duration = Duration::from_secs(5);

static REPRIEVES: AtomicUsize = AtomicUsize::new(0);
static TEMPORARY: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

static HAS_RESUMED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static RESUMPTIONS: Mutex<usize> = Mutex::new(0);

/// From now on the first signal sets the flag. The process is ended by a later one, or if it has
/// not ended itself within a second.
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
        // Without this thread a signal only ever sets the flag.
        let _ = thread::Builder::new().spawn(move || enforce(&is_impatient));
    });
}

/// Ends the process once it has had its time. To be cut off so is no worse than to be killed.
fn enforce(is_impatient: &AtomicBool) {
    let status = loop {
        match exit_status() {
            Some(status) => break status,
            None => thread::sleep(GLANCE),
        }
    };
    let noticed = Instant::now();
    let (mut since, mut queued, mut allowed) = (noticed, load::host_queued(), Duration::ZERO);
    while since.elapsed() < GRACE + allowed.min(MOST_QUEUED) {
        thread::sleep(GLANCE / 2);
        is_impatient.store(noticed.elapsed() > ECHO, Ordering::Relaxed);
        let before = std::mem::replace(&mut queued, load::host_queued());
        allowed += queued.saturating_sub(before);
        if REPRIEVES.load(Ordering::Relaxed) > 0 {
            (since, allowed) = (Instant::now(), Duration::ZERO);
        }
    }
    for folder in &*TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner) {
        let _ = fs::remove_dir_all(folder);
    }
    signal_hook::low_level::exit(status.into());
}

/// Has a temporary folder removed if the process is cut off.
pub fn remove_if_cut_off(folder: &Path) {
    let mut folders = TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner);
    folders.retain(|it| it.exists());
    folders.push(folder.to_owned());
}

/// While one exists, only a second signal cuts the process off.
pub struct Reprieve(());

impl Reprieve {
    /// For work that would leave something running elsewhere.
    pub fn begin() -> Self {
        REPRIEVES.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for Reprieve {
    fn drop(&mut self) {
        REPRIEVES.fetch_sub(1, Ordering::Relaxed);
    }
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
