//! The grammar of the layout.

use super::lexer::Token;
use super::parser::Parser;
use super::{Field, Item, Name};
use crate::spec::diagnostic::Fault;

const LINE_HINT: &str = "a line of the layout has names, lists such as `a[n]`, and tokens such as \
                         `2` or `\"add\"`; rules come after `where`";

impl Parser<'_> {
    /// Everything before `where`.
    pub fn layout(&mut self) -> Result<Vec<Item>, Fault> {
        let items = self.items()?;
        match self.peek() {
            Token::Keyword("where") | Token::End => Ok(items),
            _ => Err(self.expected("`where`", "this bracket closes no block")),
        }
    }

    fn items(&mut self) -> Result<Vec<Item>, Fault> {
        let mut items = Vec::new();
        loop {
            self.skip_breaks();
            self.operators = 0;
            items.push(match self.peek() {
                Token::End | Token::Keyword("where") | Token::Symbol('}') => break,
                Token::Keyword("repeat") => self.repeat()?,
                Token::Keyword("either") => self.either()?,
                _ => self.line()?,
            });
        }
        match items.is_empty() {
            true => Err(self.expected("a line of the layout", LINE_HINT)),
            false => Ok(items),
        }
    }

    fn block(&mut self) -> Result<Vec<Item>, Fault> {
        self.skip_breaks();
        if !self.eat_symbol('{') {
            return Err(self.expected("`{`", "a block is in braces: `repeat n { x y }`"));
        }
        let items = self.nested(Self::items)?;
        self.close('}')?;
        Ok(items)
    }

    fn repeat(&mut self) -> Result<Item, Fault> {
        self.at += 1;
        if *self.peek() == Token::Symbol('{') {
            let hint = "write `repeat n { … }`, or `repeat 1..100 { … }` if no count is printed";
            return Err(self.expected("a count", hint));
        }
        let count = self.term()?;
        if self.eat(&Token::Range) {
            return Ok(Item::OpenRepeat { min: count, max: self.term()?, body: self.block()? });
        }
        Ok(Item::Repeat { count, body: self.block()? })
    }

    fn either(&mut self) -> Result<Item, Fault> {
        let span = self.span();
        self.at += 1;
        let mut branches = vec![self.block()?];
        while self.eat_continuation("or") {
            branches.push(self.block()?);
        }
        match branches.len() {
            1 => Err(self.expected("`or`", "write `either { 1 x } or { 2 l r }`")),
            _ => Ok(Item::Either { branches, span }),
        }
    }

    fn line(&mut self) -> Result<Item, Fault> {
        let mut fields = Vec::new();
        loop {
            let span = self.span();
            match self.peek().clone() {
                _ if self.at_line_end() => return Ok(Item::Line(fields)),
                Token::Name(text) => fields.push(self.declaration(Name { text, span })?),
                Token::Text(text) => {
                    self.at += 1;
                    fields.extend(text.split_whitespace().map(|word| Field::Literal(word.into())));
                }
                Token::Number(_) => fields.push(self.numeric_literal("")?),
                Token::Symbol('-') if matches!(self.token(self.at + 1), Token::Number(_)) => {
                    self.at += 1;
                    fields.push(self.numeric_literal("-")?);
                }
                Token::Keyword("repeat" | "either") => {
                    return Err(self.expected("the end of the line", "put `;` before a block"));
                }
                _ => return Err(self.expected("a name or a token", LINE_HINT)),
            }
        }
    }

    fn at_line_end(&self) -> bool {
        matches!(
            self.peek(),
            Token::Break | Token::End | Token::Keyword("where") | Token::Symbol('}')
        )
    }

    fn numeric_literal(&mut self, sign: &str) -> Result<Field, Fault> {
        let span = self.span();
        self.at += 1;
        if matches!(self.peek(), Token::Name(_)) && self.span().start == span.end {
            return Err(self.expected("a blank", "a name starts with a letter; quote a token"));
        }
        Ok(Field::Literal(format!("{sign}{}", self.written(span))))
    }

    fn declaration(&mut self, name: Name) -> Result<Field, Fault> {
        self.at += 1;
        let mut lengths = Vec::new();
        while self.eat_symbol('[') {
            let length = self.nested(Self::term)?;
            if lengths.is_empty() && self.eat(&Token::Range) {
                let max = self.enclosed(']')?;
                if !self.at_line_end() {
                    let hint = "a list whose length is not printed takes the rest of its line";
                    return Err(self.expected("the end of the line", hint));
                }
                return Ok(Field::OpenList { name, min: length, max });
            }
            self.close(']')?;
            lengths.push(length);
        }
        Ok(Field::Name { name, lengths })
    }
}
