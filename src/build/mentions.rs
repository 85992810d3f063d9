//! The local files that sources and flags mention by name.
//!
//! This serves where a compiler's dependency file cannot: before a build, after a failed one, for
//! a compiler that writes none, and for a header that has appeared since. It errs towards too many.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::files;

const MAX_FILES: usize = 4096;
const SCANNED_BYTES: u64 = 16 << 20;
const KEYWORDS: [&str; 10] =
    ["include", "define", "embed", "incbin", "import", "require", "mod ", "uses", "#[path", "{$i"];
const SEARCH_FLAGS: [&str; 7] = ["-I", "-L", "-isystem", "-iquote", "-idirafter", "-Fi", "-Fu"];
const SEARCH_VARIABLES: [&str; 4] =
    ["LIBRARY_PATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// What `sources` and `flags` mention, directly or through other files, in a stable order.
pub fn local_files(sources: &[PathBuf], flags: &[OsString]) -> Vec<PathBuf> {
    let mut search = SearchPath::of(flags);
    // NASM looks in the current folder.
    search.0.extend(std::env::current_dir());
    let mut seen: BTreeSet<PathBuf> = sources.iter().flat_map(|path| path.canonicalize()).collect();
    let mut is_new = |path: &PathBuf| path.canonicalize().is_ok_and(|real| seen.insert(real));
    let mut found = sources.to_vec();
    found.extend(search.files_in_flags(flags).into_iter().filter(&mut is_new));
    for index in 0..MAX_FILES {
        let Some(file) = found.get(index) else { break };
        found.extend(search.files_in_source(file).into_iter().filter(&mut is_new));
    }
    found.split_off(sources.len())
}

/// The folders that flags and the environment add to a compiler's search.
#[derive(Debug)]
pub struct SearchPath(pub Vec<PathBuf>);

impl SearchPath {
    pub fn of(flags: &[OsString]) -> Self {
        let variables: Vec<_> = SEARCH_VARIABLES.iter().filter_map(std::env::var_os).collect();
        // An empty part of a variable is the current folder.
        let inherited =
            variables.iter().filter(|it| !it.is_empty()).flat_map(std::env::split_paths);
        let folders = paths_in(flags).chain(inherited.map(|path| Path::new(".").join(path)));
        Self(folders.flat_map(|path| path.canonicalize()).filter(|path| path.is_dir()).collect())
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.0.iter().any(|folder| path.canonicalize().is_ok_and(|real| real.starts_with(folder)))
    }

    /// Such as `cfg.h` for `--include=cfg.h`, and `libw.a` for `-lw`.
    pub fn files_in_flags(&self, flags: &[OsString]) -> Vec<PathBuf> {
        let libraries = flags.iter().filter_map(|flag| flag.to_str()?.strip_prefix("-l"));
        let libraries = libraries.flat_map(|name| {
            [format!("lib{name}.a"), format!("lib{name}.so"), name.replacen(':', "", 1)]
        });
        self.find(&[PathBuf::new()], paths_in(flags).chain(libraries.map(Into::into)))
    }

    pub fn files_in_source(&self, source: &Path) -> Vec<PathBuf> {
        let bytes = files::head(source, SCANNED_BYTES).unwrap_or_default();
        let text = files::decode(&bytes).unwrap_or_else(|error| error.lossy);
        let mut continues = false;
        let lines = text.lines().filter(|line| {
            let line = line.trim_end().to_ascii_lowercase();
            let is_relevant = continues || KEYWORDS.iter().any(|keyword| line.contains(keyword));
            continues = is_relevant && (line.ends_with([',', '\\']) || line.ends_with("uses"));
            is_relevant
        });
        let names = lines.flat_map(|line| {
            line.split(['"', '\'', '<', '>']).chain(line.split([' ', '\t', ',', ';', '}']))
        });
        // A module is named without its extension, and may be a folder.
        let extension = source.extension().unwrap_or_default().to_string_lossy();
        let spellings = names.collect::<BTreeSet<_>>().into_iter().flat_map(|name| {
            let endings = ["", ".inc", "/mod.rs", &format!(".{extension}")];
            endings.map(|ending| format!("{name}{ending}").into())
        });
        self.find(&[source.with_file_name(""), source.with_extension("")], spellings)
    }

    /// The files of these names that exist, in `first` or on the search path.
    pub fn find(&self, first: &[PathBuf], names: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
        let paths = names.flat_map(|name| first.iter().chain(&self.0).map(move |f| f.join(&name)));
        let is_special = |path: &Path| path.starts_with("/proc") || path.starts_with("/dev/stdin");
        paths.filter(|path| path.is_file() && !is_special(path)).collect()
    }
}

/// Each part of a flag that could be a path.
fn paths_in(flags: &[OsString]) -> impl Iterator<Item = PathBuf> {
    let texts = flags.iter().filter_map(|flag| flag.to_str());
    let parts = texts.flat_map(|flag| flag.split(['=', ',', ':', '@'])).map(|part| {
        SEARCH_FLAGS.iter().find_map(|prefix| part.strip_prefix(prefix)).unwrap_or(part)
    });
    flags.iter().map(PathBuf::from).chain(parts.map(PathBuf::from))
}
