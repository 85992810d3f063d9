//! A best-first search for the cheapest layout that fits every sample.
//!
//! A layout grows a line at a time. Inside a `repeat` that is still open, only the first repetition
//! of each sample is looked at; closing it checks the others.

use std::collections::{BTreeMap, HashMap};

use super::lines::{self, Context, Cost, FIXED_COUNT, MAX_FIXED_COUNT, MIXED_CLASS, Name};
use super::matcher::{Cursor, Matcher};
use super::{Class, Count, Form, Id, Item, Node, ends_in_unprinted_repeat, queries};
use crate::spec::infer::sample::Sample;

const REPEAT: Cost = 5;
/// A block nearly always starts with a line of its own.
const BARE_NESTING: Cost = 25;
const REUSED_COUNT: Cost = 9;
const QUERY: Cost = 60;
const UNPRINTED_COUNT: Cost = 40;
/// A header is there to count something.
const UNPRINTED_AFTER_HEADER: Cost = 25;
/// For each further sample: a formula that fits them all is ever less likely to do so by chance.
const UNPRINTED_PER_SAMPLE: Cost = 25;
/// A line that could have been one more row of the `repeat` beside it.
const STRAY_ROW: Cost = 10;
/// In `n m`, edges are counted by the second name.
const ROWS_BY_FIRST_NAME: Cost = 2;
/// If `n` and `m` are always equal, the first counts the first rows.
const OUT_OF_ORDER: Cost = 1;

/// How much more than the cheapest a further layout may cost.
const MAX_EXTRA_COST: Cost = 40;

const MAX_PLAIN_LAYOUTS: usize = 24;
const MAX_DEPTH: usize = 3;
const MAX_NODES_IN_BLOCK: usize = 12;
/// A line with more scalars than this is data, and counts nothing.
const MAX_HEADER_WIDTH: usize = 6;
const MAX_NAMES: usize = 12;
/// How many layouts that have read the same lines are pursued.
const MAX_VISITS: usize = 4;
const MAX_EXPANSIONS: usize = 1_500;
const MAX_LINES_MATCHED: usize = 10_000_000;
/// Rows are read from so many examples, and then checked against all.
const MAX_EXAMPLE_ROWS: usize = 500;

/// The start of a layout.
#[derive(Clone, Default)]
struct Partial {
    /// For each `repeat` that is open: the nodes before it, and its count.
    open: Vec<(Vec<Node>, Count)>,
    /// The nodes of the innermost block so far.
    nodes: Vec<Node>,
    next_id: Id,
}

pub fn cheapest(samples: &[Sample]) -> Option<Vec<Node>> {
    // Tests up to the end of the input cost so much that the first search may give up before them.
    let start = Partial::default();
    let first = |start| complete(start, samples, 1, |_| true).pop();
    first(start.clone()).or_else(|| first(start.opened(Count::Unprinted)))
}

/// The cheapest few layouts whose counts are all `n` or `n-1`, in order of cost.
pub fn plain(samples: &[Sample]) -> Vec<Vec<Node>> {
    complete(Partial::default(), samples, MAX_PLAIN_LAYOUTS, Count::is_plain)
}

fn complete(
    start: Partial,
    samples: &[Sample],
    wanted: usize,
    allows: fn(Count) -> bool,
) -> Vec<Vec<Node>> {
    let (mut found, mut max_cost) = (Vec::new(), Cost::MAX);
    let unprinted_cost =
        UNPRINTED_COUNT + UNPRINTED_PER_SAMPLE * (samples.len().clamp(1, 7) - 1) as Cost;
    // The serial number breaks ties in favour of the older entry.
    let mut queue = BTreeMap::from([((0, 0), start)]);
    let mut visits = HashMap::new();
    let (mut serial, mut expansions, mut work) = (0, 0, 0);
    while let Some(((cost, _), partial)) = queue.pop_first().filter(|_| work < MAX_LINES_MATCHED) {
        if found.len() == wanted || cost > max_cost {
            break;
        }
        let mut matcher = Matcher::default();
        let cursors = partial.cursors(samples, &mut matcher);
        work += matcher.work;
        let Some(cursors) = cursors.filter(|cursors| !cursors.is_empty()) else { continue };
        if !matcher.queries.values().all(queries::are_plausible_kinds) {
            continue;
        }
        if partial.open.is_empty()
            && !partial.nodes.is_empty()
            && cursors.iter().all(Cursor::is_at_end)
        {
            max_cost = max_cost.min(cost + MAX_EXTRA_COST);
            found.push(partial.nodes);
            continue;
        }
        let counts: Vec<_> =
            partial.open.iter().map(|(nodes, count)| (nodes.len(), *count)).collect();
        let indices: Vec<_> = cursors.iter().map(|cursor| cursor.index).collect();
        let visits = visits.entry((counts, indices)).or_insert(0);
        *visits += 1;
        // Past the limit, what is already in the queue may still be a whole layout.
        if *visits > MAX_VISITS.max(wanted / 2) || expansions == MAX_EXPANSIONS {
            continue;
        }
        expansions += 1;
        let step =
            Step { names: partial.names(), partial: &partial, cursors: &cursors, unprinted_cost };
        let is_allowed = |(_, next): &(Cost, Partial)| next.counts().all(allows);
        for (extra, next) in step.successors().into_iter().filter(is_allowed) {
            serial += 1;
            queue.insert((cost + extra, serial), next);
        }
    }
    found
}

impl Partial {
    /// Where each sample is after this much. A sample that skips an open `repeat` is left out.
    fn cursors<'s, 'a>(
        &self,
        samples: &'s [Sample<'a>],
        matcher: &mut Matcher<'_, 'a>,
    ) -> Option<Vec<Cursor<'s, 'a>>> {
        let mut cursors = Vec::new();
        'samples: for sample in samples {
            let mut cursor = Cursor::new(sample);
            for (nodes, count) in &self.open {
                matcher.nodes(nodes, &mut cursor)?;
                if cursor.repetitions(*count)? == 0 {
                    continue 'samples;
                }
            }
            matcher.nodes(&self.nodes, &mut cursor)?;
            cursors.push(cursor);
        }
        Some(cursors)
    }

    fn all_nodes(&self) -> impl Iterator<Item = &Node> {
        self.open.iter().flat_map(|(nodes, _)| nodes).chain(&self.nodes)
    }

    fn counts(&self) -> impl Iterator<Item = Count> {
        self.all_nodes().flat_map(Node::counts).chain(self.open.iter().map(|(_, count)| *count))
    }

    fn names(&self) -> Vec<Name> {
        let counts: Vec<Count> = self.counts().collect();
        let mut names = Vec::new();
        for items in
            self.all_nodes().map(Node::items).filter(|items| items.len() <= MAX_HEADER_WIDTH)
        {
            for (column, item) in items.iter().enumerate() {
                if item.length.is_none() && item.class == Class::Number {
                    let is_used = counts.iter().any(|count| count.uses(item.id));
                    names.push(Name { id: item.id, column, is_used });
                }
            }
        }
        names.truncate(MAX_NAMES);
        names
    }

    fn with_node(&self, node: Node) -> Self {
        let mut next = self.clone();
        next.next_id += node.items().len().max(1);
        next.nodes.push(node);
        next
    }

    fn opened(&self, count: Count) -> Self {
        let mut next = self.clone();
        next.open.push((std::mem::take(&mut next.nodes), count));
        next
    }

    fn closed(mut self) -> Self {
        if let Some((before, count)) = self.open.pop() {
            let body = std::mem::replace(&mut self.nodes, before);
            self.nodes.push(Node::Repeat(count, body));
        }
        self
    }
}

/// One step of the search: the ways in which a partial layout can go on.
struct Step<'c, 's, 'a> {
    partial: &'c Partial,
    cursors: &'c [Cursor<'s, 'a>],
    names: Vec<Name>,
    unprinted_cost: Cost,
}

impl<'c, 's, 'a> Step<'c, 's, 'a> {
    fn successors(&self) -> Vec<(Cost, Partial)> {
        let Partial { open, nodes, .. } = self.partial;
        let mut successors = Vec::new();
        if let Some(&(_, count)) = open.last() {
            match nodes[..] {
                [] => successors = self.rows(count),
                [Node::Line(_)] => {}
                _ => successors.push((0, self.partial.clone().closed())),
            }
            if count.formula().is_some_and(|formula| formula.form != Form::Same) {
                return successors;
            }
        }
        if nodes.len() < MAX_NODES_IN_BLOCK && !ends_in_unprinted_repeat(nodes) {
            successors.extend(self.lines());
            if open.len() < MAX_DEPTH {
                let bare = if nodes.is_empty() && !open.is_empty() { BARE_NESTING } else { 0 };
                let opened = |(cost, count)| (REPEAT + bare + cost, self.partial.opened(count));
                successors.extend(self.counts().into_iter().map(opened));
            }
        }
        successors
    }

    fn context(&self, rows: Option<Count>) -> Context<'_, 's, 'a> {
        let (next_id, unprinted_cost) = (self.partial.next_id, self.unprinted_cost);
        let repeats = self.partial.open.iter().map(|(_, count)| *count).collect();
        Context { lines: Vec::new(), names: &self.names, next_id, rows, repeats, unprinted_cost }
    }

    fn lines(&self) -> Vec<(Cost, Partial)> {
        let mut context = self.context(None);
        context.lines.extend(self.cursors.iter().map(|cursor| (cursor.line(), cursor)));
        let follows_rows = matches!(self.partial.nodes.last(), Some(Node::Repeat(..)))
            && self.cursors.iter().all(|c| c.sample.line(c.index.saturating_sub(1)).run > 1);
        let starts_rows = !self.partial.nodes.is_empty()
            && self.cursors.iter().all(|cursor| cursor.line().run > 2);
        let mut successors = Vec::new();
        for (cost, items) in context.readings() {
            let is_stray =
                follows_rows || starts_rows && items.iter().all(|item| item.length.is_none());
            let cost = cost + if is_stray { STRAY_ROW } else { 0 };
            // A later repetition may have letters where the first has only digits.
            if let [item] = items[..]
                && !self.partial.open.is_empty()
            {
                let mixed = Node::Line(vec![Item { class: Class::Any, ..item }]);
                successors.push((cost + MIXED_CLASS, self.partial.with_node(mixed)));
            }
            successors.push((cost, self.partial.with_node(Node::Line(items))));
        }
        successors
    }

    /// Closes the open `repeat` around a single line.
    fn rows(&self, count: Count) -> Vec<(Cost, Partial)> {
        let mut context = self.context(Some(count));
        for cursor in self.cursors {
            let end = cursor.index + cursor.repetitions(count).unwrap_or(0);
            let mut index = cursor.index;
            while index < end && context.lines.len() < MAX_EXAMPLE_ROWS {
                let line = cursor.sample.line(index);
                context.lines.push((line, cursor));
                index += if index < cursor.index + 3 { 1 } else { line.run.max(1) };
            }
        }
        let is_first_name = self.names.iter().any(|name| name.column == 0 && count.uses(name.id));
        let row = |(cost, items): (Cost, Vec<Item>)| {
            let extra = if is_first_name && items.len() > 1 { ROWS_BY_FIRST_NAME } else { 0 };
            (cost + extra, Node::Line(items))
        };
        let query = (QUERY, Node::Query(self.partial.next_id));
        let bodies = context.readings().into_iter().map(row).chain([query]);
        bodies.map(|(cost, body)| (cost, self.partial.with_node(body).closed())).collect()
    }

    /// The counts with which a `repeat` could start here.
    fn counts(&self) -> Vec<(Cost, Count)> {
        let mut counts = Vec::new();
        for (cost, formula) in lines::formulas(&self.names) {
            let is_used = self.names.iter().any(|name| name.id == formula.name && name.is_used);
            let reuse = if is_used && formula.form == Form::Same { REUSED_COUNT } else { 0 };
            let is_late = self.names.iter().any(|name| name.id > formula.name && name.is_used);
            let order = if is_late { OUT_OF_ORDER } else { 0 };
            counts.push((cost + reuse + order, Count::Formula(formula)));
        }
        // An unusual formula is only believed of rows that all look alike.
        let fits = |count: Count, cursor: &Cursor| {
            cursor
                .repetitions(count)
                .is_some_and(|times| count.is_plain() || times <= cursor.line().run)
        };
        counts.retain(|&(_, count)| self.cursors.iter().all(|cursor| fits(count, cursor)));
        if let [first, others @ ..] = self.cursors
            && !others.is_empty()
            && (3..=MAX_FIXED_COUNT).contains(&first.line().run)
            && others.iter().all(|cursor| cursor.line().run == first.line().run)
        {
            counts.push((FIXED_COUNT, Count::Fixed(first.line().run)));
        }
        if self.partial.open.is_empty() {
            let header = if self.partial.nodes.is_empty() { 0 } else { UNPRINTED_AFTER_HEADER };
            counts.push((self.unprinted_cost + header, Count::Unprinted));
        }
        counts
    }
}
