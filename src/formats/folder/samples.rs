//! Finding a program's samples, in a folder that may hold those of several problems.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::roles::has_role;
use super::{name_of, stem_of};
use crate::files;
use crate::formats::companion::{self, Task};
use crate::problem::case_names;

/// Only these are searched, so that saved failures and other problems' folders stay out.
const SAMPLE_FOLDERS: [&str; 7] =
    ["", "test", "tests", "sample", "samples", "testcases", "examples"];
const INPUT_FOLDERS: [&str; 3] = ["", "in", "input"];
/// `test1.in` is not the sample of a `test.cpp` that happens to lie beside it.
const GENERIC_NAMES: [&str; 5] = ["test", "sample", "example", "in", "input"];
const PROBLEM_LETTERS: RangeInclusive<char> = 'a'..='m';

/// The input files for `programs`, and CPH's file if there is one. With no programs, all inputs.
pub fn find(folder: &Path, programs: &[PathBuf], sources: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let inputs = inputs_in(folder);
    let mut chosen: Option<(&PathBuf, Vec<PathBuf>)> = None;
    for program in programs {
        let mut samples = in_own_folder(folder, program);
        if samples.is_empty() {
            samples = of_program(program, &inputs, sources);
        }
        if let Some(path) = companion::saved_task_of(program)
            && !Task::read(&path)?.cases().is_empty()
        {
            samples.push(path);
        }
        match &chosen {
            Some((first, others)) if !samples.is_empty() && !others.is_empty() => {
                if samples != *others {
                    bail!(
                        "{} and {} have different samples\njudge them one at a time, or give --case FILE_OR_DIR",
                        name_of(first),
                        name_of(program)
                    );
                }
            }
            Some(_) if samples.is_empty() => {}
            _ => chosen = Some((program, samples)),
        }
    }
    Ok(chosen.map_or(inputs, |(_, samples)| samples))
}

/// `a/1.in` or `tests/a/1.in`, for `a.cpp`.
fn in_own_folder(folder: &Path, program: &Path) -> Vec<PathBuf> {
    let stem = program
        .file_stem()
        .filter(|stem| !SAMPLE_FOLDERS.iter().chain(&INPUT_FOLDERS).any(|name| stem == name));
    let inputs = |stem| SAMPLE_FOLDERS.map(|samples| inputs_in(&folder.join(samples).join(stem)));
    stem.map(inputs).unwrap_or_default().concat()
}

fn inputs_in(folder: &Path) -> Vec<PathBuf> {
    let is_sample = |path: &PathBuf| {
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
        // A file named `1` may well be what `1.cpp` was compiled to.
        let is_doubtful = case_names::is_number(path) && case_names::answer_of(path).is_none();
        case_names::is_input(path) && !is_hidden && !is_doubtful
    };
    let folders =
        SAMPLE_FOLDERS.iter().flat_map(|samples| INPUT_FOLDERS.map(|inputs| [samples, inputs]));
    let mut inputs = Vec::new();
    for names in folders {
        let path: PathBuf = folder
            .iter()
            .chain(names.iter().filter(|name| !name.is_empty()).map(|name| name.as_ref()))
            .collect();
        let start = inputs.len();
        inputs.extend(files::directly_in(&path).into_iter().filter(is_sample));
        inputs[start..].sort_by_cached_key(|input| natural_order(input));
    }
    inputs
}

/// Puts `sample-2` before `sample-10`.
fn natural_order(input: &Path) -> (String, usize) {
    let stem = stem_of(input);
    (stem.trim_end_matches(|character: char| character.is_ascii_digit()).to_owned(), stem.len())
}

/// CP Editor saves the tests of `a.cpp` as `a_1.in`, beside those of `b.cpp`.
fn of_program(program: &Path, inputs: &[PathBuf], sources: &[PathBuf]) -> Vec<PathBuf> {
    let mut stems: Vec<String> = sources.iter().map(|source| stem_of(source)).collect();
    stems.retain(|stem| !GENERIC_NAMES.contains(&stem.as_str()));
    let stem = stem_of(program);
    // Problem B's samples may be there before its source is.
    if stem.parse::<char>().is_ok_and(|letter| PROBLEM_LETTERS.contains(&letter)) {
        stems.extend(PROBLEM_LETTERS.map(String::from));
    }
    let owner = |input: &Path| {
        let name = stem_of(input);
        stems.iter().filter(|stem| is_numbered_after(&name, stem)).max_by_key(|stem| stem.len())
    };
    let owners: BTreeSet<&String> = inputs.iter().filter_map(|input| owner(input)).collect();
    let is_only_problem = owners.len() == 1;
    let problem = owners
        .iter()
        .copied()
        .filter(|owner| is_variant_of(&stem, owner) || (is_only_problem && has_role(program)))
        .max_by_key(|owner| owner.len());
    let belongs = |input: &&PathBuf| match owner(input) {
        None => problem.is_none() || is_only_problem,
        owner => owner == problem,
    };
    inputs.iter().filter(belongs).cloned().collect()
}

/// `a`, `a1`, `a_1` and `a_in1` are named after `a`, and `a12` not after `a1`.
fn is_numbered_after(name: &str, stem: &str) -> bool {
    let Some(rest) = name.strip_prefix(stem) else { return false };
    let number = rest.strip_prefix(['_', '-', '.']).map(|rest| {
        let mut unmarked = GENERIC_NAMES.iter().filter_map(|word| rest.strip_prefix(word));
        unmarked.next_back().map_or(rest, |rest| rest.trim_start_matches(['_', '-']))
    });
    // `a625` is how a failure is saved.
    let needs_separator = stem.ends_with(|last: char| last.is_ascii_digit()) && !rest.is_empty()
        || stem.len() == 1 && rest.len() > 2;
    (number.is_some() || !needs_separator)
        && number.unwrap_or(rest).bytes().all(|byte| byte.is_ascii_digit())
}

/// `a_fast` solves the problem of `a`. `a2` may not: contests have problems A1 and A2.
fn is_variant_of(program: &str, stem: &str) -> bool {
    program
        .strip_prefix(stem)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['_', '-', '.']))
}
