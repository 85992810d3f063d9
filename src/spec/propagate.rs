//! Narrows the intervals of variables until the constraints narrow them no further.
//!
//! An interval holds every value that its variable can have, in whichever row. A rule about a
//! list says nothing of the values outside the list while the list may be empty, and an interval
//! that becomes empty means that the variable has no value at all.

use super::constraint::{Constraint, Presence};
use super::expr::Expr;
use super::interval::{Interval, quotient, quotient_up};
use super::model::{Branch, Group, Kind, Model, ROOT, ScopeId, Var, VarId};
use super::narrow::Narrower;

/// Bounds can creep towards each other for a very long time, so propagation may stop early.
const MAX_ROUNDS: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Propagator {
    /// Each constraint's index, and whether it applies wherever `given` exists.
    pub constraints: Vec<(usize, bool)>,
    /// Totals and elements to keep in line with their lists.
    pub derived: Vec<VarId>,
    /// A variable that is known to exist. The intervals describe one of its rows.
    pub given: Option<VarId>,
}

impl Propagator {
    /// For the whole input, with the constraints that `wanted` accepts.
    pub fn of_all(
        model: &Model,
        constraints: &[Constraint],
        wanted: impl Fn(&Constraint) -> bool,
    ) -> Self {
        let chosen = constraints.iter().enumerate().filter(|(_, constraint)| wanted(constraint));
        Self {
            constraints: chosen
                .map(|(index, constraint)| (index, constraint.presences.is_empty()))
                .collect(),
            derived: (0..model.vars.len()).filter(|&var| model.vars[var].is_derived()).collect(),
            given: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.constraints.is_empty() && self.derived.is_empty()
    }

    /// Returns false if the constraints cannot all hold.
    pub fn run(&self, model: &Model, constraints: &[Constraint], domains: &mut [Interval]) -> bool {
        let mut state = State { model, given: self.given, domains, changed: false };
        for _ in 0..MAX_ROUNDS {
            let holds = self.derived.iter().all(|&var| state.link(var))
                && self
                    .constraints
                    .iter()
                    .all(|&(index, applies)| state.revise(&constraints[index], applies));
            if !holds {
                return false;
            }
            let is_alone = self.constraints.len() + self.derived.len() == 1;
            if !std::mem::take(&mut state.changed) || is_alone {
                break;
            }
        }
        true
    }
}

/// What is known of each variable before any rule.
pub fn initial_domains(model: &Model) -> Vec<Interval> {
    let initial = |var: &Var| match (&var.set, &var.kind) {
        (Some(set), _) => Interval::ALL.snapped(set),
        (_, Kind::WordLength | Kind::RepeatCount) => Interval::at_least(0),
        (_, Kind::Index) => Interval::at_least(1),
        _ => Interval::ALL,
    };
    model.vars.iter().map(initial).collect()
}

impl Model {
    /// Whether one of `branches` is taken wherever `var` exists.
    pub fn is_inside(&self, var: VarId, branches: &[Branch]) -> bool {
        let around = &self.vars[var].branches;
        let is_covered = |branch: &Branch| {
            branches.contains(branch) || self.is_inside(branch.selector, branches)
        };
        branches.is_empty() || !around.is_empty() && around.iter().all(is_covered)
    }

    /// Whether `presence` exists wherever `var` does.
    pub fn implies(&self, var: VarId, presence: &Presence) -> bool {
        self.reaches(self.vars[var].scope, presence.scope)
            && self.is_inside(var, &presence.branches)
    }
}

struct State<'a> {
    model: &'a Model,
    given: Option<VarId>,
    domains: &'a mut [Interval],
    changed: bool,
}

impl State<'_> {
    /// Whether the rows of `scope` and one of `branches` surely exist, if `assumed` does.
    fn exists(&self, scope: ScopeId, branches: &[Branch], assumed: Option<VarId>) -> bool {
        let model = self.model;
        let known = || self.given.into_iter().chain(assumed);
        let is_taken = |branch: &Branch| {
            let selector = &model.vars[branch.selector];
            self.domains[branch.selector] == Interval::point(branch.number)
                && self.exists(selector.scope, &selector.branches, assumed)
        };
        let in_branch = |branches: &[Branch]| {
            branches.is_empty()
                || known().any(|var| model.is_inside(var, branches))
                || branches.iter().any(is_taken)
        };
        let mut unknown = model
            .ancestry(scope)
            .take_while(|&scope| !known().any(|var| model.reaches(model.vars[var].scope, scope)));
        in_branch(branches)
            && unknown.all(|scope| {
                let length = model.scopes[scope].length.range(self.domains);
                length.lo >= 1 && !length.is_empty()
            })
    }

    fn narrowing(
        &mut self,
        frozen: &[VarId],
        narrow: impl FnOnce(&mut Narrower<'_>) -> bool,
    ) -> bool {
        let mut narrower =
            Narrower { vars: &self.model.vars, domains: self.domains, frozen, changed: false };
        let holds = narrow(&mut narrower);
        self.changed |= narrower.changed;
        holds
    }

    fn revise(&mut self, constraint: &Constraint, applies: bool) -> bool {
        let enforce = |narrower: &mut Narrower<'_>| narrower.enforce(&constraint.condition);
        match applies {
            true => self.narrowing(&[], enforce),
            false => self.narrow_where(&constraint.presences, &constraint.vars, enforce),
        }
    }

    /// Narrows those of `vars` that exist only where all of `presences` do.
    fn narrow_where(
        &mut self,
        presences: &[Presence],
        vars: &[VarId],
        narrow: impl FnOnce(&mut Narrower<'_>) -> bool,
    ) -> bool {
        let applies =
            |assumed| presences.iter().all(|p| self.exists(p.scope, &p.branches, assumed));
        if applies(None) {
            return self.narrowing(&[], narrow);
        }
        let (affected, frozen): (Vec<_>, Vec<_>) =
            vars.iter().partition(|&&var| applies(Some(var)));
        let is_absent = |&var: &VarId| self.domains[var].is_empty();
        if frozen.iter().any(is_absent)
            || !affected.iter().any(is_absent) && self.narrowing(&frozen, narrow)
        {
            return true;
        }
        affected.into_iter().all(|var| self.remove(var))
    }

    /// Notes that `var` can have no value, so that its list is empty or its branch not taken.
    fn remove(&mut self, var: VarId) -> bool {
        let model = self.model;
        let declared = &model.vars[var];
        if self.exists(declared.scope, &declared.branches, None) {
            return false;
        }
        self.changed |= !self.domains[var].is_empty();
        self.domains[var] = Interval::EMPTY;
        if declared.is_derived() {
            return true;
        }
        if declared.branches.is_empty() || self.exists(ROOT, &declared.branches, None) {
            let scope = &model.scopes[declared.scope];
            let around = [Presence { scope: scope.parent, branches: scope.branches.clone() }];
            return self.narrow_where(&around, &scope.length.vars(), |n| {
                n.narrow(&scope.length, Interval::at_most(0))
            });
        }
        declared.branches.iter().all(|&Branch { selector, number }| {
            let domain = self.domains[selector];
            let rest = Interval::new(
                domain.lo + i128::from(domain.lo == number),
                domain.hi - i128::from(domain.hi == number),
            );
            let has_var = self.exists(declared.scope, &[], Some(selector));
            !has_var
                || self.narrowing(&[], |n| n.narrow(&Expr::Var(selector), rest))
                || self.remove(selector)
        })
    }

    fn link(&mut self, var: VarId) -> bool {
        match &self.model.vars[var].kind {
            Kind::Total { term, over } => self.link_total(
                var,
                term,
                Group { scope: *over, owner: self.model.vars[var].scope },
            ),
            Kind::Element { list, .. } => {
                let values = self.domains[*list];
                self.domains[var].is_empty()
                    || self.narrowing(&[], |n| n.narrow(&Expr::Var(var), values))
                    || self.remove(var)
            }
            _ => true,
        }
    }

    fn link_total(&mut self, total: VarId, term: &Expr, group: Group) -> bool {
        let model = self.model;
        let length = model.group_length(group);
        let term_vars = term.vars();
        let may_be_absent = |&var: &VarId| !model.is_inside(total, &model.vars[var].branches);
        let mut each = term.range(self.domains);
        if each.is_empty() || term_vars.iter().any(may_be_absent) {
            each = each.hull(Interval::point(0));
        }
        let rows = length.range(self.domains).meet(Interval::at_least(0));
        if rows.is_empty() || self.domains[total].is_empty() {
            return true;
        }
        if !self.narrowing(&[], |n| n.narrow(&Expr::Var(total), each.times(rows))) {
            return self.remove(total);
        }

        let sum = self.domains[total];
        let possible_rows = match each.lo >= 0 {
            true => row_counts(sum, each),
            false if each.hi <= 0 => row_counts(sum.negated(), each.negated()),
            false => Interval::ALL,
        };
        let others =
            each.times(Interval::new(rows.lo.max(1), rows.hi.max(1)).plus(Interval::point(-1)));
        let in_rows: Vec<_> = term_vars.iter().map(|&var| model.presence(var)).collect();
        self.narrow_where(&[model.presence(total)], &length.vars(), |n| {
            n.narrow(&length, possible_rows)
        }) && self.narrow_where(&in_rows, &term_vars, |n| n.narrow(term, sum.minus(others)))
    }
}

/// How many values in `each`, none of them negative, can add up to a value in `sum`.
fn row_counts(sum: Interval, each: Interval) -> Interval {
    let fewest = if sum.lo > 0 { quotient_up(sum.lo, each.hi.max(1)).max(1) } else { i128::MIN };
    Interval::new(fewest, if each.lo > 0 { quotient(sum.hi, each.lo) } else { i128::MAX })
}
