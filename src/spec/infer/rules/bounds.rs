//! The least and the greatest value of each name, written as chains.

use super::orders::Relation;
use super::{Evidence, Graph, MANY_VALUES, Order, Structure};
use crate::spec::infer::layout::{Count, MAX_FIXED_COUNT};
use crate::spec::infer::variable::{Kind, Variable};

/// A generator that starts from 2, 3 or 4 does so because the problem does. One that starts from 5
/// or 1,000 just wants cases that are not trivial.
const MAX_DELIBERATE_LEAST: i128 = 4;
/// A size that is always this small is as likely the problem's least, and is easy to read anyway.
const MAX_KEPT_SIZE: i128 = 3;

/// Many problems demand 2 items, some demand 3, and very few demand more.
const CAREFUL_SIZE: i128 = 3;

/// How far below the samples a spec may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bounds {
    /// Only what the generator could have printed.
    Seen,
    /// `Likely`, but short of the cases that problems often forbid, unless the samples have them.
    Careful,
    /// Sizes and values go down to 1, unless the samples suggest that the problem forbids it.
    Likely,
    /// Down to 0. From here on, a validator must tell which cases are valid.
    Wide,
    /// Down to 0, and without any rule.
    LayoutOnly,
}

impl Bounds {
    pub const ALL: [Self; 5] =
        [Self::Seen, Self::Careful, Self::Likely, Self::Wide, Self::LayoutOnly];

    /// How much evidence a rule needs. `None` if no rule is kept.
    pub(in crate::spec::infer) fn least_evidence(self) -> Option<Evidence> {
        match self {
            Self::Seen => Some(Evidence::Incidental),
            Self::Careful => Some(Evidence::Untested),
            Self::Likely | Self::Wide => Some(Evidence::Weak),
            Self::LayoutOnly => None,
        }
    }

    /// The bounds of every name, and the orders between names, given the evidence that they need.
    pub(in crate::spec::infer) fn chains(
        self,
        variables: &[Variable],
        structure: &Structure,
        least: Option<Evidence>,
    ) -> Vec<String> {
        let is_enough = |evidence| least.is_some_and(|least| evidence >= least);
        let orders =
            structure.orders.iter().filter(|order| is_enough(order.evidence)).copied().collect();
        let mut writer = Writer {
            bounds: self,
            variables,
            structure,
            orders,
            has_lower_bound: vec![false; variables.len()],
        };
        let is_draft = least == Some(Evidence::Strong);
        let mut chains = Vec::new();
        for variable in variables {
            match (&variable.kind, structure.graph_of(variable).filter(|_| least.is_some())) {
                (Kind::Token | Kind::String(_), _) => {}
                (Kind::Decimal(_), _) => chains.push(decimal_chain(variable, self)),
                (_, Some(graph)) if graph.ends[0] == variable.id => {
                    chains.push(graph_chain(graph, variables, !is_draft));
                }
                (_, Some(_)) => {}
                _ if variable.is_permutation() && least.is_some() && !is_draft => {
                    chains.extend((variable.min == 0).then(|| format!("0 <= {}", variable.name)));
                }
                _ if writer.has_lower_bound[variable.id] => {}
                _ => chains.extend(writer.chain(variable)),
            }
        }
        let comparison = |order: &Order| {
            let (low, high) = (variables[order.low].term(), variables[order.high].term());
            format!("{low} {} {high}", order.relation.symbol())
        };
        chains.extend(writer.orders.iter().map(comparison));
        chains
    }

    fn is_wide(self) -> bool {
        matches!(self, Self::Wide | Self::LayoutOnly)
    }

    /// `orders` are those that name the variable.
    fn lowest(self, variable: &Variable, orders: &[&Order]) -> i128 {
        let is_steady = variable.is_steady();
        let is_fixed = match variable.kind {
            Kind::Word => {
                variable.is_constant() && variable.is_element() && variable.numbers.len() >= 3
            }
            _ if variable.is_size() => {
                is_steady && variable.max <= MAX_KEPT_SIZE && !variable.counts_blocks
            }
            _ => is_steady && orders.is_empty(),
        };
        // A constant such as `k` must follow `n` down, but many problems demand that it is 2 or more.
        let is_parameter = is_steady
            && variable.is_value()
            && orders.iter().all(|order| order.relation != Relation::Equal);
        let natural = variable.least_size.unwrap_or(1);
        match self {
            _ if self.is_wide() && variable.kind == Kind::Word => 1,
            _ if self.is_wide() => variable.min.min(natural - 1),
            _ if is_fixed => variable.min,
            _ if is_parameter => self.extend_down(&variable.numbers, 2),
            _ => self.extend_down(&variable.numbers, natural),
        }
    }

    fn extend_down(self, numbers: &[i128], natural: i128) -> i128 {
        let (Some(&min), Some(&max)) = (numbers.iter().min(), numbers.iter().max()) else {
            return natural;
        };
        if min <= natural {
            return min;
        }
        // The chance that so many uniform draws from `natural` up all miss what lies below `min`.
        let chance =
            ((max - min + 1) as f64 / (max - natural + 1) as f64).powf(numbers.len() as f64);
        let is_deliberate =
            min <= MAX_DELIBERATE_LEAST && min < max && numbers.len() >= MANY_VALUES;
        // Stopping at 2 by mistake costs little, so that takes less evidence.
        let is_chance = min < max && chance > if is_deliberate { 0.5 } else { 0.001 };
        if is_chance || self != Self::Seen && !is_deliberate { natural } else { min }
    }
}

/// The least that nearly every problem allows of a name, given its part in the input.
fn careful_least(variable: &Variable, orders: &[&Order], all: &[Variable]) -> i128 {
    let uses_it = |count: Option<Count>| count.is_some_and(|count| count.uses(variable.id));
    let is_length = |other: &Variable| {
        uses_it(other.site.length) || uses_it(other.string_length().map(Count::Formula))
    };
    let is_side =
        |other: &Variable| other.is_matrix && (is_length(other) || uses_it(other.site.rows));
    let is_first = all[..variable.id].iter().all(|other| !other.is_size() || other.counts_blocks);
    let is_single = !variable.is_element() && variable.numbers.len() >= MANY_VALUES;
    // Such as a number of vertices, which counts nothing that is printed.
    let bounds_items = orders.iter().any(|o| o.high == variable.id && all[o.low].is_element());
    match variable.is_size() {
        _ if variable.may_count_otherwise => variable.min,
        // An input that is one list may nearly always have a single value.
        true if matches!(all, [_, list] if list.is_list() && !list.is_matrix) => i128::MIN,
        false if is_single && variable.is_constant() && bounds_items => CAREFUL_SIZE,
        false if is_single => 2,
        true if is_single && variable.is_constant() && !variable.counts_blocks => {
            match is_first || all.iter().any(is_side) {
                true => CAREFUL_SIZE,
                false => 1 + i128::from(all.iter().any(is_length)),
            }
        }
        _ => i128::MIN,
    }
}

/// The range for a count that is not printed, such as `1..50`.
pub fn unprinted_range(counts: impl Iterator<Item = usize>, bounds: Bounds) -> String {
    let counts: Vec<i128> = counts.map(|count| count as i128).collect();
    let max = counts.iter().copied().max().unwrap_or(0).max(1);
    let is_fixed =
        counts.len() > 2 && max <= MAX_FIXED_COUNT as i128 && counts.iter().all(|&c| c == max);
    let min = match bounds {
        _ if bounds.is_wide() => counts.iter().copied().fold(1, i128::min),
        _ if is_fixed => max,
        _ => bounds.extend_down(&counts, 1),
    };
    format!("{min}..{max}")
}

struct Writer<'v, 'a> {
    bounds: Bounds,
    variables: &'v [Variable<'a>],
    structure: &'v Structure,
    /// The orders that no chain has used yet.
    orders: Vec<Order>,
    has_lower_bound: Vec<bool>,
}

impl Writer<'_, '_> {
    /// A chain such as `1 <= l <= r <= n`, and an upper bound if the chain's is far too high.
    fn chain(&mut self, first: &Variable) -> Vec<String> {
        let lowest = self.lowest(first);
        let (mut text, mut last, mut floor) =
            (format!("{} <= {}", number(lowest), first.term()), first, lowest);
        while let Some(index) = self.next_order(last) {
            let order = self.orders.remove(index);
            let high = &self.variables[order.high];
            text += &format!(" {} {}", order.relation.symbol(), high.term());
            floor += i128::from(order.relation == Relation::Less);
            if high.id < first.id || high.is_size() || !high.is_in_step(first) {
                let is_far_below = last.numbers.len() >= MANY_VALUES && 2 * last.max < high.max;
                let limit =
                    is_far_below.then(|| format!("{} <= {}", last.term(), number(last.max)));
                return [text].into_iter().chain(limit).collect();
            }
            if self.lowest(high) > floor {
                return vec![text];
            }
            self.has_lower_bound[high.id] = true;
            last = high;
        }
        let highest = match last.max {
            ..0 if self.bounds != Bounds::Seen => -1,
            max => max.max(lowest),
        };
        if last.id == first.id && lowest == highest {
            return vec![format!("{} = {}", first.term(), number(lowest))];
        }
        vec![format!("{text} <= {}", number(highest))]
    }

    fn lowest(&self, variable: &Variable) -> i128 {
        let names_it = |order: &&Order| [order.low, order.high].contains(&variable.id);
        let orders: Vec<_> = self.structure.orders.iter().filter(names_it).collect();
        let lowest = self.bounds.lowest(variable, &orders);
        match self.bounds {
            Bounds::Careful => {
                lowest.max(careful_least(variable, &orders, self.variables).min(variable.min))
            }
            _ => lowest,
        }
    }

    /// A size keeps a constant upper bound, so that no two names are bounded only by each other.
    fn next_order(&self, low: &Variable) -> Option<usize> {
        let continues = |order: &Order| {
            let high = &self.variables[order.high];
            order.low == low.id
                && order.relation != Relation::Equal
                && (low.sees(high) || low.is_in_step(high))
        };
        let candidates = (0..self.orders.len()).filter(|&index| continues(&self.orders[index]));
        candidates
            .filter(|_| !low.is_size())
            .max_by_key(|&index| self.orders[index].high == low.id + 1)
    }
}

fn graph_chain(graph: &Graph, variables: &[Variable], trusts_order: bool) -> String {
    let names = |ends: [usize; 2]| ends.map(|end| variables[end].name.as_str());
    let trusts_order = trusts_order || variables[graph.ends[0]].numbers.len() >= MANY_VALUES;
    let ends = match graph.ordered_ends(variables).filter(|_| trusts_order) {
        Some(ordered) => names(ordered).join(" < "),
        None => names(graph.ends).join(", "),
    };
    let last = if graph.first == 0 { "-1" } else { "" };
    format!("{} <= {ends} <= {}{last}", graph.first, variables[graph.vertices].name)
}

fn decimal_chain(variable: &Variable, bounds: Bounds) -> String {
    let tokens = || variable.column.tokens.iter().zip(&variable.numbers);
    let has_fraction =
        |token: &str| token.split_once('.').is_some_and(|(_, f)| f.bytes().any(|d| d != b'0'));
    let ceiling =
        tokens().map(|(t, whole)| whole + i128::from(!t.starts_with('-') && has_fraction(t))).max();
    let floor =
        tokens().map(|(t, whole)| whole - i128::from(t.starts_with('-') && has_fraction(t))).min();
    let has_zero = tokens().any(|(token, &whole)| whole == 0 && !has_fraction(token));
    let lower = match floor.unwrap_or(0) {
        0.. if bounds.is_wide() => "0 <=".to_owned(),
        0 if !has_zero => "0 <".to_owned(),
        floor if floor <= 0 => format!("{} <=", number(floor)),
        _ => format!("{} <=", number(bounds.extend_down(&variable.numbers, 1))),
    };
    format!("{lower} {} <= {}", variable.name, number(ceiling.unwrap_or(0)))
}

/// Round numbers are written as a statement would: `2*10^5`.
fn number(value: i128) -> String {
    let text = value.to_string();
    let leading = text.trim_end_matches('0');
    match (leading, text.len() - leading.len()) {
        ("1" | "-1", zeros @ 4..) => format!("{leading}0^{zeros}"),
        (_, zeros @ 5..) if value.abs() < 10_i128.pow(zeros as u32 + 1) => {
            format!("{leading}*10^{zeros}")
        }
        _ => text,
    }
}
