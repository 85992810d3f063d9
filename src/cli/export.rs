//! `callbluff export`

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::status::Status;
use crate::builtin;
use crate::formats::kattis::export::{ExportedPackage, Format};
use crate::model::text::counted;
use crate::report::console;
use crate::sys::signals;

/// Write a built-in problem as a Kattis problem package
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff export bluff --out bluff
  callbluff export bluff --out bluff.zip
  callbluff export froggie --out contest/froggie --format 2025-09")]
pub struct Args {
    /// bluff, bluff-dmoj or froggie
    problem: String,
    /// A new or empty folder, or a .zip for DOMjudge, named with a-z and 0-9 only
    #[arg(long, value_name = "DIR_OR_ZIP")]
    out: PathBuf,
    /// The version of the package format
    #[arg(long, default_value = "legacy")]
    format: Format,
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Legacy, Self::V2025_09]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

pub fn run(args: &Args) -> Result<Status> {
    signals::catch_interrupts()?;
    let package = ExportedPackage::new(builtin::named(&args.problem)?, args.format)?;
    package.write(&args.out)?;
    for (name, reason) in &package.left_out {
        console::note(&format!("left out {name}: {reason}"));
    }
    let (folder, format) = (args.out.display(), args.format.name());
    let cases = counted(package.cases, "case");
    let submissions = counted(package.submissions, "submission");
    console::note(&format!("exported {cases} and {submissions} to {folder} ({format} format)"));
    if !has_package_name(&args.out) {
        console::warn("other tools want a package to be named with a-z and 0-9 only");
    }
    Ok(Status::Success)
}

fn has_package_name(path: &Path) -> bool {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    name.unwrap_or_default()
        .as_encoded_bytes()
        .iter()
        .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
}
