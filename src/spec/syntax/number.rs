//! Numbers as statements write them: `200000`, `200 000`, `100,000`, `2e5`, `0.5`.

use super::Number;
use crate::spec::limits::MAX_DECIMALS;

/// Where a separator before three digits continues a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    /// In a line of the layout, where `1 100` is two tokens.
    Never,
    /// Among arguments or members, where `1,100` is two numbers.
    NotByComma,
    Always,
}

const SEPARATORS: [&str; 8] = [" ", "\u{a0}", "\u{2009}", "\u{202f}", "\\,", "\\ ", "{,}", ","];

/// The number that `text` starts with, unless it is out of range, and its length in bytes.
pub fn scan(text: &str, grouping: Grouping) -> (Option<Number>, usize) {
    let mut digits = leading_digits(text).to_owned();
    let mut rest = &text[digits.len()..];
    if digits.len() <= 3 && grouping != Grouping::Never {
        while let Some(group) = next_group(rest, grouping) {
            digits.push_str(&group[..3]);
            rest = &group[3..];
        }
    }

    let mut exponent = 0i64;
    if let Some(fraction) = rest.strip_prefix('.').map(leading_digits).filter(|f| !f.is_empty()) {
        digits.push_str(fraction);
        exponent -= fraction.len() as i64;
        rest = &rest[1 + fraction.len()..];
    }
    if let Some(signed) = rest.strip_prefix(['e', 'E']) {
        let sign = usize::from(signed.starts_with(['+', '-']));
        let end = sign + leading_digits(&signed[sign..]).len();
        if end > sign {
            exponent += i64::from(signed[..end].parse().unwrap_or(i32::MAX));
            rest = &signed[end..];
        }
    }
    (digits.parse().ok().and_then(|digits| scaled(digits, exponent)), text.len() - rest.len())
}

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

/// The text after a thousands separator, if `text` starts with one.
fn next_group(text: &str, grouping: Grouping) -> Option<&str> {
    let group = SEPARATORS.iter().find_map(|separator| text.strip_prefix(separator))?;
    let is_list = grouping == Grouping::NotByComma && text.starts_with(',');
    (leading_digits(group).len() == 3 && (!is_list || group.starts_with('0'))).then_some(group)
}

fn scaled(mut digits: i128, mut exponent: i64) -> Option<Number> {
    while exponent < 0 && digits % 10 == 0 && digits != 0 {
        digits /= 10;
        exponent += 1;
    }
    let power = u32::try_from(exponent.abs()).ok()?;
    if digits == 0 {
        Some(Number { digits, scale: 0 })
    } else if exponent < 0 {
        (power <= MAX_DECIMALS).then_some(Number { digits, scale: power })
    } else {
        Some(Number { digits: digits.checked_mul(10i128.checked_pow(power)?)?, scale: 0 })
    }
}
