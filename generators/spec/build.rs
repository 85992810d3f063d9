//! One attempt at a case: each variable in turn gets its whole column.

use super::aim::{Aim, Ranges};
use super::graph::Graph;
use super::sizes::Tests;
use super::{Generated, Generator};
use crate::generators::rng::Rng;
use crate::spec::diagnostic::Span;
use crate::spec::interval::Interval;
use crate::spec::model::{PropertyKind, ROOT, VarId};
use crate::spec::plan::Step;
use crate::spec::{Case, Spec};

/// More would make a description too long for a file name.
const MAX_NOTES: usize = 3;

/// The rule that an attempt could not meet.
pub type Attempt<T = ()> = Result<T, Span>;

pub struct Builder<'a> {
    pub spec: &'a Spec,
    pub graphs: &'a [Graph],
    pub aim: &'a Aim,
    pub domains: &'a [Interval],
    pub rng: &'a mut Rng,
    pub case: Case,
    pub tests: Tests,
    pub ranges: Ranges,
    /// Where in their alphabets the strings of this case take their letters from.
    pub letter_offset: usize,
    /// Some of the numbers so far, and the last string.
    pub earlier_numbers: Vec<i128>,
    pub earlier_text: Vec<i128>,
    /// Parts of the description, such as `a sorted`.
    notes: Vec<String>,
}

impl<'a> Builder<'a> {
    pub fn new(
        generator: &'a Generator,
        aim: &'a Aim,
        domains: &'a [Interval],
        rng: &'a mut Rng,
    ) -> Self {
        Self {
            spec: &generator.spec,
            graphs: &generator.graphs,
            aim,
            domains,
            case: Case::empty(&generator.spec.model),
            tests: aim.tests.unwrap_or_else(|| Tests::random(rng)),
            ranges: aim.ranges.unwrap_or_else(|| Ranges::random(rng)),
            letter_offset: if rng.percent(50) { 0 } else { rng.below(1 << 12) },
            earlier_numbers: Vec::new(),
            earlier_text: Vec::new(),
            notes: Vec::new(),
            rng,
        }
    }

    pub fn build(mut self) -> Attempt<Generated> {
        let (spec, model) = (self.spec, &self.spec.model);
        let mut is_laid_out = vec![false; model.scopes.len()];
        is_laid_out[ROOT] = true;
        let mut filled_ends = Vec::new();
        for step in spec.steps.iter() {
            self.lay_out(step.group.scope, &mut is_laid_out)?;
            match self.graphs.iter().find(|graph| graph.ends[0] == step.var) {
                _ if filled_ends.contains(&step.var) => {}
                Some(graph) if self.wants_graph(graph) => {
                    self.fill_graph(graph)?;
                    filled_ends.push(graph.ends[1]);
                }
                _ => self.fill_column(step)?,
            }
            self.case.complete_totals(step).map_err(|_| self.blame(step))?;
        }
        (0..model.scopes.len()).try_for_each(|scope| self.lay_out(scope, &mut is_laid_out))?;

        self.case.check().map_err(|breach| breach.span)?;
        let input = self.case.render();
        if !self.case.has_expected_lengths() || spec.reads_back(&input).is_err() {
            return Err(model.scopes[model.scopes.len() - 1].span);
        }
        let sizes = Some(spec.describe(&self.case)).filter(|sizes| !sizes.is_empty());
        let parts: Vec<_> =
            sizes.into_iter().chain(self.notes.into_iter().take(MAX_NOTES)).collect();
        let shape = if parts.is_empty() { "random".to_owned() } else { parts.join(", ") };
        Ok(Generated { case: self.case, input, shape })
    }

    fn lay_out(&mut self, scope: usize, is_laid_out: &mut [bool]) -> Attempt {
        let declared = &self.spec.model.scopes[scope];
        if !std::mem::replace(&mut is_laid_out[scope], true) {
            self.lay_out(declared.parent, is_laid_out)?;
            self.case.lay_out(scope).ok_or(declared.span)?;
        }
        Ok(())
    }

    pub fn note(&mut self, subject: &str, labels: impl Iterator<Item = &'static str>) {
        let mut note = subject.to_owned();
        for label in labels {
            note.push_str(if note.is_empty() { "" } else { " " });
            note.push_str(label);
        }
        if note.len() > subject.len() {
            self.notes.push(note);
        }
    }

    /// The rule that most likely left a variable no value: the first that is more than a bound.
    pub fn blame(&self, step: &Step) -> Span {
        let model = &self.spec.model;
        let is_involved = |vars: &[VarId]| vars.iter().any(|var| step.involved.contains(var));
        let rules = || {
            model
                .rules
                .iter()
                .filter(|rule| is_involved(&rule.vars) && !rule.condition.is_entailed(self.domains))
        };
        let direct = |vars: &[VarId]| vars.iter().any(|&var| model.inputs(var).contains(&step.var));
        let intricate = rules().filter(|rule| !rule.condition.is_plain_order());
        let intricate = intricate.min_by_key(|rule| !direct(&rule.vars)).map(|rule| rule.span);
        let mut properties = model.properties.iter().filter(|p| {
            p.vars.contains(&step.var)
                && !matches!(p.kind, PropertyKind::Ordered(r) if !r.is_strict())
        });
        let mut any = model.rules.iter().rev().filter(|rule| direct(&rule.vars));
        intricate
            .or(properties.next().map(|p| p.span))
            .or(any.next().map(|rule| rule.span))
            .unwrap_or(model.vars[step.var].span)
    }
}
