//! Deriving the time limit from the submissions that must not exceed it.

use std::time::Duration;

use anyhow::Result;

use super::Package;
use super::submissions::Example;
use crate::build::{Build, Builder, Options, Program};
use crate::model::{JudgeFailure, Verdict};
use crate::problem::TestCase;
use crate::problem::{Diagnostic, Problem};
use crate::run::Pool;

const FALLBACK: Duration = Duration::from_secs(2);

impl Package {
    /// The least multiple of the resolution that leaves the slowest run its headroom.
    pub fn derive_time_limit(
        &self,
        problem: &dyn Problem,
        builder: &Builder,
        pool: &mut Pool,
    ) -> Result<(Duration, Vec<Diagnostic>)> {
        let is_timed = |example: &&Example| example.rules.iter().any(|rule| rule.is_lower_bound());
        let timed: Vec<&Example> = self.examples.iter().filter(is_timed).collect();
        let builds = pool.map(timed.iter(), |_, example| {
            Ok(self.build(builder, &example.path, &Options::default(), problem.limits()).ok())
        })?;
        let cases = self.suite()?;
        let (mut slowest, mut remarks) = (None, Vec::new());
        for (example, build) in timed.into_iter().zip(builds) {
            let Some(Build::Ready(program)) = build else { continue };
            let counts = |case: &&TestCase| {
                example.rules.iter().any(|rule| rule.is_lower_bound() && rule.covers(&case.name))
            };
            match longest_run(problem, &program, cases.iter().filter(counts).collect(), pool)? {
                Ok(cpu) => slowest = slowest.max(Some((cpu, &example.name))),
                Err(why) => {
                    let name = &example.name;
                    let warning = format!("submissions/{name} has no say in the time limit: {why}");
                    remarks.push(Diagnostic::Warning(warning));
                }
            }
        }
        let (headroom, resolution) = (self.manifest.headroom, self.manifest.resolution);
        let Some((cpu, name)) = slowest else {
            remarks.push(Diagnostic::Warning(format!(
                "{}: no time limit is stated and no accepted submission could be timed, \
                 so it is {} s; --time-limit sets another",
                self.name,
                FALLBACK.as_secs()
            )));
            return Ok((FALLBACK, remarks));
        };
        let steps = (cpu.as_secs_f64() * headroom / resolution).ceil().max(1.0);
        let limit = Duration::from_millis(((steps * resolution * 1e3).round() as u64).max(1));
        remarks.push(Diagnostic::Note(format!(
            "time limit {} s, from {headroom} × {:.2} s of submissions/{name}; \
             --time-limit skips this timing",
            limit.as_secs_f64(),
            cpu.as_secs_f64()
        )));
        Ok((limit, remarks))
    }
}

/// The inner error tells why the runs are no measure.
fn longest_run(
    problem: &dyn Problem,
    program: &Program,
    cases: Vec<&TestCase>,
    pool: &mut Pool,
) -> Result<Result<Duration, String>> {
    let (sender, times) = std::sync::mpsc::channel();
    let spoiled = pool.find(cases.into_iter(), |worker, case| {
        let outcome = match problem.judge(worker, program, case) {
            Err(error) if error.is::<JudgeFailure>() => {
                return Ok(Some(format!("the judge failed on {}", case.name)));
            }
            outcome => outcome?,
        };
        let _ = sender.send(outcome.usage.cpu);
        let is_endless =
            outcome.verdict == Verdict::TimeLimit || outcome.usage.wall >= program.limits.wall;
        Ok(is_endless.then(|| format!("it does not end on {}", case.name)))
    })?;
    Ok(spoiled.map_or_else(|| Ok(times.try_iter().max().unwrap_or_default()), |(_, why)| Err(why)))
}
