//! Building a submission as the format says: its language, included files and working folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::package::Package;
use super::submissions::JurySubmission;
use crate::build::{Build, Builder, Language, MissingTool, Options, Submission, folder};
use crate::files;
use crate::model::Limits;
use crate::problem::SubmissionBuilder;
use crate::sys::signals;

const NUMPY: &str = "python3numpy";
/// The format's codes for languages that have another name here.
const CODES: [(&str, &str); 3] = [("python3", "python"), ("python3", "pypy"), (NUMPY, "python")];

impl SubmissionBuilder for Package {
    fn build(&self, path: &Path, options: &Options, limits: Limits) -> Result<Build> {
        let real = path.canonicalize().ok();
        let at = |path: &Path| self.submissions.iter().find(|submission| submission.path == path);
        let jury = at(path).or_else(|| at(real.as_ref()?));
        let code =
            jury.and_then(|jury| jury.language.as_deref()).filter(|_| options.language.is_none());
        // As problemtools, BAPCtools and DOMjudge build and run them.
        let options = &Options {
            newest_standard: true,
            prefer_pypy: options.language.is_none() && code != Some(NUMPY),
            ..options.clone()
        };
        if real.is_none() || folder::has_scripts(path) {
            return self.builder.build(&Submission::File(path.to_owned()), options, limits);
        }
        // The builder would unpack a zip too, but add no included files.
        if path.extension() == Some("zip".as_ref()) && self.root.join("include").is_dir() {
            return self.build_files(&self.unpacked(path)?, None, None, options, limits);
        }
        self.build_files(path, jury, code, options, limits)
    }
}

impl Package {
    fn build_files(
        &self,
        path: &Path,
        jury: Option<&JurySubmission>,
        code: Option<&str>,
        options: &Options,
        limits: Limits,
    ) -> Result<Build> {
        let builder = &*self.builder;
        let is_script = code.is_none() && options.language.is_none() && builder.is_script(path);
        let language = match jury.filter(|_| options.language.is_none()) {
            _ if is_script => builder.languages.of_extension(path),
            Some(_) => Some(jury_language(builder, path, code)?),
            None => builder.language_in(path, options)?,
        };
        if language.is_none() && !(is_script && jury.is_some()) {
            return builder.build(&Submission::File(path.to_owned()), options, limits);
        }

        // The program finds these files in its working folder.
        let stage = self.new_folder()?;
        self.copy(path, &stage, jury.is_some())?;
        let submitted =
            language.map(|language| builder.sources_in(&stage, language)).transpose()?;
        let included = self.included(code, language.map(|language| &*language.name));
        included.iter().try_for_each(|included| self.copy(included, &stage, true))?;

        // Where nothing was changed it is built in place, with its own paths in messages.
        let is_changed = included.is_some() || (jury.is_some() && self.needs_copy(path)?);
        let entry = jury.and_then(|jury| jury.entry.as_deref());
        let mut build = match language.zip(submitted).filter(|_| !is_script) {
            None => {
                let copy = stage.join(path.file_name().unwrap_or_default());
                builder.build_script(if is_changed { &copy } else { path }, options, limits)?
            }
            Some((language, submitted)) => {
                let options = &Options { language: Some(language.name.clone()), ..options.clone() };
                if is_changed {
                    self.build_staged(&stage, language, &submitted, entry, options, limits)?
                } else if path.is_dir() {
                    builder.build_folder(path, entry, options, limits)?
                } else {
                    builder.build(&Submission::File(path.to_owned()), options, limits)?
                }
            }
        };
        match &mut build {
            Build::Ready(program) => program.working_files.push(stage),
            Build::CompileError(output) => {
                *output = output.replace(&*stage.join("").to_string_lossy(), "");
            }
        }
        Ok(build)
    }

    /// `submitted` are the sources in `stage` that were not included by the package.
    fn build_staged(
        &self,
        stage: &Path,
        language: &Arc<Language>,
        submitted: &[PathBuf],
        entry: Option<&str>,
        options: &Options,
        limits: Limits,
    ) -> Result<Build> {
        let sources = self.builder.sources_in(stage, language)?;
        // A lone file is a source whatever its extension.
        if let [only] = submitted
            && !sources.contains(only)
        {
            return self.builder.build_sources(
                language,
                &[submitted, &sources].concat(),
                options,
                limits,
            );
        }
        // An included driver starts the program. Failing that, one of its own files does.
        let is_first = submitted.len() == 1 || language.is("python") || language.is("pypy");
        let first =
            submitted.first().filter(|_| is_first && folder::usual_entry(&sources).is_none());
        let entry = entry.or(first.and_then(|first| first.file_name()?.to_str()));
        self.builder.build_folder(stage, entry, options, limits)
    }

    fn included(&self, code: Option<&str>, language: Option<&str>) -> Option<PathBuf> {
        let usual_code =
            CODES.iter().find(|&&(_, name)| Some(name) == language).map(|&(code, _)| code);
        let names = [code.or(usual_code), language, Some("default")].into_iter().flatten();
        names.map(|name| self.root.join("include").join(name)).find(|folder| folder.is_dir())
    }

    /// The one file in a zip, or the innermost folder that holds all its files.
    fn unpacked(&self, zip: &Path) -> Result<PathBuf> {
        let root = self.new_folder()?.join("contents");
        files::archive::unpack(zip, &root, signals::check_interrupt)?;
        let files = folder::files_of(&root)?;
        ensure!(!files.is_empty(), "{} holds no file", zip.display());
        let holds_all = |path: &&Path| files.iter().all(|file| file.starts_with(path));
        Ok(files[0].ancestors().find(holds_all).unwrap_or(&root).to_owned())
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
