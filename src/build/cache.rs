//! Finished builds, shared between runs and between callbluffs.
//!
//! A build is made in a folder of its own and renamed into place, so an entry is whole or absent.
//! Whoever uses a folder holds a shared lock on it, and eviction needs the exclusive one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::model::{JudgeFailure, MIB};
use crate::sys::fs::{FileId, is_writable};

const DEFAULT_MIB: u64 = 512;
const DRAFT_PREFIX: &str = "draft-";
/// A draft is unlocked for a moment after it is made.
const DRAFT_GRACE: Duration = Duration::from_secs(600);

pub struct Cache {
    root: Option<PathBuf>,
    max_bytes: u64,
}

/// A folder that is safe from eviction while this lives.
pub struct Entry {
    pub folder: PathBuf,
    _lock: File,
    /// Set while it is a draft, or for good if the cache cannot be written.
    temporary: Option<TempDir>,
}

/// The name of an entry: a hash of all that went into it.
#[derive(Default)]
pub struct Key(Sha256);

impl Key {
    pub fn add(&mut self, part: &[u8]) {
        self.0.update(part.len().to_le_bytes());
        self.0.update(part);
    }

    pub fn add_debug(&mut self, part: impl std::fmt::Debug) {
        self.add(format!("{part:?}").as_bytes());
    }

    pub fn finish(self) -> String {
        self.0.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl Cache {
    #[cfg(test)]
    pub(super) fn at(root: &Path) -> Self {
        Self { root: Some(root.to_owned()), max_bytes: u64::MAX }
    }

    pub fn open() -> Self {
        let base = etcetera::choose_base_strategy().ok();
        let mebibytes = std::env::var("CALLBLUFF_CACHE_MIB").ok().and_then(|n| n.parse().ok());
        Self {
            root: base.map(|base| base.cache_dir().join("callbluff/builds")),
            max_bytes: mebibytes.unwrap_or(DEFAULT_MIB).saturating_mul(MIB),
        }
    }

    pub(super) fn max_bytes(&self) -> u64 {
        self.max_bytes
    }

    /// Where builds are kept, if they can be.
    pub fn writable_root(&self) -> Option<&Path> {
        let root = self.root.as_deref()?;
        fs::create_dir_all(root).ok()?;
        is_writable(root).then_some(root)
    }

    pub fn find(&self, key: &str) -> Option<Entry> {
        let folder = self.root.as_ref()?.join(key);
        let lock = lock_shared(&folder).ok()?;
        // It can have been evicted while we waited for the lock.
        if FileId::of(&lock.metadata().ok()?) != FileId::of(&folder.metadata().ok()?) {
            return None;
        }
        let _ = lock.set_modified(SystemTime::now());
        Some(Entry { folder, _lock: lock, temporary: None })
    }

    /// An empty folder to build in. Without `shared`, or a writable cache, it is never kept.
    pub fn draft(&self, shared: bool) -> Result<Entry> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(DRAFT_PREFIX);
        let in_cache = self.writable_root().filter(|_| shared).map(|root| builder.tempdir_in(root));
        let make = || -> io::Result<Entry> {
            let temporary = in_cache.and_then(Result::ok).map_or_else(|| builder.tempdir(), Ok)?;
            let folder = temporary.path().to_owned();
            Ok(Entry { _lock: lock_shared(&folder)?, folder, temporary: Some(temporary) })
        };
        make().context(JudgeFailure::new("cannot make a folder to compile in"))
    }

    /// Replaces an entry with this key, unless that is in use: then the draft serves this run alone.
    pub fn keep(&self, mut draft: Entry, key: &str) -> Entry {
        let Some(root) = self.root.as_deref().filter(|&root| draft.folder.starts_with(root)) else {
            return draft;
        };
        let _ = remove_unless_used(root, &root.join(key));
        if fs::rename(&draft.folder, root.join(key)).is_ok() {
            draft.folder = root.join(key);
            let _ = draft.temporary.take().map(TempDir::keep);
            self.evict(root);
        }
        draft
    }

    /// Removes the longest unused entries until the rest fit, and drafts that a kill left behind.
    fn evict(&self, root: &Path) {
        let mut entries: Vec<(SystemTime, PathBuf)> = (fs::read_dir(root).into_iter().flatten())
            .flatten()
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        entries.sort();
        let mut kept_bytes = 0;
        for (used, folder) in entries.iter().rev() {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let is_surplus = if name.starts_with(DRAFT_PREFIX) {
                used.elapsed().is_ok_and(|age| age > DRAFT_GRACE)
            } else {
                kept_bytes += size_of_folder(folder);
                kept_bytes > self.max_bytes
            };
            if is_surplus {
                let _ = remove_unless_used(root, folder);
            }
        }
    }
}

fn lock_shared(folder: &Path) -> io::Result<File> {
    let lock = File::open(folder)?;
    // Where locks do not work, eviction cannot take one either.
    let _ = lock.lock_shared();
    Ok(lock)
}

fn remove_unless_used(root: &Path, folder: &Path) -> io::Result<()> {
    let lock = File::open(folder)?;
    lock.try_lock()?;
    // Moved aside first, so that nobody finds half of it.
    let aside = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(root)?;
    fs::rename(folder, aside.path().join("evicted"))
}

fn size_of_folder(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries.flat_map(|entry| entry.metadata()).map(|metadata| metadata.len()).sum()
}
