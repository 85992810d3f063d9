//! Matches a layout, or the start of one, against a sample.

use std::collections::BTreeMap;

use super::{Count, Id, Item, Node, Table};
use crate::spec::infer::sample::{self, BLANK_LINE, Line, Sample};

pub const MAX_QUERY_KINDS: usize = 8;
pub const MAX_SCALARS_IN_LINE: usize = 8;

/// How far a sample has been read.
pub struct Cursor<'s, 'a> {
    pub sample: &'s Sample<'a>,
    pub index: usize,
    /// The latest value of each scalar, if it can be a count.
    values: Vec<Option<usize>>,
}

impl<'s, 'a> Cursor<'s, 'a> {
    pub fn new(sample: &'s Sample<'a>) -> Self {
        Self { sample, index: 0, values: Vec::new() }
    }

    pub fn line(&self) -> &'s Line<'a> {
        self.sample.line(self.index)
    }

    pub fn is_at_end(&self) -> bool {
        self.index >= self.sample.end
    }

    pub fn value(&self, id: Id) -> Option<usize> {
        *self.values.get(id)?
    }

    /// The number of repetitions, if that many lines are left. An unprinted count gives its most.
    pub fn repetitions(&self, count: Count) -> Option<usize> {
        let Some(times) = self.evaluate(count) else {
            return (count == Count::Unprinted).then(|| self.sample.end.saturating_sub(self.index));
        };
        // One more, since a last line that is empty may have lost its newline.
        (times <= self.sample.lines.len() + 1 - self.index).then_some(times)
    }

    fn evaluate(&self, count: Count) -> Option<usize> {
        match count {
            Count::Fixed(length) => Some(length),
            Count::Formula(formula) => formula.evaluate(|id| self.value(id)),
            Count::Unprinted => None,
        }
    }

    fn set(&mut self, id: Id, token: &str) {
        if self.values.len() <= id {
            self.values.resize(id + 1, None);
        }
        self.values[id] = sample::count(token);
    }
}

#[derive(Default)]
pub struct Matcher<'t, 'a> {
    table: Option<&'t mut Table<'a>>,
    /// For each `Node::Query`, the width of the line by its first token.
    pub queries: BTreeMap<Id, BTreeMap<&'a str, usize>>,
    /// The number of lines looked at.
    pub work: usize,
}

impl<'t, 'a> Matcher<'t, 'a> {
    pub fn recording(table: &'t mut Table<'a>) -> Self {
        Self { table: Some(table), ..Self::default() }
    }

    pub fn nodes(&mut self, nodes: &[Node], cursor: &mut Cursor<'_, 'a>) -> Option<()> {
        nodes.iter().try_for_each(|node| self.node(node, cursor))
    }

    fn node(&mut self, node: &Node, cursor: &mut Cursor<'_, 'a>) -> Option<()> {
        self.work += 1;
        let mut line = cursor.line();
        match node {
            Node::Repeat(count, body) => return self.repeat(*count, body, cursor),
            Node::Line(items) => {
                // Many generators print nothing at all for an empty list.
                if let [Item { length: Some(length), .. }] = items[..]
                    && cursor.evaluate(length) == Some(0)
                    && !line.tokens.is_empty()
                {
                    line = &BLANK_LINE;
                }
                self.items(items, &line.tokens, cursor)?;
            }
            Node::Either(branches) => {
                let (key, rest) = line.tokens.split_first()?;
                self.items(
                    &branches.iter().find(|branch| branch.key == *key)?.items,
                    rest,
                    cursor,
                )?;
                if let Some(kinds) =
                    self.table.as_mut().and_then(|table| table.query_kinds.last_mut())
                {
                    kinds.push(key);
                }
            }
            Node::Query(id) => self.query(*id, &line.tokens)?,
        }
        if let Some(table) = &mut self.table {
            table.add_line(&line.tokens);
        }
        cursor.index += line.run.min(1);
        Some(())
    }

    fn repeat(&mut self, count: Count, body: &[Node], cursor: &mut Cursor<'_, 'a>) -> Option<()> {
        let times = cursor.repetitions(count)?;
        let mut position = 0;
        if let Some(table) = &mut self.table {
            position = table.next_position();
            if let [Node::Either(_)] = body {
                table.query_kinds.push(Vec::new());
            }
            body.iter().flat_map(Node::items).for_each(|item| table.start_repeat(item.id));
        }
        let can_skip = self.table.is_none() && depends_only_on_shape(body);
        let mut done = 0;
        while done < times && !(count == Count::Unprinted && cursor.is_at_end()) {
            let (start, run) = (cursor.index, cursor.line().run);
            self.nodes(body, cursor)?;
            // Without this, nested repeats of empty lines could take quadratic time.
            if cursor.index == start && done + 1 < times {
                return None;
            }
            let skipped = if can_skip { run.min(times - done).saturating_sub(1) } else { 0 };
            cursor.index += skipped;
            done += 1 + skipped;
        }
        if let Some(table) = self.table.as_mut().filter(|_| count == Count::Unprinted) {
            table.unprinted_repeats.push((position, done));
        }
        Some(())
    }

    fn items(&mut self, items: &[Item], mut rest: &[&'a str], cursor: &mut Cursor) -> Option<()> {
        for item in items {
            let length = match item.length {
                None => 1,
                Some(Count::Unprinted) => rest.len(),
                Some(count) => cursor.evaluate(count)?,
            };
            let tokens;
            (tokens, rest) = rest.split_at_checked(length)?;
            if let Some(first) = tokens.first() {
                item.class.admits(first).then_some(())?;
                cursor.set(item.id, first);
            }
            if let Some(table) = &mut self.table {
                if item.length.is_some() {
                    table.start_list(item.id);
                }
                tokens.iter().for_each(|token| table.add_token(item.id, token));
            }
        }
        rest.is_empty().then_some(())
    }

    fn query(&mut self, id: Id, tokens: &[&'a str]) -> Option<()> {
        let key = *tokens.first()?;
        let widths = self.queries.entry(id).or_default();
        let width = *widths.entry(key).or_insert(tokens.len());
        let is_key = !sample::is_number(key) || key.len() == 1;
        let is_small = widths.len() <= MAX_QUERY_KINDS && width <= MAX_SCALARS_IN_LINE;
        (is_key && is_small && width == tokens.len()).then_some(())
    }
}

/// Whether the body is one line, which fits every line of one shape if it fits the first.
fn depends_only_on_shape(body: &[Node]) -> bool {
    let [Node::Line(items)] = body else { return false };
    let mut lengths = items.iter().filter_map(|item| item.length);
    lengths.all(|length| !items.iter().any(|item| length.uses(item.id)))
}
