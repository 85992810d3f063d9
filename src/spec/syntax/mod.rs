//! The text of a spec as a tree, before its names mean anything.

mod layout;
mod lexer;
mod number;
mod parser;
mod rules;

use super::diagnostic::{Fault, Span};
use super::expr::{Operator, Relation};
use parser::Parser;
pub use parser::{FUNCTIONS, PROPERTIES};

/// `digits` divided by 10 to the power of `scale`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub digits: i128,
    pub scale: u32,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub enum Item {
    Line(Vec<Field>),
    Repeat { count: Term, body: Vec<Item> },
    OpenRepeat { min: Term, max: Term, body: Vec<Item> },
    Either { branches: Vec<Vec<Item>>, span: Span },
}

#[derive(Debug)]
pub enum Field {
    Literal(String),
    Name {
        name: Name,
        lengths: Vec<Term>,
    },
    /// `a[1..9]`
    OpenList {
        name: Name,
        min: Term,
        max: Term,
    },
}

#[derive(Clone, Debug)]
pub struct Term {
    pub form: Form,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Form {
    Number(Number),
    Text(String),
    Name(Name),
    Element(Name, Vec<Term>),
    Call(Name, Vec<Term>),
    Bars(Box<Term>),
    Negate(Box<Term>),
    Binary(Operator, Box<Term>, Box<Term>),
}

impl Term {
    /// Calls `visit` on this term and on every term inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Term)) {
        visit(self);
        match &self.form {
            Form::Number(_) | Form::Text(_) | Form::Name(_) => {}
            Form::Element(_, terms) | Form::Call(_, terms) => {
                terms.iter().for_each(|term| term.walk(visit));
            }
            Form::Bars(inner) | Form::Negate(inner) => inner.walk(visit),
            Form::Binary(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
        }
    }
}

/// `1 <= n, m <= 100`. Each link is a comma list, mostly of one term.
#[derive(Debug)]
pub struct Chain {
    pub links: Vec<Vec<Term>>,
    pub relations: Vec<Relation>,
}

#[derive(Debug)]
pub enum Set {
    Characters(Vec<char>),
    Members(Vec<Term>),
}

#[derive(Debug)]
pub enum Clause {
    Chain(Chain),
    In(Vec<Term>, Set),
    /// A call that stands alone, such as `tree(u, v)`.
    Property(Name, Vec<Term>),
    All(Vec<Clause>),
    Any(Vec<Clause>),
}

impl Clause {
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Term)) {
        match self {
            Self::Chain(chain) => chain.links.iter().flatten().for_each(|term| term.walk(visit)),
            Self::In(terms, _) | Self::Property(_, terms) => {
                terms.iter().for_each(|term| term.walk(visit));
            }
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.walk(visit)),
        }
    }
}

#[derive(Debug)]
pub struct Rule {
    pub clause: Clause,
    /// The chains of a trailing `(1 <= i <= n)`.
    pub subscript_ranges: Vec<Chain>,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Tree {
    pub layout: Vec<Item>,
    pub rules: Vec<Rule>,
    pub warnings: Vec<Fault>,
}

impl Tree {
    /// Reads a layout and its rules.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let mut parser = Parser::new(lexer::tokens(text, 0, false)?, text);
        let layout = parser.layout()?;
        Ok(Self { layout, rules: parser.rules()?, warnings: parser.warnings })
    }

    /// Reads more rules, from the source with this index.
    pub fn add_rules(&mut self, text: &str, source: usize) -> Result<(), Fault> {
        let mut parser = Parser::new(lexer::tokens(text, source, true)?, text);
        self.rules.extend(parser.rules()?);
        self.warnings.extend(parser.warnings);
        Ok(())
    }
}
