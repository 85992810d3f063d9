//! Where an output first differs from the answer.

use std::ops::Range;

use super::interactor::Mistake;

#[derive(Clone, Debug)]
pub struct Difference {
    pub mistake: Mistake,
    pub expected: Excerpt,
    pub got: Excerpt,
    /// The two tokens are numbers that a small tolerance would take as equal.
    pub is_near_miss: bool,
}

/// A few KiB of a text, around one token.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub text: Vec<u8>,
    /// The token's bytes in `text`, from where it starts to differ if it is long. Empty if the
    /// text has ended.
    pub mark: Range<usize>,
    /// The number of the line that `text` starts in, from 1.
    pub first_line: u64,
    /// The token's line, and its number in that line, both from 1.
    pub line: u64,
    pub token: u64,
    pub starts_mid_line: bool,
    /// More follows `text`.
    pub is_cut: bool,
}

impl Excerpt {
    /// Whether the whole text is one line, as far as the excerpt shows.
    pub fn is_one_line(&self) -> bool {
        self.first_line == 1 && !self.text.trim_ascii_end().contains(&b'\n')
    }
}
