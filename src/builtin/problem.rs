//! The loader of built-in problems: from rules and generators to a `Problem`.

use std::marker::PhantomData;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use include_dir::{Dir, include_dir};

use super::BuiltIn;
use super::rules::{Instance, ParseError, Protocol, Response, Rules};
use super::shrinker::{InstanceShrinker, to_case};
use crate::build::Program;
use crate::files::{self, Content};
use crate::generators::{self, Extent, Generated, Request};
use crate::model::text::quoted;
use crate::model::{Limits, MIB, Outcome, Size, Verdict};
use crate::problem::compare::Comparison;
use crate::problem::{
    AnswerUse, Evaluator, Expected, Generator, Group, JurySolution, Problem, TestCase, TestData,
    Validator, Validity,
};
use crate::run::{Pool, Worker};

static SOLUTIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/solutions");
/// Fifty times the largest case in UTF-16.
const CASE_BYTES: u64 = MIB;

/// What the user may choose about a built-in problem.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub max_steps: Option<u64>,
    /// Whether cases are made, and shrunk to, on which readings of the statement disagree.
    pub disputed: bool,
    pub family: Option<String>,
    pub size: Option<Size>,
    pub max_size: Option<Size>,
    /// Whether a run's first cases are small.
    pub grows: bool,
}

pub struct Enumeration {
    pub count: u64,
    /// What one of the cases is called.
    pub noun: &'static str,
    pub cases: Box<dyn Iterator<Item = TestCase> + Send>,
}

pub fn load<R: Rules<Instance: Generated> + Clone>(
    rules: R,
    entry: &BuiltIn,
    options: &Options,
) -> Problem {
    let limits = Limits::new(Duration::from_secs(entry.cpu_seconds), entry.memory_mib);
    let cases = || Cases::<R::Instance> { options: options.clone(), instance: PhantomData };
    let evaluator = RulesEvaluator { rules: rules.clone(), max_steps: options.max_steps };
    Problem {
        solutions: solutions(entry.name),
        generator: Some(Box::new(cases())),
        validator: Some(Box::new(cases())),
        shrinker: Some(Box::new(InstanceShrinker::<R::Instance>::new(options.disputed))),
        visualizer: Some(Box::new(rules)),
        ..Problem::new(entry.name, limits, cases(), evaluator)
    }
}

pub fn enumerate<I: Instance>(largest: Size) -> Result<Enumeration> {
    let (noun, min, max) = (I::NOUN, I::SMALLEST, I::LARGEST);
    ensure!(
        min.fits_in(largest) && largest.fits_in(max),
        "the size {largest} is outside the limits: a {noun} is from {min} to {max}"
    );
    let count = I::count(largest).with_context(|| {
        format!("every {noun} up to {largest} is out of reach: there are too many to run")
    })?;
    let cases = I::every(largest).map(|instance| to_case(I::NOUN, &instance));
    Ok(Enumeration { count, noun, cases: Box::new(cases) })
}

pub fn families<I: Generated>() -> Vec<(&'static str, &'static str)> {
    I::FAMILIES.iter().map(|family| (family.name, family.about)).collect()
}

fn solutions(problem: &str) -> Vec<JurySolution> {
    let files = SOLUTIONS.get_dir(problem).into_iter().flat_map(Dir::dirs).flat_map(Dir::files);
    let solution = |file: &'static include_dir::File<'_>| {
        let verdict = Verdict::of_folder(file.path().parent()?.file_name()?.to_str()?)?;
        let path = Path::new("solutions").join(file.path());
        Some(JurySolution {
            name: path.display().to_string(),
            path,
            embedded: Some(file.contents()),
            expected: Expected::Verdict(verdict),
        })
    };
    files.filter_map(solution).collect()
}

/// Reads, generates and validates the cases of one problem.
struct Cases<I> {
    options: Options,
    instance: PhantomData<I>,
}

impl<I: Generated> TestData for Cases<I> {
    fn groups(&self, _: &mut Pool) -> Result<Group> {
        Ok(Group::flat(I::suite().into_iter().map(|(name, instance)| to_case(name, &instance))))
    }

    fn case_at(&self, path: &Path) -> Result<Option<TestCase>> {
        let file = files::head(path, CASE_BYTES + 1)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let instance: I = parse(&file).map_err(|error| anyhow!("{}: {error}", path.display()))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut case = TestCase { path: Some(path.to_owned()), ..to_case(name, &instance) };
        let answer_path = path.with_extension("ans");
        if answer_path.is_file() {
            let given = files::read_text(&answer_path, CASE_BYTES).unwrap_or_default();
            let [given, right] = [given, instance.answer()].map(|text| Content::Bytes(text.into()));
            if Comparison::default().difference(&right, &given)?.is_some() {
                let name = answer_path.display();
                case.notes
                    .push(format!("{name} disagrees with the reference, and the reference wins"));
            }
        }
        Ok(Some(case))
    }
}

impl<I: Generated> Generator for Cases<I> {
    fn generate(&self, _: &mut Worker, seed: u64, index: u64) -> Result<TestCase> {
        let Options { disputed, family, size, max_size, grows, .. } = &self.options;
        let largest = max_size.unwrap_or(I::LARGEST);
        let up_to = if *grows { Extent::Growing(largest) } else { Extent::UpTo(largest) };
        let (family, extent) = (family.as_deref(), size.map_or(up_to, Extent::Exactly));
        let (family, instance) = generators::generate::<I>(&Request {
            seed,
            index,
            family,
            extent,
            disputed: *disputed,
        })?;
        let Size { rows, columns } = instance.size();
        Ok(to_case(format!("{family}-{rows}x{columns}"), &instance))
    }
}

impl<I: Generated> Validator for Cases<I> {
    fn validate(&self, input: &Content, strict: bool) -> Result<Validity> {
        let file = input.head(CASE_BYTES + 1)?;
        let instance: I = match parse(&file) {
            Ok(instance) => instance,
            Err(error) => return Ok(Validity::Invalid(error.to_string())),
        };
        Ok(
            match strict
                .then(|| first_noncanonical_line(instance.to_string().as_bytes(), &file))
                .flatten()
            {
                Some(cause) => Validity::Invalid(cause),
                None => instance.dispute().map_or(Validity::Valid, Validity::Disputed),
            },
        )
    }
}

struct RulesEvaluator<R> {
    rules: R,
    max_steps: Option<u64>,
}

impl<R: Rules> Evaluator for RulesEvaluator<R> {
    fn judge(&self, worker: &mut Worker, program: &Program, case: &TestCase) -> Result<Outcome> {
        let instance =
            parse(&case.input.bytes()?).map_err(|error| anyhow!("{}: {error}", case.name))?;
        let mut outcome = match self.rules.protocol(&instance, self.max_steps) {
            Protocol::Interactive(mut interactor) => worker.game(program, &mut *interactor)?,
            Protocol::Batch => Comparison::default().judge(worker, program, case)?,
        };
        if let Some(note) = Rules::statement_note(&self.rules, &instance)
            && !outcome.verdict.is_accepted()
        {
            outcome.message += &format!("\nNote: {note}.");
        }
        Ok(outcome)
    }

    fn explain(&self, case: &TestCase, outcome: &Outcome) -> String {
        let response = match &outcome.transcript {
            // The game cannot be followed across a gap.
            Some(transcript) if !transcript.is_cut() => Response::Transcript(transcript),
            None if outcome.verdict == Verdict::WrongAnswer => Response::Output(&outcome.output),
            _ => return String::new(),
        };
        let instance = case.input.bytes().ok().and_then(|input| parse(&input).ok());
        instance.map(|instance| self.rules.explain(&instance, response)).unwrap_or_default()
    }

    fn answer_use(&self) -> AnswerUse {
        AnswerUse::Required
    }
}

fn parse<I: Instance>(file: &[u8]) -> Result<I, ParseError> {
    if file.len() as u64 > CASE_BYTES {
        let line = 1 + file.iter().filter(|&&byte| byte == b'\n').count();
        return Err(ParseError {
            line,
            message: "too large: a case file may hold 1 MiB".to_owned(),
        });
    }
    I::parse(file)
}

/// Where `file` first differs from the canonical form.
fn first_noncanonical_line(canonical: &[u8], file: &[u8]) -> Option<String> {
    let mut expected = canonical.split_inclusive(|&byte| byte == b'\n');
    let mut found = file.split_inclusive(|&byte| byte == b'\n');
    let pairs = std::iter::repeat_with(|| (expected.next(), found.next()));
    let mut numbered = (1..).zip(pairs.take_while(|&pair| pair != (None, None)));
    let (line, (expected, found)) = numbered.find(|(_, (expected, found))| expected != found)?;
    let show = |line: Option<&[u8]>| line.map_or("the end of the file".to_owned(), quoted);
    Some(format!("line {line}: not canonical: expected {}, found {}", show(expected), show(found)))
}
