//! `callbluff completions` and `callbluff man`: the command line, described for other programs.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Cli;
use super::status::Status;
use crate::report::console;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff completions bash > ~/.local/share/bash-completion/completions/callbluff
  callbluff completions fish > ~/.config/fish/completions/callbluff.fish")]
pub struct Args {
    shell: Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff man | man -l -
  callbluff man > ~/.local/share/man/man1/callbluff.1")]
pub struct ManArgs {}

pub fn run(args: &Args) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "callbluff", &mut script);
    console::print_bytes(&script)?;
    Ok(Status::Success)
}

/// One page, with a section for each command.
pub fn man() -> Result<Status> {
    let mut top = Cli::command().disable_help_subcommand(true);
    top.build();
    let mut page = Vec::new();
    let man = Man::new(top.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    let mut page = String::from_utf8(page)?;
    page += &verbatim("DESCRIPTION", &top.render_help().to_string());
    for command in top.get_subcommands_mut() {
        let help = command.clone().term_width(72).render_long_help().to_string();
        page += &verbatim(&format!("CALLBLUFF {}", command.get_name().to_uppercase()), &help);
    }
    console::print_bytes(page.as_bytes())?;
    Ok(Status::Success)
}

fn verbatim(title: &str, text: &str) -> String {
    let line = |line: &str| format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-"));
    format!(".SH \"{title}\"\n.nf\n{}.fi\n", text.lines().map(line).collect::<String>())
}
