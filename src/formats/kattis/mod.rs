//! Reading a Kattis/ICPC problem package, from a folder or a zip.

mod data;
mod diagnostics;
pub mod export;
mod group_yaml;
mod layout;
mod manifest;
mod package;
mod programs;
mod scoring;
mod staging;
mod submission_builder;
mod submissions;
mod yaml;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use self::package::Package;
use crate::build::Builder;
use crate::problem::{Problem, ProgramEvaluator, Reference};

pub fn load(path: &Path, builder: &Arc<Builder>) -> Result<Problem> {
    let path = match path.parent().filter(|_| path.ends_with(manifest::FILE)) {
        Some(folder) if folder.as_os_str().is_empty() => Path::new("."),
        folder => folder.unwrap_or(path),
    };
    let package = Package::read(path, builder);
    let package = Arc::new(package.with_context(|| format!("the package {}", path.display()))?);
    let manifest = &package.manifest;
    let mut checkers = package.output_validator_programs();
    let evaluator = ProgramEvaluator {
        interactor: checkers.pop_if(|_| manifest.is_interactive),
        checkers,
        max_passes: manifest.max_passes,
        is_scored: manifest.is_scoring,
        ..Default::default()
    };
    // Without a score to compare, only a failed case shows that a solution is partial.
    let has_full_score = package.data.root.max_score.is_some_and(f64::is_finite);
    let partial_must_fail = package.output_validators.is_empty() && !has_full_score;
    let solutions = package.submissions.iter();
    Ok(Problem {
        timing: manifest.timing,
        minimizes_score: manifest.minimizes_score,
        default_options: Arc::new(package.data.default_options.clone()),
        solutions: solutions
            .filter_map(|solution| solution.to_solution(partial_must_fail))
            .collect(),
        reference: Reference::first_that_builds(package.reference_programs()),
        validator_programs: package.input_validator_programs(),
        submission_builder: Some(Arc::clone(&package) as _),
        diagnostics: diagnostics::of(&package),
        ..Problem::new(&package.name, manifest.limits, Arc::clone(&package), evaluator)
    })
}
