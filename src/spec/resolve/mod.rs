//! Gives the names of a syntax tree their meaning, and turns it into a model.

mod layout;
mod names;
mod properties;
mod rules;
mod terms;

use std::collections::BTreeMap;

use super::diagnostic::{Fault, Source, Span};
use super::expr::Expr;
use super::limits::MAX_NAMES;
use super::model::{Branch, FIRST_TOKEN_CODE, Kind, Model, ROOT, Scope, ScopeId, Var, VarId};
use super::syntax::Tree;
use names::Type;

pub fn resolve(tree: &Tree, sources: &[Source]) -> Result<Model, Fault> {
    let root = Scope {
        parent: ROOT,
        length: Expr::Const(1),
        span: Span::default(),
        axis: ROOT,
        depth: 0,
        branches: Vec::new(),
    };
    let mut resolver = Resolver {
        sources,
        model: Model { scopes: vec![root], ..Model::default() },
        types: names::types(tree)?,
        declarations: BTreeMap::new(),
        path: Vec::new(),
        layout_scope: None,
        chosen: Vec::new(),
        subscripts: Vec::new(),
    };
    resolver.model.layout = resolver.block(&tree.layout, ROOT)?;
    resolver.layout_scope = None;
    for rule in &tree.rules {
        resolver.rule(rule)?;
    }
    resolver.complete_properties()?;
    Ok(resolver.model)
}

struct Declaration {
    var: VarId,
    /// The branches around it, outermost first.
    path: Vec<Branch>,
}

struct Resolver<'a> {
    sources: &'a [Source],
    model: Model,
    /// Of every name in the layout, also those not reached yet.
    types: BTreeMap<String, Type>,
    /// A name has several if the branches of an `either` share it.
    declarations: BTreeMap<String, Vec<Declaration>>,
    /// The branches around the current line of the layout.
    path: Vec<Branch>,
    /// The scope around the length that is being resolved. None in rules.
    layout_scope: Option<ScopeId>,
    /// The variables that shared names stand for in the current rule.
    chosen: Vec<VarId>,
    /// The subscripts dropped from the current comparison.
    subscripts: Vec<(VarId, String)>,
}

impl Resolver<'_> {
    fn add_var(&mut self, var: Var) -> Result<VarId, Fault> {
        if self.model.vars.len() == MAX_NAMES {
            let message = format!("a spec has at most {MAX_NAMES} names, totals and elements");
            return Err(Fault::new(var.span, message, "describe like values as one list"));
        }
        self.model.vars.push(var);
        Ok(self.model.vars.len() - 1)
    }

    /// A variable that other variables determine. It has a value where `like` can have one.
    fn derived_var(
        &mut self,
        kind: Kind,
        scope: ScopeId,
        like: Option<VarId>,
        span: Span,
    ) -> Result<VarId, Fault> {
        let vars = &self.model.vars;
        let mut branches = like.map_or(Vec::new(), |like| vars[like].branches.clone());
        if !branches.iter().all(|branch| self.model.reaches(scope, vars[branch.selector].scope)) {
            branches.clear();
        }
        let is_same =
            |var: &Var| var.kind == kind && var.scope == scope && var.branches == branches;
        if let Some(known) = vars.iter().position(is_same) {
            return Ok(known);
        }
        let name = span.text(self.sources).to_owned();
        self.add_var(Var { name, span, kind, scope, branches, set: None })
    }

    fn token_code(&mut self, token: &str) -> i128 {
        self.model.token_code(token).unwrap_or_else(|| {
            self.model.tokens.push(token.to_owned());
            FIRST_TOKEN_CODE + self.model.tokens.len() as i128 - 1
        })
    }

    /// The deepest of `scopes`, followed by those that do not go in step with an earlier one.
    fn independent_scopes(&self, scopes: impl Iterator<Item = ScopeId>) -> Vec<ScopeId> {
        let mut scopes: Vec<_> = scopes.chain([ROOT]).collect();
        scopes.sort_by_key(|&scope| std::cmp::Reverse((self.model.scopes[scope].depth, scope)));
        let mut independent = Vec::new();
        for scope in scopes {
            if !independent.iter().any(|&earlier| self.model.reaches(earlier, scope)) {
                independent.push(scope);
            }
        }
        independent
    }

    /// The one scope from which all of `scopes` can be read.
    fn common_scope(
        &self,
        scopes: impl Iterator<Item = ScopeId>,
        span: Span,
    ) -> Result<ScopeId, Fault> {
        match self.independent_scopes(scopes)[..] {
            [scope] => Ok(scope),
            _ => Err(Fault::new(
                span,
                "these names do not go in step",
                "use names of one `repeat`, or of lists whose length is written alike",
            )),
        }
    }
}
