//! Writing to stdout and stderr, with colour only where it is wanted.

use std::io::{self, Write};
use std::sync::Mutex;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, WeakProgressBar};

use crate::model::text::printable;
use crate::model::{JudgeFailure, Verdict};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const QUIET: Style = Style::new().dimmed();

static PROGRESS: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// Prints text that may hold styles, and nothing from outside that has not been made printable.
pub fn print(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text.as_bytes())
}

/// Prints data exactly as it is.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    write(io::stdout().lock(), bytes)
}

/// Prints data of any size exactly as `produce` writes it.
pub fn stream(produce: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    checked(produce(&mut stdout).and_then(|()| stdout.flush()))
}

/// Like `print`, but on stderr, for when stdout carries data.
pub fn remark(text: &str) -> Result<()> {
    write(anstream::stderr().lock(), text.as_bytes())
}

pub fn note(message: &str) {
    line_to_stderr(&printable(message.as_bytes()));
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
    line_to_stderr(&format!("{} {message}", styled(style, label)));
}

/// From now on, messages are printed above this bar.
pub fn keep_clear_of(bar: &ProgressBar) {
    if let Ok(mut progress) = PROGRESS.lock() {
        *progress = Some(bar.downgrade());
    }
}

fn line_to_stderr(line: &str) {
    let print = || drop(writeln!(anstream::stderr(), "{line}"));
    match PROGRESS.lock().ok().and_then(|progress| progress.as_ref()?.upgrade()) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

fn write(mut stdout: impl Write, bytes: &[u8]) -> Result<()> {
    checked(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

/// A reader that has seen enough, such as `head`, changes neither the run nor its exit status.
fn checked(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context(JudgeFailure::new("cannot write the results")),
    }
}
