//! Rules on single integers and on neighbours: sets, remainders, `x != y`, `k <= n*m`.

use std::collections::BTreeSet;

use super::{Evidence, MANY_VALUES, Order, Rule, Structure};
use crate::spec::divisors::gcd;
use crate::spec::infer::layout::{Form, Formula};
use crate::spec::infer::variable::{Kind, Variable};

pub fn rules(variable: &Variable, all: &[Variable], structure: &Structure) -> Vec<Rule> {
    if variable.kind != Kind::Integer || variable.numbers.is_empty() || variable.is_permutation() {
        return Vec::new();
    }
    let shape = set(variable).or_else(|| remainder(variable)).or_else(|| nonzero(variable));
    let next = all.get(variable.id + 1).filter(|next| {
        variable.is_value()
            && next.is_value()
            && variable.is_in_step(next)
            && structure.graph_of(next).is_none()
    });
    let inequality = next.and_then(|next| inequality(variable, next, structure));
    let sum = next.and_then(|next| sum_of_two(variable, next, all));
    let third = next.and(all.get(variable.id + 2)).filter(|third| {
        third.is_value() && variable.is_in_step(third) && structure.graph_of(third).is_none()
    });
    let far_sum = third.and_then(|third| sum_of_two(variable, third, all));
    let points = distinct_points(variable, all, structure);
    let rules = [shape, formula_bound(variable, all), within_range(variable, all), inequality];
    rules.into_iter().chain([sum, far_sum, points]).flatten().collect()
}

/// `x1 y1 x2 y2`, where the two points differ.
fn distinct_points(x1: &Variable, all: &[Variable], structure: &Structure) -> Option<Rule> {
    let [_, y1, x2, y2] = all[x1.id..].first_chunk()?;
    let is_coordinate = |c: &&Variable| c.is_value() && c.is_in_step(x1) && !c.is_constant();
    let is_alike = |a: &Variable, b: &Variable| a.max.min(b.max) * 2 >= a.max.max(b.max);
    let is_inner =
        |order: &Order| [order.low, order.high].iter().all(|id| (x1.id..=y2.id).contains(id));
    let holds = [x1, y1, x2, y2].iter().all(is_coordinate)
        && x1.numbers.len() >= MANY_VALUES
        && !structure.orders.iter().any(is_inner)
        && is_alike(x1, x2)
        && is_alike(y1, y2)
        && x1.pairs(x2).zip(y1.pairs(y2)).all(|((x1, x2), (y1, y2))| (x1, y1) != (x2, y2));
    let text = format!("{} != {} or {} != {}", x1.name, x2.name, y1.name, y2.name);
    holds.then(|| Rule::new(text, false))
}

fn set(variable: &Variable) -> Option<Rule> {
    let size = variable.few_tokens().filter(|_| variable.is_value())?.len();
    let values: BTreeSet<_> = variable.numbers.iter().collect();
    let missing = variable.max - variable.min + 1 - size as i128;
    // Of many indices, a rare one may be missing by chance.
    let has_gaps = missing > if size > 3 { size as i128 / 3 } else { 0 };
    let values: Vec<_> = values.iter().map(ToString::to_string).collect();
    let text = format!("{} in {{{}}}", variable.name, values.join(", "));
    (has_gaps && variable.numbers.len() >= 10 * size).then(|| Rule::new(text, true))
}

fn remainder(variable: &Variable) -> Option<Rule> {
    let offsets = variable.numbers.iter().map(|number| number.abs_diff(variable.min));
    let modulus = i128::try_from(offsets.fold(0, gcd)).ok()?;
    let remainder = variable.min.checked_rem_euclid(modulus)?;
    // A generator that picks a size from 10, 100 and 1000 does not mean that 9 divides n-1.
    let is_meant =
        modulus == 2 || modulus > 2 && remainder == 0 && (modulus < 5 || variable.is_value());
    let is_varied = variable.max - variable.min > modulus;
    let text = format!("{} % {modulus} = {remainder}", variable.name);
    let is_strong = is_varied && (modulus == 2 || variable.numbers.len() >= 5 * MANY_VALUES);
    (is_meant && variable.numbers.len() >= 10).then(|| Rule::new(text, is_strong))
}

/// Where the range is so wide that no 0 was to be expected, 0 is taken to be allowed.
fn nonzero(variable: &Variable) -> Option<Rule> {
    let expected_zeros = variable.numbers.len() as i128 / (variable.max - variable.min + 1);
    let is_skipped = variable.min < 0 && variable.max > 0 && !variable.numbers.contains(&0);
    let evidence = match expected_zeros {
        0 if !variable.has_sentinel() => Evidence::Incidental,
        zeros => Evidence::strong_if(zeros >= 5),
    };
    is_skipped.then(|| Rule { text: format!("{} != 0", variable.name), evidence })
}

fn inequality(x: &Variable, y: &Variable, structure: &Structure) -> Option<Rule> {
    let is_ordered = structure.orders.iter().any(|order| {
        [order.low, order.high] == [x.id, y.id] || [order.low, order.high] == [y.id, x.id]
    });
    let is_same_scale = x.max.min(y.max) * 2 >= x.max.max(y.max);
    let is_strong = x.numbers.len() as i128 >= 5 * (x.max - x.min + 1).max(4);
    let holds = !is_ordered && is_same_scale && x.pairs(y).all(|(x, y)| x != y);
    holds.then(|| Rule::new(format!("{} != {}", x.name, y.name), is_strong))
}

/// `x + y <= n`, as for an offset and a length, or for two parts of a whole.
fn sum_of_two(x: &Variable, y: &Variable, all: &[Variable]) -> Option<Rule> {
    if x.numbers.len() < MANY_VALUES || x.is_constant() || y.is_constant() || x.min.min(y.min) < 0 {
        return None;
    }
    let mut limits =
        all[..x.id].iter().filter(|n| matches!(n.kind, Kind::Integer | Kind::Word) && x.sees(n));
    limits.find_map(|n| {
        let excesses = x.pairs(n).zip(&y.numbers).map(|((x, n), y)| x + y - n);
        let suffix = match excesses.max()? {
            0 => "",
            1 => "+1",
            _ => return None,
        };
        let is_implied = x.max + y.max <= n.min + 1;
        let text = format!("{} + {} <= {}{suffix}", x.name, y.name, n.term());
        (!is_implied && !n.counts_blocks && n.numbers.len() >= MANY_VALUES)
            .then(|| Rule::new(text, true))
    })
}

/// `k <= r-l+1`, as for the k-th value of a range.
fn within_range(k: &Variable, all: &[Variable]) -> Option<Rule> {
    let [l, r] = all[..k.id].last_chunk()?;
    let is_row = [l, r, k].iter().all(|column| column.is_value() && column.is_in_step(k));
    (is_row && k.numbers.len() >= MANY_VALUES && !k.is_constant()).then_some(())?;
    let excess = l.pairs(r).zip(&k.numbers).map(|((l, r), k)| k - (r - l)).max()?;
    let offset = if excess == 0 { String::new() } else { format!("{excess:+}") };
    let text = format!("{} <= {}-{}{offset}", k.name, r.name, l.name);
    (excess.abs() <= 1 && k.min >= 0).then(|| Rule::new(text, true))
}

/// The tightest of `n/2`, `2*n`, `n*m` and the like that the values come close to.
fn formula_bound(variable: &Variable, all: &[Variable]) -> Option<Rule> {
    let is_name = |n: &&Variable| {
        n.kind == Kind::Integer && variable.sees(n) && !n.counts_blocks && !n.is_element()
    };
    let names: Vec<_> = all[..variable.id].iter().filter(is_name).collect();
    let mut formulas = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let unary = [
            Form::Half,
            Form::PlusOne,
            Form::Double,
            Form::Square,
            Form::Pairs,
            Form::Triangle,
            Form::PowerOfTwo,
        ];
        let products = names[index + 1..].iter().map(|other| Form::Times(other.id));
        formulas.extend(products.chain(unary).map(|form| Formula { name: name.id, form }));
    }
    let is_below =
        |formula: &Formula| formula.names().any(|n| variable.pairs(&all[n]).all(|(x, n)| x <= n));
    let slack = |formula: Formula| {
        let (mut total, mut least, mut is_near) = (0, i128::MAX, false);
        for (position, value) in variable.values() {
            let limit =
                variable.evaluate(formula, position, all).filter(|&limit| value <= limit)?;
            total += limit - value;
            least = least.min(limit);
            is_near |= value > 4 && 10 * value >= 9 * limit;
        }
        let is_fixed = formula.names().all(|name| all[name].is_constant());
        let is_meant =
            variable.max > least || is_fixed && variable.is_value() && !variable.is_list();
        (is_near && is_meant).then_some((total, formula, !is_fixed))
    };
    formulas.retain(|formula| formula.form == Form::Half || !is_below(formula));
    let (_, formula, is_strong) =
        formulas.into_iter().filter_map(slack).min_by_key(|(total, ..)| *total)?;
    let text = format!("{} <= {}", variable.name, formula.text(|id| all[id].name.clone()));
    let evidence = match formula.form {
        _ if is_strong => Evidence::Strong,
        Form::Times(_) if !variable.is_constant() => Evidence::Untested,
        _ => Evidence::Incidental,
    };
    names.iter().all(|name| name.numbers.len() >= MANY_VALUES).then_some(Rule { text, evidence })
}
