//! The bounds of a variable as the rules write them, such as `n` under `1 <= l <= r <= n`.

use super::expr::{Condition, Expr, Operator, Relation};
use super::model::{Model, ScopeId, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Lower,
    Upper,
}

impl Side {
    /// Whether `x relation y` makes `y` a bound of `x` on this side.
    pub fn is_set_by(self, relation: Relation) -> bool {
        let upwards = if self == Self::Upper { relation } else { relation.flipped() };
        upwards.is_ascending() || relation == Relation::Equal
    }

    /// Of two bounds on this side, picks the tighter.
    fn tighter(self) -> Operator {
        if self == Self::Upper { Operator::Min } else { Operator::Max }
    }
}

/// The bound of `var` in terms of what is known in `outer`. A step to another variable of the
/// list counts as `<=` even if it is `<`, so that under `u < v <= n` both end at `n`.
pub fn written_bound(model: &Model, var: VarId, outer: ScopeId, side: Side) -> Option<Expr> {
    let is_outer = |var: VarId| model.reaches(outer, model.vars[var].scope);
    let inwards = if side == Side::Upper { -1 } else { 1 };
    let mut bounds = Vec::new();
    let mut chain = vec![var];
    let mut visited = 0;
    while let Some(&var) = chain.get(visited) {
        visited += 1;
        let set = model.vars[var].set.as_deref().unwrap_or_default();
        let end = if side == Side::Upper { set.last() } else { set.first() };
        bounds.extend(end.copied().map(Expr::Const));
        for rule in &model.rules {
            let (bound, is_strict) = match rule.condition.solved_for(var) {
                Some((relation, other)) if side.is_set_by(relation) => {
                    (other.clone(), relation.is_strict())
                }
                _ => match absolute_bound(&rule.condition, var, side) {
                    Some(found) => found,
                    None => continue,
                },
            };
            match bound {
                _ if bound.vars().into_iter().all(is_outer) => {
                    bounds.push(bound.plus(if is_strict { inwards } else { 0 }));
                }
                Expr::Var(next) if !chain.contains(&next) => chain.push(next),
                _ => {}
            }
        }
    }
    bounds.dedup();
    bounds.into_iter().reduce(|a, b| a.with(side.tighter(), b))
}

/// The bound that `|var| <= c` sets, and whether it is strict.
fn absolute_bound(condition: &Condition, var: VarId, side: Side) -> Option<(Expr, bool)> {
    let Condition::Compare(Expr::Abs(inner), relation, limit) = condition else { return None };
    let bound = match side {
        Side::Upper => limit.clone(),
        Side::Lower => Expr::Const(0).with(Operator::Subtract, limit.clone()),
    };
    (**inner == Expr::Var(var) && relation.is_ascending()).then_some((bound, relation.is_strict()))
}
