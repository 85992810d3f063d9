use std::env::{var, var_os};
use std::path::Path;

fn main() {
    let is_supported = var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux")
        && var("CARGO_CFG_TARGET_POINTER_WIDTH").is_ok_and(|bits| bits == "64");
    if !is_supported {
        println!(
            "cargo::error=callbluff runs on 64-bit Linux only: use WSL on Windows, \
             or a container on macOS"
        );
        return;
    }
    println!("cargo::rerun-if-changed=src/sys/warm");
    // The runtime that loads a library supplies its libc.
    // Symbols are bound at once, since in_place.h makes calls while the linker's state is not whole.
    compile_server("extension.c", &["-shared", "-nostdlib", "-Wl,-z,now"], "extension.so");
    compile_server("jvm.c", &["-shared", "-nostdlib"], "jvm.so");
    compile_server("native.c", &["-c", "-fno-lto"], "native.o");
    // The solutions are embedded as a whole folder, in which cargo would not notice a new file.
    println!("cargo::rerun-if-changed=solutions");
}

/// Uses the C compiler that Rust links with.
fn compile_server(source: &str, flags: &[&str], output: &str) {
    let output = Path::new(&var_os("OUT_DIR").expect("cargo sets it")).join(output);
    let mut compiler = cc::Build::new().opt_level(2).debug(false).get_compiler().to_command();
    compiler.args(flags).arg(Path::new("src/sys/warm").join(source)).arg("-o").arg(output);
    if !compiler.status().is_ok_and(|status| status.success()) {
        println!("cargo::error={} cannot compile {source}", compiler.get_program().display());
    }
}
