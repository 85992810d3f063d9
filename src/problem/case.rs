//! One test case.

use std::path::PathBuf;

use crate::files::Content;

#[derive(Clone, Debug)]
pub struct TestCase {
    pub name: String,
    pub input: Content,
    /// The expected output, where the problem cannot compute it from the input.
    pub answer: Option<Content>,
    /// The user's file that this came from.
    pub path: Option<PathBuf>,
    /// Things to tell the user about this case, such as why it is disputed.
    pub notes: Vec<String>,
}

impl TestCase {
    pub fn new(name: impl Into<String>, input: impl Into<Vec<u8>>) -> Self {
        let input = Content::Bytes(input.into());
        Self { name: name.into(), input, answer: None, path: None, notes: Vec::new() }
    }
}
