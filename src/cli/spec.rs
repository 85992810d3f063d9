//! `callbluff spec`

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::status::Status;
use crate::files;
use crate::judge::case_files;
use crate::report::console;
use crate::spec::infer::{MAX_BYTES, infer};

/// Print a first draft of an input spec, inferred from sample inputs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff spec 1.in 2.in > input.spec
  callbluff spec samples/")]
pub struct Args {
    /// Input files, or folders of .in files
    #[arg(value_name = "SAMPLE", required = true)]
    samples: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut samples = Vec::new();
    let mut total = 0;
    for path in case_files(&args.samples)? {
        let sample = files::read_text(&path, MAX_BYTES as u64)?;
        total += sample.len();
        samples.push(sample);
        // `infer` refuses this much, so the rest need not be read.
        if total > MAX_BYTES {
            break;
        }
    }
    console::print(infer(&samples).context("no spec can be drafted")?.draft())?;
    Ok(Status::Success)
}
