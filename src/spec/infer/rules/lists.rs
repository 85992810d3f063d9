//! Rules on a list, or on a column of rows, as a whole.

use super::{MANY_VALUES, Rule};
use crate::spec::infer::layout::{Count, Form, Group};
use crate::spec::infer::variable::{Kind, Variable};

pub fn rules(variable: &Variable, all: &[Variable]) -> Vec<Rule> {
    if !variable.is_element() || variable.site.is_in_either || variable.numbers.is_empty() {
        return Vec::new();
    }
    let name = &variable.name;
    if variable.is_permutation() {
        // Small examples often hold just 1, 2, 3.
        let is_shuffled = variable.number_groups().any(|(_, group)| !group.is_sorted());
        let is_strong =
            is_shuffled && variable.numbers.len() >= 5 || variable.groups().len() >= MANY_VALUES;
        let permutation = Rule::new(format!("permutation({name})"), is_strong);
        return [permutation].into_iter().chain(index_rule(variable)).collect();
    }
    if !variable.is_value() {
        return distinct(variable).filter(|_| variable.kind == Kind::Word).into_iter().collect();
    }
    let order = order(variable);
    let is_strict = order.as_ref().is_some_and(|rule| !rule.text.starts_with("non"));
    let distinct =
        distinct(variable).or_else(|| distinct_pairs(variable, all)).filter(|_| !is_strict);
    let rules = [
        order,
        distinct,
        index_rule(variable).or_else(|| first_value(variable)),
        sum(variable, all),
    ];
    rules.into_iter().flatten().collect()
}

pub fn are_distinct<T: Ord>(values: &[T]) -> bool {
    let mut sorted: Vec<&T> = values.iter().collect();
    sorted.sort_unstable();
    sorted.array_windows().all(|[a, b]| a != b)
}

/// How many values follow another in their group.
fn successors(variable: &Variable) -> usize {
    variable.number_groups().map(|(_, group)| group.len().saturating_sub(1)).sum()
}

/// How many pairs of equal values chance would give.
fn expected_collisions(variable: &Variable, range: f64) -> f64 {
    let pairs = variable
        .number_groups()
        .map(|(_, group)| (group.len() as f64 - 1.0).max(0.0).powi(2) / 2.0);
    pairs.sum::<f64>() / range
}

fn range(variable: &Variable) -> f64 {
    (variable.max - variable.min + 1) as f64
}

fn order(variable: &Variable) -> Option<Rule> {
    type IsInOrder = fn(&i128, &i128) -> bool;
    let holds = |is_in_order: IsInOrder| {
        variable.number_groups().all(|(_, group)| group.is_sorted_by(is_in_order))
    };
    let orders: [(_, IsInOrder); 4] = [
        ("increasing", i128::lt),
        ("decreasing", i128::gt),
        ("nondecreasing", i128::le),
        ("nonincreasing", i128::ge),
    ];
    let (function, _) = orders.into_iter().find(|&(_, is_in_order)| holds(is_in_order))?;
    let successors = successors(variable);
    let text = format!("{function}({})", variable.name);
    (successors >= 4 && !variable.is_constant()).then(|| Rule::new(text, successors >= 10))
}

fn distinct(variable: &Variable) -> Option<Rule> {
    let holds =
        Group::split(variable.groups(), &variable.column.tokens).all(|(_, g)| are_distinct(g));
    let is_strong =
        variable.kind == Kind::Integer && expected_collisions(variable, range(variable)) >= 5.0;
    (holds && successors(variable) >= 2)
        .then(|| Rule::new(format!("distinct({})", variable.name), is_strong))
}

fn distinct_pairs(x: &Variable, all: &[Variable]) -> Option<Rule> {
    let y =
        all.get(x.id + 1).filter(|y| y.is_value() && x.is_in_step(y) && distinct(y).is_none())?;
    let holds = x
        .number_groups()
        .zip(y.number_groups())
        .all(|((_, xs), (_, ys))| are_distinct(&xs.iter().zip(ys).collect::<Vec<_>>()));
    let is_strong = expected_collisions(x, range(x) * range(y)) >= 5.0;
    let text = format!("distinct({}, {})", x.name, y.name);
    (holds && successors(x) >= 2).then(|| Rule::new(text, is_strong))
}

/// Parents come before their children, or nothing points at itself.
fn index_rule(variable: &Variable) -> Option<Rule> {
    let longest = variable.number_groups().map(|(_, group)| group.len()).max()? as i128;
    let is_index = (variable.min >= 0 || variable.has_sentinel())
        && (longest / 4).max(2) <= variable.max
        && variable.max <= longest + 1;
    if !is_index || variable.is_matrix || variable.numbers.len() < 4 {
        return None;
    }
    let offsets = || {
        variable
            .number_groups()
            .flat_map(|(_, group)| group.iter().zip(1..).map(|(x, index)| x - index))
    };
    let is_many = variable.numbers.len() >= MANY_VALUES;
    let (relation, offset) = match (offsets().min()?, offsets().max()?) {
        (least, greatest @ -1..=1) if least == greatest && is_many => ("=", greatest),
        _ if variable.is_permutation() && offsets().any(|offset| offset == 0) => return None,
        (_, greatest @ -2..=1) if variable.max > 2 || is_many => ("<=", greatest),
        (least @ 0..=1, _) if is_many => (">=", least),
        _ if is_many && offsets().all(|offset| offset != 0) => ("!=", 0),
        _ => return None,
    };
    let offset = if offset == 0 { String::new() } else { format!("{offset:+}") };
    let count = variable.site.length.or(variable.site.rows).and_then(Count::formula);
    let is_parents = relation == "<=" && count.is_some_and(|count| count.form == Form::MinusOne);
    let is_strong = is_parents || variable.groups().len() >= MANY_VALUES;
    Some(Rule::new(format!("{0} {relation} index({0}){offset}", variable.name), is_strong))
}

fn first_value(variable: &Variable) -> Option<Rule> {
    let mut firsts = variable.number_groups().map(|(_, group)| group.first());
    let first = firsts.next()??;
    let share =
        variable.numbers.iter().filter(|&x| x == first).count() * 100 / variable.numbers.len();
    let is_flat_list = variable.is_list() && !variable.is_matrix;
    let holds = variable.groups().len() >= MANY_VALUES && firsts.all(|other| other == Some(first));
    (is_flat_list && holds && share < 70)
        .then(|| Rule::new(format!("{}[1] = {first}", variable.name), true))
}

/// A total that is constant, or that a scalar gives or limits.
fn sum(variable: &Variable, all: &[Variable]) -> Option<Rule> {
    (!variable.is_constant()).then_some(())?;
    let sums: Vec<(usize, i128)> =
        variable.number_groups().map(|(position, group)| (position, group.iter().sum())).collect();
    let (least, greatest) =
        (sums.iter().map(|sum| sum.1).min()?, sums.iter().map(|sum| sum.1).max()?);
    let is_many = sums.len() >= MANY_VALUES;
    let rule = |relation: &str, other: &str| {
        Rule::new(format!("sum({}) {relation} {other}", variable.name), sums.len() >= 3)
    };
    let is_outer = |n: &&Variable| {
        n.kind == Kind::Integer
            && variable.sees(n)
            && !n.counts_blocks
            && !variable.is_in_step(n)
            && !(variable.is_matrix && n.site.scope == variable.site.scope)
    };
    let by_scalar = all.iter().filter(is_outer).find_map(|n| {
        let gap =
            |&(position, sum): &(usize, i128)| Some((variable.lookup(n, position)? - sum, sum));
        let gaps: Vec<(i128, i128)> = sums.iter().map(gap).collect::<Option<_>>()?;
        let is_near = is_many && gaps.iter().any(|(gap, sum)| 10 * gap.abs() <= *sum && *sum > 4);
        match (gaps.iter().min()?.0, gaps.iter().max()?.0) {
            (0, 0) if successors(variable) >= 2 => Some(rule("=", &n.name)),
            (0.., _) if is_near && variable.max > 1 => Some(rule("<=", &n.name)),
            (_, ..=0) if is_near && !n.is_size() && n.max > least => Some(rule(">=", &n.name)),
            _ => None,
        }
    });
    let is_constant = least == greatest && sums.len() >= 5 && successors(variable) >= 5;
    by_scalar.or_else(|| is_constant.then(|| rule("=", &least.to_string())))
}
