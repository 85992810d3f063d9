//! The layout of an input: which tokens are scalars and lists, and which lines repeat.

mod count;
mod lines;
mod matcher;
mod queries;
mod search;
mod table;

pub use self::count::{Count, Form, Formula};
pub use self::lines::MAX_FIXED_COUNT;
use self::matcher::Matcher;
pub use self::table::{Column, Group, Table};
use super::sample::{Sample, is_number};

/// Each other order of the lines costs a pass over the samples.
const MAX_SWAPS: usize = 3;
/// A search for many layouts is slow, and the other samples still check what it finds.
const MAX_SAMPLES_FOR_PLAIN: usize = 5;

/// Identifies a name. In a finished layout, names are numbered in the order of declaration.
pub type Id = usize;

#[derive(Clone)]
pub struct Layout {
    pub nodes: Vec<Node>,
    /// The tokens of a last line such as `0 0`. Empty if there is none.
    pub terminator: Vec<String>,
}

#[derive(Clone)]
pub enum Node {
    Line(Vec<Item>),
    Repeat(Count, Vec<Node>),
    Either(Vec<Branch>),
    /// A line whose first token decides its width. The search uses it in place of an `Either`,
    /// whose branches are only known once every sample has been read.
    Query(Id),
}

/// One kind of query: a literal token, then values.
#[derive(Clone)]
pub struct Branch {
    pub key: String,
    pub items: Vec<Item>,
}

/// A scalar, or a list if it has a length.
#[derive(Clone, Copy)]
pub struct Item {
    pub id: Id,
    pub class: Class,
    pub length: Option<Count>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Number,
    Word,
    Any,
}

impl Class {
    fn of(token: &str) -> Self {
        if is_number(token) { Self::Number } else { Self::Word }
    }

    fn admits(self, token: &str) -> bool {
        self == Self::Any || self == Self::of(token)
    }
}

impl Layout {
    /// The simplest layout that fits every sample, then some that fit equally well.
    pub fn candidates(samples: &[Sample]) -> Vec<Self> {
        let plain = search::cheapest(samples);
        if plain.as_deref().is_none_or(ends_in_unprinted_repeat)
            && let Some(terminated) = Self::with_terminator(samples)
        {
            return vec![terminated];
        }
        plain.map(|nodes| Self::in_each_order(nodes, samples)).unwrap_or_default()
    }

    /// Like `candidates`, for each of the simplest layouts whose counts are all `n` or `n-1`.
    pub fn plain_candidates(samples: &[Sample]) -> impl Iterator<Item = Vec<Self>> {
        let searched = &samples[..samples.len().min(MAX_SAMPLES_FOR_PLAIN)];
        search::plain(searched).into_iter().map(|nodes| Self::in_each_order(nodes, samples))
    }

    fn in_each_order(nodes: Vec<Node>, samples: &[Sample]) -> Vec<Self> {
        let swapped = swaps(&nodes).into_iter().take(MAX_SWAPS);
        let orders = [nodes].into_iter().chain(swapped);
        let finished = orders.filter_map(|nodes| queries::into_branches(nodes, samples));
        finished.map(|nodes| Self { nodes, terminator: Vec::new() }).collect()
    }

    pub fn counts(&self) -> impl Iterator<Item = Count> {
        self.nodes.iter().flat_map(Node::counts)
    }

    fn with_terminator(samples: &[Sample]) -> Option<Self> {
        let last = samples.first()?.last_line();
        let is_marker = |token: &&str| {
            ["0", "-1", "#", "*", ".", "end"].contains(&token.to_ascii_lowercase().as_str())
        };
        let ends_alone = |sample: &Sample| {
            sample.last_line() == last
                && (sample.lines.iter().filter(|line| line.tokens == last).count() == 1
                    || samples.len() > 1)
        };
        if last.is_empty() || !last.iter().all(is_marker) || !samples.iter().all(ends_alone) {
            return None;
        }
        let bodies: Vec<Sample> = samples.iter().map(Sample::without_last_line).collect();
        let nodes = search::cheapest(&bodies).filter(|nodes| ends_in_unprinted_repeat(nodes))?;
        let terminator = last.iter().map(|&token| token.to_owned()).collect();
        Some(Self { nodes: queries::into_branches(nodes, &bodies)?, terminator })
    }

    /// The values of each name, or `None` if a sample does not fit.
    pub fn read<'a>(&self, samples: &[Sample<'a>]) -> Option<Table<'a>> {
        let mut table = Table::default();
        for sample in samples {
            if self.terminator.is_empty() {
                table.read(&self.nodes, sample)?;
            } else if sample.last_line() == self.terminator {
                table.read(&self.nodes, &sample.without_last_line())?;
                table.add_line(sample.last_line());
            } else {
                return None;
            }
            table.end_sample();
        }
        Some(table)
    }
}

impl<'a> Table<'a> {
    fn read(&mut self, nodes: &[Node], sample: &Sample<'a>) -> Option<()> {
        let mut matcher = Matcher::recording(self);
        let mut cursor = matcher::Cursor::new(sample);
        matcher.nodes(nodes, &mut cursor)?;
        cursor.is_at_end().then_some(())
    }
}

impl Node {
    /// The items of this node that no further `repeat` encloses.
    pub fn items(&self) -> Vec<Item> {
        match self {
            Self::Line(items) => items.clone(),
            Self::Either(branches) => branches.iter().flat_map(|b| b.items.clone()).collect(),
            Self::Repeat(..) | Self::Query(_) => Vec::new(),
        }
    }

    /// Every length and number of repetitions in this node, at any depth.
    pub fn counts(&self) -> Vec<Count> {
        match self {
            Self::Repeat(count, body) => {
                body.iter().flat_map(Self::counts).chain([*count]).collect()
            }
            _ => self.items().iter().filter_map(|item| item.length).collect(),
        }
    }
}

fn ends_in_unprinted_repeat(nodes: &[Node]) -> bool {
    matches!(nodes.last(), Some(Node::Repeat(Count::Unprinted, _)))
}

/// The nodes with two neighbours swapped. A line `s t` or rows of queries `a b` may stand before
/// rows `u v` or after them: only the values can tell.
fn swaps(nodes: &[Node]) -> Vec<Vec<Node>> {
    let counts: Vec<Count> = nodes.iter().flat_map(Node::counts).collect();
    let is_plain =
        |item: &Item| item.length.is_none() && !counts.iter().any(|count| count.uses(item.id));
    let width = |node: &Node| {
        let rows = match node {
            Node::Repeat(Count::Formula(_), body) => body,
            _ => std::slice::from_ref(node),
        };
        let [Node::Line(items)] = rows else { return None };
        items.iter().all(is_plain).then_some(items.len())
    };
    let mut results = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        if let Some(next) = nodes.get(index + 1)
            && width(node).is_some_and(|first| width(next) == Some(first))
            && [node, next].iter().any(|node| matches!(node, Node::Repeat(..)))
        {
            results.push(
                [&nodes[..index], &[next.clone(), node.clone()], &nodes[index + 2..]].concat(),
            );
        }
        if let Node::Repeat(count, body) = node {
            let around = |body| {
                [&nodes[..index], &[Node::Repeat(*count, body)], &nodes[index + 1..]].concat()
            };
            results.extend(swaps(body).into_iter().map(around));
        }
    }
    results
}
