//! Pairs of columns that are the edges of a graph.

use super::lists::are_distinct;
use super::{MANY_VALUES, Rule};
use crate::spec::disjoint_sets::DisjointSets;
use crate::spec::infer::layout::Id;
use crate::spec::infer::variable::{Kind, Variable};

pub struct Graph {
    pub ends: [Id; 2],
    /// The name that counts the vertices.
    pub vertices: Id,
    /// The number of the first vertex, 0 or 1.
    pub first: i128,
    is_connected: bool,
    pub is_tree: bool,
}

pub type Edges = Vec<(usize, usize)>;

pub fn find(variables: &[Variable]) -> Vec<Graph> {
    let mut graphs: Vec<Graph> = Vec::new();
    for [u, v] in variables.array_windows() {
        let is_free = graphs.last().is_none_or(|graph| graph.ends[1] != u.id);
        let is_pair = u.is_value() && v.is_value() && u.is_element() && u.is_in_step(v);
        if is_free && is_pair && !u.site.is_in_either && !u.is_matrix && !v.is_matrix {
            let counts = variables[..u.id].iter().filter(|n| n.kind == Kind::Integer && u.sees(n));
            let candidates = counts.filter_map(|n| Graph::new(u, v, n, variables));
            graphs.extend(candidates.min_by_key(|g| (!g.is_connected, variables[g.vertices].max)));
        }
    }
    graphs
}

impl Graph {
    fn new(u: &Variable, v: &Variable, n: &Variable, variables: &[Variable]) -> Option<Self> {
        let first = u.min.min(v.min).min(1);
        let is_vertex = |end: &Variable| end.pairs(n).all(|(x, n)| x < n + first);
        if first < 0 || n.is_element() || n.counts_blocks || !is_vertex(u) || !is_vertex(v) {
            return None;
        }
        let mut graph =
            Self { ends: [u.id, v.id], vertices: n.id, first, is_connected: false, is_tree: false };
        let instances = graph.instances(variables)?;
        graph.is_connected = instances.iter().all(|(n, edges)| is_connected(*n, edges));
        graph.is_tree =
            graph.is_connected && instances.iter().all(|(n, edges)| edges.len() + 1 == *n);
        let counts_edges = u.site.length.or(u.site.rows).is_some_and(|count| count.uses(n.id));
        let reaches_n = 2 * (u.max.max(v.max) + 1) >= n.max;
        let has_no_loops = u.pairs(v).all(|(u, v)| u != v);
        let is_graph = match counts_edges {
            true => graph.is_tree || graph.is_connected && has_no_loops,
            false => graph.is_connected || has_no_loops && reaches_n,
        };
        is_graph.then_some(graph)
    }

    /// The number of vertices and the edges, numbered from 0, each time that the graph occurs.
    fn instances(&self, variables: &[Variable]) -> Option<Vec<(usize, Edges)>> {
        let [u, v] = self.ends.map(|end| &variables[end]);
        let index = |vertex: &i128| usize::try_from(vertex - self.first).ok();
        let groups = u.number_groups().zip(v.number_groups());
        let instances = groups.map(|((position, us), (_, vs))| {
            let n = u.lookup(&variables[self.vertices], position)?.try_into().ok()?;
            let edges = us.iter().zip(vs).map(|(u, v)| index(u).zip(index(v)));
            Some((n, edges.collect::<Option<_>>()?))
        });
        instances.collect()
    }

    /// The two ends, the lesser first, if the same one is always the lesser.
    pub fn ordered_ends(&self, variables: &[Variable]) -> Option<[Id; 2]> {
        let [u, v] = self.ends;
        let is_ordered = |&[a, b]: &[Id; 2]| variables[a].pairs(&variables[b]).all(|(a, b)| a < b);
        [[u, v], [v, u]].into_iter().find(is_ordered)
    }

    pub fn rules(&self, variables: &[Variable]) -> Vec<Rule> {
        let [u, v] = self.ends.map(|end| &variables[end]);
        let call = |function: &str, is_strong| {
            Rule::new(format!("{function}({}, {})", u.name, v.name), is_strong)
        };
        let instances = self.instances(variables).unwrap_or_default();
        let is_ordered = self.ordered_ends(variables).is_some();
        let mut rules = Vec::new();
        if self.is_tree {
            rules.push(call("tree", true));
            // The edges may run from parent to child.
            let child =
                [v, u].into_iter().find(|end| end.number_groups().all(|(_, g)| are_distinct(g)));
            if let Some(child) = child.filter(|_| !is_ordered) {
                rules.push(Rule::new(format!("distinct({})", child.name), false));
            }
            return rules;
        }
        let undirected =
            |edges: &Edges| edges.iter().map(|&(u, v)| (u.min(v), u.max(v))).collect::<Edges>();
        let has_no_loops = u.pairs(v).all(|(u, v)| u != v);
        let is_many = u.numbers.len() >= MANY_VALUES;
        if has_no_loops && instances.iter().all(|(_, edges)| are_distinct(&undirected(edges))) {
            rules.push(call("simple", true));
        } else {
            if has_no_loops && !is_ordered {
                rules.push(Rule::new(format!("{} != {}", u.name, v.name), true));
            }
            if instances.iter().all(|(_, edges)| are_distinct(edges)) {
                rules.push(call("distinct", is_many));
            }
        }
        if self.is_connected {
            rules.push(call("connected", is_many || instances.len() >= 3));
        }
        if !is_ordered && instances.iter().all(|(_, edges)| is_acyclic(edges)) {
            rules.push(call("acyclic", is_many));
        }
        rules
    }
}

fn is_connected(vertices: usize, edges: &Edges) -> bool {
    if vertices == 0 || vertices > edges.len() + 1 {
        return false;
    }
    let mut components = DisjointSets::new(vertices);
    edges.iter().filter(|&&(u, v)| components.merge(u, v)).count() + 1 == vertices
}

/// Kahn's algorithm. It works on the sorted edges, since there may be far more vertices than edges.
pub fn is_acyclic(edges: &Edges) -> bool {
    let mut edges = edges.clone();
    edges.sort_unstable();
    let first_edge = |vertex| {
        edges
            .binary_search_by_key(&vertex, |&(u, _)| u)
            .ok()
            .map(|_| edges.partition_point(|&(u, _)| u < vertex))
    };
    let mut in_degrees = vec![0_usize; edges.len()];
    edges.iter().filter_map(|&(_, v)| first_edge(v)).for_each(|first| in_degrees[first] += 1);
    let is_source =
        |&index: &usize| in_degrees[index] == 0 && first_edge(edges[index].0) == Some(index);
    let mut sources: Vec<usize> = (0..edges.len()).filter(is_source).collect();
    let mut removed = 0;
    while let Some(first) = sources.pop() {
        for &(_, v) in edges[first..].iter().take_while(|(u, _)| *u == edges[first].0) {
            removed += 1;
            if let Some(next) = first_edge(v) {
                in_degrees[next] -= 1;
                sources.extend((in_degrees[next] == 0).then_some(next));
            }
        }
    }
    removed == edges.len()
}
