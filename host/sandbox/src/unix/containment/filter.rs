//! Seccomp: the system calls that a keeper and its children may make.
//!
//! A call that is not listed here fails as if the kernel lacked it, so a new kernel opens nothing
//! new. That covers `io_uring`, System V and POSIX IPC, keyrings, mounts, BPF, the calls of other
//! ABIs, and `clone3`, whose flags no filter can see and for which C libraries use `clone`.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch,
};

use super::proc_self;

/// Calls that are allowed: they touch only the caller's own state, or Landlock decides their reach.
#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Memory
    SYS_brk, SYS_get_mempolicy, SYS_madvise, SYS_membarrier, SYS_memfd_create, SYS_mincore,
    SYS_mlock, SYS_mlock2, SYS_mlockall, SYS_mmap, SYS_mprotect, SYS_mremap, SYS_msync, SYS_munlock,
    SYS_munlockall, SYS_munmap, SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect,
    // Open files
    SYS_close, SYS_close_range, SYS_copy_file_range, SYS_dup, SYS_dup3, SYS_fdatasync, SYS_flock,
    SYS_fstat, SYS_fstatfs, SYS_fsync, SYS_ftruncate, SYS_getdents64, SYS_lseek, SYS_pipe2,
    SYS_pread64, SYS_preadv, SYS_preadv2, SYS_pwrite64, SYS_pwritev, SYS_pwritev2, SYS_read,
    SYS_readahead, SYS_readv, SYS_splice, SYS_sync_file_range, SYS_tee, SYS_vmsplice, SYS_write,
    SYS_writev,
    // Paths
    SYS_chdir, SYS_faccessat, SYS_faccessat2, SYS_fchdir, SYS_getcwd, SYS_linkat, SYS_mkdirat,
    SYS_mknodat, SYS_newfstatat, SYS_openat, SYS_openat2, SYS_readlinkat, SYS_renameat2,
    SYS_statfs, SYS_statx, SYS_symlinkat, SYS_truncate, SYS_umask, SYS_unlinkat,
    SYS_fgetxattr, SYS_flistxattr, SYS_getxattr, SYS_lgetxattr, SYS_listxattr, SYS_llistxattr,
    // Socket pairs
    SYS_getpeername, SYS_getsockname, SYS_getsockopt, SYS_recvfrom, SYS_recvmsg, SYS_sendmsg,
    SYS_recvmmsg, SYS_sendmmsg, SYS_sendto, SYS_setsockopt, SYS_shutdown,
    // Waiting and time
    SYS_clock_getres, SYS_clock_gettime, SYS_clock_nanosleep, SYS_epoll_create1, SYS_epoll_ctl,
    SYS_epoll_pwait, SYS_epoll_pwait2, SYS_eventfd2, SYS_futex, SYS_futex_waitv, SYS_getitimer,
    SYS_gettimeofday, SYS_nanosleep, SYS_ppoll, SYS_pselect6, SYS_restart_syscall, SYS_sched_yield,
    SYS_setitimer, SYS_timer_create, SYS_timer_delete, SYS_timer_getoverrun, SYS_timer_gettime,
    SYS_timer_settime, SYS_timerfd_create, SYS_timerfd_gettime, SYS_timerfd_settime, SYS_times,
    // Signals
    SYS_kill, SYS_pidfd_open, SYS_pidfd_send_signal, SYS_rt_sigaction, SYS_rt_sigpending,
    SYS_rt_sigprocmask, SYS_rt_sigqueueinfo, SYS_rt_sigreturn, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_rt_tgsigqueueinfo, SYS_sigaltstack, SYS_signalfd4, SYS_tgkill,
    SYS_tkill,
    // Processes and threads
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_rseq, SYS_set_robust_list,
    SYS_personality, SYS_set_tid_address, SYS_setsid, SYS_wait4, SYS_waitid,
    // Queries
    SYS_capget, SYS_getcpu, SYS_getegid, SYS_geteuid, SYS_getgid, SYS_getgroups, SYS_getpgid,
    SYS_getpid, SYS_getppid, SYS_getpriority, SYS_getrandom, SYS_getresgid, SYS_getresuid,
    SYS_getrusage, SYS_getsid, SYS_gettid, SYS_getuid, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_ioprio_get, SYS_sched_getattr, SYS_sched_rr_get_interval, SYS_sysinfo, SYS_uname,
    // Dropping more privileges, as a boardbench inside this one does
    SYS_capset, SYS_landlock_add_rule, SYS_landlock_create_ruleset, SYS_landlock_restrict_self,
    SYS_seccomp, SYS_setgid, SYS_setresgid, SYS_setresuid, SYS_setuid, SYS_setregid,
    SYS_setreuid,
];

/// Calls that succeed without doing anything. Runtimes make them as they start, and some give up if
/// one fails.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    SYS_ioprio_set, SYS_mbind, SYS_sched_setaffinity, SYS_sched_setparam, SYS_set_mempolicy,
    SYS_sync, SYS_syncfs,
];

/// Calls that fail with "Operation not permitted", which says more than "not implemented".
#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    SYS_bind, SYS_connect, SYS_socket,
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_fsetxattr, SYS_lsetxattr, SYS_setxattr,
    SYS_process_vm_readv, SYS_process_vm_writev, SYS_ptrace, SYS_setns, SYS_unshare,
    SYS_sched_setattr,
];

/// Legacy calls that newer architectures never had: first the allowed ones, then the refused ones.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const LEGACY: [&[c_long]; 2] = [
    &[
        SYS_access, SYS_alarm, SYS_arch_prctl, SYS_creat, SYS_dup2, SYS_epoll_create,
        SYS_epoll_wait, SYS_eventfd, SYS_fadvise64, SYS_fork, SYS_getdents, SYS_getpgrp,
        SYS_getrlimit, SYS_link, SYS_lstat, SYS_mkdir, SYS_mknod, SYS_open, SYS_pause, SYS_pipe,
        SYS_poll, SYS_readlink, SYS_rename, SYS_renameat, SYS_rmdir, SYS_select, SYS_sendfile,
        SYS_setrlimit, SYS_stat, SYS_symlink, SYS_time, SYS_unlink, SYS_vfork,
    ],
    &[SYS_chmod, SYS_chown, SYS_futimesat, SYS_lchown, SYS_utime, SYS_utimes],
];
/// `renameat`, `sendfile` and `fadvise64`, which the `libc` crate does not name here.
#[cfg(target_arch = "aarch64")]
const LEGACY: [&[c_long]; 2] = [&[38, 71, 223], &[]];
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const LEGACY: [&[c_long]; 2] = [&[], &[]];

/// The rules for each call's number. A call matches if any of its rules does, or if it has none.
type Calls = BTreeMap<i64, Vec<SeccompRule>>;

fn architecture() -> Option<TargetArch> {
    std::env::consts::ARCH.try_into().ok()
}

/// Whether the kernel has seccomp filters, and they can be compiled for this architecture.
pub fn is_supported() -> bool {
    // SAFETY: a kernel with filters finds the null pointer bad, and one without does not look.
    let result = unsafe { prctl(PR_SET_SECCOMP, c_ulong::from(SECCOMP_MODE_FILTER), 0usize) };
    let has_filters = result < 0 && io::Error::last_os_error().raw_os_error() == Some(EFAULT);
    has_filters && architecture().is_some()
}

/// Installs the filters on the calling process, for good. It does nothing if they are unsupported.
pub fn install(memory_limit: u64) -> io::Result<()> {
    let Some(architecture) = architecture().filter(|_| is_supported()) else {
        return Ok(());
    };
    for program in programs(architecture, memory_limit).map_err(io::Error::other)? {
        seccompiler::apply_filter(&program).map_err(|error| match error {
            seccompiler::Error::Prctl(cause) | seccompiler::Error::Seccomp(cause) => cause,
            other => io::Error::other(other),
        })?;
    }
    Ok(())
}

/// Compiles one filter for each error, or feigned success, that a call can get.
fn programs(architecture: TargetArch, memory_limit: u64) -> Result<[BpfProgram; 4], BackendError> {
    use SeccompAction::{Allow, Errno};
    let compile = |calls: Calls, otherwise, matching| {
        BpfProgram::try_from(SeccompFilter::new(
            calls,
            otherwise,
            matching,
            architecture,
        )?)
    };
    let always = |&call: &c_long| (call as _, Vec::new());
    let mut refused = refused_arguments()?;
    refused.extend(REFUSED.iter().chain(LEGACY[1]).map(always));
    let mut known: Calls = [ALLOWED, LEGACY[0], IGNORED, &[SYS_fallocate]]
        .concat()
        .iter()
        .map(always)
        .collect();
    known.extend(refused.keys().map(|&call| (call, Vec::new())));
    let mut ignored: Calls = IGNORED.iter().map(always).collect();
    // `touch` sets the times of the file that it has just opened, and stops if it cannot.
    ignored.insert(SYS_utimensat as _, vec![path_is(SeccompCmpOp::Eq)?]);
    // Any class but the usual one is refused, by the later filter.
    ignored.insert(SYS_sched_setscheduler as _, Vec::new());
    // One call could take the whole disk. The C library then writes the blocks, which is slow
    // enough to be watched.
    let length = SeccompCondition::new(3, SeccompCmpArgLen::Qword, SeccompCmpOp::Gt, memory_limit)?;
    let too_long = [(SYS_fallocate as _, vec![SeccompRule::new(vec![length])?])];
    Ok([
        compile(ignored, Allow, Errno(0))?,
        compile(too_long.into(), Allow, Errno(EOPNOTSUPP as u32))?,
        compile(refused, Allow, Errno(EPERM as u32))?,
        compile(known, Errno(ENOSYS as u32), Allow)?,
    ])
}

/// A rule that compares a call's second argument, its path, with a null pointer.
fn path_is(comparison: SeccompCmpOp) -> Result<SeccompRule, BackendError> {
    let condition = SeccompCondition::new(1, SeccompCmpArgLen::Qword, comparison, 0)?;
    SeccompRule::new(vec![condition])
}

/// The rules for calls that are refused with some arguments, and harmless with all others.
fn refused_arguments() -> Result<Calls, BackendError> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    const F_SETOWN_EX: c_int = 15;
    const SOCKET_TYPE: u64 = 0xf;
    #[rustfmt::skip]
    const NAMESPACES: [c_int; 7] = [
        CLONE_NEWCGROUP, CLONE_NEWIPC, CLONE_NEWNET, CLONE_NEWNS, CLONE_NEWPID, CLONE_NEWUSER,
        CLONE_NEWUTS,
    ];
    const IOCTLS: [Ioctl; 8] = [
        FIOCLEX, FIONBIO, FIONCLEX, FIONREAD, TCGETS, TCGETS2, TIOCGPGRP, TIOCGWINSZ,
    ];

    // The kernel reads only the low half of each of these arguments.
    let condition = |index, comparison, value: c_int| {
        let value = u64::from(value as u32);
        SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value)
    };
    let any = |cases: &[(u8, SeccompCmpOp, c_int)]| -> Result<Vec<_>, _> {
        cases
            .iter()
            .cloned()
            .map(|(index, how, value)| SeccompRule::new(vec![condition(index, how, value)?]))
            .collect()
    };
    let other_ioctl: Result<_, _> = IOCTLS
        .iter()
        .chain(&proc_self::IOCTLS)
        .map(|&request| condition(1, Ne, request as c_int))
        .collect();
    // A datagram socket can send to any address, even if it is one of a pair.
    let open_pair = [
        (0, Ne, AF_UNIX),
        (1, MaskedEq(SOCKET_TYPE), SOCK_DGRAM),
        (1, MaskedEq(SOCKET_TYPE), SOCK_RAW),
    ];
    let namespaces = NAMESPACES.map(|flag| (0, MaskedEq(flag as u64), flag));
    let notices = [F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY].map(|command| (1, Eq, command));
    let undumpable = vec![condition(0, Eq, PR_SET_DUMPABLE)?, condition(1, Ne, 1)?];
    let calls = [
        (SYS_clone, any(&namespaces)?),
        (SYS_fcntl, any(&notices)?),
        (SYS_ioctl, vec![SeccompRule::new(other_ioctl?)?]),
        // A process that cannot be dumped hides its open files from the host.
        (SYS_prctl, vec![SeccompRule::new(undumpable)?]),
        (SYS_prlimit64, any(&[(0, Ne, 0)])?),
        (SYS_sched_setscheduler, any(&[(1, Ne, SCHED_OTHER)])?),
        (SYS_setpgid, any(&[(1, Ne, 0)])?),
        (
            SYS_setpriority,
            any(&[(0, Ne, PRIO_PROCESS as _), (1, Ne, 0)])?,
        ),
        (SYS_socketpair, any(&open_pair)?),
        (SYS_utimensat, vec![path_is(Ne)?]),
    ];
    Ok(calls.map(|(call, rules)| (call as _, rules)).into())
}
