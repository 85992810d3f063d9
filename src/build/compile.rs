//! Compiling sources into the cache.

mod attempt;
pub mod precompiled;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use self::attempt::Extras;
use self::precompiled::Header;
use super::cache::{Cache, Entry, Key};
use super::dependencies::{Dependencies, Inputs};
use super::java::Names;
use super::language::Language;
use super::mentions::SearchPath;
use super::options::Options;
use super::template::Values;
use super::warm;
use crate::files;
use crate::model::{JudgeFailure, MIB};
use crate::sys::fs::{ChangeStamp, set_executable};

const SOURCE_BYTES: u64 = 64 * MIB;
const PROGRAM: &str = "program";
const RECORD: &str = "record.json";

pub struct Compilation<'a> {
    pub language: &'a Language,
    pub tool: &'a Path,
    /// Absolute. The first holds the entry point.
    pub sources: &'a [PathBuf],
    pub options: &'a Options,
}

pub enum Compiled {
    Built(Artifact),
    /// With the compiler's output.
    Error(String),
}

pub struct Artifact {
    pub entry: Entry,
    pub record: Record,
}

/// What is kept in the cache beside a build.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub has_optional_flags: bool,
    pub standard: Option<String>,
    pub warnings: Vec<String>,
    dependencies: Dependencies,
}

impl Record {
    fn read(build: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(build.join(RECORD)).ok()?).ok()
    }

    /// Makes `build` ready to be kept.
    fn finish(&self, build: &Path) -> io::Result<()> {
        let program = build.join(PROGRAM);
        if program.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
            // A sandboxed linker cannot do this.
            set_executable(&program)?;
            // A power cut must not leave a truncated program in the cache.
            File::open(&program)?.sync_all()?;
        }
        File::create_new(build.join(RECORD))?.write_all(&serde_json::to_vec(self)?)
    }
}

impl Compilation<'_> {
    pub fn run(&self, cache: &Cache) -> Result<Compiled> {
        let key = self.key()?;
        if let Some(artifact) = self.find(cache, &key) {
            return Ok(Compiled::Built(artifact));
        }
        let start = SystemTime::now();
        let header = Header::of(self);
        let precompiled = header.as_ref().and_then(|header| header.find(self, cache));
        let precompiled = precompiled.as_ref();
        let header_flags = &header.as_ref().map(|it| it.flags(precompiled)).unwrap_or_default();
        let extras = Extras { header_flags, precompiled, ..Extras::all(self) };
        let compiled = match self.attempt_all(cache, true, extras) {
            // The cache's disk may be full while the temporary folder's is not.
            Err(error) if error.is::<JudgeFailure>() => self.attempt_all(cache, false, extras)?,
            compiled => compiled?,
        };
        if header.is_some() && precompiled.is_none() {
            Header::request(self, cache);
        }
        Ok(match compiled {
            Compiled::Built(Artifact { entry, record })
                if self.key()? == key
                    && !record.dependencies.were_saved_since(self.inputs(), start) =>
            {
                Compiled::Built(Artifact { entry: cache.keep(entry, &key), record })
            }
            other => other,
        })
    }

    fn find(&self, cache: &Cache, key: &str) -> Option<Artifact> {
        let entry = cache.find(key)?;
        let record = Record::read(&entry.folder)?;
        let is_whole = !self.language.run.mentions(PROGRAM) || entry.folder.join(PROGRAM).exists();
        (is_whole && record.dependencies.are_unchanged(self.inputs()))
            .then_some(Artifact { entry, record })
    }

    /// A compiler that works on copies cannot see the files beside the sources.
    fn inputs(&self) -> Inputs<'_> {
        let sources = if self.compiles_copies() { &[] } else { self.sources };
        Inputs { sources, flags: &self.options.flags }
    }

    fn compiles_copies(&self) -> bool {
        self.language.compile.iter().any(|step| step.mentions("copies"))
    }

    /// Whether the flags caused the error: it names no source, and goes away without them.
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
            let names = Names::of_file(&self.sources[0])?;
            values.set("class", names.main_class.unwrap_or(names.stem));
        }
        Ok(values)
    }

    fn server_files(&self) -> &'static [(&'static str, &'static [u8])] {
        warm::server_files(self.language.warm, &self.language.optional)
    }

    /// Covers the compiler and how it is called.
    fn command_key(&self) -> Result<Key> {
        let Self { language, tool, options, .. } = self;
        let stamp = ChangeStamp::of(&tool.metadata().with_context(|| tool.display().to_string())?);
        let mut key = Key::default();
        key.add_debug((language, options, SearchPath::of(&options.flags)));
        key.add_debug((tool.canonicalize()?, stamp));
        Ok(key)
    }

    /// Covers all but the files that the sources include, which only the compiler can list.
    fn key(&self) -> Result<String> {
        let mut key = self.command_key()?;
        // With these, a header in the source's folder may have been found by another route.
        let search = SearchPath::of(&self.options.flags);
        if !search.0.is_empty() || !search.files_in_flags(&self.options.flags).is_empty() {
            key.add_debug((self.sources, std::env::current_dir().ok()));
        }
        self.server_files().iter().for_each(|(_, bytes)| key.add(bytes));
        let folder = self.sources[0].with_file_name("");
        for source in self.sources {
            key.add_debug(source.strip_prefix(&folder).unwrap_or(source));
            key.add(&files::read(source, SOURCE_BYTES)?);
        }
        Ok(key.finish())
    }
}
