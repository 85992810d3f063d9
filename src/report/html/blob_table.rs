//! The bulk of a page: scenes and texts, each stored once, for as many cases as there is room.

use std::collections::HashMap;

use anyhow::Result;

use super::entry::{Entry, Part};
use super::to_json;
use crate::problem::visualizer::Visualizer;

/// With the styles, the scripts and the table, that stays under 5 MB.
const DATA_BYTES: usize = 4_600_000;
/// However long the list of cases is, the first failures get this much.
const LEAST_BYTES: usize = 2_000_000;
/// What naming one place on the blobs takes.
const REFERENCE_BYTES: usize = 6;

/// Gives the parts as JSON, and tells each entry where its own are.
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

    let mut room = DATA_BYTES.saturating_sub(listed_bytes).max(LEAST_BYTES);
    let mut places: HashMap<String, usize> = HashMap::new();
    for (_, entry) in queue {
        let scene = entry.case_view.scene(visualizer);
        let texts = entry.texts(scene.is_some());
        let parts = scene
            .iter()
            .map(|scene| to_json(&Part::Scene { data: scene.page_data() }))
            .chain(texts.iter().map(to_json));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        let new_bytes = |part: &String| if places.contains_key(part) { 0 } else { part.len() };
        let bytes = parts.iter().map(|part| REFERENCE_BYTES + new_bytes(part)).sum();
        let Some(left) = room.checked_sub(bytes) else { continue };
        room = left;
        let shelve = |part| {
            let next = places.len();
            *places.entry(part).or_insert(next)
        };
        entry.parts = Some(parts.into_iter().map(shelve).collect());
    }
    let mut blobs = vec![String::new(); places.len()];
    places.into_iter().for_each(|(part, place)| blobs[place] = part);
    Ok(blobs)
}
