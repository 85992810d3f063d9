//! A spec with its names resolved.
//!
//! A case is stored like a set of tables. Each list, `repeat` or word is a *scope*, each of its
//! items is a *row*, and each name is a *variable* with one value for every row of its scope.
//! What the input does not print (a word's length, the branch that an `either` took) is a
//! variable too, so the rest of the library needs no special cases for it.

use std::ops::Range;

use super::diagnostic::Span;
pub use super::expr::VarId;
use super::expr::{Condition, Expr, Relation};

pub type ScopeId = usize;

/// The scope of the whole input. It has one row.
pub const ROOT: ScopeId = 0;
/// The code of the first token that is longer than one character.
pub const FIRST_TOKEN_CODE: i128 = char::MAX as i128 + 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An integer, or a decimal that is stored times 10 to the power of `scale`.
    Number {
        scale: u32,
    },
    Character,
    Token,
    WordLength,
    /// The length of a `repeat` or a list that does not print it.
    RepeatCount,
    /// The branch that an `either` took, from 1.
    Selector,
    /// The row's position in its list, from 1.
    Index,
    Element {
        list: VarId,
        indices: Vec<Expr>,
    },
    /// The sum of `term` over the rows of a scope.
    Total {
        term: Expr,
        over: ScopeId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Branch {
    pub selector: VarId,
    pub number: i128,
}

#[derive(Clone, Debug)]
pub struct Var {
    pub name: String,
    pub span: Span,
    pub kind: Kind,
    pub scope: ScopeId,
    /// The variable has a value where one of these is taken, or everywhere if there is none.
    pub branches: Vec<Branch>,
    /// The only values allowed, sorted.
    pub set: Option<Vec<i128>>,
}

impl Var {
    /// Whether the other variables determine this one.
    pub fn is_derived(&self) -> bool {
        matches!(self.kind, Kind::Index | Kind::Element { .. } | Kind::Total { .. })
    }

    pub fn is_printed(&self) -> bool {
        matches!(self.kind, Kind::Number { .. } | Kind::Character | Kind::Token)
    }

    pub fn scale(&self) -> u32 {
        if let Kind::Number { scale } = self.kind { scale } else { 0 }
    }
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub parent: ScopeId,
    /// How many rows it has in each row of its parent.
    pub length: Expr,
    /// The length as it was written.
    pub span: Span,
    /// Scopes whose lengths are written alike have the same axis, and go in step.
    pub axis: ScopeId,
    pub depth: usize,
    /// It has rows where one of these is taken, or everywhere if there is none.
    pub branches: Vec<Branch>,
}

/// The rows that a total or a property ranges over: those of `scope` within one row of `owner`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    pub scope: ScopeId,
    pub owner: ScopeId,
}

#[derive(Clone, Debug)]
pub enum Item {
    Line(Vec<Field>),
    Repeat { scope: ScopeId, body: Vec<Item> },
    OpenRepeat { scope: ScopeId, count: VarId, min: Expr, body: Vec<Item> },
    Either(Either),
}

#[derive(Clone, Debug)]
pub struct Either {
    pub selector: VarId,
    pub branches: Vec<Vec<Item>>,
    /// What the branches declare.
    pub vars: Range<VarId>,
    pub scopes: Range<ScopeId>,
}

#[derive(Clone, Debug)]
pub enum Field {
    Literal(String),
    Value(VarId),
    /// The characters of a string or a word, without blanks between them.
    Text(VarId),
    List(ScopeId, Box<Field>),
}

/// A condition that holds for every value of its variables.
#[derive(Clone, Debug)]
pub struct Rule {
    pub condition: Condition,
    pub vars: Vec<VarId>,
    /// The scope whose rows it is checked on.
    pub scope: ScopeId,
    /// Scopes that are not in step with that one, so that every combination of rows counts.
    pub crossed: Vec<ScopeId>,
    pub span: Span,
}

/// A rule about the rows of a group taken together.
#[derive(Clone, Debug)]
pub struct Property {
    pub kind: PropertyKind,
    pub vars: Vec<VarId>,
    pub group: Group,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PropertyKind {
    Distinct,
    /// How each value relates to the next.
    Ordered(Relation),
    Permutation {
        first: Expr,
    },
    Graph {
        rule: GraphRule,
        first: Expr,
        last: Expr,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphRule {
    Tree,
    Connected,
    Simple,
    Acyclic,
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub layout: Vec<Item>,
    pub vars: Vec<Var>,
    pub scopes: Vec<Scope>,
    pub rules: Vec<Rule>,
    pub properties: Vec<Property>,
    /// The tokens with codes from `FIRST_TOKEN_CODE` on.
    pub tokens: Vec<String>,
    /// The variables declared as `a[n][m]`, or the lengths of the words so declared.
    pub matrices: Vec<VarId>,
}

impl Model {
    /// `scope` and those around it, innermost first, without the root.
    pub fn ancestry(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + '_ {
        std::iter::successors(Some(scope), |&inner| Some(self.scopes[inner].parent))
            .take_while(|&scope| scope != ROOT)
    }

    /// Whether `inner` is `outer` or lies in it.
    pub fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        outer == ROOT || self.ancestry(inner).any(|scope| scope == outer)
    }

    /// Whether a row of `from` determines one row of `target`.
    pub fn reaches(&self, from: ScopeId, target: ScopeId) -> bool {
        self.encloses(target, from)
            || self.in_step(from, target).is_some()
                && self.reaches(from, self.scopes[target].parent)
    }

    /// The scope around `from` that goes in step with `target`.
    pub fn in_step(&self, from: ScopeId, target: ScopeId) -> Option<ScopeId> {
        let Scope { axis, parent, .. } = self.scopes[target];
        let alike = |scope: &ScopeId| self.scopes[*scope].axis == axis;
        // In two square matrices, rows go with rows and columns with columns.
        let rank = self.ancestry(parent).filter(alike).count();
        let count = self.ancestry(from).filter(alike).count();
        self.ancestry(from).filter(alike).nth(count.checked_sub(rank + 1)?)
    }

    /// The variable that holds the length of `var`, if that is a word.
    pub fn word_length(&self, var: VarId) -> Option<VarId> {
        let Var { kind, scope, .. } = &self.vars[var];
        match (kind, &self.scopes[*scope].length) {
            (Kind::Character, &Expr::Var(length))
                if self.vars[length].kind == Kind::WordLength && length + 1 == var =>
            {
                Some(length)
            }
            _ => None,
        }
    }

    /// The variable that holds the length of `scope`, if the input does not print it.
    pub fn unprinted_count(&self, scope: ScopeId) -> Option<VarId> {
        match self.scopes[scope].length {
            Expr::Var(count) if self.vars[count].kind == Kind::RepeatCount => Some(count),
            _ => None,
        }
    }

    /// The innermost list, matrix or `repeat` that holds the single values of `var`.
    pub fn group_of(&self, var: VarId) -> Group {
        let scope = self.vars[var].scope;
        let parent = self.scopes[scope].parent;
        let owner = if self.matrices.contains(&var) { self.scopes[parent].parent } else { parent };
        Group { scope, owner }
    }

    /// How many rows a group has.
    pub fn group_length(&self, group: Group) -> Expr {
        let scopes = self.ancestry(group.scope).take_while(|&scope| scope != group.owner);
        scopes.fold(Expr::Const(1), |product, scope| {
            product.with(super::expr::Operator::Multiply, self.scopes[scope].length.clone())
        })
    }

    /// The stored variables that the value of `var` comes from.
    pub fn inputs(&self, var: VarId) -> Vec<VarId> {
        let direct = match &self.vars[var].kind {
            Kind::Index => Vec::new(),
            Kind::Total { term, .. } => term.vars(),
            Kind::Element { list, indices } => {
                indices.iter().flat_map(Expr::vars).chain([*list]).collect()
            }
            _ => return vec![var],
        };
        direct.into_iter().flat_map(|input| self.inputs(input)).collect()
    }

    pub fn token_code(&self, token: &str) -> Option<i128> {
        let mut characters = token.chars();
        match (characters.next(), characters.next()) {
            (Some(only), None) => Some(u32::from(only).into()),
            _ => Some(FIRST_TOKEN_CODE + self.tokens.iter().position(|t| t == token)? as i128),
        }
    }
}
