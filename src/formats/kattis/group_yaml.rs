//! `testdata.yaml`, `test_group.yaml`, and the YAML file of one case.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::manifest::Manifest;
use super::yaml::{self, Field};
use crate::problem::{Arguments, CaseOptions};

#[derive(Default, Deserialize)]
#[expect(dead_code, reason = "an ignored key must be declared, or it would draw a warning")]
pub struct GroupYaml {
    args: Option<Field>,
    input_validator_args: Option<Field>,
    input_validator_flags: Option<Field>,
    output_validator_args: Option<Field>,
    output_validator_flags: Option<Field>,
    pub on_reject: Option<String>,
    pub grading: Option<Field>,
    pub grader_flags: Option<Field>,
    pub accept_score: Option<String>,
    pub reject_score: Option<String>,
    pub range: Option<Field>,
    pub max_score: Option<String>,
    pub score_aggregation: Option<String>,
    pub require_pass: Option<Field>,
    pub scoring: Option<DraftScoringYaml>,
    pub static_validation_score: Option<Field>,
    static_validator_args: Option<IgnoredAny>,
    input_visualizer_args: Option<IgnoredAny>,
    output_visualizer_args: Option<IgnoredAny>,
    full_feedback: Option<IgnoredAny>,
    hint: Option<IgnoredAny>,
    description: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct DraftScoringYaml {
    pub score: Option<String>,
    pub aggregation: Option<String>,
    #[serde(alias = "require-pass")]
    pub require_pass: Option<Field>,
}

impl GroupYaml {
    pub fn read(
        root: &Path,
        file: &str,
        manifest: &Manifest,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let text = manifest.expand(yaml::text(root, file)?);
        yaml::parse(file, &text, yaml::keys_of::<Self>(), warnings)
    }

    /// `options`, with the arguments that this file sets.
    pub fn overlay(&self, mut options: CaseOptions, manifest: &Manifest) -> Result<CaseOptions> {
        if let Some(args) = &self.args {
            options.arguments = args.words("args")?;
        }
        if let Some(field) =
            self.input_validator_args.as_ref().or(self.input_validator_flags.as_ref())
        {
            options.validators = arguments(field, self.input_validator_args.is_none())?;
        }
        if let Some(field) =
            self.output_validator_args.as_ref().or(self.output_validator_flags.as_ref())
        {
            options.checkers = arguments(field, self.output_validator_args.is_none())?;
            options.checkers.shared.splice(..0, manifest.validator_flags.iter().cloned());
        }
        Ok(options)
    }
}

/// A map gives each validator its arguments. Under a legacy key it may be `{name, flags}` instead.
fn arguments(field: &Field, is_legacy_key: bool) -> Result<Arguments> {
    let Field::Map(map) = field else {
        return Ok(Arguments { shared: field.words("arguments")?, named: BTreeMap::new() });
    };
    let mut named = BTreeMap::new();
    if map.contains_key("flags") || (is_legacy_key && map.contains_key("name")) {
        let name = map.get("name").and_then(Field::text).context("`name` is missing")?;
        named.insert(name.to_owned(), yaml::words(map.get("flags"), "flags")?);
    } else {
        for (name, field) in map {
            named.insert(name.clone(), field.words(name)?);
        }
    }
    Ok(Arguments { shared: Vec::new(), named })
}
