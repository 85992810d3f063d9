//! The folder of saved failures: `NAME.in`, with `NAME.ans` and `NAME.interaction` beside it.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::Counterexample;
use crate::files;
use crate::model::MIB;

pub(super) const ORIGINAL_INPUT: &str = "-original.in";
const ORIGINAL_ANSWER: &str = "-original.ans";
const MAX_RETRIED: usize = 1000;
const RETRIED_BYTES: u64 = 16 * MIB;

pub fn default_folder(problem: &str) -> PathBuf {
    Path::new("callbluff-failures").join(problem)
}

/// Names the files after their contents, so that nothing is ever overwritten or saved twice.
pub fn save(folder: &Path, counterexample: &Counterexample) -> Result<PathBuf> {
    let (case, outcome) = (&counterexample.judged.case, &counterexample.judged.outcome);
    let mut parts = Vec::new();
    if let Some(answer) = &case.answer {
        parts.push((".ans", answer.bytes()?));
    }
    if let Some(transcript) = &outcome.transcript {
        parts.push((".interaction", transcript.as_bytes().into()));
    }
    if let Some((original, _)) =
        counterexample.shrunk_from.as_ref().filter(|_| counterexample.is_unvalidated)
    {
        if let Some(answer) = &original.answer {
            parts.push((ORIGINAL_ANSWER, answer.bytes()?));
        }
        parts.push((ORIGINAL_INPUT, original.input.bytes()?));
    }
    // Last, so that whoever finds the input finds the rest.
    parts.push((".in", case.input.bytes()?));

    let hash = parts.iter().fold(Sha256::new(), |hash, (_, bytes)| hash.chain_update(bytes));
    let digits: String = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    let is_free = |stem: &PathBuf| {
        parts.iter().all(|(kind, bytes)| files::check_free(&beside(stem, kind), bytes).is_ok())
    };
    let mut stems = (4..=digits.len()).map(|length| folder.join(&digits[..length]));
    let stem = stems.find(is_free).context("every name for it is taken")?;
    for (kind, bytes) in &parts {
        files::create(&beside(&stem, kind), bytes)?;
    }
    Ok(stem.with_extension("in"))
}

pub(super) fn beside(stem: &Path, ending: &str) -> PathBuf {
    let mut path = stem.as_os_str().to_owned();
    path.push(ending);
    path.into()
}

/// The distinct inputs in `folder`, the newest first.
pub fn inputs(folder: &Path) -> impl Iterator<Item = Vec<u8>> + Send + use<> {
    let mut paths = files::with_extension(folder, "in").unwrap_or_default();
    paths.retain(|path| path.parent() == Some(folder) && path.is_file());
    paths.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|own| own.modified()).ok()));
    let mut seen = HashSet::new();
    let read = |path: PathBuf| files::read(&path, RETRIED_BYTES).ok();
    let inputs = paths.into_iter().take(MAX_RETRIED).filter_map(read);
    inputs.filter(move |input| seen.insert(Sha256::digest(input)))
}
