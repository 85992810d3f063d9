//! Interval arithmetic. The ends of `i128` stand for infinity, and results saturate there.

use super::expr::{Condition, Expr, Operator, Relation, floor_div};

const INFINITY: i128 = i128::MAX;
const MINUS_INFINITY: i128 = i128::MIN;

/// The integers from `lo` to `hi`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub lo: i128,
    pub hi: i128,
}

fn is_infinite(value: i128) -> bool {
    value == INFINITY || value == MINUS_INFINITY
}

fn negated(value: i128) -> i128 {
    if is_infinite(value) { !value } else { -value }
}

fn times(a: i128, b: i128) -> i128 {
    match a.signum() * b.signum() {
        1 if is_infinite(a) || is_infinite(b) => INFINITY,
        -1 if is_infinite(a) || is_infinite(b) => MINUS_INFINITY,
        _ => a.saturating_mul(b),
    }
}

/// Rounds down. The divisor is positive.
pub fn quotient(dividend: i128, divisor: i128) -> i128 {
    if is_infinite(dividend) { dividend } else { floor_div(dividend, divisor).unwrap_or(dividend) }
}

/// Rounds up. The divisor is positive.
pub fn quotient_up(dividend: i128, divisor: i128) -> i128 {
    negated(quotient(negated(dividend), divisor))
}

fn power(base: i128, exponent: i128) -> i128 {
    base.saturating_pow(exponent.clamp(0, 128) as u32)
}

impl Interval {
    pub const ALL: Self = Self::new(MINUS_INFINITY, INFINITY);
    pub const EMPTY: Self = Self::new(INFINITY, MINUS_INFINITY);

    pub const fn new(lo: i128, hi: i128) -> Self {
        Self { lo, hi }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub const fn at_least(lo: i128) -> Self {
        Self::new(lo, INFINITY)
    }

    pub const fn at_most(hi: i128) -> Self {
        Self::new(MINUS_INFINITY, hi)
    }

    pub fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    pub fn as_point(self) -> Option<i128> {
        (self.lo == self.hi && !is_infinite(self.lo)).then_some(self.lo)
    }

    pub fn contains(self, value: i128) -> bool {
        self.lo <= value && value <= self.hi
    }

    /// One less than the number of members.
    pub fn width(self) -> u128 {
        if self.is_empty() { 0 } else { self.hi.abs_diff(self.lo) }
    }

    /// The member nearest to `value`.
    pub fn clamp(self, value: i128) -> i128 {
        value.min(self.hi).max(self.lo)
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.lo.max(other.lo), self.hi.min(other.hi))
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.lo.min(other.lo), self.hi.max(other.hi))
    }

    /// The members of a sorted set that lie in this interval.
    pub fn members(self, set: &[i128]) -> &[i128] {
        let from = &set[set.partition_point(|&member| member < self.lo)..];
        &from[..from.partition_point(|&member| member <= self.hi)]
    }

    /// The smallest interval with the same members of `set`.
    pub fn snapped(self, set: &[i128]) -> Self {
        match self.members(set) {
            [] => Self::EMPTY,
            members => Self::new(members[0], members[members.len() - 1]),
        }
    }

    pub fn negated(self) -> Self {
        Self::new(negated(self.hi), negated(self.lo))
    }

    pub fn abs(self) -> Self {
        Self::new(self.lo.max(negated(self.hi)).max(0), self.hi.max(negated(self.lo)))
    }

    pub fn plus(self, other: Self) -> Self {
        let end = |a: i128, b: i128, infinity| match a == infinity || b == infinity {
            true => infinity,
            false => a.saturating_add(b),
        };
        Self::new(end(self.lo, other.lo, MINUS_INFINITY), end(self.hi, other.hi, INFINITY))
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub fn times(self, other: Self) -> Self {
        self.corners(other, times)
    }

    /// The hull of a function that is monotone in each argument.
    fn corners(self, other: Self, function: impl Fn(i128, i128) -> i128) -> Self {
        [(self.lo, other.lo), (self.lo, other.hi), (self.hi, other.lo), (self.hi, other.hi)]
            .into_iter()
            .fold(Self::EMPTY, |hull, (a, b)| hull.hull(Self::point(function(a, b))))
    }

    /// An interval that holds `a operator b` for all members `a` and `b`.
    pub fn apply(self, operator: Operator, other: Self) -> Self {
        if let (Some(a), Some(b)) = (self.as_point(), other.as_point()) {
            return operator.apply(a, b).map_or(Self::EMPTY, Self::point);
        }
        let largest = self.abs().hi;
        match operator {
            _ if self.is_empty() || other.is_empty() => Self::EMPTY,
            Operator::Add => self.plus(other),
            Operator::Subtract => self.minus(other),
            Operator::Multiply => self.times(other),
            Operator::Divide if other.lo >= 0 && other.hi > 0 => {
                self.corners(Self::new(other.lo.max(1), other.hi), quotient)
            }
            Operator::Divide => Self::new(negated(largest), largest),
            Operator::Remainder if self.lo >= 0 && self.hi < other.lo => self,
            Operator::Remainder => Self::new(0, other.abs().plus(Self::point(-1)).hi),
            Operator::Power if self.lo >= 0 => self.corners(other, power),
            Operator::Power => {
                let bound = power(largest, other.hi).max(1);
                let is_even = other.as_point().is_some_and(|exponent| exponent % 2 == 0);
                Self::new(if is_even { 0 } else { negated(bound) }, bound)
            }
            Operator::Min => Self::new(self.lo.min(other.lo), self.hi.min(other.hi)),
            Operator::Max => Self::new(self.lo.max(other.lo), self.hi.max(other.hi)),
            Operator::Gcd if self.contains(0) || other.contains(0) => {
                Self::new(0, largest.max(other.abs().hi))
            }
            Operator::Gcd => Self::new(1, largest.min(other.abs().hi)),
            Operator::Matches => Self::new(0, (!self.meet(other).is_empty()).into()),
        }
    }
}

impl Expr {
    /// An interval that holds every value of this expression, given one for each variable.
    pub fn range(&self, domains: &[Interval]) -> Interval {
        match self {
            Self::Const(value) => Interval::point(*value),
            Self::Var(var) => domains[*var],
            Self::Abs(inner) => inner.range(domains).abs(),
            Self::Binary(operator, left, right) => {
                left.range(domains).apply(*operator, right.range(domains))
            }
        }
    }

    /// Whether evaluation can neither overflow nor divide by zero within `domains`.
    fn is_defined(&self, domains: &[Interval]) -> bool {
        let range = self.range(domains);
        let parts_are_defined = match self {
            Self::Const(_) | Self::Var(_) => return true,
            Self::Abs(inner) => inner.is_defined(domains),
            Self::Binary(operator, left, right) => {
                let is_safe = match operator {
                    Operator::Divide | Operator::Remainder => !right.range(domains).contains(0),
                    Operator::Power => right.range(domains).lo >= 0,
                    _ => true,
                };
                is_safe && left.is_defined(domains) && right.is_defined(domains)
            }
        };
        parts_are_defined && !is_infinite(range.lo) && !is_infinite(range.hi)
    }
}

impl Condition {
    /// Whether it surely holds for all values within `domains`.
    pub fn is_entailed(&self, domains: &[Interval]) -> bool {
        match self {
            Self::Compare(left, relation, right) => {
                let (a, b) = (left.range(domains), right.range(domains));
                let holds = match relation {
                    Relation::Unequal => a.meet(b).is_empty(),
                    _ => relation.accepts(a.hi.cmp(&b.lo)) && relation.accepts(a.lo.cmp(&b.hi)),
                };
                holds && left.is_defined(domains) && right.is_defined(domains)
            }
            Self::In(expr, set) => {
                let range = expr.range(domains);
                range.members(set).len() as u128 > range.width() && expr.is_defined(domains)
            }
            Self::CompareWords(..) => false,
            Self::All(parts) => parts.iter().all(|part| part.is_entailed(domains)),
            // An earlier alternative is evaluated first, and could be an error.
            Self::Any(parts) => parts[0].is_entailed(domains),
        }
    }
}
