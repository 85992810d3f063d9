//! What the shrink loop needs to know about a problem's inputs.

use super::case::TestCase;

pub type Candidates<'a> = Box<dyn Iterator<Item = Box<dyn Shrinkable>> + Send + 'a>;

pub trait Shrinker: Sync {
    /// `None` if it cannot read `input`.
    fn parse(&self, input: &[u8]) -> Option<Box<dyn Shrinkable>>;
}

/// A parsed case, which can propose simpler ones.
pub trait Shrinkable: Send + Sync {
    fn to_case(&self) -> TestCase;

    /// A strict order on cases, compared lexicographically: less is simpler.
    fn complexity(&self) -> Vec<u64>;

    /// Edits that are likely to be simpler, the largest change first.
    fn smaller(&self) -> Candidates<'_>;

    /// The problem's simplest cases of all, in order.
    fn tiniest(&self) -> Candidates<'_> {
        Box::new(std::iter::empty())
    }

    /// Fresh random cases simpler than this, to get out of a local minimum. May be endless.
    fn random_below(&self, _seed: u64) -> Candidates<'_> {
        Box::new(std::iter::empty())
    }

    /// Its size, such as `6 lanes and 31 moves`.
    fn describe(&self) -> String;
}
