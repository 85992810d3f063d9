//! Choosing the cases to judge, and making them ready: validated, and with their answers.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::context::JudgeContext;
use crate::files::{self, Content};
use crate::formats::companion::{self, Task};
use crate::model::JudgeFailure;
use crate::model::text::unknown_name;
use crate::problem::{
    AnswerUse, Group, Problem, Reference, TestCase, Validator, Validity, case_names,
};
use crate::run::Worker;

#[derive(Default)]
pub struct Selection<'a> {
    /// Files and folders, in place of the problem's own cases.
    pub paths: &'a [PathBuf],
    /// The case files that were found in the folder, for when there are no `paths`.
    pub samples: &'a [PathBuf],
    /// The names of the only cases to keep.
    pub only: &'a [String],
    /// The answers at `paths` came from a reference, and are missing where none could be had.
    pub are_saved_failures: bool,
}

impl JudgeContext {
    pub fn select_cases(&mut self, selection: &Selection<'_>) -> Result<Vec<Arc<TestCase>>> {
        let group = match (selection.paths, selection.samples) {
            ([], []) => self.problem.tests.groups(&mut self.pool)?,
            ([], samples) => Group::flat(self.read_samples(samples)?),
            (paths, _) if selection.are_saved_failures => Group::flat(self.read_saved(paths)?),
            (paths, _) => {
                let cases = read_cases(&self.problem, paths)?;
                if let Some(case) = cases.iter().find(|case| lacks_answer(&self.problem, case)) {
                    bail!("{}: add one, or give --reference", no_answer(case));
                }
                Group::flat(cases)
            }
        };
        let mut cases = group.cases();
        let names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
        if let Some(name) = selection.only.iter().find(|&name| !names.contains(&name.as_str())) {
            bail!(unknown_name("case", name, &names));
        }
        cases.retain(|case| selection.only.is_empty() || selection.only.contains(&case.name));
        for case in &cases {
            case.notes
                .iter()
                .for_each(|note| self.listener.warn(&format!("{}: {note}", case.name)));
        }
        Ok(cases)
    }

    /// An answer that is older than the reference may be wrong, and is left for it to make again.
    fn read_saved(&self, paths: &[PathBuf]) -> Result<Vec<TestCase>> {
        let changed = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let references = self.problem.reference.iter().flat_map(Reference::candidates);
        let newest = references.filter_map(|reference| changed(&reference.spec.path)).max();
        let mut cases = read_cases(&self.problem, paths)?;
        // The spec may have been corrected since, or the case be another problem's.
        if let Some(spec) = &self.problem.input_spec {
            cases.retain(|case| {
                let validity = spec.spec.validate(&case.input, false);
                let Ok(Validity::Invalid(reason)) = validity else { return true };
                self.listener
                    .warn(&format!("{} is invalid, so it is left out: {reason}", case.name));
                false
            });
            ensure!(!cases.is_empty(), "none of the saved failures is valid");
        }
        for case in &mut cases {
            let answer = case.path.as_deref().and_then(case_names::answer_of);
            if answer.is_some_and(|answer| changed(&answer) < newest) {
                case.answer = None;
            }
            if lacks_answer(&self.problem, case) {
                case.notes.push("it has no answer, so only crashes and limits count".to_owned());
            }
        }
        Ok(cases)
    }

    /// An input that the user keeps for trying things out must not stop the others from running.
    fn read_samples(&self, paths: &[PathBuf]) -> Result<Vec<TestCase>> {
        let cases = read_cases(&self.problem, paths)?.into_iter();
        let (lacking, usable): (Vec<_>, Vec<_>) =
            cases.partition(|case| lacks_answer(&self.problem, case));
        if let ([case, ..], []) = (&lacking[..], &usable[..]) {
            bail!(
                "{}\nadd one, or a slow but right solution named brute.py, brute.cpp or the like",
                no_answer(case)
            );
        }
        for case in &lacking {
            self.listener.warn(&format!("{}, so it is left out", no_answer(case)));
        }
        Ok(usable)
    }

    /// No verdict on an invalid case would mean anything.
    pub fn refuse_invalid(&mut self, cases: &[Arc<TestCase>]) -> Result<()> {
        let check = |worker: &mut Worker, case: &Arc<TestCase>| match self
            .problem
            .validate(worker, case, false)?
        {
            Validity::Invalid(reason) => {
                let name =
                    case.path.as_ref().map_or(case.name.clone(), |path| path.display().to_string());
                bail!("{name} is invalid: {reason}")
            }
            _ => Ok(()),
        };
        self.pool.map(cases.iter(), check).map(drop)
    }

    /// Asks the reference for the answers that cases lack. Where it fails, the case is marked, so
    /// that the others are still judged.
    pub fn add_answers(&mut self, cases: &mut [Arc<TestCase>]) -> Result<()> {
        let problem = &self.problem;
        let mut lacking: Vec<_> =
            cases.iter_mut().filter(|case| problem.reference_for(case).is_some()).collect();
        let (Some(reference), false) = (&problem.reference, lacking.is_empty()) else {
            return Ok(());
        };
        reference.solution().program()?;
        let progress = self.listener.counting("making answers", Some(lacking.len() as u64));
        self.pool.map(lacking.iter_mut(), |worker, case| {
            let case = Arc::make_mut(case);
            match problem.make_answer(worker, case).with_context(|| format!("on {}", case.name)) {
                Err(error) if error.is::<JudgeFailure>() => {
                    case.judge_error = Some(format!("{error:#}"))
                }
                answer => case.answer = answer?.map(Content::on_disk).transpose()?,
            }
            progress.advance();
            Ok(())
        })?;
        drop(progress);
        let errors = lacking.iter().filter_map(|case| case.judge_error.as_ref());
        errors.take(3).for_each(|error| self.listener.error(error));
        let is_silent =
            |case: &&mut Arc<TestCase>| case.answer.as_ref().is_some_and(Content::is_blank);
        Ok(reference.check_has_printed(!lacking.iter().all(is_silent))?)
    }
}

fn lacks_answer(problem: &Problem, case: &TestCase) -> bool {
    case.answer.is_none()
        && problem.reference.is_none()
        && problem.evaluator.answer_use() == AnswerUse::Required
}

fn no_answer(case: &TestCase) -> String {
    match &case.path {
        Some(path) if case_names::has_extension(path, "in") => {
            format!("{} has no .ans or .out file beside it", path.display())
        }
        Some(path) => {
            let answer = case_names::usual_answer(path);
            format!("{} has no answer file, such as {}", path.display(), answer.display())
        }
        None => format!("{} has no expected output", case.name),
    }
}

fn read_cases(problem: &Problem, paths: &[PathBuf]) -> Result<Vec<TestCase>> {
    let mut cases = Vec::new();
    for path in case_files(paths)? {
        if companion::is_saved_task(&path) {
            let samples = Task::read(&path)?.cases();
            ensure!(!samples.is_empty(), "{} holds no tests", path.display());
            cases.extend(samples.into_iter().map(|case| problem.with_default_options(case)));
        } else {
            cases.push(problem.read_case(&path)?);
        }
    }
    // Files of one name in different folders are named by their paths.
    let mut uses: HashMap<String, usize> = HashMap::new();
    cases.iter().for_each(|case| *uses.entry(case.name.clone()).or_default() += 1);
    for case in cases.iter_mut().filter(|case| uses[&case.name] > 1) {
        if let Some(path) = &case.path {
            case.name = path.with_file_name(&case.name).display().to_string();
        }
    }
    Ok(cases)
}

/// The files that the user named, and the inputs in the folders.
pub fn case_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let expand = |path: &Path| {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let mut found = files::below(path)?;
        // Beside .in files, a file such as `in1.txt` is more likely a note than a case.
        match found.iter().any(|file| case_names::has_extension(file, "in")) {
            true => found.retain(|file| case_names::has_extension(file, "in")),
            false => found.retain(|file| case_names::is_input(file)),
        }
        if found.is_empty() {
            found = companion::saved_tasks(path);
            ensure!(
                found.len() < 2,
                "{} holds the tests of several programs: name one .prob file",
                path.display()
            );
        }
        ensure!(
            !found.is_empty(),
            "{} holds no .in files, nor inputs named like in1.txt, in_1.txt, 01 or in/1.txt",
            path.display()
        );
        Ok(found)
    };
    // A shell's `tests/*` names the answers too.
    let inputs = || paths.iter().filter(|path| case_names::is_input(path));
    let others = |input| case_names::possible_answers(input).filter(move |answer| answer != input);
    let answers: HashSet<PathBuf> = inputs().flat_map(|input| others(input.as_path())).collect();
    let paths = paths.iter().filter(|&path| !answers.contains(path));
    Ok(paths.map(|path| expand(path)).collect::<Result<Vec<_>>>()?.concat())
}
