//! Deriving the time limit from the solutions that must not exceed it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::build::cache::Key;
use crate::build::{Build, Builder, Options, Program, Submission, folder, local_files};
use crate::files::{self, Content};
use crate::model::{Listener, MIB, Verdict};
use crate::problem::{Problem, TestCase, Timing};
use crate::run::Pool;

const FALLBACK: Duration = Duration::from_secs(2);
const CACHE_FILE: &str = "timing.json";

/// A solution that the time limit must leave room for, on these cases.
struct Timed<'a> {
    name: &'a str,
    path: &'a Path,
    program: Box<Program>,
    cases: Vec<&'a TestCase>,
}

#[derive(Default, Deserialize, Serialize)]
struct Measurement {
    /// The longest run, and whose it was.
    slowest: Option<(Duration, String)>,
    warnings: Vec<String>,
    /// Its cause may lie outside the files that the cache's key is made of.
    #[serde(skip)]
    has_judge_error: bool,
}

/// The least multiple of the resolution that leaves the slowest run its headroom.
pub fn derive(
    problem: &Problem,
    builder: &Builder,
    pool: &mut Pool,
    listener: &dyn Listener,
) -> Result<Duration> {
    let cases = problem.tests.groups(pool)?.cases();
    let progress = listener.waiting("timing the accepted submissions");
    let timed = timed_solutions(problem, builder, pool, &cases)?;
    let key = cache_key(problem, &timed, &cases)?;
    let read = |folder: &Path| {
        serde_json::from_slice(&files::read(&folder.join(CACHE_FILE), MIB).ok()?).ok()
    };
    let kept = builder.cache.find(&key).filter(|_| !problem.timing.ignores_cache);
    let kept: Option<Measurement> = kept.and_then(|entry| read(&entry.folder));
    let advice = match kept {
        Some(_) => "kept from an earlier run; `verify --retime` measures it again",
        None => "--time-limit skips this timing",
    };
    let Measurement { slowest, warnings, .. } = match kept {
        Some(kept) => kept,
        None => {
            let measurement = measure(problem, &timed, pool)?;
            if !measurement.has_judge_error {
                let draft = builder.cache.draft(true)?;
                files::create(&draft.folder.join(CACHE_FILE), &serde_json::to_vec(&measurement)?)?;
                builder.cache.keep(draft, &key);
            }
            measurement
        }
    };
    drop(progress);
    warnings.iter().for_each(|warning| listener.warn(warning));
    let Some((cpu, name)) = slowest else {
        listener.warn(&format!(
            "{}: no time limit is stated and no accepted submission could be timed, \
             so it is {} s; --time-limit sets another",
            problem.name,
            FALLBACK.as_secs()
        ));
        return Ok(FALLBACK);
    };
    let Timing { headroom, resolution, .. } = problem.timing;
    let steps = (cpu.as_secs_f64() * headroom / resolution).ceil().max(1.0);
    let limit = Duration::from_millis(((steps * resolution * 1e3).round() as u64).max(1));
    listener.note(&format!(
        "time limit {} s, from {headroom} × {:.2} s of {name}; {advice}",
        limit.as_secs_f64(),
        cpu.as_secs_f64()
    ));
    Ok(limit)
}

fn timed_solutions<'a>(
    problem: &'a Problem,
    builder: &Builder,
    pool: &mut Pool,
    cases: &'a [Arc<TestCase>],
) -> Result<Vec<Timed<'a>>> {
    let timed = pool.map(problem.solutions.iter(), |_, solution| {
        let cases = cases.iter().filter(|case| solution.expected.must_be_fast_on(&case.name));
        let cases: Vec<&TestCase> = cases.map(AsRef::as_ref).collect();
        let submission = Submission::File(solution.path.clone());
        let build =
            (!cases.is_empty()).then(|| problem.build(builder, &submission, &Options::default()));
        let Some(Ok(Build::Ready(program))) = build else { return Ok(None) };
        Ok(Some(Timed { name: &solution.name, path: &solution.path, program, cases }))
    })?;
    Ok(timed.into_iter().flatten().collect())
}

/// Made of contents and not paths, so that it also serves a zip, which is unpacked anew each time.
fn cache_key(problem: &Problem, timed: &[Timed<'_>], cases: &[Arc<TestCase>]) -> Result<String> {
    let fingerprints = |paths: &[PathBuf]| -> Result<Vec<Option<u64>>> {
        let mut files =
            paths.iter().map(|path| folder::files_of(path)).collect::<Result<Vec<_>>>()?.concat();
        files.extend(local_files(&files, &[]));
        Ok(files.into_iter().map(|file| Content::File(file).fingerprint().ok()).collect())
    };
    let mut key = Key::default();
    key.add_debug(("time limit", env!("CARGO_PKG_VERSION"), problem.limits));
    for Timed { name, path, program, cases } in timed {
        let paths = [&[path.to_path_buf()], &program.working_files[..]].concat();
        key.add_debug((name, program.toolchain(), fingerprints(&paths)?));
        key.add_debug(cases.iter().map(|case| &case.name).collect::<Vec<_>>());
    }
    for judge in problem.evaluator.programs() {
        key.add_debug((judge.spec.role, fingerprints(std::slice::from_ref(&judge.spec.path))?));
    }
    for TestCase { input, answer, options, .. } in cases.iter().map(Arc::as_ref) {
        key.add_debug((
            input.fingerprint()?,
            answer.as_ref().map(Content::fingerprint).transpose()?,
        ));
        key.add_debug((
            &options.arguments,
            &options.checkers,
            fingerprints(options.files.as_slice())?,
        ));
    }
    Ok(key.finish())
}

fn measure(problem: &Problem, timed: &[Timed<'_>], pool: &mut Pool) -> Result<Measurement> {
    let mut measurement = Measurement::default();
    for Timed { name, program, cases, .. } in timed {
        let (sender, times) = std::sync::mpsc::channel();
        let unusable = pool.find(cases.iter(), |worker, case| {
            let outcome = problem.judge(worker, program, case)?;
            if outcome.verdict == Verdict::JudgeError {
                return Ok(Some((true, &case.name)));
            }
            let _ = sender.send(outcome.usage.cpu);
            let is_endless =
                outcome.verdict == Verdict::TimeLimit || outcome.usage.wall >= program.limits.wall;
            Ok(is_endless.then_some((false, &case.name)))
        })?;
        if let Some((_, (is_judge_error, case))) = unusable {
            let why = if is_judge_error { "the judge failed" } else { "it does not end" };
            measurement.has_judge_error |= is_judge_error;
            measurement
                .warnings
                .push(format!("{name} is not used for the time limit: {why} on {case}"));
        } else {
            let slowest = times.try_iter().max().map(|cpu| (cpu, (*name).to_owned()));
            measurement.slowest = measurement.slowest.max(slowest);
        }
    }
    Ok(measurement)
}
