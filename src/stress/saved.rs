//! The folder of saved failures: `NAME.in`, with `NAME.ans` and `NAME.interaction` beside it.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use crate::files::{self, Content};
use crate::judge::{CaseResult, Counterexample};

const ORIGINAL_INPUT: &str = "-original.in";
const SAFE_INPUT: &str = "-safe.in";
/// The input is written last, so that whoever finds it finds the rest.
const ENDINGS: [&str; 7] =
    [".ans", ".interaction", "-original.ans", ORIGINAL_INPUT, "-safe.ans", SAFE_INPUT, ".in"];
const MIN_DIGITS: usize = 4;
const MAX_RETRIED: usize = 1000;

/// Names the files after their contents, so that nothing is ever overwritten or saved twice.
pub fn save(folder: &Path, counterexample: &mut Counterexample) -> Result<()> {
    let CaseResult { case, outcome, .. } = &counterexample.result;
    let transcript =
        outcome.transcript.as_ref().map(|transcript| Content::Bytes(transcript.as_bytes().into()));
    let original = counterexample
        .shrunk_from
        .as_ref()
        .filter(|_| counterexample.is_unvalidated)
        .map(|(case, _)| case);
    let safe = counterexample.inference.as_ref().and_then(|inference| inference.safe.as_ref());
    let parts = [
        case.answer.as_ref(),
        transcript.as_ref(),
        original.and_then(|original| original.answer.as_ref()),
        original.map(|original| &original.input),
        safe.and_then(|safe| safe.case.answer.as_ref()),
        safe.map(|safe| &safe.case.input),
        Some(&case.input),
    ];
    let parts = ENDINGS.into_iter().zip(parts);
    let parts: Vec<_> = parts.filter_map(|(ending, part)| Some((ending, part?))).collect();
    let digits = digest(parts.iter().map(|&(_, part)| part))?;
    let path = |stem: &str, ending: &str| folder.join(format!("{stem}{ending}"));
    let is_free = |stem: &&str| {
        parts.iter().all(|(ending, part)| files::check_free(&path(stem, ending), part).is_ok())
    };
    let stem = (MIN_DIGITS..=digits.len())
        .map(|length| &digits[..length])
        .find(is_free)
        .context("every name for it is taken")?;
    for (ending, part) in &parts {
        files::create_from(&path(stem, ending), part)?;
    }
    counterexample.original_saved_as = original.map(|_| path(stem, ORIGINAL_INPUT));
    counterexample.saved_as = Some(path(stem, ".in"));
    if let Some(inference) = &mut counterexample.inference {
        inference.safe_saved_as = inference.safe.as_ref().map(|_| path(stem, SAFE_INPUT));
    }
    Ok(())
}

fn digest<'a>(parts: impl Iterator<Item = &'a Content>) -> Result<String> {
    let mut hash = Sha256::new();
    for part in parts {
        part.scan(|piece| {
            hash.update(piece);
            Ok(())
        })?;
    }
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

/// Whether `input` belongs to a failure that is still just as it was saved, as its name tells.
pub fn is_saved_failure(input: &Path) -> bool {
    let name = input.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.split(['-', '.']).next().unwrap_or_default();
    if stem.len() < MIN_DIGITS || !stem.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return false;
    }
    let paths = ENDINGS.iter().map(|ending| input.with_file_name(format!("{stem}{ending}")));
    let parts: Vec<_> = paths.filter(|path| path.is_file()).map(Content::File).collect();
    digest(parts.iter()).is_ok_and(|digits| digits.starts_with(stem))
}

/// The distinct inputs in `folder`, the newest first.
pub fn inputs(folder: &Path) -> Vec<PathBuf> {
    let mut paths = files::with_extension(folder, "in").unwrap_or_default();
    paths.retain(|path| path.parent() == Some(folder) && path.is_file());
    paths.sort_by_cached_key(|path| {
        Reverse(path.metadata().and_then(|metadata| metadata.modified()).ok())
    });
    paths.truncate(MAX_RETRIED);
    let mut seen = HashSet::new();
    paths.retain(|path| {
        Content::File(path.clone()).fingerprint().is_ok_and(|fingerprint| seen.insert(fingerprint))
    });
    paths
}
