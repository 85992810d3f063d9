//! Values that are the numbers of other items or rows: parents, partners and adjacency lists.

use super::Invariant;
use crate::spec::infer::layout::{Column, Group};
use crate::spec::infer::rules::{Edges, MANY_VALUES, is_acyclic};
use crate::spec::infer::sample::count;
use crate::spec::infer::variable::Variable;

#[derive(Clone, Copy)]
struct Pointers {
    /// The number of the first item. It is 2 in a list of parents that leaves out the root.
    first: usize,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    List,
    Column,
    ListInEachRow,
}

#[derive(Clone, Copy)]
enum Property {
    Acyclic,
    Mutual,
    NoLoops,
}

pub fn find(variable: &Variable) -> Vec<Invariant> {
    let is_index = variable.is_value() && variable.min >= -1 && variable.max > 2;
    let shape = match (variable.is_list(), variable.site.rows.is_some()) {
        _ if !is_index || variable.site.is_in_either => return Vec::new(),
        (true, true) => Shape::ListInEachRow,
        (true, false) => Shape::List,
        (false, true) => Shape::Column,
        (false, false) => return Vec::new(),
    };
    let of_numbering = |first| {
        let pointers = Pointers { first, shape };
        let graphs = pointers.graphs(&variable.column);
        let longest = graphs.iter().map(|(items, _)| *items).max()?;
        let edges = || graphs.iter().flat_map(|(_, edges)| edges);
        let is_plausible = graphs.len() >= MANY_VALUES
            && variable.max < (first + longest) as i128
            && 2 * edges().count() >= variable.numbers.len();
        is_plausible.then_some(())?;
        // A spec can say as much of a single value in each row, by `index`.
        let is_new = |property: &Property| match property {
            _ if shape == Shape::ListInEachRow => true,
            Property::Acyclic => edges().any(|(u, v)| u < v) && edges().any(|(u, v)| u > v),
            Property::Mutual => edges().any(|(u, v)| u != v),
            Property::NoLoops => false,
        };
        let holds = |property: &Property| graphs.iter().all(|(_, edges)| property.holds(edges));
        let loops = [Property::Acyclic, Property::NoLoops].into_iter().filter(is_new).find(holds);
        let mutual = Some(Property::Mutual).filter(is_new).filter(holds);
        let invariant = |property: Property| {
            let description = format!("{}, as links, {}", variable.name, property.predicate());
            Invariant::of_column(description, variable.id, move |column| {
                pointers.graphs(column).iter().all(|(_, edges)| property.holds(edges))
            })
        };
        let invariants: Vec<_> = loops.into_iter().chain(mutual).map(invariant).collect();
        (!invariants.is_empty()).then_some(invariants)
    };
    (0..=2).find_map(of_numbering).unwrap_or_default()
}

impl Pointers {
    /// The number of items and the links between them, each time that the name occurs. A value that
    /// is no item's number, such as -1, links to nothing.
    fn graphs(self, column: &Column) -> Vec<(usize, Edges)> {
        let groups = if self.shape == Shape::List { &column.lists } else { &column.repeats };
        let mut tables: Vec<Vec<&[&str]>> = vec![Vec::new(); groups.len()];
        if self.shape == Shape::ListInEachRow {
            for (position, row) in Group::split(&column.lists, &column.tokens) {
                tables[groups.partition_point(|group| group.position < position) - 1].push(row);
            }
        } else {
            for (rows, (_, tokens)) in tables.iter_mut().zip(Group::split(groups, &column.tokens)) {
                rows.extend(tokens.chunks(1));
            }
        }
        let graph = |rows: &Vec<&[&str]>| {
            let item =
                |token: &&str| count(token)?.checked_sub(self.first).filter(|&v| v < rows.len());
            let links = |(u, row): (usize, &&[&str])| {
                row.iter().filter_map(item).map(|v| (u, v)).collect::<Edges>()
            };
            (rows.len(), rows.iter().enumerate().flat_map(links).collect())
        };
        tables.iter().map(graph).collect()
    }
}

impl Property {
    fn predicate(self) -> &'static str {
        match self {
            Self::Acyclic => "has no cycle",
            Self::Mutual => "has each link in both directions",
            Self::NoLoops => "has no loop",
        }
    }

    fn holds(self, edges: &Edges) -> bool {
        match self {
            Self::Acyclic => is_acyclic(edges),
            Self::Mutual => {
                let mut sorted = edges.clone();
                sorted.sort_unstable();
                edges.iter().all(|&(u, v)| sorted.binary_search(&(v, u)).is_ok())
            }
            Self::NoLoops => edges.iter().all(|(u, v)| u != v),
        }
    }
}
