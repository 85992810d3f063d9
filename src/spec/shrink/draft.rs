//! A case under edit: values change in place, and rows are marked until `finish` removes them.

use super::mend::mend;
use crate::spec::Spec;
use crate::spec::case::{At, Case};
use crate::spec::interval::Interval;
use crate::spec::measure::Role;
use crate::spec::model::{Kind, ROOT, ScopeId, VarId};

pub struct Draft<'a> {
    pub spec: &'a Spec,
    pub case: Case,
    /// For each scope, its dropped rows. Empty if there are none.
    dropped: Vec<Vec<bool>>,
}

impl<'a> Draft<'a> {
    pub fn new(spec: &'a Spec, case: &Case) -> Self {
        Self { spec, case: case.clone(), dropped: vec![Vec::new(); spec.model.scopes.len()] }
    }

    pub fn drop_row(&mut self, scope: ScopeId, row: usize) {
        self.dropped[scope].resize(self.case.row_count(scope), false);
        self.dropped[scope][row] = true;
    }

    pub fn is_dropped(&self, scope: ScopeId, row: usize) -> bool {
        self.dropped[scope].get(row) == Some(&true)
    }

    /// Changes each value of `var` that lies within or beside `at`.
    pub fn update(&mut self, var: VarId, at: At, mut change: impl FnMut(i128) -> i128) {
        for row in self.case.rows_beside(self.spec.model.vars[var].scope, at) {
            if let Some(value) = self.case.get(var, row) {
                self.case.set(var, row, change(value));
            }
        }
    }

    /// Lowers `count` as little as makes `scope` shorter by `removed` rows in a row of its parent.
    pub fn shorten(
        &mut self,
        scope: ScopeId,
        parent_row: usize,
        count: VarId,
        removed: usize,
    ) -> Option<()> {
        let declared = &self.spec.model.scopes[scope];
        let at = At { scope: declared.parent, row: parent_row };
        let row = self.case.row_in(self.spec.model.vars[count].scope, at)?;
        let (old, wanted) = (
            self.case.get(count, row)?,
            self.case.children(scope, parent_row).len().checked_sub(removed)?,
        );
        let mut range = Interval::new(old.checked_sub(removed as i128)?, old);
        while range.lo < range.hi {
            let middle = range.hi - (range.hi - range.lo) / 2;
            self.case.set(count, row, middle);
            match self.case.eval(&declared.length, at).is_ok_and(|length| length <= wanted as i128)
            {
                true => range.lo = middle,
                false => range.hi = middle - 1,
            }
        }
        self.case.set(count, row, range.lo);
        Some(())
    }

    /// The case with every list at the length that its counts now give it, if it can be made valid.
    pub fn finish(self) -> Option<Case> {
        let model = &self.spec.model;
        // Most edits that take a count out of its bounds can be refused before any copying.
        for var in self.spec.vars_with(Role::Size) {
            let scope = model.vars[var].scope;
            let kept = (0..self.case.row_count(scope)).filter(|&row| !self.is_dropped(scope, row));
            kept.filter_map(|row| self.case.get(var, row))
                .all(|value| self.spec.domains[var].contains(value))
                .then_some(())?;
        }

        let mut case = Case::empty(model);
        // For each scope, the row of the draft that each new row comes from.
        let mut origins = vec![vec![0]];
        for scope in 0..model.scopes.len() {
            if scope != ROOT {
                origins.push(self.lay_out(
                    scope,
                    &origins[model.scopes[scope].parent],
                    &mut case,
                )?);
            }
            for (var, declared) in model.vars.iter().enumerate() {
                if declared.scope == scope && !declared.is_derived() {
                    for (row, &origin) in origins[scope].iter().enumerate() {
                        case.set(var, row, self.case.columns[var].get(origin).unwrap_or(0));
                    }
                }
            }
            for (var, declared) in model.vars.iter().enumerate() {
                if matches!(declared.kind, Kind::Total { over, .. } if over == scope) {
                    (0..case.row_count(declared.scope))
                        .try_for_each(|row| case.compute_total(var, row))
                        .ok()?;
                }
            }
        }
        mend(self.spec, case)
    }

    /// A list that is too long loses its last rows, and one that is too short repeats its last.
    fn lay_out(&self, scope: ScopeId, parents: &[usize], case: &mut Case) -> Option<Vec<usize>> {
        let mut origins = Vec::new();
        for (parent_row, &origin) in parents.iter().enumerate() {
            let rows = self.case.children(scope, origin);
            let length = case
                .expected_length(scope, parent_row)
                .filter(|&length| length <= 2 * rows.len())?;
            case.add_rows(scope, length)?;
            let kept = rows.clone().filter(|&row| !self.is_dropped(scope, row));
            origins.extend(kept.chain(std::iter::repeat(rows.end.saturating_sub(1))).take(length));
        }
        Some(origins)
    }
}
