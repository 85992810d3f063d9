//! Checks a case against the rules.

use super::case::{At, Case};
use super::diagnostic::Span;
use super::expr::{Condition, Undefined};
use super::interval::Interval;
use super::model::{Kind, Rule, VarId};
use super::plan::Step;

/// A broken rule.
#[derive(Clone, Debug)]
pub struct Breach {
    pub span: Span,
    /// The values that break it, each as a variable and its row.
    pub values: Vec<(VarId, usize)>,
    pub reason: Reason,
}

#[derive(Clone, Debug)]
pub enum Reason {
    /// The values speak for themselves.
    Values,
    Undefined(Undefined),
    /// These earlier values are the same.
    Repeats(Vec<(VarId, usize)>),
    /// This value comes just before.
    Follows(VarId, usize),
    Loop,
    Cycle,
    Unreachable {
        from: i128,
        to: i128,
    },
    OutOfRange {
        first: i128,
        last: i128,
    },
}

impl Case {
    /// Brings the totals up to date, and finds a rule that is broken.
    pub(crate) fn check(&mut self) -> Result<(), Breach> {
        self.compute_totals()?;
        let model = &self.model;
        self.rule_breaches()
            .chain(
                model.properties.iter().filter_map(|property| self.check_property(property).err()),
            )
            .next()
            .map_or(Ok(()), Err)
    }

    /// Whether each list is as long as the layout says.
    pub(crate) fn has_expected_lengths(&self) -> bool {
        self.model.scopes.iter().enumerate().skip(1).all(|(scope, declared)| {
            let is_expected =
                |row| self.expected_length(scope, row) == Some(self.children(scope, row).len());
            (0..self.row_count(declared.parent)).all(is_expected)
        })
    }

    /// Works out the totals whose last values `step` gave.
    pub(crate) fn complete_totals(&mut self, step: &Step) -> Result<(), Undefined> {
        step.completes.iter().try_for_each(|&total| {
            let rows = self.row_count(self.model.vars[total].scope);
            (0..rows).try_for_each(|row| self.compute_total(total, row))
        })
    }

    pub(super) fn compute_totals(&mut self) -> Result<(), Breach> {
        for var in 0..self.model.vars.len() {
            if matches!(self.model.vars[var].kind, Kind::Total { .. }) {
                for row in 0..self.row_count(self.model.vars[var].scope) {
                    self.compute_total(var, row).map_err(|undefined| Breach {
                        span: self.model.vars[var].span,
                        values: vec![(var, row)],
                        reason: Reason::Undefined(undefined),
                    })?;
                }
            }
        }
        Ok(())
    }

    /// The first breach of each rule that is broken.
    pub(super) fn rule_breaches(&self) -> impl Iterator<Item = Breach> + '_ {
        let all_rows = |scope| 0..self.row_count(scope);
        let vars = self.model.vars.iter().enumerate();
        let hulls: Vec<_> = vars.map(|(id, var)| self.hull(id, all_rows(var.scope))).collect();
        // Most rules are plain bounds, which the extremes of each column settle.
        let unsettled =
            self.model.rules.iter().filter(move |rule| !rule.condition.is_entailed(&hulls));
        unsettled.filter_map(move |rule| match rule.crossed.is_empty() {
            true => self.check_whole(rule).err(),
            false => self.check_crossed(rule).err(),
        })
    }

    /// A rule holds wherever one of its variables is absent, so those rows are left out.
    fn check_whole(&self, rule: &Rule) -> Result<(), Breach> {
        let vars = rule.vars.iter().map(|&var| &self.model.vars[var]);
        let mut in_branch = vars.filter(|var| var.scope == rule.scope && !var.branches.is_empty());
        let rows = 0..self.row_count(rule.scope);
        let Some(var) = in_branch.next() else { return self.check_rows(rule, rows) };
        self.check_rows(rule, self.rows_taking(&var.branches, rule.scope, rows).into_iter())
    }

    pub(super) fn check_rows(
        &self,
        rule: &Rule,
        mut rows: impl Iterator<Item = usize>,
    ) -> Result<(), Breach> {
        rows.try_for_each(|row| self.check_at(rule, &[At { scope: rule.scope, row }]))
    }

    fn check_at(&self, rule: &Rule, rows: &[At]) -> Result<(), Breach> {
        let reason = match self.satisfies(rule, rows) {
            Ok(true) => return Ok(()),
            Ok(false) => Reason::Values,
            Err(undefined) => Reason::Undefined(undefined),
        };
        let words = rule.condition.words();
        let values = rule.vars.iter().chain(&words).filter_map(|&var| {
            let scope = self.model.vars[var].scope;
            let row = rows.iter().find_map(|&at| self.row_in(scope, at));
            let word_start = || rows.iter().find_map(|&at| self.rows_beside(scope, at).next());
            Some((var, row.or_else(word_start)?))
        });
        Err(Breach { span: rule.span, values: values.collect(), reason })
    }

    /// Checks every combination of rows. Tests of two variables against each other, the common
    /// kind, are settled from the sorted values of the other list.
    fn check_crossed(&self, rule: &Rule) -> Result<(), Breach> {
        let scope = rule.crossed[0];
        let mut others = rule
            .vars
            .iter()
            .filter(|&&var| !self.model.reaches(rule.scope, self.model.vars[var].scope));
        let only_other = others
            .next()
            .filter(|&&var| others.next().is_none() && self.model.vars[var].scope == scope);
        let mut domains = vec![Interval::ALL; self.model.vars.len()];
        let (mut sorted_rows, mut sorted) = (0..0, Vec::new());
        for row in 0..self.row_count(rule.scope) {
            let at = At { scope: rule.scope, row };
            if let Some(&other) = only_other {
                let rows = self.rows_beside(scope, at);
                if rows != sorted_rows {
                    sorted = rows.clone().filter_map(|row| self.get(other, row)).collect();
                    sorted.sort_unstable();
                    sorted_rows = rows;
                }
                for &var in &rule.vars {
                    domains[var] = self.value(var, at).map_or(Interval::ALL, Interval::point);
                }
                if holds_for_all(&rule.condition, other, &sorted, &mut domains) {
                    continue;
                }
            }
            self.check_combinations(rule, &mut vec![at])?;
        }
        Ok(())
    }

    fn check_combinations(&self, rule: &Rule, rows: &mut Vec<At>) -> Result<(), Breach> {
        let Some(&scope) = rule.crossed.get(rows.len() - 1) else {
            return self.check_at(rule, rows);
        };
        for row in self.rows_beside(scope, rows[0]) {
            rows.push(At { scope, row });
            self.check_combinations(rule, rows)?;
            rows.pop();
        }
        Ok(())
    }
}

/// Whether `condition` surely holds with each of the `sorted` values for `var`. Halving them
/// until the intervals settle it takes a logarithmic number of steps for most rules.
fn holds_for_all(
    condition: &Condition,
    var: VarId,
    sorted: &[i128],
    domains: &mut [Interval],
) -> bool {
    let (Some(&lo), Some(&hi)) = (sorted.first(), sorted.last()) else { return true };
    domains[var] = Interval::new(lo, hi);
    let (lower, upper) = sorted.split_at(sorted.len() / 2);
    condition.is_entailed(domains)
        || lo < hi
            && holds_for_all(condition, var, lower, domains)
            && holds_for_all(condition, var, upper, domains)
}
