//! What only `verify` prints.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::console::{QUIET, styled, verdict};
use super::{failure, table, terminal};
use crate::judge::{CaseResult, ProgramResults};
use crate::model::Verdict;
use crate::model::text::one_line;
use crate::problem::TestCase;

/// The rule that a solution broke, with the case that broke it. Empty if it broke none.
/// `judge_errors` are those already shown: a broken checker fails alike on every solution.
pub fn shortfall(results: &ProgramResults, judge_errors: &mut HashSet<String>) -> String {
    let Some(shortfall) = results.expectation.as_ref().and_then(|it| it.shortfall.as_ref()) else {
        return String::new();
    };
    let details = match results.breaking_case() {
        Some(CaseResult { outcome, .. })
            if outcome.verdict == Verdict::JudgeError
                && !judge_errors.insert(outcome.message.clone()) =>
        {
            String::new()
        }
        Some(result) if result.has_failed() => {
            format!("{}\n\n{}", terminal::headline(results, result), failure::details(result))
        }
        Some(_) => String::new(),
        None => terminal::failures(results, None, 1),
    };
    format!("{}: {}\n\n{details}", results.name, one_line(shortfall.as_bytes()))
}

/// A row for each case, and a numbered column for each solution that ran.
pub fn by_case(programs: &[ProgramResults], cases: &[Arc<TestCase>]) -> String {
    let mut legend = Vec::new();
    let mut rows = vec![vec![styled(QUIET, "case")]];
    rows.extend(cases.iter().map(|case| vec![one_line(case.name.as_bytes())]));
    for (number, program) in (1..).zip(programs.iter().filter(|it| !it.cases.is_empty())) {
        let number = styled(QUIET, &format!("{number}"));
        legend.push(vec![number.clone(), program.name.clone()]);
        rows[0].push(number);
        let verdicts: HashMap<_, _> = program
            .cases
            .iter()
            .map(|result| (&result.case.name, result.outcome.verdict))
            .collect();
        for (row, case) in rows[1..].iter_mut().zip(cases) {
            row.push(
                verdicts.get(&case.name).map_or_else(|| styled(QUIET, "-"), |&it| verdict(it)),
            );
        }
    }
    format!("{}\n{}\n", table::render(&legend, &[0]), table::render(&rows, &[]))
}
