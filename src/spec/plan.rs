//! The order in which variables get their values, and what each one depends on at its turn.

use super::Spec;
use super::expr::{Expr, Relation};
use super::measure::Role;
use super::model::{Group, Kind, Model, ROOT, ScopeId, VarId};
use super::propagate::Propagator;

/// One variable's turn.
#[derive(Clone, Debug)]
pub struct Step {
    pub var: VarId,
    pub group: Group,
    /// Variables with values already that are the same throughout a group.
    pub outer: Vec<VarId>,
    /// Those that differ from row to row.
    pub inner: Vec<VarId>,
    /// Those in other lists, every value of which counts.
    pub crossed: Vec<VarId>,
    /// Everything whose interval propagation may change.
    pub involved: Vec<VarId>,
    pub propagator: Propagator,
    /// Totals over the group that its values add to.
    pub totals: Vec<VarId>,
    /// Rules that can be checked from this turn on, and not before.
    pub rules: Vec<usize>,
    /// Totals that can be worked out after this turn.
    pub completes: Vec<VarId>,
}

pub fn steps(spec: &Spec) -> Vec<Step> {
    let mut order = Vec::new();
    add_in_order(spec, ROOT, &mut order);
    let mut turns = vec![None; spec.model.vars.len()];
    for (turn, &var) in order.iter().enumerate() {
        turns[var] = Some(turn);
    }
    let planner = Planner { spec, model: &spec.model, turns };
    order.iter().enumerate().map(|(turn, &var)| planner.step(var, turn)).collect()
}

/// Sizes come first, since other values adapt to them more easily than they to other values.
fn add_in_order(spec: &Spec, scope: ScopeId, order: &mut Vec<VarId>) {
    let model = &spec.model;
    let has_turn = |&var: &VarId| {
        model.vars[var].scope == scope
            && (!model.vars[var].is_derived() || is_chosen_first(model, var))
    };
    let mut vars: Vec<_> = (0..model.vars.len()).filter(has_turn).collect();
    vars.sort_by_key(|&var| match model.vars[var].kind {
        Kind::Selector => 0,
        Kind::Total { .. } => 3,
        _ if spec.roles[var] == Role::Size => 1,
        _ => 2,
    });
    order.extend(vars);
    for child in (1..model.scopes.len()).filter(|&child| model.scopes[child].parent == scope) {
        add_in_order(spec, child, order);
    }
}

/// A total that has more than plain bounds gets a value before its list, which then has to meet it.
fn is_chosen_first(model: &Model, total: VarId) -> bool {
    let is_total = |var: &VarId| matches!(model.vars[*var].kind, Kind::Total { .. });
    let is_nested = model
        .vars
        .iter()
        .any(|outer| matches!(&outer.kind, Kind::Total { term, .. } if term.mentions(total)));
    let mut rules = model.rules.iter().filter(|rule| rule.vars.contains(&total));
    let has_plain_bounds = rules.all(|rule| {
        rule.condition.solved_for(total).is_some_and(|(relation, bound)| {
            relation != Relation::Unequal && !bound.vars().iter().any(is_total)
        })
    });
    is_total(&total) && (is_nested || !has_plain_bounds)
}

struct Planner<'a> {
    spec: &'a Spec,
    model: &'a Model,
    turns: Vec<Option<usize>>,
}

impl Planner<'_> {
    /// The turn after which `var` can be worked out from the stored values.
    fn last_turn(&self, var: VarId) -> Option<usize> {
        self.model.inputs(var).into_iter().filter_map(|input| self.turns[input]).max()
    }

    fn step(&self, var: VarId, turn: usize) -> Step {
        let (model, group) = (self.model, self.model.group_of(var));
        let is_total = |other: VarId| matches!(model.vars[other].kind, Kind::Total { .. });
        let is_settled = |other: VarId| match model.vars[other].kind {
            Kind::Index => model.reaches(group.scope, model.vars[other].scope),
            _ => self.last_turn(other) < Some(turn),
        };
        let is_known =
            |other: VarId| is_settled(other) || self.turns[other].is_some_and(|t| t < turn);
        let (involved, constraints) = self.component(var, &is_settled);

        let (mut outer, mut inner, mut crossed) = (Vec::new(), Vec::new(), Vec::new());
        for &other in involved.iter().filter(|&&other| is_known(other)) {
            match model.vars[other].scope {
                scope if model.reaches(group.owner, scope) => outer.push(other),
                scope if model.reaches(group.scope, scope) => inner.push(other),
                _ => crossed.push(other),
            }
        }
        let open_totals =
            involved.iter().copied().filter(|&other| is_total(other) && !is_settled(other));
        let sums_over = |total: VarId| match model.vars[total].kind {
            Kind::Total { over, .. } => over,
            _ => ROOT,
        };
        let adds_to = |&total: &VarId| {
            sums_over(total) == group.scope && model.vars[total].scope == group.owner
        };
        // A total over rows around the group says nothing that one group could use.
        let is_usable =
            |&total: &VarId| adds_to(&total) || !model.encloses(sums_over(total), group.scope);
        let applies = |index: usize| {
            self.spec.constraints[index].presences.iter().all(|p| model.implies(var, p))
        };
        let is_due = |vars: &[VarId]| {
            vars.iter().filter_map(|&other| self.last_turn(other)).max() == Some(turn)
        };
        Step {
            var,
            group,
            outer,
            inner,
            crossed,
            propagator: Propagator {
                constraints: constraints.into_iter().map(|index| (index, applies(index))).collect(),
                derived: open_totals.clone().filter(is_usable).collect(),
                given: Some(var),
            },
            totals: open_totals.filter(adds_to).collect(),
            rules: (0..model.rules.len())
                .filter(|&index| {
                    is_due(
                        &[model.rules[index].vars.clone(), model.rules[index].condition.words()]
                            .concat(),
                    )
                })
                .collect(),
            completes: (0..model.vars.len())
                .filter(|&other| is_total(other) && is_due(&[other]))
                .collect(),
            involved,
        }
    }

    /// The variables and constraints that bear on `var`, directly or through others without values.
    fn component(
        &self,
        var: VarId,
        is_settled: &dyn Fn(VarId) -> bool,
    ) -> (Vec<VarId>, Vec<usize>) {
        let (mut involved, mut constraints) = (vec![var], Vec::new());
        let mut visited = 0;
        while let Some(&current) = involved.get(visited) {
            visited += 1;
            if is_settled(current) {
                continue;
            }
            let mut found = self.neighbours(var, current);
            for (index, constraint) in self.spec.constraints.iter().enumerate() {
                if constraint.vars.contains(&current)
                    && !constraints.contains(&index)
                    && !constraint.condition.is_entailed(&self.spec.domains)
                {
                    constraints.push(index);
                    found.extend(&constraint.vars);
                    for presence in
                        constraint.presences.iter().filter(|p| !self.model.implies(var, p))
                    {
                        found.extend(presence.branches.iter().map(|branch| branch.selector));
                        let scopes = self.model.ancestry(presence.scope);
                        let uncertain = scopes.take_while(|&scope| {
                            !self.model.reaches(self.model.vars[var].scope, scope)
                        });
                        found.extend(
                            uncertain.flat_map(|scope| self.model.scopes[scope].length.vars()),
                        );
                    }
                }
            }
            for other in found {
                if !involved.contains(&other) {
                    involved.push(other);
                }
            }
        }
        (involved, constraints)
    }

    /// What `current` is tied to by the layout and by totals, at the turn of `var`.
    fn neighbours(&self, var: VarId, current: VarId) -> Vec<VarId> {
        let model = self.model;
        let parts = |total: VarId| match &model.vars[total].kind {
            Kind::Total { term, over } => {
                let length =
                    model.group_length(Group { scope: *over, owner: model.vars[total].scope });
                [term, &length].map(Expr::vars).concat()
            }
            _ => Vec::new(),
        };
        let depends_on_current = |&other: &VarId| {
            let declared = &model.vars[other];
            let is_elsewhere = !model.reaches(model.vars[var].scope, declared.scope);
            parts(other).contains(&current)
                || declared.branches.iter().any(|branch| branch.selector == current)
                || is_elsewhere
                    && model
                        .ancestry(declared.scope)
                        .any(|s| model.scopes[s].length.mentions(current))
        };
        (0..model.vars.len()).filter(depends_on_current).chain(parts(current)).collect()
    }
}
