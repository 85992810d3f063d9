//! Names of which one never exceeds the other: `l <= r`, `k <= n`, `i <= |s|`.

use super::{Evidence, Graph, MANY_VALUES};
use crate::spec::infer::layout::Id;
use crate::spec::infer::variable::{Kind, Variable};

/// If values may be row numbers, a case needs as many rows as its largest value. So many are bearable.
const MAX_UNTESTED_ROWS: i128 = 30;

#[derive(Clone, Copy)]
pub struct Order {
    pub low: Id,
    pub high: Id,
    pub relation: Relation,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
}

impl Relation {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Equal => "=",
        }
    }
}

pub fn find(variables: &[Variable], graphs: &[Graph]) -> Vec<Order> {
    let is_comparable = |variable: &&Variable| {
        matches!(variable.kind, Kind::Integer | Kind::Word)
            && !variable.counts_blocks
            && !variable.is_permutation()
            && !graphs.iter().any(|graph| graph.ends.contains(&variable.id))
    };
    let comparable = || variables.iter().filter(is_comparable);
    let mut orders = Vec::new();
    for low in comparable() {
        let mut highs: Vec<Order> = comparable().filter_map(|high| compare(low, high)).collect();
        if low.is_element() {
            keep_tightest_sizes(low, &mut highs, variables);
        }
        orders.extend(highs);
    }
    without_consequences(&orders)
}

fn compare(low: &Variable, high: &Variable) -> Option<Order> {
    if low.id == high.id {
        return None;
    }
    let comparison = Comparison::new(low, high)?;
    let order = |relation, evidence| Some(Order { low: low.id, high: high.id, relation, evidence });
    let are_words = low.kind == Kind::Word && high.kind == Kind::Word;
    // If `10 10` always comes before ten rows, either may count them, so they go down together.
    let may_count = low.is_size() != high.is_size()
        && low.is_in_step(high)
        && low.max > 1
        && comparison.count >= MANY_VALUES;
    if comparison.max_gap == 0 && (!low.is_constant() || are_words || may_count) {
        let evidence = Evidence::strong_if(comparison.count >= 3 || are_words);
        return order(Relation::Equal, evidence).filter(|_| low.id > high.id);
    }
    // Equal constants get one order, not two, and a 0 or a 1 has nowhere to go.
    let is_reverse = comparison.max_gap == 0 && low.id > high.id && !high.is_size();
    if is_reverse || low.is_constant() && low.max <= 1 && high.min >= 1 {
        return None;
    }
    // An index from 0 is below its size, even if the few that were seen do not show it.
    let is_strict = comparison.min_gap > 0 && (comparison.count >= MANY_VALUES || low.min == 0);
    let is_near = comparison.min_gap == 1 || low.id + 1 == high.id || low.min == 0;
    let is_near = is_near && !(low.is_size() && low.is_steady() && comparison.min_gap > 1);
    order(
        if is_strict && is_near { Relation::Less } else { Relation::AtMost },
        comparison.evidence()?,
    )
}

/// Two names of which the first never exceeds the second.
struct Comparison<'v, 'a> {
    low: &'v Variable<'a>,
    high: &'v Variable<'a>,
    count: usize,
    min_gap: i128,
    max_gap: i128,
}

impl<'v, 'a> Comparison<'v, 'a> {
    fn new(low: &'v Variable<'a>, high: &'v Variable<'a>) -> Option<Self> {
        let mut comparison = Self { low, high, count: 0, min_gap: i128::MAX, max_gap: 0 };
        for (x, y) in low.pairs(high) {
            (x <= y).then_some(())?;
            comparison.count += 1;
            comparison.min_gap = comparison.min_gap.min(y - x);
            comparison.max_gap = comparison.max_gap.max(y - x);
        }
        (comparison.count > 0).then_some(comparison)
    }

    /// `None` if the order is better explained by the ranges of the two.
    fn evidence(&self) -> Option<Evidence> {
        let (low, high) = (self.low, self.high);
        let is_many = self.count >= MANY_VALUES;
        let ranges_overlap = low.max > high.min;
        let is_same_scale = 4 * (low.max + 1) >= high.max && low.max > 0;
        if low.kind == Kind::Word && high.kind == Kind::Word {
            return Some(Evidence::strong_if(is_many && ranges_overlap));
        }
        let are_fixed_sizes = [low, high].iter().all(|n| n.least_size.is_some() && n.is_steady());
        if are_fixed_sizes && low.is_in_step(high) && low.id > high.id && self.min_gap > 0 {
            return Some(Evidence::Untested);
        }
        if low.is_size() || !low.is_element() && high.is_element() {
            let is_near = self.min_gap <= 1 || low.is_in_step(high) && is_same_scale;
            let reaches_limit = high.is_constant() && !low.is_constant() && self.min_gap == 0;
            let evidence = Evidence::strong_if(ranges_overlap);
            return (is_many && (ranges_overlap && is_near || reaches_limit && high.is_value()))
                .then_some(evidence);
        }
        if low.is_in_step(high) {
            let is_range = high.id == low.id + 1 && self.count >= 5;
            let is_part = high.is_size() && high.id + 1 == low.id && self.count >= 2;
            let is_strong = is_same_scale && ranges_overlap && (is_many || is_range || is_part);
            let is_kept = is_same_scale || high.is_size() || !low.is_element();
            return is_kept.then_some(Evidence::strong_if(is_strong));
        }
        if !low.is_element() {
            return (high.is_size() || is_same_scale)
                .then_some(Evidence::strong_if(is_many && ranges_overlap));
        }
        if low.min < 0 && !low.has_sentinel() || is_many && !ranges_overlap && !high.is_constant() {
            return None;
        }
        // Would so many values drawn from up to `high` stay as far below it as these did?
        let reach = (low.max + 1) as f64 / high.max.max(1) as f64;
        let could_fill_range =
            reach >= 0.9 || is_same_scale && reach.powf(self.count as f64) > 0.001;
        if !(could_fill_range || is_same_scale && (ranges_overlap || !low.is_list())) {
            return None;
        }
        // `t` lines of numbers up to 100, where `t` is always 100.
        let counts_rows = low.site.rows.is_some_and(|rows| rows.uses(high.id));
        if !ranges_overlap && counts_rows {
            let is_few = high.max <= MAX_UNTESTED_ROWS;
            return Some(if is_few { Evidence::Untested } else { Evidence::Incidental });
        }
        let is_index = !low.is_list() && !counts_rows && self.count >= 4;
        Some(Evidence::strong_if(
            self.min_gap <= 1 && (is_index || low.groups().len() >= MANY_VALUES),
        ))
    }
}

/// An index belongs to one size. Others that it stays below would only keep those from shrinking.
fn keep_tightest_sizes(low: &Variable, orders: &mut Vec<Order>, variables: &[Variable]) {
    let is_outer = |id: Id| !variables[id].is_element() && !low.is_in_step(&variables[id]);
    let counts_rows = |id: Id| low.site.rows.is_some_and(|rows| rows.uses(id));
    let outer: Vec<Id> = orders.iter().map(|order| order.high).filter(|&id| is_outer(id)).collect();
    let is_tighter = |a: Id, b: Id| {
        let comparison = Comparison::new(&variables[a], &variables[b]).filter(|_| a != b);
        comparison.is_some_and(|c| !counts_rows(a) && (c.max_gap > 0 || counts_rows(b)))
    };
    orders.retain(|order| {
        !is_outer(order.high) || !outer.iter().any(|&id| is_tighter(id, order.high))
    });
}

/// Drops `l <= n` where `l <= r` and `r <= n` say as much.
fn without_consequences(orders: &[Order]) -> Vec<Order> {
    let mut kept = orders.to_vec();
    for index in (0..kept.len()).rev() {
        let order = kept[index];
        let follows = |first: &Order| {
            kept.iter().filter(|second| second.low == first.high && second.high == order.high).any(
                |second| {
                    let relations = [first.relation, second.relation];
                    let is_as_tight = match order.relation {
                        Relation::Less => relations.contains(&Relation::Less),
                        Relation::AtMost => true,
                        Relation::Equal => relations == [Relation::Equal; 2],
                    };
                    is_as_tight && first.evidence.min(second.evidence) >= order.evidence
                },
            )
        };
        if kept.iter().filter(|first| first.low == order.low).any(follows) {
            kept.remove(index);
        }
    }
    kept
}
