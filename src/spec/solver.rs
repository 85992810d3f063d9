//! Finds the values that one variable can take, row by row, given the variables before it.
//!
//! The generator asks it where a value may lie, and the shrinker uses it to mend a case.

use rustc_hash::FxHashSet;

use super::Spec;
use super::case::{At, Case};
use super::expr::{Expr, Relation};
use super::interval::Interval;
use super::measure::Role;
use super::model::{Kind, Rule, VarId};
use super::narrow::Narrower;
use super::plan::Step;
use super::propagate::Propagator;

/// Offsets up to this are all tried before they start to double.
const NEARBY: i128 = 8;

pub struct Solver<'a> {
    spec: &'a Spec,
    step: &'a Step,
    /// The intervals for the whole case, the group, the row, and a value on trial.
    base: &'a [Interval],
    group: Vec<Interval>,
    row: Vec<Interval>,
    trial: Vec<Interval>,
    /// What the group's intervals leave unsettled.
    propagator: Propagator,
    /// Whether every value in a row's interval is surely allowed.
    has_no_gaps: bool,
    /// Rules with elements, which intervals cannot follow.
    exact_rules: Vec<usize>,
    /// The values of other lists that it must differ from.
    excluded: FxHashSet<i128>,
    budgets: Vec<Budget<'a>>,
    rows_left: usize,
}

/// What a total leaves for the rows that have no value yet.
struct Budget<'a> {
    term: &'a Expr,
    allowed: Interval,
    /// What those rows can add up to.
    open: Interval,
    /// What each row can add, from the last row to the first. One entry stands for all.
    terms: Vec<Interval>,
}

impl Budget<'_> {
    /// What the current row can add, and what the rows after it can.
    fn split(&self, rows_left: usize) -> (Interval, Interval) {
        let each = self.terms[rows_left.clamp(1, self.terms.len()) - 1];
        (
            each,
            Interval::new(
                self.open.lo.saturating_sub(each.lo),
                self.open.hi.saturating_sub(each.hi),
            ),
        )
    }
}

impl<'a> Solver<'a> {
    pub fn new(spec: &'a Spec, step: &'a Step, base: &'a [Interval]) -> Self {
        let model = &spec.model;
        let has_element = |&index: &usize| {
            let rule = &model.rules[index];
            let lists = rule.vars.iter().filter_map(|&var| match model.vars[var].kind {
                Kind::Element { list, .. } => Some(list),
                _ => None,
            });
            rule.scope == step.group.scope
                && lists.clone().next().is_some()
                && lists.clone().all(|list| list != step.var)
        };
        Self {
            spec,
            step,
            base,
            group: base.to_vec(),
            row: base.to_vec(),
            trial: base.to_vec(),
            propagator: Propagator { given: Some(step.var), ..Propagator::default() },
            has_no_gaps: true,
            exact_rules: step.rules.iter().copied().filter(has_element).collect(),
            excluded: FxHashSet::default(),
            budgets: Vec::new(),
            rows_left: 0,
        }
    }

    /// The rows of a group in which the variable exists.
    pub fn rows(&self, case: &Case, owner_row: usize) -> Vec<usize> {
        let declared = &self.spec.model.vars[self.step.var];
        let rows = case.group_rows(self.step.group, owner_row);
        case.rows_taking(&declared.branches, declared.scope, rows)
    }

    /// Starts on the `rows` of a group, and returns an interval that holds all of their values.
    pub fn enter_group(
        &mut self,
        case: &Case,
        owner_row: usize,
        rows: &[usize],
    ) -> Option<Interval> {
        let (spec, step) = (self.spec, self.step);
        let at = At { scope: step.group.owner, row: owner_row };
        copy(&step.involved, self.base, &mut self.group);
        load(case, &step.outer, at, &mut self.group);
        self.apply_crossed(case, at)?;
        step.propagator.run(&spec.model, &spec.constraints, &mut self.group).then_some(())?;

        let is_open = |&&(index, _): &&(usize, bool)| {
            !spec.constraints[index].condition.is_entailed(&self.group)
        };
        self.propagator.constraints.clear();
        self.propagator.constraints.extend(step.propagator.constraints.iter().filter(is_open));
        self.propagator.derived.clear();
        self.propagator
            .derived
            .extend(step.propagator.derived.iter().filter(|total| !step.totals.contains(total)));
        let is_plain = |&(index, applies): &(usize, bool)| {
            applies && spec.constraints[index].condition.is_plain_order()
        };
        self.has_no_gaps = self.propagator.derived.is_empty()
            && self.exact_rules.is_empty()
            && (self.propagator.constraints.is_empty()
                || spec.roles[step.var] != Role::Size
                    && self.propagator.constraints.iter().all(is_plain));

        self.budgets.clear();
        self.rows_left = rows.len();
        for &total in &step.totals {
            self.add_budget(case, total, rows);
        }
        Some(self.group[step.var]).filter(|interval| !interval.is_empty())
    }

    /// A rule against another list must hold with both of its extremes, and `!=` with all its values.
    fn apply_crossed(&mut self, case: &Case, at: At) -> Option<()> {
        self.excluded.clear();
        for &other in &self.step.crossed {
            let rows = case.rows_beside(self.spec.model.vars[other].scope, at);
            let hull = case.hull(other, rows.clone());
            for &(index, _) in self.step.propagator.constraints.iter().filter(|_| !hull.is_empty())
            {
                let constraint = &self.spec.constraints[index];
                let solved = constraint.condition.solved_for(self.step.var);
                if solved == Some((Relation::Unequal, &Expr::Var(other))) {
                    self.excluded.extend(rows.clone().filter_map(|row| case.get(other, row)));
                }
                for end in [hull.lo, hull.hi] {
                    self.group[other] = Interval::point(end);
                    let is_direct = constraint.vars.contains(&other)
                        && constraint.vars.contains(&self.step.var);
                    (!is_direct
                        || narrower(self.spec, &mut self.group).enforce(&constraint.condition))
                    .then_some(())?;
                }
            }
            self.group[other] = hull;
        }
        Some(())
    }

    fn add_budget(&mut self, case: &Case, total: VarId, rows: &[usize]) {
        let Kind::Total { term, .. } = &self.spec.model.vars[total].kind else { return };
        // Counted values are better spread over the list afterwards than forced into its last rows.
        if term.as_match().is_some() {
            return;
        }
        let (allowed, each) = (self.group[total], term.range(&self.group));
        let mut open = each.times(Interval::point(rows.len() as i128));
        if open.meet(allowed) == open || each.is_empty() {
            return;
        }
        let mut terms = vec![each];
        if !self.step.inner.is_empty() {
            let mut term_in =
                |row| if self.load_row(case, row) { term.range(&self.row) } else { each };
            terms = rows.iter().rev().map(|&row| term_in(row)).collect();
            open = terms.iter().copied().fold(Interval::point(0), Interval::plus);
        }
        self.budgets.push(Budget { term, allowed, open, terms });
    }

    /// The interval of another variable, or of a total, within the current group.
    pub fn group_interval(&self, var: VarId) -> Interval {
        self.group[var]
    }

    /// The intervals of all variables in the current row.
    pub fn row_domains(&self) -> &[Interval] {
        &self.row
    }

    /// Whether any value of the group's interval, within the variable's set, will do in any row.
    pub fn is_free(&self) -> bool {
        self.has_no_gaps && self.budgets.is_empty() && !self.varies_by_row()
    }

    /// Whether the rows of the group have different intervals, totals aside.
    pub fn varies_by_row(&self) -> bool {
        !self.step.inner.is_empty() && !self.propagator.is_empty()
    }

    /// Whether a value that one row accepts is accepted by all.
    pub fn is_uniform(&self) -> bool {
        self.budgets.is_empty() && self.exact_rules.is_empty() && !self.varies_by_row()
    }

    fn load_row(&mut self, case: &Case, row: usize) -> bool {
        copy(&self.step.involved, &self.group, &mut self.row);
        load(case, &self.step.inner, At { scope: self.step.group.scope, row }, &mut self.row);
        !self.varies_by_row()
            || self.propagator.run(&self.spec.model, &self.spec.constraints, &mut self.row)
    }

    /// Starts on the next row, or on the same one again, and returns its interval. With a `share`, the row takes at most
    /// that many times its even part of what a total leaves, if it can.
    pub fn enter_row(&mut self, case: &Case, row: usize, share: Option<i128>) -> Option<Interval> {
        let rows_left = self.rows_left.max(1) as i128;
        self.load_row(case, row).then_some(())?;
        for index in 0..self.budgets.len() {
            let budget = &self.budgets[index];
            let (each, later) = budget.split(self.rows_left);
            let (term, needed) = (budget.term, budget.allowed.minus(later));
            let part = |room: i128| {
                (room / rows_left)
                    .saturating_mul(share.unwrap_or(0))
                    .saturating_add(i128::from(room % rows_left > 0))
            };
            let even = Interval::new(
                each.hi.saturating_sub(part(each.hi.saturating_sub(needed.lo))),
                each.lo.saturating_add(part(needed.hi.saturating_sub(each.lo))),
            );
            // Both ends press on the row only if the total is all but fixed.
            let even = Interval::new(even.lo.min(even.hi), even.hi.max(even.lo));
            (share.is_some() && self.restrict(term, needed.meet(even))
                || self.restrict(term, needed))
            .then_some(())?;
        }
        Some(self.row[self.step.var]).filter(|interval| !interval.is_empty())
    }

    /// Keeps `expr` within `target` in this row, unless that is impossible.
    fn restrict(&mut self, expr: &Expr, target: Interval) -> bool {
        copy(&self.step.involved, &self.row, &mut self.trial);
        let mut narrower = narrower(self.spec, &mut self.trial);
        let is_possible =
            narrower.narrow(expr, target) && (!narrower.changed || self.settle_trial());
        if is_possible {
            copy(&self.step.involved, &self.trial, &mut self.row);
        }
        is_possible
    }

    fn settle_trial(&mut self) -> bool {
        self.propagator.run(&self.spec.model, &self.spec.constraints, &mut self.trial)
    }

    /// What is left of `interval` for the variable in this row.
    fn try_interval(&mut self, interval: Interval) -> Option<Interval> {
        copy(&self.step.involved, &self.row, &mut self.trial);
        let is_possible =
            narrower(self.spec, &mut self.trial).narrow(&Expr::Var(self.step.var), interval);
        (is_possible && self.settle_trial()).then_some(self.trial[self.step.var])
    }

    /// Whether the current row can have `value`. It may be left in the case.
    pub fn accepts(&mut self, case: &mut Case, row: usize, value: i128) -> bool {
        let (model, var) = (&self.spec.model, self.step.var);
        let is_member =
            model.vars[var].set.as_ref().is_none_or(|set| set.binary_search(&value).is_ok());
        if !is_member || !self.row[var].contains(value) {
            return false;
        }
        if self.has_no_gaps {
            return true;
        }
        case.set(var, row, value);
        let at = At { scope: self.step.group.scope, row };
        !self.excluded.contains(&value)
            && self.try_interval(Interval::point(value)).is_some()
            && self
                .exact_rules
                .iter()
                .all(|&rule| case.satisfies(&model.rules[rule], &[at]) == Ok(true))
    }

    /// A value near `wanted` that the row accepts and `is_usable` too. The search takes a few
    /// hundred steps at most, and may miss one.
    pub fn nearest(
        &mut self,
        case: &mut Case,
        row: usize,
        wanted: i128,
        is_usable: &mut impl FnMut(&mut Case, i128) -> bool,
    ) -> Option<i128> {
        let interval = self.row[self.step.var];
        let wanted = interval.clamp(wanted);
        let mut works =
            |solver: &mut Self, value| is_usable(case, value) && solver.accepts(case, row, value);
        if works(self, wanted) {
            return Some(wanted);
        }
        let below =
            self.try_interval(Interval::at_most(wanted.saturating_sub(1))).map(|rest| rest.hi);
        let above =
            self.try_interval(Interval::at_least(wanted.saturating_add(1))).map(|rest| rest.lo);
        let mut neighbours: Vec<_> = below.into_iter().chain(above).collect();
        neighbours.sort_by_key(|value| value.abs_diff(wanted));

        let offsets = std::iter::successors(Some(2), |&offset: &i128| {
            offset.checked_add(if offset < NEARBY { 1 } else { offset + 1 })
        });
        let further = offsets.take_while(|&offset| offset as u128 <= interval.width());
        let further = further
            .flat_map(|offset| [wanted.saturating_sub(offset), wanted.saturating_add(offset)]);
        let candidates = neighbours.into_iter().chain(further).chain([interval.lo, interval.hi]);
        candidates.filter(|&value| interval.contains(value)).find(|&value| works(self, value))
    }

    /// Gives the current row its value.
    pub fn commit(&mut self, case: &mut Case, row: usize, value: i128) {
        case.set(self.step.var, row, value);
        if !self.budgets.is_empty() {
            self.try_interval(Interval::point(value));
        }
        for budget in &mut self.budgets {
            budget.allowed = budget.allowed.minus(budget.term.range(&self.trial));
            budget.open = budget.split(self.rows_left).1;
        }
        self.rows_left = self.rows_left.saturating_sub(1);
    }
}

fn narrower<'a>(spec: &'a Spec, domains: &'a mut [Interval]) -> Narrower<'a> {
    Narrower { vars: &spec.model.vars, domains, frozen: &[], changed: false }
}

fn copy(vars: &[VarId], from: &[Interval], to: &mut [Interval]) {
    for &var in vars {
        to[var] = from[var];
    }
}

fn load(case: &Case, vars: &[VarId], at: At, domains: &mut [Interval]) {
    for &var in vars {
        // An element that is out of range binds nothing, and neither does its full interval.
        match case.value(var, at) {
            Some(value) => domains[var] = Interval::point(value),
            None if case.model.vars[var].is_derived() => {}
            None => domains[var] = Interval::EMPTY,
        }
    }
}

impl Spec {
    /// The part of `interval` that `rule` leaves to `var`, with its other values as they are.
    pub(crate) fn allowed_by(
        &self,
        rule: &Rule,
        case: &Case,
        at: At,
        var: VarId,
        interval: Interval,
    ) -> Interval {
        let mut domains = self.domains.to_vec();
        load(case, &rule.vars, at, &mut domains);
        domains[var] = interval;
        narrower(self, &mut domains).enforce(&rule.condition);
        domains[var]
    }

    /// The intervals of the variables if each expression is kept within its interval, unless
    /// the rules rule that out.
    pub(crate) fn restricted(
        &self,
        domains: &[Interval],
        limits: &[(&Expr, Interval)],
    ) -> Option<Vec<Interval>> {
        let mut domains = domains.to_vec();
        let mut narrower = narrower(self, &mut domains);
        let is_unused = |expr: &Expr| expr.range(&self.domains).is_empty();
        limits
            .iter()
            .all(|&(expr, interval)| is_unused(expr) || narrower.narrow(expr, interval))
            .then_some(())?;
        (!narrower.changed || self.propagator.run(&self.model, &self.constraints, &mut domains))
            .then_some(domains)
    }
}
