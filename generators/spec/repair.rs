//! Meets the rules that cannot be met one value at a time: those about single elements, counts
//! and whole words.

use std::collections::HashSet;

use super::build::Builder;
use super::sampling::uniform;
use crate::spec::case::At;
use crate::spec::expr::{Condition, Word};
use crate::spec::interval::Interval;
use crate::spec::measure::Role;
use crate::spec::model::{Kind, Property, PropertyKind, ROOT, Rule, VarId};
use crate::spec::plan::Step;
use crate::spec::solver::Solver;

const TRIES: usize = 40;

/// How often a value occurs in a group, and how often it may.
struct Count {
    value: i128,
    found: i128,
    allowed: Interval,
}

impl Builder<'_> {
    pub fn repair_group(
        &mut self,
        step: &Step,
        solver: &Solver<'_>,
        owner_row: usize,
        rows: &[usize],
    ) {
        let pinned = self.pin_elements(
            step,
            solver.group_interval(step.var),
            At { scope: step.group.owner, row: owner_row },
        );
        self.adjust_counts(step.var, solver, rows, &pinned);
    }

    fn random_value(&mut self, var: VarId, interval: Interval) -> i128 {
        match self.spec.model.vars[var].set.as_ref().map(|set| interval.members(set)) {
            Some(members @ [_, ..]) => self.rng.pick(members),
            _ => uniform(self.rng, interval),
        }
    }

    /// Changes the elements that rules such as `g[r][c] = "."` name. Returns their rows.
    fn pin_elements(&mut self, step: &Step, interval: Interval, owner: At) -> HashSet<usize> {
        let model = &self.spec.model;
        let mut pinned = HashSet::new();
        for rule in step.rules.iter().map(|&index| &model.rules[index]) {
            let is_of_list = |&&var: &&VarId| matches!(model.vars[var].kind, Kind::Element { list, .. } if list == step.var);
            let elements: Vec<_> = rule.vars.iter().filter(is_of_list).copied().collect();
            let rows =
                if elements.is_empty() { 0..0 } else { self.case.rows_beside(rule.scope, owner) };
            for at in rows.map(|row| At { scope: rule.scope, row }) {
                let named = elements
                    .iter()
                    .filter_map(|&element| Some((self.case.element_row(element, at)?, element)));
                let Some((row, element)) = named.clone().max() else { continue };
                pinned.extend(named.map(|(row, _)| row));
                self.pin(rule, at, (step.var, row), element, interval);
            }
        }
        pinned
    }

    fn pin(
        &mut self,
        rule: &Rule,
        at: At,
        (list, row): (VarId, usize),
        element: VarId,
        interval: Interval,
    ) {
        let holds = |builder: &Self| builder.case.satisfies(rule, &[at]) == Ok(true);
        let Some(old) = self.case.get(list, row).filter(|_| !holds(self)) else { return };
        let allowed = self.spec.allowed_by(rule, &self.case, at, element, interval);
        for attempt in 0..TRIES {
            let value =
                if attempt == 0 { allowed.clamp(old) } else { self.random_value(list, allowed) };
            self.case.set(list, row, value);
            if holds(self) {
                return;
            }
        }
    }

    fn adjust_counts(
        &mut self,
        var: VarId,
        solver: &Solver<'_>,
        rows: &[usize],
        pinned: &HashSet<usize>,
    ) {
        let tally = |(total, value)| {
            let found = rows.iter().filter(|&&row| self.case.get(var, row) == Some(value)).count();
            Count { value, found: found as i128, allowed: solver.group_interval(total) }
        };
        let mut counts: Vec<_> = self.spec.model.counts_of(var).into_iter().map(tally).collect();
        let is_done =
            |counts: &[Count]| counts.iter().all(|count| count.allowed.contains(count.found));
        if is_done(&counts) {
            return;
        }
        let mut unvisited = rows.to_vec();
        while !is_done(&counts) && !unvisited.is_empty() {
            // Corners are where a maze's start and end make the longest way.
            let row = unvisited.swap_remove(self.rng.favouring_ends(0..=unvisited.len() - 1));
            let Some(old) = self.case.get(var, row).filter(|_| !pinned.contains(&row)) else {
                continue;
            };
            let count_of = |value| counts.iter().find(|count| count.value == value);
            let lacking = counts.iter().find(|count| count.found < count.allowed.lo);
            let new = match (count_of(old), lacking) {
                (Some(count), _) if count.found <= count.allowed.lo => None,
                (_, Some(lacking)) => Some(lacking.value),
                (Some(count), None) if count.found > count.allowed.hi => {
                    let mut others =
                        (0..TRIES).map(|_| self.random_value(var, solver.group_interval(var)));
                    others.find(|&value| {
                        count_of(value).is_none_or(|count| count.found < count.allowed.hi)
                    })
                }
                _ => None,
            };
            if let Some(new) = new {
                self.case.set(var, row, new);
                for count in &mut counts {
                    count.found += i128::from(count.value == new) - i128::from(count.value == old);
                }
            }
        }
    }

    /// Draws the earlier values of a row anew, when they leave `step` none. Only values that
    /// nothing outside the row depends on can change.
    pub fn redraw_row(&mut self, step: &Step, row: usize) -> Option<()> {
        let (spec, model) = (self.spec, &self.spec.model);
        let is_loose = |earlier: &&Step| {
            let is_tied =
                |p: &Property| p.vars.contains(&earlier.var) && !p.vars.contains(&step.var);
            earlier.group == step.group
                && earlier.totals.is_empty()
                && matches!(model.vars[earlier.var].kind, Kind::Number { .. } | Kind::Token)
                && !model.properties.iter().any(is_tied)
                && step.group.scope != ROOT
                && spec.roles[earlier.var] != Role::Size
        };
        let at = At { scope: step.group.scope, row };
        let owner_row = self.case.row_in(step.group.owner, at)?;
        let mut has_changed = None;
        for earlier in
            spec.steps.iter().take_while(|earlier| earlier.var != step.var).filter(is_loose)
        {
            if self.case.get(earlier.var, row).is_some() {
                let mut solver = Solver::new(spec, earlier, self.domains);
                solver.enter_group(&self.case, owner_row, &[row])?;
                let interval = solver.enter_row(&self.case, row, None)?;
                let wanted = self.random_value(earlier.var, interval);
                let value = solver.nearest(&mut self.case, row, wanted, &mut |_, _| true)?;
                solver.commit(&mut self.case, row, value);
                has_changed = Some(());
            }
        }
        has_changed
    }

    pub fn repair_words(&mut self, step: &Step) {
        let (model, var) = (&self.spec.model, step.var);
        for rule in step
            .rules
            .iter()
            .map(|&index| &model.rules[index])
            .filter(|rule| rule.condition.words().contains(&var))
        {
            for row in 0..self.case.row_count(rule.scope) {
                self.rewrite_word(rule, var, At { scope: rule.scope, row });
            }
        }
        let Some(length) = model.word_length(var) else { return };
        for property in
            model.properties.iter().filter(|property| property.vars.iter().max() == Some(&var))
        {
            for owner_row in 0..self.case.row_count(property.group.owner) {
                if !matches!(property.kind, PropertyKind::Ordered(order) if !order.is_strict()) {
                    self.separate_words(property, var, owner_row);
                }
            }
            if let PropertyKind::Ordered(order) = property.kind {
                self.sort_words(property, length, order.is_ascending());
            }
        }
    }

    fn scramble(&mut self, var: VarId, at: At) {
        for row in self.case.rows_beside(self.spec.model.vars[var].scope, at) {
            let letter = self.random_value(var, self.domains[var]);
            self.case.set(var, row, letter);
        }
    }

    /// Tries the words that the rule compares it with, then random ones.
    fn rewrite_word(&mut self, rule: &Rule, var: VarId, at: At) {
        let holds = |builder: &Self| builder.case.satisfies(rule, &[at]) == Ok(true);
        if holds(self) {
            return;
        }
        let rows = self.case.rows_beside(self.spec.model.vars[var].scope, at);
        let mut others = Vec::new();
        rule.condition.walk(&mut |part| {
            if let Condition::CompareWords(left, _, right) = part {
                others.extend([left, right].into_iter().filter_map(|side| match side {
                    Word::Literal(letters) => Some(letters.clone()),
                    Word::Var(other) => self.case.word(*other, at),
                }));
            }
        });
        others.retain(|other| other.len() == rows.len());
        self.rng.shuffle(&mut others);
        for attempt in 0..others.len() + TRIES {
            match others.get(attempt) {
                Some(other) => rows
                    .clone()
                    .zip(other)
                    .for_each(|(row, &letter)| self.case.set(var, row, letter)),
                None => self.scramble(var, at),
            }
            if holds(self) {
                return;
            }
        }
    }

    fn separate_words(&mut self, property: &Property, var: VarId, owner_row: usize) {
        let rows = self.case.property_rows(property, owner_row);
        let mut seen = HashSet::new();
        // Finding the last few of all short words takes a coupon collector's number of tries.
        let mut tries = TRIES * rows.len();
        for row in rows {
            let at = At { scope: property.group.scope, row };
            while !seen.insert(self.case.fingerprint(property.vars.iter().copied(), at))
                && tries > 0
            {
                self.scramble(var, at);
                tries -= 1;
            }
        }
    }

    fn sort_words(&mut self, property: &Property, length: VarId, is_ascending: bool) {
        let (var, scope) = (property.vars[0], property.group.scope);
        let mut placed = Vec::new();
        for owner_row in 0..self.case.row_count(property.group.owner) {
            let rows = self.case.property_rows(property, owner_row);
            let mut words: Vec<_> =
                rows.iter().filter_map(|&row| self.case.word(var, At { scope, row })).collect();
            words.sort_by(|a, b| if is_ascending { a.cmp(b) } else { b.cmp(a) });
            placed.extend(rows.into_iter().zip(words));
        }
        for (row, word) in &placed {
            self.case.set(length, *row, word.len() as i128);
        }
        self.case.lay_out(self.spec.model.vars[var].scope);
        for (row, &letter) in placed.iter().flat_map(|(_, word)| word).enumerate() {
            self.case.set(var, row, letter);
        }
    }
}
