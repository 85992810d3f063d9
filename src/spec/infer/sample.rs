//! A sample, split into lines and tokens.

pub struct Sample<'a> {
    pub lines: Vec<Line<'a>>,
    /// The number of lines, less the blank ones at the end.
    pub end: usize,
}

#[derive(Default)]
pub struct Line<'a> {
    pub tokens: Vec<&'a str>,
    /// How many lines from this one on have its shape, so that a table is matched in one step.
    pub run: usize,
}

pub static BLANK_LINE: Line<'static> = Line { tokens: Vec::new(), run: 0 };

impl<'a> Sample<'a> {
    /// `None` unless the bytes are printable ASCII and white space.
    pub fn split(bytes: &'a [u8]) -> Option<Self> {
        if !bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()) {
            return None;
        }
        let split = |line: &'a str| Line {
            tokens: line.split_whitespace().map(without_minus_zero).collect(),
            run: 1,
        };
        Some(Self::from_lines(str::from_utf8(bytes).ok()?.lines().map(split).collect()))
    }

    fn from_lines(mut lines: Vec<Line<'a>>) -> Self {
        let mut run = 0;
        for index in (0..lines.len()).rev() {
            let continues =
                lines.get(index + 1).is_some_and(|next| next.has_shape_of(&lines[index]));
            run = if continues { run + 1 } else { 1 };
            lines[index].run = run;
        }
        let end = lines.iter().rposition(|line| !line.tokens.is_empty()).map_or(0, |last| last + 1);
        Self { lines, end }
    }

    /// Past the end every line is blank.
    pub fn line(&self, index: usize) -> &Line<'a> {
        self.lines.get(index).unwrap_or(&BLANK_LINE)
    }

    pub fn last_line(&self) -> &[&'a str] {
        &self.line(self.end.saturating_sub(1)).tokens
    }

    pub fn without_last_line(&self) -> Self {
        let copy = |line: &Line<'a>| Line { tokens: line.tokens.clone(), run: 1 };
        Self::from_lines(self.lines[..self.end.saturating_sub(1)].iter().map(copy).collect())
    }
}

impl Line<'_> {
    /// As many tokens, with numbers at the same indices.
    pub fn has_shape_of(&self, other: &Line) -> bool {
        self.tokens.len() == other.tokens.len()
            && self.tokens.iter().zip(&other.tokens).all(|(a, b)| is_number(a) == is_number(b))
    }
}

/// `printf` rounds a small negative number to `-0.00`, which no spec accepts.
fn without_minus_zero(token: &str) -> &str {
    let is_zero =
        token.strip_prefix("-0.").is_some_and(|rest| rest.bytes().all(|digit| digit == b'0'));
    if is_zero { &token[1..] } else { token }
}

/// Digits, perhaps with a sign and a fraction.
pub fn is_number(token: &str) -> bool {
    let digits = token.strip_prefix('-').unwrap_or(token);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    is_digits(whole) && is_digits(fraction)
}

pub fn is_digits(token: &str) -> bool {
    !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_digit())
}

/// An integer in its usual spelling. The limit on digits keeps sums and differences within `i128`.
pub fn integer(token: &str) -> Option<i128> {
    const MAX_DIGITS: usize = 20;
    let digits = token.strip_prefix('-').unwrap_or(token);
    let is_usual = token == "0" || (is_digits(digits) && !digits.starts_with('0'));
    (is_usual && digits.len() <= MAX_DIGITS).then(|| token.parse().ok())?
}

/// The token's value as a length or a number of repetitions.
pub fn count(token: &str) -> Option<usize> {
    integer(token)?.try_into().ok()
}
