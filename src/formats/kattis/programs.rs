//! Building a package's programs, with its constants filled in and its included files added.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::layout::is_grammar;
use super::package::Package;
use super::submissions::JurySubmission;
use crate::build::{Build, Builder, Language, MissingTool, Options, Submission, folder};
use crate::files;
use crate::formats::loose::JUDGE_LIMITS;
use crate::model::{JudgeFailure, Limits, MIB};
use crate::problem::{Convention, JudgeProgram, JudgeProgramSpec, Role, SubmissionBuilder};

const SOURCE_BYTES: u64 = 64 * MIB;
/// The format's codes for languages that have another name here.
const CODES: [(&str, &str); 5] = [
    ("python3", "python"),
    ("python3", "pypy"),
    ("python3numpy", "python"),
    ("cgmp", "c"),
    ("cppgmp", "cpp"),
];

impl Package {
    pub fn output_validator_programs(self: &Arc<Self>) -> Vec<Arc<JudgeProgram>> {
        let role =
            if self.manifest.is_interactive { Role::Interactor } else { Role::OutputValidator };
        self.output_validators.iter().map(|path| self.validator(role, path)).collect()
    }

    pub fn input_validator_programs(self: &Arc<Self>) -> Vec<Arc<JudgeProgram>> {
        let programs = self.input_validators.iter().filter(|path| !is_grammar(path));
        programs.map(|path| self.validator(Role::InputValidator, path)).collect()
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
                self.spec(Role::Reference, &submission.path, JUDGE_LIMITS),
                move |spec| package.build(&spec.path, &Options::default(), spec.limits),
            )
        };
        accepted.into_iter().map(reference).collect()
    }

    fn validator(self: &Arc<Self>, role: Role, path: &Path) -> Arc<JudgeProgram> {
        let package = Arc::clone(self);
        JudgeProgram::new(self.spec(role, path, self.manifest.validation_limits), move |spec| {
            spec.build(&package.builder, &package.with_constants(&spec.path)?, &Options::default())
        })
    }

    fn spec(&self, role: Role, path: &Path, limits: Limits) -> JudgeProgramSpec {
        let name = path.strip_prefix(&self.root).unwrap_or(path).display().to_string();
        JudgeProgramSpec {
            role,
            name,
            path: path.to_owned(),
            arguments: Vec::new(),
            convention: Convention::Kattis,
            limits,
        }
    }

    /// The program at `path`, or a copy of it with the constants filled in.
    fn with_constants(&self, path: &Path) -> Result<PathBuf> {
        if !self.manifest.has_constants() {
            return Ok(path.to_owned());
        }
        // A lone file may include a header that lies beside it.
        let folder = self.new_folder()?;
        let copy = folder.join(path.file_name().unwrap_or_default());
        match path.is_dir() {
            true => self.copy(path, &copy, true)?,
            false => self.copy(&path.with_file_name(""), &folder, true)?,
        }
        Ok(copy)
    }
}

impl SubmissionBuilder for Package {
    fn build(&self, path: &Path, options: &Options, limits: Limits) -> Result<Build> {
        let builder = &*self.builder;
        let real = path.canonicalize().ok();
        let at = |path: &Path| self.submissions.iter().find(|submission| submission.path == path);
        let jury = at(path).or_else(|| at(real.as_ref()?));
        if real.is_none() || folder::has_scripts(path) {
            return builder.build(&Submission::File(path.to_owned()), options, limits);
        }
        let is_unnamed =
            |jury: &JurySubmission| jury.language.is_none() && options.language.is_none();
        if jury.is_some_and(is_unnamed) && builder.is_script(path) {
            return builder.build_script(path, options, limits);
        }
        let language = match jury.filter(|_| options.language.is_none()) {
            Some(jury) => Some(jury_language(builder, path, jury.language.as_deref())?),
            None => builder.language_in(path, options)?,
        };
        let options = &Options {
            language: language.map(|language| language.name.clone()),
            ..options.clone()
        };
        let entry = jury.and_then(|jury| jury.entry.as_deref());
        let included = language.and_then(|language| self.included(language));
        let expands = jury.is_some() && self.manifest.has_constants();
        let Some(language) = language.filter(|_| included.is_some() || expands) else {
            return match path.is_dir() {
                true => builder.build_folder(path, entry, options, limits),
                false => builder.build(&Submission::File(path.to_owned()), options, limits),
            };
        };

        let stage = self.new_folder()?;
        self.copy(path, &stage, expands)?;
        let submitted = builder.sources_in(&stage, language)?;
        included.iter().try_for_each(|included| self.copy(included, &stage, true))?;
        // An included driver starts the program. Failing that, the submission's only file does.
        let has_driver = folder::usual_entry(&builder.sources_in(&stage, language)?).is_some();
        let only = submitted.first().filter(|_| submitted.len() == 1 && !has_driver);
        let entry = entry.or(only.and_then(|only| only.file_name()?.to_str()));
        let mut build = builder.build_folder(&stage, entry, options, limits)?;
        match &mut build {
            Build::Ready(program) => program.working_files.push(stage),
            Build::CompileError(output) => {
                *output = output.replace(&*stage.join("").to_string_lossy(), "")
            }
        }
        Ok(build)
    }
}

impl Package {
    fn included(&self, language: &Language) -> Option<PathBuf> {
        let codes = CODES.iter().filter(|(_, name)| *name == language.name).map(|&(code, _)| code);
        let names = [language.name.as_str()].into_iter().chain(codes).chain(["default"]);
        names.map(|name| self.root.join("include").join(name)).find(|folder| folder.is_dir())
    }

    fn new_folder(&self) -> Result<PathBuf> {
        let folder = tempfile::tempdir_in(self.workspace.path());
        Ok(folder.context(JudgeFailure::new("cannot make a temporary folder"))?.keep())
    }

    /// Copies a file, or the files of a folder, into `target`.
    fn copy(&self, program: &Path, target: &Path, expands: bool) -> Result<()> {
        let base = if program.is_dir() { program.to_owned() } else { program.with_file_name("") };
        for file in folder::files_of(program)? {
            let bytes = match String::from_utf8(files::read(&file, SOURCE_BYTES)?) {
                Ok(text) if expands => self.manifest.expand(text).into_bytes(),
                Ok(text) => text.into_bytes(),
                Err(binary) => binary.into_bytes(),
            };
            let copy = target.join(file.strip_prefix(&base)?);
            files::replace(&copy, &bytes)?;
            fs::set_permissions(&copy, file.metadata()?.permissions())?;
        }
        Ok(())
    }
}

fn jury_language<'a>(
    builder: &'a Builder,
    path: &Path,
    code: Option<&str>,
) -> Result<&'a Arc<Language>> {
    let files = folder::files_of(path)?;
    ensure!(!files.is_empty(), "{} is empty", path.display());
    // In this format a `.pl` file is Prolog unless it says otherwise.
    let is_prolog = |file: &PathBuf| {
        let says_perl = || folder::interpreter_of(file)[0].to_string_lossy().contains("perl");
        file.extension() == Some("pl".as_ref()) && !says_perl()
    };
    let code = code.or(files.iter().any(is_prolog).then_some("prolog"));
    let language = match code {
        Some(code) => {
            let name =
                CODES.iter().find(|(known, _)| *known == code).map_or(code, |(_, name)| name);
            builder.languages.named(name).ok()
        }
        None => builder.language_in(path, &Options::default())?,
    };
    language.ok_or_else(|| {
        let language =
            code.map_or_else(|| "its language".to_owned(), |code| format!("the language {code}"));
        anyhow!(MissingTool(format!("{language} is not in `callbluff list languages`")))
    })
}
