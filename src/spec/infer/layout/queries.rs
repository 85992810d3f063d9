//! Turns the rows that hold several kinds of query into an `either`.

use std::collections::{BTreeMap, HashMap};

use super::matcher::{Cursor, MAX_QUERY_KINDS, Matcher};
use super::{Branch, Class, Column, Count, Id, Item, Node, Table};
use crate::spec::infer::sample::{Sample, count, integer, is_number};

/// With fewer rows than this, a kind differs from another by chance.
const MIN_ROWS_OF_KIND: usize = 8;

/// The width of a line by its first token.
type Kinds<'a> = BTreeMap<&'a str, usize>;

pub fn are_plausible_kinds(kinds: &Kinds) -> bool {
    let is_numbered_from_start = |key: &&str| count(key).is_some_and(|key| key <= kinds.len() + 1);
    let is_named = kinds.keys().all(|key| !is_number(key));
    kinds.values().min() != kinds.values().max()
        && (is_named || kinds.keys().all(is_numbered_from_start))
}

/// Replaces each `Node::Query`, splits rows by kind, and numbers the names in order.
pub fn into_branches(mut nodes: Vec<Node>, samples: &[Sample]) -> Option<Vec<Node>> {
    let mut matcher = Matcher::default();
    let mut table = Table::default();
    for sample in samples {
        matcher.nodes(&nodes, &mut Cursor::new(sample))?;
        table.read(&nodes, sample)?;
    }
    Rewriter { queries: &matcher.queries, table, new_ids: HashMap::new(), next_id: 0 }
        .block(&mut nodes);
    Some(nodes)
}

struct Rewriter<'q, 'a> {
    queries: &'q BTreeMap<Id, Kinds<'a>>,
    table: Table<'a>,
    new_ids: HashMap<Id, Id>,
    next_id: Id,
}

impl<'a> Rewriter<'_, 'a> {
    fn block(&mut self, nodes: &mut [Node]) {
        for node in nodes {
            match node {
                Node::Line(items) => {
                    for item in items {
                        item.length.iter_mut().for_each(|length| self.rename(length));
                        self.new_ids.insert(item.id, self.next_id);
                        item.id = self.new_id();
                    }
                }
                Node::Repeat(count, body) => {
                    self.rename(count);
                    match self.kinds_of_one_width(body) {
                        Some(kinds) => *body = vec![self.either(&kinds)],
                        None => self.block(body),
                    }
                }
                Node::Query(id) => {
                    *node = self.either(self.queries.get(id).unwrap_or(&Kinds::new()))
                }
                Node::Either(_) => {}
            }
        }
    }

    fn new_id(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    fn rename(&self, count: &mut Count) {
        if let Count::Formula(formula) = count {
            *formula = formula.renamed(|id| self.new_ids[&id]);
        }
    }

    fn either(&mut self, kinds: &Kinds) -> Node {
        let mut item = |_| Item { id: self.new_id(), class: Class::Any, length: None };
        let branch = |(key, &width): (&&str, &usize)| Branch {
            key: (*key).to_owned(),
            items: (1..width).map(&mut item).collect(),
        };
        Node::Either(kinds.iter().map(branch).collect())
    }

    /// Rows such as `1 i x` and `2 l r`: the first token says what the others mean.
    fn kinds_of_one_width(&self, body: &[Node]) -> Option<Kinds<'a>> {
        let [Node::Line(items)] = body else { return None };
        if items.iter().any(|item| item.length.is_some()) {
            return None;
        }
        let columns: Vec<_> =
            items.iter().map(|item| self.table.columns.get(item.id)).collect::<Option<_>>()?;
        let (keys, values) = columns.split_first()?;
        let mut rows: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (row, key) in keys.tokens.iter().enumerate() {
            rows.entry(key).or_default().push(row);
            (rows.len() <= MAX_QUERY_KINDS).then_some(())?;
        }
        // A vertex is small too, but then so is the value after it, and both have the same range.
        let greatest =
            |column: &Column| column.tokens.iter().filter_map(|token| count(token)).max();
        let is_key = |key: &&str| {
            !is_number(key)
                || count(key).is_some_and(|key| key <= rows.len().min(4))
                    && values
                        .iter()
                        .take(2)
                        .any(|&v| greatest(v).is_none_or(|max| max > rows.len() + 1))
        };
        rows.keys().all(is_key).then_some(())?;
        let profiles: Vec<_> = rows.values().map(|rows| Profile::of(values, rows)).collect();
        let differ = profiles.iter().any(|a| profiles.iter().any(|b| a.differs_from(b)));
        differ.then(|| rows.keys().map(|&key| (key, items.len())).collect())
    }
}

/// What the values of one kind of row look like.
struct Profile {
    rows: usize,
    /// The least and the greatest of each column, if it holds integers.
    ranges: Vec<Option<(i128, i128)>>,
    /// For neighbouring columns, whether `<`, `=` and `>` each occur.
    orders: Vec<[bool; 3]>,
}

impl Profile {
    fn of(columns: &[&Column], rows: &[usize]) -> Self {
        let numbers: Vec<Option<Vec<i128>>> = columns
            .iter()
            .map(|c| rows.iter().map(|&row| integer(c.tokens[row])).collect())
            .collect();
        let range = |column: &Option<Vec<i128>>| {
            let column = column.as_ref()?;
            Some((*column.iter().min()?, *column.iter().max()?))
        };
        let order = |pair: &[Option<Vec<i128>>]| {
            let pairs = || pair[0].iter().flatten().zip(pair[1].iter().flatten());
            [pairs().any(|(a, b)| a < b), pairs().any(|(a, b)| a == b), pairs().any(|(a, b)| a > b)]
        };
        let orders = numbers.windows(2).map(order).collect();
        Self { rows: rows.len(), ranges: numbers.iter().map(range).collect(), orders }
    }

    fn differs_from(&self, other: &Self) -> bool {
        let ranges = || self.ranges.iter().zip(&other.ranges);
        let is_wider =
            ranges().filter_map(|(a, b)| a.zip(*b)).any(|((min, max), (other_min, other_max))| {
                max > other_max + other_max.abs() / 2 || min < 1 && other_min >= 1
            });
        let has_enough_rows = self.rows.min(other.rows) >= MIN_ROWS_OF_KIND;
        ranges().any(|(a, b)| a.is_some() != b.is_some())
            || has_enough_rows && (self.orders != other.orders || is_wider)
    }
}
