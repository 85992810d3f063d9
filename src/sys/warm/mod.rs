//! The fork servers, from which a program starts warm.

/// Files to be put in a program's build folder, each with its name.
pub type Files = &'static [(&'static str, &'static [u8])];

/// The file of `NATIVE_FILES` that is compiled into C and C++ programs.
pub const NATIVE_SOURCE: &str = "server.c";
pub const NATIVE_FILES: Files =
    &[(NATIVE_SOURCE, include_bytes!("native.c")), ("loop.h", include_bytes!("loop.h"))];
/// Set to make a program that holds `NATIVE_SOURCE` serve.
pub const SERVE_VARIABLE: &str = "CALLBLUFF_SERVE";

/// Runs under `-S`, given the folder of `PYTHON_FILES` and then the script.
pub const PYTHON_SERVER: &str = include_str!("server.py");
pub const PYTHON_FILES: Files =
    &[("_callbluff.abi3.so", include_bytes!(concat!(env!("OUT_DIR"), "/extension.so")))];
