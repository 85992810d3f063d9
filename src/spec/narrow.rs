//! Narrows the intervals of variables to the values that one condition leaves them.

use super::expr::{Condition, Expr, Operator, Relation};
use super::interval::{Interval, quotient, quotient_up};
use super::model::{Var, VarId};

pub struct Narrower<'a> {
    pub vars: &'a [Var],
    pub domains: &'a mut [Interval],
    /// Variables that must keep their intervals, since the condition may not apply to them.
    pub frozen: &'a [VarId],
    pub changed: bool,
}

impl Narrower<'_> {
    /// Returns false if the condition cannot hold.
    pub fn enforce(&mut self, condition: &Condition) -> bool {
        match condition {
            Condition::Compare(left, relation, right) => {
                self.bound(left, *relation, right) && self.bound(right, relation.flipped(), left)
            }
            Condition::CompareWords(..) => true,
            Condition::In(expr, set) => self.narrow(expr, expr.range(self.domains).snapped(set)),
            Condition::All(parts) => parts.iter().all(|part| self.enforce(part)),
            Condition::Any(parts) => self.enforce_any(parts),
        }
    }

    fn enforce_any(&mut self, parts: &[Condition]) -> bool {
        let mut hull: Option<Vec<Interval>> = None;
        for part in parts {
            let mut domains = self.domains.to_vec();
            if (Narrower { domains: &mut domains, ..*self }).enforce(part) {
                for (domain, earlier) in domains.iter_mut().zip(hull.iter().flatten()) {
                    *domain = domain.hull(*earlier);
                }
                hull = Some(domains);
            }
        }
        let Some(hull) = hull else { return false };
        self.changed |= hull != self.domains;
        self.domains.copy_from_slice(&hull);
        true
    }

    /// Narrows `expr` so that `expr relation other` can hold.
    fn bound(&mut self, expr: &Expr, relation: Relation, other: &Expr) -> bool {
        let other = other.range(self.domains);
        let target = match relation {
            _ if other.is_empty() => return false,
            Relation::Less => Interval::at_most(other.plus(Interval::point(-1)).hi),
            Relation::AtMost => Interval::at_most(other.hi),
            Relation::Equal => other,
            Relation::AtLeast => Interval::at_least(other.lo),
            Relation::Greater => Interval::at_least(other.plus(Interval::point(1)).lo),
            Relation::Unequal => without(expr.range(self.domains), other),
        };
        self.narrow(expr, target)
    }

    /// Narrows the variables of `expr` so that its value can lie in `target`.
    pub fn narrow(&mut self, expr: &Expr, target: Interval) -> bool {
        let range = expr.range(self.domains);
        let target = target.meet(range);
        if target.is_empty() || target == range {
            return !target.is_empty();
        }
        match expr {
            Expr::Const(_) => true,
            Expr::Var(var) => self.narrow_var(*var, target),
            Expr::Abs(inner) => {
                let range = inner.range(self.domains);
                let sides = [target, target.negated()].map(|side| side.meet(range));
                let possible = sides.into_iter().filter(|side| !side.is_empty());
                self.narrow(inner, possible.fold(Interval::EMPTY, Interval::hull))
            }
            Expr::Binary(operator, left, right) => {
                let (a, b) = (left.range(self.domains), right.range(self.domains));
                let (for_left, for_right) = operands(*operator, a, b, target);
                self.narrow(left, for_left) && self.narrow(right, for_right)
            }
        }
    }

    fn narrow_var(&mut self, var: VarId, target: Interval) -> bool {
        let target = self.vars[var].set.as_ref().map_or(target, |set| target.snapped(set));
        if !target.is_empty() && !self.frozen.contains(&var) {
            self.domains[var] = target;
            self.changed = true;
        }
        !target.is_empty()
    }
}

/// `range` less the value of `other`, where that leaves an interval.
fn without(range: Interval, other: Interval) -> Interval {
    match other.as_point() {
        Some(value) if value == range.lo => Interval::new(value + 1, range.hi),
        Some(value) if value == range.hi => Interval::new(range.lo, value - 1),
        _ => range,
    }
}

/// Where the operands `a` and `b` must lie for the result to lie in `target`.
fn operands(
    operator: Operator,
    a: Interval,
    b: Interval,
    target: Interval,
) -> (Interval, Interval) {
    match operator {
        Operator::Add => (target.minus(b), target.minus(a)),
        Operator::Subtract => (target.plus(b), a.minus(target)),
        Operator::Multiply => (factor(target, b), factor(target, a)),
        Operator::Divide if b.lo > 0 => {
            let remainder = Interval::new(0, b.plus(Interval::point(-1)).hi);
            (target.times(b).plus(remainder), b)
        }
        Operator::Remainder => match b.as_point() {
            Some(modulus) if modulus > 0 => (with_remainder(a, modulus, target), b),
            _ => (a, b),
        },
        Operator::Power => match (a.as_point(), b.as_point()) {
            (_, Some(exponent @ 1..128)) => (base(a, exponent as u32, target), b),
            (Some(base @ 2..), _) if target.hi > 0 && target.hi < i128::MAX => {
                let lo = if target.lo > 1 { (target.lo - 1).ilog(base) + 1 } else { 0 };
                (a, Interval::new(lo.into(), target.hi.ilog(base).into()))
            }
            _ => (a, b),
        },
        Operator::Min => {
            let side = |other: Interval| match other.lo > target.hi {
                true => target,
                false => Interval::at_least(target.lo),
            };
            (side(b), side(a))
        }
        Operator::Max => {
            let side = |other: Interval| match other.hi < target.lo {
                true => target,
                false => Interval::at_most(target.hi),
            };
            (side(b), side(a))
        }
        Operator::Gcd => match target.as_point() {
            Some(divisor @ 2..) => {
                let multiples = |side| with_remainder(side, divisor, Interval::point(0));
                (multiples(a), multiples(b))
            }
            _ => (a, b),
        },
        Operator::Matches if target.lo == 1 => (b, a),
        Operator::Matches if target.hi == 0 => (without(a, b), without(b, a)),
        Operator::Divide | Operator::Matches => (a, b),
    }
}

/// The values that give a product in `target` with some value of `other`.
fn factor(target: Interval, other: Interval) -> Interval {
    if other.hi <= 0 && other.lo < 0 {
        return factor(target.negated(), other.negated());
    }
    if other.contains(0) && target.contains(0) {
        return Interval::ALL;
    }
    if other.lo < 0 {
        return target.hull(target.negated());
    }
    let (least, greatest) = (other.lo.max(1), other.hi.max(1));
    Interval::new(
        quotient_up(target.lo, if target.lo < 0 { least } else { greatest }),
        quotient(target.hi, if target.hi < 0 { greatest } else { least }),
    )
}

/// Moves each end of `range` inwards to a value whose remainder lies in `remainders`.
fn with_remainder(range: Interval, modulus: i128, remainders: Interval) -> Interval {
    let distance = |end: i128, sign: i128, goal: i128| {
        let remainder = end.rem_euclid(modulus);
        match remainders.contains(remainder) || end == i128::MIN || end == i128::MAX {
            true => 0,
            false => (sign * (goal - remainder)).rem_euclid(modulus),
        }
    };
    Interval::new(
        range.lo.saturating_add(distance(range.lo, 1, remainders.lo)),
        range.hi.saturating_sub(distance(range.hi, -1, remainders.hi)),
    )
}

/// The values in `range` whose power can lie in `target`.
fn base(range: Interval, exponent: u32, target: Interval) -> Interval {
    let largest = target.abs().hi;
    let hi = if largest == i128::MAX { largest } else { root(largest, exponent) };
    match range.lo >= 0 && target.lo > 0 {
        true => Interval::new(root(target.lo - 1, exponent) + 1, hi),
        false => Interval::point(hi).hull(Interval::point(hi).negated()),
    }
}

/// Rounds down.
fn root(value: i128, exponent: u32) -> i128 {
    (0..127u32.div_ceil(exponent)).rev().fold(0, |root: i128, bit| {
        let fits = (root | 1 << bit).checked_pow(exponent).is_some_and(|power| power <= value);
        if fits { root | 1 << bit } else { root }
    })
}
