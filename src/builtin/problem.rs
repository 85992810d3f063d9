//! Any pure rules, posed as a problem that the engine can judge.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use include_dir::{Dir, include_dir};

use super::BuiltIn;
use crate::build::Program;
use crate::builtin::shrinker::InstanceReducer;
use crate::builtin::{Conduct, Fault, Instance, Protocol, Rules};
use crate::files;
use crate::files::Content;
use crate::files::decode;
use crate::generators::{self, Generated, Request};
use crate::model::text::quoted;
use crate::model::{Limits, MIB, Mistake, Outcome, Reducer, Size, Verdict};
use crate::problem::TestCase;
use crate::problem::visualizer::Visualizer;
use crate::problem::{Enumeration, Expected, Problem, Settings, Solution, Validity};
use crate::run::Worker;

static SOLUTIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/solutions");
/// Fifty times the largest case in UTF-16.
const CASE_BYTES: u64 = MIB;

pub struct BuiltinProblem<R: Rules> {
    rules: R,
    name: &'static str,
    limits: Limits,
    settings: Settings,
    reducer: InstanceReducer<R::Instance>,
}

impl<R: Rules<Instance: Generated>> BuiltinProblem<R> {
    pub fn boxed(rules: R, entry: &BuiltIn, settings: &Settings) -> Box<dyn Problem> {
        let usual = Limits::new(Duration::from_secs(entry.cpu_seconds), entry.memory_mib);
        Box::new(Self {
            rules,
            name: entry.name,
            limits: settings.limits(usual),
            settings: settings.clone(),
            reducer: InstanceReducer::new(settings.disputed),
        })
    }

    fn case(name: String, instance: &R::Instance) -> TestCase {
        let dispute = instance.dispute().map(|reason| format!("this case is disputed: {reason}"));
        TestCase {
            answer: Some(Content::Bytes(instance.answer().into_bytes())),
            notes: dispute.into_iter().collect(),
            ..TestCase::new(name, instance.to_string())
        }
    }

    fn instance(case: &TestCase) -> Result<R::Instance> {
        R::Instance::parse(&case.input.bytes()?).map_err(|fault| anyhow!("{}: {fault}", case.name))
    }

    fn parse(file: &[u8]) -> Result<R::Instance, Fault> {
        if file.len() as u64 > CASE_BYTES {
            let line = 1 + file.iter().filter(|&&byte| byte == b'\n').count();
            return Err(Fault {
                line,
                message: "too large: a case file may hold 1 MiB".to_owned(),
            });
        }
        R::Instance::parse(file)
    }
}

impl<R: Rules<Instance: Generated>> Problem for BuiltinProblem<R> {
    fn name(&self) -> &str {
        self.name
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn suite(&self) -> Result<Vec<TestCase>> {
        Ok(R::Instance::suite().into_iter().map(|(name, own)| Self::case(name, &own)).collect())
    }

    fn load(&self, path: &Path) -> Result<TestCase> {
        let instance =
            Self::parse(&read(path)?).map_err(|why| anyhow!("{}: {why}", path.display()))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut case = TestCase { path: Some(path.to_owned()), ..Self::case(name, &instance) };
        let answer_path = path.with_extension("ans");
        if let Ok(given) = files::head(&answer_path, CASE_BYTES)
            && compare(&instance.answer(), decode(&given).unwrap_or_default().as_bytes()).is_err()
        {
            let name = answer_path.display();
            case.notes.push(format!("{name} disagrees with the reference, and the reference wins"));
        }
        Ok(case)
    }

    fn validate(&self, _: &mut Worker, path: &Path, strict: bool) -> Result<Validity> {
        let file = read(path)?;
        let instance = match Self::parse(&file) {
            Ok(instance) => instance,
            Err(fault) => return Ok(Validity::Invalid(fault.to_string())),
        };
        let departure = strict.then(|| departure(instance.to_string().as_bytes(), &file)).flatten();
        Ok(match departure {
            Some(cause) => Validity::Invalid(cause),
            None => instance.dispute().map_or(Validity::Fair, Validity::Disputed),
        })
    }

    fn generate(&self, _: &mut Worker, request: &Request<'_>) -> Result<TestCase> {
        let (family, instance) = generators::generate::<R::Instance>(request)?;
        let Size { rows, columns } = instance.size();
        Ok(Self::case(format!("{family}-{rows}x{columns}"), &instance))
    }

    fn enumerate(&self, largest: Size) -> Result<Enumeration<'_>> {
        let (noun, least, most) = (R::Instance::NOUN, R::Instance::SMALLEST, R::Instance::LARGEST);
        ensure!(
            least.fits_in(largest) && largest.fits_in(most),
            "the size {largest} is outside the limits: a {noun} is from {least} to {most}"
        );
        let count = R::Instance::count(largest).with_context(|| {
            format!("every {noun} up to {largest} is out of reach: there are too many to run")
        })?;
        let inputs = R::Instance::every(largest).map(|own| own.to_string().into_bytes());
        Ok(Enumeration { count, noun, inputs: Box::new(inputs) })
    }

    fn largest(&self) -> Size {
        R::Instance::LARGEST
    }

    fn admit(&self, _: &mut Worker, input: &[u8]) -> Result<Option<TestCase>> {
        let instance = R::Instance::parse(input).ok().filter(|own| self.reducer.allows(own));
        Ok(instance.map(|own| Self::case(R::Instance::NOUN.to_owned(), &own)))
    }

    fn reducer(&self) -> &dyn Reducer {
        &self.reducer
    }

    fn judge(&self, worker: &mut Worker, program: &Program, case: &TestCase) -> Result<Outcome> {
        let instance = Self::instance(case)?;
        let mut outcome = match self.rules.protocol(&instance, self.settings.max_steps) {
            Protocol::Interactive(mut interactor) => worker.game(program, &mut *interactor)?,
            Protocol::Batch => {
                let run = worker.batch(program, &[], &case.input)?;
                let outcome = run.result.outcome(compare(&instance.answer(), &run.output.bytes()?));
                Outcome { output: run.output.bytes()?.into_owned(), ..outcome }
            }
        };
        if let Some(reading) = self.rules.reading(&instance)
            && !outcome.verdict.is_accepted()
        {
            outcome.message += &format!("\nNote: {reading}.");
        }
        Ok(outcome)
    }

    fn explain(&self, case: &TestCase, outcome: &Outcome) -> String {
        let conduct = match &outcome.transcript {
            // A cut transcript would put the walker in the wrong place.
            Some(transcript) if !transcript.is_cut() => Conduct::Played(transcript),
            None if outcome.verdict == Verdict::WrongAnswer => Conduct::Printed(&outcome.output),
            _ => return String::new(),
        };
        Self::instance(case).map(|own| self.rules.explain(&own, conduct)).unwrap_or_default()
    }

    fn visualizer(&self) -> Option<&dyn Visualizer> {
        Some(&self.rules)
    }

    fn solutions(&self, folder: &Path) -> Result<Vec<Solution>> {
        let mut solutions = Vec::new();
        for group in SOLUTIONS.get_dir(self.name).into_iter().flat_map(Dir::dirs) {
            let name = group.path().file_name().unwrap_or_default().to_string_lossy();
            let expected = Verdict::of_folder(&name).context("a folder names no verdict")?;
            for file in group.files() {
                let name = Path::new("solutions").join(file.path());
                let path = folder.join(&name);
                files::create(&path, file.contents())?;
                solutions.push(Solution {
                    name: name.display().to_string(),
                    path,
                    expected: Expected::Verdict(expected),
                });
            }
        }
        Ok(solutions)
    }
}

/// Just enough of a case file to tell that it is too large.
fn read(path: &Path) -> Result<Vec<u8>> {
    files::head(path, CASE_BYTES + 1).with_context(|| format!("cannot read {}", path.display()))
}

/// Compares as Kattis does by default: by token, ignoring case.
fn compare(answer: &str, output: &[u8]) -> Result<(), Mistake> {
    let is_space = |byte: &u8| byte.is_ascii_whitespace() || *byte == b'\x0b';
    let mut got = output.split(is_space).filter(|token| !token.is_empty());
    let wrong = |kind, message| Err(Mistake { kind, message });
    for expected in answer.split_whitespace() {
        match got.next() {
            Some(token) if token.eq_ignore_ascii_case(expected.as_bytes()) => {}
            Some(token) if token.len() < 20 && token.iter().all(u8::is_ascii_alphabetic) => {
                let token = String::from_utf8_lossy(token);
                return wrong("answer", format!("expected {expected}, got {token}"));
            }
            Some(token) => {
                return wrong("answer", format!("expected {expected}, got {}", quoted(token)));
            }
            None => return wrong("incomplete", format!("expected {expected}, got nothing")),
        }
    }
    got.next().map_or(Ok(()), |extra| {
        wrong("extra", format!("the right answer is followed by {}", quoted(extra)))
    })
}

/// Where `file` first differs from the canonical form.
fn departure(canonical: &[u8], file: &[u8]) -> Option<String> {
    let mut expected = canonical.split_inclusive(|&byte| byte == b'\n');
    let mut found = file.split_inclusive(|&byte| byte == b'\n');
    let pairs = std::iter::repeat_with(|| (expected.next(), found.next()));
    let mut numbered = (1..).zip(pairs.take_while(|&pair| pair != (None, None)));
    let (line, (expected, found)) = numbered.find(|(_, (expected, found))| expected != found)?;
    let show = |line: Option<&[u8]>| line.map_or("the end of the file".to_owned(), quoted);
    Some(format!("line {line}: not canonical: expected {}, found {}", show(expected), show(found)))
}
