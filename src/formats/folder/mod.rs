//! The problem in a contestant's folder: which file plays which role when none is named.

mod roles;
mod samples;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use self::roles::{CHECKER, GENERATOR, INTERACTOR, REFERENCE, Role, TESTING_TOOL, VALIDATOR};
use super::LoadOptions;
use super::companion::{self, Task};
use super::config::{self, Config};
use super::loose::{self, LooseFiles};
use crate::build::Languages;
use crate::files;
use crate::model::text::{counted, one_line};
use crate::problem::case_names;
use crate::problem::seeded::CaseSource;
use crate::sys::fs::is_executable;

const MANIFESTS: [&str; 2] = ["problem.yaml", "problem.xml"];
const SPEC_STEM: &str = "input";
const POSTED_ONLY: &str = "an interactive statement's sample is usually a dialogue, and no hidden case: \
    write the case that the interactor reads to 1.in";

/// Decides which files are looked for, and which are missed.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Judge { needs_samples: bool, needs_spec: bool },
    Fuzz,
}

#[derive(Clone, Debug)]
pub struct Folder {
    /// Empty for the current folder.
    path: PathBuf,
    programs: Vec<PathBuf>,
    purpose: Purpose,
}

/// What was taken from a folder.
#[derive(Default)]
pub struct Found {
    pub samples: Vec<PathBuf>,
    pub config: Option<PathBuf>,
    pub has_validator: bool,
    pub warning: Option<&'static str>,
    descriptions: Vec<String>,
}

impl Found {
    pub fn summary(&self) -> Option<String> {
        (!self.descriptions.is_empty()).then(|| format!("using {}", self.descriptions.join(", ")))
    }
}

impl Folder {
    /// The current folder, or the first program's: if only that one holds anything of a problem,
    /// or if it is a subfolder with samples of its own.
    pub fn of(programs: &[PathBuf], purpose: Purpose, languages: &Languages) -> Self {
        let at = |path: &Path| Self { path: path.to_owned(), programs: programs.to_vec(), purpose };
        let current = at(Path::new(""));
        let beside = programs.first().and_then(|program| program.parent()).map(at);
        let is_meant = |beside: &Self| {
            let is_below = beside.path.is_relative()
                && !beside.path.starts_with("..")
                && beside.path.file_name().is_some();
            (is_below && !current.is_package() && beside.has_samples_or_settings())
                || (!current.holds_problem(languages) && beside.holds_problem(languages))
        };
        beside.filter(is_meant).unwrap_or(current)
    }

    /// What to load.
    pub fn problem(&self) -> &Path {
        match (self.is_package(), self.path.as_os_str().is_empty()) {
            (false, _) => Path::new(loose::NAME),
            (true, true) => Path::new("."),
            (true, false) => &self.path,
        }
    }

    /// Gives `options` what the flags left open.
    pub fn complete(&self, options: &mut LoadOptions, languages: &Languages) -> Result<Found> {
        let mut found = Found::default();
        let sources = roles::sources_in(&self.path, languages);
        if self.is_package() {
            found.descriptions.push(format!("the package in {}", name_of(self.problem())));
            self.pick_programs(&mut options.loose, &sources, &mut found)?;
            return Ok(found);
        }
        if matches!(self.purpose, Purpose::Judge { needs_samples: true, .. }) {
            found.samples = samples::find(&self.path, &self.programs, &sources)?;
        }
        self.pick_programs(&mut options.loose, &sources, &mut found)?;
        let is_interactive = self.read_settings(options, &mut found)?;

        // In a folder of several problems, a testing tool is likely to be another one's.
        let files = &mut options.loose;
        let is_batch = files.reference.is_some()
            || files.checker.is_some()
            || found.samples.iter().any(|input| case_names::answer_of(input).is_some());
        if files.interactor.is_none() && (is_interactive || !is_batch) {
            files.interactor = self.pick(&TESTING_TOOL, &sources, &mut found)?;
        }
        let case_source = files.case_source()?;
        if case_source.is_argument() {
            found.samples.clear();
        } else if is_interactive && !found.samples.iter().all(|path| is_posted(path)) {
            found.samples.retain(|path| !is_posted(path));
        } else if is_interactive && !found.samples.is_empty() {
            found.warning = Some(POSTED_ONLY);
        }
        // Left by a run by hand, `sort.in` and `sort.out` hold the program's own answer.
        if let Some(name) = files.file_io.input.as_ref().filter(|_| found.samples.len() > 1) {
            found.samples.retain(|path| *path != self.path.join(name));
        }
        found.descriptions.splice(..0, describe_samples(&found.samples));
        ensure!(
            !is_interactive || files.interactor.is_some(),
            "the problem is interactive, and this folder has no interactor\n\
             add interactor.py or interactor.cpp, which plays the judge on stdin and stdout"
        );
        if case_source == CaseSource::File {
            self.check_has_cases(files, &found)?;
        }
        Ok(found)
    }

    fn pick_programs(
        &self,
        files: &mut LooseFiles,
        sources: &[PathBuf],
        found: &mut Found,
    ) -> Result<()> {
        let is_loose = !self.is_package();
        let has_comparison_flag = files.tolerance.is_some() || files.compare.is_some();
        let is_fuzz = matches!(self.purpose, Purpose::Fuzz);
        let has_spec_flag = files.spec.spec.is_some();
        let slots = [
            (REFERENCE, &mut files.reference, true),
            (GENERATOR, &mut files.generator, is_fuzz && !has_spec_flag),
            (CHECKER, &mut files.checker, is_loose && !has_comparison_flag),
            (INTERACTOR, &mut files.interactor, is_loose),
            (VALIDATOR, &mut files.validator, is_loose),
        ];
        for (role, slot, is_wanted) in slots {
            if slot.is_none() && is_wanted {
                *slot = self.pick(&role, sources, found)?;
            }
        }
        if files.checker.is_none() && is_loose && !has_comparison_flag {
            let task = self.saved_task().map(|path| Task::read(&path)).transpose()?;
            files.checker = task.and_then(Task::checker);
            let describe = |path: &PathBuf| format!("CPH's checker {}", name_of(path));
            found.descriptions.extend(files.checker.as_ref().map(describe));
        }
        // A spec is often narrowed to suit a brute force, so samples are held to it only on request.
        let has_rules = !files.spec.rules.is_empty();
        let needs_spec = matches!(self.purpose, Purpose::Judge { needs_spec: true, .. });
        if !has_spec_flag && (is_fuzz || needs_spec || has_rules) {
            let of_program = self.programs.first().and_then(|program| program.file_stem());
            let names = of_program.into_iter().chain([SPEC_STEM.as_ref()]);
            let mut specs = names.map(|name| self.path.join(name).with_added_extension("spec"));
            files.spec.spec = specs.find(|path| path.is_file());
            found.descriptions.extend(files.spec.spec.as_deref().map(name_of));
        }
        found.has_validator = files.validator.is_some() || has_rules;
        Ok(())
    }

    fn pick(&self, role: &Role, sources: &[PathBuf], found: &mut Found) -> Result<Option<PathBuf>> {
        let picked = role.pick(sources, &self.programs)?;
        let describe = |path: &PathBuf| format!("{} {}", role.title, name_of(path));
        found.descriptions.extend(picked.as_ref().map(describe));
        Ok(picked)
    }

    /// Gives `options` only the limits and the files that the flags left open.
    pub fn complete_settings(&self, options: &mut LoadOptions) -> Result<Found> {
        let mut found = Found::default();
        self.read_settings(options, &mut found)?;
        Ok(found)
    }

    /// From `callbluff.toml`, and then from CPH. Tells whether either calls the problem interactive.
    fn read_settings(&self, options: &mut LoadOptions, found: &mut Found) -> Result<bool> {
        let mut configs = Vec::new();
        found.config = Some(self.path.join(config::FILE)).filter(|path| path.exists());
        if let Some(path) = &found.config {
            configs.push(Config::read(path)?);
            found.descriptions.push(name_of(path));
        }
        if let Some(path) = self.saved_task() {
            configs.push(Task::read(&path)?.config());
            if !found.samples.contains(&path) {
                found.descriptions.push("the limits that CPH saved".to_owned());
            }
        }
        let is_interactive = configs.iter().any(|config| config.interactive);
        configs.into_iter().for_each(|config| config.complete(options));
        Ok(is_interactive)
    }

    fn check_has_cases(&self, files: &LooseFiles, found: &Found) -> Result<()> {
        let for_program = self.programs.first().map(|path| format!(" for {}", name_of(path)));
        match self.purpose {
            Purpose::Judge { needs_samples: true, .. } if found.samples.is_empty() => bail!(
                "this folder has no samples{}\n\
                 add 1.in and 1.ans, or fetch them with `callbluff listen`, or give --case FILE_OR_DIR",
                for_program.unwrap_or_default()
            ),
            Purpose::Fuzz if files.generator.is_none() && files.spec.spec.is_none() => bail!(
                "this folder has nothing that makes cases\n\
                 add input.spec (`callbluff spec SAMPLE` drafts one), or gen.py or gen.cpp, which prints a case for a seed"
            ),
            _ => Ok(()),
        }
    }

    fn holds_problem(&self, languages: &Languages) -> bool {
        let sources = roles::sources_in(&self.path, languages);
        self.is_package()
            || self.has_samples_or_settings()
            || self.path.join(SPEC_STEM).with_extension("spec").exists()
            || sources.iter().any(|source| roles::has_role(source))
    }

    fn has_samples_or_settings(&self) -> bool {
        self.path.join(config::FILE).exists()
            || !samples::find(&self.path, &[], &[]).is_ok_and(|found| found.is_empty())
            || (self.saved_task().is_some() && self.programs[0].parent() == Some(&self.path))
    }

    fn saved_task(&self) -> Option<PathBuf> {
        companion::saved_task_of(self.programs.first()?)
    }

    fn is_package(&self) -> bool {
        MANIFESTS.iter().any(|manifest| self.path.join(manifest).is_file())
    }
}

/// Whether the user means a package by `path`: its folder, its manifest or its archive.
pub fn is_package(path: &Path) -> bool {
    MANIFESTS.iter().any(|manifest| path.ends_with(manifest) || path.join(manifest).is_file())
}

/// Whether a loader would take `path`, as a zip or as a legacy package without a manifest too.
pub fn may_be_package(path: &Path) -> bool {
    let is_zip = files::head(path, 4).is_ok_and(|start| start == b"PK\x03\x04");
    is_package(path) || is_zip || path.join("data").is_dir()
}

/// Whether it is a script or a compiled program. An archive from a memory stick can be executable too.
pub fn is_runnable_file(path: &Path) -> bool {
    let start =
        if path.is_file() { files::head(path, 2).unwrap_or_default() } else { return false };
    start == b"#!" || (is_executable(path) && start != b"PK")
}

/// The sample in an interactive statement is usually one side of a dialogue, and no hidden case.
fn is_posted(sample: &Path) -> bool {
    companion::is_saved_task(sample) || stem_of(sample).starts_with(companion::SAMPLE_PREFIX)
}

fn describe_samples(samples: &[PathBuf]) -> Option<String> {
    match samples {
        [] => None,
        [only] if companion::is_saved_task(only) => {
            Some("the tests and limits that CPH saved".into())
        }
        [only] => Some(format!("sample {}", name_of(only))),
        [first, ..] => {
            Some(format!("{} ({}, …)", counted(samples.len() as u64, "sample"), name_of(first)))
        }
    }
}

/// In lower case, since Java wants `Brute.java`.
fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn name_of(path: &Path) -> String {
    one_line(path.as_os_str().as_encoded_bytes())
}
