//! Interactors that need no case file: the case is a seed, or the number of a built-in test.

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex_lite::Regex;

use super::case::TestCase;
use super::convention::{Convention, source_text};
use super::generator::{Generator, SEED_PLACEHOLDER, case_seed};
use super::group::{Group, TestData};
use crate::files::Content;
use crate::run::{Pool, Worker};

/// How many seeds `judge` tries.
const JUDGED_SEEDS: u64 = 10;
const MAX_NUMBER_BYTES: u64 = 32;

static PARSES_ARGUMENT: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?m)^.*\b(int|ato[il]+|sto[iul]+|strtou?l+|parseInt|parseLong)\( *((sys\.)?argv\[1\]|args\[0\]) *[,)].*",
    )
});
static USES_ARGUMENTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)argv *\[|argv\b.*=|= *(sys\.)?argv|\bargs *[\[(.]|argparse|\$\{?1|\binf\.|judge_in")
});
static IS_RANDOM: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)seed|srand|mt19937|Random\("));
/// Seeding that takes nothing from the case: by a constant, the clock or the system.
static SEEDS_ITSELF: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)(seed|srand|mt19937\w* +\w+|Random) *[({=] *(\d|\)|.*(time|chrono|random_device))")
});
static IS_CODE_JAM: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)test[_ ](number|set)|code ?jam|Case #"));
static STARTS_PROGRAM: LazyLock<Regex> = LazyLock::new(|| regex(r"\bPopen\("));
static IS_TESTING_TOOL: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)testing[_ ]tool"));

/// Where a loose interactor gets its hidden case from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CaseSource {
    #[default]
    File,
    /// It is called as usual, and may make the case from a seed in place of reading one.
    FileOrSeed,
    /// Its only arguments are the user's and the seed.
    Seed,
    /// A Code Jam judge, whose only argument picks one of its test sets.
    TestNumber,
}

impl CaseSource {
    /// Told from the `arguments` that the user gave the interactor, and from its source.
    pub fn of(interactor: &Path, arguments: &[OsString]) -> Result<Self> {
        let text = source_text(interactor)?;
        let name = interactor.display();
        let is_tool =
            IS_TESTING_TOOL.is_match(&text) || IS_TESTING_TOOL.is_match(&name.to_string());
        // Such tools often exit with 0 after a wrong answer, so no verdict could rest on one.
        ensure!(
            !(is_tool && STARTS_PROGRAM.is_match(&text)),
            "{name} is a testing tool that starts the program itself, so it cannot be the interactor\n\
             where its usage wants the program, give it `callbluff run a.cpp`; \
             or write an interactor that talks on its own stdin and stdout"
        );
        let is_code_jam = |line: &str| {
            !IS_RANDOM.is_match(line) && (line.contains("index") || IS_CODE_JAM.is_match(&text))
        };
        let takes_seed = |line: &str| IS_RANDOM.is_match(line) && !SEEDS_ITSELF.is_match(line);
        // A convention fixes the arguments, whatever else the source has a branch for.
        let parse =
            PARSES_ARGUMENT.find(&text).filter(|_| Convention::declared_in(&text).is_none());
        Ok(match parse {
            _ if arguments.iter().any(has_placeholder) => Self::Seed,
            Some(line) if is_code_jam(line.as_str()) => Self::TestNumber,
            Some(_) => Self::Seed,
            None if USES_ARGUMENTS.is_match(&text) && !text.lines().any(takes_seed) => Self::File,
            // Seeds would only repeat its one game.
            None if is_tool && !USES_ARGUMENTS.is_match(&text) && text.contains("Case #") => {
                Self::TestNumber
            }
            None => Self::FileOrSeed,
        })
    }

    pub fn is_argument(self) -> bool {
        matches!(self, Self::Seed | Self::TestNumber)
    }

    /// The whole command line of an interactor whose case `is_argument`.
    pub fn arguments(self, given: &[OsString], number: &str) -> Vec<OsString> {
        let fill = |argument: &OsString| match has_placeholder(argument) {
            true => argument.to_string_lossy().replace(SEED_PLACEHOLDER, number).into(),
            false => argument.clone(),
        };
        let is_given =
            given.iter().any(has_placeholder) || (self == Self::TestNumber && !given.is_empty());
        given.iter().map(fill).chain((!is_given).then(|| number.into())).collect()
    }
}

/// The cases of an interactor that has no files.
#[derive(Clone)]
pub enum NumberCases {
    Seeds,
    /// With the number that the user gave.
    TestNumber(Option<String>),
}

impl NumberCases {
    pub fn of(source: CaseSource, arguments: &[OsString]) -> Option<Self> {
        let test_number = arguments.first().map(|number| number.to_string_lossy().into_owned());
        match source {
            CaseSource::File => None,
            CaseSource::FileOrSeed | CaseSource::Seed => Some(Self::Seeds),
            CaseSource::TestNumber => Some(Self::TestNumber(test_number)),
        }
    }

    fn case(&self, seed: u64) -> TestCase {
        let (name, number) = match self {
            Self::Seeds => ("seed", seed.to_string()),
            Self::TestNumber(number) => ("test-set", number.clone().unwrap_or("0".into())),
        };
        let note = "the judge may have other test sets; choose one as in --interactor 'judge.py 1'";
        TestCase {
            notes: matches!(self, Self::TestNumber(None))
                .then(|| note.to_owned())
                .into_iter()
                .collect(),
            is_seed: true,
            ..TestCase::new(format!("{name}-{number}"), format!("{number}\n"))
        }
    }
}

impl TestData for NumberCases {
    fn groups(&self, _: &mut Pool) -> Result<Group> {
        let count = if matches!(self, Self::Seeds) { JUDGED_SEEDS } else { 1 };
        Ok(Group::flat((1..=count).map(|seed| self.case(seed))))
    }

    fn case_at(&self, _: &Path) -> Result<Option<TestCase>> {
        Ok(None)
    }
}

impl Generator for NumberCases {
    fn generate(&self, _: &mut Worker, seed: u64, index: u64) -> Result<TestCase> {
        Ok(self.case(case_seed(seed, index).into()))
    }
}

/// The digits of an input that is one number and nothing else.
pub fn number_in(input: &Content) -> Option<String> {
    let head =
        input.head(MAX_NUMBER_BYTES).ok().filter(|head| (head.len() as u64) < MAX_NUMBER_BYTES)?;
    let digits = str::from_utf8(head.trim_ascii()).ok()?;
    digits.parse::<u64>().is_ok().then(|| digits.to_owned())
}

fn has_placeholder(argument: &OsString) -> bool {
    argument.to_string_lossy().contains(SEED_PLACEHOLDER)
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
