//! Building a package's programs as their Polygon types say, with its headers and graders.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use tempfile::TempDir;

use super::manifest::{Manifest, Source};
use crate::build::{Build, Builder, MissingTool, Options, Submission};
use crate::formats::loose::JUDGE_LIMITS;
use crate::model::Limits;
use crate::problem::{Convention, JudgeProgram, JudgeProgramSpec, Role, SubmissionBuilder};

const CPP_STANDARDS: [&str; 4] = ["11", "14", "17", "20"];
const JUDGE_SECONDS: u64 = 60;

pub struct Package {
    /// Canonical.
    pub root: PathBuf,
    pub manifest: Manifest,
    pub builder: Arc<Builder>,
    /// Holds an unpacked zip.
    pub _workspace: Option<TempDir>,
}

impl Package {
    pub fn judge_program(self: &Arc<Self>, role: Role, source: &Source) -> Arc<JudgeProgram> {
        let cpu = std::time::Duration::from_secs(JUDGE_SECONDS).max(self.manifest.limits.cpu);
        let spec = JudgeProgramSpec {
            role,
            name: source.path.display().to_string(),
            path: self.root.join(&source.path),
            arguments: Vec::new(),
            convention: Convention::Testlib,
            limits: Limits {
                cpu,
                wall: cpu + (JUDGE_LIMITS.wall - JUDGE_LIMITS.cpu),
                ..JUDGE_LIMITS
            },
        };
        let (package, source) = (Arc::clone(self), source.clone());
        JudgeProgram::new(spec, move |spec| match role {
            Role::Reference => package.build(&spec.path, &Options::default(), spec.limits),
            _ => spec.build(
                &package.builder,
                &spec.path,
                &package.options(Some(&source), &Options::default())?,
            ),
        })
    }

    /// What the user asked for comes last, and so wins.
    fn options(&self, source: Option<&Source>, asked: &Options) -> Result<Options> {
        let mut options = asked.clone();
        let mut cpp_flags: Vec<OsString> = Vec::new();
        let kind = source.map_or("", |source| &source.kind);
        match CPP_STANDARDS.iter().find(|year| kind.ends_with(&format!("++{year}"))) {
            Some(year)
                if !asked.flags.iter().any(|flag| flag.to_string_lossy().starts_with("-std=")) =>
            {
                cpp_flags.push(format!("-std=gnu++{year}").into())
            }
            _ => options.newest_standard = true,
        }
        options.prefer_pypy =
            asked.language.is_none() && (source.is_none() || kind.contains("pypy"));
        if kind.starts_with("python") && kind.ends_with('2') {
            options.language.get_or_insert_with(|| "python2".to_owned());
        }
        let mut flags: Vec<_> =
            cpp_flags.into_iter().map(|flag| ("cpp".to_owned(), flag)).collect();
        for language in ["c", "cpp"] {
            flags.extend(
                ["-idirafter".into(), self.root.join("files").into()]
                    .map(|flag| (language.to_owned(), flag)),
            );
        }
        options.language_flags.splice(..0, flags);

        if let Some(source) = source
            && self.root.join(&source.path).is_file()
            && self.builder.language_in(&self.root.join(&source.path), &options)?.is_none()
        {
            bail!(MissingTool(format!("its type {kind} is not in `callbluff list languages`")));
        }
        Ok(options)
    }
}

impl SubmissionBuilder for Package {
    fn build(&self, path: &Path, options: &Options, limits: Limits) -> Result<Build> {
        let real = path.canonicalize().ok();
        let mut sources = self.manifest.solutions.iter().map(|solution| &solution.source);
        let source = sources.find(|source| {
            real.is_some() && self.root.join(&source.path).canonicalize().ok() == real
        });
        let options = &self.options(source, options)?;
        let language = real
            .as_ref()
            .filter(|real| real.is_file())
            .map(|_| self.builder.language_in(path, options));
        if let Some(language) = language.transpose()?.flatten() {
            let graders = self.manifest.resources.iter().filter(|resource| {
                resource.is_grader
                    && self
                        .builder
                        .languages
                        .of_extension(&resource.path)
                        .is_some_and(|other| other.name == language.name)
            });
            let mut sources: Vec<PathBuf> =
                graders.map(|grader| self.root.join(&grader.path)).collect();
            if !sources.is_empty() {
                // The grader holds the entry point.
                sources.push(std::path::absolute(path)?);
                return self.builder.build_sources(language, &sources, options, limits);
            }
        }
        self.builder.build(&Submission::File(path.to_owned()), options, limits)
    }
}
