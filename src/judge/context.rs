//! A loaded problem, with the workers and the builder that the commands run it with.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::time_limit;
use crate::build::{Build, Builder, MissingTool, Options, Submission};
use crate::files;
use crate::formats::{self, LoadOptions};
use crate::model::{JudgeFailure, Listener};
use crate::problem::{AnswerUse, JudgeProgram, JurySolution, Problem, Role, Topic};
use crate::run::{Pool, stack_warning};
use crate::sys::signals;

pub struct JudgeContext {
    pub problem: Problem,
    pub pool: Pool,
    pub builder: Arc<Builder>,
    pub build_options: Options,
    pub listener: &'static dyn Listener,
}

/// The judge's programs that a command is sure to run. Any other is built when it is first used.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub evaluator: bool,
    pub generator: bool,
    pub reference: bool,
    pub validators: bool,
}

impl Needs {
    pub const ALL: Self =
        Self { evaluator: true, generator: true, reference: true, validators: true };
}

impl JudgeContext {
    pub fn open(
        name: &Path,
        options: &LoadOptions,
        jobs: usize,
        listener: &'static dyn Listener,
    ) -> Result<Self> {
        signals::catch_interrupts()?;
        let builder = Arc::new(Builder::new()?);
        builder.check(&options.build)?;
        let progress = listener.waiting("reading the problem");
        let problem = formats::load(name, options, &builder, listener)?;
        drop(progress);
        let context = Self {
            problem,
            pool: Pool::new(jobs),
            builder,
            build_options: options.build.clone(),
            listener,
        };
        context.show_diagnostics(Topic::General);
        Ok(context)
    }

    pub fn show_diagnostics(&self, topic: Topic) {
        let diagnostics =
            self.problem.diagnostics.iter().filter(|diagnostic| diagnostic.topic == topic);
        diagnostics.for_each(|diagnostic| self.listener.warn(&diagnostic.message));
    }

    /// Compiles the judge's programs and the submissions side by side. Each submission has its
    /// own result, with the time limit settled.
    pub fn build(
        &mut self,
        needs: Needs,
        submissions: &[Submission],
    ) -> Result<Vec<Result<Build>>> {
        if !submissions.is_empty() && self.builder.cache.writable_root().is_none() {
            self.listener.warn("the build cache cannot be written, so builds will not be kept");
        }
        if let Some(warning) =
            stack_warning(&self.problem.limits).filter(|_| !submissions.is_empty())
        {
            self.listener.warn(&warning);
        }
        if needs.validators {
            self.show_diagnostics(Topic::Validators);
        }
        let programs = self.judge_programs(needs);
        let progress = self.listener.waiting("compiling");
        let Self { problem, builder, build_options, pool, .. } = self;
        let mut builds = pool.map(0..programs.len() + submissions.len(), |_, index| {
            Ok(match programs.get(index) {
                Some(program) => program.program().map(|_| None),
                None => problem
                    .build(builder, &submissions[index - programs.len()], build_options)
                    .map(Some),
            })
        })?;
        drop(progress);
        for (program, build) in programs.iter().zip(builds.drain(..programs.len())) {
            match build {
                Err(error)
                    if program.spec.role == Role::InputValidator && error.is::<MissingTool>() =>
                {
                    self.listener.warn(&format!("skipped {error:#}"));
                    self.problem.validator_programs.retain(|other| !Arc::ptr_eq(other, program));
                }
                build => drop(build?),
            }
        }
        let mut builds: Vec<_> = builds.into_iter().filter_map(Result::transpose).collect();
        if !submissions.is_empty() && !self.problem.timing.is_stated {
            let cpu =
                time_limit::derive(&self.problem, &self.builder, &mut self.pool, self.listener)?;
            (self.problem.limits, self.problem.timing.is_stated) =
                (self.problem.limits.with_cpu(cpu), true);
            for build in &mut builds {
                if let Ok(Build::Ready(program)) = build {
                    **program = program.with_cpu(cpu);
                }
            }
        }
        Ok(builds)
    }

    /// `build` for known solutions. The folder holds the sources of those that are embedded.
    pub fn build_solutions(
        &mut self,
        needs: Needs,
        solutions: &[JurySolution],
    ) -> Result<(Vec<Result<Build>>, TempDir)> {
        let folder = TempDir::new().context(JudgeFailure::new("cannot make a temporary folder"))?;
        let as_submission = |solution: &JurySolution| {
            let path = folder.path().join(&solution.path);
            solution.embedded.map_or(Ok(()), |source| files::create(&path, source))?;
            Ok(Submission::File(path))
        };
        let submissions = solutions.iter().map(as_submission).collect::<Result<Vec<_>>>()?;
        Ok((self.build(needs, &submissions)?, folder))
    }

    fn judge_programs(&self, needs: Needs) -> Vec<Arc<JudgeProgram>> {
        let Problem { evaluator, generator, reference, validator_programs, .. } = &self.problem;
        let mut programs = if needs.evaluator { evaluator.programs() } else { Vec::new() };
        programs.extend(validator_programs.iter().filter(|_| needs.validators).cloned());
        programs.extend(
            generator
                .iter()
                .filter(|_| needs.generator)
                .filter_map(|generator| generator.program())
                .cloned(),
        );
        // Among several candidates, one that does not build is passed over and is no error.
        if let Some([only]) = reference.as_ref().map(|reference| reference.candidates())
            && needs.reference
            && evaluator.answer_use() != AnswerUse::Unused
        {
            programs.push(Arc::clone(only));
        }
        programs
    }
}
