//! Sorting case files into valid, disputed and invalid.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::cases::case_files;
use super::context::{JudgeContext, Needs};
use crate::files::{self, Content};
use crate::formats::companion::{self, Task};
use crate::problem::{Problem, TestCase, Validity};
use crate::run::Worker;

/// Each file as the user knows it, with its result. No `paths` means a package's own cases.
pub fn validate(
    context: &mut JudgeContext,
    paths: &[PathBuf],
    strict: bool,
) -> Result<Vec<(PathBuf, Result<Validity>)>> {
    context.build(Needs { validators: true, ..Needs::default() }, &[])?;
    let JudgeContext { problem, pool, .. } = context;
    ensure!(
        problem.can_validate(),
        "there is no input validator to run: give --spec or --validator"
    );
    if !paths.is_empty() {
        let results = pool.map(case_files(paths)?.into_iter(), |worker, path| {
            if !companion::is_saved_task(&path) {
                return Ok(vec![(path.clone(), validate_file(problem, worker, &path, strict))]);
            }
            let validate = |case: TestCase| {
                let name = format!("{} ({})", path.display(), case.name);
                (name.into(), problem.validate(worker, &problem.with_default_options(case), strict))
            };
            Ok(Task::read(&path)?.cases().into_iter().map(validate).collect())
        })?;
        return Ok(results.into_iter().flatten().collect());
    }
    let advice = "name the files or folders to validate";
    let cases = problem.tests.groups(pool).context(advice)?.cases();
    ensure!(!cases.iter().any(|case| case.is_valid_by_construction), advice);
    pool.map(cases.iter(), |worker, case| {
        let name = case.path.clone().unwrap_or_else(|| case.name.clone().into());
        Ok((name, problem.validate(worker, case, strict)))
    })
}

fn validate_file(
    problem: &Problem,
    worker: &mut Worker,
    path: &Path,
    strict: bool,
) -> Result<Validity> {
    let saved =
        Content::of_file(path).with_context(|| format!("cannot read {}", path.display()))?;
    // Validators in process read files as people save them. Programs do not.
    if problem.validator_programs.is_empty() {
        return problem.validate(worker, &TestCase::with_input("", saved), strict);
    }
    if let Some(case) = problem.tests.case_at(path)? {
        return problem.validate(worker, &case, strict);
    }
    let input = match files::normalize(&saved).with_context(|| path.display().to_string())? {
        Some(_) if strict => {
            return Ok(Validity::Invalid(
                "not canonical: not plain UTF-8 with Unix line ends".into(),
            ));
        }
        normalized => normalized.unwrap_or(saved),
    };
    problem.validate(worker, &problem.with_default_options(TestCase::with_input("", input)), strict)
}
