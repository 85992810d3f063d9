//! Results as JUnit XML, for CI systems.

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::judge::{CaseResult, ProgramResults};
use crate::model::Verdict;
use crate::model::text::{one_line, printable};

/// A suite for each program. Under `verify` it holds one test, since some cases are meant to fail.
pub fn document(problem: &str, programs: &[ProgramResults]) -> Result<String> {
    let mut report = Report::new(format!("callbluff {}", one_line(problem.as_bytes())));
    for program in programs {
        let mut suite = TestSuite::new(&*program.name);
        let mut tests = tests(program);
        for test in &mut tests {
            test.set_classname(&*program.name);
        }
        suite.add_test_cases(tests);
        report.add_test_suite(suite);
    }
    Ok(report.to_string()?)
}

fn tests(program: &ProgramResults) -> Vec<TestCase> {
    let mut tests = if let Some(expectation) = &program.expectation {
        let status = match &expectation.shortfall {
            Some(shortfall) => {
                failure(program.verdict().unwrap_or(Verdict::JudgeError), shortfall, "")
            }
            None => TestCaseStatus::success(),
        };
        vec![TestCase::new(format!("gets {}", expectation.expected), status)]
    } else if let Some(words) = &program.compile_error {
        vec![TestCase::new("compiles", failure(Verdict::CompileError, "does not compile", words))]
    } else {
        program.cases.iter().map(case).collect()
    };
    if program.was_interrupted {
        tests.push(TestCase::new("finishes", failure(Verdict::JudgeError, "interrupted", "")));
    }
    tests
}

fn case(result: &CaseResult) -> TestCase {
    let outcome = &result.outcome;
    let status = match outcome.verdict {
        Verdict::Accepted => TestCaseStatus::success(),
        verdict => failure(verdict, &outcome.message, &result.explanation),
    };
    let mut test = TestCase::new(one_line(result.case.name.as_bytes()), status);
    test.set_time(outcome.usage.wall);
    if result.has_failed() && !outcome.stderr.is_empty() {
        test.set_system_err(printable(&outcome.stderr));
    }
    test
}

fn failure(verdict: Verdict, message: &str, details: &str) -> TestCaseStatus {
    let is_ours = verdict == Verdict::JudgeError;
    let kind = if is_ours { NonSuccessKind::Error } else { NonSuccessKind::Failure };
    let headline = message.lines().next().unwrap_or_default();
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(verdict.code());
    status.set_message(printable(format!("{verdict}: {headline}").as_bytes()));
    status.set_description(printable(format!("{message}\n{details}").as_bytes()));
    status
}
