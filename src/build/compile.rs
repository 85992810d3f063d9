//! Compiling sources into the cache.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};

use super::builder::Options;
use super::cache::{Cache, Entry};
use super::language::Language;
use super::template::Values;
use super::{includes, java, toolchain, warm};
use crate::files;
use crate::model::text::printable;
use crate::model::{JudgeFailure, MIB};
use crate::sys::sandbox::Sandbox;
use crate::sys::{LaunchSpec, tool};

const SOURCE_BYTES: u64 = 64 * MIB;
const PROGRAM: &str = "program";
/// Present in a build that was made with the language's `optional` flags.
const OPTIONAL_MARK: &str = "optional";
const DISK_TROUBLE: [&str; 2] = ["No space left on device", "Disk quota exceeded"];

pub struct Compilation<'a> {
    pub language: &'a Language,
    pub tool: &'a Path,
    /// Absolute. The first holds the entry point.
    pub sources: &'a [PathBuf],
    pub options: &'a Options,
}

pub enum Compiled {
    Built(Entry),
    /// With the compiler's words.
    CompileError(String),
}

pub fn has_optional_flags(entry: &Entry) -> bool {
    entry.folder.join(OPTIONAL_MARK).exists()
}

impl Compilation<'_> {
    pub fn run(&self, cache: &Cache) -> Result<Compiled> {
        let key = self.key()?;
        let needs_program = self.language.run.mentions(PROGRAM);
        let is_whole = |entry: &Entry| !needs_program || entry.folder.join(PROGRAM).exists();
        if let Some(entry) = cache.find(&key).filter(is_whole) {
            return Ok(Compiled::Built(entry));
        }
        // The cache's disk may be full while the temporary folder's is not.
        let compiled = self.attempt_all(cache, true).or_else(|error| {
            if error.is::<JudgeFailure>() { self.attempt_all(cache, false) } else { Err(error) }
        })?;
        Ok(match compiled {
            // A file saved during the build may or may not be in it.
            Compiled::Built(draft) if self.key()? == key => {
                Compiled::Built(cache.keep(draft, &key))
            }
            other => other,
        })
    }

    /// Whether a refusal is no fault of the program: it names no source, and needs the flags.
    pub fn blames_flags(&self, compile_error: &str, cache: &Cache) -> Result<bool> {
        let mut names = self.sources.iter().filter_map(|source| source.file_name());
        if self.options.flags.is_empty()
            || names.any(|name| compile_error.contains(&*name.to_string_lossy()))
        {
            return Ok(false);
        }
        let options = &Options { flags: Vec::new(), ..self.options.clone() };
        Ok(matches!(Compilation { options, ..*self }.run(cache)?, Compiled::Built(_)))
    }

    /// The placeholders that both compiling and running can use.
    pub fn values(&self, build: &Path) -> Result<Values> {
        let mut values = Values::default();
        values.set("tool", self.tool);
        values.set("source", &self.sources[0]);
        values.set_all("sources", self.sources);
        values.set("build", build);
        values.set(PROGRAM, build.join(PROGRAM));
        if self.language.run.mentions("class") {
            let class = java_names(&self.sources[0])?.main_class.map(OsString::from);
            values.set("class", class.unwrap_or_else(|| stem(&self.sources[0]).to_owned()));
        }
        Ok(values)
    }

    /// The included files that a sandboxed compiler may read: headers in the source's folder.
    fn readable_includes(&self) -> Vec<PathBuf> {
        let folder = self.sources[0].parent().and_then(|folder| folder.canonicalize().ok());
        let is_header = |path: &PathBuf| {
            folder.as_ref().is_some_and(|folder| path.starts_with(folder))
                && self.language.headers.iter().any(|own| path.extension() == Some(own.as_ref()))
        };
        includes::of(self.sources, &self.options.flags).into_iter().filter(is_header).collect()
    }

    fn server_files(&self) -> &'static [(&'static str, &'static [u8])] {
        warm::server_files(self.language.warm, self.language.optional.mentions("server"))
    }

    fn key(&self) -> Result<String> {
        let mut hash = Sha256::new();
        let mut add = |part: &[u8]| {
            hash.update(part.len().to_le_bytes());
            hash.update(part);
        };
        let tool = fs::metadata(self.tool).with_context(|| self.tool.display().to_string())?;
        let Self { language, options, .. } = self;
        let recipe = (&language.compile, &language.optional, &language.sanitize, options);
        let identity = (self.tool.canonicalize()?, tool.len(), tool.mtime(), tool.mtime_nsec());
        add(format!("{recipe:?} {identity:?}").as_bytes());
        self.server_files().iter().for_each(|(_, bytes)| add(bytes));
        for source in self.sources {
            add(source.file_name().unwrap_or_default().as_encoded_bytes());
            add(&files::read(source, SOURCE_BYTES)?);
        }
        for include in includes::of(self.sources, &options.flags) {
            // The compiler will speak of one that it needs and cannot read.
            add(&files::head(&include, SOURCE_BYTES).unwrap_or_default());
        }
        Ok(hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// Static linking and the fork server are never the reason that a program is refused.
    fn attempt_all(&self, cache: &Cache, shared: bool) -> Result<Compiled> {
        if !self.language.optional.is_empty() && !self.options.sanitize {
            let compiled = self.attempt(cache.draft(shared)?, true)?;
            if matches!(compiled, Compiled::Built(_)) {
                return Ok(compiled);
            }
        }
        self.attempt(cache.draft(shared)?, false)
    }

    fn attempt(&self, draft: Entry, with_optional: bool) -> Result<Compiled> {
        let build = draft.folder.as_path();
        let disk_failure = || JudgeFailure(format!("cannot write to {}", build.display()));
        let mut values = self.values(build)?;
        let copies = self.copy_sources(build).with_context(disk_failure)?;
        values.set_all("copies", &copies);
        let sanitizers = values.fill(&self.language.sanitize);
        let sanitizers = sanitizers.iter().filter(|_| self.options.sanitize);
        values.set_all("flags", sanitizers.chain(&self.options.flags));
        values.set_all("optional", None::<OsString>);
        for (name, bytes) in self.server_files() {
            fs::write(build.join(name), bytes).with_context(disk_failure)?;
        }
        if with_optional {
            values.set("server", build.join(warm::SERVER_SOURCE));
            values.set_all("optional", values.fill(&self.language.optional));
            fs::write(build.join(OPTIONAL_MARK), "").with_context(disk_failure)?;
        }
        for step in &self.language.compile {
            let finished = tool::run(&self.spec(values.fill(step), build)?)?;
            if !finished.succeeded {
                let mut words = printable(&finished.words);
                if let Some(trouble) = DISK_TROUBLE.iter().find(|&text| ends_a_line(&words, text)) {
                    bail!(JudgeFailure(format!("cannot compile: {trouble}")));
                }
                for (copy, source) in copies.iter().zip(self.sources) {
                    words = words.replace(&*copy.to_string_lossy(), &source.to_string_lossy());
                }
                return Ok(Compiled::CompileError(words.trim().to_owned()));
            }
        }
        settle(build).with_context(disk_failure)?;
        Ok(Compiled::Built(draft))
    }

    /// For compilers that are particular about file names, or write beside their sources.
    fn copy_sources(&self, build: &Path) -> Result<Vec<PathBuf>> {
        if !self.language.compile.iter().any(|step| step.mentions("copies")) {
            return Ok(Vec::new());
        }
        let copy = |source: &PathBuf| {
            let mut name = if self.language.run.mentions("class") {
                java_names(source)?.public_class.map_or_else(|| stem(source).into(), OsString::from)
            } else if self.sources.len() == 1 {
                "main".into()
            } else {
                stem(source).to_owned()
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

    fn spec(&self, mut command: Vec<OsString>, build: &Path) -> Result<LaunchSpec> {
        let first = command.first_mut().context("a `compile` command is empty")?;
        let executable = toolchain::companion(first, self.tool, self.language)?;
        executable.as_os_str().clone_into(first);
        if !self.options.sandbox {
            // Paths in the user's flags start from the user's folder.
            let folder = std::env::current_dir().ok().map(Into::into);
            return Ok(LaunchSpec { command, folder, ..LaunchSpec::default() });
        }
        let mut readable = toolchain::installation(&executable);
        readable.extend(self.sources.iter().map(Into::into));
        readable.extend(self.readable_includes().into_iter().map(Into::into));
        let path = executable.parent().into_iter().map(Into::into).collect();
        let sandbox = Sandbox { readable, path, build_folder: Some(build.into()) };
        Ok(LaunchSpec { command, sandbox: Some(sandbox), ..LaunchSpec::default() })
    }
}

/// A system error ends its line. A quotation from the source ends in something else.
fn ends_a_line(words: &str, text: &str) -> bool {
    words
        .lines()
        .any(|line| line.trim_end_matches(" (os error 28)").ends_with(&format!(": {text}")))
}

/// Sets the run bit, which a sandboxed linker cannot, and lets no power cut truncate the program.
fn settle(build: &Path) -> std::io::Result<()> {
    let program = build.join(PROGRAM);
    if program.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
        fs::set_permissions(&program, fs::Permissions::from_mode(0o755))?;
        File::open(&program)?.sync_all()?;
    }
    Ok(())
}

fn java_names(source: &Path) -> Result<java::Names> {
    Ok(java::names(&String::from_utf8_lossy(&files::read(source, SOURCE_BYTES)?)))
}

fn stem(path: &Path) -> &OsStr {
    path.file_stem().unwrap_or_default()
}
