//! A run that has no interactor: its input is a file or what the user types.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::cancel::CancelToken;
use super::result::RunResult;
use super::runners::spawn;
use super::stdin_relay::StdinRelay;
use crate::build::Program;
use crate::files::{Content, Spool};
use crate::model::JudgeFailure;
use crate::model::text::one_line;
use crate::sys::supervisor::{KillReason, Stream, Supervisor};
use crate::sys::{Input, Runner};

/// Waiting this long for the end alone makes most runs cost one wake-up, not one per write.
const QUICK_EXIT: Duration = Duration::from_millis(5);
const MAX_LISTED_FILES: usize = 8;
static NOTHING: Content = Content::EMPTY;

/// Names in the program's working folder that take the place of its stdin and stdout.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileIo {
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    /// The program may use stdin and stdout all the same.
    pub is_optional: bool,
}

/// Takes a program's output as it comes.
pub type Sink<'a> = &'a mut dyn FnMut(Stream, &[u8]) -> io::Result<()>;

pub struct BatchRun<'a> {
    pub program: &'a Program,
    pub arguments: &'a [OsString],
    /// `None` is our own stdin.
    pub input: Option<&'a Content>,
    pub files: &'a FileIo,
}

impl BatchRun<'_> {
    pub fn run(
        &self,
        runner: &mut Runner,
        buffer: &mut [u8],
        cancel: &CancelToken,
        sink: Sink<'_>,
    ) -> Result<RunResult> {
        let cannot_pass_on = || JudgeFailure::new("cannot store a program's output");
        let input = self.prepare_input(runner.scratch())?;
        let mut stdin = matches!(input, Input::Pipe).then(StdinRelay::start).transpose()?;
        let mut child = spawn(runner, self.program, self.arguments, input)?;
        child.waits_for_user = stdin.is_some();
        child.process.wait(QUICK_EXIT)?;
        let check = || cancel.check();
        let mut supervisor = Supervisor::new([child], &check);
        let mut printed = Spool::default();
        while !supervisor.is_finished() {
            if let Some(stdin) = &mut stdin {
                stdin.forward(&mut supervisor.children[0].process);
            }
            let Some(output) = supervisor.step(buffer)? else { continue };
            if output.stream == Stream::Stderr || self.files.output.is_none() {
                sink(output.stream, output.bytes).with_context(cannot_pass_on)?;
            } else if self.files.is_optional {
                printed.write_all(output.bytes).with_context(cannot_pass_on)?;
            }
        }
        let mut result = RunResult::of(&supervisor.children[0], self.program)?;
        let mut output_bytes = supervisor.children[0].printed_bytes;
        drop(supervisor);
        result.relayed_input = stdin.and_then(StdinRelay::into_relayed);

        if let Some(name) = &self.files.output {
            let path = runner.scratch().join(name);
            // A link could lead a sandboxed program's output to the answer.
            let file = path.symlink_metadata().ok().filter(fs::Metadata::is_file);
            output_bytes = file.map_or(0, |file| file.len());
            if output_bytes > result.limits.output_bytes {
                result.kill_reason = Some(KillReason::Output);
            } else {
                let output =
                    if output_bytes > 0 { Content::File(path) } else { printed.finish()? };
                let passed = output.scan(|piece| sink(Stream::Stdout, piece));
                passed.with_context(cannot_pass_on)?;
            }
        }
        if output_bytes == 0 {
            result.created_files = self.created_files(runner.scratch());
        }
        Ok(result)
    }

    /// Writes the input file, if there is to be one, and gives the program's stdin.
    fn prepare_input(&self, scratch: &Path) -> Result<Input<'_>> {
        for name in self.files.input.iter().chain(&self.files.output) {
            let is_plain = name.file_name() == Some(name.as_os_str());
            ensure!(is_plain, "{}: expected a file name without a folder", name.display());
            ensure!(
                self.program.cold_spec().folder.is_none(),
                "file input and output need a program that is given as a file, \
                 since a command runs in your own folder"
            );
        }
        let Some(name) = &self.files.input else {
            return Ok(self.input.map_or(Input::Pipe, Input::File));
        };
        let write = || {
            let mut file = File::create(scratch.join(name))?;
            match self.input {
                Some(input) => input.copy_to(&mut file),
                None => io::copy(&mut io::stdin(), &mut file).map(drop),
            }
        };
        write().with_context(|| JudgeFailure(format!("cannot write {}", name.display())))?;
        Ok(Input::File(self.input.filter(|_| self.files.is_optional).unwrap_or(&NOTHING)))
    }

    fn created_files(&self, scratch: &Path) -> Vec<String> {
        let was_given = |name: &OsString| {
            self.files.input.as_deref() == Some(name.as_ref())
                || self.program.working_files.iter().any(|folder| folder.join(name).exists())
        };
        let entries = fs::read_dir(scratch).into_iter().flatten().flatten();
        let created = entries.map(|entry| entry.file_name()).filter(|name| !was_given(name));
        let shown = |name: OsString| one_line(name.as_encoded_bytes());
        let mut names: Vec<String> = created.map(shown).collect();
        names.sort();
        names.truncate(MAX_LISTED_FILES);
        names
    }
}
