//! One test case.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: Content,
    /// The expected output, where the problem cannot compute it from the input.
    pub answer: Option<Content>,
    /// The user's file that this came from.
    pub path: Option<PathBuf>,
    /// Things to tell the user about this case, such as why it is disputed.
    pub notes: Vec<String>,
}

impl Case {
    pub fn new(name: impl Into<String>, input: impl Into<Vec<u8>>) -> Self {
        let input = Content::Bytes(input.into());
        Self { name: name.into(), input, answer: None, path: None, notes: Vec::new() }
    }
}

/// A package's data can be far larger than memory should hold, so it stays on disk.
#[derive(Clone, Debug)]
pub enum Content {
    Bytes(Vec<u8>),
    File(PathBuf),
}

impl Content {
    pub fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(bytes.as_slice()),
            Self::File(path) => Box::new(File::open(path).map_err(|error| {
                io::Error::new(error.kind(), format!("{}: {error}", path.display()))
            })?),
        })
    }

    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::File(_) => self.head(u64::MAX).map(Cow::Owned),
        }
    }

    pub fn head(&self, most_bytes: u64) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        self.open()?.take(most_bytes).read_to_end(&mut head)?;
        Ok(head)
    }
}
