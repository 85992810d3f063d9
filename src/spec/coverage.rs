//! Which bounds of a spec a set of cases reaches.

use std::fmt;

use super::Spec;
use super::case::{At, Case};
use super::expr::{Condition, Expr, Operator, Relation};
use super::interval::Interval;
use super::model::{Model, ROOT, ScopeId, VarId};

/// A rule of the form `smaller <= larger` or `smaller < larger` that could be met with no slack.
#[derive(Clone, Debug)]
struct Bound {
    smaller: Expr,
    larger: Expr,
    is_strict: bool,
    scope: ScopeId,
    /// The least slack so far.
    slack: Option<i128>,
}

/// A bound that no case reached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreached {
    message: String,
    /// Among the bounds of the spec.
    pub(crate) index: usize,
    pub(crate) vars: Vec<VarId>,
}

impl fmt::Display for Unreached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

pub struct Coverage<'a> {
    model: &'a Model,
    bounds: Vec<Bound>,
}

impl<'a> Coverage<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let mut bounds = Vec::new();
        for rule in spec.model.rules.iter().filter(|rule| rule.crossed.is_empty()) {
            let Condition::Compare(left, relation, right) = &rule.condition else { continue };
            let (smaller, larger) = match relation {
                Relation::Equal | Relation::Unequal => continue,
                Relation::Less | Relation::AtMost => (left, right),
                Relation::Greater | Relation::AtLeast => (right, left),
            };
            let pairs = match (smaller, larger) {
                (Expr::Abs(inner), &Expr::Const(limit)) if matches!(**inner, Expr::Var(_)) => {
                    vec![
                        (Expr::Const(limit.saturating_neg()), (**inner).clone()),
                        ((**inner).clone(), larger.clone()),
                    ]
                }
                _ => vec![(smaller.clone(), larger.clone())],
            };
            for (smaller, larger) in pairs {
                let is_strict = relation.is_strict();
                let slack = larger.clone().with(Operator::Subtract, smaller.clone());
                let tight = [(&slack, Interval::point(is_strict.into()))];
                let is_possible = slack.range(&spec.domains).contains(is_strict.into())
                    && (rule.scope != ROOT || spec.restricted(&spec.domains, &tight).is_some());
                let is_new = !bounds
                    .iter()
                    .any(|old: &Bound| old.smaller == smaller && old.larger == larger);
                if is_possible && is_new {
                    bounds.push(Bound {
                        smaller,
                        larger,
                        is_strict,
                        scope: rule.scope,
                        slack: None,
                    });
                }
            }
        }
        Self { model: &spec.model, bounds }
    }

    /// Returns whether the case reaches a bound that no earlier one did.
    pub fn add(&mut self, case: &Case) -> bool {
        let mut is_new = false;
        for bound in self.bounds.iter_mut().filter(|bound| bound.slack != Some(0)) {
            let slacks = (0..case.row_count(bound.scope)).filter_map(|row| {
                let at = At { scope: bound.scope, row };
                let gap = case
                    .eval(&bound.larger, at)
                    .ok()?
                    .checked_sub(case.eval(&bound.smaller, at).ok()?)?;
                Some(gap - i128::from(bound.is_strict))
            });
            bound.slack = slacks.chain(bound.slack).min();
            is_new |= bound.slack == Some(0);
        }
        is_new
    }

    /// Each displays like `n never reaches 200000: the closest is 1000`.
    pub fn unreached(&self) -> Vec<Unreached> {
        let open = self.bounds.iter().enumerate().filter(|(_, bound)| bound.slack != Some(0));
        open.map(|(index, bound)| Unreached {
            index,
            message: self.explain(bound),
            vars: [bound.smaller.vars(), bound.larger.vars()].concat(),
        })
        .collect()
    }

    fn explain(&self, bound: &Bound) -> String {
        let step = i128::from(bound.is_strict);
        let (subject, limit, inwards) = match (&bound.smaller, &bound.larger) {
            (subject, &Expr::Const(limit)) => (subject, limit - step, -1),
            (&Expr::Const(limit), subject) => (subject, limit + step, 1),
            (smaller, larger) => {
                let offset = if bound.is_strict { " - 1" } else { "" };
                return format!(
                    "{} never reaches {}{offset}",
                    self.write(smaller),
                    self.write(larger)
                );
            }
        };
        let show = |value: i128| match subject {
            Expr::Var(var) => self.model.show(*var, value),
            _ => value.to_string(),
        };
        let closest = bound.slack.map_or("no case has one".to_owned(), |slack| {
            format!("the closest is {}", show(limit + inwards * slack))
        });
        format!("{} never reaches {}: {closest}", self.write(subject), show(limit))
    }

    fn write(&self, expr: &Expr) -> String {
        let (operator, left, right) = match expr {
            Expr::Const(value) => return value.to_string(),
            Expr::Var(var) => return self.model.vars[*var].name.clone(),
            Expr::Abs(inner) => return format!("|{}|", self.write(inner)),
            Expr::Binary(operator, left, right) => (operator, left, right),
        };
        let call = |name| format!("{name}({}, {})", self.write(left), self.write(right));
        let symbol = match operator {
            Operator::Min => return call("min"),
            Operator::Max => return call("max"),
            Operator::Gcd => return call("gcd"),
            Operator::Add => '+',
            Operator::Subtract => '-',
            Operator::Multiply => '*',
            Operator::Divide => '/',
            Operator::Remainder => '%',
            Operator::Power => '^',
            Operator::Matches => '=',
        };
        let operand = |expr: &Expr| match expr {
            Expr::Binary(..) => format!("({})", self.write(expr)),
            _ => self.write(expr),
        };
        format!("{}{symbol}{}", operand(left), operand(right))
    }
}
