//! Regular expressions from the language table.

use regex_lite::{Regex, RegexBuilder};
use serde::Deserialize;

/// `^` and `$` match at each line.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = regex_lite::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        RegexBuilder::new(&pattern).multi_line(true).build().map(Self)
    }
}

pub fn matches(pattern: &Option<Pattern>, text: &str) -> bool {
    pattern.as_ref().is_some_and(|pattern| pattern.0.is_match(text))
}
