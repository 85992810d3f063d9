//! Warnings about what a package lacks, and about the parts of it that are not used.

use serde_json::Value;
use walkdir::WalkDir;

use super::layout::{entries, is_allowed_name, is_clutter};
use super::manifest::Version;
use super::package::Package;
use super::yaml;
use crate::files::Content;
use crate::model::text::{counted, one_line};
use crate::problem::{Diagnostic, Topic};

const GENERATORS: &str = "generators/generators.yaml";
/// Where a file that is ignored could change a verdict.
const JUDGED_FOLDERS: [&str; 8] = [
    "data",
    "submissions",
    "include",
    "graders",
    "input_validators",
    "input_format_validators",
    "output_validator",
    "output_validators",
];
const LISTED_NAMES: usize = 5;
const VALIDATION_DATA: [&str; 3] =
    ["data/invalid_input", "data/invalid_output", "data/valid_output"];

pub fn of(package: &Package) -> Vec<Diagnostic> {
    let by_topic = [(Topic::General, general(package)), (Topic::Solutions, for_verify(package))];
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
        has("static_validator"),
        "static_validator/ is not run: static validators are not implemented",
    );
    warn_if(
        has("graders")
            && !(package.manifest.is_scoring && package.manifest.version == Version::Legacy),
        "graders/ is not run: only a legacy package of `type: scoring` has graders",
    );
    warnings.extend(forbidden_names(package));
    warnings.extend(first_windows_file(package).map(|name| {
        format!("data/{name} has Windows line ends or a byte-order mark, and is used as it is")
    }));
    warnings
}

fn for_verify(package: &Package) -> Vec<String> {
    let mut warnings = package.submission_warnings.clone();
    let unchecked = VALIDATION_DATA.into_iter().filter(|folder| has_files(package, folder));
    warnings.extend(unchecked.map(|folder| format!("{folder}/ is not checked")));
    let secret = package.data.cases.iter().filter(|case| case.name.starts_with("secret/")).count();
    if secret == 0 {
        warnings
            .push("there is no case in data/secret, so only the samples are checked".to_owned());
    }
    if package.root.join(GENERATORS).is_file() && !(1..=secret).contains(&generated_cases(package))
    {
        warnings.push(format!(
            "{GENERATORS} is not run, so the cases that it would add to data/ are not checked: \
             generate them first, as with `bt generate`"
        ));
    }
    if !package.submissions.iter().any(|submission| submission.folder() == "accepted") {
        warnings.push("there is no accepted submission, so the answers are not checked".to_owned());
    }
    warnings
}

/// At least how many secret cases BAPCtools' list of generators describes. 0 if that is unclear.
fn generated_cases(package: &Package) -> usize {
    fn count(node: &Value) -> usize {
        let entries =
            |value: &Value| value.as_object().map_or(0, |map| map.values().map(count).sum());
        match node.get("data") {
            Some(Value::Array(list)) => list.iter().map(entries).sum(),
            Some(map) => entries(map),
            None => usize::from(node.get("include").is_none()),
        }
    }
    let text = yaml::text(&package.root, GENERATORS).unwrap_or_default();
    let file: Value = yaml::parse(GENERATORS, &text, &[], &mut Vec::new()).unwrap_or_default();
    file.pointer("/data/secret").filter(|secret| secret.get("data").is_some()).map_or(0, count)
}

fn forbidden_names(package: &Package) -> Option<String> {
    let mut names = Vec::new();
    for folder in JUDGED_FOLDERS {
        let walk = WalkDir::new(package.root.join(folder)).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            if !is_clutter(&name) && !is_allowed_name(&name) {
                let path = entry.path().strip_prefix(&package.root).unwrap_or(entry.path());
                names.push(one_line(path.as_os_str().as_encoded_bytes()));
            }
            !is_clutter(&name) && is_allowed_name(&name)
        });
        walk.for_each(drop);
    }
    let more = names.split_off(names.len().min(LISTED_NAMES)).len() as u64;
    names.extend((more > 0).then(|| counted(more, "other")));
    let rule = "the format allows only ASCII letters, digits, `_`, `.` and `-` in a name";
    (!names.is_empty()).then(|| format!("ignored {}: {rule}", names.join(", ")))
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
