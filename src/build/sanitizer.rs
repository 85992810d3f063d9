//! Reading a sanitizer's report, or a failed assertion's, for what failed and where.

use std::fmt;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::model::text::{clipped, one_line};

const MAX_CHECK_CHARACTERS: usize = 300;

/// Each finds a failed check. An abort is last, since the message before it says more.
static CHECKS: LazyLock<[(Regex, &str); 7]> = LazyLock::new(|| {
    [
        (r"(?m)^.+:\d+(?::\d+)?: runtime error: (.+)", "$1"),
        (r"(?m)operator\[\].*: Assertion '(.+)' failed", "an index is out of range ($1 is false)"),
        (r"(?m)Assertion [`'](.+)' failed", "the assertion $1 failed"),
        (
            r"terminate called after throwing an instance of '(.+)'\n +what\(\): +(.+)",
            "uncaught $1: $2",
        ),
        (r"terminate called after throwing an instance of '(.+)'", "uncaught $1"),
        (r"(?m)^Error: (attempt to .+(?:\n.+)*)", "$1"),
        (r"ERROR: AddressSanitizer: ([\w -]+?)(?: on | \(|:|\n)", "$1"),
    ]
    .map(|(pattern, check)| (Regex::new(pattern).expect("the pattern is valid"), check))
});
static LOCATION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)(?:^(?:program: )?| )(/[^:\n]+):(\d+)";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Debug, PartialEq, Eq)]
pub struct Crash {
    /// Such as `heap-buffer-overflow`. Safe to print.
    pub check: String,
    /// The file name and line of the innermost place in the user's own code.
    pub location: Option<(String, u32)>,
}

impl Crash {
    /// `None` if `stderr` holds no report.
    pub fn parse(stderr: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(stderr);
        let (found, template) =
            CHECKS.iter().find_map(|(pattern, check)| Some((pattern.captures(&text)?, check)))?;
        let mut check = String::new();
        found.expand(template, &mut check);
        let check = check.split_whitespace().collect::<Vec<_>>().join(" ");
        // Later stacks tell where memory was allocated, and earlier lines are the program's own.
        let start = text[..found.get(0)?.start()].rfind('\n').unwrap_or(0);
        let location = LOCATION.captures_iter(&text[start..]).find_map(|found| {
            let name = found[1].rsplit('/').next().filter(|_| !is_library(&found[1]))?;
            Some((one_line(name.as_bytes()), found[2].parse().ok()?))
        });
        Some(Self { check: clipped(&one_line(check.as_bytes()), MAX_CHECK_CHARACTERS), location })
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some((file, line)) => write!(formatter, "{file}:{line}: {}", self.check),
            None => formatter.write_str(&self.check),
        }
    }
}

fn is_library(path: &str) -> bool {
    let parts = [
        "/usr/include/",
        "/usr/lib/",
        "/include/c++/",
        "/libsanitizer/",
        "/libstdc++",
        "/compiler-rt/",
        "/glibc",
    ];
    parts.iter().any(|part| path.contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(stderr: &str) -> Option<String> {
        Crash::parse(stderr.as_bytes()).map(|crash| crash.to_string())
    }

    #[test]
    fn the_first_frame_outside_the_libraries_is_the_location() {
        let report = "debug: /tmp/x.cpp:1\n\
            /usr/include/c++/12/bits/stl_vector.h:1123: T& V::operator[](size_type): \
            Assertion '__n < this->size()' failed.\n\
            ==1==ERROR: AddressSanitizer: ABRT on unknown address 0x1\n\
            \x20   #0 0x7f in raise ../sysdeps/posix/raise.c:26\n\
            \x20   #1 0x55 in V::operator[](unsigned long) /usr/include/c++/12/bits/stl_vector.h:1123\n\
            \x20   #2 0x55 in solve(int) /home/my contest/a b.cpp:7:12\n\
            \x20   #3 0x55 in main /home/my contest/a b.cpp:20\n";
        let expected = "a b.cpp:7: an index is out of range (__n < this->size() is false)";
        assert_eq!(summary(report).as_deref(), Some(expected));
    }

    #[test]
    fn each_kind_of_report_names_its_check() {
        for (report, expected) in [
            ("/a/b.c:3:9: runtime error: division by zero\n", "b.c:3: division by zero"),
            (
                "program: /a/b.c:4: main: Assertion `n > 0' failed.\n",
                "b.c:4: the assertion n > 0 failed",
            ),
            (
                "==9==ERROR: AddressSanitizer: stack-overflow on address 0x7\n #0 0x1 in f /a/b.c:2\n",
                "b.c:2: stack-overflow",
            ),
            ("terminate called after throwing an instance of 'int'\n", "uncaught int"),
        ] {
            assert_eq!(summary(report).as_deref(), Some(expected));
        }
        assert_eq!(summary("/a/b.c:3: my own note\n"), None);
    }
}
