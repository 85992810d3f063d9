//! Turns written terms into expressions over integers.

use super::Resolver;
use crate::spec::diagnostic::{Fault, Span};
use crate::spec::expr::{Expr, Operator, Undefined};
use crate::spec::limits::MAX_DECIMALS;
use crate::spec::model::{Group, Kind, ROOT, VarId};
use crate::spec::syntax::{Form, Name, Term};

/// A number that is `expr` divided by 10 to the power of `scale`.
#[derive(Clone)]
pub struct Scaled {
    pub expr: Expr,
    pub scale: u32,
}

impl Scaled {
    fn integer(expr: Expr) -> Self {
        Self { expr, scale: 0 }
    }

    /// The expression at a scale that is no smaller.
    pub fn at_scale(self, scale: u32) -> Expr {
        self.expr.with(Operator::Multiply, Expr::Const(10i128.pow(scale - self.scale)))
    }
}

#[derive(Clone)]
pub enum Operand {
    Number(Scaled),
    /// One character or token.
    Symbol(VarId),
    Word(VarId),
    Text(String),
}

impl Resolver<'_> {
    pub(super) fn integer(&mut self, term: &Term) -> Result<Expr, Fault> {
        match self.number(term)? {
            Scaled { expr, scale: 0 } => Ok(expr),
            _ => Err(Fault::new(term.span, "this must be an integer", "`/` rounds a decimal down")),
        }
    }

    pub(super) fn number(&mut self, term: &Term) -> Result<Scaled, Fault> {
        match self.operand(term)? {
            Operand::Number(number) => Ok(number),
            _ => Err(Fault::new(
                term.span,
                format!("`{}` is text, not a number", term.span.text(self.sources)),
                "the length of a word is `|s|`, and a character is in quotes, as in `s[1] != \"0\"`",
            )),
        }
    }

    pub(super) fn operand(&mut self, term: &Term) -> Result<Operand, Fault> {
        let number = match &term.form {
            Form::Text(text) => return Ok(Operand::Text(text.clone())),
            Form::Name(name) => return self.lookup(name).map(|var| self.whole(var)),
            Form::Element(name, indices) => return self.element(name, indices, term.span),
            Form::Number(number) => {
                Scaled { expr: Expr::Const(number.digits), scale: number.scale }
            }
            Form::Call(name, arguments) => self.call(name, arguments, term.span)?,
            Form::Bars(inner) => self.bars(inner)?,
            Form::Negate(inner) => {
                let zero = Scaled::integer(Expr::Const(0));
                combine(Operator::Subtract, zero, self.number(inner)?, term.span)?
            }
            Form::Binary(operator, left, right) => {
                combine(*operator, self.number(left)?, self.number(right)?, term.span)?
            }
        };
        Ok(Operand::Number(number))
    }

    fn whole(&self, var: VarId) -> Operand {
        match self.model.word_length(var) {
            Some(_) => Operand::Word(var),
            None => self.single(var, var),
        }
    }

    /// `var` as a value of the type that `like` has.
    fn single(&self, var: VarId, like: VarId) -> Operand {
        match self.model.vars[like].kind {
            Kind::Number { scale } => Operand::Number(Scaled { expr: Expr::Var(var), scale }),
            _ => Operand::Symbol(var),
        }
    }

    /// The variable that `term` names.
    pub(super) fn named_var(&mut self, term: &Term) -> Result<VarId, Fault> {
        match self.operand(term)? {
            Operand::Number(Scaled { expr: Expr::Var(var), .. })
            | Operand::Symbol(var)
            | Operand::Word(var)
                if self.model.vars[var].is_printed() =>
            {
                Ok(var)
            }
            _ => Err(Fault::new(term.span, "expected a name", "use a name from the layout")),
        }
    }

    fn bars(&mut self, inner: &Term) -> Result<Scaled, Fault> {
        let Scaled { expr, scale } = match self.operand(inner)? {
            Operand::Number(number) => number,
            Operand::Word(var) => {
                let scope = &self.model.scopes[self.model.vars[var].scope];
                return Ok(Scaled::integer(scope.length.clone()));
            }
            _ => {
                let message = "only a word has a length";
                return Err(Fault::new(
                    inner.span,
                    message,
                    "declare one as `s`, with `s in [a-z]`",
                ));
            }
        };
        let expr = match expr {
            Expr::Const(value) => Expr::Const(value.saturating_abs()),
            _ => Expr::Abs(Box::new(expr)),
        };
        Ok(Scaled { expr, scale })
    }

    fn element(&mut self, name: &Name, written: &[Term], span: Span) -> Result<Operand, Fault> {
        let list = self.lookup(name)?;
        if let Some(subscript) = written.iter().map(|term| self.free_subscript(term)).collect() {
            self.subscripts.push((list, subscript));
            return Ok(self.whole(list));
        }
        let scope = self.model.vars[list].scope;
        let Some(outermost) = self.model.ancestry(scope).nth(written.len() - 1) else {
            let message = format!("`{}` has too many indices", name.text);
            return Err(Fault::new(span, message, "give at most one for each length that it has"));
        };
        let indices =
            written.iter().map(|term| self.integer(term)).collect::<Result<Vec<_>, _>>()?;
        let scopes = indices.iter().flat_map(Expr::vars).map(|var| self.model.vars[var].scope);
        let scope = self.common_scope(scopes.chain([self.model.scopes[outermost].parent]), span)?;
        let element = self.derived_var(Kind::Element { list, indices }, scope, Some(list), span)?;
        Ok(self.single(element, list))
    }

    fn call(&mut self, name: &Name, arguments: &[Term], span: Span) -> Result<Scaled, Fault> {
        let usage = match (name.text.as_str(), arguments) {
            ("min", [_, _, ..]) => return self.fold(Operator::Min, arguments, span),
            ("max", [_, _, ..]) => return self.fold(Operator::Max, arguments, span),
            ("gcd", [_, _, ..]) => return self.fold(Operator::Gcd, arguments, span),
            ("abs", [inner]) => return self.bars(inner),
            ("index", [] | [_]) => return self.index(arguments.first(), span),
            ("sum", [term]) => return self.sum(term, span),
            ("count", [list, value]) => return self.count(list, value, span),
            ("min" | "max" | "gcd", _) => {
                format!(
                    "write `{}(x, y)`; to bound every value of a list, write `a <= 9`",
                    name.text
                )
            }
            ("count", _) => "write `count(g, \"S\")` or `count(a, 0)`".to_owned(),
            ("abs" | "index" | "sum", _) => format!("write `{}(x)`", name.text),
            _ => "it is a rule, and stands alone".to_owned(),
        };
        Err(Fault::new(span, format!("`{}` cannot be used like this", name.text), usage))
    }

    fn fold(&mut self, operator: Operator, terms: &[Term], span: Span) -> Result<Scaled, Fault> {
        let first = self.number(&terms[0])?;
        terms[1..]
            .iter()
            .try_fold(first, |left, term| combine(operator, left, self.number(term)?, span))
    }

    /// Without an argument, in a length, it is the position in the enclosing `repeat`.
    fn index(&mut self, of: Option<&Term>, span: Span) -> Result<Scaled, Fault> {
        let var = of.map(|term| self.named_var(term)).transpose()?;
        let var = var.map(|var| self.model.word_length(var).unwrap_or(var));
        let scope = var.map(|var| self.model.vars[var].scope).or(self.layout_scope);
        let Some(scope) = scope.filter(|&scope| scope != ROOT) else {
            let message = "only a value in a list or a `repeat` has an index";
            return Err(Fault::new(span, message, "write `index(p)` for a list `p[n]`"));
        };
        Ok(Scaled::integer(Expr::Var(self.derived_var(Kind::Index, scope, var, span)?)))
    }

    fn sum(&mut self, term: &Term, span: Span) -> Result<Scaled, Fault> {
        let Scaled { expr, scale } = self.number(term)?;
        Ok(Scaled { expr: self.total(expr, span)?, scale })
    }

    fn count(&mut self, list: &Term, value: &Term, span: Span) -> Result<Scaled, Fault> {
        let counted = match self.operand(list)? {
            Operand::Word(var) => Operand::Symbol(var),
            other => other,
        };
        let wanted = self.operand(value)?;
        let (counted, wanted) = self.comparable(counted, wanted, span)?;
        self.total(counted.with(Operator::Matches, wanted), span).map(Scaled::integer)
    }

    fn total(&mut self, term: Expr, span: Span) -> Result<Expr, Fault> {
        let vars = term.vars();
        let (group, deepest) = self.group(&vars, span)?;
        if group.scope == ROOT {
            return Ok(term);
        }
        let kind = Kind::Total { term, over: group.scope };
        self.derived_var(kind, group.owner, deepest, span).map(Expr::Var)
    }

    /// The rows that `vars` range over together, and the variable that decides it.
    pub(super) fn group(
        &self,
        vars: &[VarId],
        span: Span,
    ) -> Result<(Group, Option<VarId>), Fault> {
        let scope = self.common_scope(vars.iter().map(|&var| self.model.vars[var].scope), span)?;
        let deepest = vars.iter().copied().find(|&var| self.model.vars[var].scope == scope);
        let whole_input = Group { scope: ROOT, owner: ROOT };
        Ok((deepest.map_or(whole_input, |var| self.model.group_of(var)), deepest))
    }

    /// Two single values as integers that compare as the values do.
    pub(super) fn comparable(
        &mut self,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Result<(Expr, Expr), Fault> {
        match (left, right) {
            (Operand::Number(left), Operand::Number(right)) => {
                let scale = left.scale.max(right.scale);
                Ok((left.at_scale(scale), right.at_scale(scale)))
            }
            (Operand::Symbol(left), Operand::Symbol(right)) => {
                Ok((Expr::Var(left), Expr::Var(right)))
            }
            (Operand::Symbol(var), Operand::Text(text)) => {
                Ok((Expr::Var(var), Expr::Const(self.symbol_code(var, &text, span)?)))
            }
            (Operand::Text(text), Operand::Symbol(var)) => {
                Ok((Expr::Const(self.symbol_code(var, &text, span)?), Expr::Var(var)))
            }
            _ => Err(Fault::new(
                span,
                "this compares text with a number",
                "a name is text under a rule such as `s in [a-z]`; its length is then `|s|`, \
                 and a character is in quotes",
            )),
        }
    }

    pub(super) fn symbol_code(
        &mut self,
        var: VarId,
        text: &str,
        span: Span,
    ) -> Result<i128, Fault> {
        let list = match self.model.vars[var].kind {
            Kind::Element { list, .. } => list,
            _ => var,
        };
        if self.model.vars[list].kind == Kind::Character && text.chars().count() != 1 {
            let message = format!("\"{text}\" is not one character");
            return Err(Fault::new(span, message, "give a rule for each character"));
        }
        if text.is_empty() || text.contains(char::is_whitespace) {
            let message = "a token may not be empty or hold a blank";
            return Err(Fault::new(span, message, "give each token of a line its own name"));
        }
        Ok(self.token_code(text))
    }
}

fn combine(operator: Operator, left: Scaled, right: Scaled, span: Span) -> Result<Scaled, Fault> {
    let too_precise = || {
        let message = "this arithmetic on decimals cannot be exact";
        Fault::new(span, message, format!("keep to {MAX_DECIMALS} decimals and constant powers"))
    };
    let common = left.scale.max(right.scale);
    let (left, right, scale) = match (operator, &left.expr, &right.expr) {
        (Operator::Power, _, _) if right.scale > 0 => return Err(too_precise()),
        (Operator::Power, Expr::Const(10), &Expr::Const(exponent @ -18..0)) if common == 0 => {
            return Ok(Scaled { expr: Expr::Const(1), scale: -exponent as u32 });
        }
        (Operator::Power, _, &Expr::Const(exponent @ 0..=18)) => {
            (left.expr, right.expr, left.scale * exponent as u32)
        }
        (Operator::Power, _, _) if left.scale > 0 => return Err(too_precise()),
        (Operator::Multiply, _, _) => (left.expr, right.expr, left.scale + right.scale),
        (Operator::Divide, _, _) => (left.at_scale(common), right.at_scale(common), 0),
        _ => (left.at_scale(common), right.at_scale(common), common),
    };
    if let (&Expr::Const(a), &Expr::Const(b)) = (&left, &right)
        && let Err(undefined) = operator.apply(a, b)
    {
        let hint = match undefined {
            Undefined::Overflow => {
                "numbers stay below 2^127; a longer one is a word: `x in [0-9]; |x| <= 1000`"
            }
            _ => "arithmetic is on whole numbers",
        };
        return Err(Fault::new(span, format!("this is {undefined}"), hint));
    }
    match scale <= 2 * MAX_DECIMALS {
        true => Ok(Scaled { expr: left.with(operator, right), scale }),
        false => Err(too_precise()),
    }
}
