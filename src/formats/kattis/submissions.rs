//! A package's submissions, and what their folders and `submissions.yaml` ask of them.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::data::Data;
use super::layout::entries;
use super::manifest::{Manifest, Version};
use super::yaml::{self, Field};
use crate::model::Verdict;
use crate::model::Verdict::{
    Accepted as AC, RunTimeError as RTE, TimeLimit as TLE, WrongAnswer as WA,
};
use crate::model::text::{one_line, unknown_name};
use crate::problem::{Expected, Group, JurySolution, Rule, ScoreRule};

const FILE: &str = "submissions/submissions.yaml";

#[derive(Default)]
pub struct JurySubmission {
    /// Such as `accepted/a.py`.
    pub name: String,
    pub path: PathBuf,
    /// A code of the format's table of languages.
    pub language: Option<String>,
    pub entry: Option<String>,
    pub is_model: bool,
    /// The rule of its folder first, if that has one.
    rules: Vec<Rule>,
}

/// What stands under a pattern of submissions, or below that under a pattern of cases.
#[derive(Default, Deserialize)]
#[expect(dead_code, reason = "an ignored key must be declared, or it would draw a warning")]
struct PatternYaml {
    permitted: Option<Field>,
    required: Option<Field>,
    score: Option<Value>,
    message: Option<Field>,
    use_for_time_limit: Option<Field>,
    language: Option<String>,
    entrypoint: Option<String>,
    model_solution: Option<Field>,
    authors: Option<IgnoredAny>,
}

/// `*` within a name, and `{a,b}`.
struct Pattern(GlobMatcher);

impl JurySubmission {
    pub fn folder(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    /// `None` if nothing is expected of it. The folders of our finer verdicts are understood too.
    pub fn to_solution(&self, partial_must_fail: bool) -> Option<JurySolution> {
        let mut rules = self.rules.clone();

        if self.folder() == "partially_accepted" && partial_must_fail {
            rules.push(Rule { required: vec![WA, TLE, RTE], ..Rule::default() });
        }
        let expected = match rules.is_empty() {
            true => Expected::Verdict(Verdict::of_folder(self.folder())?),
            false => Expected::Rules(rules),
        };
        let name = one_line(format!("submissions/{}", self.name).as_bytes());
        Some(JurySolution { name, path: self.path.clone(), embedded: None, expected })
    }
}

pub fn read(
    root: &Path,
    manifest: &Manifest,
    data: &Data,
    warnings: &mut Vec<String>,
) -> Result<Vec<JurySubmission>> {
    let mut submissions = Vec::new();
    for (folder, path) in entries(&root.join("submissions"))? {
        let is_note = [".yaml", ".md", ".txt"].iter().any(|end| folder.ends_with(end));
        if path.is_file() && !is_note {
            warnings.push(format!("skipped submissions/{folder}: it is in no folder"));
        }
        for (name, path) in entries(&path)? {
            let rules = Vec::from_iter(folder_rule(&folder, manifest));
            let name = format!("{folder}/{name}");
            submissions.push(JurySubmission { name, path, rules, ..Default::default() });
        }
    }
    let patterns: Map<String, Value> = yaml::parse(FILE, &yaml::text(root, FILE)?, &[], warnings)?;
    for (pattern, value) in &patterns {
        let location = format!("{FILE}: {pattern}");
        let mut warn = |text: String| warnings.push(format!("{location}{text}"));
        apply(pattern, value, &mut submissions, manifest, data, &mut warn)
            .with_context(|| location.clone())?;
    }
    let skipped = submissions.iter().filter(|submission| submission.to_solution(true).is_none());
    warnings.extend(skipped.map(|JurySubmission { name, .. }| {
        format!("skipped submissions/{name}: nothing is expected of its folder")
    }));
    Ok(submissions)
}

fn folder_rule(folder: &str, manifest: &Manifest) -> Option<Rule> {
    let is_legacy = manifest.version == Version::Legacy;
    let (permitted, required): (&[Verdict], &[Verdict]) = match folder {
        "accepted" => (&[AC], &[]),
        "wrong_answer" => (&[AC, WA], &[WA]),
        "time_limit_exceeded" if is_legacy => (&[AC, WA, TLE], &[TLE]),
        "time_limit_exceeded" => (&[AC, TLE], &[TLE]),
        "run_time_error" if is_legacy => (&[], &[RTE]),
        "run_time_error" => (&[AC, RTE], &[RTE]),
        "rejected" => (&[], &[WA, TLE, RTE]),
        "brute_force" => (&[AC, TLE, RTE], &[TLE, RTE]),
        "partially_accepted" if manifest.is_scoring => {
            let score = Some(ScoreRule::Partial { needs_accepted: is_legacy });
            return Some(Rule { score, ..Rule::default() });
        }
        "partially_accepted" => (&[], &[AC]),
        _ => return None,
    };
    Some(Rule {
        permitted: permitted.to_vec(),
        required: required.to_vec(),
        // In the legacy format only accepted submissions raise the time limit.
        is_untimed: is_legacy && folder == "wrong_answer",
        is_met_by_grade: is_legacy && manifest.is_scoring,
        ..Rule::default()
    })
}

/// Gives the submissions that match `pattern` what stands under it.
fn apply(
    pattern: &str,
    value: &Value,
    submissions: &mut [JurySubmission],
    manifest: &Manifest,
    data: &Data,
    warn: &mut impl FnMut(String),
) -> Result<()> {
    let (yaml, other_keys) = PatternYaml::parse(value)?;
    // The name of a standard folder changes that folder's rule, and adds none.
    let changed_rule = folder_rule(pattern, manifest).map(|rule| yaml.overlay(rule)).transpose()?;
    let added_rule = yaml.overlay(Rule::default())?;
    let is_untimed = added_rule.is_untimed;
    let mut rules = Vec::from_iter(changed_rule.is_none().then_some(added_rule));
    let mut scores = Vec::from_iter(yaml.score_range()?.map(ScoreRule::Total));
    for key in other_keys {
        ensure!(value[&key].is_object(), PatternYaml::unknown_key(&key));
        let (scoped, unknown) = PatternYaml::parse(&value[&key]).with_context(|| key.clone())?;
        unknown
            .iter()
            .for_each(|name| warn(format!(": {key}: {}", PatternYaml::unknown_key(name))));
        let pattern = Pattern::new(&key)?;
        if let Some(range) = scoped.score_range().with_context(|| key.clone())? {
            let is_named =
                |group: &&Group| group.aggregation.is_some() && pattern.0.is_match(&group.name);
            let groups: Vec<&Group> =
                data.root.groups().into_iter().skip(1).filter(is_named).collect();
            ensure!(
                !groups.is_empty() || !manifest.is_scoring,
                "{key}: `score` needs a group that has a score"
            );
            scores.extend(groups.iter().map(|it| ScoreRule::Group(it.name.clone(), range.clone())));
        }
        let names = data.cases.iter().map(|case| &case.name).filter(|name| pattern.covers(name));
        let names: BTreeSet<String> = names.cloned().collect();
        if names.is_empty() {
            warn(format!(": {key} matches no case"));
        }
        let rule = Rule { scope: Some((key.clone(), names)), is_untimed, ..Rule::default() };
        rules.push(scoped.overlay(rule).context(key)?);
    }
    rules.retain(|rule| {
        !rule.permitted.is_empty() || !rule.required.is_empty() || rule.message.is_some()
    });
    if !manifest.is_scoring && !scores.is_empty() {
        warn(": `score` is not checked, since the problem's type is not `scoring`".to_owned());
    }
    rules.extend(scores.into_iter().map(|score| Rule { score: Some(score), ..Rule::default() }));
    let pattern = Pattern::new(pattern)?;
    let mut matched =
        submissions.iter_mut().filter(|submission| pattern.covers(&submission.name)).peekable();
    if matched.peek().is_none() {
        warn(" matches no submission".to_owned());
    }
    for submission in matched {
        submission.language = yaml.language.clone().or(submission.language.take());
        submission.entry = yaml.entrypoint.clone().or(submission.entry.take());
        submission.is_model |= yaml.model_solution.as_ref().and_then(boolean) == Some(true);
        if let Some(rule) = &changed_rule {
            submission.rules[0] = rule.clone();
        }
        submission.rules.extend(rules.iter().cloned());
    }
    Ok(())
}

impl PatternYaml {
    /// Also gives the keys that it does not know.
    fn parse(value: &Value) -> Result<(Self, Vec<String>)> {
        ensure!(value.is_object() || value.is_null(), "expected lines of `key: value`");
        let mut other_keys = Vec::new();
        let yaml: Option<Self> = serde_ignored::deserialize(value, |path| {
            if let serde_ignored::Path::Map { key, .. } = path {
                other_keys.push(key);
            }
        })?;
        Ok((yaml.unwrap_or_default(), other_keys))
    }

    fn unknown_key(key: &str) -> String {
        unknown_name("key", key, yaml::keys_of::<Self>())
    }

    fn score_range(&self) -> Result<Option<RangeInclusive<f64>>> {
        let Some(score) = &self.score else { return Ok(None) };
        let ends = score.as_array().map_or(std::slice::from_ref(score), Vec::as_slice);
        let number = |end: &Value| {
            end.as_f64().or_else(|| end.as_str()?.replace(".inf", "inf").parse().ok())
        };
        match ends.iter().map(number).collect::<Vec<_>>()[..] {
            [Some(exact)] => Ok(Some(exact..=exact)),
            [Some(low), Some(high)] if low <= high => Ok(Some(low..=high)),
            _ => bail!("score must be a number, or a list of the lowest and the highest"),
        }
    }

    fn overlay(&self, mut rule: Rule) -> Result<Rule> {
        rule.permitted = verdicts(self.permitted.as_ref(), "permitted")?.unwrap_or(rule.permitted);
        rule.required = verdicts(self.required.as_ref(), "required")?.unwrap_or(rule.required);
        let message =
            self.message.as_ref().map(|text| text.text().context("message must be a string"));
        rule.message = message.transpose()?.filter(|text| !text.is_empty()).map(Into::into);
        let Some(usage) = &self.use_for_time_limit else { return Ok(rule) };
        if let Some(is_used) = boolean(usage) {
            return Ok(Rule { is_untimed: !is_used, ..rule });
        }
        rule.is_untimed = false;
        match usage.text().unwrap_or_default() {
            "lower" if rule.permitted.is_empty() => rule.permitted = vec![AC, WA, RTE],
            "lower" if rule.permitted != [TLE] => rule.permitted.retain(|&verdict| verdict != TLE),
            "upper" => rule.required = vec![TLE],
            "lower" => {}
            _ => bail!("use_for_time_limit must be true, false, lower or upper"),
        }
        Ok(rule)
    }
}

/// In YAML 1.1, which problemtools reads.
fn boolean(field: &Field) -> Option<bool> {
    match field.text()?.to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

fn verdicts(field: Option<&Field>, key: &str) -> Result<Option<Vec<Verdict>>> {
    let Some(field) = field else { return Ok(None) };
    let verdict = |word: &String| [AC, WA, TLE, RTE].into_iter().find(|known| word == known.code());
    let verdicts: Option<Vec<_>> = field.words(key)?.iter().map(verdict).collect();
    let verdicts = verdicts.filter(|verdicts| !verdicts.is_empty());
    verdicts
        .map(Some)
        .with_context(|| format!("{key} must be a list of some of AC, WA, TLE and RTE"))
}

impl Pattern {
    fn new(pattern: &str) -> Result<Self> {
        let is_plain = !pattern.contains("**") && !pattern.contains('[');
        ensure!(is_plain, "the pattern {pattern} uses ** or [], which the format does not have");
        // No name holds a blank, so one after a comma is only layout.
        let pattern = pattern.trim_end_matches('/').replace(' ', "");
        let mut glob = GlobBuilder::new(&pattern);
        Ok(Self(glob.literal_separator(true).empty_alternates(true).build()?.compile_matcher()))
    }

    /// Whether it matches `path`, or a folder that holds it.
    fn covers(&self, path: &str) -> bool {
        Path::new(path).ancestors().any(|path| self.0.is_match(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stays_within_a_name_and_a_folder_covers_its_files() {
        let covers = |pattern, path| Pattern::new(pattern).unwrap().covers(path);
        assert!(covers("secret", "secret/a/1") && covers("secret/*-hard", "secret/03-hard"));
        assert!(covers("*/{a,b{1,2}}.*", "accepted/b2.py") && covers("a*b*c", "abc"));
        assert!(!covers("*.py", "accepted/a.py") && !covers("secret/a", "secret/ab"));
        assert!(!covers("secret/a/1", "secret/a") && !covers("ab*bc", "abc"));
    }
}
