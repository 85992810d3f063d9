//! The one token comparer, which is the package format's default output validator.

mod scanner;

use std::io;

use anyhow::{Context, Result, bail, ensure};

use self::scanner::{PIECE_BYTES, Scanner, excerpt};
use super::case::TestCase;
use super::explain;
use crate::build::Program;
use crate::files::Content;
use crate::model::text::{one_line, quoted, unknown_name};
use crate::model::{Difference, Mistake, Outcome, Verdict};
use crate::run::Worker;

const FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];
/// Of two long tokens that start alike, so much is shown before they part.
const SHARED_BYTES: usize = 20;
/// Numbers this close probably differ only by rounding or by the digits printed.
const NEAR_MISS: f64 = 1e-4;

#[derive(Default)]
pub struct Comparison {
    is_case_sensitive: bool,
    is_space_sensitive: bool,
    absolute: Option<f64>,
    relative: Option<f64>,
}

impl Comparison {
    pub fn with_flags(flags: &[String]) -> Result<Self> {
        let mut comparison = Self::default();
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let Self { is_case_sensitive, is_space_sensitive, absolute, relative } =
                &mut comparison;
            let mut set = |tolerances: &mut [&mut Option<f64>]| {
                let value = flags.next().and_then(|value| number(value.as_bytes()));
                let value = value.filter(|&value| value >= 0.0);
                let value =
                    value.with_context(|| format!("{flag} needs a number, such as 1e-6"))?;
                tolerances.iter_mut().for_each(|tolerance| **tolerance = Some(value));
                anyhow::Ok(())
            };
            match flag.as_str() {
                "case_sensitive" => *is_case_sensitive = true,
                "space_change_sensitive" => *is_space_sensitive = true,
                "float_tolerance" => set(&mut [absolute, relative])?,
                "float_absolute_tolerance" => set(&mut [absolute])?,
                "float_relative_tolerance" => set(&mut [relative])?,
                _ => bail!(unknown_name("flag of the default output validator", flag, &FLAGS)),
            }
        }
        Ok(comparison)
    }

    /// The format forbids a second tolerance from 2025-09 on. Before, the later one wins.
    pub fn check_single_tolerances(flags: &[String]) -> Result<()> {
        for name in ["float_absolute_tolerance", "float_relative_tolerance"] {
            let count =
                flags.iter().filter(|&flag| flag == name || flag == "float_tolerance").count();
            ensure!(count <= 1, "a tolerance is given twice in `{}`", flags.join(" "));
        }
        Ok(())
    }

    /// For showing where an output differs when a checker has ruled, whose tolerance is unknown.
    pub fn lenient() -> Self {
        Self { absolute: Some(1e-9), relative: Some(1e-9), ..Self::default() }
    }

    /// Runs a batch program, and compares what it prints with the case's answer, if it has one.
    pub fn judge(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &TestCase,
    ) -> Result<Outcome> {
        let run = case.options.run(worker, program, &case.input)?;
        let difference = match case.answer.as_ref().filter(|_| run.result.fault().is_none()) {
            Some(answer) => self.difference(answer, &run.output)?,
            None => None,
        };
        let mistake = difference.as_ref().map(|difference| difference.mistake.clone());
        let file_hint = explain::file_hint(&run, &case.options.file_io);
        let outcome =
            explain::with_hint(run.result.outcome(mistake.map_or(Ok(()), Err)), file_hint);
        let difference = difference.filter(|_| outcome.verdict == Verdict::WrongAnswer);
        Ok(Outcome { output: run.output.head(Outcome::OUTPUT_BYTES)?, difference, ..outcome })
    }

    pub fn difference(&self, answer: &Content, output: &Content) -> io::Result<Option<Difference>> {
        let mut scanners = [Scanner::new(answer)?, Scanner::new(output)?];
        let Some(mismatch) = self.first_mismatch(&mut scanners)? else { return Ok(None) };
        let Mismatch { kind, cause, skipped, is_near_miss } = mismatch;
        let [expected, got] = scanners.map(|scanner| scanner.piece_range(skipped));
        let (expected, got) = (excerpt(answer, expected)?, excerpt(output, got)?);
        let message = match expected.is_one_line() && got.is_one_line() {
            true => cause,
            false if kind == "incomplete" => format!("line {}: {cause}", expected.line),
            false => format!("line {}: {cause}", got.line),
        };
        Ok(Some(Difference { mistake: Mistake { kind, message }, expected, got, is_near_miss }))
    }

    /// Leaves the scanners at the pieces that differ.
    fn first_mismatch(
        &self,
        [expected, got]: &mut [Scanner<'_>; 2],
    ) -> io::Result<Option<Mismatch>> {
        let (mut is_space, mut is_start) = (true, true);
        loop {
            if is_space && !self.is_space_sensitive {
                expected.skip_spaces()?;
                got.skip_spaces()?;
                is_space = false;
            }
            let (wanted, found) = (expected.take(is_space)?, got.take(is_space)?);
            let mismatch = match (wanted, found) {
                ([], []) if is_start && !is_space => return Ok(None),
                _ if wanted == found => None,
                _ if is_space => Mismatch::of(
                    "space",
                    format!("expected the whitespace {}, got {}", quoted(wanted), quoted(found)),
                ),
                (_, []) if is_start => {
                    Mismatch::of("incomplete", format!("expected {}, got nothing", show(wanted)))
                }
                ([], _) if is_start => Mismatch::of(
                    "extra",
                    format!("the right answer is followed by {}", show(found)),
                ),
                _ => self.mismatch(wanted, found, is_start),
            };
            if mismatch.is_some() {
                return Ok(mismatch);
            }
            is_start = wanted.len() < PIECE_BYTES;
            is_space ^= is_start;
        }
    }

    /// `is_start` is false for the later pieces of a very long token.
    fn mismatch(&self, wanted: &[u8], found: &[u8], is_start: bool) -> Option<Mismatch> {
        let is_whole = is_start && wanted.len().max(found.len()) < PIECE_BYTES;
        let exact = number(wanted).filter(|_| is_whole);
        let error = exact.zip(number(found)).map(|(exact, found)| (found - exact).abs());
        if let Some(exact) = exact.filter(|_| self.absolute.is_some() || self.relative.is_some()) {
            let Some(error) = error else {
                return Mismatch::of(
                    "answer",
                    format!("expected the number {}, got {}", show(wanted), show(found)),
                );
            };
            if self.absolute.is_some_and(|max| error <= max)
                || self.relative.is_some_and(|max| error <= max * exact.abs())
            {
                return None;
            }
            return Mismatch::of(
                "answer",
                format!(
                    "expected {}, got {}, which is off by {error:.2e}",
                    show(wanted),
                    show(found)
                ),
            );
        }
        let is_same = |a: &[u8], b: &[u8]| {
            if self.is_case_sensitive { a == b } else { a.eq_ignore_ascii_case(b) }
        };
        if is_same(wanted, found) {
            return None;
        }
        let shared =
            wanted.chunks(1).zip(found.chunks(1)).take_while(|(a, b)| is_same(a, b)).count();
        let is_long = !is_start || shared > 2 * SHARED_BYTES;
        let (start, cut) =
            if is_long { (shared.saturating_sub(SHARED_BYTES), "…") } else { (0, "") };
        let cause =
            format!("expected {cut}{}, got {cut}{}", show(&wanted[start..]), show(&found[start..]));
        let has_fraction =
            [wanted, found].iter().any(|token| token.iter().any(|byte| b".eE".contains(byte)));
        let is_near = exact
            .zip(error)
            .is_some_and(|(exact, error)| error <= NEAR_MISS * exact.abs().max(1.0));
        Some(Mismatch {
            kind: "answer",
            cause,
            skipped: if is_long { shared } else { 0 },
            is_near_miss: has_fraction && is_near,
        })
    }
}

struct Mismatch {
    kind: &'static str,
    cause: String,
    /// How many bytes two long pieces have in common.
    skipped: usize,
    is_near_miss: bool,
}

impl Mismatch {
    fn of(kind: &'static str, cause: String) -> Option<Self> {
        Some(Self { kind, cause, skipped: 0, is_near_miss: false })
    }
}

/// Rust's grammar is the format's, once the infinities and NaN are left out.
fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn show(token: &[u8]) -> String {
    let is_plain = token.len() <= 40 && token.iter().all(u8::is_ascii_graphic);
    if is_plain { one_line(token) } else { quoted(token) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(flags: &str, answer: &str, output: &str) -> &'static str {
        let flags: Vec<String> = flags.split_whitespace().map(Into::into).collect();
        let [answer, output] = [answer, output].map(|text| Content::Bytes(text.into()));
        let difference = Comparison::with_flags(&flags).unwrap().difference(&answer, &output);
        difference.unwrap().map_or("same", |difference| difference.mistake.kind)
    }

    #[test]
    fn case_and_whitespace_count_only_when_asked_to() {
        assert_eq!(kind("", "Yes 1\n", " yES\r\n\x0b1"), "same");
        assert_eq!(kind("case_sensitive", "Yes\n", "yes\n"), "answer");
        assert_eq!(kind("space_change_sensitive", "a b\n", "A B\n"), "same");
        assert_eq!(kind("space_change_sensitive", "a b\n", "a b"), "space");
        assert_eq!(kind("", "1 2", "1"), "incomplete");
        assert_eq!(kind("", "1", "1 2"), "extra");
    }

    #[test]
    fn either_tolerance_is_enough_and_neither_admits_a_non_number() {
        assert_eq!(kind("", "1.0", "1.00"), "answer");
        assert_eq!(kind("float_absolute_tolerance 0.5", "100", "1.005e2"), "same");
        assert_eq!(kind("float_absolute_tolerance 0.5", "100", "101"), "answer");
        assert_eq!(kind("float_relative_tolerance 0.1", "0", "0.01"), "answer");
        assert_eq!(kind("float_tolerance 0.1", "0 -100 x", "+.05 -109. X"), "same");
        for other in ["nan", "inf", "0x1", "1f", "1e999"] {
            assert_eq!(kind("float_tolerance 1e9", "1", other), "answer");
        }
    }

    #[test]
    fn tokens_and_blanks_longer_than_a_piece_are_compared_whole() {
        for length in [PIECE_BYTES - 1, PIECE_BYTES, PIECE_BYTES + 1, 40 * PIECE_BYTES] {
            let (long, blanks) = ("a".repeat(length), " ".repeat(length));
            assert_eq!(kind("", &format!("{long} b"), &format!("{blanks}{long}{blanks}B")), "same");
            assert_eq!(kind("", &format!("{long} b"), &format!("{long}b")), "answer");
            assert_eq!(kind("", &format!("{long}b"), &format!("{long}c")), "answer");
            assert_eq!(kind("", &format!("{long}b"), &long), "answer");
        }
    }
}
