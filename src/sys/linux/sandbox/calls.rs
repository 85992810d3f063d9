//! The system calls that would reach past Landlock's rules.

use std::collections::BTreeMap;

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

/// On x86-64, a call can also be made with this bit added to its number.
const X32: c_long = 0x4000_0000;

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

/// Compilers give up when they cannot set a mode or a time, so for them those calls do nothing
/// and report success.
pub fn filters(is_compiler: bool) -> Result<Vec<BpfProgram>, BackendError> {
    let always = |calls: &[c_long]| calls.iter().map(|&call| (call, Vec::new())).collect::<Rules>();
    let when = |argument, comparison, value| {
        let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value);
        SeccompRule::new(vec![condition?])
    };
    let mut forbidden = always(FORBIDDEN);
    for call in [libc::SYS_prlimit64, libc::SYS_sched_setaffinity] {
        let on_another_process = when(0, SeccompCmpOp::Ne, 0)?;
        forbidden.insert(call, vec![on_another_process]);
    }
    // One end of a datagram pair can send to any named socket. A raw pair is a datagram pair.
    let is_datagram = SeccompCmpOp::MaskedEq(libc::SOCK_DGRAM as u64);
    forbidden.insert(libc::SYS_socketpair, vec![when(1, is_datagram, libc::SOCK_DGRAM as u64)?]);

    let mut ignored = always(PRIORITIES);
    let metadata = always(&[METADATA, OLD_METADATA].concat());
    if is_compiler { &mut ignored } else { &mut forbidden }.extend(metadata);
    Ok(vec![answering(forbidden, libc::EPERM)?, answering(ignored, 0)?])
}

/// A filter that skips these calls, and gives `errno` as their result.
fn answering(rules: Rules, errno: i32) -> Result<BpfProgram, BackendError> {
    let both =
        rules.into_iter().flat_map(|(call, when)| [(call | X32, when.clone()), (call, when)]);
    let (otherwise, fail) = (SeccompAction::Allow, SeccompAction::Errno(errno as u32));
    SeccompFilter::new(both.collect(), otherwise, fail, std::env::consts::ARCH.try_into()?)?
        .try_into()
}
