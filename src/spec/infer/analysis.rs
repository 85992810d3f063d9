//! All that is learnt from the samples under one layout, and its text as a spec.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::fixed_sizes;
use super::invariants::{self, Invariant};
use super::layout::{Count, Group, Layout, Table};
use super::names;
use super::rules::{self, Bounds, Evidence, Rule, Structure};
use super::sample::Sample;
use super::variable::{self, Kind, Variable};
use super::write::Writer;

pub struct Analysis<'a> {
    pub layout: Layout,
    pub table: Table<'a>,
    pub invariants: Vec<Invariant>,
    variables: Vec<Variable<'a>>,
    structure: Structure,
    properties: Vec<Rule>,
}

impl<'a> Analysis<'a> {
    pub fn new(layout: Layout, samples: &[Sample<'a>]) -> Option<Self> {
        let mut table = layout.read(samples)?;
        let mut variables = variable::declare(&layout, &mut table);
        fixed_sizes::mark_ambiguous(&layout, &mut variables);
        let structure = Structure::find(&mut variables);
        names::assign(&mut variables, &structure);
        let properties = rules::properties(&variables, &structure);
        let invariants = invariants::find(&variables, &table);
        Some(Self { layout, table, invariants, variables, structure, properties })
    }

    /// A line that is taken for a row breaks the rules of the rows, or adds to their characters.
    pub fn looseness(&self) -> impl Ord + use<> {
        let strings = self.variables.iter().filter(|v| v.kind != Kind::Integer);
        let characters: usize = strings.map(|string| string.characters().len()).sum();
        // A part of a tree has more rules than the whole: it is both simple and acyclic.
        let trees = self.structure.graphs.iter().filter(|graph| graph.is_tree).count();
        (Reverse((trees, self.structure.row_rule_count(&self.variables))), characters)
    }

    pub fn is_ambiguous(&self) -> bool {
        self.variables.iter().any(|variable| variable.may_count_otherwise)
    }

    /// The spec with the rules that have at least so much evidence, or with none.
    pub fn text(&self, bounds: Bounds, least: Option<Evidence>) -> String {
        let Self { variables, table, .. } = self;
        let is_draft = least == Some(Evidence::Strong);
        let comment = |text: &str| is_draft.then(|| format!("# {text}"));
        let writer = Writer { variables, unprinted_repeats: &table.unprinted_repeats, bounds };
        let mut lines = writer.layout(&self.layout);
        lines.push("where".into());

        let chains = bounds.chains(variables, &self.structure, least);
        let is_enough = |rule: &&Rule| least.is_some_and(|least| rule.evidence >= least);
        let mut rules = rules::types(variables, is_draft);
        rules.extend(self.properties.iter().filter(is_enough).map(|rule| rule.text.clone()));
        for (heading, section) in [
            ("Only seen in the samples: put in the statement's bounds.", chains),
            ("Only seen in the samples: keep what the statement promises.", rules),
        ] {
            lines.extend(comment(heading).filter(|_| !section.is_empty()));
            lines.extend(section);
        }
        for Invariant { description, .. } in &self.invariants {
            lines.extend(comment(&format!("Also seen, but left to a validator: {description}.")));
        }
        lines.join("\n") + "\n"
    }

    /// Whether a count that seems free follows from an earlier value or from the number of its row, by
    /// a formula that the search does not know. Dropping items would then break the layout.
    pub fn has_hidden_count(&self) -> bool {
        let Self { variables, table, .. } = self;
        let scalars = || variables.iter().filter(|v| v.kind == Kind::Integer && !v.is_list());
        let header: Vec<_> = scalars().filter(|scalar| scalar.site.scope.is_empty()).collect();
        let repeats = || table.unprinted_repeats.iter().map(|&(_, times)| times);
        let header_values = (0..table.normalized.len())
            .map(|index| header.iter().map(|scalar| scalar.numbers[index]).collect::<Vec<_>>());
        let hides_length = |list: &Variable| {
            let column = &list.column;
            let lengths =
                || Group::split(&column.lists, &column.tokens).map(|(p, list)| (p, list.len()));
            let steps =
                lengths().zip(lengths().skip(1)).filter(|((_, a), (_, b))| a.abs_diff(*b) == 1);
            let pairs = column.lists.len().saturating_sub(column.repeats.len());
            let is_triangle = list.site.rows.is_some() && pairs >= 2 && steps.count() >= pairs;
            is_triangle
                || scalars().filter(|scalar| list.sees(scalar)).any(|scalar| {
                    determines(
                        lengths().map(|(position, length)| (list.lookup(scalar, position), length)),
                    )
                })
        };
        determines(header_values.zip(repeats()))
            || header.iter().any(|scalar| determines(scalar.numbers.iter().zip(repeats())))
            || variables
                .iter()
                .filter(|v| v.site.length == Some(Count::Unprinted))
                .any(hides_length)
    }
}

/// Whether equal keys go with equal counts, often enough to tell, although the counts vary.
fn determines<K: Eq + std::hash::Hash>(pairs: impl Iterator<Item = (K, usize)>) -> bool {
    let mut counts = HashMap::new();
    let mut total = 0;
    for (key, count) in pairs {
        total += 1;
        if *counts.entry(key).or_insert(count) != count {
            return false;
        }
    }
    total >= counts.len() + 5 && counts.values().min() != counts.values().max()
}
