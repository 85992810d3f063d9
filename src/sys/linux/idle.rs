//! Telling a program that waits for input from one that sleeps or computes.
//!
//! `/proc/PID/task/TID/syscall` shows the call that each thread is blocked in. Whatever is not
//! known to be an endless wait counts as possibly waking by itself.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::time::Duration;

use super::process_tree::read_small;
use super::sample::{Sample, Thread};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiting {
    /// Only input can wake it.
    OnlyForInput,
    /// One thread reads, but another may wake by itself.
    AlsoForInput,
    /// A signal stopped it, and nothing of its own can continue it.
    Stopped,
    /// It is blocked, and `/proc` does not show in what.
    Hidden,
    /// It runs or sleeps, or waits for something else.
    Unknown,
}

impl Waiting {
    pub fn is_for_input(self) -> bool {
        matches!(self, Self::OnlyForInput | Self::AlsoForInput)
    }
}

/// Threads are read one after another, so one look can mislead. Two equal values cannot:
/// they show that no thread ran in between.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Idleness {
    pub waiting: Waiting,
    /// False if housekeeping threads or a timer were disregarded.
    pub is_sure: bool,
    progress: Vec<(i32, Duration)>,
}

impl Idleness {
    pub(super) fn of(
        sample: &Sample,
        stdin_inode: u64,
        housekeeping: &[String],
        never: Duration,
    ) -> Self {
        let counts = |thread: &&Thread| {
            thread.stat.state != 'S'
                || !housekeeping.iter().any(|name| thread.stat.name.starts_with(name))
        };
        let threads: Vec<&Thread> = sample.threads.iter().filter(counts).collect();
        let blocks: Vec<Block> = (threads.iter())
            .map(|&thread| Probe { thread, stdin_inode, never }.block().unwrap_or(Block::Wakes))
            .collect();
        let any = |block| blocks.contains(&block);
        let wakes = any(Block::Wakes) || any(Block::InputOrTimer);
        let reads = any(Block::Input) || any(Block::InputOrFarTimer) || any(Block::InputOrTimer);
        let waiting = match (wakes, any(Block::Stopped), reads) {
            _ if any(Block::Hidden) => Waiting::Hidden,
            (false, true, _) => Waiting::Stopped,
            (false, false, true) => Waiting::OnlyForInput,
            (true, _, true) => Waiting::AlsoForInput,
            (_, _, false) => Waiting::Unknown,
        };
        let progress = threads.iter().map(|thread| (thread.stat.id, thread.busy)).collect();
        let is_sure = threads.len() == sample.threads.len() && !any(Block::InputOrFarTimer);
        Self { waiting, is_sure, progress }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    Input,
    InputOrTimer,
    InputOrFarTimer,
    /// Waits without a timeout for another thread or process of the program.
    Parked,
    Stopped,
    Hidden,
    Wakes,
}

struct Probe<'a> {
    thread: &'a Thread,
    stdin_inode: u64,
    never: Duration,
}

impl Probe<'_> {
    fn block(&self) -> Option<Block> {
        match self.thread.stat.state {
            'T' => return Some(Block::Stopped),
            'S' => {}
            _ => return None,
        }
        let Some(text) = read_small(&format!("{}/syscall", self.thread.folder())) else {
            return Some(Block::Hidden);
        };
        let mut fields = text.split_whitespace();
        let call: libc::c_long = fields.next()?.parse().ok()?;
        let hex = |field: &str| u64::from_str_radix(field.strip_prefix("0x")?, 16).ok();
        let arguments: Vec<u64> = fields.map_while(hex).collect();
        let &[first, second, third, fourth, fifth, ..] = arguments.as_slice() else { return None };
        let block = match call {
            libc::SYS_read | libc::SYS_readv => self.waiting_on([first as i32])?,
            // Shells catch every signal, so a handler says nothing here.
            libc::SYS_wait4 | libc::SYS_waitid => return Some(Block::Parked),
            libc::SYS_futex if fourth == 0 => Block::Parked,
            libc::SYS_ppoll if third == 0 => self.waiting_on(self.polled(first, second)?)?,
            libc::SYS_pselect6 if fifth == 0 => self.waiting_on(self.selected(first, second)?)?,
            libc::SYS_epoll_pwait => self.event_loop(first, fourth as i32)?,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => self.event_loop(first, fourth as i32)?,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll if (third as i32) < 0 => self.waiting_on(self.polled(first, second)?)?,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select if fifth == 0 => self.waiting_on(self.selected(first, second)?)?,
            _ => return None,
        };
        match block {
            _ if !self.has_timer() => Some(block),
            Block::Parked => None,
            _ => Some(Block::InputOrTimer),
        }
    }

    fn event_loop(&self, epoll: u64, timeout_ms: i32) -> Option<Block> {
        let block = self.waiting_on(self.epolled(epoll)?)?;
        let Ok(timeout) = timeout_ms.try_into().map(Duration::from_millis) else {
            return Some(block);
        };
        let timed = if timeout < self.never { Block::InputOrTimer } else { Block::InputOrFarTimer };
        (block == Block::Input).then_some(timed)
    }

    /// Stdin is input, and other pipes and events are the program's own. The rest may wake it.
    fn waiting_on(&self, descriptors: impl IntoIterator<Item = i32>) -> Option<Block> {
        let stdin = format!("pipe:[{}]", self.stdin_inode);
        let mut block = None;
        for descriptor in descriptors {
            let target = fs::read_link(format!("{}/fd/{descriptor}", self.thread.folder())).ok()?;
            let target = target.to_str()?;
            if target == stdin {
                block = Some(Block::Input);
            } else if target.starts_with("pipe:") || target == "anon_inode:[eventfd]" {
                block = block.or(Some(Block::Parked));
            } else if target != "anon_inode:[io_uring]" {
                return None;
            }
        }
        block
    }

    /// A pending `alarm` leaves no trace in `/proc` but its handler.
    fn has_timer(&self) -> bool {
        let timers = read_small(&format!("/proc/{}/timers", self.thread.process));
        self.thread.stat.catches_alarm || timers.is_some_and(|timers| !timers.is_empty())
    }

    fn polled(&self, address: u64, count: u64) -> Option<Vec<i32>> {
        let entries = self.memory(address, count as usize * size_of::<libc::pollfd>())?;
        let descriptor = |entry: &[u8]| Some(i32::from_ne_bytes(*entry.first_chunk()?));
        entries.chunks(size_of::<libc::pollfd>()).map(descriptor).collect()
    }

    fn selected(&self, count: u64, address: u64) -> Option<Vec<i32>> {
        let set = u64::from_ne_bytes(*self.memory(address, 8)?.first_chunk()?);
        (count <= 64).then(|| (0..count as i32).filter(|bit| set >> bit & 1 == 1).collect())
    }

    fn epolled(&self, epoll: u64) -> Option<Vec<i32>> {
        let info = fs::read_to_string(format!("{}/fdinfo/{epoll}", self.thread.folder())).ok()?;
        let targets = info.lines().filter_map(|line| line.strip_prefix("tfd:"));
        targets.map(|target| target.split_whitespace().next()?.parse().ok()).collect()
    }

    fn memory(&self, address: u64, length: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; Some(length).filter(|&length| length <= 4096)?];
        let memory = File::open(format!("{}/mem", self.thread.folder())).ok()?;
        memory.read_exact_at(&mut bytes, address).ok()?;
        Some(bytes)
    }
}
