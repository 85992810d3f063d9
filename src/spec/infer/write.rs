//! Writes a layout in the spec language.

use super::layout::{Branch, Count, Group, Item, Layout, Node};
use super::rules::{Bounds, quoted, unprinted_range};
use super::sample::count;
use super::variable::Variable;

pub struct Writer<'v, 'a> {
    pub variables: &'v [Variable<'a>],
    pub unprinted_repeats: &'v [(usize, usize)],
    pub bounds: Bounds,
}

impl Writer<'_, '_> {
    pub fn layout(&self, layout: &Layout) -> Vec<String> {
        let mut lines = self.block(&layout.nodes);
        if !layout.terminator.is_empty() {
            lines.push(
                layout.terminator.iter().map(|token| literal(token)).collect::<Vec<_>>().join(" "),
            );
        }
        lines
    }

    fn block(&self, nodes: &[Node]) -> Vec<String> {
        let node = |node: &Node| match node {
            Node::Line(items) if items.is_empty() => vec![quoted("")],
            Node::Line(items) => vec![self.items(items).join(" ")],
            Node::Repeat(count, body) => self.repeat(*count, body),
            Node::Either(branches) => self.either(branches),
            Node::Query(_) => Vec::new(),
        };
        nodes.iter().flat_map(node).collect()
    }

    fn repeat(&self, count: Count, body: &[Node]) -> Vec<String> {
        let count = self.count(count, self.unprinted_repeats.iter().map(|&(_, times)| times));
        let lines = self.block(body);
        match body {
            [Node::Line(items)] if items.iter().any(|item| self.variables[item.id].is_matrix) => {
                vec![lines[0].replacen('[', &format!("[{count}]["), 1)]
            }
            [Node::Line(_)] => vec![format!("repeat {count} {{ {} }}", lines[0])],
            _ => {
                let indented = lines.iter().map(|line| format!("    {line}"));
                [format!("repeat {count} {{")]
                    .into_iter()
                    .chain(indented)
                    .chain(["}".into()])
                    .collect()
            }
        }
    }

    fn either(&self, branches: &[Branch]) -> Vec<String> {
        let line = |(index, branch): (usize, &Branch)| {
            let tokens = [vec![literal(&branch.key)], self.items(&branch.items)].concat();
            format!("{} {{ {} }}", if index == 0 { "either" } else { "or" }, tokens.join(" "))
        };
        branches.iter().enumerate().map(line).collect()
    }

    fn items(&self, items: &[Item]) -> Vec<String> {
        let item = |item: &Item| {
            let Variable { name, column, .. } = &self.variables[item.id];
            let lengths = Group::split(&column.lists, &column.tokens).map(|(_, list)| list.len());
            match item.length.or(self.variables[item.id].string_length().map(Count::Formula)) {
                Some(length) => format!("{name}[{}]", self.count(length, lengths)),
                None => name.clone(),
            }
        };
        items.iter().map(item).collect()
    }

    fn count(&self, count: Count, seen: impl Iterator<Item = usize>) -> String {
        match count {
            Count::Fixed(count) => count.to_string(),
            Count::Formula(formula) => formula.text(|id| self.variables[id].name.clone()),
            Count::Unprinted => unprinted_range(seen, self.bounds),
        }
    }
}

fn literal(token: &str) -> String {
    if count(token).is_some() { token.to_owned() } else { quoted(token) }
}
