//! The judge's side of an interactive problem, as a state machine without I/O.

/// Something wrong in what a program wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// A coarse class. Shrinking accepts a smaller case only if it fails in the same class.
    pub kind: &'static str,
    /// One line that names the cause.
    pub message: String,
}

/// How many paid moves a program made, beside the fewest that any program could make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steps {
    pub taken: u64,
    pub bound: u64,
}

pub trait Interactor {
    /// What the program reads before it writes anything.
    fn opening(&self) -> Vec<u8>;

    /// Takes one line of the program's output, without its `\n`, and appends any answer to `reply`.
    fn line(&mut self, line: &[u8], reply: &mut Vec<u8>) -> Result<(), Mistake>;

    /// A mistake in the lines so far that `line` holds back to see the rest of the answer. However
    /// the run ends, it counts as something wrong that the program had already written.
    fn withheld(&self) -> Option<Mistake> {
        None
    }

    /// Whether the program has said all that it must. If not, the error tells what is missing.
    fn finished(&self) -> Result<(), Mistake>;

    /// Whether the judge will never answer again, so that the program's input can be closed.
    fn is_over(&self) -> bool;

    fn steps(&self) -> Steps;

    /// Besides a missing flush, why a program might wait without ever having printed.
    fn silence_hint(&self) -> Option<&'static str>;
}
