//! How far a `fuzz` run with a spec got, for a terminal and for JSON.

use serde_json::{Value, json};

use super::console::{QUIET, styled};
use crate::model::text::{counted, grouped};
use crate::spec::Extent;
use crate::stress::fuzz::FuzzResults;
use crate::stress::summary::SpecSummary;

/// The shape of an input this short is plain to see.
const MAX_PLAIN_BYTES: u64 = 100;

/// The lines that follow the result. Empty without a spec.
pub fn text(results: &FuzzResults) -> String {
    let Some(summary) = &results.spec else { return String::new() };
    let line = |label, text: String| format!("{}  {text}\n", styled(QUIET, label));
    if let Some(failure) = &results.program.counterexample {
        let is_long = failure.result.case.input.size().is_ok_and(|size| size > MAX_PLAIN_BYTES);
        let found = summary.failed_shape.iter().filter(|&shape| is_long && shape != "random");
        return found.map(|shape| line("found", format!("with {shape}"))).collect();
    }
    if results.cases == 0 {
        return String::new();
    }
    let passed = &summary.passed;
    let shape = passed.slowest_shape.as_ref().filter(|&shape| shape != "random");
    let shape = shape.map_or(String::new(), |shape| format!(" with {shape}"));
    let mut text =
        comparison(summary, results.cases).map_or(String::new(), |text| line("answers", text));
    text += &line("slowest", format!("{:.3} s{shape}", passed.slowest_cpu.as_secs_f64()));
    text + &line("memory ", format!("{:.1} MiB at most", passed.peak_memory_kib as f64 / 1024.0))
}

fn comparison(summary: &SpecSummary, cases: u64) -> Option<String> {
    let answered = summary.passed.answered_cases;
    let Some([by_size, by_magnitude]) = summary.furthest_answered else {
        return (answered > 0).then(|| "compared on every case".to_owned());
    };
    let describe = |extent: Extent| {
        let size = (summary.largest.size > 0).then(|| format!("size {}", grouped(extent.size)));
        let values = u64::try_from(extent.magnitude).map_or(extent.magnitude.to_string(), grouped);
        let values = (summary.largest.magnitude > 0).then(|| format!("values of {values}"));
        size.into_iter().chain(values).collect::<Vec<_>>().join(" with ")
    };
    // Random values seldom hit a bound, so nearly the same magnitude counts as the same.
    let extent = match describe(by_size) {
        extent if extent.is_empty() || answered == 0 => String::new(),
        extent if by_size.magnitude >= by_magnitude.magnitude / 2 => format!(", up to {extent}"),
        extent => format!(", up to {extent}, and up to {}", describe(by_magnitude)),
    };
    Some(match cases.saturating_sub(answered) {
        0 => format!("compared on every case{extent}"),
        others => format!(
            "compared on {}{extent}; {} past the reference's reach ran only for crashes and limits",
            counted(answered, "case"),
            grouped(others),
        ),
    })
}

/// Null without a spec.
pub fn json(results: &FuzzResults) -> Value {
    let Some(summary) = &results.spec else { return Value::Null };
    let furthest = summary.furthest_answered.map(|[by_size, by_magnitude]| {
        json!({"size": by_size.size, "magnitude": u64::try_from(by_magnitude.magnitude).unwrap_or(u64::MAX)})
    });
    json!({
        "compared_cases": summary.passed.answered_cases.min(results.cases),
        "compared_up_to": furthest,
        "slowest_cpu_s": summary.passed.slowest_cpu.as_secs_f64(),
        "slowest_shape": summary.passed.slowest_shape,
        "peak_memory_kib": summary.passed.peak_memory_kib,
        "failed_shape": summary.failed_shape,
    })
}
