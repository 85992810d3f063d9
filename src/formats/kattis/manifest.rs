//! `problem.yaml`, in any of the three formats.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::yaml::{self, Field, keys_of};
use crate::files;
use crate::model::text::{quoted, unknown_name};
use crate::model::{Limits, MIB};
use crate::problem::Timing;

pub const FILE: &str = "problem.yaml";
const TYPES: [&str; 5] = ["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"];
const VALIDATIONS: [&str; 5] = ["default", "custom", "interactive", "score", "multi-pass"];
const MAX_SECONDS: u32 = 1_000_000;
const MAX_MIB: u32 = 1 << 20;
/// problemtools limits neither side of an exchange, and real packages go past the usual 8 MiB.
const INTERACTIVE_MIB: f64 = 256.0;
/// What submissions get while the time limit is being derived from them.
const PROVISIONAL_SECONDS: f64 = 20.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Legacy,
    Draft,
    Current,
}

pub struct Manifest {
    pub version: Version,
    pub is_scoring: bool,
    pub minimizes_score: bool,
    /// A legacy package's output validator gives each case its score.
    pub has_validator_scores: bool,
    pub grading: GradingYaml,
    pub is_interactive: bool,
    /// Set for a multi-pass problem.
    pub max_passes: Option<u32>,
    /// `None` where the presence of an output validator decides.
    pub is_custom: Option<bool>,
    pub validator_flags: Vec<String>,
    pub limits: Limits,
    pub validation_limits: Limits,
    pub timing: Timing,
    /// By what stands between the braces.
    constants: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[expect(dead_code, reason = "an ignored key must be declared, or it would draw a warning")]
struct ProblemYaml {
    problem_format_version: Option<String>,
    r#type: Option<Field>,
    validation: Option<Field>,
    validator_flags: Option<Field>,
    limits: Option<LimitsYaml>,
    languages: Option<Field>,
    constants: Option<BTreeMap<String, Field>>,
    grading: Option<GradingYaml>,
    scoring: Option<GradingYaml>,
    name: Option<IgnoredAny>,
    uuid: Option<IgnoredAny>,
    version: Option<IgnoredAny>,
    author: Option<IgnoredAny>,
    credits: Option<IgnoredAny>,
    source: Option<IgnoredAny>,
    source_url: Option<IgnoredAny>,
    license: Option<IgnoredAny>,
    rights_owner: Option<IgnoredAny>,
    embargo_until: Option<IgnoredAny>,
    keywords: Option<IgnoredAny>,
    allow_file_writing: Option<IgnoredAny>,
}

/// All but `objective` are deprecated.
#[derive(Default, Deserialize)]
#[expect(dead_code, reason = "an ignored key must be declared, or it would draw a warning")]
pub struct GradingYaml {
    objective: Option<String>,
    pub on_reject: Option<String>,
    pub accept_score: Option<String>,
    pub reject_score: Option<String>,
    pub range: Option<Field>,
    show_test_data_groups: Option<IgnoredAny>,
}

/// Numbers are read as text, since setters also put them in quotes.
#[derive(Default, Deserialize)]
#[expect(dead_code, reason = "an ignored key must be declared, or it would draw a warning")]
struct LimitsYaml {
    time_limit: Option<String>,
    time_multiplier: Option<String>,
    time_safety_margin: Option<String>,
    time_multipliers: Option<MultipliersYaml>,
    time_resolution: Option<String>,
    memory: Option<String>,
    output: Option<String>,
    validation_time: Option<String>,
    validation_memory: Option<String>,
    validation_output: Option<String>,
    validation_passes: Option<String>,
    code: Option<IgnoredAny>,
    compilation_time: Option<IgnoredAny>,
    compilation_memory: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
struct MultipliersYaml {
    ac_to_time_limit: Option<String>,
    time_limit_to_tle: Option<String>,
}

/// The value of a key under `limits`, as a number above 0 and up to `$max`.
macro_rules! limit {
    ($limits:ident.$key:ident, $max:expr) => {
        positive(concat!("limits: ", stringify!($key)), $limits.$key.as_deref(), $max)
            .context(FILE)?
    };
}

impl Manifest {
    pub fn read(root: &Path, warnings: &mut Vec<String>) -> Result<Self> {
        if !root.join(FILE).is_file() {
            ensure!(root.join("data").is_dir(), "it has no {FILE}");
            warnings.push(format!("there is no {FILE}, so it is read as a legacy package"));
        }
        let keys = [
            keys_of::<ProblemYaml>(),
            keys_of::<LimitsYaml>(),
            keys_of::<MultipliersYaml>(),
            keys_of::<GradingYaml>(),
        ];
        let file: ProblemYaml =
            yaml::parse(FILE, &yaml::text(root, FILE)?, &keys.concat(), warnings)?;
        let words = |field: &Option<Field>, key| yaml::words(field.as_ref(), key).context(FILE);
        let version = version(file.problem_format_version.as_deref())?;
        let types = check_choices("type", words(&file.r#type, "type")?, &TYPES)?;
        let validation =
            check_choices("validation", words(&file.validation, "validation")?, &VALIDATIONS)?;
        let is = |kind: &str| types.iter().chain(&validation).any(|word| word == kind);
        ensure!(!is("submit-answer"), "{FILE}: submit-answer problems are not implemented");
        if words(&file.languages, "languages")?.iter().any(|language| language != "all") {
            warnings.push(format!("{FILE}: `languages` is not enforced"));
        }

        let mut limits = file.limits.unwrap_or_default();
        if limits.code.is_some() {
            warnings.push(format!("{FILE}: the `code` limit is not enforced"));
        }
        let mut time_limit = limit!(limits.time_limit, MAX_SECONDS);
        if time_limit.is_none() && version != Version::Current {
            time_limit = domjudge_time_limit(root)?;
        }
        let multipliers = limits.time_multipliers.take().unwrap_or_default();
        let is_legacy = version == Version::Legacy;
        let timing = Timing {
            is_stated: time_limit.is_some(),
            headroom: limit!(multipliers.ac_to_time_limit, 1000)
                .or(limit!(limits.time_multiplier, 1000))
                .unwrap_or(if is_legacy { 5.0 } else { 2.0 }),
            slow_margin: limit!(multipliers.time_limit_to_tle, 1000)
                .or(limit!(limits.time_safety_margin, 1000))
                .unwrap_or(if is_legacy { 2.0 } else { 1.5 }),
            resolution: limit!(limits.time_resolution, MAX_SECONDS).unwrap_or(1.0),
            ignores_cache: false,
        };
        let default_output = is("interactive").then_some(INTERACTIVE_MIB);
        let mut validation_limits = run_limits(
            limit!(limits.validation_time, MAX_SECONDS).unwrap_or(60.0),
            limit!(limits.validation_memory, MAX_MIB),
            limit!(limits.validation_output, MAX_MIB).or(default_output),
        );
        validation_limits.wall = validation_limits.cpu + Duration::from_secs(2);
        let passes = limit!(limits.validation_passes, 1_000_000).unwrap_or(2.0) as u32;
        let grading = file.grading.or(file.scoring).unwrap_or_default();
        let objective =
            check_choices("objective", Vec::from_iter(grading.objective.clone()), &["max", "min"])?;
        Ok(Self {
            version,
            minimizes_score: is_legacy && objective == ["min"],
            has_validator_scores: is("score"),
            grading,
            is_scoring: is("scoring"),
            is_interactive: is("interactive"),
            max_passes: is("multi-pass").then_some(passes.max(1)),
            is_custom: match is("custom") || is("interactive") || is("multi-pass") {
                true => Some(true),
                false => is_legacy.then_some(false),
            },
            validator_flags: words(&file.validator_flags, "validator_flags")?,
            limits: run_limits(
                time_limit.unwrap_or(PROVISIONAL_SECONDS),
                limit!(limits.memory, MAX_MIB),
                limit!(limits.output, MAX_MIB).or(default_output),
            ),
            validation_limits,
            timing,
            constants: constants(file.constants.unwrap_or_default()),
        })
    }

    pub fn has_constants(&self) -> bool {
        !self.constants.is_empty()
    }

    /// Replaces each `{{name}}` of a constant by its value.
    pub fn expand(&self, text: String) -> String {
        let replace = |text: String, (name, value): (_, &String)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        };
        self.constants.iter().fold(text, replace)
    }
}

fn version(name: Option<&str>) -> Result<Version> {
    Ok(match name.map(str::trim) {
        None | Some("legacy" | "legacy-icpc") => Version::Legacy,
        Some("2023-07-draft" | "2023-07") => Version::Draft,
        Some("2025-09" | "2025-09-draft") => Version::Current,
        Some(other) => bail!(
            "{FILE}: the format {other} is not implemented; \
             callbluff reads legacy, 2023-07-draft, 2025-09"
        ),
    })
}

fn check_choices(key: &str, words: Vec<String>, known: &[&str]) -> Result<Vec<String>> {
    match words.iter().find(|word| !known.contains(&word.as_str())) {
        Some(word) => bail!("{FILE}: {}", unknown_name(key, word, known)),
        None => Ok(words),
    }
}

fn positive(key: &str, text: Option<&str>, max: u32) -> Result<Option<f64>> {
    let parse = |text: &str| {
        let number =
            text.trim().parse().ok().filter(|&number| number > 0.0 && number <= max.into());
        number.with_context(|| {
            format!(
                "{key} must be a number above 0 and up to {max}, not {}",
                quoted(text.as_bytes())
            )
        })
    };
    text.map(parse).transpose()
}

fn run_limits(seconds: f64, memory_mib: Option<f64>, output_mib: Option<f64>) -> Limits {
    let memory_mib = memory_mib.unwrap_or(2048.0).ceil() as u64;
    let output_bytes = output_mib.unwrap_or(8.0).ceil() as u64 * MIB;
    Limits { output_bytes, ..Limits::new(Duration::from_secs_f64(seconds), memory_mib) }
}

/// The older formats have no key for the time limit, so DOMjudge keeps it in a file of its own.
fn domjudge_time_limit(root: &Path) -> Result<Option<f64>> {
    let read = |name| files::read_text(&root.join(name), MIB).ok();
    let in_settings = || {
        let text = read("domjudge-problem.ini")?;
        let mut pairs = text.lines().filter_map(|line| line.split_once('='));
        let (_, value) = pairs.find(|(key, _)| key.trim() == "timelimit")?;
        Some(("domjudge-problem.ini", value.split([';', '#']).next()?.to_owned()))
    };
    let found = read(".timelimit").map(|text| (".timelimit", text)).or_else(in_settings);
    let Some((name, text)) = found else { return Ok(None) };
    positive("the time limit", Some(text.trim().trim_matches(['\'', '"'])), MAX_SECONDS)
        .context(name)
}

fn constants(fields: BTreeMap<String, Field>) -> BTreeMap<String, String> {
    let mut constants = BTreeMap::new();
    for (name, field) in fields {
        let variants = match field {
            Field::Map(variants) => variants,
            value => [("value".to_owned(), value)].into(),
        };
        for (variant, value) in &variants {
            let Some(text) = value.text() else { continue };
            if variant == "value" {
                constants.insert(name.clone(), text.to_owned());
            }
            constants.insert(format!("{name}.{variant}"), text.to_owned());
        }
    }
    constants
}
