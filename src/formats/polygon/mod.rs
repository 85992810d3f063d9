//! Reading a Polygon package, standard or full, from a folder or a zip.

mod generate;
mod groups;
mod manifest;
mod programs;

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use zip::ZipArchive;

use self::generate::Maker;
use self::manifest::{Manifest, Solution};
use self::programs::Package;
use crate::build::Builder;
use crate::build::cache::Entry;
use crate::files::archive;
use crate::model::Verdict::{
    Accepted as AC, MemoryLimit as MLE, RunTimeError as RTE, TimeLimit as TLE, WrongAnswer as WA,
};
use crate::model::text::one_line;
use crate::model::{JudgeFailure, Listener};
use crate::problem::{
    Diagnostic, Expected, Group, JurySolution, Problem, ProgramEvaluator, Reference, Role, Rule,
    TestCase, TestData, Topic,
};
use crate::run::Pool;
use crate::sys::signals;

/// A package that has been converted keeps its `problem.xml`, and is read as what it has become.
const KATTIS_MANIFEST: &str = "problem.yaml";

struct Tests {
    maker: Maker,
    /// With the cache entry that must outlive it.
    made: OnceLock<(Group, Option<Entry>)>,
}

pub fn is_package(path: &Path) -> bool {
    let has = |name: &str| match path.is_dir() {
        true => path.join(name).is_file(),
        false => !near_root_of_zip(path, name).is_empty(),
    };
    path.ends_with(manifest::FILE) || (has(manifest::FILE) && !has(KATTIS_MANIFEST))
}

pub fn load(
    path: &Path,
    builder: &Arc<Builder>,
    listener: &'static dyn Listener,
) -> Result<Problem> {
    read(path, builder, listener).with_context(|| format!("the package {}", path.display()))
}

fn read(path: &Path, builder: &Arc<Builder>, listener: &'static dyn Listener) -> Result<Problem> {
    let (root, workspace) = root_of(path)?;
    let name = if workspace.is_some() { path.file_stem() } else { root.file_name() };
    let name =
        one_line(name.unwrap_or_default().as_encoded_bytes()).trim_start_matches('.').to_owned();
    let manifest = Manifest::read(&root)?;
    let package =
        Arc::new(Package { root, manifest, builder: Arc::clone(builder), _workspace: workspace });
    let manifest = &package.manifest;

    let checker =
        manifest.checker.as_ref().map(|source| package.judge_program(Role::Checker, source));
    let interactor =
        manifest.interactor.as_ref().map(|source| package.judge_program(Role::Interactor, source));
    let evaluator = || ProgramEvaluator {
        checkers: checker.iter().cloned().collect(),
        interactor: interactor.clone(),
        is_scored: groups::is_scored(manifest),
        ..Default::default()
    };
    let main = manifest.solutions.iter().find(|solution| solution.is_main);
    let main = main.map(|main| package.judge_program(Role::Reference, &main.source));
    let maker = Maker {
        package: Arc::clone(&package),
        evaluator: evaluator(),
        main: main.clone(),
        listener,
    };

    let mut problem =
        Problem::new(&name, manifest.limits, Tests { maker, made: OnceLock::new() }, evaluator());
    problem.default_options = Arc::new(groups::default_options(manifest));
    problem.reference = Reference::first_that_builds(main.into_iter().collect());
    problem.validator_programs = manifest
        .validators
        .iter()
        .map(|source| package.judge_program(Role::InputValidator, source))
        .collect();
    let mut warn = |topic, text: String| {
        problem.diagnostics.push(Diagnostic { topic, message: format!("{name}: {text}") })
    };
    for other in &manifest.other_testsets {
        warn(
            Topic::Solutions,
            format!("only the testset {} is judged, and not {other}", manifest.testset),
        );
    }
    if manifest.checker.is_none() {
        warn(Topic::General, "there is no checker, so tokens are compared".to_owned());
    }
    for solution in &manifest.solutions {
        let Solution { source, tag, .. } = solution;
        let name = one_line(source.path.as_os_str().as_encoded_bytes());
        match rules(manifest, solution) {
            Some(rules) => problem.solutions.push(JurySolution {
                name,
                path: package.root.join(&source.path),
                embedded: None,
                expected: Expected::Rules(rules),
            }),
            None => warn(
                Topic::Solutions,
                format!("skipped {name}: nothing is expected of the tag {tag}"),
            ),
        }
    }
    problem.submission_builder = Some(package);
    Ok(problem)
}

/// The folder that holds the manifest, and the workspace that a zip was unpacked into.
fn root_of(path: &Path) -> Result<(PathBuf, Option<TempDir>)> {
    let real = path.canonicalize()?;
    if real.is_dir() {
        return Ok((real, None));
    } else if real.ends_with(manifest::FILE) {
        return Ok((real.with_file_name(""), None));
    }
    let workspace = TempDir::with_prefix("callbluff-")
        .context(JudgeFailure::new("cannot make a temporary folder"))?;
    let folder = workspace.path().canonicalize()?.join("package");
    archive::unpack(&real, &folder, signals::check_interrupt)?;
    let manifests = near_root_of_zip(&real, manifest::FILE);
    ensure!(manifests.len() == 1, "it holds {} packages: unpack it and name one", manifests.len());
    Ok((folder.join(&manifests[0]).with_file_name(""), Some(workspace)))
}

/// The files of this name at the root of a zip, or one folder below it.
fn near_root_of_zip(zip: &Path, name: &str) -> Vec<PathBuf> {
    let archive = File::open(zip).ok().and_then(|file| ZipArchive::new(BufReader::new(file)).ok());
    let files = archive
        .iter()
        .flat_map(ZipArchive::file_names)
        .flatten()
        .map(|file| PathBuf::from(file.replace('\\', "/")));
    files.filter(|file| file.ends_with(name) && file.components().count() <= 2).collect()
}

/// On the tests of a group that has its own tag, that one takes the place of the solution's.
fn rules(manifest: &Manifest, solution: &Solution) -> Option<Vec<Rule>> {
    let scope = |name: String, has: &dyn Fn(Option<&String>) -> bool| {
        let tests = manifest.tests.iter().filter(|test| has(test.group.as_ref()));
        Some((name, tests.map(groups::case_name).collect()))
    };
    let mut rules = vec![rule(&solution.tag)?];
    if !solution.group_tags.is_empty() {
        // The failure that its own tag asks for may still lie in any group.
        let permitted = std::mem::take(&mut rules[0].permitted);
        let is_untagged =
            |name: Option<&String>| solution.group_tags.iter().all(|(it, _)| Some(it) != name);
        let scope = scope("the other groups".to_owned(), &is_untagged);
        rules.push(Rule { scope, permitted, ..Rule::default() });
    }
    rules.extend(solution.group_tags.iter().filter_map(|(group, tag)| {
        let scope = scope(format!("group {group}"), &|name| name == Some(group));
        Some(Rule { scope, ..rule(tag)? })
    }));
    Some(rules)
}

fn rule(tag: &str) -> Option<Rule> {
    let (permitted, required): (&[_], &[_]) = match tag {
        "main" | "accepted" => (&[AC], &[]),
        "rejected" => (&[], &[WA, TLE, RTE]),
        "wrong-answer" | "presentation-error" => (&[AC, WA], &[WA]),
        "time-limit-exceeded" => (&[AC, TLE], &[TLE]),
        "time-limit-exceeded-or-accepted" => (&[AC, TLE], &[]),
        "time-limit-exceeded-or-memory-limit-exceeded" => (&[AC, TLE, MLE], &[TLE, MLE]),
        "memory-limit-exceeded" => (&[AC, MLE], &[MLE]),
        "failed" => (&[], &[RTE]),
        _ => return None,
    };
    Some(Rule {
        permitted: permitted.to_vec(),
        required: required.to_vec(),
        needs_every_case: tag != "rejected",
        ..Rule::default()
    })
}

impl TestData for Tests {
    fn groups(&self, pool: &mut Pool) -> Result<Group> {
        if let Some((group, _)) = self.made.get() {
            return Ok(group.clone());
        }
        let manifest = &self.maker.package.manifest;
        ensure!(!manifest.tests.is_empty(), "{} lists no test", manifest::FILE);
        let (cases, entry) = self.maker.cases(pool)?;
        let group = groups::tree(manifest, cases)?;
        Ok(self.made.get_or_init(|| (group, entry)).0.clone())
    }

    fn case_at(&self, _: &Path) -> Result<Option<TestCase>> {
        Ok(None)
    }
}
