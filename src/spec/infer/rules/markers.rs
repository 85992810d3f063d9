//! Where a list has its 0 or -1: a root has no parent, and a leading coefficient is not 0.

use super::{MANY_VALUES, Rule};
use crate::spec::infer::layout::Count;
use crate::spec::infer::variable::Variable;

/// A rule is believed if chance would have broken it so many times.
const MIN_EXPECTED_BREAKS: f64 = 4.0;

pub fn rules(variable: &Variable, all: &[Variable]) -> Vec<Rule> {
    let is_plain_list = variable.is_value() && variable.is_element() && !variable.site.is_in_either;
    let is_varied = !variable.is_constant() && !variable.is_permutation();
    if !is_plain_list || !is_varied || variable.groups().len() < MANY_VALUES {
        return Vec::new();
    }
    count(variable).into_iter().chain(nonzero_ends(variable, all)).collect()
}

fn share(variable: &Variable, value: i128) -> f64 {
    variable.numbers.iter().filter(|&&x| x == value).count() as f64 / variable.numbers.len() as f64
}

/// The least value occurs equally often in every list, or at least once.
fn count(variable: &Variable) -> Option<Rule> {
    let marker = Some(variable.min).filter(|min| matches!(min, -1 | 0))?;
    let groups = || variable.number_groups().map(|(_, group)| group);
    let counts = || groups().map(|group| group.iter().filter(|&&x| x == marker).count());
    let miss = 1.0 - share(variable, marker);
    let expected_without: f64 = groups().map(|group| miss.powf(group.len() as f64)).sum();
    let condition = match (counts().min()?, counts().max()?) {
        (least @ 1..=2, greatest) if least == greatest => format!("= {least}"),
        (1.., _) if expected_without >= MIN_EXPECTED_BREAKS => ">= 1".to_owned(),
        _ => return None,
    };
    Some(Rule::new(format!("count({}, {marker}) {condition}", variable.name), true))
}

/// The first or the last value is never 0, although the others often are.
fn nonzero_ends(variable: &Variable, all: &[Variable]) -> Vec<Rule> {
    let length = variable.site.length.and_then(Count::formula).filter(|_| !variable.is_matrix);
    let Some(length) = length else { return Vec::new() };
    let lists = || variable.number_groups().map(|(_, list)| list).filter(|list| !list.is_empty());
    let is_telling = share(variable, 0) * lists().count() as f64 >= MIN_EXPECTED_BREAKS;
    let ends = [
        ("1".to_owned(), lists().all(|list| list[0] != 0)),
        (length.text(|id| all[id].name.clone()), lists().all(|list| list.last() != Some(&0))),
    ];
    let holding = ends.into_iter().filter(|&(_, holds)| holds && is_telling);
    holding.map(|(index, _)| Rule::new(format!("{}[{index}] != 0", variable.name), true)).collect()
}
