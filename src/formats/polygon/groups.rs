//! A testset as a tree of groups, with its points and dependencies.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::manifest::{Manifest, Test};
use crate::problem::{Aggregation, CaseOptions, CheckerScore, Group, Node, Points, TestCase};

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
    options.points = is_scored(manifest).then(|| points(manifest, test));
    TestCase { options: Arc::new(options), ..TestCase::new(case_name(test), "") }
}

fn points(manifest: &Manifest, test: &Test) -> Points {
    let points = Points::worth(test.points.unwrap_or(0.0));
    if !manifest.gives_percent {
        return points;
    }
    // A complete group pays the least percentage among its tests, so each is worth the whole.
    let whole = test.group.as_ref().and_then(|name| complete_points(manifest, name));
    Points {
        accepted: whole.unwrap_or(points.accepted),
        checker_score: CheckerScore::Percent,
        ..points
    }
}

/// What a group is worth, if its policy is `complete-group`.
fn complete_points(manifest: &Manifest, name: &String) -> Option<f64> {
    let group = manifest.groups.iter().find(|group| group.name == *name && group.is_complete)?;
    group.points.filter(|&points| points != 0.0).or_else(|| Some(sum(manifest, Some(name))))
}

fn sum(manifest: &Manifest, group: Option<&String>) -> f64 {
    let tests = manifest.tests.iter().filter(|test| test.group.as_ref() == group);
    tests.filter_map(|test| test.points).fold(0.0, |sum, points| sum + points)
}

/// `cases` are in the order of the manifest's tests.
pub fn tree(manifest: &Manifest, cases: Vec<TestCase>) -> Result<Group> {
    let cases: Vec<Arc<TestCase>> = cases.into_iter().map(Arc::new).collect();
    let in_group = |name: Option<&String>| {
        let tests =
            manifest.tests.iter().zip(&cases).filter(|(test, _)| test.group.as_ref() == name);
        tests.map(|(_, case)| Node::Case(Arc::clone(case))).collect::<Vec<_>>()
    };
    let mut names: Vec<&String> = Vec::new();
    for name in manifest.tests.iter().filter_map(|test| test.group.as_ref()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let is_scored = is_scored(manifest);
    let (mut total, mut children) = (sum(manifest, None), in_group(None));
    for &name in &names {
        let mut group =
            Group { name: name.clone(), children: in_group(Some(name)), ..Group::default() };
        if is_scored {
            let declared = manifest.groups.iter().find(|group| group.name == *name);
            let complete = complete_points(manifest, name);
            let points = complete.unwrap_or_else(|| sum(manifest, Some(name)));
            group.aggregation = Some(match complete {
                Some(_) if manifest.gives_percent => Aggregation::Min,
                Some(_) => Aggregation::PassFail,
                None => Aggregation::Sum,
            });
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
