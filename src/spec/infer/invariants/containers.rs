//! Kinds of query that need an item in a stack, a queue or a set: no `pop` before its `push`.

use std::collections::{BTreeMap, BTreeSet};

use crate::spec::infer::layout::Table;

/// A rarer kind of query comes late by chance.
const MIN_QUERIES_OF_KIND: usize = 3;

/// What each kind of query does to a container, which is never empty when it is needed.
pub struct Container {
    adds: Vec<String>,
    removes: Vec<String>,
    /// These need an item and leave it there, as `top` does.
    reads: Vec<String>,
}

impl Container {
    /// Every reading that fits, since the samples may not tell which is the true one.
    pub fn find(table: &Table) -> Vec<Self> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        table.query_kinds.iter().flatten().for_each(|kind| *counts.entry(kind).or_default() += 1);
        let firsts: BTreeSet<_> =
            table.query_kinds.iter().filter_map(|kinds| kinds.first()).collect();
        let is_late = |kind: &&&str| !firsts.contains(kind) && counts[*kind] >= MIN_QUERIES_OF_KIND;
        let late: Vec<String> = counts.keys().filter(is_late).map(ToString::to_string).collect();
        let early: Vec<String> = firsts.iter().map(ToString::to_string).collect();

        let mut found: Vec<Self> = Vec::new();
        for adds in ones_and_pairs(&early) {
            for removes in ones_and_pairs(&late).into_iter().rev().chain([Vec::new()]) {
                let with_reads = |reads: &[String]| Self {
                    adds: adds.clone(),
                    removes: removes.clone(),
                    reads: reads.to_vec(),
                };
                let is_read =
                    |kind: &[String]| !removes.contains(&kind[0]) && with_reads(kind).holds(table);
                let reads: Vec<String> =
                    late.chunks(1).filter(|kind| is_read(kind)).flatten().cloned().collect();
                let container = with_reads(&reads);
                if container.needs().next().is_some()
                    && !found.iter().any(|stricter| stricter.implies(&container))
                    && container.holds(table)
                {
                    found.push(container);
                }
            }
        }
        found
    }

    pub fn holds(&self, table: &Table) -> bool {
        let step = |size: usize, kind: &&str| {
            let is_in = |kinds: &[String]| usize::from(kinds.iter().any(|other| other == kind));
            (size >= is_in(&self.reads)).then_some(())?;
            (size + is_in(&self.adds)).checked_sub(is_in(&self.removes))
        };
        table.query_kinds.iter().all(|kinds| kinds.iter().try_fold(0, step).is_some())
    }

    pub fn description(&self) -> String {
        let needs: Vec<&str> = self.needs().map(String::as_str).collect();
        let (needs, adds) = (needs.join(" or "), self.adds.join(" or "));
        match self.removes.join(" or ").as_str() {
            "" => format!("a query {needs} comes after a query {adds}"),
            removes => format!("before a query {needs}, more queries are {adds} than {removes}"),
        }
    }

    fn needs(&self) -> impl Iterator<Item = &String> {
        self.removes.iter().chain(&self.reads)
    }

    fn implies(&self, other: &Self) -> bool {
        self.adds.iter().all(|kind| other.adds.contains(kind))
            && other.removes.iter().all(|kind| self.removes.contains(kind))
            && other.needs().all(|kind| self.needs().any(|needed| needed == kind))
    }
}

/// Pairs, for the two ends of a deque.
fn ones_and_pairs(kinds: &[String]) -> Vec<Vec<String>> {
    let pairs = kinds.iter().enumerate().flat_map(|(index, second)| {
        kinds[..index].iter().map(move |first| vec![first.clone(), second.clone()])
    });
    kinds.chunks(1).map(<[String]>::to_vec).chain(pairs).collect()
}
