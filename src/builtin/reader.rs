//! Reading a case file token by token, however an editor or a shell has saved it.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::ParseError;
use crate::model::text::quoted;

pub struct Reader<'a> {
    tokens: VecDeque<(usize, &'a str)>,
    /// The line of the token taken last.
    line: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = (1..)
            .zip(text.lines())
            .flat_map(|(number, line)| line.split_whitespace().map(move |token| (number, token)));
        Self { tokens: tokens.collect(), line: 1 }
    }

    pub fn line(&self) -> usize {
        self.line
    }

    /// An error on the line of the token taken last.
    pub fn error(&self, message: impl Into<String>) -> ParseError {
        ParseError { line: self.line, message: message.into() }
    }

    pub fn unexpected(&self, expected: &str, found: &str) -> ParseError {
        self.error(format!("expected {expected}, found {}", quoted(found.as_bytes())))
    }

    pub fn token(&mut self, expected: &str) -> Result<&'a str, ParseError> {
        self.take()
            .ok_or_else(|| self.error(format!("expected {expected}, found the end of the file")))
    }

    /// The next token, unless it is on a later line.
    pub fn token_on_line(&mut self) -> Option<&'a str> {
        self.line_has_more().then(|| self.take())?
    }

    pub fn number(
        &mut self,
        name: &str,
        range: RangeInclusive<usize>,
    ) -> Result<usize, ParseError> {
        let token = self.token(name)?;
        token.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            self.unexpected(&format!("{name}, from {} to {}", range.start(), range.end()), token)
        })
    }

    /// Like `number`, but a short line is an error, and is not filled from the next one.
    pub fn number_on_line(
        &mut self,
        name: &str,
        range: RangeInclusive<usize>,
    ) -> Result<usize, ParseError> {
        if !self.line_has_more() {
            return Err(self.error(format!("expected {name}, found the end of the line")));
        }
        self.number(name, range)
    }

    pub fn end(mut self) -> Result<(), ParseError> {
        self.take().map_or(Ok(()), |token| Err(self.unexpected("the end of the file", token)))
    }

    fn line_has_more(&self) -> bool {
        self.tokens.front().is_some_and(|&(line, _)| line == self.line)
    }

    fn take(&mut self) -> Option<&'a str> {
        let (line, token) = self.tokens.pop_front()?;
        self.line = line;
        Some(token)
    }
}
