//! The grammar of rules.

use super::lexer::Token;
use super::parser::{FUNCTIONS, PROPERTIES, Parser};
use super::{Chain, Clause, Form, Rule, Set, Term};
use crate::spec::diagnostic::Fault;
use crate::spec::expr::Relation;
use crate::spec::limits::MAX_SET_MEMBERS;

impl Parser<'_> {
    /// Everything from `where` on.
    pub fn rules(&mut self) -> Result<Vec<Rule>, Fault> {
        self.eat(&Token::Keyword("where"));
        let mut rules = Vec::new();
        loop {
            self.skip_breaks();
            if *self.peek() == Token::End {
                return Ok(rules);
            }
            rules.push(self.rule()?);
            let is_separated = self.eat_symbol(',') || self.eat_symbol('.');
            if !is_separated && !matches!(self.peek(), Token::Break | Token::End) {
                let hint = "separate rules with `;`, and write a product with `*`";
                return Err(self.expected("the end of the rule", hint));
            }
        }
    }

    fn rule(&mut self) -> Result<Rule, Fault> {
        self.operators = 0;
        let start = self.span();
        let clause = self.alternatives()?;
        let span = start.to(self.previous_span());
        clause.walk(&mut |term| self.warn_of_lost_exponent(term));

        let mut subscript_ranges = Vec::new();
        while self.at_bracketed_condition() {
            self.at += 1;
            loop {
                let first = self.link(false)?;
                subscript_ranges.push(self.chain(first)?);
                if !(self.eat_symbol(',') || self.eat(&Token::Keyword("and"))) {
                    break;
                }
            }
            self.close(')')?;
        }
        Ok(Rule { clause, subscript_ranges, span })
    }

    /// Copying 10⁵ from a web page gives 105.
    fn warn_of_lost_exponent(&mut self, term: &Term) {
        let written = self.written(term.span);
        if matches!(written.parse(), Ok(103..=109 | 1010..=1018)) && written.starts_with("10") {
            let power = format!("10^{}", &written[2..]);
            let message = format!("{written} is read as it stands, but {power} may be meant");
            let hint = format!("write {power}, or ({written}) to keep it without this warning");
            self.warnings.push(Fault::new(term.span, message, hint));
        }
    }

    fn alternatives(&mut self) -> Result<Clause, Fault> {
        let mut parts = vec![self.conjunction()?];
        while self.eat_continuation("or") {
            parts.push(self.conjunction()?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Clause::Any(parts) })
    }

    fn conjunction(&mut self) -> Result<Clause, Fault> {
        let mut parts = vec![self.clause()?];
        while self.eat_continuation("and") {
            parts.push(self.clause()?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Clause::All(parts) })
    }

    fn clause(&mut self) -> Result<Clause, Fault> {
        self.count_operator()?;
        if self.at_bracketed_condition() {
            return self.bracketed_clause();
        }
        if self.at_tuple() {
            return self.tuple_comparison();
        }
        if let Token::Name(name) = self.peek()
            && *self.token(self.at + 1) == Token::Symbol('(')
        {
            if PROPERTIES.contains(&name.as_str()) {
                let term = self.term()?;
                let Form::Call(name, arguments) = term.form else {
                    return Err(Fault::new(term.span, "this is not a rule", "let it stand alone"));
                };
                return Ok(Clause::Property(name, arguments));
            }
            self.refuse_unknown_property(name)?;
        }
        let first = self.link(false)?;
        if self.eat(&Token::Keyword("in")) {
            return Ok(Clause::In(first, self.set()?));
        }
        self.chain(first).map(Clause::Chain)
    }

    /// `(A or B)`, or `(1 <= n <= 9, 1 <= m <= 9)` as statements write it.
    fn bracketed_clause(&mut self) -> Result<Clause, Fault> {
        self.at += 1;
        let mut parts = vec![self.nested(Self::alternatives)?];
        while self.eat_symbol(',') || self.eat(&Token::Break) {
            parts.push(self.nested(Self::alternatives)?);
        }
        self.close(')')?;
        Ok(Clause::All(parts))
    }

    /// `(x, y) != (0, 0)`, or the same with `=`.
    fn tuple_comparison(&mut self) -> Result<Clause, Fault> {
        const HINT: &str = "compare tuples as in `(x, y) != (0, 0)`";
        let start = self.span();
        self.at += 1;
        let left = self.terms_until(')')?;
        let Token::Relation(relation @ (Relation::Equal | Relation::Unequal)) = *self.peek() else {
            return Err(self.expected("`=` or `!=`", HINT));
        };
        self.at += 1;
        let right = if self.eat_symbol('(') { self.terms_until(')')? } else { Vec::new() };
        let span = start.to(self.previous_span());
        if left.len() != right.len() {
            return Err(Fault::new(span, "the two sides differ in length", HINT));
        }
        let lists = |terms: &[Term], subscript: &str| -> Option<Vec<String>> {
            let list = |term: &Term| match &term.form {
                Form::Name(name) => name.text.strip_suffix(subscript).map(str::to_owned),
                _ => None,
            };
            terms.iter().map(list).collect()
        };
        if let Some(names) = lists(&left, "_i").filter(|_| lists(&right, "_j").is_some()) {
            let hint = format!("write `distinct({})`", names.join(", "));
            return Err(Fault::new(span, "this compares different positions of a list", hint));
        }
        let mut parts = Vec::new();
        for (left, right) in left.into_iter().zip(right) {
            self.count_operator()?;
            let links = vec![vec![left], vec![right]];
            parts.push(Clause::Chain(Chain { links, relations: vec![relation] }));
        }
        Ok(if relation == Relation::Equal { Clause::All(parts) } else { Clause::Any(parts) })
    }

    /// `sorted(a)` would otherwise be read as a product that lacks its comparison.
    fn refuse_unknown_property(&self, name: &str) -> Result<(), Fault> {
        let mut rest = (self.at..).map(|index| self.token(index));
        let end =
            rest.find(|token| matches!(token, Token::Relation(_) | Token::Break | Token::End));
        if FUNCTIONS.contains(&name) || matches!(end, Some(Token::Relation(_))) {
            return Ok(());
        }
        let hint = match PROPERTIES.iter().find(|known| strsim::osa_distance(known, name) <= 2) {
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("the named rules are {}", PROPERTIES.join(", ")),
        };
        Err(Fault::new(self.span(), format!("there is no rule `{name}`"), hint))
    }

    fn chain(&mut self, first: Vec<Term>) -> Result<Chain, Fault> {
        let mut chain = Chain { links: vec![first], relations: Vec::new() };
        while let Token::Relation(relation) = *self.peek() {
            self.count_operator()?;
            self.at += 1;
            chain.relations.push(relation);
            chain.links.push(self.link(true)?);
        }
        if chain.relations.is_empty() {
            return Err(self.expected("a comparison", "a rule reads like `1 <= n <= 100`"));
        }
        if let Some(second) = chain.links.iter().filter(|link| link.len() > 1).nth(1) {
            return Err(Fault::new(
                second[0].span.to(second[second.len() - 1].span),
                "a chain has at most one comma list",
                "separate rules with `;`",
            ));
        }
        Ok(chain)
    }

    fn link(&mut self, may_end_rule: bool) -> Result<Vec<Term>, Fault> {
        let mut terms = vec![self.term()?];
        while *self.peek() == Token::Symbol(',') && !(may_end_rule && self.comma_ends_rule()) {
            self.count_operator()?;
            self.at += 1;
            terms.push(self.term()?);
        }
        Ok(terms)
    }

    /// A comma after a constant ends a rule, and so does one before what can only start a rule.
    fn comma_ends_rule(&self) -> bool {
        let after_constant = matches!(
            self.token(self.at - 1),
            Token::Number(_) | Token::Text(_) | Token::Symbol('}')
        );
        after_constant
            || match (self.token(self.at + 1), self.token(self.at + 2)) {
                (Token::Break | Token::End, _) => true,
                (Token::Number(_), Token::Relation(_) | Token::Symbol('^')) => true,
                (Token::Symbol('-'), Token::Number(_)) => true,
                (Token::Name(name), Token::Symbol('(')) => PROPERTIES.contains(&name.as_str()),
                (Token::Name(_), Token::Keyword("in")) => true,
                _ => false,
            }
    }

    fn set(&mut self) -> Result<Set, Fault> {
        let start = self.span();
        if let Token::Characters(characters) = self.peek().clone() {
            self.at += 1;
            return Ok(Set::Characters(characters));
        }
        if !self.eat_symbol('{') {
            let hint = "write characters as `[a-z]`, and tokens as `{1, 2}` or `{\"L\", \"R\"}`";
            return Err(self.expected("a set", hint));
        }
        let members = self.terms_until('}')?;
        if members.is_empty() || members.len() > MAX_SET_MEMBERS {
            let message = format!("a set has from 1 to {MAX_SET_MEMBERS} members");
            return Err(Fault::new(start.to(self.previous_span()), message, "write `{1, 2, 5}`"));
        }
        Ok(Set::Members(members))
    }
}
