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

    /// The larger of the two.
    pub fn peak(self, other: Self) -> Self {
        let bulk = std::cmp::max_by_key(self, other, |it| (it.is_unmeasured(), it.bytes)).bulk;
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
