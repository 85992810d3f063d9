//! What holds in every sample.
//!
//! A rule that holds by chance only makes a shrunk case a little larger, whereas a missed rule makes
//! it invalid. So chance rules are kept for shrinking, and left out of a draft.

mod bounds;
mod graphs;
mod lists;
mod markers;
mod numbers;
mod orders;
mod text;

pub use self::bounds::{Bounds, unprinted_range};
pub use self::graphs::{Edges, Graph, is_acyclic};
pub use self::orders::Order;
pub use self::text::quoted;
pub use super::variable::MANY_VALUES;
use super::variable::Variable;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// It follows from the ranges that the generator happens to use.
    Incidental,
    /// The generator has one fixed size, so the samples could not have refuted it.
    Untested,
    /// It may be chance.
    Weak,
    Strong,
}

impl Evidence {
    fn strong_if(is_strong: bool) -> Self {
        if is_strong { Self::Strong } else { Self::Weak }
    }
}

pub struct Rule {
    pub text: String,
    pub evidence: Evidence,
}

impl Rule {
    fn new(text: String, is_strong: bool) -> Self {
        Self { text, evidence: Evidence::strong_if(is_strong) }
    }
}

/// The rules that names and bounds depend on.
pub struct Structure {
    pub graphs: Vec<Graph>,
    pub orders: Vec<Order>,
}

impl Structure {
    pub fn find(variables: &mut [Variable]) -> Self {
        let graphs = graphs::find(variables);
        for graph in &graphs {
            variables[graph.vertices].mark_as_size(2);
        }
        Self { orders: orders::find(variables, &graphs), graphs }
    }

    /// How many rules tie the columns of a row together.
    pub fn row_rule_count(&self, variables: &[Variable]) -> usize {
        let of_graph = |graph: &Graph| {
            1 + graph.rules(variables).len() + usize::from(graph.ordered_ends(variables).is_some())
        };
        let is_in_row = |order: &&Order| {
            variables[order.low].is_element() && variables[order.high].is_element()
        };
        self.graphs.iter().map(of_graph).sum::<usize>()
            + self.orders.iter().filter(is_in_row).count()
    }

    pub fn graph_of(&self, variable: &Variable) -> Option<&Graph> {
        self.graphs.iter().find(|graph| graph.ends.contains(&variable.id))
    }
}

/// The rules that say what type each name has.
pub fn types(variables: &[Variable], is_draft: bool) -> Vec<String> {
    variables.iter().filter_map(|variable| text::type_rule(variable, is_draft)).collect()
}

/// The rules other than types and bounds.
pub fn properties(variables: &[Variable], structure: &Structure) -> Vec<Rule> {
    let mut rules: Vec<Rule> = structure.graphs.iter().flat_map(|g| g.rules(variables)).collect();
    for variable in variables {
        if structure.graph_of(variable).is_none() {
            rules.extend(numbers::rules(variable, variables, structure));
            rules.extend(lists::rules(variable, variables));
            rules.extend(markers::rules(variable, variables));
            rules.extend(text::rules(variable, variables));
        }
    }
    rules
}
