//! A built-in interactor on stdin and stdout, for a judge that runs the program itself.

use std::path::Path;

use anyhow::{Context, Result};

use crate::builtin::BuiltIn;
use crate::model::Outcome;
use crate::problem::TestCase;
use crate::run;

pub struct ServedGame {
    pub case: TestCase,
    pub outcome: Outcome,
    /// Empty under AC.
    pub explanation: String,
}

/// Plays until the program's output ends or is wrong.
pub fn serve(built_in: &BuiltIn, input: &Path, max_steps: Option<u64>) -> Result<ServedGame> {
    let problem = built_in.load(&Default::default());
    let batch =
        || format!("{} is not interactive: compare its output with the .ans file", built_in.name);
    let visualizer = built_in
        .assets
        .interactive
        .as_ref()
        .and(problem.visualizer.as_deref())
        .with_context(batch)?;
    let case = problem.read_case(input)?;
    let input = case.input.bytes()?.into_owned();
    let mut interactor = visualizer.interactor(&input, max_steps).with_context(batch)?;
    let mut outcome = run::serve_stdio(&mut *interactor, problem.limits.output_bytes)
        .context("cannot talk to the program")?;
    let mut explanation = String::new();
    if !outcome.verdict.is_accepted() {
        outcome
            .message
            .extend(visualizer.statement_note(&input).map(|note| format!("\nNote: {note}.")));
        explanation = problem.evaluator.explain(&case, &outcome);
    }
    Ok(ServedGame { case, outcome, explanation })
}
