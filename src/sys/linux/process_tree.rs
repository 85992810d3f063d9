//! Finding every descendant of a process.
//!
//! Not every kernel lists a process's children, so this reads all of `/proc`, and remembers
//! which processes are not ours.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::Read;
use std::os::unix::fs::DirEntryExt;

use rustix::process::{Pid, Signal, kill_process};

/// The fields of `/proc/PID/stat` that we use.
#[derive(Clone, Debug)]
pub struct Stat {
    pub id: i32,
    pub name: String,
    pub state: char,
    pub parent: i32,
    /// Its own CPU time and that of the children it has reaped, in clock ticks.
    pub cpu_ticks: u64,
    pub resident_pages: u64,
    pub catches_alarm: bool,
}

impl Stat {
    /// Reads the process or thread whose `/proc` folder is given.
    pub fn read(folder: &str) -> Option<Self> {
        let text = read_small(&format!("{folder}/stat"))?;
        let (id, rest) = text.split_once(" (")?;
        let (name, rest) = rest.rsplit_once(") ")?;
        let fields: Vec<&str> = rest.split(' ').collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            id: id.parse().ok()?,
            name: name.to_owned(),
            state: rest.chars().next()?,
            parent: field(4)? as i32,
            cpu_ticks: (14..=17).filter_map(field).sum(),
            resident_pages: field(24)?,
            catches_alarm: field(34)? & (1 << (libc::SIGALRM - 1)) != 0,
        })
    }
}

/// Reads a short `/proc` file in one call.
pub fn read_small(path: &str) -> Option<String> {
    let mut buffer = [0; 2048];
    let length = fs::File::open(path).ok()?.read(&mut buffer).ok()?;
    Some(String::from_utf8_lossy(&buffer[..length]).into_owned())
}

/// The entries of a `/proc` folder whose names are numbers, with their inodes.
pub fn numbered_entries(folder: &str) -> impl Iterator<Item = (i32, u64)> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.ino())))
}

pub struct ProcessTree {
    root: i32,
    /// Each with the inode of its `/proc` folder, which changes when an id is used again.
    unrelated: HashMap<i32, u64>,
}

impl ProcessTree {
    pub fn below(root: Pid) -> Self {
        Self { root: root.as_raw_pid(), unrelated: HashMap::new() }
    }

    /// The root's descendants, parents before their children.
    pub fn descendants(&mut self) -> Vec<Stat> {
        let listed: HashMap<i32, u64> = numbered_entries("/proc").collect();
        self.unrelated.retain(|pid, inode| listed.get(pid) == Some(inode));
        let mut undecided: Vec<Stat> = (listed.keys())
            .filter(|&pid| *pid != self.root && !self.unrelated.contains_key(pid))
            .filter_map(|pid| Stat::read(&format!("/proc/{pid}")))
            .collect();
        let mut ours = HashSet::from([self.root]);
        let mut descendants = Vec::new();
        // A process whose parent ended during the listing stays undecided until the next listing.
        loop {
            let before = undecided.len();
            undecided.retain(|stat| {
                if ours.contains(&stat.parent) {
                    ours.insert(stat.id);
                    descendants.push(stat.clone());
                } else if stat.parent == 0 || self.unrelated.contains_key(&stat.parent) {
                    self.unrelated.extend(listed.get(&stat.id).map(|&inode| (stat.id, inode)));
                } else {
                    return true;
                }
                false
            });
            if undecided.len() == before {
                return descendants;
            }
        }
    }

    /// Continues the root, which a program can have stopped.
    pub fn continue_root(&self) {
        if let Some(root) = Pid::from_raw(self.root) {
            let _ = kill_process(root, Signal::CONT);
        }
    }

    pub fn kill_all(&mut self) {
        for pid in self.descendants().iter().filter_map(|stat| Pid::from_raw(stat.id)) {
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}
