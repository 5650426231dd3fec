//! How much memory a process and all that it has started hold.

use serde::{Deserialize, Serialize};

/// The most files and folders that a scratch folder may hold.
pub const MOST_SCRATCH_FILES: usize = 10_000;

/// At one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    /// What is resident or in the scratch folder. No page is counted twice.
    pub bytes: u64,
    /// What most of it is. A stack is recognised only past the limit.
    pub bulk: Bulk,
}

/// Where memory has gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bulk {
    /// Nowhere in particular.
    #[default]
    Resident,
    /// Into a main thread's stack.
    Stack,
    /// Into files.
    Files,
    /// There are more than [`MOST_SCRATCH_FILES`], and the rest were not measured.
    TooManyFiles,
    /// Some files lie where the host cannot measure them.
    HiddenFiles,
}

impl Memory {
    /// Files that cannot be measured are past any limit.
    pub fn is_past(self, limit: u64) -> bool {
        self.bytes > limit || self.is_unmeasured()
    }

    /// The larger of the two. What was seen past the limit stays the cause: a process grows until
    /// it is ended, and the system's last figure does not say where.
    pub fn peak(self, other: Self) -> Self {
        let weight = |it: &Self| (it.is_unmeasured(), it.bulk == Bulk::Stack, it.bytes);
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
        let (peak, mirrored) = (first.peak(second), second.peak(first));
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
