//! Makes an edited case valid again, changing as little as it can.

use crate::spec::Spec;
use crate::spec::case::{At, Case};
use crate::spec::expr::Relation;
use crate::spec::measure::Role;
use crate::spec::model::{Kind, PropertyKind};
use crate::spec::plan::Step;
use crate::spec::solver::Solver;

pub fn mend(spec: &Spec, mut case: Case) -> Option<Case> {
    if case.check().is_err() {
        rank_permutations(&mut case);
        solve_equations(spec, &mut case);
        spec.steps.iter().try_for_each(|step| refit(spec, step, &mut case))?;
        case.check().ok()?;
    }
    case.has_expected_lengths().then_some(case)
}

/// Closes the gaps that dropped numbers leave, keeping the order of the rest.
fn rank_permutations(case: &mut Case) {
    for property in &case.model.clone().properties {
        let PropertyKind::Permutation { first } = &property.kind else { continue };
        for row in 0..case.row_count(property.group.owner) {
            let Ok(first) = case.eval(first, At { scope: property.group.owner, row }) else {
                continue;
            };
            let mut rows = case.property_rows(property, row);
            rows.sort_by_key(|&row| case.get(property.vars[0], row));
            for (rank, row) in (0..).zip(rows) {
                case.set(property.vars[0], row, first.saturating_add(rank));
            }
        }
    }
}

/// Under `k = sum(a)`, it is `k` that follows an edit of `a`.
fn solve_equations(spec: &Spec, case: &mut Case) {
    for rule in &spec.model.rules {
        let follows = |&&var: &&usize| {
            matches!(spec.roles[var], Role::Value | Role::Position)
                && spec.model.vars[var].scope == rule.scope
        };
        let solved = rule
            .vars
            .iter()
            .filter(follows)
            .find_map(|&var| Some((var, rule.condition.solved_for(var)?)));
        let Some((var, (Relation::Equal, other))) = solved else { continue };
        for row in 0..case.row_count(rule.scope) {
            if let Ok(value) = case.eval(other, At { scope: rule.scope, row }) {
                case.set(var, row, value);
            }
        }
    }
}

/// Moves each value of one variable to the nearest that the rules allow. What decides the rows of
/// the case has to stay.
fn refit(spec: &Spec, step: &Step, case: &mut Case) -> Option<()> {
    if spec.roles[step.var] != Role::Size && spec.model.vars[step.var].kind != Kind::Selector {
        let mut solver = Solver::new(spec, step, &spec.domains);
        for owner_row in 0..case.row_count(step.group.owner) {
            let rows = solver.rows(case, owner_row);
            if !rows.is_empty() {
                solver.enter_group(case, owner_row, &rows)?;
            }
            for row in rows {
                solver.enter_row(case, row, None)?;
                let wanted = case.get(step.var, row).unwrap_or(0);
                let value = solver.nearest(case, row, wanted, &mut |_, _| true)?;
                solver.commit(case, row, value);
            }
        }
    }
    case.complete_totals(step).ok()
}
