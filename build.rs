use std::env::var;

fn main() {
    let is_supported = var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux")
        && var("CARGO_CFG_TARGET_POINTER_WIDTH").is_ok_and(|bits| bits == "64");
    if !is_supported {
        println!(
            "cargo::error=callbluff runs on 64-bit Linux only: use WSL on Windows, \
             or a container on macOS"
        );
    }
    // The solutions are embedded as a whole folder, in which cargo would not notice a new file.
    println!("cargo::rerun-if-changed=solutions");
}
