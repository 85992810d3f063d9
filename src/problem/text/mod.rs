//! Shrinking an input whose format nobody has told us.

mod draft;
mod edits;
mod layout;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sha2::{Digest, Sha256};

use self::draft::{Draft, Edit};
use crate::model::text::counted;
use crate::model::{Candidates, Reducer};

type Origins = HashMap<[u8; 32], (Arc<Draft>, Edit)>;

pub struct TextReducer {
    has_validator: bool,
    /// How each of the latest candidates was made. In a small input almost any number could be
    /// a count, so the layout is guessed once, from the original, and handed down.
    origins: Mutex<Origins>,
}

impl TextReducer {
    pub fn new(has_validator: bool) -> Self {
        Self { has_validator, origins: Mutex::default() }
    }

    fn origins(&self) -> MutexGuard<'_, Origins> {
        self.origins.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reducer for TextReducer {
    fn complexity(&self, input: &[u8]) -> Vec<u64> {
        let (mut count, mut size) = (0, 0_u64);
        for word in words(input) {
            let number = str::from_utf8(word).ok().and_then(|word| word.parse::<i64>().ok());
            count += 1;
            size = size.saturating_add(number.map_or(0, i64::unsigned_abs));
        }
        vec![count, input.len() as u64, size, input.iter().map(|&byte| u64::from(byte)).sum()]
    }

    fn smaller<'a>(&'a self, input: &[u8]) -> Candidates<'a> {
        let origin = std::mem::take(&mut *self.origins()).remove(&fingerprint(input));
        let inherited = origin.as_ref().and_then(|(parent, edit)| parent.edited(edit));
        let draft = Arc::new(inherited.unwrap_or_else(|| Draft::of(input)));
        let last = origin.as_ref().map(|(_, edit)| edit);
        let careful =
            edits::careful(Arc::clone(&draft), last, draft.bytes.len()).filter_map(move |edit| {
                let text = draft.edited(&edit)?.text();
                self.origins().entry(fingerprint(&text)).or_insert((Arc::clone(&draft), edit));
                Some(text)
            });
        let input = self.has_validator.then(|| input.to_vec());
        Box::new(careful.chain(input.into_iter().flat_map(|input| edits::rough(&input))))
    }

    fn tiniest(&self) -> Candidates<'_> {
        Box::new(std::iter::empty())
    }

    fn random_below<'a>(&'a self, _: &[u8], _: u64) -> Candidates<'a> {
        Box::new(std::iter::empty())
    }

    fn describe(&self, input: &[u8]) -> String {
        let lines = input.split_inclusive(|&byte| byte == b'\n').count() as u64;
        format!("{} and {}", counted(lines, "line"), counted(words(input).count() as u64, "token"))
    }
}

fn words(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    input.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

fn fingerprint(input: &[u8]) -> [u8; 32] {
    Sha256::digest(input).into()
}
