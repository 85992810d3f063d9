//! Reading a case file word by word, however an editor or a shell has saved it.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::Fault;
use crate::model::text::quoted;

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
