//! A problem as the Competitive Companion browser extension sends it, and as CPH saves it.

pub mod listener;
pub mod store;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::config::Config;
use crate::files::{self, Content};
use crate::model::MIB;
use crate::problem::{TestCase, case_names};

pub const MAX_BYTES: u64 = 16 * MIB;
pub const SAMPLE_PREFIX: &str = "sample-";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
    custom_checker_path: Option<String>,
}

/// The problems of a contest, which arrive one by one.
#[derive(Deserialize)]
pub struct Batch {
    pub size: u64,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    #[serde(default)]
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    file_name: Option<PathBuf>,
    /// Set where the contestant downloads the input and uploads the output.
    pattern: Option<String>,
}

impl Task {
    /// Reads a `.prob` file.
    pub fn read(path: &Path) -> Result<Self> {
        serde_json::from_str(&files::read_text(path, MAX_BYTES)?)
            .with_context(|| format!("{} is not a problem saved by CPH", path.display()))
    }

    /// In CPH, a test with no expected output is one that is only to be run.
    pub fn cases(&self) -> Vec<TestCase> {
        let case = |(index, Sample { input, output }): (usize, &Sample)| TestCase {
            answer: (!output.trim().is_empty()).then(|| Content::Bytes(as_file(output))),
            ..TestCase::new(format!("{SAMPLE_PREFIX}{}", index + 1), as_file(input))
        };
        self.tests.iter().enumerate().map(case).collect()
    }

    /// CPH calls it as testlib would, less the answer.
    pub fn checker(self) -> Option<PathBuf> {
        self.custom_checker_path.filter(|path| !path.trim().is_empty()).map(Into::into)
    }

    /// Leaves out a value that callbluff could not use, such as the 0 of a site with no limit.
    pub fn config(&self) -> Config {
        let file = |stream: &Option<Stream>| stream.as_ref()?.file_name.clone();
        let is_run_by_hand = self.input.as_ref().is_some_and(|input| input.pattern.is_some());
        Config {
            name: self.name.clone(),
            url: self.url.clone(),
            time_limit: self.time_limit.map(|milliseconds| milliseconds / 1000.0),
            memory_limit: self.memory_limit.map(|mebibytes| mebibytes.ceil() as u64),
            interactive: self.interactive.unwrap_or_default(),
            input_file: file(&self.input),
            output_file: file(&self.output).filter(|_| !is_run_by_hand),
            ..Config::default()
        }
        .without_invalid()
    }
}

/// With plain line ends, and one after the last line.
fn as_file(text: &str) -> Vec<u8> {
    let mut text = files::decode(text.as_bytes()).unwrap_or_else(|error| error.lossy);
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text.into()
}

pub fn is_saved_task(path: &Path) -> bool {
    case_names::has_extension(path, "prob")
}

/// The `.prob` files in `folder` and in its `.cph`, the newest first. Most are hidden files.
pub fn saved_tasks(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        [folder, &folder.join(".cph")].into_iter().flat_map(files::directly_in).collect();
    paths.retain(|path| is_saved_task(path));
    paths.sort_by_cached_key(|path| {
        std::cmp::Reverse(path.metadata().and_then(|metadata| metadata.modified()).ok())
    });
    paths
}

/// CPH names the file after the source and a hash of its path, which a moved folder changes.
pub fn saved_task_of(source: &Path) -> Option<PathBuf> {
    let source_name = source.file_name()?.to_str()?;
    let is_of_source = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        stem.trim_start_matches('.').rsplit_once('_').is_some_and(|(name, _)| name == source_name)
    };
    saved_tasks(source.parent()?).into_iter().find(is_of_source)
}
