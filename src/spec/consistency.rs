//! Works out the bounds of every name, and finds missing bounds and contradictions.

use super::constraint::Constraint;
use super::diagnostic::{Fault, Source, Span};
use super::expr::{Condition, Expr, Relation};
use super::interval::Interval;
use super::limits::MAX_ROWS;
use super::model::{Kind, Model, Var, VarId};
use super::propagate::{Propagator, initial_domains};

/// With more, a contradiction is reported at one rule, without a search for the others in it.
const MAX_RULES_TO_EXPLAIN: usize = 60;

pub struct Consistency<'a> {
    pub model: &'a Model,
    pub constraints: &'a [Constraint],
    pub sources: &'a [Source],
}

impl Consistency<'_> {
    /// The interval of each variable.
    pub fn domains(&self) -> Result<Vec<Interval>, Fault> {
        if self.is_contradictory(&|_| true) {
            return Err(self.contradiction());
        }
        let written = self.propagate(&|constraint| !constraint.is_from_layout).unwrap_or_default();
        for (var, &domain) in written.iter().enumerate() {
            self.require_bounds(var, domain)?;
        }
        let domains = self.propagate(&|_| true).unwrap_or(written);
        self.require_room(&domains)?;
        Ok(domains)
    }

    /// Warnings about the names that no valid input has a value for.
    pub fn unused(&self, domains: &[Interval]) -> impl Iterator<Item = Fault> {
        let vars = self.model.vars.iter().zip(domains);
        vars.filter(|(var, domain)| var.is_printed() && domain.is_empty()).map(|(var, _)| {
            let message =
                format!("the rules leave `{}` no value, so no valid input has one", var.name);
            Fault::new(var.span, message, "compare its bounds with those of the names in them")
        })
    }

    /// Warnings about the numbers that are named and bounded as statements do with strings.
    pub fn likely_words(&self) -> impl Iterator<Item = Fault> {
        let is_likely = |var: &&Var| {
            let bars = format!("|{}|", var.name);
            matches!(var.kind, Kind::Number { .. })
                && ["s", "t", "S", "T"].contains(&var.name.as_str())
                && self.sources.iter().any(|source| source.text.contains(&bars))
        };
        self.model.vars.iter().filter(is_likely).map(|Var { name, span, .. }| {
            let hint =
                format!("add `{name} in [a-z]` for a word, or write `abs({name})` for a number");
            Fault::new(
                *span,
                format!("`{name}` is read as a number, but a word may be meant"),
                hint,
            )
        })
    }

    fn propagate(&self, wanted: &dyn Fn(&Constraint) -> bool) -> Option<Vec<Interval>> {
        let mut domains = initial_domains(self.model);
        // A set is one of the constraints, and may be left out like any other.
        for (var, domain) in domains.iter_mut().enumerate() {
            if domain.is_empty() && self.model.vars[var].is_printed() {
                *domain = Interval::ALL;
            }
        }
        let propagator = Propagator::of_all(self.model, self.constraints, wanted);
        propagator.run(self.model, self.constraints, &mut domains).then_some(domains)
    }

    fn is_contradictory(&self, wanted: &dyn Fn(Span) -> bool) -> bool {
        let alone =
            self.propagate(&|constraint| constraint.vars.len() == 1 && wanted(constraint.span));
        let has_no_value = |(var, domain): (&Var, &Interval)| var.is_printed() && domain.is_empty();
        // Even in a list that may be empty, a name whose bounds cross is a mistake.
        alone.is_none_or(|domains| self.model.vars.iter().zip(&domains).any(has_no_value))
            || self.propagate(&|constraint| wanted(constraint.span)).is_none()
            || self.has_strict_cycle(wanted)
    }

    /// As in `l < r; r < l`, which propagation would take as many rounds to refute as there are values.
    fn has_strict_cycle(&self, wanted: &dyn Fn(Span) -> bool) -> bool {
        let mut steps = Vec::new();
        for constraint in self.constraints.iter().filter(|constraint| wanted(constraint.span)) {
            if let Condition::Compare(Expr::Var(a), relation, Expr::Var(b)) = constraint.condition {
                let rise = usize::from(relation.is_strict());
                for (from, relation, to) in [(a, relation, b), (b, relation.flipped(), a)] {
                    if relation.is_ascending() || relation == Relation::Equal {
                        steps.push((from, to, rise));
                    }
                }
            }
        }
        let mut heights = vec![0; self.model.vars.len()];
        (0..=heights.len()).all(|_| {
            let mut has_risen = false;
            for &(from, to, rise) in &steps {
                has_risen |= heights[to] < heights[from] + rise;
                heights[to] = heights[to].max(heights[from] + rise);
            }
            has_risen
        })
    }

    /// Names a smallest set of rules that still contradict each other, at the last of them.
    fn contradiction(&self) -> Fault {
        let mut spans: Vec<_> = self.constraints.iter().map(|constraint| constraint.span).collect();
        spans.sort_by_key(|span| (span.source, span.start, span.end));
        spans.dedup();
        let counts: Vec<_> = (1..=spans.len()).collect();
        let consistent = counts.partition_point(|&count| {
            !self.is_contradictory(&|span| spans[..count].contains(&span))
        });
        spans.truncate(consistent + 1);
        let last = spans.pop().unwrap_or_default();
        let hint = "no input can satisfy this; check the bounds against the statement";
        if spans.len() > MAX_RULES_TO_EXPLAIN {
            return Fault::new(last, "this rule contradicts the earlier ones", hint);
        }
        for span in spans.clone() {
            if self
                .is_contradictory(&|other| other == last || other != span && spans.contains(&other))
            {
                spans.retain(|&other| other != span);
            }
        }
        let quote = |span: &Span| {
            let is_length = self.model.scopes.iter().any(|scope| scope.span == *span);
            format!("{}`{}`", if is_length { "the length " } else { "" }, span.text(self.sources))
        };
        let message = match spans.iter().map(quote).collect::<Vec<_>>().join(" and ") {
            others if others.is_empty() => format!("{} can never hold", quote(&last)),
            others => format!("{} contradicts {others}", quote(&last)),
        };
        Fault::new(last, message, hint)
    }

    fn require_bounds(&self, var: VarId, domain: Interval) -> Result<(), Fault> {
        let declared = &self.model.vars[var];
        let is_written = |end| {
            let mut rules =
                self.model.rules.iter().filter_map(|rule| rule.condition.solved_for(var));
            rules.any(|(_, bound)| *bound == Expr::Const(end))
        };
        let lacks = |end, infinity| end == infinity && !is_written(end);
        let missing = match (lacks(domain.lo, i128::MIN), lacks(domain.hi, i128::MAX)) {
            _ if declared.is_derived() => return Ok(()),
            (false, false) => return Ok(()),
            (true, true) => "bounds",
            (true, false) => "lower bound",
            (false, true) => "upper bound",
        };
        let name = &declared.name;
        let hint = match (&declared.kind, missing) {
            (Kind::WordLength, _) => format!(
                "add a rule such as `1 <= {name} <= 100`, or `{name} = 1` for one character"
            ),
            (_, "lower bound") => format!("add a rule such as `1 <= {name}` after `where`"),
            (_, "upper bound") => format!("add a rule such as `{name} <= 100` after `where`"),
            _ => format!(
                "add a rule such as `1 <= {name} <= 100` after `where`, or `{name} in [a-z]` for a word"
            ),
        };
        Err(Fault::new(declared.span, format!("`{name}` has no {missing}"), hint))
    }

    fn require_room(&self, domains: &[Interval]) -> Result<(), Fault> {
        for (id, scope) in self.model.scopes.iter().enumerate() {
            let shortest = |scope: usize| {
                let length = self.model.scopes[scope].length.range(domains);
                if length.is_empty() { 0 } else { length.lo.max(0) }
            };
            if self.model.ancestry(id).map(shortest).fold(1, i128::saturating_mul)
                > MAX_ROWS as i128
            {
                let message =
                    format!("even the smallest input has more than {MAX_ROWS} values here");
                return Err(Fault::new(scope.span, message, "lower the least length"));
            }
        }
        Ok(())
    }
}
