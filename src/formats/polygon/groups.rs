//! A testset as a tree of groups, with its points and dependencies.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::manifest::{Manifest, Test};
use crate::problem::{Aggregation, CaseOptions, Group, Node, Points, TestCase};

pub fn is_scored(manifest: &Manifest) -> bool {
    let of_tests = manifest.tests.iter().map(|test| test.points);
    of_tests
        .chain(manifest.groups.iter().map(|group| group.points))
        .flatten()
        .any(|points| points != 0.0)
}

pub fn case_name(test: &Test) -> String {
    test.input.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn default_options(manifest: &Manifest) -> CaseOptions {
    CaseOptions { file_io: manifest.file_io.clone(), ..CaseOptions::default() }
}

/// The case that a test becomes, without its files.
pub fn blank_case(manifest: &Manifest, test: &Test) -> TestCase {
    let mut options = default_options(manifest);
    options.validators.shared = vec!["--testset".to_owned(), manifest.testset.clone()];
    options
        .validators
        .shared
        .extend(test.group.iter().flat_map(|group| ["--group".to_owned(), group.clone()]));
    options.points = is_scored(manifest).then(|| Points::worth(test.points.unwrap_or(0.0)));
    TestCase { options: Arc::new(options), ..TestCase::new(case_name(test), "") }
}

/// `cases` are in the order of the manifest's tests.
pub fn tree(manifest: &Manifest, cases: Vec<TestCase>) -> Result<Group> {
    let cases: Vec<Arc<TestCase>> = cases.into_iter().map(Arc::new).collect();
    let in_group = |name: Option<&String>| {
        let tests =
            manifest.tests.iter().zip(&cases).filter(|(test, _)| test.group.as_ref() == name);
        let (points, nodes): (Vec<f64>, Vec<Node>) = tests
            .map(|(test, case)| (test.points.unwrap_or(0.0), Node::Case(Arc::clone(case))))
            .unzip();
        (points.iter().sum::<f64>(), nodes)
    };
    let mut names: Vec<&String> = Vec::new();
    for name in manifest.tests.iter().filter_map(|test| test.group.as_ref()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let is_scored = is_scored(manifest);
    let (mut total, mut children) = in_group(None);
    for &name in &names {
        let (sum, nodes) = in_group(Some(name));
        let mut group = Group { name: name.clone(), children: nodes, ..Group::default() };
        if is_scored {
            let declared = manifest.groups.iter().find(|group| group.name == *name);
            let complete = declared.filter(|group| group.is_complete);
            let points = complete
                .and_then(|group| group.points)
                .filter(|&points| points != 0.0)
                .unwrap_or(sum);
            group.aggregation =
                Some(if complete.is_some() { Aggregation::PassFail } else { Aggregation::Sum });
            (group.max_score, group.stops_at_failure) = (Some(points), complete.is_some());
            group.requires = declared.map(|group| group.dependencies.clone()).unwrap_or_default();
            for required in &group.requires {
                ensure!(
                    names.contains(&required),
                    "the group {name} depends on {required}, which has no test"
                );
            }
            total += points;
        }
        children.push(Node::Group(group));
    }
    Ok(Group {
        children,
        aggregation: is_scored.then_some(Aggregation::Sum),
        max_score: is_scored.then_some(total),
        judging_order: Some(cases),
        ..Group::default()
    })
}
