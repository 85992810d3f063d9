//! The bulk of a page: replays and texts, each stored once, for as many cases as there is room.

use std::collections::HashMap;

use anyhow::Result;
use serde::Serialize;

use super::entry::Entry;
use super::parts::{self, Budget, MAX_TEXT_BYTES};
use crate::problem::visualizer::Visualizer;

/// With the styles, the scripts and the table, that stays under 5 MB.
const MAX_DATA_BYTES: usize = 4_600_000;
/// However long the list of cases is, the first failures get this much.
const MIN_DATA_BYTES: usize = 2_000_000;
/// Of a text of an accepted case, unless the page has few cases.
const ACCEPTED_TEXT_BYTES: usize = 2000;
/// What one index into the table takes.
const INDEX_BYTES: usize = 6;

/// Gives the parts as JSON, and tells each entry the indices of its own.
/// Failures come first, and the programs take turns.
pub fn fill<'a, 'b: 'a>(
    programs: impl Iterator<Item = &'a mut [Entry<'b>]>,
    visualizer: Option<&dyn Visualizer>,
    listed_bytes: usize,
) -> Result<Vec<String>> {
    let mut queue = Vec::new();
    for entries in programs {
        let (accepted, failed): (Vec<_>, Vec<_>) =
            entries.iter_mut().partition(|entry| entry.is_accepted());
        queue.extend(failed.into_iter().enumerate().chain(accepted.into_iter().enumerate()));
    }
    queue.sort_by_key(|(turn, entry)| (entry.is_accepted(), *turn));
    let (cases, failures) = (queue.len(), queue.partition_point(|(_, entry)| !entry.is_accepted()));

    let mut room = MAX_DATA_BYTES.saturating_sub(listed_bytes).max(MIN_DATA_BYTES);
    let mut indices: HashMap<String, usize> = HashMap::new();
    for (position, (_, entry)) in queue.into_iter().enumerate() {
        // An even share of the room among the failures that are left, and then among the rest.
        let share = room / (if entry.is_accepted() { cases } else { failures } - position);
        let min_bytes = if entry.is_accepted() { ACCEPTED_TEXT_BYTES } else { MAX_TEXT_BYTES };
        let budget = Budget {
            text_bytes: if share > 8 * MAX_TEXT_BYTES { MAX_TEXT_BYTES } else { min_bytes },
            // Escapes can make it longer on the page.
            transcript_bytes: (share / 2).max(min_bytes),
        };
        let parts = parts::of(entry.case_view, visualizer, budget);
        let parts = parts.iter().map(to_json).collect::<Result<Vec<_>>>()?;
        let new_bytes = |part: &String| if indices.contains_key(part) { 0 } else { part.len() };
        let bytes: usize = parts.iter().map(|part| INDEX_BYTES + new_bytes(part)).sum();
        // A case that was judged alone is always shown.
        if bytes > room && cases > 1 {
            continue;
        }
        room = room.saturating_sub(bytes);
        let index_of = |part| {
            let next = indices.len();
            *indices.entry(part).or_insert(next)
        };
        entry.parts = Some(parts.into_iter().map(index_of).collect());
    }
    let mut blobs = vec![String::new(); indices.len()];
    indices.into_iter().for_each(|(part, index)| blobs[index] = part);
    Ok(blobs)
}

/// `<` could end the script element that holds this, and in JSON it only occurs inside strings.
pub fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}
