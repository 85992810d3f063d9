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
    build_python_extension();
    // The solutions are embedded as a whole folder, in which cargo would not notice a new file.
    println!("cargo::rerun-if-changed=solutions");
}

/// Uses the C compiler that Rust links with. The interpreter that loads it supplies its libc.
fn build_python_extension() {
    println!("cargo::rerun-if-changed=src/sys/warm");
    let library = Path::new(&var_os("OUT_DIR").expect("cargo sets it")).join("extension.so");
    let mut compiler = cc::Build::new().opt_level(2).debug(false).get_compiler().to_command();
    compiler.args(["-shared", "-nostdlib", "src/sys/warm/extension.c", "-o"]).arg(library);
    if !compiler.status().is_ok_and(|status| status.success()) {
        println!("cargo::error=cannot compile the fork server for Python: {compiler:?}");
    }
}
