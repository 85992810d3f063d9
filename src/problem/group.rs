//! A problem's own cases, as a tree of groups.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::case::TestCase;
use crate::run::Pool;

#[derive(Clone, Default)]
pub struct Group {
    /// Such as `secret/large`. Empty for the root.
    pub name: String,
    /// In the order of judging.
    pub children: Vec<Node>,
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
        let cases_of = |node: &Node| match node {
            Node::Case(case) => vec![Arc::clone(case)],
            Node::Group(group) => group.cases(),
        };
        self.children.iter().flat_map(cases_of).collect()
    }
}
