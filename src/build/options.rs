//! What the user asks of a build.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Options {
    pub language: Option<String>,
    /// For every compiler.
    pub flags: Vec<OsString>,
    /// Each flag with the name of the one language that gets it.
    pub language_flags: Vec<(String, OsString)>,
    pub sanitize: bool,
    pub sandbox: bool,
    /// Compile C++ under the newest standard that the compiler has.
    pub newest_standard: bool,
    /// Run Python 3 under PyPy, if that is installed and the program does not need NumPy.
    pub prefer_pypy: bool,
}
