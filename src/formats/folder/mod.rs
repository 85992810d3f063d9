//! The problem in a contestant's folder: which file plays which role when none is named.

mod samples;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::companion::{self, Task};
use super::config::{self, Config};
use super::{LoadOptions, loose};
use crate::build::Languages;
use crate::files;
use crate::model::text::{counted, one_line};
use crate::problem::seeded::CaseSource;
use crate::sys::fs::is_executable;

const MANIFESTS: [&str; 2] = ["problem.yaml", "problem.xml"];

const REFERENCE: Role =
    Role { title: "reference", flag: "--reference", names: &["brute", "reference"] };
const GENERATOR: Role = Role { title: "generator", flag: "--gen", names: &["gen", "generator"] };
const CHECKER: Role = Role { title: "checker", flag: "--checker", names: &["check", "checker"] };
const INTERACTOR: Role = Role { title: "interactor", flag: "--interactor", names: &["interactor"] };
/// Code Jam's and Kattis's names for what they give contestants.
const TESTING_TOOL: Role = Role { names: &["testing_tool", "local_testing_tool"], ..INTERACTOR };
const VALIDATOR: Role = Role { title: "validator", flag: "--validator", names: &["validator"] };
const ROLES: [Role; 5] = [REFERENCE, GENERATOR, CHECKER, INTERACTOR, VALIDATOR];

struct Role {
    title: &'static str,
    flag: &'static str,
    /// Without the extension.
    names: &'static [&'static str],
}

/// Decides which files are looked for, and which are missed.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Judge { needs_samples: bool, shrinks: bool },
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
    descriptions: Vec<String>,
}

impl Found {
    pub fn summary(&self) -> Option<String> {
        (!self.descriptions.is_empty()).then(|| format!("using {}", self.descriptions.join(", ")))
    }
}

impl Folder {
    /// The current folder, or the first program's if only that one holds anything of a problem.
    pub fn of(programs: &[PathBuf], purpose: Purpose, languages: &Languages) -> Self {
        let at = |path: &Path| Self { path: path.to_owned(), programs: programs.to_vec(), purpose };
        let current = at(Path::new(""));
        let beside = programs.first().and_then(|program| program.parent()).map(at);
        beside
            .filter(|beside| !current.holds_problem(languages) && beside.holds_problem(languages))
            .unwrap_or(current)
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
        let is_package = self.is_package();
        let sources = self.sources(languages);
        if is_package {
            found.descriptions.push(format!("the package in {}", name_of(self.problem())));
        } else if matches!(self.purpose, Purpose::Judge { needs_samples: true, .. }) {
            found.samples = samples::find(&self.path, &self.programs, &sources)?;
        }

        let files = &mut options.loose;
        let has_comparison_flag = files.tolerance.is_some() || files.compare.is_some();
        let slots = [
            (REFERENCE, &mut files.reference, true),
            (GENERATOR, &mut files.generator, matches!(self.purpose, Purpose::Fuzz)),
            (CHECKER, &mut files.checker, !is_package && !has_comparison_flag),
            (INTERACTOR, &mut files.interactor, !is_package),
            (VALIDATOR, &mut files.validator, !is_package),
        ];
        for (role, slot, is_wanted) in slots {
            if slot.is_none() && is_wanted {
                *slot = self.pick(&role, &sources)?;
                let describe = |path: &PathBuf| format!("{} {}", role.title, name_of(path));
                found.descriptions.extend(slot.as_ref().map(describe));
            }
        }
        if files.interactor.is_none() && !is_package {
            files.interactor = self.pick(&TESTING_TOOL, &sources)?;
            let describe = |path: &PathBuf| format!("interactor {}", name_of(path));
            found.descriptions.extend(files.interactor.as_ref().map(describe));
        }
        found.has_validator = files.validator.is_some();
        if !is_package {
            let is_interactive = self.read_settings(options, &mut found)?;
            let case_source = options.loose.case_source()?;
            if case_source.is_argument() {
                found.samples.clear();
            } else if is_interactive && !found.samples.iter().all(|path| is_posted(path)) {
                found.samples.retain(|path| !is_posted(path));
            }
            found.descriptions.splice(..0, describe_samples(&found.samples));
            self.check_complete(options, &found, is_interactive)?;
        }
        Ok(found)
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

    fn check_complete(
        &self,
        options: &LoadOptions,
        found: &Found,
        is_interactive: bool,
    ) -> Result<()> {
        let files = &options.loose;
        ensure!(
            !is_interactive || files.interactor.is_some(),
            "the problem is interactive, and this folder has no interactor\n\
             add interactor.py or interactor.cpp, which plays the judge on stdin and stdout"
        );
        match self.purpose {
            _ if files.case_source()? != CaseSource::File => Ok(()),
            Purpose::Judge { needs_samples: true, .. } if found.samples.is_empty() => bail!(
                "this folder has no samples{}\n\
                 add 1.in and 1.ans, or fetch them with `callbluff listen`, or give --case FILE_OR_DIR",
                self.programs
                    .first()
                    .map(|path| format!(" for {}", name_of(path)))
                    .unwrap_or_default()
            ),
            Purpose::Fuzz if files.generator.is_none() => bail!(
                "this folder has nothing that makes cases\n\
                 add input.spec (`callbluff spec SAMPLE` drafts one), or gen.py or gen.cpp, which prints a case for a seed"
            ),
            _ => Ok(()),
        }
    }

    /// Among several problems in one folder, `a_brute.cpp` is for `a.cpp` alone.
    fn pick(&self, role: &Role, sources: &[PathBuf]) -> Result<Option<PathBuf>> {
        let stem = self.programs.first().map(|program| stem_of(program)).unwrap_or_default();
        let is_the_program =
            |source: &Path| matches!(&self.programs[..], [only] if is_same_file(only, source));
        let prefixed = ["_", "-", "."].map(|separator| format!("{stem}{separator}"));
        for prefixes in [&prefixed[..], &[String::new()]] {
            let is_candidate = |source: &&PathBuf| {
                let stem = stem_of(source);
                let mut names = prefixes.iter().filter_map(|prefix| stem.strip_prefix(prefix));
                names.any(|name| role.names.contains(&name)) && !is_the_program(source)
            };
            match sources.iter().filter(is_candidate).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => return Ok(Some(only.clone())),
                [first, second, ..] => bail!(
                    "both {} and {} could be the {}\nremove one, or choose with {} FILE",
                    name_of(first),
                    name_of(second),
                    role.title,
                    role.flag
                ),
            }
        }
        Ok(None)
    }

    /// Not what compilers leave beside them, such as `brute`, `brute.o` or `Gen.class`.
    fn sources(&self, languages: &Languages) -> Vec<PathBuf> {
        let is_script = |path: &Path| {
            path.extension().is_some_and(|extension| !is_backup(&extension.to_string_lossy()))
                && files::head(path, 2).is_ok_and(|start| start == b"#!")
        };
        let mut sources = files::directly_in(&self.path);
        sources.retain(|path| {
            languages.of_extension(path).is_some() || (has_role(path) && is_script(path))
        });
        sources
    }

    fn holds_problem(&self, languages: &Languages) -> bool {
        let sources = self.sources(languages);
        self.is_package()
            || self.path.join(config::FILE).exists()
            || sources.iter().any(|source| has_role(source))
            || !samples::find(&self.path, &[], &sources).is_ok_and(|found| found.is_empty())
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

/// Whether it is a script or a compiled program. An archive from a memory stick can be executable too.
pub fn is_runnable_file(path: &Path) -> bool {
    let start =
        if path.is_file() { files::head(path, 2).unwrap_or_default() } else { return false };
    start == b"#!" || (is_executable(path) && start != b"PK")
}

fn has_role(source: &Path) -> bool {
    let stem = stem_of(source);
    let last_word = stem.rsplit(['_', '-', '.']).next().unwrap_or_default();
    ROLES.iter().any(|role| role.names.contains(&last_word))
}

/// The sample in an interactive statement is usually one side of a dialogue, and no hidden case.
fn is_posted(sample: &Path) -> bool {
    companion::is_saved_task(sample) || stem_of(sample).starts_with(companion::SAMPLE_PREFIX)
}

fn is_backup(extension: &str) -> bool {
    extension.ends_with('~') || ["bak", "orig", "old"].contains(&extension)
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

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// In lower case, since Java wants `Brute.java`.
fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn name_of(path: &Path) -> String {
    one_line(path.as_os_str().as_encoded_bytes())
}
