//! What a case asks for beyond its input and its answer.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Clone, Default, PartialEq)]
pub struct Setup {
    pub program: Vec<String>,
    pub checkers: Arguments,
    pub validators: Arguments,
    /// A folder of files that the program finds in its working folder.
    pub files: Option<PathBuf>,
}

/// The arguments of several programs of one kind.
#[derive(Clone, Default, PartialEq)]
pub struct Arguments {
    pub shared: Vec<String>,
    /// By a program's file name, with or without its extension.
    pub named: BTreeMap<String, Vec<String>>,
}

impl Arguments {
    pub fn own(&self, program: &Path) -> Option<&Vec<String>> {
        let names = [program.file_name(), program.file_stem()].into_iter().flatten();
        names.filter_map(|name| self.named.get(name.to_str()?)).next()
    }

    pub fn of(&self, program: &Path) -> impl Iterator<Item = OsString> {
        self.shared.iter().chain(self.own(program).into_iter().flatten()).map(Into::into)
    }
}
