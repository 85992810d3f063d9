//! The package format's default output validator.

use anyhow::{Context, Result, bail, ensure};

use crate::model::Mistake;
use crate::model::text::{one_line, quoted, unknown_name};

const FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];
/// Of two long tokens that start alike, so much is shown before they part.
const SHARED_BYTES: usize = 20;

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
        for own in ["float_absolute_tolerance", "float_relative_tolerance"] {
            let count =
                flags.iter().filter(|&flag| flag == own || flag == "float_tolerance").count();
            ensure!(count <= 1, "a tolerance is given twice in `{}`", flags.join(" "));
        }
        Ok(())
    }

    pub fn check(&self, answer: &[u8], output: &[u8]) -> Result<(), Mistake> {
        self.difference(answer, output).map_or(Ok(()), |difference| Err(difference.mistake))
    }

    pub fn difference(&self, answer: &[u8], output: &[u8]) -> Option<Difference> {
        let (mut expected, mut got) = (Scanner::new(answer), Scanner::new(output));
        let (kind, cause) = loop {
            let spaces = (expected.take(true), got.take(true));
            if self.is_space_sensitive && spaces.0 != spaces.1 {
                let (wanted, found) = (quoted(spaces.0), quoted(spaces.1));
                break ("space", format!("expected the whitespace {wanted}, got {found}"));
            }
            match (expected.take(false), got.take(false)) {
                ([], []) => return None,
                (wanted, []) => {
                    break ("incomplete", format!("expected {}, got nothing", show(wanted)));
                }
                ([], extra) => {
                    break ("extra", format!("the right answer is followed by {}", show(extra)));
                }
                (wanted, found) => match self.mismatch(wanted, found) {
                    Some(cause) => break ("answer", cause),
                    None => continue,
                },
            }
        };
        let (answer_line, output_line) = (expected.line(), got.line());
        let is_one_line = |text: &[u8]| !text.trim_ascii_end().contains(&b'\n');
        let message = match is_one_line(answer) && is_one_line(output) {
            true => cause,
            false if kind == "incomplete" => format!("line {}: {cause}", answer_line + 1),
            false => format!("line {}: {cause}", output_line + 1),
        };
        Some(Difference { answer_line, output_line, mistake: Mistake { kind, message } })
    }

    fn mismatch(&self, wanted: &[u8], found: &[u8]) -> Option<String> {
        let has_tolerance = self.absolute.is_some() || self.relative.is_some();
        if has_tolerance && let Some(exact) = number(wanted) {
            let Some(error) = number(found).map(|own| (own - exact).abs()) else {
                return Some(format!("expected the number {}, got {}", show(wanted), show(found)));
            };
            let is_near = self.absolute.is_some_and(|most| error <= most)
                || self.relative.is_some_and(|most| error <= most * exact.abs());
            return (!is_near).then(|| {
                format!(
                    "expected {}, got {}, which is off by {error:.2e}",
                    show(wanted),
                    show(found)
                )
            });
        }
        let is_same = |a: &[u8], b: &[u8]| {
            if self.is_case_sensitive { a == b } else { a.eq_ignore_ascii_case(b) }
        };
        if is_same(wanted, found) {
            return None;
        }
        let shared =
            wanted.chunks(1).zip(found.chunks(1)).take_while(|(a, b)| is_same(a, b)).count();
        Some(match shared.checked_sub(SHARED_BYTES).filter(|&skip| skip > SHARED_BYTES) {
            Some(skip) => {
                format!("expected …{}, got …{}", show(&wanted[skip..]), show(&found[skip..]))
            }
            None => format!("expected {}, got {}", show(wanted), show(found)),
        })
    }
}

pub struct Difference {
    /// Counted from 0.
    pub answer_line: usize,
    pub output_line: usize,
    mistake: Mistake,
}

struct Scanner<'a> {
    text: &'a [u8],
    /// Where the piece taken last starts and ends.
    start: usize,
    end: usize,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self { text, start: 0, end: 0 }
    }

    fn take(&mut self, spaces: bool) -> &'a [u8] {
        let is_space = |byte: &u8| byte.is_ascii_whitespace() || *byte == b'\x0b';
        self.start = self.end;
        self.end +=
            self.text[self.end..].iter().take_while(|byte| is_space(byte) == spaces).count();
        &self.text[self.start..self.end]
    }

    fn line(&self) -> usize {
        self.text[..self.start].iter().filter(|&&byte| byte == b'\n').count()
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
        let checked =
            Comparison::with_flags(&flags).unwrap().check(answer.as_bytes(), output.as_bytes());
        checked.map_or_else(|mistake| mistake.kind, |()| "same")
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
}
