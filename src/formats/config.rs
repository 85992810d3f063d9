//! `callbluff.toml`: the limits and the comparison of the problem in a folder.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::LoadOptions;
use super::loose::Compare;
use crate::files;
use crate::model::MIB;
use crate::problem::Convention;

pub const FILE: &str = "callbluff.toml";
pub const MAX_SECONDS: f64 = 1e7;
pub const MAX_MEMORY_MIB: u64 = 1 << 20;
const FORMAT: u32 = 1;

/// Each key can also be spelt as its flag is.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub format: Option<u32>,
    /// With `url`, tells `listen` which problem a folder is for.
    pub name: Option<String>,
    pub url: Option<String>,
    /// In seconds.
    #[serde(alias = "time-limit")]
    pub time_limit: Option<f64>,
    /// In MiB.
    #[serde(alias = "memory-limit")]
    pub memory_limit: Option<u64>,
    pub tolerance: Option<f64>,
    #[serde(skip_serializing)]
    pub compare: Option<Compare>,
    #[serde(skip_serializing)]
    pub convention: Option<Convention>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interactive: bool,
    #[serde(alias = "max-steps")]
    pub max_steps: Option<u64>,
    #[serde(alias = "reference-where")]
    pub reference_where: Option<String>,
    #[serde(alias = "input-file")]
    pub input_file: Option<PathBuf>,
    #[serde(alias = "output-file")]
    pub output_file: Option<PathBuf>,
}

/// Read first, since another format may have other keys.
#[derive(Deserialize)]
struct Version {
    format: Option<u32>,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path, MIB)?).with_context(|| path.display().to_string())
    }

    fn parse(text: &str) -> Result<Self> {
        let format = toml::from_str::<Version>(text)?.format.unwrap_or(FORMAT);
        ensure!(format == FORMAT, "it is in format {format}, and this callbluff reads {FORMAT}");
        let mut config: Self = toml::from_str(text)?;
        match config.remove_invalid().first() {
            Some((key, expectation)) => Err(anyhow!("{key}: {expectation}")),
            None => Ok(config),
        }
    }

    pub fn into_text(self) -> Result<String> {
        Ok(toml::to_string(&Self { format: Some(FORMAT), ..self })?)
    }

    pub fn without_invalid(mut self) -> Self {
        self.remove_invalid();
        self
    }

    /// Gives each removed key, with what was expected of it.
    fn remove_invalid(&mut self) -> Vec<(&'static str, &'static str)> {
        fn check<T>(
            value: &mut Option<T>,
            check: fn(T) -> Result<T, &'static str>,
        ) -> Option<&'static str> {
            check(value.take()?).map(|valid| *value = Some(valid)).err()
        }
        let checks = [
            ("time_limit", check(&mut self.time_limit, time_limit)),
            ("memory_limit", check(&mut self.memory_limit, memory_limit)),
            ("tolerance", check(&mut self.tolerance, tolerance)),
            ("input_file", check(&mut self.input_file, file_name)),
            ("output_file", check(&mut self.output_file, file_name)),
        ];
        checks.into_iter().filter_map(|(key, fault)| Some((key, fault?))).collect()
    }

    /// Sets only what is still open, so that flags win.
    pub fn complete(self, options: &mut LoadOptions) {
        let LoadOptions { cpu, memory_mib, builtin, loose, .. } = options;
        *cpu = cpu.or(self.time_limit.map(Duration::from_secs_f64));
        *memory_mib = memory_mib.or(self.memory_limit);
        builtin.max_steps = builtin.max_steps.or(self.max_steps);
        loose.tolerance = loose.tolerance.or(self.tolerance);
        loose.compare = loose.compare.or(self.compare);
        loose.convention = loose.convention.or(self.convention);
        if loose.spec.spec.is_some() && loose.reference.is_some() {
            loose.spec.reference_rules = loose.spec.reference_rules.take().or(self.reference_where);
        }
        loose.file_io.input = loose.file_io.input.take().or(self.input_file);
        loose.file_io.output = loose.file_io.output.take().or(self.output_file);
    }
}

fn time_limit(seconds: f64) -> Result<f64, &'static str> {
    let is_valid = (0.001..=MAX_SECONDS).contains(&seconds);
    is_valid.then_some(seconds).ok_or("expected seconds from 0.001 to 10,000,000, such as 2 or 0.5")
}

pub fn memory_limit(mebibytes: u64) -> Result<u64, &'static str> {
    let is_valid = (1..=MAX_MEMORY_MIB).contains(&mebibytes);
    is_valid.then_some(mebibytes).ok_or("expected MiB from 1 to 1,048,576, such as 256")
}

pub fn tolerance(error: f64) -> Result<f64, &'static str> {
    let is_valid = error.is_finite() && error >= 0.0;
    is_valid.then_some(error).ok_or("expected a number that is not negative, such as 1e-6")
}

/// The file lies in the program's working folder, so the name must not lead out of it.
pub fn file_name(name: PathBuf) -> Result<PathBuf, &'static str> {
    let is_valid = name.file_name() == Some(name.as_os_str());
    is_valid.then_some(name).ok_or("expected a file name with no folder, such as input.txt")
}
