//! Named families of cases for the built-in problems.

use crate::model::Size;

/// Which case to make. The same request gives the same case on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub seed: u64,
    /// The case's place in its run. Each place has a random stream of its own.
    pub index: u64,
    /// `None` asks for the default mix.
    pub family: Option<&'a str>,
    pub extent: Extent,
    pub disputed: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Extent {
    Exactly(Size),
    /// Any size that fits, whatever the index.
    UpTo(Size),
    /// Any size that fits, but small at low indices.
    Growing(Size),
}
