//! The shapes of trees and graphs, and the names of a spec that are their edges.

use super::sampling::choose;
use crate::generators::rng::Rng;
use crate::spec::Spec;
use crate::spec::bounds::{Side, written_bound};
use crate::spec::expr::{Expr, Relation};
use crate::spec::measure::Role;
use crate::spec::model::{GraphRule, Group, Kind, PropertyKind, ROOT, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphShape {
    Random,
    Path,
    Star,
    DoubleStar,
    Caterpillar,
    Binary,
    /// A path with a star at its end.
    Broom,
    /// Each vertex hangs from one of the few before it.
    Deep,
    Cycle,
    /// Every edge among the first vertices.
    Clique,
    Bipartite,
    Disconnected,
}

impl GraphShape {
    pub const TREES: [Self; 8] = [
        Self::Path,
        Self::Star,
        Self::Random,
        Self::Caterpillar,
        Self::Binary,
        Self::DoubleStar,
        Self::Broom,
        Self::Deep,
    ];
    pub const OTHERS: [Self; 4] = [Self::Cycle, Self::Clique, Self::Bipartite, Self::Disconnected];

    pub fn random(rng: &mut Rng) -> Self {
        let (tree, other) = (rng.pick(&Self::TREES), rng.pick(&Self::OTHERS));
        choose(rng, &[(Self::Random, 3), (tree, 4), (other, 2)])
    }

    pub fn is_dense(self) -> bool {
        self == Self::Clique
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Random => "random edges",
            Self::Path => "a path",
            Self::Star => "a star",
            Self::DoubleStar => "a double star",
            Self::Caterpillar => "a caterpillar",
            Self::Binary => "a binary tree",
            Self::Broom => "a broom",
            Self::Deep => "a deep tree",
            Self::Cycle => "a cycle",
            Self::Clique => "a clique",
            Self::Bipartite => "bipartite",
            Self::Disconnected => "several components",
        }
    }

    /// The earlier vertex that `vertex` hangs from in a spanning tree of `count` vertices.
    pub fn parent(self, rng: &mut Rng, vertex: usize, count: usize) -> usize {
        let half = count.div_ceil(2);
        match self {
            Self::Path | Self::Cycle => vertex - 1,
            Self::Star => 0,
            Self::DoubleStar => usize::from(vertex > half),
            Self::Caterpillar => {
                if vertex < half {
                    vertex - 1
                } else {
                    vertex - half
                }
            }
            Self::Binary => (vertex - 1) / 2,
            Self::Broom => vertex.min(half) - 1,
            Self::Deep => vertex - 1 - rng.below(vertex.min(4)),
            Self::Bipartite => vertex - 1 - 2 * rng.below(vertex.div_ceil(2)),
            Self::Random | Self::Clique | Self::Disconnected => rng.below(vertex),
        }
    }
}

/// Two names that are the ends of edges, by the rules or by the look of their bounds.
pub struct Graph {
    /// In the order of their turns.
    pub ends: [VarId; 2],
    pub group: Group,
    pub first: Expr,
    pub last: Expr,
    pub rules: Vec<GraphRule>,
    /// No directed edge may occur twice.
    pub is_distinct: bool,
}

pub fn find(spec: &Spec) -> Vec<Graph> {
    let model = &spec.model;
    let mut graphs: Vec<Graph> = Vec::new();
    for property in &model.properties {
        let PropertyKind::Graph { rule, first, last } = &property.kind else { continue };
        let (u, v) = (property.vars[0], property.vars[1]);
        let ends = [u.min(v), u.max(v)];
        match graphs.iter_mut().find(|graph| graph.ends == ends) {
            Some(graph) => graph.rules.push(*rule),
            None => graphs.push(Graph {
                ends,
                group: property.group,
                first: first.clone(),
                last: last.clone(),
                rules: vec![*rule],
                is_distinct: false,
            }),
        }
    }
    for v in 1..model.vars.len() {
        if !graphs.iter().any(|graph| graph.ends.contains(&(v - 1)) || graph.ends.contains(&v)) {
            graphs.extend(undeclared(spec, [v - 1, v]));
        }
    }
    for graph in &mut graphs {
        let is_about_ends =
            |vars: &[VarId]| vars.len() == 2 && graph.ends.iter().all(|end| vars.contains(end));
        graph.is_distinct = model
            .properties
            .iter()
            .any(|p| p.kind == PropertyKind::Distinct && is_about_ends(&p.vars));
    }
    graphs
}

/// Neighbours in a list that both run from a constant to a name, as under `1 <= u, v <= n`.
fn undeclared(spec: &Spec, ends: [VarId; 2]) -> Option<Graph> {
    let model = &spec.model;
    let group = model.group_of(ends[0]);
    let is_end = |&end: &VarId| {
        let declared = &model.vars[end];
        let has_no_other_use =
            model.properties.iter().all(|p| !p.vars.contains(&end) || p.vars == ends)
                && !model
                    .vars
                    .iter()
                    .any(|var| matches!(&var.kind, Kind::Total { term, .. } if term.mentions(end)));
        declared.kind == Kind::Number { scale: 0 }
            && declared.scope == group.scope
            && declared.branches == model.vars[ends[0]].branches
            && spec.roles[end] != Role::Size
            && has_no_other_use
    };
    let [bounds, other] = ends.map(|end| {
        [Side::Lower, Side::Upper].map(|side| written_bound(model, end, group.owner, side))
    });
    let is_range =
        model.relations(ends[0], ends[1]).iter().any(|&r| r != Relation::Unequal && !r.is_strict());
    let is_graph = group.scope != ROOT && ends.iter().all(is_end) && bounds == other && !is_range;
    let [Some(first @ Expr::Const(_)), Some(last)] = bounds else { return None };
    (is_graph && !last.vars().is_empty()).then_some(Graph {
        ends,
        group,
        first,
        last,
        rules: Vec::new(),
        is_distinct: false,
    })
}

impl Graph {
    pub fn is_tree(&self) -> bool {
        self.rules.contains(&GraphRule::Tree)
    }

    pub fn is_connected(&self) -> bool {
        self.is_tree() || self.rules.contains(&GraphRule::Connected)
    }

    /// Whether `var` is the number of edges, and not that of vertices.
    pub fn is_counted_by(&self, spec: &Spec, var: VarId) -> bool {
        !self.rules.is_empty()
            && spec.model.scopes[self.group.scope].length.mentions(var)
            && !self.last.mentions(var)
    }
}
