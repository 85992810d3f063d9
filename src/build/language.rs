//! The table of languages: the built-in rows, overlaid with the user's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use etcetera::BaseStrategy;
use serde::Deserialize;

use super::pattern::Pattern;
use super::template::Template;
use super::warm::Warm;
use crate::files;
use crate::model::text::unknown_name;

const FORMAT: u32 = 1;
const FILE_BYTES: u64 = 1 << 20;
/// When a user replaces the first field, the built-in value of the second no longer holds.
const ASSUMPTIONS: [(&str, &str); 2] =
    [("compile", "newest_standard"), ("optional", "source_error")];
/// The fields that tell one row from another, which `base` does not pass on.
const NOT_INHERITED: [&str; 3] = ["title", "extensions", "processes"];

/// docs/languages.md explains the fields.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    pub base: Option<String>,
    pub title: String,
    pub extensions: Vec<String>,
    pub headers: Vec<String>,
    pub tools: Vec<String>,
    pub package: Option<String>,
    pub locate: Template,
    pub compile: Vec<Template>,
    pub rejects_bom: bool,
    pub single_flags: Vec<String>,
    pub dependency_flags: Template,
    pub warning_flags: Template,
    pub warning: Option<Pattern>,
    pub source_error: Option<Pattern>,
    pub newest_standard: Vec<String>,
    pub libraries: Template,
    pub missing_library: Option<Pattern>,
    pub optional: Template,
    pub sanitize: Template,
    pub run: Template,
    pub runtime_flags: Template,
    pub warm: Option<Warm>,
    pub processes: Vec<String>,
    pub allowance_mib: u64,
    pub environment: BTreeMap<String, String>,
    pub out_of_memory: Vec<String>,
    pub uncaught_error: Option<Pattern>,
    pub failed_assertion: Option<Pattern>,
    pub thread_error: Vec<String>,
    pub noise: Vec<String>,
    pub housekeeping: Vec<String>,
    pub flush: Option<String>,
}

impl Language {
    /// Whether it is the row `name`, or is based on it.
    pub fn is(&self, name: &str) -> bool {
        self.name == name || self.base.as_deref() == Some(name)
    }

    /// Whether an executable of this name is the language's runtime, as `python3.11` is Python's.
    pub fn runs_as(&self, executable: &str) -> bool {
        let version = |process: &String| executable.strip_prefix(process.as_str());
        let is_version = |rest: &str| {
            rest.is_empty() || rest.starts_with(|next: char| next == '-' || next.is_ascii_digit())
        };
        self.processes.iter().filter_map(version).any(is_version)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: Option<u32>,
    #[serde(default)]
    language: BTreeMap<String, toml::Table>,
}

pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    pub fn user_file() -> Option<PathBuf> {
        Some(etcetera::choose_base_strategy().ok()?.config_dir().join("callbluff/languages.toml"))
    }

    pub fn load() -> Result<Self> {
        let Some(path) = Self::user_file().filter(|path| path.exists()) else {
            return Self::overlaid("");
        };
        let user = files::read_text(&path, FILE_BYTES)?;
        Self::overlaid(&user).with_context(|| path.display().to_string())
    }

    pub(super) fn overlaid(user: &str) -> Result<Self> {
        let mut built_in = toml::from_str::<File>(include_str!("languages.toml"))?.language;
        let user: File = toml::from_str(user)?;
        let format = user.format.unwrap_or(FORMAT);
        ensure!(format == FORMAT, "it is in format {format}, and this callbluff reads {FORMAT}");
        // The user's rows come first, so that they win an extension.
        let mut rows = Vec::new();
        for (name, fields) in user.language {
            let mut row = built_in.remove(&name).unwrap_or_default();
            let stale = ASSUMPTIONS.iter().filter(|(field, _)| fields.contains_key(*field));
            stale.for_each(|(_, dependent)| drop(row.remove(*dependent)));
            row.extend(fields);
            rows.push((name, row));
        }
        rows.extend(built_in);
        let parse = |(name, row): &(String, toml::Table)| {
            let language = with_base(row, &rows).and_then(|row| parse_row(name, row));
            language.map(Arc::new).with_context(|| format!("[language.{name}]"))
        };
        rows.iter().map(parse).collect::<Result<_>>().map(Self)
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.0
    }

    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        self.0.iter().find(|language| language.name == name).ok_or_else(|| {
            let names: Vec<&str> = self.0.iter().map(|language| language.name.as_str()).collect();
            anyhow!(unknown_name("language", name, &names))
        })
    }

    pub fn of_extension(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = path.extension()?.to_str()?;
        let with = |wanted: &str| {
            self.0.iter().find(|language| language.extensions.iter().any(|known| known == wanted))
        };
        with(extension).or_else(|| with(&extension.to_lowercase()))
    }

    /// The language whose runtime has this file name.
    pub fn of_runtime(&self, executable: &str) -> Option<&Arc<Language>> {
        let is_tool = |language: &&Arc<Language>| {
            language.run.mentions("tool") && language.tools.iter().any(|tool| tool == executable)
        };
        let is_process = |language: &&Arc<Language>| language.runs_as(executable);
        self.0.iter().find(is_tool).or_else(|| self.0.iter().find(is_process))
    }
}

fn with_base(row: &toml::Table, rows: &[(String, toml::Table)]) -> Result<toml::Table> {
    let Some(name) = row.get("base").and_then(toml::Value::as_str) else { return Ok(row.clone()) };
    let base = rows.iter().find(|(other, base)| other == name && !base.contains_key("base"));
    let (_, base) = base.context("`base` must name a language that has no base itself")?;
    let inherited = base.iter().filter(|(field, _)| !NOT_INHERITED.contains(&field.as_str()));
    Ok(inherited.chain(row).map(|(field, value)| (field.clone(), value.clone())).collect())
}

fn parse_row(name: &str, row: toml::Table) -> Result<Language> {
    let mut language: Language = row.try_into()?;
    name.clone_into(&mut language.name);
    if language.title.is_empty() {
        name.clone_into(&mut language.title);
    }
    if language.tools.is_empty() || language.run.is_empty() {
        bail!("a language needs `tools` and `run`");
    }
    ensure!(!language.compile.iter().any(Template::is_empty), "a `compile` command is empty");
    ensure!(language.allowance_mib <= 1 << 20, "`allowance_mib` is over 1,048,576");
    for extension in &mut language.extensions {
        *extension = extension.trim_start_matches('.').to_owned();
    }
    Ok(language)
}
