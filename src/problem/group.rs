//! A problem's own cases, as a tree of groups, and how their scores add up.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::case::TestCase;
use super::judge_program::JudgeProgram;
use crate::run::Pool;

#[derive(Clone, Default)]
pub struct Group {
    /// Such as `secret/large`. Empty for the root.
    pub name: String,
    pub children: Vec<Node>,
    /// Every case below it, if they are not judged in the order of `children`.
    pub judging_order: Option<Vec<Arc<TestCase>>>,
    /// The problem is scored if the root has one. A group without one earns nothing.
    pub aggregation: Option<Aggregation>,
    /// If this is set, a score outside the two is a judge error. Either may be infinite.
    pub min_score: Option<f64>,
    pub max_score: Option<f64>,
    /// In a scored problem, the children after one that is not accepted are skipped.
    pub stops_at_failure: bool,
    /// The groups whose cases must all be accepted. Otherwise this one is skipped and scores 0.
    pub requires: Vec<String>,
}

/// How the results of a group's children become its own.
#[derive(Clone)]
pub enum Aggregation {
    /// `max_score` if every case is accepted, and otherwise 0.
    PassFail,
    Sum,
    Min,
    /// The grader of Kattis's legacy format, with its flags.
    DefaultGrader(Vec<String>),
    CustomGrader(Arc<JudgeProgram>, Vec<String>),
}

#[derive(Clone)]
pub enum Node {
    Case(Arc<TestCase>),
    Group(Group),
}

pub trait TestData: Sync {
    /// The cases that `judge` runs by default. They may have to be generated first.
    fn groups(&self, pool: &mut Pool) -> Result<Group>;

    /// The case in this file, if the problem reads it otherwise than as a plain file.
    fn case_at(&self, path: &Path) -> Result<Option<TestCase>>;
}

impl Group {
    pub fn flat(cases: impl IntoIterator<Item = TestCase>) -> Self {
        Self {
            children: cases.into_iter().map(|case| Node::Case(Arc::new(case))).collect(),
            ..Self::default()
        }
    }

    /// Every case below it, in order.
    pub fn cases(&self) -> Vec<Arc<TestCase>> {
        if let Some(cases) = &self.judging_order {
            return cases.clone();
        }
        let cases_of = |node: &Node| match node {
            Node::Case(case) => vec![Arc::clone(case)],
            Node::Group(group) => group.cases(),
        };
        self.children.iter().flat_map(cases_of).collect()
    }

    /// This group and all below it, each before its children.
    pub fn groups(&self) -> Vec<&Self> {
        let below = self.children.iter().flat_map(|node| match node {
            Node::Case(_) => Vec::new(),
            Node::Group(group) => group.groups(),
        });
        [self].into_iter().chain(below).collect()
    }
}
