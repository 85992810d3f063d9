//! The PROBLEM argument, and what stands in for it when it is left out.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::loose::LooseArgs;
use super::run::RunArgs;
use crate::build::{Languages, Submission};
use crate::builtin;
use crate::formats::folder::{self, Folder, Found, Purpose};
use crate::formats::{LoadOptions, loose};
use crate::judge::JudgeContext;
use crate::report::rerun::Rerun;
use crate::report::{console, progress};

#[derive(clap::Args)]
pub struct ProblemArgs {
    /// bluff, bluff-dmoj, froggie, a problem package (a folder or a zip), or custom for loose files
    pub problem: PathBuf,
    #[command(flatten)]
    loose: LooseArgs,
    /// Set if the user named no problem.
    #[arg(skip)]
    folder: Option<Folder>,
}

#[derive(clap::Args)]
pub struct OptionalProblemArgs {
    /// bluff, bluff-dmoj, froggie, a problem package (a folder or a zip), or custom for loose files
    /// [default: what the current folder holds]
    problem: Option<PathBuf>,
    #[command(flatten)]
    loose: LooseArgs,
}

impl OptionalProblemArgs {
    /// Decides whether the first argument is the problem, or already one of the programs.
    pub fn resolve(
        &self,
        programs: &[PathBuf],
        command: &[OsString],
        purpose: Purpose,
    ) -> Result<(ProblemArgs, Vec<Submission>)> {
        let languages = Languages::load()?;
        let is_alone = programs.is_empty() && command.is_empty();
        let named = self.problem.as_ref().filter(|first| is_problem(first, is_alone, &languages));
        let first_program = self.problem.iter().filter(|_| named.is_none());
        let programs: Vec<PathBuf> = first_program.chain(programs).cloned().collect();
        ensure!(
            !programs.is_empty() || !command.is_empty(),
            "no program is named: give a file such as a.cpp, or a command after --"
        );
        let folder = named.is_none().then(|| Folder::of(&programs, purpose, &languages));
        let problem = match &folder {
            Some(folder) => folder.problem().to_owned(),
            None => named.cloned().unwrap_or_default(),
        };
        let command = (!command.is_empty()).then(|| Submission::Command(command.to_vec()));
        let submissions = programs.into_iter().map(Submission::File).chain(command).collect();
        Ok((ProblemArgs { problem, loose: self.loose.clone(), folder }, submissions))
    }

    /// Decides whether the first argument is the problem, or already one of the cases.
    pub fn resolve_before_cases(&self, cases: &[PathBuf]) -> Result<(ProblemArgs, Vec<PathBuf>)> {
        let is_case = |first: &&PathBuf| {
            first.exists() && !is_named_problem(first) && !folder::may_be_package(first)
        };
        let first_case = self.problem.as_ref().filter(is_case);
        let cases: Vec<PathBuf> = first_case.into_iter().chain(cases).cloned().collect();
        let problem = self.problem.clone().filter(|_| first_case.is_none());
        let purpose = Purpose::Judge { needs_samples: cases.is_empty(), needs_spec: true };
        Ok((Self { problem, loose: self.loose.clone() }.without_programs(purpose)?, cases))
    }

    /// For a command that takes no program.
    pub fn without_programs(&self, purpose: Purpose) -> Result<ProblemArgs> {
        let languages = Languages::load()?;
        let folder = self.problem.is_none().then(|| Folder::of(&[], purpose, &languages));
        let problem = folder.as_ref().map(Folder::problem).or(self.problem.as_deref());
        Ok(ProblemArgs {
            problem: problem.unwrap_or(Path::new("")).into(),
            loose: self.loose.clone(),
            folder,
        })
    }
}

/// In doubt it is a problem if a program follows, so that a misspelt name gets the right error.
fn is_problem(first: &Path, is_alone: bool, languages: &Languages) -> bool {
    if is_named_problem(first) {
        return true;
    }
    let is_program = !first.is_dir()
        && (languages.of_extension(first).is_some() || folder::is_runnable_file(first));
    !is_alone && !is_program
}

fn is_named_problem(first: &Path) -> bool {
    let name = first.to_string_lossy();
    name == loose::NAME || builtin::named(&name).is_ok() || folder::is_package(first)
}

impl ProblemArgs {
    /// Loads the problem, after a warning for each flag among `unused` that was given.
    pub fn open(
        &self,
        run: &RunArgs,
        builtin: builtin::Options,
        unused: &[&str],
    ) -> Result<JudgeContext> {
        Ok(self.open_with_folder(run, builtin, unused)?.0)
    }

    /// Also tells what was found in the folder, if no problem was named.
    pub fn open_with_folder(
        &self,
        run: &RunArgs,
        builtin: builtin::Options,
        unused: &[&str],
    ) -> Result<(JudgeContext, Found)> {
        let mut options = LoadOptions { loose: self.loose.files(), ..run.load_options(builtin)? };
        let mut found = Found::default();
        if let Some(folder) = &self.folder {
            found = folder.complete(&mut options, &Languages::load()?)?;
            found.summary().inspect(|summary| console::note(summary));
            found.warning.inspect(|warning| console::warn(warning));
        }
        self.loose.warn_of_unused(&options.loose, unused);
        Ok((JudgeContext::open(&self.problem, &options, run.jobs(), &progress::Stderr)?, found))
    }

    /// The judge's programs, and what else the folder now holds. Errors are left to `open`.
    pub fn files_in_use(&self, languages: &Languages) -> (Vec<PathBuf>, Found) {
        let mut options = LoadOptions { loose: self.loose.files(), ..LoadOptions::default() };
        let complete = |folder: &Folder| folder.complete(&mut options, languages).ok();
        let found = self.folder.as_ref().and_then(complete).unwrap_or_default();
        (options.loose.program_paths(), found)
    }

    pub fn has_validator(&self) -> bool {
        self.loose.has_validator()
    }

    pub fn rerun(&self, run: &RunArgs, submission: &Submission) -> Rerun {
        let given = self.loose.given().into_iter().filter(|&(flag, _)| flag != "--gen");
        let flags = given.flat_map(|(flag, value)| [flag.into(), value]).chain(run.given());
        let is_implied = self.folder.is_some() && self.problem == Path::new(loose::NAME);
        Rerun {
            problem: (!is_implied).then(|| self.problem.clone().into()),
            cases: Vec::new(),
            flags: flags.collect(),
            submission: submission.clone(),
        }
    }
}
