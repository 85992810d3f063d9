//! The files other than its sources that a build read, and whether they have changed since.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::cache::Key;
use super::mentions::{SearchPath, local_files};
use crate::files;
use crate::model::MIB;
use crate::sys::fs::ChangeStamp;

const FILE_BYTES: u64 = 64 * MIB;

/// What a compiler was given. Sources are absolute, and there may be none that it reads in place.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub sources: &'a [PathBuf],
    pub flags: &'a [OsString],
}

#[derive(Default, Serialize, Deserialize)]
pub struct Dependencies {
    /// The compiler's own list, if it gave a complete one. Files in the source's folder are
    /// relative to it, so that a copy of the folder finds the same build.
    reported: Option<Vec<PathBuf>>,
    digest: String,
}

impl Dependencies {
    /// Reads the dependency files, in Make's syntax, that a compiler left in `build`. They
    /// leave out what it took from a `precompiled` header.
    pub fn record(inputs: Inputs<'_>, build: &Path, precompiled: Option<&Self>) -> Self {
        let rules = files::with_extension(build, "d").unwrap_or_default();
        let rules = rules.iter().flat_map(fs::read_to_string).collect::<String>();
        let mut paths: BTreeSet<PathBuf> =
            prerequisites(&rules).flat_map(std::path::absolute).collect();
        paths.retain(|path| !path.starts_with(build) && path.extension() != Some("gch".as_ref()));
        let inherited = precompiled.into_iter().flat_map(|header| &header.reported).flatten();
        paths.extend(inherited.filter(|path| path.is_absolute()).cloned());
        // Given several sources, some compilers overwrite the list of one with that of the next.
        let is_complete = inputs.sources.iter().all(|source| paths.remove(source))
            && paths.iter().all(|path| path.is_file());
        let reported = is_complete.then(|| paths.iter().map(|p| inputs.relative(p)).collect());
        let mut dependencies = Self { reported, digest: String::new() };
        dependencies.digest = dependencies.current_digest(inputs);
        dependencies
    }

    pub fn are_unchanged(&self, inputs: Inputs<'_>) -> bool {
        self.digest == self.current_digest(inputs)
    }

    /// A file that was saved during the build may or may not be in it.
    pub fn were_saved_since(&self, inputs: Inputs<'_>, start: SystemTime) -> bool {
        let paths = self.paths(inputs);
        let mut times = paths.iter().flat_map(|path| path.metadata()?.modified());
        times.any(|time| (start..=SystemTime::now()).contains(&time))
    }

    fn paths(&self, inputs: Inputs<'_>) -> Vec<PathBuf> {
        let Some(reported) = &self.reported else {
            return local_files(inputs.sources, inputs.flags);
        };
        // The compiler's list leaves out what the linker reads.
        let linked = SearchPath::of(inputs.flags).files_in_flags(inputs.flags);
        reported.iter().map(|path| inputs.folder().join(path)).chain(linked).collect()
    }

    fn current_digest(&self, inputs: Inputs<'_>) -> String {
        let (paths, search) = (self.paths(inputs), SearchPath::of(inputs.flags));
        let is_local = |path: &&PathBuf| path.starts_with(inputs.folder()) || search.holds(path);
        let (local, installed): (Vec<_>, Vec<_>) = paths.iter().partition(is_local);
        let mut key = Key::default();
        local.iter().for_each(|path| key.add(&files::head(path, FILE_BYTES).unwrap_or_default()));
        // These are many and seldom change, so they are compared without being read.
        for path in installed {
            key.add_debug(path.metadata().ok().as_ref().map(ChangeStamp::of));
        }
        // A new file can hide one that was read, or change what `__has_include` says.
        let mentioned =
            inputs.sources.iter().chain(local).flat_map(|it| search.files_in_source(it));
        let namesakes = search.find(&[], paths.iter().flat_map(|p| p.file_name()).map(Into::into));
        key.add_debug(mentioned.chain(namesakes).map(|p| inputs.relative(&p)).collect::<Vec<_>>());
        key.finish()
    }
}

impl Inputs<'_> {
    fn folder(&self) -> &Path {
        self.sources.first().and_then(|source| source.parent()).unwrap_or(Path::new("/"))
    }

    fn relative(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.folder()).unwrap_or(path).to_owned()
    }
}

fn prerequisites(rules: &str) -> impl Iterator<Item = String> {
    let rules = rules.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#");
    let lists = rules.lines().filter_map(|rule| Some(rule.split_once(": ")?.1));
    let names = lists.flat_map(str::split_ascii_whitespace);
    names.map(|name| name.replace('\0', " ").replace("$$", "$")).collect::<Vec<_>>().into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_read_with_their_escapes() {
        let rules = "out\\ put: a.c my\\ file.h \\\n cost$$.h \\#1.h\n\na.c:\nb.o : b.asm\n";
        let names: Vec<String> = prerequisites(rules).collect();
        assert_eq!(names, ["a.c", "my file.h", "cost$.h", "#1.h", "b.asm"]);
    }
}
