//! What the user asks of a build.

use std::ffi::OsString;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub language: Option<String>,
    /// For every compiler.
    pub flags: Vec<OsString>,
    /// Each flag with the name of the one language that gets it.
    pub language_flags: Vec<(String, OsString)>,
    pub sanitize: bool,
    pub sandbox: bool,
}
