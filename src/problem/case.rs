//! One test case, and reading one from the user's files.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::case_names;
use super::points::Points;
use crate::build::Program;
use crate::files::{self, Content, Undecodable};
use crate::run::{Batch, FileIo, Worker};

const INSPECTED_BYTES: u64 = 64 << 10;

#[derive(Clone, Debug)]
pub struct TestCase {
    pub name: String,
    pub input: Content,
    pub answer: Option<Content>,
    /// The user's file that this came from.
    pub path: Option<PathBuf>,
    pub options: Arc<CaseOptions>,
    /// Things to tell the user about this case, such as why it is disputed.
    pub notes: Vec<String>,
    /// What a spec's generator aimed at, such as `n = 200000, a sorted`.
    pub shape: Option<String>,
    /// It was made from the same description that the in-process validator checks.
    pub is_valid_by_construction: bool,
    /// The input is only a seed or a test number, from which the interactor makes the real case.
    pub is_seed: bool,
    /// Why the judge's side could not prepare it. Every program gets JE on such a case.
    pub judge_error: Option<String>,
}

/// What a case asks for beyond its input and its answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseOptions {
    /// For the contestant's program.
    pub arguments: Vec<String>,
    pub checkers: Arguments,
    pub validators: Arguments,
    /// A folder of files that the program finds in its working folder.
    pub files: Option<PathBuf>,
    /// `None` if the case earns nothing.
    pub points: Option<Points>,
    pub file_io: FileIo,
}

/// The arguments of several programs in one role.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    pub shared: Vec<String>,
    /// By a program's file name, with or without its extension.
    pub named: BTreeMap<String, Vec<String>>,
}

impl TestCase {
    pub fn new(name: impl Into<String>, input: impl Into<Vec<u8>>) -> Self {
        Self::with_input(name, Content::Bytes(input.into()))
    }

    pub fn with_input(name: impl Into<String>, input: Content) -> Self {
        Self {
            name: name.into(),
            input,
            answer: None,
            path: None,
            options: Arc::default(),
            notes: Vec::new(),
            shape: None,
            is_valid_by_construction: false,
            is_seed: false,
            judge_error: None,
        }
    }

    /// Reads a file that a person saved, and the answer beside it.
    pub fn read(path: &Path) -> Result<Self> {
        let mut notes = Vec::new();
        let input = read_data(path, &mut notes)?;
        let answer = case_names::answer_of(path).map(|answer| read_data(&answer, &mut notes));
        let answer = answer.transpose()?;
        let name = case_names::case_name(path);
        Ok(Self { answer, notes, path: Some(path.to_owned()), ..Self::with_input(name, input) })
    }

    /// Only the input, for when nothing is compared.
    pub fn read_input(path: &Path) -> Result<Content> {
        read_data(path, &mut Vec::new())
    }
}

/// The file as a judge would hold it: without a byte-order mark, and with plain newlines.
fn read_data(path: &Path, notes: &mut Vec<String>) -> Result<Content> {
    let name = path.display();
    let saved = Content::of_file(path).with_context(|| format!("cannot read {name}"))?;
    let data = files::normalize(&saved).with_context(|| format!("cannot read {name}"))?;
    let data = data.unwrap_or(saved).on_disk()?;
    let head = data.head(INSPECTED_BYTES)?;
    ensure!(!head.iter().take(2).any(|&byte| byte == 0), "{name}: {}", Undecodable::CAUSE);
    // A generator may print any bytes, and its saved case must reach the program unchanged.
    if str::from_utf8(&head).is_err_and(|error| error.error_len().is_some()) {
        notes.push(format!(
            "the encoding of {name} is not UTF-8, so its bytes are used as they are"
        ));
    }
    if String::from_utf8_lossy(&head).contains(['\u{a0}', '\u{200b}']) {
        notes.push(format!(
            "{name} has a no-break or zero-width space, as text from a web page may, which separates no tokens"
        ));
    }
    Ok(data)
}

impl CaseOptions {
    /// Runs a contestant's program as the case asks.
    pub fn run(&self, worker: &mut Worker, program: &Program, input: &Content) -> Result<Batch> {
        worker.batch_with_files(program, &self.program_arguments(), input, &self.file_io)
    }

    pub fn program_arguments(&self) -> Vec<OsString> {
        self.arguments.iter().map(Into::into).collect()
    }
}

impl Arguments {
    pub fn named_for(&self, program: &Path) -> Option<&Vec<String>> {
        let names = [program.file_name(), program.file_stem()].into_iter().flatten();
        names.filter_map(|name| self.named.get(name.to_str()?)).next()
    }

    pub fn of(&self, program: &Path) -> impl Iterator<Item = OsString> {
        self.shared.iter().chain(self.named_for(program).into_iter().flatten()).map(Into::into)
    }
}
