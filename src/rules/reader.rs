//! Reading a case file word by word, however an editor or a shell has saved it.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::Fault;
use crate::model::text::quoted;

/// The text of `file` with `\n` line ends, whether it is UTF-8 or UTF-16.
pub fn decode(file: &[u8]) -> String {
    // A case starts with an ASCII character, so a zero byte gives away UTF-16 without a mark.
    let text = match file {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => from_utf16(file, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => from_utf16(file, u16::from_be_bytes),
        _ => String::from_utf8_lossy(file).into_owned(),
    };
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

fn from_utf16(file: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    // An odd last byte is a newline appended by a tool that knows nothing of UTF-16.
    let (pairs, odd) = file.as_chunks();
    let units = pairs.iter().map(|&pair| unit(pair)).chain(odd.iter().map(|&byte| byte.into()));
    String::from_utf16_lossy(&units.collect::<Vec<_>>())
}

pub struct Reader<'a> {
    words: VecDeque<(usize, &'a str)>,
    /// The line of the word taken last.
    line: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = (1..)
            .zip(text.lines())
            .flat_map(|(number, line)| line.split_whitespace().map(move |word| (number, word)));
        Self { words: words.collect(), line: 1 }
    }

    pub fn line(&self) -> usize {
        self.line
    }

    /// A fault on the line of the word taken last.
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { line: self.line, message: message.into() }
    }

    pub fn unexpected(&self, expected: &str, found: &str) -> Fault {
        self.fault(format!("expected {expected}, found {}", quoted(found.as_bytes())))
    }

    pub fn word(&mut self, expected: &str) -> Result<&'a str, Fault> {
        self.take()
            .ok_or_else(|| self.fault(format!("expected {expected}, found the end of the file")))
    }

    /// The next word, unless it is on a later line.
    pub fn word_on_line(&mut self) -> Option<&'a str> {
        self.line_goes_on().then(|| self.take())?
    }

    pub fn number(&mut self, name: &str, range: RangeInclusive<usize>) -> Result<usize, Fault> {
        let word = self.word(name)?;
        word.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            self.unexpected(&format!("{name}, from {} to {}", range.start(), range.end()), word)
        })
    }

    /// Like `number`, but a short line is blamed rather than filled from the next one.
    pub fn number_on_line(
        &mut self,
        name: &str,
        range: RangeInclusive<usize>,
    ) -> Result<usize, Fault> {
        if !self.line_goes_on() {
            return Err(self.fault(format!("expected {name}, found the end of the line")));
        }
        self.number(name, range)
    }

    pub fn end(mut self) -> Result<(), Fault> {
        self.take().map_or(Ok(()), |word| Err(self.unexpected("the end of the file", word)))
    }

    fn line_goes_on(&self) -> bool {
        self.words.front().is_some_and(|&(line, _)| line == self.line)
    }

    fn take(&mut self) -> Option<&'a str> {
        let (line, word) = self.words.pop_front()?;
        self.line = line;
        Some(word)
    }
}
