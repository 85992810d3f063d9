//! `judge --watch`: noticing that files have been saved.
//!
//! Names are looked at afresh each time, so it does not matter how an editor replaces a file.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::options::ProblemArgs;
use super::status::Status;
use crate::build::{Languages, Options, Submission, local_files};
use crate::files;
use crate::judge::case_files;
use crate::model::text::counted;
use crate::model::{Interrupted, MIB};
use crate::problem::case_names;
use crate::report::console;
use crate::sys::fs::ChangeStamp;
use crate::sys::signals;

const TICK: Duration = Duration::from_millis(100);
/// A larger file is an executable, and is not searched for includes.
const SOURCE_BYTES: u64 = MIB;
const CLEAR: &str = "\x1b[H\x1b[2J";

pub struct Watched<'a> {
    pub problem: &'a ProblemArgs,
    pub submissions: &'a [Submission],
    pub languages: &'a Languages,
    pub options: &'a Options,
    pub cases: &'a [PathBuf],
}

/// `None` while the file is missing.
type Stamp = Option<ChangeStamp>;

impl Watched<'_> {
    /// Runs now and after every change, until interrupted. Only the first run's error ends it.
    pub fn repeat(&self, mut run: impl FnMut() -> Result<()>) -> Result<Status> {
        let mut seen = self.stamps();
        run()?;
        loop {
            signals::check_interrupt()?;
            let files = seen.iter().filter(|(_, stamp)| stamp.is_some()).count() as u64;
            console::note(&format!("\nwatching {}; Ctrl-C ends it", counted(files, "file")));
            seen = self.await_change(&seen)?;
            if io::stdout().is_terminal() {
                console::print_bytes(CLEAR.as_bytes())?;
            }
            match run() {
                Err(error) if !error.is::<Interrupted>() => console::error(&format!("{error:#}")),
                ran => ran?,
            }
        }
    }

    /// A save can take several writes, so a change counts once it has stood for a tick.
    fn await_change(&self, seen: &[(PathBuf, Stamp)]) -> Result<Vec<(PathBuf, Stamp)>> {
        let mut latest = self.stamps();
        loop {
            thread::sleep(TICK);
            signals::check_interrupt()?;
            let now = self.stamps();
            if now == latest && now != seen {
                return Ok(now);
            }
            latest = now;
        }
    }

    fn stamps(&self) -> Vec<(PathBuf, Stamp)> {
        let (judge_programs, found) = self.problem.files_in_use(self.languages);
        let judge_programs: Vec<_> = judge_programs.into_iter().map(Submission::File).collect();
        let mut paths = Vec::new();
        for submission in self.submissions.iter().chain(&judge_programs) {
            match submission {
                Submission::File(path) if path.is_dir() => paths.extend(self.sources_in(path)),
                Submission::File(path) => paths.push(path.clone()),
                Submission::Command(words) => paths.extend(words.iter().map(PathBuf::from)),
            }
        }
        let is_source = |path: &&PathBuf| path.metadata().is_ok_and(|it| it.len() <= SOURCE_BYTES);
        let sources: Vec<_> = paths.iter().filter(is_source).cloned().collect();
        let mut flags = self.options.flags.clone();
        flags.extend(self.options.language_flags.iter().map(|(_, flag)| flag.clone()));
        paths.extend(local_files(&sources, &flags));
        paths.extend(found.config);
        for case in case_files(self.cases).unwrap_or_default().into_iter().chain(found.samples) {
            paths.extend(case_names::answer_of(&case).into_iter().chain([case]));
        }
        paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect()
    }

    /// Not every file, or a report written into the folder would set off run after run.
    fn sources_in(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = files::below(folder).unwrap_or_default();
        paths.retain(|path| self.languages.of_extension(path).is_some());
        paths.extend(["build", "run"].map(|script| folder.join(script)));
        paths
    }
}

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some(ChangeStamp::of(&file))
}
