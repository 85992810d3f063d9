//! Fills the two columns of an edge list together.

use rustc_hash::FxHashSet;

use super::build::{Attempt, Builder};
use super::graph::{Graph, GraphShape};
use super::numbers::Numbers;
use super::patterns::spread;
use super::sampling::any_scale;
use crate::generators::rng::Rng;
use crate::spec::Case;
use crate::spec::case::At;
use crate::spec::expr::Relation;
use crate::spec::interval::Interval;
use crate::spec::model::{GraphRule, Rule, VarId};
use crate::spec::solver::Solver;

impl Builder<'_> {
    /// Pairs that only look like edges are also drawn as plain numbers.
    pub fn wants_graph(&mut self, graph: &Graph) -> bool {
        let is_aimed_otherwise = self.aim.ranges.is_some()
            || graph.ends.iter().any(|&end| self.aim.end_of(end).is_some());
        !graph.rules.is_empty()
            || graph.is_distinct
            || self.aim.graph.is_some()
            || !is_aimed_otherwise && self.rng.percent(40)
    }

    pub fn fill_graph(&mut self, graph: &Graph) -> Attempt {
        let spec = self.spec;
        let [first, second] = graph.ends.map(|end| {
            spec.steps.iter().find(|step| step.var == end).expect("each end has a turn")
        });
        let blame = || {
            let mut properties =
                spec.model.properties.iter().filter(|p| p.vars.contains(&graph.ends[0]));
            properties.next().map_or(spec.model.vars[graph.ends[0]].span, |property| property.span)
        };
        let solver = Solver::new(spec, first, self.domains);
        let groups = self.case.row_count(graph.group.owner);
        for owner_row in 0..groups {
            let rows = solver.rows(&self.case, owner_row);
            if rows.is_empty() {
                continue;
            }
            let vertices = self.vertices(graph, owner_row, rows.len()).ok_or_else(blame)?;
            let owner = At { scope: graph.group.owner, row: owner_row };
            let mut domains = spec.domains.to_vec();
            for &var in second.outer.iter().chain(&first.outer) {
                domains[var] = self.case.value(var, owner).map_or(domains[var], Interval::point);
            }
            graph.ends.iter().for_each(|&end| domains[end] = vertices);
            let is_open = |rule: &&Rule| {
                rule.scope == graph.group.scope && !rule.condition.is_entailed(&domains)
            };
            let due =
                first.rules.iter().chain(&second.rules).map(|&index| &spec.model.rules[index]);
            let rules = due.filter(is_open).collect();
            let shape = self.graph_shape(graph);
            let edges = Edges::new(graph, rules, &rows, vertices, &mut self.case, self.rng);
            edges.fill(shape).ok_or_else(blame)?;
            if groups == 1 && rows.len() > 2 {
                self.note("", [shape.label()].into_iter());
            }
        }
        Ok(())
    }

    fn graph_shape(&mut self, graph: &Graph) -> GraphShape {
        match self.aim.graph.unwrap_or_else(|| GraphShape::random(self.rng)) {
            shape if graph.is_tree() && GraphShape::OTHERS.contains(&shape) => GraphShape::Random,
            GraphShape::Disconnected if graph.is_connected() => GraphShape::Random,
            GraphShape::Cycle if graph.rules.contains(&GraphRule::Acyclic) => GraphShape::Path,
            shape => shape,
        }
    }

    /// The numbers that the edges may use.
    fn vertices(&self, graph: &Graph, owner_row: usize, edges: usize) -> Option<Interval> {
        let at = At { scope: graph.group.owner, row: owner_row };
        let all = Interval::new(
            self.case.eval(&graph.first, at).ok()?,
            self.case.eval(&graph.last, at).ok()?,
        );
        let capped = all.meet(self.domains[graph.ends[0]].hull(self.domains[graph.ends[1]]));
        let has_room = capped.width() >= edges as u128;
        Some(if graph.is_connected() || !has_room { all } else { capped })
            .filter(|vertices| !vertices.is_empty())
    }
}

/// One graph under construction. Its vertices count from 0, and get their labels on the way out.
struct Edges<'a> {
    graph: &'a Graph,
    /// The rules that not every pair of vertices obeys.
    rules: Vec<&'a Rule>,
    rows: &'a [usize],
    case: &'a mut Case,
    rng: &'a mut Rng,
    labels: Vec<i128>,
    /// The chance in percent that an edge is written from its higher vertex.
    flip_chance: usize,
    added: usize,
    /// The edges so far, where none may repeat.
    seen: Option<FxHashSet<[u32; 2]>>,
}

impl<'a> Edges<'a> {
    fn new(
        graph: &'a Graph,
        rules: Vec<&'a Rule>,
        rows: &'a [usize],
        vertices: Interval,
        case: &'a mut Case,
        rng: &'a mut Rng,
    ) -> Self {
        // More vertices than twice the edges could not all be used.
        let count = vertices.width().min(2 * rows.len() as u128 + 1) as usize + 1;
        let mut labels: Vec<_> = (0..count as i128).map(|offset| vertices.lo + offset).collect();
        if vertices.width() >= count as u128 && rng.percent(70) {
            labels =
                rng.pick(&[Numbers::Random, Numbers::Extremes]).draw(rng, vertices, count, &[]);
            labels.sort_unstable();
            spread(rng, &mut labels, vertices);
        }
        let is_acyclic = graph.rules.contains(&GraphRule::Acyclic);
        let is_ordered = case
            .model
            .relations(graph.ends[0], graph.ends[1])
            .iter()
            .any(|&r| r != Relation::Unequal);
        match rng.below(8) {
            _ if is_acyclic && is_ordered => {}
            0..=2 => {}
            3 => labels.reverse(),
            // The first vertex is often the root or the source, so the shape keeps its start there.
            4 | 5 => rng.shuffle(&mut labels[1..]),
            _ => rng.shuffle(&mut labels),
        }
        let flip_chance =
            if is_acyclic && !is_ordered { 0 } else { rng.pick(&[0, 0, 50, 50, 100]) };
        let must_differ = graph.rules.contains(&GraphRule::Simple) || graph.is_distinct;
        let seen = (must_differ && !graph.is_tree())
            .then(|| FxHashSet::with_capacity_and_hasher(rows.len(), Default::default()));
        Self { graph, rules, rows, case, rng, labels, flip_chance, added: 0, seen }
    }

    fn is_full(&self) -> bool {
        self.added == self.rows.len()
    }

    fn fill(mut self, shape: GraphShape) -> Option<()> {
        let (count, wanted) = (self.labels.len(), self.rows.len());
        let component = match shape {
            GraphShape::Disconnected => {
                count.div_ceil(2 + any_scale(self.rng, count.isqrt() as u128) as usize)
            }
            _ => count,
        };
        let has_spanning_tree =
            self.graph.is_connected() || !matches!(shape, GraphShape::Random | GraphShape::Clique);
        for vertex in (1..count).filter(|vertex| has_spanning_tree && vertex % component > 0) {
            let start = vertex - vertex % component;
            let parent = start + shape.parent(self.rng, vertex - start, component);
            // A rule may forbid the shape's edge, and the vertex still has to be joined.
            let is_joined = self.add(parent, vertex)
                || (0..vertex).rev().take(8).chain([0]).any(|other| self.add(other, vertex));
            (is_joined || !self.graph.is_connected()).then_some(())?;
        }
        match shape {
            GraphShape::Cycle => _ = self.add((count - 1).min(wanted - 1), 0),
            GraphShape::Clique => self.add_in_order(),
            _ => {}
        }
        for attempt in 0..6 * wanted + 20 {
            if self.is_full() {
                break;
            }
            let u = self.rng.below(count);
            let v = match shape {
                _ if attempt >= 3 * wanted => self.rng.below(count),
                GraphShape::Bipartite => (self.rng.below(count) & !1 | !u & 1).min(count - 1),
                GraphShape::Disconnected => {
                    (u - u % component + self.rng.below(component)).min(count - 1)
                }
                GraphShape::Path | GraphShape::Deep => (u + self.rng.within(1..=4)).min(count - 1),
                _ => self.rng.below(count),
            };
            self.add(u, v);
        }
        self.add_in_order();
        self.is_full().then(|| self.shuffle_rows())
    }

    /// Goes through all pairs, which fills even a complete graph.
    fn add_in_order(&mut self) {
        let pairs =
            (0..self.labels.len()).flat_map(|v| (0..=v).flat_map(move |u| [(u, v), (v, u)]));
        for (u, v) in pairs.take(8 * self.rows.len() + 1000) {
            if self.is_full() {
                break;
            }
            self.add(u, v);
        }
    }

    /// Adds the edge in one direction or the other, if the rules allow.
    fn add(&mut self, u: usize, v: usize) -> bool {
        let has = |rule| self.graph.rules.contains(&rule);
        let (is_simple, is_acyclic) = (has(GraphRule::Simple), has(GraphRule::Acyclic));
        if self.is_full() || u == v && (is_simple || is_acyclic) {
            return false;
        }
        let (u, v) = if is_acyclic { (u.min(v), u.max(v)) } else { (u, v) };
        let is_flipped = self.flip_chance > 0 && !is_acyclic && self.rng.percent(self.flip_chance);
        let at = At { scope: self.graph.group.scope, row: self.rows[self.added] };
        for (u, v) in if is_flipped { [(v, u), (u, v)] } else { [(u, v), (v, u)] } {
            self.case.set(self.graph.ends[0], at.row, self.labels[u]);
            self.case.set(self.graph.ends[1], at.row, self.labels[v]);
            if self.rules.iter().all(|rule| self.case.satisfies(rule, &[at]) == Ok(true)) {
                let (u, v) = if is_simple { (u.min(v), u.max(v)) } else { (u, v) };
                let is_new =
                    self.seen.as_mut().is_none_or(|seen| seen.insert([u as u32, v as u32]));
                self.added += usize::from(is_new);
                return is_new;
            }
        }
        false
    }

    fn shuffle_rows(&mut self) {
        let depends_on_row = |var: &VarId| {
            !self.graph.ends.contains(var)
                && self.case.model.vars[*var].scope == self.graph.group.scope
        };
        if self.rules.iter().any(|rule| rule.vars.iter().any(depends_on_row))
            || self.rng.percent(40)
        {
            return;
        }
        for last in (1..self.rows.len()).rev() {
            let (a, b) = (self.rows[last], self.rows[self.rng.below(last + 1)]);
            self.graph.ends.iter().for_each(|&end| self.case.swap(end, a, b));
        }
    }
}
