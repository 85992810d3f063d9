//! Edits that drop items: the same positions from every list that one count governs, together
//! with the vertices and the indices that stand for those positions.

use std::collections::HashSet;
use std::ops::Range;

use super::draft::Draft;
use crate::spec::Spec;
use crate::spec::bounds::{Side, written_bound};
use crate::spec::case::{At, Case};
use crate::spec::disjoint_sets::DisjointSets;
use crate::spec::expr::{Expr, Relation};
use crate::spec::measure::Role;
use crate::spec::model::{GraphRule, Kind, Property, PropertyKind, ScopeId, VarId};

pub struct Drop {
    /// The variable that counts the items, and its row.
    pub count: VarId,
    pub row: usize,
    /// The positions to drop, from 0.
    pub parts: [Range<usize>; 2],
    pub repair: Repair,
}

/// What happens to the rest of the case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repair {
    /// Indices keep pointing at their items. A dropped vertex merges into a neighbour.
    Renumber,
    /// The same, with the edges taken from the last, so that it is another neighbour.
    ContractBackwards,
    /// The same, but a dropped vertex takes its edges along.
    DeleteEdges,
    /// Indices keep their values, as far as their bounds allow.
    Clamp,
    /// The item's numbers are added to those of its neighbour, which keeps a sum.
    Merge,
    /// The other numbers go to one of their bounds, which keeps an overflow.
    Extreme(Side),
    /// Each single number beside the count goes down by one, as a `k` that counts items would.
    Decrement,
}

impl Repair {
    pub fn basic(spec: &Spec, count: VarId) -> impl Iterator<Item = Self> + Send + use<> {
        let other =
            if graphs(spec, count).next().is_some() { Self::DeleteEdges } else { Self::Clamp };
        let has_indices = indices(spec, count).next().is_some();
        [Self::Renumber].into_iter().chain(has_indices.then_some(other))
    }
}

/// The graphs whose vertices `count` counts, each once.
fn graphs(spec: &Spec, count: VarId) -> impl Iterator<Item = &Property> {
    let properties = &spec.model.properties;
    let is_counted = move |p: &&Property| matches!(&p.kind, PropertyKind::Graph { last, .. } if last.mentions(count));
    let is_first = move |p: &&Property| {
        let mut same_edges =
            properties.iter().filter(is_counted).filter(|other| other.vars.contains(&p.vars[0]));
        same_edges.next().is_some_and(|first| std::ptr::eq(first, *p))
    };
    properties.iter().filter(is_counted).filter(is_first)
}

/// The lists whose length `count` decides.
fn lists(spec: &Spec, count: VarId) -> impl Iterator<Item = ScopeId> + '_ {
    (0..spec.model.scopes.len())
        .filter(move |&scope| spec.model.scopes[scope].length.mentions(count))
}

/// The variables whose values are positions among the items that `count` counts.
fn indices(spec: &Spec, count: VarId) -> impl Iterator<Item = VarId> + '_ {
    let model = &spec.model;
    spec.vars_with(Role::Position).filter(move |&var| {
        let bound = written_bound(model, var, model.vars[count].scope, Side::Upper);
        let is_permutation = model
            .properties
            .iter()
            .any(|p| matches!(p.kind, PropertyKind::Permutation { .. }) && p.vars == [var]);
        let is_in_list = model.scopes[model.vars[var].scope].length.mentions(count);
        bound.is_some_and(|bound| bound.mentions(count))
            || is_in_list && (is_permutation || spec.is_parent_list(var))
    })
}

impl Spec {
    /// Whether the position of each value bounds it, as in a tree that is given by parents.
    pub(crate) fn is_parent_list(&self, var: VarId) -> bool {
        let mut bounds = self.model.rules.iter().filter_map(|rule| rule.condition.solved_for(var));
        bounds.any(|(relation, bound)| {
            relation.is_ascending()
                && bound.vars().iter().any(|&other| self.model.vars[other].kind == Kind::Index)
        })
    }
}

impl Drop {
    /// How many items one value of `count` stands for.
    pub fn item_count(spec: &Spec, case: &Case, count: VarId, row: usize) -> usize {
        let at = At { scope: spec.model.vars[count].scope, row };
        let Some(value) = case.get(count, row) else { return 0 };
        let has_vertices = graphs(spec, count).next().is_some()
            || indices(spec, count).any(|var| spec.is_parent_list(var));
        let lengths = lists(spec, count).filter_map(|scope| {
            let parent_row = case.rows_within(spec.model.scopes[scope].parent, at).next()?;
            Some(case.children(scope, parent_row).len())
        });
        let vertices = usize::try_from(value).ok().filter(|_| has_vertices);
        vertices.or(lengths.max()).unwrap_or(0)
    }

    pub fn apply<'a>(&self, spec: &'a Spec, case: &Case) -> Option<Draft<'a>> {
        let at = At { scope: spec.model.vars[self.count].scope, row: self.row };
        let items = Self::item_count(spec, case, self.count, self.row);
        let has_graph = graphs(spec, self.count).next().is_some();
        if self.repair == Repair::ContractBackwards && !has_graph {
            return None;
        }
        let mut dropping = Dropping {
            edit: self,
            draft: Draft::new(spec, case),
            at,
            items,
            heirs: DisjointSets::new(items),
        };
        for count in tied_counts(spec, self.count) {
            dropping.drop_from_lists(count)?;
        }
        for graph in graphs(spec, self.count) {
            for owner_row in case.rows_beside(graph.group.owner, at) {
                dropping.drop_vertices(graph, owner_row)?;
            }
        }
        if self.repair != Repair::Clamp {
            dropping.renumber();
        }
        dropping.make_up();
        Some(dropping.draft)
    }

    fn contains(&self, position: usize) -> bool {
        self.parts.iter().any(|part| part.contains(&position))
    }

    /// How many positions before this one are dropped.
    fn count_before(&self, position: usize) -> usize {
        self.parts.iter().map(|part| part.end.min(position).saturating_sub(part.start)).sum()
    }
}

/// `count`, and the counts that a rule makes equal to it, as in `|s| = |t|`.
fn tied_counts(spec: &Spec, count: VarId) -> Vec<VarId> {
    let model = &spec.model;
    let is_tied = |&other: &VarId| {
        let through = |third| {
            [count, other]
                .iter()
                .all(|&var| var == third || model.relations(var, third).contains(&Relation::Equal))
        };
        other == count
            || (0..model.vars.len()).any(through)
                && model.vars[other].scope == model.vars[count].scope
    };
    spec.vars_with(Role::Size).filter(is_tied).collect()
}

struct Dropping<'a, 'e> {
    edit: &'e Drop,
    draft: Draft<'a>,
    /// The row of the count.
    at: At,
    items: usize,
    /// Joins each dropped item to the one that takes over what pointed at it.
    heirs: DisjointSets,
}

impl Dropping<'_, '_> {
    /// The number of the first item: 0 or 1.
    fn first(&self, var: VarId) -> i128 {
        let model = &self.draft.spec.model;
        let bound = written_bound(model, var, model.vars[self.edit.count].scope, Side::Lower);
        if bound == Some(Expr::Const(0)) { 0 } else { 1 }
    }

    fn position(&self, value: i128, first: i128) -> Option<usize> {
        usize::try_from(value.checked_sub(first)?).ok().filter(|&position| position < self.items)
    }

    fn drop_from_lists(&mut self, count: VarId) -> Option<()> {
        let (spec, edit) = (self.draft.spec, self.edit);
        let removed = edit.count_before(self.items);
        let old = self.draft.case.get(count, edit.row)?;
        self.draft.case.set(count, edit.row, old.checked_sub(removed as i128)?);
        for scope in lists(spec, count) {
            let holds_edges = graphs(spec, count).any(|graph| graph.group.scope == scope);
            let pointers: Vec<_> =
                indices(spec, count).filter(|&var| spec.model.vars[var].scope == scope).collect();
            let parents = self.draft.case.rows_within(spec.model.scopes[scope].parent, self.at);
            for parent_row in parents.clone().filter(|_| !holds_edges) {
                let rows = self.draft.case.children(scope, parent_row);
                // The root has no entry in a list of parents.
                let is_parents = pointers.iter().any(|&var| spec.is_parent_list(var));
                let skipped = if is_parents { self.items.saturating_sub(rows.len()) } else { 0 };
                for (_, row) in
                    (skipped..).zip(rows.clone()).filter(|&(position, _)| edit.contains(position))
                {
                    self.draft.drop_row(scope, row);
                    self.merge_into_neighbour(scope, row, &rows);
                }
                if let [pointer] = pointers[..] {
                    self.follow(pointer, (skipped..).zip(rows.clone()));
                }
                if parent_row == parents.start
                    && rows.len() == self.items
                    && spec.model.scopes[scope].length != Expr::Var(count)
                {
                    self.draft.case.set(count, edit.row, old);
                    self.draft.shorten(scope, parent_row, count, removed)?;
                }
            }
        }
        Some(())
    }

    /// In a list of parents or a permutation, what a dropped item pointed at takes over from it.
    fn follow(&mut self, pointer: VarId, rows: impl Iterator<Item = (usize, usize)>) {
        let first = self.first(pointer);
        for (position, row) in rows.filter(|&(position, _)| self.edit.contains(position)) {
            let target =
                self.draft.case.get(pointer, row).and_then(|value| self.position(value, first));
            if let Some(target) = target.filter(|_| self.heirs.find(position) == position) {
                self.heirs.merge(position, target);
            }
        }
    }

    fn merge_into_neighbour(&mut self, scope: ScopeId, row: usize, rows: &Range<usize>) {
        let neighbour = if row > rows.start { row - 1 } else { row + 1 };
        if self.edit.repair != Repair::Merge || !rows.contains(&neighbour) {
            return;
        }
        let spec = self.draft.spec;
        for var in spec.vars_with(Role::Value).filter(|&var| spec.model.vars[var].scope == scope) {
            if let Some((a, b)) =
                self.draft.case.get(var, row).zip(self.draft.case.get(var, neighbour))
            {
                self.draft.case.set(var, neighbour, spec.domains[var].clamp(a.saturating_add(b)));
            }
        }
    }

    fn drop_vertices(&mut self, graph: &Property, owner_row: usize) -> Option<()> {
        let (spec, edit, scope) = (self.draft.spec, self.edit, graph.group.scope);
        let first = self.first(graph.vars[0]);
        let ends = |row| {
            let [u, v] = self.draft.case.edge(graph, row).map(|end| self.position(end, first));
            Some((row, u?, v?))
        };
        let mut edges = self
            .draft
            .case
            .property_rows(graph, owner_row)
            .into_iter()
            .map(ends)
            .collect::<Option<Vec<_>>>()?;
        if edit.repair == Repair::ContractBackwards {
            edges.reverse();
        }
        // Each graph contracts its own edges, and no two vertices that stay are ever joined.
        let mut heirs = DisjointSets::new(self.items);
        for &(_, u, v) in edges.iter().filter(|_| edit.repair != Repair::DeleteEdges) {
            let (u, v) = (heirs.find(u), heirs.find(v));
            if edit.contains(u) {
                heirs.merge(u, v);
            } else if edit.contains(v) {
                heirs.merge(v, u);
            }
        }

        let about_edges =
            || spec.model.properties.iter().filter(|other| other.vars.contains(&graph.vars[0]));
        let is_simple = about_edges()
            .any(|p| matches!(p.kind, PropertyKind::Graph { rule: GraphRule::Simple, .. }));
        let is_unique = is_simple || about_edges().any(|p| p.kind == PropertyKind::Distinct);
        let relations = spec.model.relations(graph.vars[0], graph.vars[1]);
        let is_ordered = relations.iter().any(|&relation| relation != Relation::Unequal);
        let (mut seen, mut removed) = (HashSet::new(), 0);
        for (row, old_u, old_v) in edges {
            let (u, v) = (heirs.find(old_u), heirs.find(old_v));
            let (u, v) = if is_ordered && (u < v) != (old_u < old_v) { (v, u) } else { (u, v) };
            let key = if is_simple { (u.min(v), u.max(v)) } else { (u, v) };
            if edit.contains(u)
                || edit.contains(v)
                || u == v && (old_u != old_v || u != old_u)
                || is_unique && !seen.insert(key)
            {
                self.draft.drop_row(scope, row);
                removed += 1;
            }
            for (&var, end) in graph.vars.iter().zip([u, v]) {
                self.draft.case.set(var, row, first + end as i128);
            }
        }
        self.heirs = heirs;
        match spec.model.scopes[scope].length.vars().into_iter().find(|&var| var != edit.count) {
            Some(edge_count) => self.draft.shorten(scope, owner_row, edge_count, removed),
            None => Some(()),
        }
    }

    fn renumber(&mut self) {
        let (spec, edit) = (self.draft.spec, self.edit);
        for var in indices(spec, edit.count) {
            let first = self.first(var);
            // The end of a range moves inwards, to the item before the gap.
            let is_range_end = indices(spec, edit.count)
                .any(|start| spec.model.relations(start, var).iter().any(|r| r.is_ascending()));
            let (heirs, items) = (&mut self.heirs, self.items);
            self.draft.update(var, self.at, |value| {
                let Ok(position) = usize::try_from(value.saturating_sub(first)) else {
                    return value;
                };
                let position = if position < items { heirs.find(position) } else { position };
                let kept_before = (position - edit.count_before(position)) as i128;
                first + (kept_before - i128::from(is_range_end && edit.contains(position))).max(0)
            });
        }
    }

    fn make_up(&mut self) {
        let spec = self.draft.spec;
        let count_scope = self.at.scope;
        for var in spec.vars_with(Role::Value).chain(spec.vars_with(Role::Position)) {
            let (domain, scope) = (spec.domains[var], spec.model.vars[var].scope);
            let is_listed = spec.roles[var] == Role::Value
                && scope != count_scope
                && spec.model.encloses(count_scope, scope);
            match self.edit.repair {
                Repair::Extreme(Side::Upper) if is_listed => {
                    self.draft.update(var, self.at, |_| domain.hi)
                }
                Repair::Extreme(Side::Lower) if is_listed => {
                    self.draft.update(var, self.at, |_| domain.lo)
                }
                Repair::Decrement if scope == count_scope => {
                    self.draft.update(var, self.at, |value| domain.clamp(value.saturating_sub(1)));
                }
                _ => {}
            }
        }
    }
}
