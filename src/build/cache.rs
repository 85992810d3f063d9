//! Finished builds, shared between runs and between callbluffs.
//!
//! A build is made in a folder of its own and renamed into place, so an entry is whole or absent.
//! Whoever uses a folder holds a shared lock on it, and eviction needs the exclusive one.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use tempfile::TempDir;

use crate::model::{JudgeFailure, MIB};

const DEFAULT_MIB: u64 = 512;
const DRAFT_PREFIX: &str = "draft-";
/// A draft is unlocked for a moment after it is made.
const DRAFT_GRACE: Duration = Duration::from_secs(600);

pub struct Cache {
    root: Option<PathBuf>,
    most_bytes: u64,
}

/// A folder that is safe from eviction while this lives.
pub struct Entry {
    pub folder: PathBuf,
    _lock: File,
    /// Set while it is a draft, or for good if the cache cannot be written.
    temporary: Option<TempDir>,
}

impl Cache {
    pub fn open() -> Self {
        let base = etcetera::choose_base_strategy().ok();
        let mebibytes = std::env::var("CALLBLUFF_CACHE_MIB").ok().and_then(|n| n.parse().ok());
        Self {
            root: base.map(|base| base.cache_dir().join("callbluff/builds")),
            most_bytes: mebibytes.unwrap_or(DEFAULT_MIB).saturating_mul(MIB),
        }
    }

    /// Where builds are kept, if they can be.
    pub fn writable_root(&self) -> Option<&Path> {
        let root = self.root.as_deref()?;
        fs::create_dir_all(root).ok()?;
        rustix::fs::access(root, rustix::fs::Access::WRITE_OK).ok().map(|()| root)
    }

    pub(super) fn find(&self, key: &str) -> Option<Entry> {
        let folder = self.root.as_ref()?.join(key);
        let lock = lock_shared(&folder).ok()?;
        // It can have been evicted while we waited for the lock.
        if lock.metadata().ok()?.ino() != fs::metadata(&folder).ok()?.ino() {
            return None;
        }
        let _ = lock.set_modified(SystemTime::now());
        Some(Entry { folder, _lock: lock, temporary: None })
    }

    /// An empty folder to build in. Without `shared`, or a writable cache, it is never kept.
    pub(super) fn draft(&self, shared: bool) -> Result<Entry> {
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

    /// If another callbluff was first, or the rename fails, the draft serves this run alone.
    pub(super) fn keep(&self, mut draft: Entry, key: &str) -> Entry {
        let Some(root) = self.root.as_deref().filter(|&root| draft.folder.starts_with(root)) else {
            return draft;
        };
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
                kept_bytes > self.most_bytes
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
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => size_of_folder(&entry.path()),
        metadata => metadata.map_or(0, |metadata| metadata.len()),
    };
    4096 + fs::read_dir(folder).into_iter().flatten().flatten().map(size).sum::<u64>()
}
