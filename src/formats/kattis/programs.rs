//! A package's validators and reference solutions, as programs that are built when first needed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::package::{Package, judge_options, judge_spec};
use super::submissions::JurySubmission;
use crate::build::{Build, MissingTool, Options, Submission};
use crate::formats::loose::JUDGE_LIMITS;
use crate::model::Limits;
use crate::model::text::printable;
use crate::problem::{Convention, JudgeProgram, JudgeProgramSpec, Role, SubmissionBuilder};
use crate::sys::{LaunchSpec, tool};

/// The package's limits are not for input validators. This only ends one that hangs.
const INPUT_VALIDATOR_TIME: Duration = Duration::from_secs(120);

impl Package {
    pub fn output_validator_programs(self: &Arc<Self>) -> Vec<Arc<JudgeProgram>> {
        let role =
            if self.manifest.is_interactive { Role::Interactor } else { Role::OutputValidator };
        let spec = |path| judge_spec(&self.root, role, path, self.manifest.validation_limits);
        self.output_validators.iter().map(|path| self.validator(spec(path))).collect()
    }

    pub fn input_validator_programs(self: &Arc<Self>) -> Vec<Arc<JudgeProgram>> {
        let time = INPUT_VALIDATOR_TIME.max(self.manifest.validation_limits.cpu);
        let limits = Limits { cpu: time, wall: time * 2, memory_mib: 4096, ..JUDGE_LIMITS };
        let validator = |path: &PathBuf| {
            let mut spec = judge_spec(&self.root, Role::InputValidator, path, limits);
            // Checktestdata says "valid" with status 0.
            if has_extension(path, "ctd") {
                spec.convention = Convention::Testlib;
            }
            self.validator(spec)
        };
        self.input_validators.iter().map(validator).collect()
    }

    /// The accepted submissions: the model solution first, then those that run fast.
    pub fn reference_programs(self: &Arc<Self>) -> Vec<Arc<JudgeProgram>> {
        let mut accepted: Vec<_> = self
            .submissions
            .iter()
            .filter(|submission| submission.folder() == "accepted")
            .collect();
        let is_native = |name: &str| [".c", ".cc", ".cpp"].iter().any(|end| name.ends_with(end));
        accepted.sort_by_key(|submission| (!submission.is_model, !is_native(&submission.name)));
        let reference = |submission: &JurySubmission| {
            let package = Arc::clone(self);
            JudgeProgram::new(
                judge_spec(&self.root, Role::Reference, &submission.path, JUDGE_LIMITS),
                move |spec| package.build(&spec.path, &Options::default(), spec.limits),
            )
        };
        accepted.into_iter().map(reference).collect()
    }

    fn validator(self: &Arc<Self>, spec: JudgeProgramSpec) -> Arc<JudgeProgram> {
        let package = Arc::clone(self);
        JudgeProgram::new(spec, move |spec| {
            if has_extension(&spec.path, "viva") {
                bail!(MissingTool("VIVA is not implemented".to_owned()));
            }
            let path = package.prepared(&spec.path)?;
            match has_extension(&path, "ctd") {
                true => package.checktestdata(&path, spec.limits),
                false => spec.build(&package.builder, &path, &judge_options()),
            }
        })
    }

    fn checktestdata(&self, script: &Path, limits: Limits) -> Result<Build> {
        let Ok(tool) = which::which("pyctd").or_else(|_| which::which("checktestdata")) else {
            bail!(MissingTool(
                "Checktestdata is not installed: `pip install checktestdata` adds it".to_owned()
            ));
        };
        // Otherwise a mistake in the script would make every input look invalid.
        if tool.ends_with("pyctd") {
            let converted = self.new_folder()?.join("validator.py");
            let command =
                vec![tool.clone().into(), script.into(), "--convert".into(), converted.into()];
            let finished = tool::run(&LaunchSpec { command, ..LaunchSpec::default() })?;
            if !finished.succeeded {
                return Ok(Build::CompileError(printable(&finished.output)));
            }
        }
        // The shell drops the group's arguments, which the tool would take for file names.
        let command =
            ["/bin/sh".into(), "-c".into(), r#"exec "$0" "$1""#.into(), tool.into(), script.into()];
        self.builder.build(&Submission::Command(command.into()), &Options::default(), limits)
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension() == Some(extension.as_ref())
}
