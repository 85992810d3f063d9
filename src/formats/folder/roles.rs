//! Telling the judge's programs from the other files in a folder, by their names.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{name_of, stem_of};
use crate::build::Languages;
use crate::files;

pub const REFERENCE: Role =
    Role { title: "reference", flag: "--reference", names: &["brute", "reference"] };
pub const GENERATOR: Role =
    Role { title: "generator", flag: "--gen", names: &["gen", "generator"] };
pub const CHECKER: Role =
    Role { title: "checker", flag: "--checker", names: &["check", "checker"] };
pub const INTERACTOR: Role =
    Role { title: "interactor", flag: "--interactor", names: &["interactor"] };
/// Kattis's and Code Jam's names for what they give contestants.
pub const TESTING_TOOL: Role =
    Role { names: &["testing_tool", "local_testing_tool"], ..INTERACTOR };
pub const VALIDATOR: Role = Role { title: "validator", flag: "--validator", names: &["validator"] };
const SEPARATORS: [char; 3] = ['_', '-', '.'];

pub struct Role {
    pub title: &'static str,
    flag: &'static str,
    /// Without the extension.
    names: &'static [&'static str],
}

impl Role {
    /// Among several problems in one folder, `a_brute.cpp` is for `a.cpp` alone.
    pub fn pick(&self, sources: &[PathBuf], programs: &[PathBuf]) -> Result<Option<PathBuf>> {
        let stem = programs.first().map(|program| stem_of(program)).unwrap_or_default();
        let is_the_program =
            |source: &Path| matches!(programs, [only] if is_same_file(only, source));
        let prefixed = SEPARATORS.map(|separator| format!("{stem}{separator}"));
        for prefixes in [&prefixed[..], &[String::new()]] {
            let is_candidate = |source: &&PathBuf| {
                let stem = stem_of(source);
                let mut names = prefixes.iter().filter_map(|prefix| stem.strip_prefix(prefix));
                names.any(|name| self.names.contains(&name)) && !is_the_program(source)
            };
            match sources.iter().filter(is_candidate).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => return Ok(Some(only.clone())),
                [first, second, ..] => bail!(
                    "both {} and {} could be the {}\nremove one, or choose with {} FILE",
                    name_of(first),
                    name_of(second),
                    self.title,
                    self.flag
                ),
            }
        }
        Ok(None)
    }
}

/// Not what compilers and editors leave beside them, such as `brute`, `brute.o` or `gen.sh~`.
pub fn sources_in(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    let is_backup =
        |extension: &str| extension.ends_with('~') || ["bak", "orig", "old"].contains(&extension);
    let is_script = |path: &Path| {
        path.extension().is_some_and(|extension| !is_backup(&extension.to_string_lossy()))
            && files::head(path, 2).is_ok_and(|start| start == b"#!")
    };
    let mut sources = files::directly_in(folder);
    sources.retain(|path| {
        languages.of_extension(path).is_some() || (has_role(path) && is_script(path))
    });
    sources
}

pub fn has_role(source: &Path) -> bool {
    let stem = stem_of(source);
    let last_word = stem.rsplit(SEPARATORS).next().unwrap_or_default();
    let roles = [REFERENCE, GENERATOR, CHECKER, INTERACTOR, VALIDATOR];
    roles.iter().any(|role| role.names.contains(&last_word))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
