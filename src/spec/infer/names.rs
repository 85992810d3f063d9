//! Names as a statement would have them: `t`, `n`, `m`, `q`, `a`, `u v`, `l r`, `s`, `g`.

use super::layout::{Count, Form};
use super::rules::Structure;
use super::variable::{Kind, Variable};

/// Names that say what something is are handed out before the others can take them.
pub fn assign(variables: &mut [Variable], structure: &Structure) {
    for choose in [by_role, by_type] {
        for id in 0..variables.len() {
            if variables[id].name.is_empty()
                && let Some(choices) = choose(&variables[id], variables, structure)
            {
                let numbered = (2..).map(|number| format!("{}{number}", choices[0]));
                let mut names = choices.iter().map(|&name| name.to_owned()).chain(numbered);
                let is_free = |name: &String| variables.iter().all(|other| other.name != *name);
                variables[id].name = names.find(is_free).unwrap_or_default();
            }
        }
    }
}

type Choices = Option<&'static [&'static str]>;

fn by_role(variable: &Variable, all: &[Variable], structure: &Structure) -> Choices {
    let id = variable.id;
    let counts = |count: Option<Count>| count.is_some_and(|count| count.uses(id));
    let is_range = |l: usize, r: usize| {
        let is_ordered = |low, high: Option<usize>| {
            structure
                .orders
                .iter()
                .any(|order| order.low == low && high.is_none_or(|high| order.high == high))
        };
        is_ordered(l, Some(r))
            && all[l].is_value()
            && all[r].is_value()
            && all[l].is_in_step(&all[r])
            && (all[l].is_element() || is_ordered(r, None))
    };
    let is_query = |row: &&Variable| row.site.is_in_either || is_range(row.id, row.id + 1);
    let is_grid = |grid: &&Variable| {
        grid.is_matrix
            && grid
                .string_length()
                .is_some_and(|width| grid.site.rows != Some(Count::Formula(width)))
    };
    let is_parents =
        variable.site.length.and_then(Count::formula).is_some_and(|f| f.form == Form::MinusOne)
            && variable
                .number_groups()
                .all(|(_, group)| group.iter().zip(1..).all(|(&p, index)| p <= index));
    Some(
        if variable.counts_blocks
            && variable.site.scope.is_empty()
            && variable.site.is_alone_in_line
        {
            &["t"]
        } else if let Some(graph) = structure.graph_of(variable) {
            if graph.ends[0] == id { &["u"] } else { &["v"] }
        } else if structure.graphs.iter().any(|graph| graph.vertices == id) {
            &["n", "k"]
        } else if structure.graphs.iter().any(|graph| counts(all[graph.ends[0]].site.rows)) {
            &["m", "q"]
        } else if is_range(id, id + 1) {
            &["l"]
        } else if id > 0 && is_range(id - 1, id) {
            &["r"]
        } else if id > 0 && all.iter().filter(is_query).any(|row| counts(row.site.rows)) {
            &["q", "m"]
        } else if all.iter().filter(is_grid).any(|grid| counts(grid.site.rows)) {
            &["h"]
        } else if all
            .iter()
            .filter(is_grid)
            .any(|grid| counts(grid.string_length().map(Count::Formula)))
        {
            &["w"]
        } else if variable.is_permutation() || is_parents && variable.is_value() {
            &["p"]
        } else {
            return None;
        },
    )
}

fn by_type(variable: &Variable, all: &[Variable], structure: &Structure) -> Choices {
    let previous = variable.id.checked_sub(1).map(|id| &all[id]).filter(|p| p.is_in_step(variable));
    Some(match variable.kind {
        Kind::String(_) if variable.is_matrix => &["g"],
        Kind::String(_) | Kind::Word => &["s", "t", "w"],
        Kind::Token if variable.site.is_alone_in_line => &["s", "t", "w"],
        Kind::Token => &["op", "c"],
        _ if variable.is_list() => &["a", "b", "c", "d"],
        _ if variable.is_size() && variable.is_element() => &["k", "m"],
        _ if variable.is_size() => &["n", "m", "q", "k"],
        _ if previous.is_some_and(|end| structure.graph_of(end).is_some()) => &["w", "c"],
        _ if variable.is_element() && variable.site.is_alone_in_line => &["a", "b", "x", "y"],
        _ if variable.is_element() => &["x", "y", "z", "c", "d", "e"],
        _ if all.iter().all(|other| !other.is_element())
            && variable.site.scope.is_empty()
            && !all.iter().any(Variable::is_size) =>
        {
            if all.len() == 1 {
                &["n"]
            } else {
                &["a", "b", "c", "d", "e", "f"]
            }
        }
        _ if all[..variable.id].iter().all(|other| other.counts_blocks)
            && !all.iter().any(|o| o.is_list()) =>
        {
            &["n", "k"]
        }
        _ => &["k", "x", "y", "z"],
    })
}
