//! Turning bytes from outside into text that is safe to show, and numbers into words.

use std::fmt::Write;

const QUOTED_CHARACTERS: usize = 60;
const MESSAGE_LINES: usize = 12;
const MESSAGE_LINE_CHARACTERS: usize = 500;

/// Shows control characters and invalid UTF-8 as escapes. Newlines and tabs stay.
pub fn printable(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' | '\t' => text.push(character),
                '\r' => text.push_str("\\r"),
                _ if character.is_ascii_control() => push_byte(&mut text, character as u8),
                _ if is_invisible(character) => text.extend(character.escape_unicode()),
                _ => text.push(character),
            }
        }
        chunk.invalid().iter().for_each(|&byte| push_byte(&mut text, byte));
    }
    text
}

/// Like `printable`, but never more than one line.
pub fn one_line(bytes: &[u8]) -> String {
    printable(bytes).replace('\n', "\\n").replace('\t', "\\t")
}

/// The start of `bytes` on one line, in double quotes.
pub fn quoted(bytes: &[u8]) -> String {
    let start = &bytes[..bytes.len().min(4 * QUOTED_CHARACTERS + 1)];
    format!("\"{}\"", clipped(&one_line(start), QUOTED_CHARACTERS))
}

/// At most `max` characters of `text`, with an ellipsis where more follow.
pub fn clipped(text: &str, max: usize) -> String {
    match text.char_indices().nth(max) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The end of a message, where a program that prints as it goes has its conclusion.
pub fn last_lines(message: &[u8]) -> String {
    let text = printable(message.trim_ascii()).replace("\\r\n", "\n");
    let lines: Vec<&str> = text.lines().collect();
    let start = lines.len().saturating_sub(MESSAGE_LINES);
    let shown = lines[start..].iter().map(|line| clipped(line, MESSAGE_LINE_CHARACTERS));
    (start > 0).then(|| "…".to_owned()).into_iter().chain(shown).collect::<Vec<_>>().join("\n")
}

/// `4036` as `4,036`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 case`, `4,036 cases`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Says that `name` is no known `noun`, and offers the nearest of `known`, or else all of them.
pub fn unknown_name(noun: &str, name: &str, known: &[&str]) -> String {
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), other);
    let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let advice = match nearest.filter(|nearest| likeness(nearest) > 0.75) {
        Some(nearest) => format!("did you mean {nearest}?"),
        None => format!("choose from {}", known.join(", ")),
    };
    format!("there is no {noun} named {}; {advice}", quoted(name.as_bytes()))
}

fn push_byte(text: &mut String, byte: u8) {
    let _ = write!(text, "\\x{byte:02x}");
}

/// Controls, and the marks that hide or reorder the text around them.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_and_invalid_bytes_are_shown_not_obeyed() {
        assert_eq!(printable(b"\x1b[2J\xff\r\n\xc2\x9b"), "\\x1b[2J\\xff\\r\n\\u{9b}");
    }

    #[test]
    fn a_long_quotation_is_cut() {
        assert_eq!(quoted(&[b'x'; 1000]), format!("\"{}…\"", "x".repeat(60)));
    }

    #[test]
    fn a_near_name_is_offered() {
        let known = ["bluff", "froggie"];
        assert!(unknown_name("problem", "frogie", &known).ends_with("did you mean froggie?"));
        assert!(unknown_name("problem", "xyz", &known).ends_with("choose from bluff, froggie"));
    }
}
