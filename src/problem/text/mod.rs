//! Shrinking an input whose format nobody has told us.

mod draft;
mod edits;
mod layout;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::draft::{Draft, Edit};
use super::case::TestCase;
use super::shrinker::{Candidates, Shrinkable, Shrinker};
use crate::model::text::counted;

pub struct TextShrinker {
    pub has_validator: bool,
}

struct TextCase {
    text: Vec<u8>,
    /// The layout is guessed once, from the original, and handed down with the latest edit.
    origin: Option<(Arc<Draft>, Edit)>,
    has_validator: bool,
}

impl Shrinker for TextShrinker {
    fn parse(&self, input: &[u8]) -> Option<Box<dyn Shrinkable>> {
        Some(Box::new(TextCase {
            text: input.to_vec(),
            origin: None,
            has_validator: self.has_validator,
        }))
    }
}

impl Shrinkable for TextCase {
    fn to_case(&self) -> TestCase {
        TestCase::new("shrunk", self.text.clone())
    }

    fn complexity(&self) -> Vec<u64> {
        let (mut count, mut size) = (0, 0_u64);
        for word in words(&self.text) {
            let number = str::from_utf8(word).ok().and_then(|word| word.parse::<i64>().ok());
            count += 1;
            size = size.saturating_add(number.map_or(0, i64::unsigned_abs));
        }
        vec![
            count,
            self.text.len() as u64,
            size,
            self.text.iter().map(|&byte| u64::from(byte)).sum(),
        ]
    }

    fn smaller(&self) -> Candidates<'_> {
        let draft = self
            .origin
            .as_ref()
            .map_or_else(|| Arc::new(Draft::of(&self.text)), |(draft, _)| Arc::clone(draft));
        let last = self.origin.as_ref().map(|(_, edit)| edit);
        let careful =
            edits::careful(Arc::clone(&draft), last, draft.bytes.len()).filter_map(move |edit| {
                let edited = draft.edited(&edit)?;
                Some((edited.text(), Some((Arc::new(edited), edit))))
            });
        let rough = self
            .has_validator
            .then_some(&self.text)
            .into_iter()
            .flat_map(|text| edits::rough(text));
        let all = careful.chain(rough.map(|text| (text, None)));
        Box::new(all.map(|(text, origin)| {
            Box::new(Self { text, origin, has_validator: self.has_validator }) as _
        }))
    }

    fn describe(&self) -> String {
        let lines = self.text.split_inclusive(|&byte| byte == b'\n').count() as u64;
        format!(
            "{} and {}",
            counted(lines, "line"),
            counted(words(&self.text).count() as u64, "token")
        )
    }
}

fn words(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    input.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
