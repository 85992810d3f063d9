//! The two ways of calling a checker, an interactor or a validator, and what their statuses mean.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::Regex;

use crate::build::folder;
use crate::files;
use crate::model::MIB;

pub const KATTIS_ACCEPTED: i32 = 42;
const KATTIS_WRONG: i32 = 43;
const TESTLIB_POINTS: i32 = 7;
const SOURCE_BYTES: u64 = 16 * MIB;

/// 42 as an exit status: given to `exit` or `return`, or named like one. A bound of 42 is not.
static EXITS_WITH_42: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix)
        (exit\w*|\bhalt|\bquit|\breturn|\bexitfailure) ( [\s(=]* | \b[^;]*(\?|:|\belse)\s* ) 42 \s* ($|[);:}\#/|&]|if\b|else\b)
        | (\b|_) (ac|ok|accept\w*|correct|valid|success|exit\w*) (_\w+)? (\s*:\s*\w+)? [\s:={(]+ 42\b";
    Regex::new(pattern).expect("the pattern is valid")
});

static REJECTION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?i)^(WA|wrong[ _]answer|JUDGE_ERROR)([:!.,]|$| [^=\d])|^(wrong|incorrect)([:!.]|$)";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Convention {
    Testlib,
    Kattis,
}

/// What a checker or an interactor means by the way it ended.
#[derive(Debug, PartialEq)]
pub enum Decision {
    Accepted,
    /// testlib's points, unless it gave no number.
    Points(Option<f64>),
    /// With the class of the mistake.
    Rejected(&'static str),
    /// The status is no ruling. With what follows "exited with status N".
    Failed(&'static str),
}

impl Convention {
    /// A wrong guess shows as JE, since each convention's statuses mean nothing in the other.
    pub fn of_source(program: &Path) -> Result<Self> {
        Ok(Self::declared_in(&source_text(program)?).unwrap_or(Self::Testlib))
    }

    pub fn declared_in(text: &str) -> Option<Self> {
        let has_any = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
        let is_testlib =
            has_any(&["registerTestlibCmd", "registerInteraction", "registerValidation"]);
        let is_kattis = || {
            has_any(&["judgemessage", "validate.h\"", "validation.h\"", "validator.h\""])
                || exits_with_42(text)
        };
        if is_testlib { Some(Self::Testlib) } else { is_kattis().then_some(Self::Kattis) }
    }

    /// The exit status for a wrong answer.
    pub fn rejection(self) -> i32 {
        if self == Self::Kattis { KATTIS_WRONG } else { 1 }
    }

    pub fn checker_usage(self) -> &'static str {
        match self {
            Self::Testlib => "it is given INPUT OUTPUT ANSWER, and exits with 0, or 1 to reject",
            Self::Kattis => {
                "it is given INPUT ANSWER FEEDBACK/ < OUTPUT, and exits with 42, or 43 to reject"
            }
        }
    }

    pub fn decision(self, status: i32, message: &str, has_uncaught_error: bool) -> Decision {
        if self == Self::Kattis {
            return match status {
                KATTIS_ACCEPTED => Decision::Accepted,
                KATTIS_WRONG => Decision::Rejected("answer"),
                _ => Decision::Failed(", where Kattis's convention has only 42 and 43"),
            };
        }
        let after = |start| message.lines().find_map(|line| line.strip_prefix(start));
        let number = |text: &str| text.split([' ', ')']).next()?.parse().ok();
        // `_pc(n)` exits with n, so its status alone looks like any other ruling.
        if let Some(rest) = after("partially correct (") {
            return Decision::Points(number(rest));
        }
        match status {
            0 => Decision::Accepted,
            _ if has_uncaught_error && !message.starts_with("wrong ") => {
                Decision::Failed(" after an uncaught exception")
            }
            _ if message.starts_with("usage: ") || message.starts_with("Usage: ") => {
                Decision::Failed(", and wants other arguments")
            }
            TESTLIB_POINTS => Decision::Points(after("points ").and_then(number)),
            1 => Decision::Rejected("answer"),
            2 | 4 | 8 => Decision::Rejected("format"),
            3 => Decision::Failed(", which is testlib's FAIL"),
            KATTIS_ACCEPTED | KATTIS_WRONG => {
                Decision::Failed(", so it may need --convention kattis")
            }
            _ => Decision::Failed(", which means nothing in testlib's convention"),
        }
    }
}

/// Whether the last line says in words that the answer is wrong.
pub fn ends_in_rejection(text: &[u8]) -> bool {
    let last_line = text.trim_ascii().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    REJECTION.is_match(&String::from_utf8_lossy(last_line))
}

/// The text of all its files.
pub fn source_text(program: &Path) -> Result<String> {
    let mut text = String::new();
    for file in folder::files_of(program)? {
        let source = files::head(&file, SOURCE_BYTES).unwrap_or_default();
        text += &files::decode(&source).unwrap_or_else(|error| error.lossy);
    }
    Ok(text)
}

fn exits_with_42(source: &str) -> bool {
    let mut lines = source.lines().filter(|line| line.len() < 1000 && line.contains("42"));
    lines.any(|line| EXITS_WITH_42.is_match(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exit_status_of_42_tells_of_kattis() {
        for source in [
            "sys.exit(42 if ok else 43)",
            "exit(43 if bad else 42)",
            "  return 42;",
            "return ok ? 42 : 43;",
            "cmp a b && exit 42 || exit 43",
            "const int EXIT_AC = 42;",
            "#define AC 42",
            "const ACCEPTED: i32 = 42;",
            "exitWith (ExitFailure 42)",
        ] {
            assert!(exits_with_42(source), "{source}");
        }
        for source in [
            "assert n <= 42",
            "return n > 42;",
            "return 42 >= n;",
            "return readInt(1, 42);",
            "random.seed(42)",
            "exit(1420)",
            "#define MAXN 42",
            "const int MAX_FRAC = 42;",
        ] {
            assert!(!exits_with_42(source), "{source}");
        }
    }
}
