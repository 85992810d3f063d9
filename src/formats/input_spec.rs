//! Reads the input spec that the user gives, as a file or as text.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::files;
use crate::model::text::printable;
use crate::problem::{Diagnostic, InputSpec, Problem, ReferenceScope, Topic};
use crate::spec::limits::MAX_SPEC_BYTES;
use crate::spec::{self, Spec};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SpecOptions {
    /// A file, or the spec itself.
    pub spec: Option<PathBuf>,
    /// More rules for every case.
    pub rules: Vec<String>,
    /// The rules for the cases that the reference may be given.
    pub reference_rules: Option<String>,
}

/// A package's reference solves the whole problem. One that the user names may be a brute force.
pub fn add(
    mut problem: Problem,
    options: &SpecOptions,
    is_reference_loose: bool,
) -> Result<Problem> {
    let Some(given) = &options.spec else {
        ensure!(options.rules.is_empty(), "--where adds rules to a spec: give --spec");
        ensure!(options.reference_rules.is_none(), "--reference-where needs a spec: give --spec");
        return Ok(problem);
    };
    let (origin, text) = read(given)?;
    let rules: Vec<_> = options.rules.iter().map(|rules| ("--where", rules.as_str())).collect();
    let spec = Spec::parse_with(&origin, &text, &rules).map_err(as_error)?;
    let scope = match &options.reference_rules {
        Some(_) if problem.reference.is_none() => bail!("--reference-where needs --reference"),
        Some(rules) => {
            ReferenceScope::Within(spec.with_rules("--reference-where", rules).map_err(as_error)?)
        }
        None if is_reference_loose => ReferenceScope::Learnt,
        None => ReferenceScope::All,
    };
    let messages = spec.warnings().iter().map(shown);
    problem
        .diagnostics
        .extend(messages.map(|message| Diagnostic { topic: Topic::General, message }));
    Ok(InputSpec::add_to(problem, spec, scope))
}

/// The name for messages, and the text.
fn read(given: &Path) -> Result<(String, String)> {
    let text = given.to_string_lossy().into_owned();
    // Every spec with a name in it has a blank before its `where`.
    if !given.exists() && text.contains(|c: char| c.is_whitespace() || c == ';') {
        return Ok(("--spec".to_owned(), text));
    }
    // UTF-16 takes two bytes for each of the parser's.
    let contents = files::read_text(given, 2 * MAX_SPEC_BYTES as u64);
    let contents = contents.with_context(|| format!("the spec {text}"))?;
    Ok((text, contents))
}

fn shown(diagnostic: &spec::Diagnostic) -> String {
    printable(diagnostic.to_string().as_bytes())
}

fn as_error(diagnostic: spec::Diagnostic) -> anyhow::Error {
    anyhow!(shown(&diagnostic))
}
