//! Warnings about what a package lacks, and about the parts of it that are not used.

use super::layout::{entries, is_grammar};
use super::package::Package;
use crate::files::Content;
use crate::problem::{Diagnostic, Topic};

/// Folders that would change a verdict or a score, and what they hold.
const UNIMPLEMENTED: [(&str, &str); 2] =
    [("static_validator", "static validators"), ("graders", "graders")];
const VALIDATION_DATA: [&str; 3] =
    ["data/invalid_input", "data/invalid_output", "data/valid_output"];

pub fn of(package: &Package) -> Vec<Diagnostic> {
    let by_topic = [
        (Topic::General, general(package)),
        (Topic::Solutions, for_verify(package)),
        (Topic::Validators, skipped_validators(package)),
    ];
    let mut diagnostics = Vec::new();
    for (topic, warnings) in by_topic {
        let diagnostic = |text| Diagnostic { topic, message: format!("{}: {text}", package.name) };
        diagnostics.extend(warnings.into_iter().map(diagnostic));
    }
    diagnostics
}

fn general(package: &Package) -> Vec<String> {
    let has = |folder| has_files(package, folder);
    let mut warnings = package.warnings.clone();
    let mut warn_if = |applies: bool, text: &str| warnings.extend(applies.then(|| text.to_owned()));
    warn_if(!has("statement") && !has("problem_statement"), "there is no statement");
    warn_if(!has("data/sample"), "there is no sample");
    warn_if(package.input_validators.is_empty(), "there is no input validator");
    warn_if(
        package.output_validators.is_empty()
            && (has("output_validators") || has("output_validator")),
        "the output validator is not used, since problem.yaml lacks `validation: custom`",
    );
    warn_if(
        package.manifest.is_scoring,
        "scores are not implemented: each case gets a verdict, and AC means that all passed",
    );
    for (folder, what) in UNIMPLEMENTED {
        warn_if(has(folder), &format!("{folder}/ is not run: {what} are not implemented"));
    }
    warnings.extend(first_windows_file(package).map(|name| {
        format!("data/{name} has Windows line ends or a byte-order mark, and is used as it is")
    }));
    warnings
}

fn for_verify(package: &Package) -> Vec<String> {
    let mut warnings = package.submission_warnings.clone();
    let unchecked = VALIDATION_DATA.into_iter().filter(|folder| has_files(package, folder));
    warnings.extend(unchecked.map(|folder| format!("{folder}/ is not checked")));
    warnings
}

fn skipped_validators(package: &Package) -> Vec<String> {
    let grammars = package.input_validators.iter().filter(|path| is_grammar(path));
    let names = grammars.filter_map(|path| path.file_name()).map(|name| name.display());
    names
        .map(|name| format!("skipped {name}: Checktestdata and VIVA are not implemented"))
        .collect()
}

fn has_files(package: &Package, folder: &str) -> bool {
    entries(&package.root.join(folder)).is_ok_and(|found| !found.is_empty())
}

fn first_windows_file(package: &Package) -> Option<String> {
    let is_from_windows = |file: &Content| {
        let start = file.head(1024).unwrap_or_default();
        matches!(start[..], [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..])
            || start.windows(2).any(|pair| pair == b"\r\n")
    };
    package.data.cases.iter().find_map(|case| {
        let files = [("in", Some(&case.input)), ("ans", case.answer.as_ref())];
        let (extension, _) = files.iter().find(|(_, file)| file.is_some_and(is_from_windows))?;
        Some(format!("{}.{extension}", case.name))
    })
}
