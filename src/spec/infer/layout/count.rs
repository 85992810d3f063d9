//! Lengths of lists and numbers of repetitions.

use super::Id;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Count {
    Fixed(usize),
    Formula(Formula),
    /// To the end of the line, or of the input.
    Unprinted,
}

/// An expression of one or two earlier scalars.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Formula {
    pub name: Id,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Same,
    MinusOne,
    MinusTwo,
    PlusOne,
    Half,
    Double,
    DoubleMinusOne,
    Triple,
    Square,
    Pairs,
    Triangle,
    PowerOfTwo,
    Times(Id),
    Plus(Id),
}

impl Count {
    pub fn formula(self) -> Option<Formula> {
        match self {
            Self::Formula(formula) => Some(formula),
            Self::Fixed(_) | Self::Unprinted => None,
        }
    }

    /// `n` or `n-1`.
    pub fn is_plain(self) -> bool {
        self.formula().is_some_and(|formula| matches!(formula.form, Form::Same | Form::MinusOne))
    }

    pub fn uses(self, id: Id) -> bool {
        self.formula().is_some_and(|formula| formula.names().any(|name| name == id))
    }
}

impl Form {
    /// The forms of one name, the most common first.
    pub const UNARY: [Self; 11] = [
        Self::Same,
        Self::MinusOne,
        Self::Double,
        Self::PlusOne,
        Self::PowerOfTwo,
        Self::DoubleMinusOne,
        Self::MinusTwo,
        Self::Triple,
        Self::Square,
        Self::Pairs,
        Self::Triangle,
    ];

    /// The least value of the name at which the formula is positive.
    pub fn least_argument(self) -> i128 {
        match self {
            Self::MinusOne | Self::Half | Self::Pairs => 2,
            Self::MinusTwo => 3,
            _ => 1,
        }
    }
}

impl Formula {
    pub fn names(self) -> impl Iterator<Item = Id> {
        let second = match self.form {
            Form::Times(other) | Form::Plus(other) => Some(other),
            _ => None,
        };
        [self.name].into_iter().chain(second)
    }

    pub fn renamed(self, rename: impl Fn(Id) -> Id) -> Self {
        let form = match self.form {
            Form::Times(other) => Form::Times(rename(other)),
            Form::Plus(other) => Form::Plus(rename(other)),
            form => form,
        };
        Self { name: rename(self.name), form }
    }

    /// `None` if a name or the result is not a count.
    pub fn evaluate(self, value: impl Fn(Id) -> Option<usize>) -> Option<usize> {
        let n = value(self.name)?;
        match self.form {
            Form::Same => Some(n),
            Form::MinusOne => n.checked_sub(1),
            Form::MinusTwo => n.checked_sub(2),
            Form::PlusOne => n.checked_add(1),
            Form::Half => Some(n / 2),
            Form::Double => n.checked_mul(2),
            Form::DoubleMinusOne => n.checked_mul(2)?.checked_sub(1),
            Form::Triple => n.checked_mul(3),
            Form::Square => n.checked_mul(n),
            Form::Pairs => Some(n.checked_mul(n.saturating_sub(1))? / 2),
            Form::Triangle => Some(n.checked_mul(n.checked_add(1)?)? / 2),
            Form::PowerOfTwo => 1_usize.checked_shl(n.try_into().ok()?),
            Form::Times(other) => n.checked_mul(value(other)?),
            Form::Plus(other) => n.checked_add(value(other)?),
        }
    }

    pub fn text(self, name: impl Fn(Id) -> String) -> String {
        let n = name(self.name);
        match self.form {
            Form::Same => n,
            Form::MinusOne => format!("{n}-1"),
            Form::MinusTwo => format!("{n}-2"),
            Form::PlusOne => format!("{n}+1"),
            Form::Half => format!("{n}/2"),
            Form::Double => format!("2*{n}"),
            Form::DoubleMinusOne => format!("2*{n}-1"),
            Form::Triple => format!("3*{n}"),
            Form::Square => format!("{n}*{n}"),
            Form::Pairs => format!("{n}*({n}-1)/2"),
            Form::Triangle => format!("{n}*({n}+1)/2"),
            Form::PowerOfTwo => format!("2^{n}"),
            Form::Times(other) => format!("{n}*{}", name(other)),
            Form::Plus(other) => format!("{n}+{}", name(other)),
        }
    }
}
