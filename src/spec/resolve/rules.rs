//! Turns written rules into conditions.

use super::Resolver;
use super::terms::{Operand, Scaled};
use crate::spec::diagnostic::{Fault, Span};
use crate::spec::expr::{Condition, Expr, Operator, Relation, Word};
use crate::spec::interval::Interval;
use crate::spec::limits::MAX_RULES;
use crate::spec::model::{Kind, Rule, VarId};
use crate::spec::syntax::{self, Chain, Clause, Form, Set, Term};

impl Resolver<'_> {
    pub(super) fn rule(&mut self, rule: &syntax::Rule) -> Result<(), Fault> {
        let mut names = Vec::new();
        rule.clause.walk(&mut |term| {
            if let Form::Name(name) | Form::Element(name, _) = &term.form {
                names.extend(self.variants(name));
            }
        });
        names.sort();
        names.dedup();
        for range in &rule.subscript_ranges {
            self.require_whole_list(range, &names.concat())?;
        }

        // A name that branches declare differently stands for each of its variables in turn.
        let readings =
            names.iter().fold(1usize, |product, vars| product.saturating_mul(vars.len()));
        if readings > MAX_RULES {
            return Err(too_many_rules(rule.span));
        }
        for mut reading in 0..readings {
            self.chosen.clear();
            for vars in &names {
                self.chosen.push(vars[reading % vars.len()]);
                reading /= vars.len();
            }
            self.top_level(&rule.clause, rule.span)?;
        }
        Ok(())
    }

    fn top_level(&mut self, clause: &Clause, span: Span) -> Result<(), Fault> {
        let conditions = match clause {
            Clause::All(parts) => {
                return parts.iter().try_for_each(|part| self.top_level(part, span));
            }
            Clause::Property(name, arguments) => return self.property(name, arguments, span),
            Clause::Chain(chain) => self.chain(chain)?,
            Clause::In(terms, set) => {
                terms.iter().map(|term| self.membership(term, set)).collect::<Result<_, _>>()?
            }
            Clause::Any(_) => vec![self.condition(clause)?],
        };
        conditions.into_iter().try_for_each(|condition| self.add_rule(condition, span))
    }

    pub(super) fn add_rule(&mut self, condition: Condition, span: Span) -> Result<(), Fault> {
        if self.model.rules.len() == MAX_RULES {
            return Err(too_many_rules(span));
        }
        if let Condition::In(Expr::Var(var), members) = &condition {
            let set = self.model.vars[*var].set.get_or_insert_with(|| members.clone());
            set.retain(|member| members.binary_search(member).is_ok());
        }
        let vars = condition.vars();
        let scope_of = |&var: &VarId| self.model.vars[var].scope;
        let words = condition.words();
        let holders = words.iter().map(|word| self.model.scopes[scope_of(word)].parent);
        let mut crossed = self.independent_scopes(vars.iter().map(scope_of).chain(holders));
        let scope = crossed.remove(0);
        self.model.rules.push(Rule { condition, vars, scope, crossed, span });
        Ok(())
    }

    fn condition(&mut self, clause: &Clause) -> Result<Condition, Fault> {
        let mut each = |parts: &[Clause]| {
            parts.iter().map(|part| self.condition(part)).collect::<Result<_, _>>()
        };
        match clause {
            Clause::All(parts) => each(parts).map(Condition::All),
            Clause::Any(parts) => each(parts).map(Condition::Any),
            Clause::Chain(chain) => self.chain(chain).map(Condition::All),
            Clause::In(terms, set) => {
                let parts = terms.iter().map(|term| self.membership(term, set));
                parts.collect::<Result<_, _>>().map(Condition::All)
            }
            Clause::Property(name, _) => Err(Fault::new(
                name.span,
                format!("`{}` cannot be one side of an `or`", name.text),
                "`or` joins comparisons; leave a rule like this one to --validator",
            )),
        }
    }

    /// One comparison for each pair of neighbours.
    fn chain(&mut self, chain: &Chain) -> Result<Vec<Condition>, Fault> {
        let mut conditions = Vec::new();
        for first in 0..chain.relations.len() {
            for last in first + 1..chain.links.len() {
                let Some(relation) = combined(&chain.relations[first..last]) else { break };
                for left in &chain.links[first] {
                    for right in &chain.links[last] {
                        let middle = &chain.links[first + 1..last];
                        if middle.is_empty() || self.may_lack(middle, [left, right]) {
                            conditions.push(self.comparison(left, relation, right)?);
                        }
                    }
                }
                if conditions.len() > MAX_RULES {
                    return Err(too_many_rules(chain.links[0][0].span));
                }
            }
        }
        Ok(conditions)
    }

    /// Whether a branch has one of `ends` but none of `middle`. Under `1 <= l <= r <= n`, an `l`
    /// is at most `n` also in a branch without `r`.
    fn may_lack(&self, middle: &[Vec<Term>], ends: [&Term; 2]) -> bool {
        let branches = |term: &Term| match &term.form {
            Form::Name(name) => {
                self.variants(name).map_or(&[][..], |vars| &self.model.vars[vars[0]].branches)
            }
            _ => &[],
        };
        ends.into_iter().flat_map(branches).any(|branch| {
            let lacks = |term| !branches(term).is_empty() && !branches(term).contains(branch);
            middle.iter().flatten().all(lacks)
        })
    }

    fn comparison(
        &mut self,
        left: &Term,
        relation: Relation,
        right: &Term,
    ) -> Result<Condition, Fault> {
        let span = left.span.to(right.span);
        self.subscripts.clear();
        let (left, right) = (self.operand(left)?, self.operand(right)?);
        self.refuse_mixed_subscripts(span)?;
        let is_word = |operand: &Operand| match operand {
            Operand::Word(_) => true,
            Operand::Text(text) => text.chars().count() != 1,
            _ => false,
        };
        if (is_word(&left) || is_word(&right))
            && let (Some(left), Some(right)) = (self.as_word(&left), self.as_word(&right))
        {
            return Ok(Condition::CompareWords(left, relation, right));
        }
        let (left, right) = self.comparable(left, right, span)?;
        Ok(Condition::Compare(left, relation, right))
    }

    fn as_word(&self, operand: &Operand) -> Option<Word> {
        match operand {
            Operand::Word(var) | Operand::Symbol(var)
                if self.model.vars[*var].kind == Kind::Character =>
            {
                Some(Word::Var(*var))
            }
            Operand::Text(text) => Some(Word::Literal(text.chars().map(code).collect())),
            _ => None,
        }
    }

    /// Dropping the subscripts of `a_i != a_j` would change its meaning.
    fn refuse_mixed_subscripts(&self, span: Span) -> Result<(), Fault> {
        let scope = |var: VarId| self.model.vars[var].scope;
        for (var, subscript) in &self.subscripts {
            if self.subscripts.iter().any(|(v, s)| scope(*v) == scope(*var) && s != subscript) {
                let name = &self.model.vars[*var].name;
                let hint = format!("write `distinct({name})` or `increasing({name})`");
                return Err(Fault::new(span, "this compares values at different positions", hint));
            }
        }
        Ok(())
    }

    fn membership(&mut self, term: &Term, set: &Set) -> Result<Condition, Fault> {
        let (expr, mut codes): (_, Vec<_>) = match (self.operand(term)?, set) {
            (Operand::Symbol(var) | Operand::Word(var), Set::Characters(characters)) => {
                (Expr::Var(var), characters.iter().copied().map(code).collect())
            }
            (Operand::Symbol(var), Set::Members(members)) => {
                let codes = members.iter().map(|member| match &member.form {
                    Form::Text(text) => self.symbol_code(var, text, member.span),
                    _ => self.symbol_code(var, member.span.text(self.sources), member.span),
                });
                (Expr::Var(var), codes.collect::<Result<_, _>>()?)
            }
            (Operand::Word(_), Set::Members(members)) => {
                let parts = members.iter().map(|word| self.comparison(term, Relation::Equal, word));
                return parts.collect::<Result<_, _>>().map(Condition::Any);
            }
            (Operand::Number(Scaled { expr, scale }), Set::Members(members)) => {
                let values = members.iter().map(|member| self.constant(member, scale));
                (expr, values.collect::<Result<_, _>>()?)
            }
            _ => {
                let message = "this is not a name that can hold characters";
                return Err(Fault::new(
                    term.span,
                    message,
                    "write `s in [a-z]` as a rule by itself",
                ));
            }
        };
        codes.sort_unstable();
        codes.dedup();
        Ok(Condition::In(expr, codes))
    }

    fn constant(&mut self, term: &Term, scale: u32) -> Result<i128, Fault> {
        let number = self.number(term)?;
        match (number.scale <= scale).then(|| number.at_scale(scale)) {
            Some(Expr::Const(value)) => Ok(value),
            _ => Err(Fault::new(
                term.span,
                "a member of a set must be a constant of the name's type",
                "write `x = 1 or x = n`, or declare a decimal with `decimals(x, 2)`",
            )),
        }
    }

    /// A trailing `(1 <= i <= n)` can be dropped only if it covers a whole list.
    fn require_whole_list(&mut self, range: &Chain, vars: &[VarId]) -> Result<(), Fault> {
        if let ([first, _, last], [below, above]) = (&range.links[..], &range.relations[..])
            && below.is_ascending()
            && above.is_ascending()
            && let (Ok(first), Ok(last)) = (self.integer(&first[0]), self.integer(&last[0]))
        {
            let excluded = i128::from(below.is_strict()) + i128::from(above.is_strict());
            let count = last.with(Operator::Subtract, first).plus(1 - excluded);
            let mut scopes =
                vars.iter().flat_map(|&var| self.model.ancestry(self.model.vars[var].scope));
            if scopes.any(|scope| self.are_equal(&self.model.scopes[scope].length, &count)) {
                return Ok(());
            }
        }
        Err(Fault::new(
            range.links[0][0].span.to(range.links[range.links.len() - 1][0].span),
            "this range is not the whole list",
            "a rule holds for every value; exempt some as in `index(a) = 1 or a > 0`",
        ))
    }

    /// Compares at a few points, which tells apart any lengths that a statement would write.
    fn are_equal(&self, a: &Expr, b: &Expr) -> bool {
        [5, 11, 23].into_iter().all(|step| {
            let vars = 0..self.model.vars.len() as i128;
            let points: Vec<_> = vars.map(|var| Interval::point(step + var * 2)).collect();
            a.range(&points) == b.range(&points)
        })
    }
}

fn code(character: char) -> i128 {
    u32::from(character).into()
}

/// What a run of relations says about its two ends, if anything.
fn combined(relations: &[Relation]) -> Option<Relation> {
    match relations {
        [only] => Some(*only),
        _ if relations.iter().all(|relation| relation.is_ascending()) => Some(Relation::AtMost),
        _ if relations.iter().all(|relation| relation.flipped().is_ascending()) => {
            Some(Relation::AtLeast)
        }
        _ => None,
    }
}

fn too_many_rules(span: Span) -> Fault {
    let message = format!("a spec has at most {MAX_RULES} comparisons");
    Fault::new(span, message, "describe like values as one list")
}
