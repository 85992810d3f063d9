//! Checks the rules about whole lists: order, distinct values, permutations and graphs.

use std::cmp::Ordering;

use super::case::{At, Case};
use super::check::{Breach, Reason};
use super::disjoint_sets::DisjointSets;
use super::model::{GraphRule, Property, PropertyKind, VarId};

/// The row at fault, if one is, and why.
type Finding = Result<(), (Option<usize>, Reason)>;

impl Case {
    pub(crate) fn check_property(&self, property: &Property) -> Result<(), Breach> {
        for row in 0..self.row_count(property.group.owner) {
            let owner = At { scope: property.group.owner, row };
            if !self.takes(&self.model.scopes[property.group.scope].branches, owner)
                && self.group_rows(property.group, row).is_empty()
            {
                continue;
            }
            let rows = self.property_rows(property, row);
            self.check_group(property, owner, &rows).map_err(|(row, reason)| {
                let values = row.map_or(Vec::new(), |row| self.values_at(property, row));
                Breach { span: property.span, values, reason }
            })?;
        }
        Ok(())
    }

    /// The rows of one group in which all of the property's variables have values.
    pub(crate) fn property_rows(&self, property: &Property, owner_row: usize) -> Vec<usize> {
        let scope = property.group.scope;
        let mut rows: Vec<_> = self.group_rows(property.group, owner_row).collect();
        let branches = property.vars.iter().map(|&var| &self.model.vars[var].branches);
        for branches in branches.filter(|branches| !branches.is_empty()) {
            rows.retain(|&row| self.takes(branches, At { scope, row }));
        }
        rows
    }

    /// A word is given by the row of its first character.
    fn values_at(&self, property: &Property, row: usize) -> Vec<(VarId, usize)> {
        let at = At { scope: property.group.scope, row };
        let first_row = |var: VarId| self.rows_beside(self.model.vars[var].scope, at).next();
        property.vars.iter().filter_map(|&var| Some((var, first_row(var)?))).collect()
    }

    fn check_group(&self, property: &Property, owner: At, rows: &[usize]) -> Finding {
        let eval = |expr| self.eval(expr, owner).map_err(|error| (None, Reason::Undefined(error)));
        let compare = |a, b| self.compare_rows(property, a, b);
        match &property.kind {
            PropertyKind::Distinct => self.check_distinct(property, rows),
            PropertyKind::Ordered(relation) => {
                match rows.windows(2).find(|pair| !relation.accepts(compare(pair[0], pair[1]))) {
                    None => Ok(()),
                    Some(pair) => {
                        let before = self.values_at(property, pair[0]).pop();
                        Err((
                            Some(pair[1]),
                            before.map_or(Reason::Values, |(var, row)| Reason::Follows(var, row)),
                        ))
                    }
                }
            }
            PropertyKind::Permutation { first } => {
                self.check_permutation(property, eval(first)?, rows)
            }
            PropertyKind::Graph { rule: GraphRule::Simple, .. } => {
                self.check_simple(property, rows)
            }
            PropertyKind::Graph { rule: GraphRule::Acyclic, .. } => {
                self.check_acyclic(property, rows)
            }
            PropertyKind::Graph { rule, first, last } => {
                self.check_connected(property, *rule, (eval(first)?, eval(last)?), rows)
            }
        }
    }

    /// Compares the values of the property's variables in two rows, words as a whole.
    pub(crate) fn compare_rows(&self, property: &Property, a: usize, b: usize) -> Ordering {
        let scope = property.group.scope;
        let compare = |&var: &VarId| {
            let declared = self.model.vars[var].scope;
            if self.model.word_length(var).is_none() {
                return self
                    .value(var, At { scope, row: a })
                    .cmp(&self.value(var, At { scope, row: b }));
            }
            let characters =
                |row| self.rows_beside(declared, At { scope, row }).map(|row| self.get(var, row));
            characters(a).cmp(characters(b))
        };
        property
            .vars
            .iter()
            .map(compare)
            .find(|ordering| ordering.is_ne())
            .unwrap_or(Ordering::Equal)
    }

    /// A number that equal rows share, so that sorting seldom needs to look at the rows.
    pub(crate) fn fingerprint(&self, vars: impl Iterator<Item = VarId>, at: At) -> u64 {
        vars.fold(0, |print, var| match self.value(var, at) {
            Some(value) => mix(print, value),
            None => {
                let characters = self.rows_beside(self.model.vars[var].scope, at);
                characters.filter_map(|row| self.get(var, row)).fold(mix(print, -1), mix)
            }
        })
    }

    fn check_distinct(&self, property: &Property, rows: &[usize]) -> Finding {
        let scope = property.group.scope;
        let print = |row| self.fingerprint(property.vars.iter().copied(), At { scope, row });
        let repeat = first_repeat(rows, print, |a, b| self.compare_rows(property, a, b).is_eq());
        repeat.map_or(Ok(()), |(row, earlier)| Err(self.repeated(property, row, earlier)))
    }

    fn repeated(&self, property: &Property, row: usize, earlier: usize) -> (Option<usize>, Reason) {
        (Some(row), Reason::Repeats(self.values_at(property, earlier)))
    }

    fn check_permutation(&self, property: &Property, first: i128, rows: &[usize]) -> Finding {
        let mut seen = vec![None; rows.len()];
        for &row in rows {
            let value = self.get(property.vars[0], row).and_then(|value| value.checked_sub(first));
            let Some(slot) = value.and_then(|offset| seen.get_mut(usize::try_from(offset).ok()?))
            else {
                let last = first.saturating_add(rows.len() as i128 - 1);
                return Err((Some(row), Reason::OutOfRange { first, last }));
            };
            if let Some(earlier) = slot.replace(row as u32) {
                return Err(self.repeated(property, row, earlier as usize));
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn edge(&self, property: &Property, row: usize) -> [i128; 2] {
        let end = |end: usize| self.columns[property.vars[end]].get(row).unwrap_or(0);
        [end(0), end(1)]
    }

    fn check_simple(&self, property: &Property, rows: &[usize]) -> Finding {
        let ends = |row| {
            let [u, v] = self.edge(property, row);
            (u.min(v), u.max(v))
        };
        if let Some(&row) = rows.iter().find(|&&row| ends(row).0 == ends(row).1) {
            return Err((Some(row), Reason::Loop));
        }
        let print = |row| {
            let (u, v) = ends(row);
            mix(mix(0, u), v)
        };
        let repeat = first_repeat(rows, print, |a, b| ends(a) == ends(b));
        repeat.map_or(Ok(()), |(row, earlier)| Err(self.repeated(property, row, earlier)))
    }

    fn check_connected(
        &self,
        property: &Property,
        rule: GraphRule,
        (first, last): (i128, i128),
        rows: &[usize],
    ) -> Finding {
        // The edges touch no more vertices than this, so one of these is cut off if there are more.
        let count =
            last.saturating_sub(first).saturating_add(1).clamp(0, 2 * rows.len() as i128 + 2);
        let mut sets = DisjointSets::new(count as usize);
        let mut beyond = std::collections::HashMap::new();
        for &row in rows {
            let ends = self.edge(property, row);
            if ends.iter().any(|end| !(first..=last).contains(end)) {
                return Err((Some(row), Reason::OutOfRange { first, last }));
            }
            let mut root = |end: i128| {
                let member = match end.abs_diff(first) {
                    offset if offset < count as u128 => offset as usize,
                    _ => *beyond.entry(end).or_insert_with(|| sets.add()),
                };
                sets.find(member)
            };
            let (u, v) = (root(ends[0]), root(ends[1]));
            // With the lower root kept, a large set seldom gets a new one, and 0 stays a root.
            if !sets.merge(u.max(v), u.min(v)) && rule == GraphRule::Tree {
                let reason = if ends[0] == ends[1] { Reason::Loop } else { Reason::Cycle };
                return Err((Some(row), reason));
            }
        }
        match (1..count as usize).find(|&vertex| sets.find(vertex) != 0) {
            None => Ok(()),
            Some(vertex) => Err((
                rows.last().copied(),
                Reason::Unreachable { from: first, to: first + vertex as i128 },
            )),
        }
    }

    fn check_acyclic(&self, property: &Property, rows: &[usize]) -> Finding {
        let edges: Vec<_> = rows.iter().map(|&row| self.edge(property, row)).collect();
        let (edges, count) = renumbered(&edges);
        // The edges out of each vertex, as linked lists that the search consumes.
        let (mut head, mut next) = (vec![None; count], vec![None; edges.len()]);
        for (edge, &[from, _]) in edges.iter().enumerate() {
            next[edge] = head[from].replace(edge as u32);
        }
        let mut is_on_path = vec![false; count];
        let mut path = Vec::new();
        for start in 0..count {
            path.push(start);
            while let Some(&vertex) = path.last() {
                is_on_path[vertex] = head[vertex].is_some();
                let Some(edge) = head[vertex].map(|edge| edge as usize) else {
                    path.pop();
                    continue;
                };
                head[vertex] = next[edge];
                if is_on_path[edges[edge][1]] {
                    return Err((Some(rows[edge]), Reason::Cycle));
                }
                path.push(edges[edge][1]);
            }
        }
        Ok(())
    }
}

fn mix(print: u64, value: i128) -> u64 {
    let word = (print ^ value as u64).wrapping_add((value >> 64) as u64).wrapping_add(1);
    word.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// The first row that equals an earlier one, and that earlier one.
fn first_repeat(
    rows: &[usize],
    fingerprint: impl Fn(usize) -> u64,
    are_equal: impl Fn(usize, usize) -> bool,
) -> Option<(usize, usize)> {
    // Half of a fingerprint above the row makes one word, which sorts fast.
    let mut keys: Vec<_> =
        rows.iter().map(|&row| fingerprint(row) >> 32 << 32 | row as u64).collect();
    keys.sort_unstable();
    let row = |key: &u64| *key as u32 as usize;
    let repeats = keys.chunk_by(|a, b| a >> 32 == b >> 32).filter_map(|alike| {
        (1..alike.len()).find_map(|index| {
            let later = row(&alike[index]);
            Some((
                later,
                alike[..index].iter().map(row).find(|&earlier| are_equal(earlier, later))?,
            ))
        })
    });
    repeats.min()
}

/// The edges with vertices numbered from 0, and how many numbers that takes.
fn renumbered(edges: &[[i128; 2]]) -> (Vec<[usize; 2]>, usize) {
    let ends = edges.as_flattened();
    let (Some(&first), Some(&last)) = (ends.iter().min(), ends.iter().max()) else {
        return (Vec::new(), 0);
    };
    if last.abs_diff(first) <= 4 * ends.len() as u128 {
        let edges = edges.iter().map(|edge| edge.map(|end| (end - first) as usize));
        return (edges.collect(), (last - first) as usize + 1);
    }
    let mut vertices = ends.to_vec();
    vertices.sort_unstable();
    let number = |end| vertices.partition_point(|&vertex| vertex < end);
    (edges.iter().map(|edge| edge.map(number)).collect(), vertices.len())
}
