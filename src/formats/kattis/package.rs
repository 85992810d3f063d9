//! All that is read from a package, before anything is built.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::data::Data;
use super::layout;
use super::manifest::{Manifest, Version};
use super::submissions::{self, JurySubmission};
use crate::build::{Builder, Options};
use crate::model::text::one_line;
use crate::model::{JudgeFailure, Limits};
use crate::problem::compare::Comparison;
use crate::problem::{Convention, Group, JudgeProgram, JudgeProgramSpec, Role, TestCase, TestData};
use crate::run::Pool;

pub struct Package {
    pub name: String,
    pub manifest: Manifest,
    /// Canonical.
    pub root: PathBuf,
    pub builder: Arc<Builder>,
    pub data: Data,
    pub submissions: Vec<JurySubmission>,
    pub input_validators: Vec<PathBuf>,
    pub output_validators: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// Those that only `verify` shows.
    pub submission_warnings: Vec<String>,
    /// Holds an unpacked zip, and the copies of programs.
    pub workspace: TempDir,
}

impl Package {
    pub fn read(path: &Path, builder: &Arc<Builder>) -> Result<Self> {
        let workspace = TempDir::with_prefix("callbluff-")
            .context(JudgeFailure::new("cannot make a temporary folder"))?;
        let real = path.canonicalize()?;
        let (root, name) = if real.is_dir() {
            (real.clone(), real.file_name())
        } else {
            let root = layout::unpack(&real, &workspace.path().join("package"))?;
            (root.canonicalize()?, path.file_stem())
        };
        let name = one_line(name.unwrap_or_default().as_encoded_bytes());
        let name = Some(name.trim_start_matches('.')).filter(|name| !name.is_empty());
        let (mut warnings, mut submission_warnings) = (Vec::new(), Vec::new());
        let manifest = Manifest::read(&root, &mut warnings)?;
        let grader = |path: &PathBuf| {
            let spec = judge_spec(&root, Role::Grader, path, manifest.validation_limits);
            let builder = Arc::clone(builder);
            JudgeProgram::new(spec, move |spec| spec.build(&builder, &spec.path, &judge_options()))
        };
        let graders: Vec<_> = layout::programs(&root.join("graders"))?.iter().map(grader).collect();
        let shown_root = real.is_dir().then_some(path);
        let data = Data::read(&root, shown_root, &manifest, &graders, &mut warnings)?;
        let package = Self {
            name: name.unwrap_or("package").to_owned(),
            builder: Arc::clone(builder),
            submissions: submissions::read(&root, &manifest, &data, &mut submission_warnings)?,
            input_validators: layout::input_validators(&root)?,
            output_validators: match manifest.is_custom {
                Some(false) => Vec::new(),
                _ => layout::output_validators(&root)?,
            },
            manifest,
            root,
            data,
            warnings,
            submission_warnings,
            workspace,
        };
        package.check_output_validation().map(|()| package)
    }

    fn check_output_validation(&self) -> Result<()> {
        let (manifest, validators) = (&self.manifest, &self.output_validators);
        ensure!(
            manifest.is_custom != Some(true) || !validators.is_empty(),
            "problem.yaml asks for an output validator, and there is none"
        );
        let needs_one = manifest.is_interactive || manifest.max_passes.is_some();
        ensure!(
            !needs_one || validators.len() == 1,
            "this type of problem can have only one output validator"
        );
        for case in &self.data.cases {
            let (name, checkers) = (&case.name, &case.options.checkers);
            let is_chosen = checkers.named.is_empty()
                || validators.iter().any(|validator| checkers.named_for(validator).is_some());
            ensure!(is_chosen, "{name}: its group names an output validator that is not there");
            if validators.is_empty() {
                Comparison::with_flags(&checkers.shared).with_context(|| name.clone())?;
            }
            if validators.is_empty() && manifest.version == Version::Current {
                Comparison::check_single_tolerances(&checkers.shared)
                    .with_context(|| name.clone())?;
            }
        }
        Ok(())
    }
}

pub fn judge_spec(root: &Path, role: Role, path: &Path, limits: Limits) -> JudgeProgramSpec {
    JudgeProgramSpec {
        role,
        name: path.strip_prefix(root).unwrap_or(path).display().to_string(),
        path: path.to_owned(),
        arguments: Vec::new(),
        convention: Convention::Kattis,
        limits,
    }
}

pub fn judge_options() -> Options {
    Options { newest_standard: true, ..Options::default() }
}

impl TestData for Arc<Package> {
    fn groups(&self, _: &mut Pool) -> Result<Group> {
        let package = &self.name;
        ensure!(
            !self.data.cases.is_empty(),
            "{package}: there is no .in file in data/sample or data/secret"
        );
        for TestCase { name, input, answer, .. } in self.data.cases.iter().map(Arc::as_ref) {
            ensure!(
                input.path().is_some_and(Path::is_file),
                "{package}: cannot read data/{name}.in"
            );
            ensure!(
                answer.is_some() || self.manifest.is_interactive,
                "{package}: data/{name}.ans is missing"
            );
        }
        Ok(self.data.root.clone())
    }

    fn case_at(&self, path: &Path) -> Result<Option<TestCase>> {
        // Only the folder is resolved: a case that links to another has its own arguments.
        let folder = std::path::absolute(path)?.with_file_name("").canonicalize();
        let real = folder.ok().zip(path.file_name()).map(|(folder, name)| folder.join(name));
        let index = real.and_then(|real| self.data.by_input.get(&real));
        Ok(index.map(|&index| TestCase::clone(&self.data.cases[index])))
    }
}
