//! Input specs: a short description of a valid input, from which come a validator and a shrinker.
//!
//! docs/input-spec.md describes the language. Nothing here does I/O or draws random numbers.

pub(crate) mod bounds;
pub(crate) mod case;
mod check;
mod check_property;
mod column;
mod consistency;
mod constraint;
mod diagnostic;
pub(crate) mod disjoint_sets;
pub(crate) mod expr;
pub(crate) mod interval;
pub mod limits;
pub(crate) mod model;
mod narrow;
mod propagate;
mod read;
mod render;
mod resolve;
mod syntax;
#[cfg(test)]
pub(crate) mod tests;
mod validate;

use std::sync::Arc;

pub use case::Case;
use consistency::Consistency;
use constraint::Constraint;
pub use diagnostic::Diagnostic;
use diagnostic::{Fault, Source, Span};
use interval::Interval;
use limits::MAX_SPEC_BYTES;
use model::Model;
use syntax::Tree;
pub use validate::Violation;

const MAX_WARNINGS: usize = 10;

/// A parsed spec whose names all have bounds.
#[derive(Clone, Debug)]
pub struct Spec {
    sources: Vec<Source>,
    warnings: Vec<Diagnostic>,
    pub(crate) model: Arc<Model>,
    constraints: Vec<Constraint>,
    /// For each variable, an interval that holds all of its values in every valid input.
    pub(crate) domains: Vec<Interval>,
}

impl Spec {
    /// `origin` names the text in diagnostics: a file, or a flag.
    pub fn parse(origin: &str, text: &str) -> Result<Self, Diagnostic> {
        Self::build(Vec::new(), origin, text)
    }

    /// This spec with more rules, such as a subtask's.
    pub fn with_rules(&self, origin: &str, rules: &str) -> Result<Self, Diagnostic> {
        Self::build(self.sources.clone(), origin, rules)
    }

    /// What is read as written but may be a slip.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    fn build(mut sources: Vec<Source>, origin: &str, text: &str) -> Result<Self, Diagnostic> {
        if text.len() > MAX_SPEC_BYTES {
            let message = format!("a spec has at most {} KiB", MAX_SPEC_BYTES >> 10);
            let fault = Fault::new(Span::default(), message, "is this an input, not its spec?");
            let start = text.chars().take_while(|&c| c != '\n').take(60).collect();
            return Err(fault.into_error(&[Source { name: origin.to_owned(), text: start }]));
        }
        sources.push(Source { name: origin.to_owned(), text: text.to_owned() });
        Self::analyse(&sources).map_err(|fault| fault.into_error(&sources))
    }

    fn analyse(sources: &[Source]) -> Result<Self, Fault> {
        let mut tree = Tree::parse(&sources[0].text)?;
        for (index, source) in sources.iter().enumerate().skip(1) {
            tree.add_rules(&source.text, index)?;
        }
        let model = resolve::resolve(&tree, sources)?;
        let constraints = constraint::constraints(&model);
        let consistency = Consistency { model: &model, constraints: &constraints, sources };
        let domains = consistency.domains()?;
        let warnings = tree.warnings.into_iter().chain(consistency.unused(&domains));
        Ok(Self {
            sources: sources.to_vec(),
            warnings: warnings
                .take(MAX_WARNINGS)
                .map(|fault| fault.into_warning(sources))
                .collect(),
            model: Arc::new(model),
            constraints,
            domains,
        })
    }

    /// A part of the spec as it was written.
    pub(crate) fn text(&self, span: Span) -> &str {
        span.text(&self.sources)
    }
}
