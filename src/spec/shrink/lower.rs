//! Edits that move values towards the simplest.

use std::ops::Range;

use super::draft::Draft;
use crate::spec::Spec;
use crate::spec::case::Case;
use crate::spec::measure::Role;
use crate::spec::model::{Kind, VarId};

pub struct Lower {
    pub target: Target,
    pub change: Change,
}

#[derive(Clone)]
pub enum Target {
    All(Vec<VarId>),
    Rows(VarId, Range<usize>),
    /// Wherever a name of this one's type has this value.
    Equal(VarId, i128),
    Pair([(VarId, usize); 2]),
}

#[derive(Clone, Copy)]
pub enum Change {
    Simplest,
    /// Moves each value this far towards the simplest.
    Approach(u128),
    Divide(i128),
    Set(i128),
    Negate,
    /// Keeps only the first digit.
    Round,
    /// Replaces the values by the simplest that are in the same order.
    Rank,
    Sort,
    /// Moves this much of the first value to the second.
    Transfer(u128),
}

/// A variable, a row, and the value there.
type Cell = (VarId, usize, i128);

impl Target {
    fn cells(&self, spec: &Spec, case: &Case) -> Vec<Cell> {
        let vars = &spec.model.vars;
        let cell = |(var, row)| Some((var, row, case.get(var, row)?));
        let column = |var: VarId| {
            (0..case.row_count(vars[var].scope)).filter_map(move |row| cell((var, row)))
        };
        match self {
            Self::All(vars) => vars.iter().copied().flat_map(column).collect(),
            Self::Rows(var, rows) => rows.clone().filter_map(|row| cell((*var, row))).collect(),
            Self::Pair(pair) => pair.iter().copied().filter_map(cell).collect(),
            Self::Equal(like, value) => {
                let alike = (0..vars.len()).filter(|&var| {
                    vars[var].kind == vars[*like].kind && spec.roles[var] != Role::Size
                });
                alike.flat_map(column).filter(|cell| cell.2 == *value).collect()
            }
        }
    }

    /// How far all of the values that are not yet the simplest can move.
    pub fn least_distance(&self, spec: &Spec, case: &Case) -> u128 {
        let simplest = simplest_values(spec);
        let distances =
            self.cells(spec, case).into_iter().map(|(var, _, value)| value.abs_diff(simplest[var]));
        distances.filter(|&distance| distance > 0).min().unwrap_or(0)
    }
}

impl Lower {
    pub fn apply<'a>(&self, spec: &'a Spec, case: &Case) -> Option<Draft<'a>> {
        let cells = self.target.cells(spec, case);
        let values = self.change.apply(spec, &cells)?;
        if cells.iter().zip(&values).all(|(cell, &value)| cell.2 == value) {
            return None;
        }
        let mut draft = Draft::new(spec, case);
        for (&(var, row, _), value) in cells.iter().zip(values) {
            draft.case.set(var, row, spec.domains[var].clamp(value));
        }
        Some(draft)
    }
}

impl Change {
    fn apply(self, spec: &Spec, cells: &[Cell]) -> Option<Vec<i128>> {
        let simplest = simplest_values(spec);
        let each = |change: &dyn Fn(VarId, i128) -> i128| {
            cells.iter().map(|&(var, _, value)| change(var, value)).collect()
        };
        let is_arithmetic = matches!(self, Self::Divide(_) | Self::Negate | Self::Round);
        if is_arithmetic
            && cells.iter().any(|cell| !matches!(spec.model.vars[cell.0].kind, Kind::Number { .. }))
        {
            return None;
        }
        let mut sorted: Vec<_> = cells.iter().map(|cell| cell.2).collect();
        Some(match self {
            Self::Simplest => each(&|var, _| simplest[var]),
            Self::Approach(step) => each(&|var, value| approach(value, simplest[var], step)),
            Self::Divide(divisor) => each(&|_, value| value / divisor),
            Self::Set(value) => vec![value; cells.len()],
            Self::Negate => each(&|_, value| value.saturating_abs()),
            Self::Round => {
                each(&|_, value| value - value % 10i128.pow(value.unsigned_abs().max(1).ilog10()))
            }
            Self::Sort => {
                cells.iter().all(|cell| cell.0 == cells[0].0).then_some(())?;
                sorted.sort_unstable();
                sorted
            }
            Self::Rank => {
                sorted.sort_unstable();
                sorted.dedup();
                let origin = cells.iter().map(|cell| simplest[cell.0]).min()?;
                let below = sorted.partition_point(|&value| value < origin) as i128;
                each(&|var, value| {
                    let rank = sorted.partition_point(|&other| other < value);
                    match &spec.model.vars[var].set {
                        Some(set) => set[rank.min(set.len() - 1)],
                        None => origin.saturating_add(rank as i128 - below),
                    }
                })
            }
            Self::Transfer(step) => {
                let &[(var, _, first), (other, _, second)] = cells else { return None };
                let total = first.checked_add(second)?;
                let raised = spec.domains[other].clamp(total.checked_sub(approach(
                    first,
                    simplest[var],
                    step,
                ))?);
                vec![total.checked_sub(raised)?, raised]
            }
        })
    }
}

fn simplest_values(spec: &Spec) -> Vec<i128> {
    (0..spec.model.vars.len()).map(|var| spec.simplest(var)).collect()
}

fn approach(value: i128, goal: i128, step: u128) -> i128 {
    match value > goal {
        true => value.saturating_sub_unsigned(step).max(goal),
        false => value.saturating_add_unsigned(step).min(goal),
    }
}
