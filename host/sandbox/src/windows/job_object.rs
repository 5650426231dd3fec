//! A Job Object: a process and all that it starts, limited, counted and ended as one.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::process::Child;
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_AFFINITY, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_JOB_MEMORY, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION};

use super::{check, owned};

/// The most processes in a job that has a memory limit.
const MAX_PROCESSES: usize = 256;

/// A Job Object. Only the host holds its handle, so all its processes die when the host does.
pub struct JobObject(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its ids.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_PROCESSES],
}

impl JobObject {
    /// Creates a job, pinned to `core` if one is given. With a `memory_limit` the job refuses too
    /// many processes, and allocations far past the limit: Windows has to back even untouched
    /// memory, so one allocation could starve the machine. The host enforces the limit itself.
    pub fn new(core: Option<usize>, memory_limit: Option<u64>) -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let basic = &mut limits.BasicLimitInformation;
        basic.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        if let Some(core) = core {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_AFFINITY;
            basic.Affinity = 1 << core;
        }
        if let Some(limit) = memory_limit {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_JOB_MEMORY | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
            basic.ActiveProcessLimit = MAX_PROCESSES as u32;
            limits.JobMemoryLimit = usize::try_from(2 * limit + (1 << 30)).unwrap_or(usize::MAX);
        }
        // SAFETY: the new handle is ours, and the class is that of `limits`.
        unsafe {
            let job = owned(CreateJobObjectW(null(), null()))?;
            check(SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            ))?;
            Ok(Self(job))
        }
    }

    pub fn admit(&self, process: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle()) })
    }

    /// Kills every process of the job, without waiting for them to go.
    pub fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    pub fn is_empty(&self) -> bool {
        self.accounting().ActiveProcesses == 0
    }

    /// The CPU time of the job's processes, including those that have ended.
    pub fn cpu_time(&self) -> Duration {
        let accounting = self.accounting();
        Duration::from_nanos(100 * (accounting.TotalUserTime + accounting.TotalKernelTime) as u64)
    }

    /// The resident bytes of all the processes now, or the peak of any one of them if that is more.
    pub fn memory(&self) -> u64 {
        let mut list = ProcessList {
            assigned: 0,
            listed: 0,
            ids: [0; MAX_PROCESSES],
        };
        // SAFETY: the class is that of `list`.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        let mut total = 0;
        let mut peak = 0;
        for &id in list.ids.iter().take(list.listed as usize) {
            // SAFETY: the new handle is ours.
            let opened =
                unsafe { owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id as u32)) };
            let counters = opened
                .map(|process| memory_of(&process))
                .unwrap_or_default();
            total += counters.WorkingSetSize as u64;
            peak = peak.max(counters.PeakWorkingSetSize as u64);
        }
        total.max(peak)
    }

    fn accounting(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        let mut accounting = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the class is that of `accounting`.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut accounting) };
        accounting
    }

    /// Fills in as much of `answer` as the system gives.
    ///
    /// # Safety
    ///
    /// `T` has the layout that `class` stands for.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let start = std::ptr::from_mut(answer).cast();
        let size = size_of::<T>() as u32;
        // SAFETY: the handle is open, and no more than `size` bytes are written.
        unsafe {
            QueryInformationJobObject(self.0.as_raw_handle(), class, start, size, null_mut())
        };
    }
}

/// A process's memory counters, or all zero if the system does not say.
pub fn memory_of(process: &impl AsRawHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and `size` is that of `counters`.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &raw mut counters, size) };
    counters
}
