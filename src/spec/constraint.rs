//! What propagation works on: the written rules, and the bounds that other rules imply.

use super::bounds::{Side, written_bound};
use super::diagnostic::Span;
use super::expr::Operator::{Add, Divide, Multiply, Power, Subtract};
use super::expr::{Condition, Expr, Operator, Relation};
use super::model::{
    Branch, GraphRule, Group, Kind, Model, Property, PropertyKind, ROOT, ScopeId, Var, VarId,
};

/// Where something exists: in the rows of a scope, if one of some branches is taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Presence {
    pub scope: ScopeId,
    pub branches: Vec<Branch>,
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub condition: Condition,
    pub vars: Vec<VarId>,
    /// It applies only where all of these exist.
    pub presences: Vec<Presence>,
    /// The rule that it comes from, or a length of the layout.
    pub span: Span,
    pub is_from_layout: bool,
}

pub fn constraints(model: &Model) -> Vec<Constraint> {
    let mut builder = Builder { model, constraints: Vec::new() };
    for rule in model.rules.iter().filter(|rule| rule.condition.words().is_empty()) {
        builder.add(rule.condition.clone(), None, rule.span);
    }
    for property in &model.properties {
        builder.add_property(property);
    }
    builder.add_word_lengths();
    builder.add_counts();
    for (id, var) in model.vars.iter().enumerate().filter(|(_, var)| var.kind == Kind::Index) {
        let length = model.scopes[var.scope].length.clone();
        builder.add(Condition::Compare(Expr::Var(id), Relation::AtMost, length), None, var.span);
    }
    let from_rules = builder.constraints.len();
    for (id, scope) in model.scopes.iter().enumerate().skip(1) {
        builder.bound_length(
            Group { scope: id, owner: scope.parent },
            Relation::AtLeast,
            Expr::Const(0),
            scope.span,
        );
    }
    builder.constraints[from_rules..].iter_mut().for_each(|added| added.is_from_layout = true);
    builder.constraints
}

struct Builder<'a> {
    model: &'a Model,
    constraints: Vec<Constraint>,
}

impl Builder<'_> {
    fn add(&mut self, condition: Condition, within: Option<Presence>, span: Span) {
        let vars = condition.vars();
        let mut presences = Vec::new();
        for presence in vars.iter().map(|&var| self.model.presence(var)).chain(within) {
            let is_everywhere = presence.scope == ROOT && presence.branches.is_empty();
            if !is_everywhere && !presences.contains(&presence) {
                presences.push(presence);
            }
        }
        self.constraints.push(Constraint {
            condition,
            vars,
            presences,
            span,
            is_from_layout: false,
        });
    }

    /// Adds a condition that holds once for each instance of `group`.
    fn add_for_group(&mut self, group: Group, condition: Condition, span: Span) {
        let branches = self.model.scopes[group.scope].branches.clone();
        let is_outside = |branch: &Branch| {
            self.model.reaches(group.owner, self.model.vars[branch.selector].scope)
        };
        if branches.iter().all(is_outside) {
            self.add(condition, Some(Presence { scope: group.owner, branches }), span);
        }
    }

    fn bound_length(&mut self, group: Group, relation: Relation, bound: Expr, span: Span) {
        let length = self.model.group_length(group);
        if length
            .vars()
            .iter()
            .all(|&var| self.model.reaches(group.owner, self.model.vars[var].scope))
        {
            self.add_for_group(group, Condition::Compare(length, relation, bound), span);
        }
    }

    fn add_property(&mut self, property: &Property) {
        let Property { kind, vars, group, span } = property;
        let (model, group, span) = (self.model, *group, *span);
        let var = |index: usize| Expr::Var(vars[index]);
        let mut compare =
            |left, relation, right| self.add(Condition::Compare(left, relation, right), None, span);
        match kind {
            PropertyKind::Permutation { first } => {
                let length = model.group_length(group);
                compare(var(0), Relation::AtLeast, first.clone());
                compare(var(0), Relation::AtMost, length.with(Add, first.clone().plus(-1)));
            }
            PropertyKind::Graph { first, last, .. } => {
                for (end, &vertex) in vars[..2].iter().enumerate() {
                    if written_bound(model, vertex, group.owner, Side::Lower).is_none() {
                        compare(var(end), Relation::AtLeast, first.clone());
                    }
                    if written_bound(model, vertex, group.owner, Side::Upper).is_none() {
                        compare(var(end), Relation::AtMost, last.clone());
                    }
                }
                if !matches!(kind, PropertyKind::Graph { rule: GraphRule::Connected, .. }) {
                    compare(var(0), Relation::Unequal, var(1));
                }
            }
            PropertyKind::Distinct | PropertyKind::Ordered(_) => {}
        }
        // Where only some branches have the names, the length says nothing of how many there are.
        let is_in_every_row = |&var: &VarId| {
            self.model.vars[var].branches.iter().all(|branch| {
                self.model.reaches(group.owner, self.model.vars[branch.selector].scope)
            })
        };
        if vars.iter().all(is_in_every_row)
            && let Some((relation, bound)) = self.length_bound(property)
        {
            self.bound_length(group, relation, bound, span);
        }
    }

    fn length_bound(&self, property: &Property) -> Option<(Relation, Expr)> {
        let Property { kind, vars, group, .. } = property;
        let capacity = || {
            vars.iter().try_fold(Expr::Const(1), |product, &var| {
                Some(product.with(Multiply, self.value_count(var, *group)?))
            })
        };
        Some(match kind {
            PropertyKind::Graph { rule, first, last } => {
                let vertices = last.clone().with(Subtract, first.clone().plus(-1));
                let spanning = last.clone().with(Subtract, first.clone());
                match rule {
                    GraphRule::Tree => (Relation::Equal, spanning),
                    GraphRule::Connected => (Relation::AtLeast, spanning),
                    GraphRule::Simple => (Relation::AtMost, pairs(vertices)),
                    GraphRule::Acyclic => return None,
                }
            }
            PropertyKind::Distinct => {
                (Relation::AtMost, self.pair_count(property).or_else(capacity)?)
            }
            PropertyKind::Ordered(relation) if relation.is_strict() => {
                (Relation::AtMost, capacity()?)
            }
            PropertyKind::Permutation { .. } => (Relation::AtMost, capacity()?),
            PropertyKind::Ordered(_) => return None,
        })
    }

    /// At most how many different values `var` can have within one group.
    fn value_count(&self, var: VarId, group: Group) -> Option<Expr> {
        let bound = |var, side| written_bound(self.model, var, group.owner, side);
        let members = self.model.vars[var].set.as_ref().map(|set| set.len() as i128);
        match (self.model.word_length(var), members) {
            (Some(length), Some(letters @ 2..)) => {
                // The words of each length from the shortest to the longest: a geometric series.
                let words = |length: Expr| Expr::Const(letters).with(Power, length);
                let longest = bound(length, Side::Upper)?
                    .with(Operator::Min, Expr::Const(100 / i128::from(letters.ilog2() + 1)));
                let shortest = bound(length, Side::Lower)
                    .unwrap_or(Expr::Const(1))
                    .with(Operator::Min, longest.clone());
                Some(
                    words(longest.plus(1))
                        .with(Subtract, words(shortest))
                        .with(Divide, Expr::Const(letters - 1)),
                )
            }
            (Some(length), _) => self.value_count(length, group),
            (None, Some(members)) => Some(Expr::Const(members)),
            (None, None) => {
                let count =
                    bound(var, Side::Upper)?.with(Subtract, bound(var, Side::Lower)?.plus(-1));
                // The cap keeps a product of such counts from overflowing. No list is longer.
                let count = count.with(Operator::Min, Expr::Const(1 << 30));
                Some(count.with(Operator::Max, Expr::Const(0)))
            }
        }
    }

    /// How many pairs there are, if two names with the same bounds are compared with each other.
    fn pair_count(&self, property: &Property) -> Option<Expr> {
        let [u, v] = property.vars[..] else { return None };
        let bounds = |var| {
            [Side::Lower, Side::Upper]
                .map(|side| written_bound(self.model, var, property.group.owner, side))
        };
        let count = self.value_count(u, property.group).filter(|_| bounds(u) == bounds(v))?;
        let relations = self.model.relations(u, v);
        let is_acyclic = self.model.properties.iter().any(|other| {
            matches!(other.kind, PropertyKind::Graph { rule: GraphRule::Acyclic, .. })
                && other.vars.iter().all(|var| property.vars.contains(var))
        });
        let is_loopless = relations.contains(&Relation::Unequal);
        let is_one_way = relations
            .iter()
            .any(|relation| matches!(relation, Relation::AtMost | Relation::AtLeast));
        if is_acyclic
            || is_loopless && is_one_way
            || relations.iter().any(|relation| relation.is_strict())
        {
            Some(pairs(count))
        } else if is_one_way {
            Some(pairs(count.plus(1)))
        } else {
            is_loopless.then(|| count.clone().with(Multiply, count.plus(-1)))
        }
    }

    /// A word is empty only where a lower bound says that it may be.
    fn add_word_lengths(&mut self) {
        for (id, var) in self.model.vars.iter().enumerate() {
            if var.kind == Kind::WordLength
                && written_bound(self.model, id, var.scope, Side::Lower).is_none()
            {
                self.add(
                    Condition::Compare(Expr::Var(id), Relation::AtLeast, Expr::Const(1)),
                    None,
                    var.span,
                );
            }
        }
        for rule in &self.model.rules {
            if let Some((var, lengths)) = rule.condition.listed_word_lengths()
                && let Some(length) = self.model.word_length(var)
            {
                self.add(Condition::In(Expr::Var(length), lengths), None, rule.span);
            }
        }
    }

    /// The counts of different values in one list add up to at most its length.
    fn add_counts(&mut self) {
        for (list, declared) in self.model.vars.iter().enumerate() {
            let counts = self.model.counts_of(list);
            if let [_, .., (last, _)] = counts[..] {
                let total = counts
                    .iter()
                    .fold(Expr::Const(0), |sum, &(count, _)| Expr::Var(count).with(Add, sum));
                let is_complete = declared.set.as_ref().is_some_and(|set| {
                    set.len() == counts.len() && counts.iter().all(|(_, value)| set.contains(value))
                });
                let relation = if is_complete && declared.branches.is_empty() {
                    Relation::Equal
                } else {
                    Relation::AtLeast
                };
                self.bound_length(
                    self.model.group_of(list),
                    relation,
                    total,
                    self.model.vars[last].span,
                );
            }
        }
    }
}

fn pairs(count: Expr) -> Expr {
    count.clone().with(Multiply, count.plus(-1)).with(Divide, Expr::Const(2))
}

impl Model {
    pub fn presence(&self, var: VarId) -> Presence {
        Presence { scope: self.vars[var].scope, branches: self.vars[var].branches.clone() }
    }

    /// The relations in the rules that compare just `a` with just `b`.
    pub fn relations(&self, a: VarId, b: VarId) -> Vec<Relation> {
        let solved = self.rules.iter().filter_map(|rule| rule.condition.solved_for(a));
        solved.filter(|(_, other)| **other == Expr::Var(b)).map(|(relation, _)| relation).collect()
    }

    /// The totals that count one value of `list`, each with that value.
    pub fn counts_of(&self, list: VarId) -> Vec<(VarId, i128)> {
        let counted = |(id, var): (VarId, &Var)| match &var.kind {
            Kind::Total { term, .. } => {
                term.as_match().filter(|&(of, _)| of == list).map(|(_, value)| (id, value))
            }
            _ => None,
        };
        self.vars.iter().enumerate().filter_map(counted).collect()
    }
}
