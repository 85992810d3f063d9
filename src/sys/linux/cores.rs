//! Keeping a worker and its programs on one core, where a round trip is about twice as fast.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// A core that no other worker of any callbluff has claimed.
pub struct Core {
    number: usize,
    /// An abstract socket name is a machine-wide lock that needs no file and dies with us.
    _claim: UnixDatagram,
}

impl Core {
    /// Looks among the cores that we may use, starting where the scheduler saw room for us.
    pub fn claim() -> Option<Self> {
        let allowed = sched_getaffinity(None).ok()?;
        let current = sched_getcpu();
        let numbers = (current..CpuSet::MAX_CPU).chain(0..current);
        numbers.filter(|&number| allowed.is_set(number)).find_map(|number| {
            let name = SocketAddr::from_abstract_name(format!("callbluff-core-{number}")).ok()?;
            Some(Self { number, _claim: UnixDatagram::bind_addr(&name).ok()? })
        })
    }

    /// Moves the calling thread here. What it starts from now on stays here too.
    pub fn occupy(&self) {
        let mut only = CpuSet::new();
        only.set(self.number);
        let _ = sched_setaffinity(None, &only);
    }
}

/// While this lives, the calling thread does not preempt the one that wakes it. A relay that did
/// would have to switch back, only for that thread to block.
pub(super) struct NoPreemption(());

impl NoPreemption {
    /// `None` if the user has chosen a scheduling policy, or ours cannot be changed.
    pub fn begin() -> Option<Self> {
        // SAFETY: this only reads the calling thread's policy.
        let is_default = unsafe { libc::sched_getscheduler(0) } == libc::SCHED_OTHER;
        (is_default && set_policy(libc::SCHED_BATCH)).then(|| Self(()))
    }
}

impl Drop for NoPreemption {
    fn drop(&mut self) {
        set_policy(libc::SCHED_OTHER);
    }
}

fn set_policy(policy: libc::c_int) -> bool {
    // SAFETY: the parameters are plain data, and zero is the only priority of these policies.
    unsafe { libc::sched_setscheduler(0, policy, &std::mem::zeroed()) == 0 }
}
