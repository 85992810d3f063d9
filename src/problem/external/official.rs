//! A program on the judge's side, and what its way of ending means.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use crate::build::{Build, Builder, Options, Program, Submission, folder};
use crate::files;
use crate::model::text::{clipped, printable};
use crate::model::{JudgeFailure, Limits, MIB, Mistake};
use crate::run::RunResult;

pub const KATTIS_YES: i32 = 42;
const KATTIS_NO: i32 = 43;
const SOURCE_BYTES: u64 = 16 * MIB;
const SHOWN_LINES: usize = 12;
const SHOWN_CHARACTERS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Convention {
    Testlib,
    Kattis,
}

impl Convention {
    /// A wrong guess shows as JE, since each convention's statuses mean nothing in the other.
    pub fn of_source(program: &Path) -> Result<Self> {
        let mut text = String::new();
        for file in folder::files_of(program)? {
            text += &String::from_utf8_lossy(&files::head(&file, SOURCE_BYTES).unwrap_or_default());
        }
        let has_any = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
        let is_testlib =
            has_any(&["registerTestlibCmd", "registerInteraction", "registerValidation"]);
        let is_kattis =
            has_any(&["judgemessage", "validate.h\"", "validation.h\"", "validator.h\""]);
        Ok(if !is_testlib && (is_kattis || exits_with_42(&text)) {
            Self::Kattis
        } else {
            Self::Testlib
        })
    }
}

fn exits_with_42(source: &str) -> bool {
    source.match_indices("42").any(|(place, _)| {
        let (before, after) = (&source[..place], &source[place + 2..]);
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        let line = before.rsplit('\n').next().unwrap_or_default().to_lowercase();
        let marks = ["exit", "return", "halt", "quit", "accept", "ac =", "ac=", "ok =", "define"];
        let stands_alone = !before.ends_with(is_word) && !after.starts_with(is_word);
        let is_compared =
            ["<", ">", "<=", ">=", "==", "!="].iter().any(|sign| line.trim_end().ends_with(sign));
        stands_alone && !is_compared && marks.iter().any(|mark| line.contains(mark))
    })
}

/// An official before it is built.
#[derive(Clone)]
pub struct JudgeProgramSpec {
    /// Such as `checker`.
    pub role: &'static str,
    /// As the user knows it.
    pub name: String,
    pub path: PathBuf,
    pub convention: Convention,
    pub limits: Limits,
}

pub struct JudgeProgram {
    pub post: JudgeProgramSpec,
    pub program: Program,
}

/// What a checker or an interactor decided.
pub struct Ruling {
    pub decision: Result<(), Mistake>,
    /// It gave points in place of a verdict.
    pub is_score: bool,
    pub words: String,
}

impl JudgeProgramSpec {
    pub fn fill(&self, builder: &Builder) -> Result<JudgeProgram> {
        let Self { role, name, path, limits, .. } = self;
        let build = match builder.is_script(path) {
            true => builder.build_script(path, &Options::default(), *limits),
            false => {
                builder.build(&Submission::File(path.clone()), &self.options(builder), *limits)
            }
        };
        match build.map_err(|error| error.context(format!("the {role} {name}")))? {
            Build::Ready(mut program) => {
                program.counts_stderr = true;
                if program.working_files.is_empty() && self.has_data_files(builder)? {
                    program.working_files.push(std::path::absolute(path)?);
                }
                Ok(JudgeProgram { post: self.clone(), program: *program })
            }
            Build::CompileError(words) => {
                let words = clipped(&words, SHOWN_CHARACTERS);
                bail!(JudgeFailure(format!("the {role} {name} does not compile\n{words}")))
            }
        }
    }

    /// Whether it is a folder with files that it may want to read, which are worth copying for each run.
    fn has_data_files(&self, builder: &Builder) -> Result<bool> {
        let is_code = |file: &PathBuf| {
            let mut headers = builder.languages.all().iter().flat_map(|own| &own.headers);
            builder.languages.of_extension(file).is_some()
                || headers.any(|own| file.extension() == Some(own.as_ref()))
        };
        Ok(self.path.is_dir() && !folder::files_of(&self.path)?.iter().all(is_code))
    }

    /// testlib's own programs lie in folders beside its header, and so do those of many users.
    fn options(&self, builder: &Builder) -> Options {
        let language = builder.language_in(&self.path, &Options::default()).ok().flatten();
        let own = std::path::absolute(&self.path).unwrap_or_default();
        let folders = own.ancestors().take(3).map(Path::to_owned).chain(std::env::current_dir());
        let mut folders = folders.filter(|_| language.is_some_and(|own| own.name == "cpp"));
        let found = folders.find(|folder| folder.join("testlib.h").is_file());
        let flags = found.into_iter().flat_map(|folder| ["-idirafter".into(), folder.into()]);
        Options { flags: flags.collect(), ..Options::default() }
    }
}

impl JudgeProgram {
    /// An error if it broke a limit or was killed.
    pub fn status(&self, facts: &RunResult) -> Result<i32> {
        match facts.fault_ignoring_exit_code() {
            Some((_, cause)) => Err(self.failure(&cause, &facts.stderr)),
            None => Ok(facts.exit_code().unwrap_or_default()),
        }
    }

    /// An error unless it ended as a generator or a solution should.
    pub fn check_success(&self, facts: &RunResult) -> Result<()> {
        facts.fault().map_or(Ok(()), |(_, cause)| Err(self.failure(&cause, &facts.stderr)))
    }

    pub fn accepts(&self, facts: &RunResult) -> bool {
        self.ruling(facts, b"").is_ok_and(|ruling| ruling.decision.is_ok())
    }

    /// `message` is what it left in its feedback folder.
    pub fn ruling(&self, facts: &RunResult, message: &[u8]) -> Result<Ruling> {
        let status = self.status(facts)?;
        let said = if message.trim_ascii().is_empty() { &facts.stderr } else { message };
        let words = String::from_utf8_lossy(said).into_owned();
        let fail =
            |why: &str| Err(self.failure(&format!("exited with status {status}{why}"), said));
        let has_crashed = || self.program.died_of_uncaught_error(&facts.stderr);
        let is_partial = || words.lines().any(|line| line.starts_with("partially correct ("));
        let (kind, is_score) = match (self.post.convention, status) {
            (Convention::Kattis, KATTIS_YES) => (None, false),
            (Convention::Kattis, KATTIS_NO) => (Some("answer"), false),
            (Convention::Kattis, _) => {
                return fail(", where Kattis's convention has only 42 and 43");
            }
            (Convention::Testlib, _) if status == 7 || is_partial() => (None, true),
            (Convention::Testlib, 0) => (None, false),
            (Convention::Testlib, 1) if has_crashed() && !words.starts_with("wrong answer") => {
                return fail(" after an uncaught exception");
            }
            (Convention::Testlib, 1) => (Some("answer"), false),
            (Convention::Testlib, 2 | 4 | 8) => (Some("format"), false),
            (Convention::Testlib, 3) => return fail(", which is testlib's FAIL"),
            (Convention::Testlib, KATTIS_YES | KATTIS_NO) => {
                return fail(", so it may need --convention kattis");
            }
            (Convention::Testlib, _) => {
                return fail(", which means nothing in testlib's convention");
            }
        };
        let message = match excerpt(said) {
            silence if silence.is_empty() => format!("rejected by the {}", self.post.role),
            message => message,
        };
        let decision = kind.map_or(Ok(()), |kind| Err(Mistake { kind, message }));
        Ok(Ruling { decision, is_score, words })
    }

    pub fn failure(&self, cause: &str, words: &[u8]) -> anyhow::Error {
        let JudgeProgramSpec { role, name, .. } = &self.post;
        let message = format!("the {role} {name} failed: {cause}\n{}", excerpt(words));
        anyhow!(JudgeFailure(message.trim_end().to_owned()))
    }
}

/// The last lines, where a program that talks as it goes says what it concluded.
pub fn excerpt(words: &[u8]) -> String {
    let text = printable(words.trim_ascii()).replace("\\r\n", "\n");
    let lines: Vec<&str> = text.lines().collect();
    let start = lines.len().saturating_sub(SHOWN_LINES);
    let shown = lines[start..].iter().map(|line| clipped(line, SHOWN_CHARACTERS / 4));
    (start > 0).then(|| "…".to_owned()).into_iter().chain(shown).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exit_status_of_42_tells_of_kattis() {
        for source in ["sys.exit(42 if ok else 43)", "  return 42;", "const int EXIT_AC = 42;"] {
            assert!(exits_with_42(source), "{source}");
        }
        for source in ["assert n <= 42", "return n > 42;", "random.seed(42)", "exit(1420)"] {
            assert!(!exits_with_42(source), "{source}");
        }
    }
}
