//! Deriving the time limit from the solutions that must not exceed it.

use std::time::Duration;

use anyhow::Result;

use super::listener::Listener;
use crate::build::{Build, Builder, Options, Program, Submission};
use crate::model::Verdict;
use crate::problem::{JurySolution, Problem, Rule, TestCase, Timing};
use crate::run::Pool;

const FALLBACK: Duration = Duration::from_secs(2);

/// The least multiple of the resolution that leaves the slowest run its headroom.
pub fn derive(
    problem: &Problem,
    builder: &Builder,
    pool: &mut Pool,
    listener: &dyn Listener,
) -> Result<Duration> {
    let progress = listener.waiting("timing the accepted submissions");
    let is_timed =
        |solution: &&JurySolution| solution.expected.rules().iter().any(Rule::is_lower_bound);
    let timed: Vec<&JurySolution> = problem.solutions.iter().filter(is_timed).collect();
    let builds = pool.map(timed.iter(), |_, solution| {
        Ok(problem
            .build(builder, &Submission::File(solution.path.clone()), &Options::default())
            .ok())
    })?;
    let cases = problem.tests.groups(pool)?.cases();
    let (mut slowest, mut warnings) = (None, Vec::new());
    for (solution, build) in timed.into_iter().zip(builds) {
        let Some(Build::Ready(program)) = build else { continue };
        let counts = |case: &&TestCase| {
            solution
                .expected
                .rules()
                .iter()
                .any(|rule| rule.is_lower_bound() && rule.covers(&case.name))
        };
        match longest_run(
            problem,
            &program,
            cases.iter().map(AsRef::as_ref).filter(counts).collect(),
            pool,
        )? {
            Ok(cpu) => slowest = slowest.max(Some((cpu, &solution.name))),
            Err(why) => {
                warnings.push(format!("{} is not used for the time limit: {why}", solution.name))
            }
        }
    }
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
        "time limit {} s, from {headroom} × {:.2} s of {name}; --time-limit skips this timing",
        limit.as_secs_f64(),
        cpu.as_secs_f64()
    ));
    Ok(limit)
}

/// The inner error tells why the runs cannot be used.
fn longest_run(
    problem: &Problem,
    program: &Program,
    cases: Vec<&TestCase>,
    pool: &mut Pool,
) -> Result<Result<Duration, String>> {
    let (sender, times) = std::sync::mpsc::channel();
    let unusable = pool.find(cases.into_iter(), |worker, case| {
        let outcome = problem.judge(worker, program, case)?;
        if outcome.verdict == Verdict::JudgeError {
            return Ok(Some(format!("the judge failed on {}", case.name)));
        }
        let _ = sender.send(outcome.usage.cpu);
        let is_endless =
            outcome.verdict == Verdict::TimeLimit || outcome.usage.wall >= program.limits.wall;
        Ok(is_endless.then(|| format!("it does not end on {}", case.name)))
    })?;
    Ok(unusable.map_or_else(|| Ok(times.try_iter().max().unwrap_or_default()), |(_, why)| Err(why)))
}
