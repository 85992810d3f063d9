//! The command line: a file for each command.

mod completions;
mod doctor;
mod export;
mod fuzz;
mod generate;
mod harden;
mod interact;
mod judge;
mod list;
mod listen;
mod options;
mod play;
mod replay;
mod reports;
mod run;
mod solve;
mod spec;
mod status;
mod validate;
mod verify;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use self::status::Status;
use crate::build;
use crate::report::console;
use crate::sys::{self, launcher, signals};

/// A local judge and stress tester for contest programs
#[derive(Parser)]
#[command(
    name = "callbluff",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  callbluff listen                    take samples from the Competitive Companion extension
  callbluff judge a.cpp               judge on the samples in this folder
  callbluff fuzz a.cpp                compare with brute.* on cases from input.spec or gen.*
  callbluff judge bluff mine.cpp      judge a solver on the default suite
  callbluff fuzz froggie mine.py      find a failing case, shrink it and explain it
  callbluff gen bluff --size 10x20    print a random board

Exit status:
  0    all accepted
  1    a program failed, or validate, verify or harden found a fault
  2    bad usage or an unreadable case
  3    the judge's side failed
  130  interrupted"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Judge(judge::Args),
    Fuzz(fuzz::Args),
    Run(run::Args),
    Listen(listen::Args),
    Gen(generate::Args),
    Validate(validate::Args),
    Spec(spec::Args),
    Solve(solve::Args),
    Verify(verify::Args),
    Harden(harden::Args),
    Replay(replay::Args),
    Play(play::Args),
    Export(export::Args),
    Interact(interact::Args),
    List(list::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    Man(completions::ManArgs),
}

/// Runs the `callbluff` command with this process's arguments.
pub fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    if let (Some(role), Some(task)) = (arguments.next(), arguments.next()) {
        let exit_code = |succeeded| if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE };
        if role == launcher::ARGUMENT {
            return exit_code(launcher::serve(task.as_ref()).is_ok());
        } else if role == build::PRECOMPILE_ARGUMENT {
            return exit_code(build::precompile(&task.to_string_lossy()).is_ok());
        }
    }
    signals::reset_inherited();
    sys::release_large_blocks();
    let status = run(Cli::parse().command).unwrap_or_else(|error| {
        let status = Status::of_error(&error);
        if status != Status::Interrupted {
            console::error(&format!("{error:#}"));
        }
        status
    });
    ExitCode::from(if signals::is_interrupted() { Status::Interrupted } else { status } as u8)
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Judge(args) => judge::run(&args),
        Command::Fuzz(args) => fuzz::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Listen(args) => listen::run(&args),
        Command::Gen(args) => generate::run(&args),
        Command::Validate(args) => validate::run(&args),
        Command::Spec(args) => spec::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Harden(args) => harden::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Interact(args) => interact::run(&args),
        Command::List(args) => list::run(&args),
        Command::Doctor(_) => doctor::run(),
        Command::Completions(args) => completions::run(&args),
        Command::Man(_) => completions::man(),
    }
}
