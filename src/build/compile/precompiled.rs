//! GCC's precompiled headers, for sources that begin with `bits/stdc++.h` or `testlib.h`.
//!
//! Making one takes several compiles' worth of time, so another process does it in the background
//! once a compile has ended. Nothing may come before the includes, so that forcing them in with
//! `-include` changes nothing; and if GCC finds the header unusable, it reads the text instead.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::attempt::Extras;
use super::{Artifact, Compilation, Compiled, PROGRAM, Record, SOURCE_BYTES};
use crate::build::cache::Cache;
use crate::build::dependencies::Inputs;
use crate::build::language::Languages;
use crate::build::mentions::SearchPath;
use crate::build::options::Options;
use crate::files;
use crate::model::MIB;
use crate::sys::background;

/// The first argument of a callbluff that is to call `precompile`.
pub const PRECOMPILE_ARGUMENT: &str = "__precompile";
const STANDARD_LIBRARY: &str = "bits/stdc++.h";
const TESTLIB: &str = "testlib.h";
const HEADER: &str = "include/header.hpp";
/// One header takes about half of this.
const MIN_CACHE_BYTES: u64 = 256 * MIB;

/// The includes that a source begins with.
pub struct Header {
    text: String,
    /// It is copied, so that every folder with the same testlib shares one precompiled header.
    testlib: Option<Vec<u8>>,
    options: Options,
}

#[derive(Serialize, Deserialize)]
struct Job {
    language: String,
    tool: PathBuf,
    source: PathBuf,
    options: Options,
}

/// The whole work of the background process.
pub fn precompile(job: &str) -> Result<()> {
    let Job { language, tool, source, options } = &serde_json::from_str(job)?;
    let (languages, cache) = (Languages::load()?, Cache::open());
    let sources = std::slice::from_ref(source);
    let compilation = Compilation { language: languages.named(language)?, tool, sources, options };
    // Read before the wait, which the source may not outlast.
    let header = Header::of(&compilation).context("the source has changed")?;
    let root = cache.writable_root().context("the cache cannot be written")?;
    let lock = File::create(root.with_file_name("precompile.lock"))?;
    lock.lock()?;
    match header.find(&compilation, &cache) {
        Some(_) => Ok(()),
        None => header.make(&compilation, &cache),
    }
}

impl Header {
    /// `None` unless it is certain that precompiling leaves the program as it is.
    pub fn of(compilation: &Compilation<'_>) -> Option<Self> {
        let Compilation { language, tool, sources: [source], options } = *compilation else {
            return None;
        };
        let compiler = tool.canonicalize().ok()?.file_name()?.to_str()?.to_owned();
        let is_gcc = compiler.contains("g++") && !compiler.contains("clang");
        let search = SearchPath::of(&options.flags);
        if !(language.is("cpp") && is_gcc && language.compile.len() == 1)
            || options.sandbox
            || language.optional.mentions("server")
            || !search.files_in_flags(&options.flags).iter().all(|path| is_library(path))
            || source.with_file_name(STANDARD_LIBRARY).exists()
        {
            return None;
        }
        let text = files::decode(&files::head(source, MIB).ok()?).unwrap_or_else(|e| e.lossy);
        let names = leading_includes(&text);
        if names.is_empty() {
            return None;
        }
        // Errors would otherwise name a file in a folder that is gone.
        let text = "#line 1 \"<precompiled header>\"\n".to_owned();
        let mut header = Self { text, testlib: None, options: options.clone() };
        for name in names {
            header.text += &if name == TESTLIB {
                header.testlib = Some(only_testlib(source, &search)?);
                format!("#include \"{name}\"\n")
            } else {
                format!("#include <{name}>\n")
            };
        }
        // A folder that is searched last cannot hide a standard header.
        while let Some(index) = header.options.flags.iter().position(|flag| flag == "-idirafter") {
            header.options.flags.drain(index..header.options.flags.len().min(index + 2));
        }
        header.options.flags.push("-c".into());
        Some(header)
    }

    /// The flags for compiling the source, with this header if it is `precompiled`.
    pub fn flags(&self, precompiled: Option<&Artifact>) -> Vec<OsString> {
        // Most of the time for testlib goes to optimising functions that are never called.
        let whole_program = self.testlib.as_ref().map(|_| "-fwhole-program".into());
        let forced = precompiled.map(|it| ["-include".into(), it.entry.folder.join(HEADER).into()]);
        whole_program.into_iter().chain(forced.into_iter().flatten()).collect()
    }

    pub fn find(&self, compilation: &Compilation<'_>, cache: &Cache) -> Option<Artifact> {
        let entry = cache.find(&self.key(compilation).ok()?)?;
        let record = Record::read(&entry.folder)?;
        let inputs = Inputs { sources: &[entry.folder.join(HEADER)], flags: &self.options.flags };
        record.dependencies.are_unchanged(inputs).then_some(Artifact { entry, record })
    }

    /// Asks for it to be made. Compiling works without it, so a failure is of no interest.
    pub fn request(compilation: &Compilation<'_>, cache: &Cache) {
        let job = Job {
            language: compilation.language.name.clone(),
            tool: compilation.tool.to_owned(),
            source: compilation.sources[0].clone(),
            options: compilation.options.clone(),
        };
        if cache.max_bytes() >= MIN_CACHE_BYTES
            && cache.writable_root().is_some()
            && std::env::var_os("CALLBLUFF_PRECOMPILE").is_none_or(|setting| setting != "0")
            && let Ok(job) = serde_json::to_string(&job)
        {
            let _ = background::start(&[PRECOMPILE_ARGUMENT, &job]);
        }
    }

    fn key(&self, compilation: &Compilation<'_>) -> Result<String> {
        let mut key = Compilation { options: &self.options, ..*compilation }.command_key()?;
        key.add(self.text.as_bytes());
        key.add(self.testlib.as_deref().unwrap_or_default());
        Ok(key.finish())
    }

    fn make(&self, compilation: &Compilation<'_>, cache: &Cache) -> Result<()> {
        let texts = cache.draft(true)?;
        let source = texts.folder.join(HEADER);
        files::replace(&source, self.text.as_bytes())?;
        if let Some(testlib) = &self.testlib {
            files::replace(&source.with_file_name(TESTLIB), testlib)?;
        }
        let sources = std::slice::from_ref(&source);
        let of_header = Compilation { sources, options: &self.options, ..*compilation };
        let extras = Extras { optional: false, ..Extras::all(&of_header) };
        if let Compiled::Built(Artifact { entry, .. }) =
            of_header.attempt_all(cache, true, extras)?
        {
            let header = entry.folder.join(HEADER);
            fs::rename(source.with_file_name(""), header.with_file_name(""))?;
            fs::rename(entry.folder.join(PROGRAM), header.with_extension("hpp.gch"))?;
            cache.keep(entry, &self.key(compilation)?);
        }
        Ok(())
    }
}

fn is_library(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "a" || extension == "so")
}

/// The text of testlib, if all copies that the compiler might find agree. Its include guard makes
/// the source's own `#include` harmless.
fn only_testlib(source: &Path, search: &SearchPath) -> Option<Vec<u8>> {
    let folders = [source.with_file_name(""), "/usr/local/include".into(), "/usr/include".into()];
    let paths = search.find(&folders, [TESTLIB.into()].into_iter());
    let mut copies = paths.iter().map(|path| files::read(path, SOURCE_BYTES).ok());
    let first = copies.next()??;
    let guard = b"#ifndef _TESTLIB_H_";
    let has_guard = first.windows(guard.len()).any(|window| window == guard);
    (has_guard && copies.all(|copy| copy.as_ref() == Some(&first))).then_some(first)
}

/// The two known headers, for as long as only they and comments have been seen.
fn leading_includes(mut text: &str) -> Vec<&'static str> {
    let mut names = Vec::new();
    loop {
        text = text.trim_ascii_start();
        let (line, after_line) = text.split_once('\n').unwrap_or((text, ""));
        if let Some(comment) = text.strip_prefix("/*") {
            text = comment.split_once("*/").map_or("", |(_, rest)| rest);
        } else if line.starts_with("//") && !line.trim_end().ends_with('\\') {
            text = after_line;
        } else if let Some((name, rest)) = known_include(text) {
            names.push(name);
            text = rest;
        } else {
            return names;
        }
    }
}

fn known_include(text: &str) -> Option<(&'static str, &str)> {
    let directive = text.strip_prefix('#')?.trim_start_matches([' ', '\t']);
    let argument = directive.strip_prefix("include")?.trim_start_matches([' ', '\t']);
    let (name, rest) = argument.strip_prefix(['<', '"'])?.split_once(['>', '"'])?;
    Some(([STANDARD_LIBRARY, TESTLIB].into_iter().find(|&known| known == name)?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_may_come_before_the_includes() {
        let both = "/* a\n*/ // b\n\n#include<bits/stdc++.h> // c\n# include \"testlib.h\"\nint x;";
        assert_eq!(leading_includes(both), [STANDARD_LIBRARY, TESTLIB]);
        for before in [
            "#define NDEBUG",
            "#pragma GCC target(\"avx2\")",
            "#include <map>",
            "int x;",
            "// \\",
            "/*",
            "#if 0",
        ] {
            assert!(leading_includes(&format!("{before}\n#include <bits/stdc++.h>\n")).is_empty());
        }
        let between = "#include <bits/stdc++.h>\n#define EJUDGE\n#include \"testlib.h\"\n";
        assert_eq!(leading_includes(between), [STANDARD_LIBRARY]);
    }
}
