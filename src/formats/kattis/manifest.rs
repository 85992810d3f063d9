//! `problem.yaml`, in any of the three formats.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::yaml::{Table, scalar};
use crate::files;
use crate::model::text::unknown_name;
use crate::model::{Limits, MIB};

pub const FILE: &str = "problem.yaml";
const VERSIONS: [&str; 6] =
    ["legacy", "2023-07-draft", "2025-09", "legacy-icpc", "2023-07", "2025-09-draft"];
const TYPES: [&str; 5] = ["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"];
const VALIDATIONS: [&str; 5] = ["default", "custom", "interactive", "score", "multi-pass"];
const KEYS: &str = "problem_format_version type name uuid version author credits source source_url \
    license rights_owner embargo_until limits validation validator_flags grading scoring keywords \
    languages allow_file_writing constants";
const LIMIT_KEYS: &str = "time_limit time_multiplier time_multipliers time_safety_margin \
    time_resolution memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes";
const MAX_SECONDS: u32 = 1_000_000;
const MAX_MIB: u32 = 1 << 20;
/// What submissions get while the time limit is being derived from them.
const PROVISIONAL_SECONDS: f64 = 20.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Legacy,
    Draft,
    Current,
}

pub struct Manifest {
    pub format: Format,
    pub is_scoring: bool,
    pub is_interactive: bool,
    /// Set for a multi-pass problem.
    pub most_passes: Option<u32>,
    /// `None` where the presence of an output validator decides.
    pub is_custom: Option<bool>,
    pub validator_flags: Vec<String>,
    pub limits: Limits,
    pub has_time_limit: bool,
    pub validation_limits: Limits,
    /// From the slowest accepted run to the time limit.
    pub headroom: f64,
    /// From the time limit to a run that is meant to be too slow.
    pub slow_margin: f64,
    pub resolution: f64,
    /// By what stands between the braces.
    pub constants: BTreeMap<String, String>,
    pub warnings: Vec<String>,
}

impl Manifest {
    pub fn read(root: &Path) -> Result<Self> {
        let top =
            Table::read(&root.join(FILE), FILE, |text| text)?.context("it has no problem.yaml")?;
        let format = format(&top)?;
        let types = choices(&top, "type", &TYPES)?;
        let validation = choices(&top, "validation", &VALIDATIONS)?;
        let is = |kind: &str| types.iter().chain(&validation).any(|own| own == kind);
        ensure!(!is("submit-answer"), "{FILE}: submit-answer problems are not implemented");

        let limits = top.table("limits")?;
        let multipliers = limits.table("time_multipliers")?;
        let factor = |key, old_key, usual: [f64; 2]| {
            let given = multipliers.positive(key, 1000)?.or(limits.positive(old_key, 1000)?);
            anyhow::Ok(given.unwrap_or(usual[usize::from(format != Format::Legacy)]))
        };
        let mut time_limit = limits.positive("time_limit", MAX_SECONDS)?;
        if time_limit.is_none() && format != Format::Current {
            time_limit = time_limit_beside(root)?;
        }
        let validation_time = limits.positive("validation_time", MAX_SECONDS)?.unwrap_or(60.0);
        let validation_limits = limits_of(&limits, validation_time, "validation_")?;
        let passes = limits.positive("validation_passes", 1_000_000)?.unwrap_or(2.0) as u32;
        let mut warnings = [top.strangers(KEYS), limits.strangers(LIMIT_KEYS)].concat();
        warnings.extend(multipliers.strangers("ac_to_time_limit time_limit_to_tle"));
        if top.words("languages")?.is_some_and(|languages| languages != ["all"]) {
            warnings.push(format!("{FILE}: `languages` is not enforced"));
        }
        if limits.get("code").is_some() {
            warnings.push(format!("{FILE}: the `code` limit is not enforced"));
        }
        Ok(Self {
            format,
            is_scoring: is("scoring"),
            is_interactive: is("interactive"),
            most_passes: is("multi-pass").then_some(passes.max(1)),
            is_custom: match is("custom") || is("interactive") || is("multi-pass") {
                true => Some(true),
                false => (format == Format::Legacy).then_some(false),
            },
            validator_flags: top.words("validator_flags")?.unwrap_or_default(),
            limits: limits_of(&limits, time_limit.unwrap_or(PROVISIONAL_SECONDS), "")?,
            has_time_limit: time_limit.is_some(),
            validation_limits: Limits {
                wall: validation_limits.cpu + Duration::from_secs(2),
                ..validation_limits
            },
            headroom: factor("ac_to_time_limit", "time_multiplier", [5.0, 2.0])?,
            slow_margin: factor("time_limit_to_tle", "time_safety_margin", [2.0, 1.5])?,
            resolution: limits.positive("time_resolution", MAX_SECONDS)?.unwrap_or(1.0),
            constants: constants(&top.table("constants")?)?,
            warnings,
        })
    }

    /// Replaces each `{{name}}` of a constant by its value.
    pub fn expand(&self, text: String) -> String {
        let replace = |text: String, (name, value): (_, &String)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        };
        self.constants.iter().fold(text, replace)
    }
}

fn format(top: &Table) -> Result<Format> {
    Ok(match top.text("problem_format_version")?.as_deref().map(str::trim) {
        None | Some("legacy" | "legacy-icpc") => Format::Legacy,
        Some("2023-07-draft" | "2023-07") => Format::Draft,
        Some("2025-09" | "2025-09-draft") => Format::Current,
        Some(other) => bail!(
            "{FILE}: the format {other} is not implemented; callbluff reads {}",
            VERSIONS[..3].join(", ")
        ),
    })
}

fn choices(top: &Table, key: &str, known: &[&str]) -> Result<Vec<String>> {
    let words = top.words(key)?.unwrap_or_default();
    match words.iter().find(|word| !known.contains(&word.as_str())) {
        Some(word) => bail!("{FILE}: {}", unknown_name(key, word, known)),
        None => Ok(words),
    }
}

fn limits_of(limits: &Table, seconds: f64, prefix: &str) -> Result<Limits> {
    let mebibytes = |key, usual| {
        let given = limits.positive(&format!("{prefix}{key}"), MAX_MIB)?;
        anyhow::Ok(given.map_or(usual, |number| number.ceil() as u64))
    };
    let limits = Limits::new(Duration::from_secs_f64(seconds), mebibytes("memory", 2048)?);
    Ok(Limits { output_bytes: mebibytes("output", 8)? * MIB, ..limits })
}

/// The older formats have no key for the time limit, so DOMjudge keeps it in a file of its own.
fn time_limit_beside(root: &Path) -> Result<Option<f64>> {
    let read = |name| files::read_text(&root.join(name), MIB).ok();
    let in_settings = || {
        let text = read("domjudge-problem.ini")?;
        let mut pairs = text.lines().filter_map(|line| line.split_once('='));
        let (_, value) = pairs.find(|(key, _)| key.trim() == "timelimit")?;
        Some(("domjudge-problem.ini", value.to_owned()))
    };
    let parse = |(name, text): (&str, String)| {
        let seconds = text.trim().trim_matches(['\'', '"']).parse::<f64>().ok();
        let seconds = seconds.filter(|&seconds| seconds > 0.0 && seconds <= MAX_SECONDS.into());
        seconds.with_context(|| format!("{name}: the time limit must be a number of seconds"))
    };
    read(".timelimit").map(|text| (".timelimit", text)).or_else(in_settings).map(parse).transpose()
}

fn constants(table: &Table) -> Result<BTreeMap<String, String>> {
    let mut constants = BTreeMap::new();
    for (name, value) in &table.entries {
        let variants = match scalar(value) {
            Some(text) => vec![("value".to_owned(), text)],
            None => {
                let variants = table.table(name)?;
                let texts = variants.entries.iter();
                texts.filter_map(|(key, value)| Some((key.clone(), scalar(value)?))).collect()
            }
        };
        for (variant, text) in variants {
            if variant == "value" {
                constants.insert(name.clone(), text.clone());
            }
            constants.insert(format!("{name}.{variant}"), text);
        }
    }
    Ok(constants)
}
