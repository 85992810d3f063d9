//! The servers from which a program starts warm. Those for C, C++, Rust and Python fork for each
//! run, and the one for the JVM stays resident.

/// Files to be put in a build folder, each with its name.
pub type Files = &'static [(&'static str, &'static [u8])];

macro_rules! built {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name))
    };
}

/// The file of `NATIVE_OBJECT_FILES` that is linked into a program.
pub const NATIVE_OBJECT: &str = "server.o";
pub const NATIVE_OBJECT_FILES: Files = &[(NATIVE_OBJECT, built!("native.o"))];
/// The same server as source.
pub const NATIVE_SOURCE: &str = "server.c";
pub const NATIVE_SOURCE_FILES: Files =
    &[(NATIVE_SOURCE, include_bytes!("native.c")), ("loop.h", include_bytes!("loop.h"))];
/// Set to make a program that holds the native server serve.
pub const SERVE_VARIABLE: &str = "CALLBLUFF_SERVE";

/// Runs under `-S`, given the folder of `PYTHON_FILES` and then the script.
pub const PYTHON_SERVER: &str = include_str!("server.py");
/// Set to let the Python server run the script in its own memory, and put that back afterwards.
pub const IN_PLACE_VARIABLE: &str = "CALLBLUFF_IN_PLACE";
pub const PYTHON_FILES: Files = &[("_callbluff.abi3.so", built!("extension.so"))];

/// Is given the path of `JVM_LIBRARY` and then the program's main class.
pub const JVM_CLASS: &str = "callbluff.Server";
pub const JVM_LIBRARY: &str = "libserver.so";
pub const JVM_FILES: Files = &[
    ("Server.java", include_bytes!("Server.java")),
    ("ProgramLoader.java", include_bytes!("ProgramLoader.java")),
    (JVM_LIBRARY, built!("jvm.so")),
];
