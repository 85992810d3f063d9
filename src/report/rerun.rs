//! The command that runs one failure again.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::build::Submission;
use crate::formats::loose;
use crate::model::text::one_line;
use crate::problem::TestCase;

pub struct Rerun {
    /// `None` if the command is to look in the folder again.
    pub problem: Option<OsString>,
    /// The values of `--case`.
    pub cases: Vec<PathBuf>,
    /// Every flag that can change a verdict.
    pub flags: Vec<OsString>,
    pub submission: Submission,
}

impl Rerun {
    pub fn of_case(&self, case: &TestCase) -> String {
        match &case.path {
            Some(path) => self.of_file(path),
            None => {
                let cases = self.cases.iter().flat_map(|path| ["--case".into(), not_a_flag(path)]);
                self.with(cases.chain(["--only".into(), case.name.clone().into()]))
            }
        }
    }

    pub fn of_file(&self, path: &Path) -> String {
        self.with(["--case".into(), not_a_flag(path)])
    }

    pub fn replay(&self, path: &Path) -> String {
        let problem = self.problem.as_deref().unwrap_or(loose::NAME.as_ref());
        format!("callbluff replay {} {}", shell_word(problem), shell_word(&not_a_flag(path)))
    }

    fn with(&self, selection: impl IntoIterator<Item = OsString>) -> String {
        let mut words = vec!["callbluff".into(), "judge".into()];
        words.extend(self.problem.clone());
        if let Submission::File(path) = &self.submission {
            words.push(not_a_flag(path));
        }
        words.extend(selection);
        words.extend(self.flags.iter().cloned());
        if let Submission::Command(command) = &self.submission {
            words.push("--".into());
            words.extend(command.iter().cloned());
        }
        words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
    }
}

pub fn not_a_flag(path: &Path) -> OsString {
    let is_like_a_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    Path::new(if is_like_a_flag { "." } else { "" }).join(path).into()
}

/// Quoted so that a shell reads it back exactly, and a terminal obeys none of it.
fn shell_word(word: &OsStr) -> String {
    let bytes = word.as_encoded_bytes();
    let plain = word.to_str().filter(|&text| one_line(bytes) == text);
    if let Some(quoted) = plain.and_then(|text| shlex::try_quote(text).ok()) {
        return quoted.into_owned();
    }
    let escape = |&byte: &u8| match byte {
        b' '..=b'~' if !b"'\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("$'{}'", bytes.iter().map(escape).collect::<String>())
}
