//! A parsed input: a column for each variable, and the rows of each scope.

use std::ops::Range;
use std::sync::Arc;

use super::column::Column;
use super::expr::{Expr, Undefined, Word};
use super::interval::Interval;
use super::limits::MAX_ROWS;
use super::model::{Branch, Group, Kind, Model, ROOT, Rule, ScopeId, Var, VarId};

/// One row of one scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct At {
    pub scope: ScopeId,
    pub row: usize,
}

impl At {
    pub const ROOT: Self = Self { scope: ROOT, row: 0 };
}

#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) model: Arc<Model>,
    pub(super) columns: Vec<Column>,
    /// For each scope, where its rows start in each row of its parent, and where the last end.
    pub(super) starts: Vec<Vec<u32>>,
}

impl Case {
    pub(crate) fn empty(model: &Arc<Model>) -> Self {
        let mut starts = vec![vec![0]; model.scopes.len()];
        starts[ROOT].push(1);
        Self { model: model.clone(), columns: vec![Column::default(); model.vars.len()], starts }
    }

    pub(crate) fn row_count(&self, scope: ScopeId) -> usize {
        self.starts[scope].last().map_or(0, |&end| end as usize)
    }

    /// The rows of `scope` in one row of its parent.
    pub(crate) fn children(&self, scope: ScopeId, parent_row: usize) -> Range<usize> {
        self.start(scope, parent_row)..self.start(scope, parent_row + 1)
    }

    fn start(&self, scope: ScopeId, parent_row: usize) -> usize {
        let starts = &self.starts[scope];
        starts[parent_row.min(starts.len() - 1)] as usize
    }

    /// The rows of `scope` within `outer`, whose scope must enclose it.
    pub(crate) fn rows_within(&self, scope: ScopeId, outer: At) -> Range<usize> {
        if scope == outer.scope || scope == ROOT {
            return outer.row..outer.row + 1;
        }
        let parents = self.rows_within(self.model.scopes[scope].parent, outer);
        self.start(scope, parents.start)..self.start(scope, parents.end)
    }

    /// The rows of a group in one row of its owner.
    pub(crate) fn group_rows(&self, group: Group, owner_row: usize) -> Range<usize> {
        self.rows_within(group.scope, At { scope: group.owner, row: owner_row })
    }

    /// The rows of `scope` that share with `at` as many enclosing rows as can be shared.
    pub(crate) fn rows_beside(&self, scope: ScopeId, at: At) -> Range<usize> {
        let shared = self.model.ancestry(scope).find(|&outer| self.model.reaches(at.scope, outer));
        let outer = shared.unwrap_or(ROOT);
        self.row_in(outer, at).map_or(0..0, |row| self.rows_within(scope, At { scope: outer, row }))
    }

    pub(crate) fn parent(&self, at: At) -> At {
        let scope = self.model.scopes[at.scope].parent;
        if scope == ROOT {
            return At::ROOT;
        }
        let after = self.starts[at.scope].partition_point(|&start| start as usize <= at.row);
        At { scope, row: after - 1 }
    }

    /// The position of a row in its list, from 0.
    pub(crate) fn position(&self, at: At) -> usize {
        at.row - self.start(at.scope, self.parent(at).row)
    }

    /// The row of `target` that encloses `at`, or goes in step with it.
    #[inline]
    pub(crate) fn row_in(&self, target: ScopeId, at: At) -> Option<usize> {
        match target {
            _ if target == at.scope => Some(at.row),
            ROOT => Some(0),
            _ => self.distant_row_in(target, at),
        }
    }

    fn distant_row_in(&self, target: ScopeId, at: At) -> Option<usize> {
        if self.model.encloses(target, at.scope) {
            return self.row_in(target, self.parent(at));
        }
        let scope = self.model.in_step(at.scope, target)?;
        let position = self.position(At { scope, row: self.row_in(scope, at)? });
        self.children(target, self.row_in(self.model.scopes[target].parent, at)?).nth(position)
    }

    /// Whether one of `branches` is taken at this row, or none is asked for.
    #[inline]
    pub(crate) fn takes(&self, branches: &[Branch], at: At) -> bool {
        branches.is_empty()
            || branches.iter().any(|branch| {
                let row = self.row_in(self.model.vars[branch.selector].scope, at);
                row.and_then(|row| self.columns[branch.selector].get(row)) == Some(branch.number)
            })
    }

    /// Those of the `rows` of `scope` that take one of `branches`.
    pub(crate) fn rows_taking(
        &self,
        branches: &[Branch],
        scope: ScopeId,
        rows: Range<usize>,
    ) -> Vec<usize> {
        match branches {
            [] => rows.collect(),
            [branch] if self.model.vars[branch.selector].scope == scope => {
                self.columns[branch.selector].rows_with(branch.number, rows)
            }
            _ => rows.filter(|&row| self.takes(branches, At { scope, row })).collect(),
        }
    }

    /// The value of `var` in a row of its scope, unless it has none there.
    #[inline]
    pub(crate) fn get(&self, var: VarId, row: usize) -> Option<i128> {
        let declared = &self.model.vars[var];
        let at = At { scope: declared.scope, row };
        match declared.kind {
            _ if !self.takes(&declared.branches, at) => None,
            Kind::Index => Some(self.position(at) as i128 + 1),
            Kind::Element { list, .. } => self.get(list, self.element_row(var, at)?),
            _ => self.columns[var].get(row),
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, var: VarId, row: usize, value: i128) {
        self.columns[var].set(row, value);
    }

    pub(crate) fn swap(&mut self, var: VarId, a: usize, b: usize) {
        self.columns[var].swap(a, b);
    }

    /// The value of `var` as seen from a row of any scope that reaches it.
    #[inline]
    pub(crate) fn value(&self, var: VarId, at: At) -> Option<i128> {
        self.get(var, self.row_in(self.model.vars[var].scope, at)?)
    }

    pub(crate) fn eval(&self, expr: &Expr, at: At) -> Result<i128, Undefined> {
        expr.eval(&|var| self.value(var, at))
    }

    /// The row of its list that an element refers to.
    pub(crate) fn element_row(&self, element: VarId, at: At) -> Option<usize> {
        let Kind::Element { list, indices } = &self.model.vars[element].kind else { return None };
        self.indexed_row(self.model.vars[*list].scope, indices, at)
    }

    fn indexed_row(&self, scope: ScopeId, indices: &[Expr], at: At) -> Option<usize> {
        let Some((last, outer)) = indices.split_last() else { return self.row_in(scope, at) };
        let parent_row = self.indexed_row(self.model.scopes[scope].parent, outer, at)?;
        let position = usize::try_from(self.eval(last, at).ok()?).ok()?.checked_sub(1)?;
        self.children(scope, parent_row).nth(position)
    }

    /// The characters of a word or a string.
    pub(crate) fn word(&self, var: VarId, at: At) -> Option<Vec<i128>> {
        let declared = &self.model.vars[var];
        let row = self.row_in(self.model.scopes[declared.scope].parent, at)?;
        let characters = self.children(declared.scope, row).map(|row| self.get(var, row));
        self.takes(&declared.branches, at).then(|| characters.collect())?
    }

    /// Whether `rule` holds at these rows, one for each scope that it crosses.
    pub(crate) fn satisfies(&self, rule: &Rule, rows: &[At]) -> Result<bool, Undefined> {
        let value = |var| rows.iter().find_map(|&at| self.value(var, at));
        let word = |word: &Word| match word {
            Word::Var(var) => rows.iter().find_map(|&at| self.word(*var, at)),
            Word::Literal(characters) => Some(characters.clone()),
        };
        match rule.condition.holds(&value, &word) {
            Err(Undefined::Absent) => Ok(true),
            Ok(false) | Err(_) if rule.vars.iter().any(|&var| value(var).is_none()) => Ok(true),
            result => result,
        }
    }

    /// The least and the greatest value of `var` in these rows.
    pub(crate) fn hull(&self, var: VarId, rows: Range<usize>) -> Interval {
        let Var { kind, scope, branches, .. } = &self.model.vars[var];
        match kind {
            Kind::Index | Kind::Element { .. } => {
                let values = rows.filter_map(|row| self.get(var, row));
                values.fold(Interval::EMPTY, |hull, value| hull.hull(Interval::point(value)))
            }
            _ if branches.is_empty() => self.columns[var].hull(rows),
            _ => self.columns[var].hull(self.rows_taking(branches, *scope, rows).into_iter()),
        }
    }

    /// The length that the layout gives `scope` in a row of its parent.
    pub(crate) fn expected_length(&self, scope: ScopeId, parent_row: usize) -> Option<usize> {
        let declared = &self.model.scopes[scope];
        let at = At { scope: declared.parent, row: parent_row };
        match self.takes(&declared.branches, at) {
            true => self.eval(&declared.length, at).ok()?.try_into().ok(),
            false => Some(0),
        }
    }

    /// Gives `scope` its rows in the next row of its parent, unless they would be too many.
    pub(crate) fn add_rows(&mut self, scope: ScopeId, count: usize) -> Option<()> {
        let end = self.row_count(scope).checked_add(count).filter(|&end| end <= MAX_ROWS)?;
        self.starts[scope].push(end as u32);
        Some(())
    }

    /// Gives `scope` its rows anew, from the lengths as they now are.
    pub(crate) fn lay_out(&mut self, scope: ScopeId) -> Option<()> {
        self.starts[scope].truncate(1);
        (0..self.row_count(self.model.scopes[scope].parent))
            .try_for_each(|row| self.add_rows(scope, self.expected_length(scope, row)?))
    }

    /// Works out the total `var` in one row of its scope. It is 0 if there is nothing to add.
    pub(crate) fn compute_total(&mut self, var: VarId, row: usize) -> Result<(), Undefined> {
        let Kind::Total { term, over } = &self.model.vars[var].kind else { return Ok(()) };
        let mut total = 0i128;
        for row in self.rows_within(*over, At { scope: self.model.vars[var].scope, row }) {
            match self.eval(term, At { scope: *over, row }) {
                Err(Undefined::Absent) => {}
                value => total = total.checked_add(value?).ok_or(Undefined::Overflow)?,
            }
        }
        self.set(var, row, total);
        Ok(())
    }
}
