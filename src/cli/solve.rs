//! `callbluff solve`

use anyhow::{Result, anyhow};

use super::status::Status;
use crate::builtin;
use crate::model::text::unknown_name;

/// Run a bundled solver on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff solve froggie < level.in
  callbluff judge bluff -- callbluff solve bluff depth-first")]
pub struct Args {
    /// bluff, bluff-dmoj or froggie
    problem: String,
    /// One of `callbluff list solvers` [default: the first]
    solver: Option<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let solvers = builtin::named(&args.problem)?.solvers;
    let name = args.solver.as_deref().unwrap_or(solvers[0].name);
    let solver = solvers.iter().find(|solver| solver.name == name).ok_or_else(|| {
        let names: Vec<&str> = solvers.iter().map(|solver| solver.name).collect();
        anyhow!(unknown_name("solver", name, &names))
    })?;
    (solver.run)();
    Ok(Status::Success)
}
