//! Splits a spec into tokens, and reads the Unicode and LaTeX of statements as plain symbols.

use super::Number;
use super::number::{self, Grouping};
use crate::spec::diagnostic::{Fault, Span};
use crate::spec::expr::Relation;
use crate::spec::limits::MAX_SET_MEMBERS;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(Number),
    Name(String),
    Keyword(&'static str),
    Text(String),
    Characters(Vec<char>),
    Relation(Relation),
    /// One of `+ - * / % ^ | ( ) [ ] { } , .`
    Symbol(char),
    /// `..`
    Range,
    /// `\frac`, before its two parts.
    Fraction,
    /// A newline or `;`.
    Break,
    End,
}

const KEYWORDS: [&str; 6] = ["where", "repeat", "either", "or", "and", "in"];
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// A spelling comes before those that it starts with.
const SPELLINGS: &[(&[&str], Token)] = &[
    (
        &["<=", "≤", "⩽", "≦", "\\le", "\\leq", "\\leqq", "\\leqslant"],
        Token::Relation(Relation::AtMost),
    ),
    (
        &[">=", "≥", "⩾", "≧", "\\ge", "\\geq", "\\geqq", "\\geqslant"],
        Token::Relation(Relation::AtLeast),
    ),
    (&["!=", "≠", "\\ne", "\\neq"], Token::Relation(Relation::Unequal)),
    (&["==", "="], Token::Relation(Relation::Equal)),
    (&["<", "\\lt"], Token::Relation(Relation::Less)),
    (&[">", "\\gt"], Token::Relation(Relation::Greater)),
    (&["**"], Token::Symbol('^')),
    (&["×", "·", "⋅", "∙", "∗", "\\times", "\\cdot"], Token::Symbol('*')),
    (&["−", "–"], Token::Symbol('-')),
    (&["\\%", "\\bmod", "\\mod"], Token::Symbol('%')),
    (&["∣", "\\vert", "\\lvert", "\\rvert"], Token::Symbol('|')),
    (&["\\frac", "\\dfrac", "\\tfrac"], Token::Fraction),
    (&["⌊", "\\lfloor"], Token::Symbol('(')),
    (&["⌋", "\\rfloor"], Token::Symbol(')')),
    (&["\\{"], Token::Symbol('{')),
    (&["\\}"], Token::Symbol('}')),
    (&["∈", "\\in"], Token::Keyword("in")),
    (&[".."], Token::Range),
    (&["\n", ";"], Token::Break),
];
const IGNORED: [&str; 11] =
    ["$", "\\,", "\\;", "\\!", "\\ ", "\\(", "\\)", "\\left", "\\right", "\u{feff}", "\u{200b}"];
const ELLIPSES: [&str; 6] = ["...", "…", "⋯", "\\dots", "\\ldots", "\\cdots"];

/// The tokens of `text`, the last of which is `End`.
pub fn tokens(text: &str, source: usize, in_rules: bool) -> Result<Vec<(Token, Span)>, Fault> {
    let mut lexer =
        Lexer { text, source, start: 0, at: 0, in_rules, brackets: Vec::new(), tokens: Vec::new() };
    while let Some(next) = lexer.rest().chars().next() {
        lexer.start = lexer.at;
        lexer.step(next)?;
    }
    lexer.at = lexer.tokens.iter().rfind(|(t, _)| *t != Token::Break).map_or(0, |(_, s)| s.end);
    lexer.start = lexer.at;
    lexer.push(Token::End);
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    text: &'a str,
    source: usize,
    /// Where the current token starts.
    start: usize,
    at: usize,
    in_rules: bool,
    /// For each open bracket, how digits group inside it.
    brackets: Vec<Grouping>,
    tokens: Vec<(Token, Span)>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn span(&self) -> Span {
        Span { source: self.source, start: self.start, end: self.at }
    }

    fn push(&mut self, token: Token) {
        self.tokens.push((token, self.span()));
    }

    fn fault<T>(&self, message: impl Into<String>, hint: &str) -> Result<T, Fault> {
        Err(Fault::new(self.span(), message, hint))
    }

    fn last(&self) -> Option<&Token> {
        self.tokens.last().map(|(token, _)| token)
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let end = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.at += end;
        &rest[..end]
    }

    /// The next character of this line.
    fn take_char(&mut self) -> Option<char> {
        let next = self.rest().chars().next().filter(|&c| c != '\n' && c != '\r')?;
        self.at += next.len_utf8();
        Some(next)
    }

    /// Takes one of `spellings`. A LaTeX command must match as a whole.
    fn eat(&mut self, spellings: &[&str]) -> bool {
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let found = spellings.iter().find(|spelling| {
            let after = self.rest().strip_prefix(**spelling);
            after.is_some_and(|after| {
                !(spelling.ends_with(is_letter) && after.starts_with(is_letter))
            })
        });
        self.at += found.map_or(0, |spelling| spelling.len());
        found.is_some()
    }

    fn step(&mut self, next: char) -> Result<(), Fault> {
        if self.eat(&IGNORED) {
            return Ok(());
        }
        if self.eat(&ELLIPSES) {
            let hint = match self.in_rules {
                true => "a rule holds for every value: write `1 <= x <= 9`, or `increasing(x)`",
                false => "write a list as `a[n]`, and many lines as `repeat n { x y }`",
            };
            return self.fault("a spec has no ellipsis", hint);
        }
        if let Some((_, token)) = SPELLINGS.iter().find(|(spellings, _)| self.eat(spellings)) {
            if let Token::Symbol(symbol) = *token {
                self.track_bracket(symbol);
            }
            self.push(token.clone());
            return Ok(());
        }
        match next {
            '#' => _ = self.take_while(|c| c != '\n'),
            '0'..='9' => self.number()?,
            '"' | '\'' => self.quoted(next)?,
            '“' => self.quoted('”')?,
            '[' if self.last() == Some(&Token::Keyword("in")) => self.characters()?,
            '\\' => self.command()?,
            _ if "+-*/%^|()[]{},.".contains(next) => {
                self.at += 1;
                self.track_bracket(next);
                self.push(Token::Symbol(next));
            }
            _ if next.is_whitespace() => self.at += next.len_utf8(),
            _ if next == '⁻' || SUPERSCRIPTS.contains(&next) => self.superscript()?,
            _ if next.is_alphabetic() || next == '_' => self.name()?,
            _ => {
                self.at += next.len_utf8();
                let hint = match next {
                    '∑' => "write a total as `sum(n)`",
                    '&' => "join two conditions with `and`",
                    _ => "put a token of the input in quotes, or start a comment with `#`",
                };
                return self.fault(format!("unexpected `{}`", next.escape_debug()), hint);
            }
        }
        Ok(())
    }

    fn track_bracket(&mut self, symbol: char) {
        let opens_list = matches!(self.last(), Some(Token::Name(_) | Token::Keyword("in")));
        match symbol {
            '{' if !self.in_rules => self.brackets.push(Grouping::Never),
            '(' | '{' if opens_list => self.brackets.push(Grouping::NotByComma),
            '(' | '{' | '[' => self.brackets.push(Grouping::Always),
            ')' | '}' | ']' => _ = self.brackets.pop(),
            _ => {}
        }
    }

    fn number(&mut self) -> Result<(), Fault> {
        let is_count = matches!(self.last(), Some(Token::Range | Token::Keyword("repeat")));
        let grouping = match self.brackets.last() {
            _ if is_count => Grouping::Always,
            Some(&grouping) => grouping,
            None if self.in_rules => Grouping::Always,
            None => Grouping::Never,
        };
        let (number, length) = number::scan(self.rest(), grouping);
        self.at += length;
        let Some(number) = number else {
            return self.fault(
                "this number does not fit in 128 bits and 18 decimals",
                "describe a longer number as a word: `x in [0-9]; 1 <= |x| <= 1000`",
            );
        };
        self.push(Token::Number(number));
        Ok(())
    }

    fn superscript(&mut self) -> Result<(), Fault> {
        let sign = if self.eat(&["⁻"]) { -1 } else { 1 };
        let raised = self.take_while(|c| SUPERSCRIPTS.contains(&c));
        let digit = |c| SUPERSCRIPTS.iter().position(|&known| known == c);
        let plain: String = raised.chars().filter_map(digit).map(|d| d.to_string()).collect();
        let Ok(exponent) = plain.parse::<i128>() else {
            return self.fault("this exponent cannot be read", "write it as in `10^5`");
        };
        self.push(Token::Symbol('^'));
        self.push(Token::Number(Number { digits: sign * exponent, scale: 0 }));
        Ok(())
    }

    /// A subscript stays part of the name, without its braces and blanks: `a _ {i, j}` is `a_i,j`.
    fn name(&mut self) -> Result<(), Fault> {
        let is_of_name = |c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '_';
        let word = self.take_while(is_of_name);
        let mut name = word.replace("ᵢⱼ", "_ij").replace('ᵢ', "_i").replace('ⱼ', "_j");
        if self.in_rules && self.eat(&[" _ "]) {
            name = format!("{name}_{}", self.take_while(is_of_name));
        }
        if name.ends_with('_') && self.eat(&["{"]) {
            let subscript = self.take_while(|c| c != '}' && c != '\n');
            if !self.eat(&["}"]) {
                return self.fault("this subscript has no end", "close it with `}`");
            }
            name.extend(subscript.chars().filter(|c| !c.is_whitespace()));
        }
        self.in_rules |= name == "where";
        let keyword = KEYWORDS.into_iter().find(|&keyword| keyword == name);
        self.push(keyword.map_or(Token::Name(name), Token::Keyword));
        Ok(())
    }

    fn command(&mut self) -> Result<(), Fault> {
        self.at += 1;
        let command = self.take_while(|c| c.is_ascii_alphabetic());
        let hint = match command {
            "min" | "max" | "gcd" => {
                self.push(Token::Name(command.to_owned()));
                return Ok(());
            }
            "sum" => "write a total as `sum(n)`",
            "lceil" => "`/` rounds down, so write `(a+b-1)/b` to round up",
            _ => "write it in plain symbols, as in `1 <= n <= 2*10^5`",
        };
        self.fault(format!("`\\{command}` is not understood"), hint)
    }

    fn quoted(&mut self, closing: char) -> Result<(), Fault> {
        self.take_char();
        let mut text = String::new();
        loop {
            match self.take_char() {
                Some(c) if c == closing => break,
                Some('\\') => text.extend(self.take_char()),
                Some(c) => text.push(c),
                None => return self.fault("this quote has no end", "close it on the same line"),
            }
        }
        self.push(Token::Text(text));
        Ok(())
    }

    fn characters(&mut self) -> Result<(), Fault> {
        self.at += 1;
        // Each character, and whether it is a dash that may join two others.
        let mut written = Vec::new();
        loop {
            match self.take_char() {
                Some(']') => break,
                Some('\\') => written.extend(self.take_char().map(|c| (c, false))),
                Some(c) => written.push((c, c == '-')),
                None => return self.fault("this set has no end", "close it with `]`"),
            }
        }
        let mut set = Vec::new();
        let mut rest = written.as_slice();
        while let Some(&(first, _)) = rest.first() {
            let (last, length) = match rest {
                [_, (_, true), (last, _), ..] => (*last, 3),
                _ => (first, 1),
            };
            if last < first {
                let message = format!("the range {first}-{last} runs backwards");
                return self.fault(message, "write a plain dash as `\\-`, or at either end");
            }
            set.extend((first..=last).take(MAX_SET_MEMBERS + 1));
            if set.len() > MAX_SET_MEMBERS {
                let message = format!("a set has at most {MAX_SET_MEMBERS} members");
                return self.fault(message, "name only the characters that the input uses");
            }
            rest = &rest[length..];
        }
        if set.is_empty() || set.iter().any(|c| c.is_whitespace()) {
            return self.fault(
                "a set of characters may not be empty or hold a blank",
                "write characters as `[a-z01]`, and a range of numbers as `1 <= x <= 100`",
            );
        }
        // As in `[1-100]`, `[1..100]` and `[0,100]`.
        let is_numeric = set.iter().all(|c| c.is_ascii_digit() || ".,-".contains(*c));
        if is_numeric && set.iter().enumerate().any(|(at, c)| set[..at].contains(c)) {
            return self.fault(
                "this set of characters has one twice",
                "write a range of numbers as `1 <= x <= 100`",
            );
        }
        self.push(Token::Characters(set));
        Ok(())
    }
}
