//! The example submissions, and what their folders and `submissions.yaml` ask of them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::data::Data;
use super::glob::Glob;
use super::manifest::{Format, Manifest};
use super::yaml::{Table, scalar};
use crate::model::Verdict;
use crate::model::Verdict::{
    Accepted as AC, RunTimeError as RTE, TimeLimit as TLE, WrongAnswer as WA,
};
use crate::problem::{Expected, Rule};

const FILE: &str = "submissions/submissions.yaml";
const RULE_KEYS: &str = "permitted required score message use_for_time_limit";
const OWN_KEYS: &str = "language entrypoint authors model_solution";

#[derive(Clone, Default)]
pub struct Example {
    /// Such as `accepted/a.py`.
    pub name: String,
    pub path: PathBuf,
    /// A code of the format's table of languages.
    pub language: Option<String>,
    pub entry: Option<String>,
    pub is_model: bool,
    pub rules: Vec<Rule>,
}

impl Example {
    pub fn folder(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    /// `None` if nothing is. The folders of our finer verdicts are understood too.
    pub fn expected(&self) -> Option<Expected> {
        match self.rules.is_empty() {
            true => Verdict::of_folder(self.folder()).map(Expected::Verdict),
            false => Some(Expected::Rules(self.rules.clone())),
        }
    }
}

/// Also gives warnings for `verify`.
pub fn read(root: &Path, manifest: &Manifest, data: &Data) -> Result<(Vec<Example>, Vec<String>)> {
    let (mut examples, mut warnings) = (Vec::new(), Vec::new());
    let file = Table::read(&root.join(FILE), FILE, |text| text)?.unwrap_or_default();
    for (folder, path) in super::entries(&root.join("submissions"))? {
        let mut usual = usual_rule(&folder, manifest.format);
        if let Some(rule) = usual.as_mut().filter(|_| file.entries.contains_key(&folder)) {
            *rule = overlay(&file.table(&folder)?, rule.clone())?;
        }
        for (name, path) in super::entries(&path)? {
            let (name, rules) = (format!("{folder}/{name}"), Vec::from_iter(usual.clone()));
            examples.push(Example { name, path, rules, ..Example::default() });
        }
    }
    for pattern in file.entries.keys() {
        let (table, glob) = (file.table(pattern)?, Glob::new(pattern).context(FILE)?);
        // The name of a usual folder changes that folder's rule, and adds none.
        let adds_rule = usual_rule(pattern, manifest.format).is_none();
        let mut rules =
            Vec::from_iter(adds_rule.then(|| overlay(&table, Rule::default())).transpose()?);
        rules.extend(scoped_rules(&table, data, &mut warnings)?);
        rules.retain(|rule| {
            !rule.permitted.is_empty() || !rule.required.is_empty() || rule.message.is_some()
        });
        if table.get("score").is_some() {
            warnings.push(format!("{}: `score` is not checked", table.place));
        }
        let mut matched =
            examples.iter_mut().filter(|example| glob.covers(&example.name)).peekable();
        if matched.peek().is_none() {
            warnings.push(format!("{FILE}: {pattern} matches no submission"));
        }
        for example in matched {
            example.language = table.text("language")?.or(example.language.take());
            example.entry = table.text("entrypoint")?.or(example.entry.take());
            example.is_model |= table.get("model_solution") == Some(&Value::Bool(true));
            example.rules.extend(rules.iter().cloned());
        }
    }
    for example in examples.iter().filter(|example| example.expected().is_none()) {
        warnings.push(format!(
            "skipped submissions/{}: nothing is expected of its folder",
            example.name
        ));
    }
    Ok((examples, warnings))
}

fn usual_rule(folder: &str, format: Format) -> Option<Rule> {
    let is_legacy = format == Format::Legacy;
    let (permitted, required): (&[Verdict], &[Verdict]) = match folder {
        "accepted" => (&[AC], &[]),
        "wrong_answer" => (&[AC, WA], &[WA]),
        "time_limit_exceeded" if is_legacy => (&[AC, WA, TLE], &[TLE]),
        "time_limit_exceeded" => (&[AC, TLE], &[TLE]),
        "run_time_error" if is_legacy => (&[], &[RTE]),
        "run_time_error" => (&[AC, RTE], &[RTE]),
        "rejected" => (&[], &[WA, TLE, RTE]),
        "brute_force" => (&[AC, TLE, RTE], &[TLE, RTE]),
        "partially_accepted" => (&[], &[AC]),
        _ => return None,
    };
    // In the legacy format only accepted submissions raise the time limit.
    let is_untimed = is_legacy && folder == "wrong_answer";
    Some(Rule {
        permitted: permitted.to_vec(),
        required: required.to_vec(),
        is_untimed,
        ..Rule::default()
    })
}

fn scoped_rules(table: &Table, data: &Data, warnings: &mut Vec<String>) -> Result<Vec<Rule>> {
    let is_known =
        |key: &str| RULE_KEYS.split(' ').chain(OWN_KEYS.split(' ')).any(|own| own == key);
    let mut rules = Vec::new();
    for (pattern, value) in table.entries.iter().filter(|(key, _)| !is_known(key)) {
        if !value.is_object() {
            let stranger = Table {
                entries: [(pattern.clone(), Value::Null)].into_iter().collect(),
                ..table.clone()
            };
            anyhow::bail!(stranger.strangers(&format!("{RULE_KEYS} {OWN_KEYS}")).concat());
        }
        let (own, glob) = (table.table(pattern)?, Glob::new(pattern).context(FILE)?);
        warnings.extend(own.strangers(RULE_KEYS));
        warnings.extend(own.get("score").map(|_| format!("{}: `score` is not checked", own.place)));
        let names =
            data.cases.iter().map(|case| case.name.clone()).filter(|name| glob.covers(name));
        let names: std::collections::BTreeSet<String> = names.collect();
        if names.is_empty() {
            warnings.push(format!("{} matches no case", own.place));
        }
        let is_untimed = overlay(table, Rule::default())?.is_untimed;
        rules.push(overlay(
            &own,
            Rule { scope: Some((pattern.clone(), names)), is_untimed, ..Rule::default() },
        )?);
    }
    Ok(rules)
}

fn overlay(table: &Table, mut rule: Rule) -> Result<Rule> {
    let verdicts = |key| {
        table.typed(key, "a list of some of AC, WA, TLE and RTE", |value| {
            let words = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let verdict =
                |word: &Value| [AC, WA, TLE, RTE].into_iter().find(|own| word == own.code());
            words.iter().map(verdict).collect::<Option<Vec<_>>>().filter(|own| !own.is_empty())
        })
    };
    rule.permitted = verdicts("permitted")?.unwrap_or(rule.permitted);
    rule.required = verdicts("required")?.unwrap_or(rule.required);
    rule.message = table.text("message")?.filter(|message| !message.is_empty());
    let uses = ["true", "false", "lower", "upper"];
    let usage = table.typed("use_for_time_limit", "true, false, lower or upper", |value| {
        uses.into_iter().find(|&own| scalar(value).is_some_and(|text| text == own))
    })?;
    rule.is_untimed = usage.map_or(rule.is_untimed, |usage| usage == "false");
    match usage {
        Some("lower") if rule.permitted.is_empty() => rule.permitted = vec![AC, WA, RTE],
        Some("lower") if rule.permitted != [TLE] => rule.permitted.retain(|&own| own != TLE),
        Some("upper") => rule.required = vec![TLE],
        _ => {}
    }
    Ok(rule)
}
