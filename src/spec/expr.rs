//! Expressions and conditions over a spec's variables, and their exact evaluation.
//!
//! Every value is an integer: a decimal is scaled, a character is its code, and a longer token
//! has a code past the last character's.

use super::divisors::gcd;
use std::cmp::Ordering;

/// An index into the variables of a spec.
pub type VarId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    /// 1 if both sides are equal, else 0. `count` is a sum of these.
    Matches,
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undefined {
    #[error("a value that the input does not have")]
    Absent,
    #[error("an overflow of 128 bits")]
    Overflow,
    #[error("a division by zero")]
    DivisionByZero,
    #[error("a negative exponent")]
    NegativeExponent,
}

impl Operator {
    pub fn apply(self, left: i128, right: i128) -> Result<i128, Undefined> {
        let result = match self {
            Self::Divide | Self::Remainder if right == 0 => return Err(Undefined::DivisionByZero),
            Self::Power if right < 0 => return Err(Undefined::NegativeExponent),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => floor_div(left, right),
            Self::Remainder => left.checked_rem_euclid(right),
            // Past 128, only the exponent's parity can matter.
            Self::Power => left.checked_pow(right.min(128 + right % 2) as u32),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Gcd => gcd(left.unsigned_abs(), right.unsigned_abs()).try_into().ok(),
            Self::Matches => Some((left == right).into()),
        };
        result.ok_or(Undefined::Overflow)
    }
}

pub fn floor_div(left: i128, right: i128) -> Option<i128> {
    let quotient = left.checked_div(right)?;
    Some(quotient - i128::from((left < 0) != (right < 0) && quotient * right != left))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Const(i128),
    Var(VarId),
    Abs(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

impl Expr {
    /// `self operator right`, folded if that is a constant or changes nothing.
    pub fn with(self, operator: Operator, right: Expr) -> Expr {
        match (operator, &self, &right) {
            (_, &Self::Const(a), &Self::Const(b)) if let Ok(value) = operator.apply(a, b) => {
                Self::Const(value)
            }
            (Operator::Add | Operator::Subtract, _, Self::Const(0)) => self,
            (Operator::Multiply, _, Self::Const(1)) => self,
            (Operator::Multiply, Self::Const(1), _) => right,
            (Operator::Min | Operator::Max, _, _) if self == right => self,
            _ => Self::Binary(operator, Box::new(self), Box::new(right)),
        }
    }

    pub fn plus(self, offset: i128) -> Expr {
        self.with(Operator::Add, Self::Const(offset))
    }

    pub fn eval(&self, value: &impl Fn(VarId) -> Option<i128>) -> Result<i128, Undefined> {
        match self {
            Self::Const(constant) => Ok(*constant),
            Self::Var(var) => value(*var).ok_or(Undefined::Absent),
            Self::Abs(inner) => inner.eval(value)?.checked_abs().ok_or(Undefined::Overflow),
            Self::Binary(operator, left, right) => {
                operator.apply(left.eval(value)?, right.eval(value)?)
            }
        }
    }

    pub fn collect_vars(&self, vars: &mut Vec<VarId>) {
        match self {
            Self::Var(var) if !vars.contains(var) => vars.push(*var),
            Self::Const(_) | Self::Var(_) => {}
            Self::Abs(inner) => inner.collect_vars(vars),
            Self::Binary(_, left, right) => {
                left.collect_vars(vars);
                right.collect_vars(vars);
            }
        }
    }

    pub fn vars(&self) -> Vec<VarId> {
        let mut vars = Vec::new();
        self.collect_vars(&mut vars);
        vars
    }

    pub fn mentions(&self, var: VarId) -> bool {
        match self {
            Self::Const(_) => false,
            Self::Var(other) => *other == var,
            Self::Abs(inner) => inner.mentions(var),
            Self::Binary(_, left, right) => left.mentions(var) || right.mentions(var),
        }
    }

    /// The variable and the value, if this is the term of a `count`.
    pub fn as_match(&self) -> Option<(VarId, i128)> {
        match self {
            Self::Binary(Operator::Matches, left, right) => match (&**left, &**right) {
                (&Self::Var(var), &Self::Const(value)) => Some((var, value)),
                _ => None,
            },
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Relation {
    pub fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Equal => ordering.is_eq(),
            Self::Unequal => ordering.is_ne(),
            Self::AtLeast => ordering.is_ge(),
            Self::Greater => ordering.is_gt(),
        }
    }

    /// The same relation with its sides swapped.
    pub fn flipped(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            Self::Equal | Self::Unequal => self,
        }
    }

    pub fn is_strict(self) -> bool {
        matches!(self, Self::Less | Self::Greater)
    }

    pub fn is_ascending(self) -> bool {
        matches!(self, Self::Less | Self::AtMost)
    }
}

/// One side of a comparison of whole words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word {
    /// The variable that holds the characters.
    Var(VarId),
    Literal(Vec<i128>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Compare(Expr, Relation, Expr),
    CompareWords(Word, Relation, Word),
    /// The members are sorted.
    In(Expr, Vec<i128>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub fn holds(
        &self,
        value: &impl Fn(VarId) -> Option<i128>,
        word: &impl Fn(&Word) -> Option<Vec<i128>>,
    ) -> Result<bool, Undefined> {
        match self {
            Self::Compare(left, relation, right) => {
                Ok(relation.accepts(left.eval(value)?.cmp(&right.eval(value)?)))
            }
            Self::CompareWords(left, relation, right) => {
                let (left, right) = word(left).zip(word(right)).ok_or(Undefined::Absent)?;
                Ok(relation.accepts(left.cmp(&right)))
            }
            Self::In(expr, members) => Ok(members.binary_search(&expr.eval(value)?).is_ok()),
            Self::All(parts) | Self::Any(parts) => {
                let decisive = matches!(self, Self::Any(_));
                for part in parts {
                    if part.holds(value, word)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
        }
    }

    /// The variables that are read as single values.
    pub fn vars(&self) -> Vec<VarId> {
        let mut vars = Vec::new();
        self.walk(&mut |part| match part {
            Self::Compare(left, _, right) => {
                left.collect_vars(&mut vars);
                right.collect_vars(&mut vars);
            }
            Self::In(expr, _) => expr.collect_vars(&mut vars),
            _ => {}
        });
        vars
    }

    /// The variables that are read as whole words.
    pub fn words(&self) -> Vec<VarId> {
        let mut vars = Vec::new();
        self.walk(&mut |part| {
            if let Self::CompareWords(left, _, right) = part {
                for side in [left, right] {
                    if let Word::Var(var) = side {
                        vars.push(*var);
                    }
                }
            }
        });
        vars
    }

    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        if let Self::All(parts) | Self::Any(parts) = self {
            parts.iter().for_each(|part| part.walk(visit));
        }
    }

    /// The word and its possible lengths, if this says that a word is one of some literals.
    pub fn listed_word_lengths(&self) -> Option<(VarId, Vec<i128>)> {
        match self {
            Self::CompareWords(Word::Var(var), Relation::Equal, Word::Literal(literal)) => {
                Some((*var, vec![literal.len() as i128]))
            }
            Self::All(parts) => parts.iter().find_map(Self::listed_word_lengths),
            Self::Any(parts) => {
                let listed: Vec<_> =
                    parts.iter().map(Self::listed_word_lengths).collect::<Option<_>>()?;
                let var = listed[0].0;
                let is_one_word = listed.iter().all(|(other, _)| *other == var);
                let mut lengths: Vec<_> =
                    listed.into_iter().flat_map(|(_, lengths)| lengths).collect();
                lengths.sort_unstable();
                lengths.dedup();
                is_one_word.then_some((var, lengths))
            }
            _ => None,
        }
    }

    /// Whether it only orders two variables or constants, which leaves no gaps in an interval.
    pub fn is_plain_order(&self) -> bool {
        let Self::Compare(left, relation, right) = self else { return false };
        let is_plain = |expr: &Expr| matches!(expr, Expr::Var(_) | Expr::Const(_));
        *relation != Relation::Unequal && is_plain(left) && is_plain(right)
    }

    /// This condition as `var relation other`, if one side is just `var`.
    pub fn solved_for(&self, var: VarId) -> Option<(Relation, &Expr)> {
        match self {
            Self::Compare(left, relation, other) if *left == Expr::Var(var) => {
                Some((*relation, other))
            }
            Self::Compare(other, relation, right) if *right == Expr::Var(var) => {
                Some((relation.flipped(), other))
            }
            _ => None,
        }
    }
}
