//! The cursor over tokens, and the grammar of arithmetic.

use super::lexer::Token;
use super::{Form, Name, Term};
use crate::spec::diagnostic::{Fault, Span};
use crate::spec::expr::{Operator, Relation};
use crate::spec::limits::{MAX_NESTING, MAX_OPERATORS};

pub const FUNCTIONS: [&str; 7] = ["min", "max", "gcd", "abs", "index", "sum", "count"];
pub const PROPERTIES: [&str; 11] = [
    "decimals",
    "distinct",
    "increasing",
    "nondecreasing",
    "decreasing",
    "nonincreasing",
    "permutation",
    "tree",
    "connected",
    "simple",
    "acyclic",
];

pub struct Parser<'a> {
    tokens: Vec<(Token, Span)>,
    text: &'a str,
    pub at: usize,
    depth: usize,
    /// How many the current rule or length has used.
    pub operators: usize,
    in_bars: bool,
    pub warnings: Vec<Fault>,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: Vec<(Token, Span)>, text: &'a str) -> Self {
        Self { tokens, text, at: 0, depth: 0, operators: 0, in_bars: false, warnings: Vec::new() }
    }

    /// The token at `index`, or `End` past the last.
    pub fn token(&self, index: usize) -> &Token {
        &self.tokens[index.min(self.tokens.len() - 1)].0
    }

    pub fn peek(&self) -> &Token {
        self.token(self.at)
    }

    pub fn span(&self) -> Span {
        self.tokens[self.at.min(self.tokens.len() - 1)].1
    }

    pub fn previous_span(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].1
    }

    pub fn written(&self, span: Span) -> &'a str {
        &self.text[span.start..span.end]
    }

    pub fn eat(&mut self, token: &Token) -> bool {
        let found = self.peek() == token;
        self.at += usize::from(found);
        found
    }

    pub fn eat_symbol(&mut self, symbol: char) -> bool {
        self.eat(&Token::Symbol(symbol))
    }

    pub fn skip_breaks(&mut self) {
        while self.eat(&Token::Break) {}
    }

    /// Takes `keyword`, also from the start of a later line.
    pub fn eat_continuation(&mut self, keyword: &'static str) -> bool {
        let start = self.at;
        self.skip_breaks();
        let found = self.eat(&Token::Keyword(keyword));
        if found {
            self.skip_breaks();
        } else {
            self.at = start;
        }
        found
    }

    pub fn expected(&self, wanted: &str, hint: &str) -> Fault {
        let (span, found) = match self.peek() {
            Token::End => (self.span(), "the end of the spec".to_owned()),
            Token::Break if self.written(self.span()) == "\n" => {
                (Span { end: self.span().start, ..self.span() }, "the end of the line".to_owned())
            }
            _ => (self.span(), format!("`{}`", self.written(self.span()))),
        };
        Fault::new(span, format!("expected {wanted}, found {found}"), hint)
    }

    pub fn close(&mut self, symbol: char) -> Result<(), Fault> {
        match self.eat_symbol(symbol) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{symbol}`"), "an earlier bracket is still open")),
        }
    }

    pub fn nested<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if self.depth == MAX_NESTING {
            let message = format!("a spec nests at most {MAX_NESTING} deep");
            return Err(Fault::new(self.span(), message, "use fewer blocks or brackets"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Whether a `(` comes next that holds a condition, not a number.
    pub fn at_bracketed_condition(&self) -> bool {
        let mut depth = 0;
        for (token, _) in &self.tokens[self.at..] {
            match token {
                Token::Symbol('(') => depth += 1,
                _ if depth == 0 => break,
                Token::Symbol(')') if depth == 1 => break,
                Token::Symbol(')') => depth -= 1,
                Token::Relation(_) | Token::Keyword("in") => return true,
                Token::Break => break,
                _ => {}
            }
        }
        false
    }

    /// Whether a `(` comes next that holds a comma of its own.
    pub fn at_tuple(&self) -> bool {
        let mut depth = 0;
        for (token, _) in &self.tokens[self.at..] {
            match token {
                Token::Symbol('(') => depth += 1,
                Token::Symbol(',') if depth == 1 => return true,
                Token::Symbol(')') if depth > 1 => depth -= 1,
                Token::Symbol(')') | Token::Break => break,
                _ if depth == 0 => break,
                _ => {}
            }
        }
        false
    }

    pub fn count_operator(&mut self) -> Result<(), Fault> {
        self.operators += 1;
        if self.operators > MAX_OPERATORS {
            let message = format!("a rule has at most {MAX_OPERATORS} operators");
            return Err(Fault::new(self.span(), message, "split it into several rules"));
        }
        Ok(())
    }

    fn binary(&mut self, operator: Operator, left: Term, right: Term) -> Result<Term, Fault> {
        self.count_operator()?;
        let span = left.span.to(right.span);
        Ok(Term { form: Form::Binary(operator, Box::new(left), Box::new(right)), span })
    }

    pub fn term(&mut self) -> Result<Term, Fault> {
        let mut sum = self.product()?;
        loop {
            let operator = match self.peek() {
                Token::Symbol('+') => Operator::Add,
                Token::Symbol('-') => Operator::Subtract,
                _ => return Ok(sum),
            };
            self.at += 1;
            let right = self.product()?;
            sum = self.binary(operator, sum, right)?;
        }
    }

    fn product(&mut self) -> Result<Term, Fault> {
        let mut product = self.signed()?;
        loop {
            let operator = match self.peek() {
                Token::Symbol('*') => Operator::Multiply,
                Token::Symbol('/') => Operator::Divide,
                Token::Symbol('%') => Operator::Remainder,
                _ if self.at_implied_factor() => {
                    self.at -= 1;
                    Operator::Multiply
                }
                _ => return Ok(product),
            };
            self.at += 1;
            let right = self.signed()?;
            product = self.binary(operator, product, right)?;
        }
    }

    /// As in `2n`, `2|s|` and `n(n-1)`.
    fn at_implied_factor(&self) -> bool {
        let follows_number =
            matches!(self.token(self.at - 1), Token::Number(_) | Token::Symbol(')'));
        let touches = self.previous_span().end == self.span().start;
        match self.peek() {
            Token::Name(_) => follows_number && touches,
            Token::Symbol('|') => follows_number && touches && !self.in_bars,
            Token::Symbol('(') => !self.at_bracketed_condition(),
            _ => false,
        }
    }

    fn signed(&mut self) -> Result<Term, Fault> {
        let start = self.span();
        if self.eat_symbol('-') {
            let inner = self.nested(Self::signed)?;
            return Ok(Term { span: start.to(inner.span), form: Form::Negate(Box::new(inner)) });
        }
        self.eat_symbol('+');
        let base = self.atom()?;
        if !self.eat_symbol('^') {
            return Ok(base);
        }
        let exponent = match self.eat_symbol('{') {
            true => self.enclosed('}')?,
            false => self.nested(Self::signed)?,
        };
        let power = self.binary(Operator::Power, base, exponent)?;
        Ok(Term { span: start.to(self.previous_span()), ..power })
    }

    /// A term and the bracket that closes it.
    pub fn enclosed(&mut self, closing: char) -> Result<Term, Fault> {
        let outer = std::mem::replace(&mut self.in_bars, closing == '|');
        let inner = self.nested(Self::term)?;
        self.in_bars = outer;
        self.close(closing)?;
        Ok(inner)
    }

    /// Terms between commas, and the bracket that closes them.
    pub fn terms_until(&mut self, closing: char) -> Result<Vec<Term>, Fault> {
        let mut terms = Vec::new();
        while *self.peek() != Token::Symbol(closing) && (terms.is_empty() || self.eat_symbol(',')) {
            terms.push(self.nested(Self::term)?);
        }
        self.close(closing)?;
        Ok(terms)
    }

    fn atom(&mut self) -> Result<Term, Fault> {
        let (token, start) = (self.peek().clone(), self.span());
        self.at += 1;
        let form = match token {
            Token::Number(number) => Form::Number(number),
            Token::Text(text) => Form::Text(text),
            Token::Name(text) => self.after_name(Name { text, span: start })?,
            Token::Symbol('(') => self.enclosed(')')?.form,
            Token::Fraction => self.fraction(start)?,
            Token::Symbol('|') => Form::Bars(Box::new(self.enclosed('|')?)),
            _ => {
                self.at -= 1;
                return Err(
                    self.expected("a number or a name", "a rule reads like `1 <= n <= 100`")
                );
            }
        };
        Ok(Term { form, span: start.to(self.previous_span()) })
    }

    /// After `\frac`. Rounding down changes nothing in an upper bound on a whole number.
    fn fraction(&mut self, start: Span) -> Result<Form, Fault> {
        let is_relation_or_end = |(token, _): &&(Token, Span)| {
            matches!(token, Token::Relation(_) | Token::Break | Token::End)
        };
        let (before, after) = self.tokens.split_at(self.at);
        let is_upper_bound = matches!(
            (before.iter().rfind(is_relation_or_end), after.iter().find(is_relation_or_end)),
            (Some((Token::Relation(Relation::AtMost), _)), Some((Token::Break | Token::End, _)))
        );
        let mut part = || match self.eat_symbol('{') {
            true => self.enclosed('}'),
            false => Err(self.expected("`{`", "write `\\frac{a}{b}`")),
        };
        let (numerator, denominator) = (part()?, part()?);
        if !is_upper_bound && !matches!(self.written(self.span()), "⌋" | "\\rfloor") {
            let hint = "if the statement does not round, multiply both sides by the divisor";
            let span = start.to(self.previous_span());
            self.warnings.push(Fault::new(span, "this fraction is rounded down", hint));
        }
        Ok(self.binary(Operator::Divide, numerator, denominator)?.form)
    }

    fn after_name(&mut self, name: Name) -> Result<Form, Fault> {
        let is_known = FUNCTIONS.iter().chain(&PROPERTIES).any(|&known| known == name.text);
        if is_known && !self.at_bracketed_condition() && self.eat_symbol('(') {
            let arguments = self.terms_until(')')?;
            arguments.iter().try_for_each(|_| self.count_operator())?;
            return Ok(Form::Call(name, arguments));
        }
        let mut indices = Vec::new();
        while self.eat_symbol('[') {
            indices.push(self.enclosed(']')?);
        }
        Ok(if indices.is_empty() { Form::Name(name) } else { Form::Element(name, indices) })
    }
}
