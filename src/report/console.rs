//! Writing to stdout and stderr, with colour only where it is wanted.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};

use crate::model::text::printable;
use crate::model::{JudgeFailure, Verdict};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const QUIET: Style = Style::new().dimmed();

/// Prints text that may hold styles, and nothing from outside that has not been made printable.
pub fn print(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text.as_bytes())
}

/// Prints data exactly as it is.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    write(io::stdout().lock(), bytes)
}

/// Like `print`, but on stderr, for when stdout is spoken for.
pub fn remark(text: &str) -> Result<()> {
    write(anstream::stderr().lock(), text.as_bytes())
}

pub fn note(message: &str) {
    let _ = writeln!(anstream::stderr(), "{}", printable(message.as_bytes()));
}

pub fn warn(message: &str) {
    labelled(DOUBTFUL, "warning:", message);
}

pub fn error(message: &str) {
    labelled(BAD, "error:", message);
}

pub fn styled(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD,
        Verdict::JudgeError | Verdict::CompileError => DOUBTFUL,
        _ => BAD,
    }
}

pub fn verdict(verdict: Verdict) -> String {
    styled(style_of(verdict), verdict.code())
}

fn labelled(style: Style, label: &str, message: &str) {
    let message = printable(message.as_bytes());
    let _ = writeln!(anstream::stderr(), "{} {message}", styled(style, label));
}

/// A reader that has seen enough, such as `head`, changes neither the run nor its exit status.
fn write(mut stdout: impl Write, bytes: &[u8]) -> Result<()> {
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context(JudgeFailure::new("cannot write the results")),
    }
}
