//! How much memory a process and all that it has started hold.

use serde::{Deserialize, Serialize};

/// The most files and folders that a scratch folder may hold.
pub const MOST_SCRATCH_FILES: usize = 10_000;

/// The memory that a process tree uses at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    /// The bytes that are resident or in the scratch folder. No page is counted twice.
    pub bytes: u64,
    /// What takes up most of those bytes. A stack is recognised only past the limit.
    pub bulk: Bulk,
}

/// What takes up most of a process tree's memory, or why it could not be measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bulk {
    /// Ordinary resident memory, such as the heap, takes up most.
    #[default]
    Resident,
    /// A main thread's stack takes up most.
    Stack,
    /// Files that the processes have written take up most.
    Files,
    /// There are more than [`MOST_SCRATCH_FILES`] files, and the rest were not measured.
    TooManyFiles,
    /// Some files lie where the host cannot measure them.
    HiddenFiles,
}

impl Memory {
    /// Whether this exceeds `limit`. Files that cannot be measured exceed any limit.
    pub fn is_past(self, limit: u64) -> bool {
        self.bytes > limit || self.is_unmeasured()
    }

    /// The larger of two measurements. A cause that was seen past the limit, such as the stack, is
    /// kept: a process grows until it is ended, and the system's last figure does not say where.
    pub fn peak(self, other: Self) -> Self {
        let weight = |memory: &Self| {
            (
                memory.is_unmeasured(),
                memory.bulk == Bulk::Stack,
                memory.bytes,
            )
        };
        let bulk = std::cmp::max_by_key(self, other, weight).bulk;
        let bytes = self.bytes.max(other.bytes);
        Self { bytes, bulk }
    }

    #[cfg(not(target_os = "linux"))]
    pub(crate) fn resident(bytes: u64) -> Self {
        let bulk = Bulk::Resident;
        Self { bytes, bulk }
    }

    fn is_unmeasured(self) -> bool {
        matches!(self.bulk, Bulk::TooManyFiles | Bulk::HiddenFiles)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn peak(first: (u64, Bulk), second: (u64, Bulk)) -> (u64, Bulk) {
        let [first, second] = [first, second].map(|(bytes, bulk)| Memory { bytes, bulk });
        let peak = first.peak(second);
        let mirrored = second.peak(first);
        assert_eq!((peak.bytes, peak.bulk), (mirrored.bytes, mirrored.bulk));
        (peak.bytes, peak.bulk)
    }

    #[test]
    fn what_passed_the_limit_stays_the_cause_as_the_process_grows_on() {
        for cause in [Bulk::Stack, Bulk::TooManyFiles, Bulk::HiddenFiles] {
            assert_eq!(peak((70, cause), (74, Bulk::Resident)), (74, cause));
        }
    }

    #[test]
    fn files_are_the_bulk_only_at_the_peak() {
        let files = (10, Bulk::Files);
        assert_eq!(peak(files, (74, Bulk::Resident)), (74, Bulk::Resident));
        assert_eq!(peak(files, (5, Bulk::Resident)), files);
    }
}
