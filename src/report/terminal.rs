//! Results as a person reads them.

use std::collections::BTreeMap;

use super::console::{BAD, DOUBTFUL, GOOD, QUIET, styled, verdict};
use super::rerun::Rerun;
use super::{failure, scores, table};
use crate::judge::Counterexample;
use crate::judge::{CaseResult, Margin, ProgramResults};
use crate::model::text::{clipped, counted, grouped, one_line};
use crate::model::{Outcome, Steps, Verdict};
use crate::stress::fuzz::FuzzResults;

const COMPILER_LINES: usize = 40;
const LISTED_FAILURES: usize = 10;
const LISTED_CHARACTERS: usize = 70;

/// The failures of one program: the first `in_full`, then a line each for a few more.
pub fn failures(results: &ProgramResults, rerun: Option<&Rerun>, in_full: usize) -> String {
    if let Some(message) = &results.compile_error {
        return compile_error(&results.name, message) + "\n";
    }
    let mut text = String::new();
    let mut failures = results.failures();
    if let Some(counterexample) = &results.counterexample
        && let Some(first) = failures.next()
    {
        text += &found(&headline(results, first), counterexample, rerun);
        text += "\n";
    }
    let shown = usize::from(results.counterexample.is_some());
    for result in failures.by_ref().take(in_full - shown) {
        text += &format!("{}\n\n{}", headline(results, result), failure::details(result));
        if let Some(rerun) = rerun {
            text += &format!("{}  {}\n\n", styled(QUIET, "rerun"), rerun.of_case(&result.case));
        }
    }
    if in_full > 1 && results.failures().count() > in_full {
        let rows: Vec<_> = failures.by_ref().take(LISTED_FAILURES).map(case_row).collect();
        text += &table::render(&rows, &[2, 3]);
        let rest = failures.count() as u64;
        let more =
            if rest > 0 { format!("… {}; ", counted(rest, "more failure")) } else { "".into() };
        text += &styled(QUIET, &format!("{more}--verbose shows every failure in full"));
        text += "\n\n";
    }
    text
}

/// A line for each case, and then the stderr of those that passed.
pub fn every_case(results: &ProgramResults) -> String {
    let rows: Vec<_> = results.cases.iter().map(case_row).collect();
    let passed = results.cases.iter().filter(|result| !result.has_failed());
    let stderr: String = passed.map(failure::stderr_of_success).collect();
    format!("{}\n{}\n{stderr}", results.name, table::render(&rows, &[2, 3]))
}

/// One line for a single program, and a table for several.
pub fn summary(programs: &[ProgramResults]) -> String {
    if let [only] = programs
        && only.expectation.is_none()
    {
        return scores::groups(only) + &sentence(only);
    }
    let has = |test: fn(&ProgramResults) -> bool, title| {
        if programs.iter().any(test) { title } else { "" }
    };
    let titles = [
        "program",
        "verdict",
        has(|program| program.score.is_some(), "score"),
        has(|program| program.expectation.is_some(), "expected"),
        "passed",
        "time",
        has(|program| program.expectation.is_some(), "margin"),
        "memory",
        has(|program| program.steps().is_some(), "steps / bound"),
        has(|program| program.toolchain.is_some(), "toolchain"),
        has(
            |program| program.failures().next().is_some() || program.not_run.is_some(),
            "first failure",
        ),
    ];
    let title = |title: &str| if title.is_empty() { String::new() } else { styled(QUIET, title) };
    let rows = [titles.map(title).to_vec()].into_iter().chain(programs.iter().map(program_row));
    scores::by_group(programs) + &table::render(&rows.collect::<Vec<_>>(), &[2, 4, 5, 6, 7, 8])
}

pub fn fuzz(results: &FuzzResults, rerun: &Rerun) -> String {
    let FuzzResults { seed, shard, cases, elapsed, .. } = results;
    let program = &results.program;
    if let Some(message) = &program.compile_error {
        return compile_error(&program.name, message);
    }
    let Some(verdict) = results.verdict().map(verdict) else {
        return format!("{} before any case had run\n", styled(DOUBTFUL, "interrupted"));
    };
    let mut run = match &results.exhaustive {
        Some(all) => format!("every {} up to {}", all.noun, all.largest),
        None => format!("seed {seed}"),
    };
    let part = format!("shard {}/{}", shard.number, shard.count);
    if shard.count > 1 {
        run += &format!(", {part}");
    }
    let seconds = elapsed.as_secs_f64();
    let distinct = match results.is_repetitive() && results.verdict() == Some(Verdict::Accepted) {
        true => format!(", {} distinct", grouped(results.distinct_cases)),
        false => String::new(),
    };
    let after = format!("{verdict} after {}{distinct} ({run})", counted(*cases, "case"));
    match (&program.counterexample, &results.exhaustive) {
        (Some(counterexample), _) if results.was_saved_before => found(
            &format!("{verdict} on a case that was saved earlier"),
            counterexample,
            Some(rerun),
        ),
        (Some(counterexample), _) => found(&after, counterexample, Some(rerun)),
        (None, Some(all)) if results.is_proof() => {
            let part = if shard.count > 1 { format!(" in {part}") } else { String::new() };
            let every = counted(*cases, all.noun);
            format!(
                "{verdict}: correct on all {every} up to {}{part} ({seconds:.1} s)\n",
                all.largest
            )
        }
        (None, _) if program.was_interrupted => format!("{after}, until interrupted\n"),
        (None, Some(all)) => format!("{after}; the budget ended short of {}\n", grouped(all.count)),
        (None, None) => format!("{after} in {seconds:.1} s\n"),
    }
}

fn found(headline: &str, counterexample: &Counterexample, rerun: Option<&Rerun>) -> String {
    let mut text = headline.to_owned();
    if let Some((_, size)) = &counterexample.shrunk_from {
        text += &format!(", shrunk from {size}");
    }
    if counterexample.is_unvalidated {
        text += &format!(", {}: it may break the constraints", styled(DOUBTFUL, "unvalidated"));
    }
    if counterexample.is_unfinished {
        text += &format!(
            ", {}: shrinking ran out of time (see --shrink-time) or was interrupted",
            styled(DOUBTFUL, "unfinished")
        );
    }
    if counterexample.is_flaky {
        text += &format!(
            ", {}: it does not fail every time, so this is the original",
            styled(DOUBTFUL, "flaky")
        );
    }
    text += &format!("\n\n{}", failure::details(&counterexample.result));
    text.extend(counterexample.inference.as_ref().map(super::inference::details));
    if let Some(path) = &counterexample.saved_as {
        let name = one_line(path.as_os_str().as_encoded_bytes());
        text += &format!("{}  {name}\n", styled(QUIET, "saved"));
        text.extend(counterexample.inference.as_ref().and_then(super::inference::saved_line));
        if let Some(original) = counterexample.original_saved_as.as_ref() {
            let name = one_line(original.as_os_str().as_encoded_bytes());
            text += &format!("       {name}  {}\n", styled(QUIET, "before shrinking"));
        }
        if let Some(rerun) = rerun {
            text += &format!("{}  {}\n", styled(QUIET, "rerun"), rerun.of_file(path));
            if counterexample.result.outcome.transcript.is_some() {
                text += &format!("{}  {}\n", styled(QUIET, "watch"), rerun.replay(path));
            }
        }
    }
    text
}

pub fn compile_error(program: &str, message: &str) -> String {
    let message = failure::indented(message, COMPILER_LINES);
    format!("{} {program} does not compile\n\n{message}", verdict(Verdict::CompileError))
}

pub(super) fn headline(results: &ProgramResults, result: &CaseResult) -> String {
    let case = one_line(result.case.name.as_bytes());
    format!("{} {} on {case}", verdict(result.outcome.verdict), results.name)
}

fn sentence(results: &ProgramResults) -> String {
    let mut text = format!("{} {}", standing(results), results.name);
    if results.compile_error.is_some() {
        return text + "\n";
    }
    let (all, failed) = (results.cases.len() as u64, results.failures().count() as u64);
    text += ": ";
    if results.score.is_some() {
        text += &format!("score {}, ", scores::out_of(results.score, results.full_score));
    }
    text += &format!("passed {} of {}", grouped(all - failed), counted(all, "case"));
    let mut tally = BTreeMap::new();
    results.failures().for_each(|result| *tally.entry(result.outcome.verdict).or_insert(0) += 1);
    if tally.len() > 1 {
        let counts = tally.iter().map(|(verdict, count)| format!("{count} {verdict}"));
        text += &format!(" ({})", counts.collect::<Vec<_>>().join(", "));
    }
    text += &format!(
        ", in at most {} and {}{}\n",
        seconds(results.max_cpu()),
        mebibytes(results.peak_memory_kib()),
        results
            .toolchain
            .as_ref()
            .map(|toolchain| format!(", with {toolchain}"))
            .unwrap_or_default()
    );
    if let Some(steps) = results.steps().filter(|steps| steps.bound > 0) {
        let (taken, bound) = (counted(steps.taken, "step"), grouped(steps.bound));
        text += &format!("{taken}, {} the lower bound of {bound}\n", ratio(steps));
    }
    let passed = results.cases.iter().filter(|result| !result.has_failed());
    if let Some(longest) = passed.rev().max_by_key(|result| result.outcome.exchanges)
        && let Some(game) = accepted_game(&longest.outcome)
    {
        text += &format!(
            "the longest accepted game, {}: {game}\n",
            one_line(longest.case.name.as_bytes())
        );
    }
    text
}

fn standing(results: &ProgramResults) -> String {
    match results.not_run {
        Some(_) => styled(DOUBTFUL, "not run"),
        None => results.verdict().map_or_else(|| styled(DOUBTFUL, "interrupted"), verdict),
    }
}

fn program_row(results: &ProgramResults) -> Vec<String> {
    let expected = results.expectation.as_ref().map(|expectation| match &expectation.broken_rule {
        None => format!("{} {}", styled(GOOD, "ok"), one_line(expectation.expected.as_bytes())),
        Some(rule) => format!("{} {}", styled(BAD, "NOT"), one_line(rule.as_bytes())),
    });
    // A failure that is permitted says less than the one that is not.
    let breaking = results.breaking_case();
    let mut row = vec![
        results.name.clone(),
        breaking.map_or_else(|| standing(results), |result| verdict(result.outcome.verdict)),
        scores::out_of(results.score, results.full_score),
        expected.unwrap_or_default(),
    ];
    if !results.cases.is_empty() {
        let passed = results.cases.len() - results.failures().count();
        let steps = |steps: Steps| format!("{} / {}", grouped(steps.taken), grouped(steps.bound));
        let margin = results.expectation.as_ref().and_then(|expectation| expectation.margin);
        let first = breaking
            .or(results.failures().next())
            .map(|result| one_line(result.case.name.as_bytes()));
        row.extend([
            format!("{passed}/{}", results.cases.len()),
            seconds(results.max_cpu()),
            margin.map(margin_text).unwrap_or_default(),
            mebibytes(results.peak_memory_kib()),
            results.steps().map(steps).unwrap_or_default(),
            results.toolchain.clone().unwrap_or_default(),
            first.unwrap_or_default(),
        ]);
    } else if let Some(reason) = &results.not_run {
        row.extend(std::iter::repeat_n(String::new(), 6));
        row.push(clipped(&one_line(reason.as_bytes()), LISTED_CHARACTERS));
    }
    row
}

fn margin_text(margin: Margin) -> String {
    match margin.factor() {
        0.9..1.0 if margin.is_cut_off => "over".to_owned(),
        factor @ ..1.0 => {
            format!("{}{:.1}× over", if margin.is_cut_off { ">" } else { "" }, 1.0 / factor)
        }
        _ if margin.is_cut_off => String::new(),
        factor @ ..10.0 => format!("{factor:.1}× under"),
        factor @ ..100.0 => format!("{factor:.0}× under"),
        _ => ">100× under".to_owned(),
    }
}

fn case_row(result: &CaseResult) -> Vec<String> {
    let outcome = &result.outcome;
    let cause = one_line(outcome.message.lines().next().unwrap_or_default().as_bytes());
    let steps =
        |steps: Steps| format!("{}, bound {}", counted(steps.taken, "step"), grouped(steps.bound));
    let steps = outcome.steps.filter(|_| cause.is_empty()).map(steps);
    vec![
        verdict(outcome.verdict),
        one_line(result.case.name.as_bytes()),
        seconds(outcome.usage.cpu),
        mebibytes(outcome.usage.memory_kib),
        outcome
            .score
            .map(|score| format!("score {}", scores::out_of(Some(score), None)))
            .unwrap_or_default(),
        steps
            .or_else(|| accepted_game(outcome))
            .unwrap_or_else(|| clipped(&cause, LISTED_CHARACTERS)),
    ]
}

/// The number of exchanges, and the interactor's last line.
fn accepted_game(outcome: &Outcome) -> Option<String> {
    let exchanges =
        counted(outcome.exchanges.filter(|_| outcome.verdict.is_accepted())?, "exchange");
    Some(match outcome.judge_message.trim_end().lines().last() {
        Some(line) => {
            format!("{exchanges}, {}", clipped(&one_line(line.as_bytes()), LISTED_CHARACTERS))
        }
        None => exchanges,
    })
}

fn ratio(steps: Steps) -> String {
    format!("{:.2}×", steps.taken as f64 / steps.bound as f64)
}

pub fn seconds(time: std::time::Duration) -> String {
    format!("{:.2} s", time.as_secs_f64())
}

pub fn mebibytes(kibibytes: u64) -> String {
    format!("{:.1} MiB", kibibytes as f64 / 1024.0)
}
