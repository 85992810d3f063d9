//! Choosing known solutions and cases by name.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use globset::Glob;

use crate::model::text::unknown_name;
use crate::problem::{Group, JurySolution, TestCase};

/// Each pattern is a part of a name, or a glob. None selects all.
pub fn select_solutions(all: &[JurySolution], patterns: &[String]) -> Result<Vec<JurySolution>> {
    let names: Vec<&str> = all.iter().map(|solution| &*solution.name).collect();
    // A path from the shell's completion ends with the name.
    let is_named = |pattern: &str, name: &str| {
        name.contains(pattern) || Path::new(pattern).ends_with(name) || path_matcher(pattern)(name)
    };
    for pattern in patterns {
        let is_known = names.iter().any(|name| is_named(pattern, name));
        ensure!(is_known, unknown_name("submission", pattern, &names));
    }
    let is_selected = |solution: &&JurySolution| {
        patterns.is_empty() || patterns.iter().any(|pattern| is_named(pattern, &solution.name))
    };
    Ok(all.iter().filter(is_selected).cloned().collect())
}

/// Each pattern names groups or cases. None selects all.
pub fn select_cases(root: &Group, patterns: &[String]) -> Result<Vec<Arc<TestCase>>> {
    let (groups, mut cases) = (root.groups(), root.cases());
    let mut selected = HashSet::new();
    for pattern in patterns {
        let matches = path_matcher(pattern);
        let named = groups[1..].iter().filter(|group| matches(&group.name));
        let mut found: Vec<_> = named.flat_map(|group| group.cases()).collect();
        // A group and a case may both be called 1.
        if found.is_empty() {
            found.extend(cases.iter().filter(|case| matches(&case.name)).cloned());
        }
        let names: Vec<&str> = match &groups[1..] {
            [] => cases.iter().map(|case| &*case.name).collect(),
            groups => groups.iter().map(|group| &*group.name).collect(),
        };
        ensure!(!found.is_empty(), unknown_name("group or case", pattern, &names));
        selected.extend(found.iter().map(|case| case.name.clone()));
    }
    cases.retain(|case| patterns.is_empty() || selected.contains(&case.name));
    Ok(cases)
}

/// A test of whether `pattern` matches a path or a folder above it, with or without its first folders.
fn path_matcher(pattern: &str) -> impl Fn(&str) -> bool + use<> {
    let pattern = format!("**/{}", pattern.trim_end_matches('/').trim_start_matches("data/"));
    let glob = Glob::new(&pattern).map(|glob| glob.compile_matcher());
    move |path| {
        glob.as_ref().is_ok_and(|glob| Path::new(path).ancestors().any(|it| glob.is_match(it)))
    }
}
