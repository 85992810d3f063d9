//! The system calls that would reach past Landlock's rules.

use std::collections::BTreeMap;

use landlock::ABI;
use libc::c_long;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

const FORBIDDEN: &[c_long] = &[
    // The network, and the ring that could open it unseen.
    libc::SYS_socket,
    libc::SYS_io_uring_setup,
    // Other processes.
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_perf_event_open,
    // Stores that outlive a run, or belong to others.
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    // Kernel surface that no contest program needs.
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_bpf,
    libc::SYS_userfaultfd,
];

/// These could slow other processes down. Some runtimes insist on them, so they do nothing.
const PRIORITIES: &[c_long] = &[
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];

/// Landlock lets these change any file that the user owns.
const METADATA: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // fchmodat2, setxattrat, removexattrat and file_setattr, numbered alike on every processor.
    452,
    463,
    466,
    469,
];

#[cfg(target_arch = "x86_64")]
const OLD_METADATA: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_METADATA: &[c_long] = &[];

/// Each with the index of its flags.
const OPENS: &[(c_long, u8)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

/// On x86-64, a call can also be made with this bit added to its number.
const X32: c_long = 0x4000_0000;
/// The calls that have other numbers when made that way, such as `ioctl` and `ptrace`.
const X32_ONLY: std::ops::RangeInclusive<c_long> = 512..=547;

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

/// Compilers give up when they cannot set a mode or a time, so for them those calls do nothing
/// and report success.
pub fn filters(is_compiler: bool, landlock: ABI) -> Result<Vec<BpfProgram>, BackendError> {
    let mut forbidden = always(FORBIDDEN);
    forbidden.extend(X32_ONLY.map(|call| (call, Vec::new())));
    for call in [libc::SYS_prlimit64, libc::SYS_sched_setaffinity] {
        let on_another_process = when(&[(0, SeccompCmpOp::Ne, 0)])?;
        forbidden.insert(call, vec![on_another_process]);
    }
    // One end of a datagram pair can send to any named socket. A raw pair is a datagram pair.
    let is_datagram = SeccompCmpOp::MaskedEq(libc::SOCK_DGRAM as u64);
    forbidden.insert(libc::SYS_socketpair, vec![when(&[(1, is_datagram, libc::SOCK_DGRAM)])?]);
    if landlock < ABI::V3 {
        forbidden.extend(truncation()?);
    }

    let mut ignored = always(PRIORITIES);
    let metadata = always(&[METADATA, OLD_METADATA].concat());
    if is_compiler { &mut ignored } else { &mut forbidden }.extend(metadata);
    Ok(vec![answering(forbidden, libc::EPERM)?, answering(ignored, 0)?])
}

/// Landlock 1 and 2 let a program truncate a file that it may not open for writing.
fn truncation() -> Result<Rules, BackendError> {
    // The flags of `openat2` are in memory, where a filter cannot read them.
    let mut rules = always(&[libc::SYS_truncate, libc::SYS_openat2]);
    let mask = SeccompCmpOp::MaskedEq((libc::O_TRUNC | libc::O_ACCMODE) as u64);
    for &(call, flags) in OPENS {
        let truncates = |mode| when(&[(flags, mask.clone(), libc::O_TRUNC | mode)]);
        rules.insert(call, vec![truncates(libc::O_RDONLY)?, truncates(libc::O_ACCMODE)?]);
    }
    Ok(rules)
}

/// Before Landlock 6: lets a run signal only the calling process and the sender's process group.
pub fn signal_filter() -> Result<BpfProgram, BackendError> {
    use SeccompCmpOp::{Eq, Ne};
    const F_SETOWN_EX: i32 = 15;
    const FIOSETOWN: i32 = 0x8901;
    const SIOCSPGRP: i32 = 0x8902;
    let pid = rustix::process::getpid().as_raw_pid();
    let mut rules = always(&[libc::SYS_pidfd_send_signal]);
    rules.insert(libc::SYS_kill, vec![when(&[(0, Ne, 0), (0, Ne, pid), (0, Ne, -pid)])?]);
    for call in
        [libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo]
    {
        rules.insert(call, vec![when(&[(0, Ne, pid)])?]);
    }
    // Joining another group would put it within reach, and so would naming it as the receiver of
    // a descriptor's signals.
    rules.insert(libc::SYS_setpgid, vec![when(&[(1, Ne, 0), (1, Ne, pid)])?]);
    for (call, commands) in [
        (libc::SYS_fcntl, [libc::F_SETOWN, F_SETOWN_EX]),
        (libc::SYS_ioctl, [FIOSETOWN, SIOCSPGRP]),
    ] {
        rules.insert(call, vec![when(&[(1, Eq, commands[0])])?, when(&[(1, Eq, commands[1])])?]);
    }
    answering(rules, libc::EPERM)
}

fn always(calls: &[c_long]) -> Rules {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

/// Matches if all of the comparisons hold, each of an argument with a value.
fn when(comparisons: &[(u8, SeccompCmpOp, i32)]) -> Result<SeccompRule, BackendError> {
    let condition = |(argument, comparison, value): (u8, SeccompCmpOp, i32)| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, (value as u32).into())
    };
    SeccompRule::new(comparisons.iter().cloned().map(condition).collect::<Result<_, _>>()?)
}

/// A filter that skips these calls, and gives `errno` as their result.
fn answering(rules: Rules, errno: i32) -> Result<BpfProgram, BackendError> {
    let both =
        rules.into_iter().flat_map(|(call, when)| [(call | X32, when.clone()), (call, when)]);
    let (otherwise, fail) = (SeccompAction::Allow, SeccompAction::Errno(errno as u32));
    SeccompFilter::new(both.collect(), otherwise, fail, std::env::consts::ARCH.try_into()?)?
        .try_into()
}
