//! Which values a list, a column or a string holds, by itself and beside another name of its test.

use super::Invariant;
use crate::spec::infer::layout::{Column, Group, Id, Table};
use crate::spec::infer::rules::MANY_VALUES;
use crate::spec::infer::sample::integer;
use crate::spec::infer::variable::{Kind, Variable};

/// A relation is believed if chance would have broken it so many times.
const MIN_BREAKS: usize = 5;
/// Every two sources are compared.
const MAX_SOURCES: usize = 40;

/// The contents of a name in one test, sorted. The second part of an item is 0 except in a pair.
type Items = Vec<(i128, i128)>;

/// How to read the contents of a name in each test.
#[derive(Clone, Copy)]
struct Source {
    id: Id,
    extent: Extent,
    unit: Unit,
}

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Token,
    List,
    Rows,
}

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Number,
    Character,
    Word,
    /// With the next name, as in a point.
    Pair,
    /// A pair in either order.
    Edge,
}

/// A source, with what the samples give it.
struct Contents<'v> {
    source: Source,
    name: String,
    /// The blocks around each of its tests.
    scope: &'v [usize],
    tests: Vec<Items>,
}

#[derive(Clone, Copy)]
enum Relation {
    Rearranged,
    Subset,
    Disjoint,
    SameSum,
    SameMaximum,
    /// The second is the number of distinct items in the first.
    CountsKinds,
    /// The second is the size of an alphabet that starts at this letter.
    Alphabet(i128),
}

pub fn find(variables: &[Variable]) -> Vec<Invariant> {
    let all = variables.iter().flat_map(|variable| contents(variable, variables));
    let all: Vec<Contents> =
        all.filter(|c| c.tests.len() >= MANY_VALUES).take(MAX_SOURCES).collect();
    let mut invariants = Vec::new();
    for x in &all {
        invariants.extend(without_gaps(x, &variables[x.source.id]));
        for y in all.iter().filter(|y| y.scope == x.scope && !y.source.overlaps(x.source)) {
            invariants.extend(relations(x, y, variables).into_iter().map(|relation| {
                let description = relation.description(&x.name, &y.name);
                let (x, y) = (x.source, y.source);
                Invariant::new(description, move |table: &Table| {
                    let read = |source: Source| source.read(|id| table.columns.get(id));
                    read(x).iter().zip(&read(y)).all(|(x, y)| relation.holds(x, y))
                })
            }));
        }
    }
    invariants
}

fn contents<'v>(variable: &'v Variable, all: &[Variable]) -> Vec<Contents<'v>> {
    let (extent, depth) = match variable.is_element() {
        true if variable.is_list() && !variable.is_matrix => (Extent::List, 0),
        true => (Extent::Rows, 1 + usize::from(variable.site.is_in_either)),
        false => (Extent::Token, 0),
    };
    let is_column = |v: &&Variable| v.is_value() && !v.is_list() && v.is_in_step(variable);
    let next = all.get(variable.id + 1).filter(is_column).filter(|_| is_column(&variable));
    let units: &[Unit] = match variable.kind {
        Kind::Integer if next.is_some() => &[Unit::Number, Unit::Pair, Unit::Edge],
        Kind::Integer => &[Unit::Number],
        Kind::Word if variable.is_element() => &[Unit::Word],
        Kind::Word | Kind::String(_) => &[Unit::Character],
        Kind::Decimal(_) | Kind::Token => &[],
    };
    let scope = &variable.site.scope[..variable.site.scope.len().saturating_sub(depth)];
    let in_unit = |&unit: &Unit| {
        let source = Source { id: variable.id, extent, unit };
        let name = match next.filter(|_| source.is_pair()) {
            Some(next) => format!("({}, {})", variable.name, next.name),
            None => variable.name.clone(),
        };
        Contents { source, name, scope, tests: source.read(|id| Some(&all[id].column)) }
    };
    units.iter().map(in_unit).collect()
}

impl Source {
    fn is_pair(self) -> bool {
        matches!(self.unit, Unit::Pair | Unit::Edge)
    }

    fn is_single(self) -> bool {
        self.extent == Extent::Token && self.unit != Unit::Character
    }

    fn overlaps(self, other: Self) -> bool {
        self.id.abs_diff(other.id) <= usize::from(self.is_pair() || other.is_pair())
    }

    fn read<'c>(self, column: impl Fn(Id) -> Option<&'c Column<'c>>) -> Vec<Items> {
        let Some(own) = column(self.id) else { return Vec::new() };
        let number = |token: &str| integer(token).unwrap_or(0);
        let next = |index: usize| column(self.id + 1)?.tokens.get(index).map(|token| number(token));
        let items = |indices: &[usize]| {
            let mut items = Items::new();
            for &index in indices {
                let token = own.tokens[index];
                let pair = || (number(token), next(index).unwrap_or(0));
                match self.unit {
                    Unit::Number => items.push((number(token), 0)),
                    Unit::Character => items.extend(token.bytes().map(|byte| (byte.into(), 0))),
                    Unit::Word => items.push((digest(token), 0)),
                    Unit::Pair => items.push(pair()),
                    Unit::Edge => items.push((pair().0.min(pair().1), pair().0.max(pair().1))),
                }
            }
            items.sort_unstable();
            items
        };
        let indices: Vec<usize> = (0..own.tokens.len()).collect();
        let groups = match self.extent {
            Extent::Token => return indices.chunks(1).map(items).collect(),
            Extent::List => &own.lists,
            Extent::Rows => &own.repeats,
        };
        Group::split(groups, &indices).map(|(_, indices)| items(indices)).collect()
    }
}

fn digest(word: &str) -> i128 {
    word.bytes().fold(0, |digest, byte| digest.wrapping_mul(257).wrapping_add(byte.into()))
}

fn kinds(items: &Items) -> i128 {
    items.chunk_by(PartialEq::eq).count() as i128
}

fn maximum(items: &Items) -> Option<i128> {
    items.last().map(|item| item.0)
}

fn has_repeats(contents: &Contents) -> bool {
    contents.tests.iter().any(|items| kinds(items) < items.len() as i128)
}

/// Whether as many uniform draws would often have left out one of the values.
fn covers_by_design(contents: &Contents) -> bool {
    let misses = |items: &Items| {
        let kinds = kinds(items).max(1) as f64;
        (kinds * (1.0 - 1.0 / kinds).powf(items.len() as f64)).min(1.0)
    };
    contents.tests.iter().map(misses).sum::<f64>() >= MIN_BREAKS as f64
}

/// Labels that are used from the first on, however many there are.
fn without_gaps(contents: &Contents, variable: &Variable) -> Option<Invariant> {
    let Contents { source, tests, .. } = contents;
    let first = tests.iter().filter_map(|items| items.first()).min()?.0;
    let holds =
        move |items: &Items| maximum(items).is_none_or(|max| max - first + 1 == kinds(items));
    let is_telling = matches!(source.unit, Unit::Number | Unit::Character)
        && !variable.is_size()
        && has_repeats(contents)
        && covers_by_design(contents)
        && tests.iter().any(|items| kinds(items) > 2 && kinds(items) != kinds(&tests[0]));
    let source = *source;
    (is_telling && tests.iter().all(holds)).then(|| {
        let description = format!("{} skips no value below its greatest", contents.name);
        Invariant::new(description, move |table: &Table| {
            source.read(|id| table.columns.get(id)).iter().all(holds)
        })
    })
}

/// The relations of `x` to `y` that hold in every test, without those that follow from another.
fn relations(x: &Contents, y: &Contents, variables: &[Variable]) -> Vec<Relation> {
    let holds = |r: &Relation| x.tests.iter().zip(&y.tests).all(|(x, y)| r.holds(x, y));
    // Chance is what happens between the names of two different tests.
    let is_no_chance = |r: &Relation| {
        let breaks = x.tests.iter().zip(&y.tests[1..]).filter(|(x, y)| !r.holds(x, y));
        holds(r) && breaks.count() >= MIN_BREAKS
    };
    let (unit, is_first) = (x.source.unit, x.source.id < y.source.id);
    let [x_name, y_name] = [x, y].map(|contents| &variables[contents.source.id]);
    if x_name.is_permutation() || y_name.is_permutation() {
        return Vec::new();
    }
    if y.source.is_single() {
        let is_count =
            y.source.unit == Unit::Number && !x.source.is_single() && !x.source.is_pair();
        if !is_count || !has_repeats(x) || y_name.max < 2 {
            return Vec::new();
        }
        // A constant cannot fail across tests, so for it these two are taken on trust.
        let letters = x.tests.iter().filter_map(|items| items.first()).min();
        let first = letters.map(|item| item.0).filter(|&c| c == b'a'.into() || c == b'A'.into());
        let alphabet =
            first.filter(|_| unit == Unit::Character && !y_name.is_size()).filter(|first| {
                let mut tests = x.tests.iter().zip(&y.tests);
                tests.any(|(x, y)| maximum(x).map(|max| max - first + 1) == maximum(y))
            });
        let kinds = (!y_name.is_size() || covers_by_design(x)).then_some(Relation::CountsKinds);
        return kinds.into_iter().chain(alphabet.map(Relation::Alphabet)).filter(holds).collect();
    }
    if unit != y.source.unit || x_name.least_size.is_some() && x.source.is_single() {
        return Vec::new();
    }
    if !x.source.is_single() && is_no_chance(&Relation::Rearranged) {
        let is_named_here = is_first && unit != Unit::Edge;
        return is_named_here.then_some(Relation::Rearranged).into_iter().collect();
    }
    let is_once = is_first || x.source.is_single();
    let are_lists = is_first && unit == Unit::Number && !x.source.is_single();
    let candidates = [
        (Relation::Subset, unit != Unit::Edge || !is_first),
        (Relation::Disjoint, is_once && unit != Unit::Edge),
        (Relation::SameSum, are_lists),
        (Relation::SameMaximum, are_lists),
    ];
    let tried =
        candidates.into_iter().filter_map(|(relation, is_tried)| is_tried.then_some(relation));
    tried.filter(is_no_chance).collect()
}

impl Relation {
    fn description(self, x: &str, y: &str) -> String {
        match self {
            Self::Rearranged => format!("{y} is a rearrangement of {x}"),
            Self::Subset => format!("{x} always occurs in {y}"),
            Self::Disjoint => format!("{x} never occurs in {y}"),
            Self::SameSum => format!("{x} and {y} have the same sum"),
            Self::SameMaximum => format!("{x} and {y} have the same maximum"),
            Self::CountsKinds => format!("{x} has {y} distinct values"),
            Self::Alphabet(_) => format!("{x} has only the first {y} letters"),
        }
    }

    fn holds(self, x: &Items, y: &Items) -> bool {
        let sum = |items: &Items| items.iter().map(|item| item.0).sum::<i128>();
        match self {
            Self::Rearranged => x == y,
            Self::Subset => x.iter().all(|item| y.binary_search(item).is_ok()),
            Self::Disjoint => x.iter().all(|item| y.binary_search(item).is_err()),
            Self::SameSum => sum(x) == sum(y),
            Self::SameMaximum => maximum(x) == maximum(y),
            Self::CountsKinds => Some(kinds(x)) == maximum(y),
            Self::Alphabet(first) => maximum(x).map(|max| max - first) < maximum(y),
        }
    }
}
