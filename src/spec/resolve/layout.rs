//! Declares the variables and scopes of the layout.

use super::names::excludes;
use super::{Declaration, Resolver};
use crate::spec::diagnostic::{Fault, Span};
use crate::spec::expr::{Condition, Expr, Relation};
use crate::spec::model::{Branch, Either, Field, Item, Kind, Scope, ScopeId, Var, VarId};
use crate::spec::syntax::{self, Name, Term};

impl Resolver<'_> {
    pub(super) fn block(
        &mut self,
        items: &[syntax::Item],
        scope: ScopeId,
    ) -> Result<Vec<Item>, Fault> {
        let mut block = Vec::new();
        for item in items {
            let item = self.item(item, scope)?;
            if let (Some(Item::OpenRepeat { body, scope, .. }), Item::Line(end)) =
                (block.last(), &item)
            {
                self.forbid_early_end(&body[0], end, self.model.scopes[*scope].span)?;
            }
            block.push(item);
        }
        Ok(block)
    }

    fn item(&mut self, item: &syntax::Item, parent: ScopeId) -> Result<Item, Fault> {
        match item {
            syntax::Item::Line(fields) => self.line(fields, parent),
            syntax::Item::Repeat { count, body } => {
                let scope = self.list_scope(count, parent)?;
                Ok(Item::Repeat { scope, body: self.block(body, scope)? })
            }
            syntax::Item::OpenRepeat { min, max, body } => {
                let (scope, count, min) = self.open_scope("repeats", min, max, parent)?;
                Ok(Item::OpenRepeat { scope, count, min, body: self.block(body, scope)? })
            }
            syntax::Item::Either { branches, span } => self.either(branches, parent, *span),
        }
    }

    /// A scope whose length is not printed, the variable for that length, and its lower bound.
    fn open_scope(
        &mut self,
        name: &str,
        min: &Term,
        max: &Term,
        parent: ScopeId,
    ) -> Result<(ScopeId, VarId, Expr), Fault> {
        let span = min.span.to(max.span);
        let (min, max) = (self.length(min, parent)?, self.length(max, parent)?);
        let count = self.new_var(name, Kind::RepeatCount, parent, span)?;
        for (relation, bound) in [(Relation::AtLeast, min.clone()), (Relation::AtMost, max)] {
            self.add_rule(Condition::Compare(Expr::Var(count), relation, bound), span)?;
        }
        Ok((self.scope(Expr::Var(count), parent, span), count, min))
    }

    fn either(
        &mut self,
        blocks: &[Vec<syntax::Item>],
        scope: ScopeId,
        span: Span,
    ) -> Result<Item, Fault> {
        let selector = self.new_var("branch", Kind::Selector, scope, span)?;
        self.model.vars[selector].set = Some((1..=blocks.len() as i128).collect());
        let first_scope = self.model.scopes.len();
        let mut branches = Vec::new();
        for (number, block) in (1..).zip(blocks) {
            self.path.push(Branch { selector, number });
            branches.push(self.block(block, scope)?);
            self.path.pop();
        }
        let (vars, scopes) =
            (selector..self.model.vars.len(), first_scope..self.model.scopes.len());
        Ok(Item::Either(Either { selector, branches, vars, scopes }))
    }

    fn line(&mut self, fields: &[syntax::Field], scope: ScopeId) -> Result<Item, Fault> {
        if let [syntax::Field::Name { name, lengths }] = fields
            && let [rows, columns] = &lengths[..]
        {
            let scope = self.list_scope(rows, scope)?;
            let row = self.field(name, Some(columns), scope)?;
            let var = self.lookup(name)?;
            self.model.matrices.push(self.model.word_length(var).unwrap_or(var));
            return Ok(Item::Repeat { scope, body: vec![Item::Line(vec![row])] });
        }
        let fields = fields.iter().map(|field| match field {
            syntax::Field::Literal(token) => Ok(Field::Literal(token.clone())),
            syntax::Field::Name { name, lengths } if lengths.len() < 2 => {
                self.field(name, lengths.first(), scope)
            }
            syntax::Field::OpenList { name, min, max } => {
                let (list, ..) =
                    self.open_scope(&format!("length of {}", name.text), min, max, scope)?;
                Ok(Field::List(list, Box::new(self.field(name, None, list)?)))
            }
            syntax::Field::Name { name, .. } => Err(Fault::new(
                name.span,
                "a matrix has two lengths, and a line of the layout to itself",
                "put `;` around it; for more dimensions write `repeat k { a[n][m] }`",
            )),
        });
        fields.collect::<Result<_, _>>().map(Item::Line)
    }

    fn field(
        &mut self,
        name: &Name,
        length: Option<&Term>,
        scope: ScopeId,
    ) -> Result<Field, Fault> {
        let declared = self.types[&name.text].clone();
        let kind = declared.kind.unwrap_or(Kind::Number { scale: 0 });
        match (length, kind) {
            (Some(length), Kind::Character) if !declared.is_measured => {
                let scope = self.list_scope(length, scope)?;
                self.declare(name, Kind::Character, scope).map(Field::Text)
            }
            (Some(length), _) => {
                let scope = self.list_scope(length, scope)?;
                Ok(Field::List(scope, Box::new(self.field(name, None, scope)?)))
            }
            (None, Kind::Character) => {
                let length = format!("|{}|", name.text);
                let length = self.shared_var(&length, Kind::WordLength, scope, name.span)?;
                let scope = self.scope(Expr::Var(length), scope, name.span);
                self.declare(name, Kind::Character, scope).map(Field::Text)
            }
            (None, kind) => self.declare(name, kind, scope).map(Field::Value),
        }
    }

    fn declare(&mut self, name: &Name, kind: Kind, scope: ScopeId) -> Result<VarId, Fault> {
        let is_apart = |earlier: &Declaration| {
            earlier.path.iter().zip(&self.path).any(|(a, b)| excludes(a, b))
        };
        if !self.declarations.get(&name.text).into_iter().flatten().all(is_apart) {
            return Err(Fault::new(
                name.span,
                format!("`{}` is declared twice", name.text),
                "give it another name: only the branches of one `either` may share names",
            ));
        }
        let var = self.shared_var(&name.text, kind, scope, name.span)?;
        let declaration = Declaration { var, path: self.path.clone() };
        self.declarations.entry(name.text.clone()).or_default().push(declaration);
        Ok(var)
    }

    fn new_var(
        &mut self,
        name: &str,
        kind: Kind,
        scope: ScopeId,
        span: Span,
    ) -> Result<VarId, Fault> {
        let branches = self.path.last().copied().into_iter().collect();
        self.add_var(Var { name: name.to_owned(), span, kind, scope, branches, set: None })
    }

    /// The variable that another branch declared alike, or else a new one.
    fn shared_var(
        &mut self,
        name: &str,
        kind: Kind,
        scope: ScopeId,
        span: Span,
    ) -> Result<VarId, Fault> {
        let is_same = |var: &Var| var.name == name && var.kind == kind && var.scope == scope;
        let Some(var) = self.model.vars.iter().position(is_same) else {
            return self.new_var(name, kind, scope, span);
        };
        self.model.vars[var].branches.extend(self.path.last());
        Ok(var)
    }

    fn length(&mut self, term: &Term, scope: ScopeId) -> Result<Expr, Fault> {
        self.layout_scope = Some(scope);
        let length = self.integer(term)?;
        let vars = &self.model.vars;
        match length.vars().into_iter().find(|&var| !self.model.reaches(scope, vars[var].scope)) {
            None => Ok(length),
            Some(list) => Err(Fault::new(
                term.span,
                format!("`{}` has many values here, and a length needs one", vars[list].name),
                "use one element, as in `a[1]`, or a total, as in `sum(a)`",
            )),
        }
    }

    fn list_scope(&mut self, length: &Term, parent: ScopeId) -> Result<ScopeId, Fault> {
        let expr = self.length(length, parent)?;
        Ok(self.scope(expr, parent, length.span))
    }

    /// Lists of one length that exist together share a scope.
    fn scope(&mut self, length: Expr, parent: ScopeId, span: Span) -> ScopeId {
        let branch = self.path.last().copied();
        let selector = |branch: Option<&Branch>| branch.map(|branch| branch.selector);
        let is_word =
            matches!(length, Expr::Var(var) if self.model.vars[var].kind == Kind::WordLength);
        let scopes = &mut self.model.scopes;
        let alike = || (1..scopes.len()).filter(|&scope| scopes[scope].length == length);
        let same = alike().find(|&scope| {
            let Scope { branches, parent: other, span: first, .. } = &scopes[scope];
            let is_shared_word = is_word && first.text(self.sources) == span.text(self.sources);
            *other == parent
                && (is_shared_word || selector(branches.first()) == selector(branch.as_ref()))
        });
        if let Some(same) = same {
            scopes[same].branches.extend(branch);
            return same;
        }
        let (axis, depth) = (alike().next().unwrap_or(scopes.len()), scopes[parent].depth + 1);
        let branches = branch.into_iter().collect();
        scopes.push(Scope { parent, length, span, axis, depth, branches });
        scopes.len() - 1
    }

    /// In `repeat 1..9 { a b }; 0 0`, no `a b` can be `0 0`, since the repeat would end there.
    fn forbid_early_end(&mut self, first: &Item, end: &[Field], span: Span) -> Result<(), Fault> {
        let Item::Line(fields) = first else { return Ok(()) };
        let differs = |pair: (&Field, &Field)| match pair {
            (&Field::Value(var), Field::Literal(token)) => {
                let declared: &Var = &self.model.vars[var];
                let value =
                    token.parse().ok().filter(|_| declared.kind == Kind::Number { scale: 0 })?;
                Some(Condition::Compare(Expr::Var(var), Relation::Unequal, Expr::Const(value)))
            }
            _ => None,
        };
        match fields.iter().zip(end).map(differs).collect::<Option<Vec<_>>>() {
            Some(parts) if fields.len() == end.len() && !parts.is_empty() => {
                self.add_rule(Condition::Any(parts), span)
            }
            _ => Ok(()),
        }
    }
}
