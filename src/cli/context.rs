//! The steps that the commands which run programs have in common.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};

use super::options::{ProblemArgs, RunArgs, ShrinkArgs};
use crate::build::{Build, Builder, Options, Submission};
use crate::files;
use crate::judge::suite::{self, Plan};
use crate::judge::{CaseResult, ProgramResults};
use crate::model::text::counted;
use crate::problem::TestCase;
use crate::problem::{self, Diagnostic, Problem, Settings};
use crate::report::{console, progress};
use crate::run::Pool;
use crate::stress::{Counterexample, Target, saved};
use crate::sys::signals;

pub struct JudgeContext {
    pub problem: Box<dyn Problem>,
    pub pool: Pool,
    builder: Builder,
    options: Options,
}

impl JudgeContext {
    pub fn open(problem: &ProblemArgs, run: &RunArgs, settings: &Settings) -> Result<Self> {
        signals::catch_interrupts()?;
        let (mut pool, builder) = (Pool::new(run.jobs()), Builder::new()?);
        let options = run.build_options()?;
        let settings = Settings { loose: problem.loose_files(), ..settings.clone() };
        let progress = progress::waiting("preparing the problem");
        let problem = problem::open_any(&problem.problem, &settings, &builder, &mut pool)?;
        drop(progress);
        for remark in problem.remarks() {
            match remark {
                Diagnostic::Note(note) => console::note(note),
                Diagnostic::Warning(warning) => console::warn(warning),
            }
        }
        Ok(Self { problem, pool, builder, options })
    }

    /// Gives each case the answer that it lacks, where the problem has a reference to ask.
    pub fn answered(&mut self, cases: Vec<Arc<TestCase>>) -> Result<Vec<Arc<TestCase>>> {
        self.pool.map(cases.into_iter(), |worker, case| {
            Ok(match self.problem.missing_answer(worker, &case)? {
                None => case,
                answer => Arc::new(TestCase { answer, ..TestCase::clone(&case) }),
            })
        })
    }

    /// Compiles in parallel. Each submission has its own result.
    pub fn build(&mut self, submissions: &[Submission]) -> Result<Vec<Result<Build>>> {
        if self.builder.cache.writable_root().is_none() {
            console::warn("the build cache cannot be written, so builds will not be kept");
        }
        let _progress = progress::waiting("compiling");
        let Self { problem, builder, options, pool } = self;
        pool.map(
            submissions.iter(),
            |_, submission| Ok(problem.build(builder, submission, options)),
        )
    }

    pub fn judge(
        &mut self,
        name: String,
        build: &Build,
        cases: &[Arc<TestCase>],
        plan: Plan,
    ) -> Result<ProgramResults> {
        let program = match build {
            Build::Ready(program) => program,
            Build::CompileError(words) => {
                return Ok(ProgramResults {
                    name,
                    compile_error: Some(words.clone()),
                    ..Default::default()
                });
            }
        };
        let mut paths = cases.iter().filter_map(|case| case.path.as_deref());
        if let Some(path) = paths.find(|path| program.sandbox_exposes(path)) {
            console::warn(&format!("the sandbox lets {name} read {}", path.display()));
        }
        let progress = progress::cases(&name, Some(cases.len() as u64));
        let failed = AtomicU64::new(0);
        let on_judged = |judged: &CaseResult| {
            if judged.has_failed() {
                let count = failed.fetch_add(1, Ordering::Relaxed) + 1;
                progress
                    .set_message(format!("{count} failed, the latest {}", judged.outcome.verdict));
            }
            progress.inc(1);
        };
        let target = Target { problem: &*self.problem, program, may_warm: false };
        let results = suite::judge(&mut self.pool, target, cases, plan, &on_judged)?;
        drop(progress);

        let mut warnings = BTreeMap::new();
        for warning in results.cases.iter().flat_map(|judged| &judged.outcome.warnings) {
            *warnings.entry(warning).or_insert(0) += 1;
        }
        for (warning, count) in warnings {
            console::warn(&format!("{name}, on {}: {warning}", counted(count, "case")));
        }
        Ok(ProgramResults { name, ..results })
    }
}

impl ShrinkArgs {
    pub fn folder(&self, problem: &dyn Problem) -> PathBuf {
        self.out.clone().unwrap_or_else(|| saved::default_folder(problem.name()))
    }

    /// A failure that cannot be saved is still shown.
    pub fn shrink_and_save(
        &self,
        pool: &mut Pool,
        target: Target<'_>,
        failure: CaseResult,
        seed: u64,
    ) -> Result<Counterexample> {
        if let Some(obstacle) = target.problem.obstacle_to_shrinking(&failure.case) {
            console::warn(&format!("the failure is not shrunk: {obstacle}"));
        }
        let progress = progress::waiting(&format!("{}: shrinking", failure.outcome.verdict));
        let counterexample = Counterexample::of(pool, target, failure, self.shrink_time, seed)?;
        drop(progress);
        let saved = saved::save(&self.folder(target.problem), &counterexample);
        let warn = |error: &_| console::warn(&format!("the failure is not saved: {error:#}"));
        Ok(Counterexample { saved_as: saved.inspect_err(warn).ok(), ..counterexample })
    }
}

/// The files that the user named, and the `.in` files in the folders.
pub fn case_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let expand = |path: &Path| {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let found = files::with_extension(path, "in")?;
        ensure!(!found.is_empty(), "{} holds no .in files", path.display());
        Ok(found)
    };
    Ok(paths.iter().map(|path| expand(path)).collect::<Result<Vec<_>>>()?.concat())
}
