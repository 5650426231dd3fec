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

/// The most processes in a capped job.
const MAX_PROCESSES: usize = 256;

/// Only the host holds it, so all its processes die when the host does.
pub struct JobObject(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its ids.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_PROCESSES],
}

impl JobObject {
    /// The memory limit is on resident memory, which the host samples. But Windows has to
    /// back even memory that is never touched, so one allocation could starve the machine.
    /// Given a limit, the job refuses allocations far past it, and too many processes.
    pub fn new(core: usize, memory_limit: Option<u64>) -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let basic = &mut limits.BasicLimitInformation;
        basic.Affinity = 1 << core;
        basic.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_AFFINITY;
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

    /// Starts to end every process.
    pub fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    pub fn is_empty(&self) -> bool {
        self.accounts().ActiveProcesses == 0
    }

    /// Of the processes that have ended too.
    pub fn cpu_time(&self) -> Duration {
        let accounts = self.accounts();
        Duration::from_nanos(100 * (accounts.TotalUserTime + accounts.TotalKernelTime) as u64)
    }

    /// The resident bytes of all the processes now, or the most that one of them has had.
    pub fn memory(&self) -> u64 {
        let mut list = ProcessList {
            assigned: 0,
            listed: 0,
            ids: [0; MAX_PROCESSES],
        };
        // SAFETY: the class is that of `list`.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        let (mut total, mut peak) = (0, 0);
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

    fn accounts(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        let mut accounts = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the class is that of `accounts`.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut accounts) };
        accounts
    }

    /// Fills in as much of `answer` as the system gives.
    ///
    /// # Safety
    ///
    /// `T` has the layout that `class` stands for.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (start, size) = (std::ptr::from_mut(answer).cast(), size_of::<T>() as u32);
        // SAFETY: the handle is open, and no more than `size` bytes are written.
        unsafe {
            QueryInformationJobObject(self.0.as_raw_handle(), class, start, size, null_mut())
        };
    }
}

/// All zero if the system does not say.
pub fn memory_of(process: &impl AsRawHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and `size` is that of `counters`.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &raw mut counters, size) };
    counters
}
