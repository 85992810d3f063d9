//! What holds in every sample, but cannot be said in a spec. Cases are filtered by it.

mod containers;
mod contents;
mod pointers;
mod regions;
mod values;

use self::containers::Container;
use super::layout::{Column, Id, Table};
use super::variable::Variable;

/// Links and contents are found in sorted copies of the samples, which take time and memory.
const MAX_COPIED_TOKENS: usize = 1 << 20;

pub struct Invariant {
    check: Box<dyn Fn(&Table) -> bool + Send + Sync>,
    pub description: String,
}

pub fn find(variables: &[Variable], table: &Table) -> Vec<Invariant> {
    let of_queries = Container::find(table).into_iter().map(|container| {
        Invariant::new(container.description(), move |table| container.holds(table))
    });
    let of_values = variables.iter().flat_map(values::find);
    let mut invariants: Vec<Invariant> = of_values.chain(of_queries).collect();
    let tokens: usize = variables.iter().map(|variable| variable.column.tokens.len()).sum();
    if tokens <= MAX_COPIED_TOKENS {
        invariants.extend(variables.iter().flat_map(pointers::find));
        invariants.extend(contents::find(variables));
    }
    invariants
}

impl Invariant {
    fn new(description: String, check: impl Fn(&Table) -> bool + Send + Sync + 'static) -> Self {
        Self { check: Box::new(check), description }
    }

    fn of_column(
        description: String,
        id: Id,
        check: impl Fn(&Column) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self::new(description, move |table| table.columns.get(id).is_none_or(&check))
    }

    pub fn holds(&self, table: &Table) -> bool {
        (self.check)(table)
    }
}
