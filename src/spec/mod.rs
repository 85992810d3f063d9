//! Input specs: a short description of a valid input, from which come a validator and a shrinker.
//!
//! docs/input-spec.md describes the language. Nothing here does I/O or draws random numbers.

pub(crate) mod bounds;
pub(crate) mod case;
pub(crate) mod check;
mod check_property;
mod column;
mod consistency;
mod constraint;
mod coverage;
pub(crate) mod diagnostic;
pub(crate) mod disjoint_sets;
pub(crate) mod divisors;
pub(crate) mod expr;
pub mod infer;
pub(crate) mod interval;
pub mod limits;
pub(crate) mod measure;
pub(crate) mod model;
mod narrow;
pub(crate) mod plan;
mod propagate;
mod read;
mod render;
mod resolve;
mod shrink;
pub(crate) mod solver;
mod syntax;
#[cfg(test)]
pub(crate) mod tests;
mod validate;

use std::sync::Arc;

pub use case::Case;
use consistency::Consistency;
use constraint::Constraint;
pub use coverage::{Coverage, Unreached};
pub use diagnostic::Diagnostic;
use diagnostic::{Fault, Source, Span};
use expr::Expr;
use interval::Interval;
use limits::MAX_SPEC_BYTES;
pub use measure::Extent;
use measure::Role;
use model::{Model, ScopeId};
use plan::Step;
use propagate::Propagator;
pub use shrink::{Candidate, Shrinker};
use syntax::Tree;

const MAX_WARNINGS: usize = 10;

/// A parsed spec whose names all have bounds. A clone shares all of its parts.
#[derive(Clone, Debug)]
pub struct Spec {
    sources: Arc<[Source]>,
    warnings: Arc<[Diagnostic]>,
    pub(crate) model: Arc<Model>,
    constraints: Arc<[Constraint]>,
    /// For each variable, an interval that holds all of its values in every valid input.
    pub(crate) domains: Arc<[Interval]>,
    /// Over all constraints that those intervals leave unsettled.
    propagator: Arc<Propagator>,
    /// The lengths and numbers of vertices that vary, each with the scope it is evaluated in.
    pub(crate) sizes: Arc<[(Expr, ScopeId)]>,
    pub(crate) roles: Arc<[Role]>,
    pub(crate) steps: Arc<[Step]>,
}

impl Spec {
    /// `origin` names the text in diagnostics: a file, or a flag.
    pub fn parse(origin: &str, text: &str) -> Result<Self, Diagnostic> {
        Self::parse_with(origin, text, &[])
    }

    /// With more rules, each after its origin. They may supply a bound that the text lacks.
    pub fn parse_with(
        origin: &str,
        text: &str,
        rules: &[(&str, &str)],
    ) -> Result<Self, Diagnostic> {
        Self::build(Vec::new(), &[&[(origin, text)], rules].concat())
    }

    /// This spec with more rules, such as a subtask's.
    pub fn with_rules(&self, origin: &str, rules: &str) -> Result<Self, Diagnostic> {
        Self::build(self.sources.to_vec(), &[(origin, rules)])
    }

    /// What is read as written but may be a slip.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    fn build(mut sources: Vec<Source>, texts: &[(&str, &str)]) -> Result<Self, Diagnostic> {
        for &(origin, text) in texts {
            if text.len() > MAX_SPEC_BYTES {
                let message = format!("a spec has at most {} KiB", MAX_SPEC_BYTES >> 10);
                let fault = Fault::new(Span::default(), message, "is this an input, not its spec?");
                let start = text.chars().take_while(|&c| c != '\n').take(60).collect();
                return Err(fault.into_error(&[Source { name: origin.to_owned(), text: start }]));
            }
            sources.push(Source { name: origin.to_owned(), text: text.to_owned() });
        }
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
        let warnings = tree
            .warnings
            .into_iter()
            .chain(consistency.unused(&domains))
            .chain(consistency.likely_words());
        let sizes = measure::sizes(&model, &domains);
        let is_open = |constraint: &Constraint| !constraint.condition.is_entailed(&domains);
        let spec = Self {
            sources: sources.into(),
            warnings: warnings
                .take(MAX_WARNINGS)
                .map(|fault| fault.into_warning(sources))
                .collect(),
            propagator: Propagator::of_all(&model, &constraints, is_open).into(),
            roles: measure::roles(&model, &sizes).into(),
            steps: Arc::default(),
            model: Arc::new(model),
            constraints: constraints.into(),
            domains: domains.into(),
            sizes: sizes.into(),
        };
        Ok(Self { steps: plan::steps(&spec).into(), ..spec })
    }

    /// A part of the spec as it was written.
    pub(crate) fn text(&self, span: Span) -> &str {
        span.text(&self.sources)
    }
}
