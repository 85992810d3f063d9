//! Rules about a whole list: order, distinct values, permutations and graphs.

use super::Resolver;
use crate::spec::bounds::{Side, written_bound};
use crate::spec::diagnostic::{Fault, Span};
use crate::spec::expr::{Expr, Operator, Relation};
use crate::spec::limits::MAX_RULES;
use crate::spec::model::{GraphRule, Kind, Property, PropertyKind, ROOT};
use crate::spec::syntax::{Name, Term};

impl Resolver<'_> {
    pub(super) fn property(
        &mut self,
        name: &Name,
        arguments: &[Term],
        span: Span,
    ) -> Result<(), Fault> {
        // The vertices and the first number are filled in once all bounds are known.
        let graph =
            |rule| PropertyKind::Graph { rule, first: Expr::Const(1), last: Expr::Const(1) };
        let (kind, arity, example) = match name.text.as_str() {
            "decimals" => return self.decimals(arguments),
            "distinct" => (PropertyKind::Distinct, 1..=usize::MAX, "a"),
            "increasing" => (PropertyKind::Ordered(Relation::Less), 1..=1, "a"),
            "nondecreasing" => (PropertyKind::Ordered(Relation::AtMost), 1..=1, "a"),
            "decreasing" => (PropertyKind::Ordered(Relation::Greater), 1..=1, "a"),
            "nonincreasing" => (PropertyKind::Ordered(Relation::AtLeast), 1..=1, "a"),
            "permutation" => (PropertyKind::Permutation { first: Expr::Const(1) }, 1..=1, "p"),
            "tree" => (graph(GraphRule::Tree), 2..=2, "u, v"),
            "connected" => (graph(GraphRule::Connected), 2..=2, "u, v"),
            "simple" => (graph(GraphRule::Simple), 2..=2, "u, v"),
            _ => (graph(GraphRule::Acyclic), 2..=2, "u, v"),
        };
        let misuse = |problem: &str| {
            let hint =
                format!("write `{}({example})`, with names from a list or a `repeat`", name.text);
            Fault::new(span, format!("`{}` {problem}", name.text), hint)
        };
        if !arity.contains(&arguments.len()) {
            return Err(misuse("has the wrong number of names"));
        }
        let vars =
            arguments.iter().map(|term| self.named_var(term)).collect::<Result<Vec<_>, _>>()?;
        let holders: Vec<_> =
            vars.iter().map(|&var| self.model.word_length(var).unwrap_or(var)).collect();
        let (group, _) = self.group(&holders, span)?;
        let is_integer_row = |&var: &usize| {
            let declared = &self.model.vars[var];
            declared.kind == Kind::Number { scale: 0 } && declared.scope == group.scope
        };
        let takes_any_type = matches!(kind, PropertyKind::Distinct | PropertyKind::Ordered(_));
        if group.scope == ROOT {
            let hint = "compare single values with `x != y` or `x < y`; for the characters of a word, declare it as `s[n]`";
            let message = format!("`{}` is about a list, and this is a single value", name.text);
            return Err(Fault::new(span, message, hint));
        }
        if !takes_any_type && !vars.iter().all(is_integer_row) {
            return Err(misuse("takes integers that go in step"));
        }
        if (1..vars.len()).any(|index| vars[..index].contains(&vars[index])) {
            return Err(misuse("has the same name twice"));
        }
        if self.model.properties.len() == MAX_RULES {
            return Err(misuse("is one rule too many"));
        }
        self.model.properties.push(Property { kind, vars, group, span });
        Ok(())
    }

    /// The scale was set when the names were declared. It remains to see that it took effect.
    fn decimals(&mut self, arguments: &[Term]) -> Result<(), Fault> {
        let Some((digits, names)) = arguments.split_last() else { return Ok(()) };
        let digits = self.integer(digits)?;
        for name in names {
            let var = self.named_var(name)?;
            match self.model.vars[var].kind {
                Kind::Number { scale } if Expr::Const(scale.into()) == digits => {}
                _ => {
                    let message = "an earlier rule gives this name another type";
                    return Err(Fault::new(name.span, message, "keep one of the two rules"));
                }
            }
        }
        Ok(())
    }

    pub(super) fn complete_properties(&mut self) -> Result<(), Fault> {
        for index in 0..self.model.properties.len() {
            let Property { kind, vars, group, span } = &self.model.properties[index];
            let bound = |var, side| written_bound(&self.model, var, group.owner, side);
            let kind = match *kind {
                PropertyKind::Permutation { .. } => PropertyKind::Permutation {
                    first: bound(vars[0], Side::Lower).unwrap_or(Expr::Const(1)),
                },
                PropertyKind::Graph { rule, .. } => {
                    let end = |side, outermost| {
                        let bounds = vars.iter().filter_map(|&var| bound(var, side));
                        bounds.reduce(|a, b| a.with(outermost, b)).ok_or_else(|| {
                            let [u, v] = [0, 1].map(|end| &self.model.vars[vars[end]].name);
                            let hint = format!("add a rule such as `1 <= {u}, {v} <= n`");
                            Fault::new(*span, "the vertices of this graph have no bounds", hint)
                        })
                    };
                    let first = end(Side::Lower, Operator::Min)?;
                    PropertyKind::Graph { rule, first, last: end(Side::Upper, Operator::Max)? }
                }
                _ => continue,
            };
            self.model.properties[index].kind = kind;
        }
        Ok(())
    }
}
