//! What the shrinker needs to know about a problem's inputs.

pub type Candidates<'a> = Box<dyn Iterator<Item = Vec<u8>> + Send + 'a>;

pub trait Reducer: Sync {
    /// A strict order on inputs, compared lexicographically: less is simpler.
    fn complexity(&self, input: &[u8]) -> Vec<u64>;

    /// Edits of `input` that are likely to be simpler, the boldest first.
    fn smaller<'a>(&'a self, input: &[u8]) -> Candidates<'a>;

    /// The simplest inputs of all, in order, whatever failed.
    fn tiniest(&self) -> Candidates<'_>;

    /// Fresh random inputs simpler than `input`, to get out of a local minimum. May be endless.
    fn random_below<'a>(&'a self, input: &[u8], seed: u64) -> Candidates<'a>;

    /// The size of `input` in words, such as `6 lanes and 31 moves`.
    fn describe(&self, input: &[u8]) -> String;
}
