//! Running the compiler, and again without our additions if they are what it refuses.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Artifact, Compilation, Compiled, Record, SOURCE_BYTES};
use crate::build::cache::{Cache, Entry};
use crate::build::dependencies::Dependencies;
use crate::build::java::Names;
use crate::build::mentions::local_files;
use crate::build::pattern::matches;
use crate::build::template::{Template, Values};
use crate::build::{launch, toolchain, warm};
use crate::files;
use crate::model::JudgeFailure;
use crate::model::text::printable;
use crate::sys::sandbox::Sandbox;
use crate::sys::{LaunchSpec, tool};

const MAX_WARNINGS: usize = 5;
const DISK_ERRORS: [&str; 2] = ["No space left on device", "Disk quota exceeded"];

/// What one attempt adds to the row's command and the user's flags.
#[derive(Clone, Copy)]
pub struct Extras<'a> {
    /// The first is used, and the others are for when the compiler refuses it.
    pub standards: &'a [String],
    /// Those that ask for dependencies and warnings.
    pub report_flags: bool,
    pub optional: bool,
    /// Those that make the source's first headers quicker to compile.
    pub header_flags: &'a [OsString],
    pub precompiled: Option<&'a Artifact>,
}

impl<'a> Extras<'a> {
    pub fn all(&Compilation { language, options, .. }: &Compilation<'a>) -> Self {
        Self {
            standards: if options.newest_standard { &language.newest_standard } else { &[] },
            report_flags: true,
            optional: !language.optional.is_empty() && !options.sanitize,
            header_flags: &[],
            precompiled: None,
        }
    }
}

impl Compilation<'_> {
    /// What callbluff adds to the command is never the reason that a program fails to compile.
    pub(super) fn attempt_all(
        &self,
        cache: &Cache,
        shared: bool,
        mut extras: Extras<'_>,
    ) -> Result<Compiled> {
        let language = self.language;
        loop {
            let draft = cache.draft(shared)?;
            let build = draft.folder.to_string_lossy().into_owned();
            let output = match self.attempt(draft, extras)? {
                Compiled::Error(output) => output,
                built => return Ok(built),
            };
            let first_line = output.lines().next().filter(|line| !line.contains("warning"));
            let is_refused = |flag: &String| first_line.is_some_and(|line| line.contains(flag));
            let report_flags = [&language.dependency_flags, &language.warning_flags];
            if matches(&language.source_error, &output) && !output.contains(&build) {
                return Ok(Compiled::Error(output));
            } else if extras.standards.first().is_some_and(is_refused) {
                extras.standards = &extras.standards[1..];
            } else if extras.report_flags
                && report_flags.iter().flat_map(|flags| flags.words()).any(is_refused)
            {
                extras.report_flags = false;
            } else if !extras.header_flags.is_empty() {
                (extras.header_flags, extras.precompiled) = (&[], None);
            } else if extras.optional {
                extras.optional = false;
            } else {
                return Ok(Compiled::Error(output));
            }
        }
    }

    fn attempt(&self, draft: Entry, extras: Extras<'_>) -> Result<Compiled> {
        let build = draft.folder.as_path();
        let disk_failure = || JudgeFailure(format!("cannot write to {}", build.display()));
        let mut values = self.values(build)?;
        let copies = self.copy_sources(build).with_context(disk_failure)?;
        values.set_all("copies", &copies);
        values.set_all("flags", self.flags(&values, extras));
        values.set_all("optional", None::<OsString>);
        for (name, bytes) in self.server_files() {
            fs::write(build.join(name), bytes).with_context(disk_failure)?;
        }
        if extras.optional {
            for (placeholder, name) in warm::PLACEHOLDERS {
                values.set(placeholder, build.join(name));
            }
            values.set_all("optional", values.fill(&self.language.optional));
        }
        let mut warnings = Vec::new();
        for step in &self.language.compile {
            let step = self.overridden_flags().fold(step.clone(), Template::without);
            let finished = tool::run(&self.spec(values.fill(&step), build)?)?;
            let mut output = printable(&finished.output);
            for (copy, source) in copies.iter().zip(self.sources) {
                output = output.replace(&*copy.to_string_lossy(), &source.to_string_lossy());
            }
            if !finished.succeeded {
                if let Some(error) = DISK_ERRORS.iter().find(|&text| ends_a_line(&output, text)) {
                    bail!(JudgeFailure(format!("cannot compile: {error}")));
                }
                return Ok(Compiled::Error(output.trim().to_owned()));
            }
            warnings.extend(self.warnings_in(&output));
        }
        warnings.dedup();
        warnings.truncate(MAX_WARNINGS);
        let record = Record {
            has_optional_flags: extras.optional,
            standard: extras.standards.first().cloned(),
            warnings,
            dependencies: Dependencies::record(
                self.inputs(),
                build,
                extras.precompiled.map(|header| &header.record.dependencies),
            ),
        };
        record.finish(build).with_context(disk_failure)?;
        Ok(Compiled::Built(Artifact { entry: draft, record }))
    }

    /// What `{flags}` stands for. The user's come after ours, so that they win.
    fn flags(&self, values: &Values, extras: Extras<'_>) -> Vec<OsString> {
        let Self { language, options, .. } = self;
        let mut flags: Vec<OsString> = extras.standards.iter().take(1).map(Into::into).collect();
        if extras.report_flags {
            flags.extend(values.fill(&language.dependency_flags));
            let commands = language.compile.iter().flat_map(|step| values.fill(step));
            let mut given = commands.chain(options.flags.clone());
            if !given.any(|flag| flag == "-Werror") {
                flags.extend(values.fill(&language.warning_flags));
            }
        }
        if options.sanitize {
            flags.extend(values.fill(&language.sanitize));
        }
        [
            flags,
            options.flags.clone(),
            extras.header_flags.to_vec(),
            values.fill(&language.libraries),
        ]
        .concat()
    }

    /// The flags that the compiler takes only once, and that the user has given.
    fn overridden_flags(&self) -> impl Iterator<Item = &str> {
        self.language.single_flags.iter().map(String::as_str).filter(|&single| {
            let mut given = self.options.flags.iter().filter_map(|flag| flag.to_str());
            given.any(|flag| flag.split('=').next() == Some(single))
        })
    }

    /// Without the source's folder, since a copy of it elsewhere shares the build.
    fn warnings_in(&self, output: &str) -> Vec<String> {
        let folder = self.sources[0].with_file_name("");
        let lines = output.lines().filter(|line| matches(&self.language.warning, line));
        let local = lines.map(|line| line.trim_start_matches(&*folder.to_string_lossy()));
        // One in a library's header is seldom about a line that the user can find.
        local.filter(|line| !line.starts_with("/usr/")).map(str::to_owned).collect()
    }

    /// For compilers that are particular about file names, or write beside their sources.
    fn copy_sources(&self, build: &Path) -> Result<Vec<PathBuf>> {
        if !self.compiles_copies() {
            return Ok(Vec::new());
        }
        let copy = |source: &PathBuf| {
            let mut name = if self.language.run.mentions("class") {
                Names::of_file(source)?.stem.into()
            } else if self.sources.len() == 1 {
                "main".into()
            } else {
                source.file_stem().unwrap_or_default().to_owned()
            };
            name.push(format!(".{}", self.language.extensions.first().map_or("", String::as_str)));
            // These compilers refuse a byte-order mark, or a comment in another encoding.
            fs::write(
                build.join(&name),
                files::decode(&files::read(source, SOURCE_BYTES)?)
                    .unwrap_or_else(|error| error.lossy),
            )?;
            Ok(build.join(name))
        };
        self.sources.iter().map(copy).collect()
    }

    /// The included files that a sandboxed compiler may read: headers in the source's folder.
    fn readable_headers(&self) -> impl Iterator<Item = PathBuf> {
        let folder = self.sources[0].parent().and_then(|folder| folder.canonicalize().ok());
        let mentioned = local_files(self.sources, &self.options.flags).into_iter();
        mentioned.flat_map(|path| path.canonicalize()).filter(move |path| {
            folder.as_ref().is_some_and(|folder| path.starts_with(folder))
                && self.language.headers.iter().any(|end| path.extension() == Some(end.as_ref()))
        })
    }

    fn spec(&self, mut command: Vec<OsString>, build: &Path) -> Result<LaunchSpec> {
        let executable = toolchain::resolve(&mut command, self.tool, self.language)?;
        let mut environment = vec![launch::online_judge()];
        let prefix = toolchain::conda_prefix(&executable);
        environment.extend(prefix.map(|prefix| ("CONDA_PREFIX".into(), Some(prefix.into()))));
        if !self.options.sandbox {
            // Paths in the user's flags start from the user's folder.
            let folder = std::env::current_dir().ok().map(Into::into);
            return Ok(LaunchSpec { command, environment, folder, ..LaunchSpec::default() });
        }
        let mut readable = toolchain::installation(&executable);
        readable.extend(self.sources.iter().map(Into::into));
        readable.extend(self.readable_headers().map(Into::into));
        let path = executable.parent().into_iter().map(Into::into).collect();
        let sandbox = Sandbox { readable, path, build_folder: Some(build.into()) };
        Ok(LaunchSpec { command, environment, sandbox: Some(sandbox), ..LaunchSpec::default() })
    }
}

/// A system error ends its line. A quotation from the source ends in something else.
fn ends_a_line(output: &str, text: &str) -> bool {
    output
        .lines()
        .any(|line| line.trim_end_matches(" (os error 28)").ends_with(&format!(": {text}")))
}
