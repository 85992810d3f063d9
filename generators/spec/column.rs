//! Fills the column of one variable: draws values in some shape, then fits them to the rules.

mod fit;

use super::build::{Attempt, Builder};
use super::patterns::{Pattern, spread};
use super::sizes::{Length, Room, Tests, counts_tests, is_contested};
use super::style::Style;
use crate::generators::rng::Rng;
use crate::spec::bounds::Side;
use crate::spec::expr::Relation;
use crate::spec::interval::Interval;
use crate::spec::measure::Role;
use crate::spec::model::{Kind, PropertyKind, VarId};
use crate::spec::plan::Step;
use crate::spec::solver::Solver;

const REMEMBERED_NUMBERS: usize = 16;

impl<'a> Builder<'a> {
    pub fn fill_column(&mut self, step: &'a Step) -> Attempt {
        Filler::new(self, step).fill()
    }
}

struct Filler<'b, 'a> {
    builder: &'b mut Builder<'a>,
    step: &'a Step,
    solver: Solver<'a>,
    /// How each value relates to the next.
    order: Option<Relation>,
    is_distinct: bool,
    /// Names that are distinct together, if this is one of several.
    tuple: &'a [VarId],
    /// For a length.
    room: Option<(Room<'a>, Option<Length>)>,
}

impl<'b, 'a> Filler<'b, 'a> {
    fn new(builder: &'b mut Builder<'a>, step: &'a Step) -> Self {
        let (spec, var) = (builder.spec, step.var);
        let solver = Solver::new(spec, step, builder.domains);
        let mut filler =
            Self { builder, step, solver, order: None, is_distinct: false, tuple: &[], room: None };
        for property in spec.model.properties.iter().filter(|p| p.group == step.group) {
            let is_word_length = |&word: &VarId| spec.model.word_length(word) == Some(var);
            match property.kind {
                PropertyKind::Distinct
                    if property.vars != [var] && property.vars.contains(&var) =>
                {
                    filler.tuple = &property.vars
                }
                PropertyKind::Distinct if property.vars.iter().all(is_word_length) => {
                    filler.tuple = &property.vars
                }
                _ if property.vars != [var] => {}
                PropertyKind::Ordered(relation) => {
                    filler.order = Some(relation);
                    filler.is_distinct |= relation.is_strict();
                }
                _ => filler.is_distinct = true,
            }
        }
        if spec.roles[var] == Role::Size {
            filler.room = Some(filler.room());
        }
        filler
    }

    /// No `Length` stands for a number of tests.
    fn room(&mut self) -> (Room<'a>, Option<Length>) {
        let Builder { spec, aim, rng, case, graphs, tests, .. } = &mut *self.builder;
        let var = self.step.var;
        let counts_edges = graphs.iter().any(|graph| graph.is_counted_by(spec, var));
        let is_dense = aim.graph.map_or_else(|| rng.percent(30), |shape| shape.is_dense());
        let size = match counts_edges {
            true if is_dense => aim.size.saturating_mul(aim.size),
            true => aim.size.saturating_add(aim.size / 2),
            false => aim.size,
        };
        let rows = case.row_count(self.step.group.scope);
        let length = match aim.end_of(var) {
            Some(Side::Lower) => Some(Length::Shortest),
            Some(Side::Upper) => Some(Length::Longest),
            None if counts_tests(spec, var)
                && (is_contested(spec, var) || aim.length.is_none() && rng.percent(50)) =>
            {
                None
            }
            None if *tests == Tests::Many && rows > 4 && rng.percent(50) => {
                Some(rng.pick(&[Length::Short, Length::Random]))
            }
            None => Some(aim.length.unwrap_or_else(|| Length::random(rng))),
        };
        (Room::new(spec, var, size, rows), length)
    }

    fn fill(mut self) -> Attempt {
        let (spec, step) = (self.builder.spec, self.step);
        let groups = self.builder.case.row_count(step.group.owner);
        let mut style = self.style();
        // Many small tests find more if each has a shape of its own.
        let is_mixed =
            groups > 1 && self.builder.aim.pattern.is_none() && self.builder.rng.percent(60);
        let mut longest = 0;
        for owner_row in 0..groups {
            let rows = self.solver.rows(&self.builder.case, owner_row);
            if is_mixed {
                style = self.style();
            }
            if !rows.is_empty() {
                self.fill_group(owner_row, &rows, &style)
                    .ok_or_else(|| self.builder.blame(step))?;
            }
            longest = longest.max(rows.len());
        }
        self.builder.repair_words(step);

        let declared = &spec.model.vars[step.var];
        if longest > 2 && !is_mixed && self.room.is_none() && !declared.is_derived() {
            if self.order.is_some() {
                style.pattern = Pattern::Random;
            }
            let subject = if declared.kind == Kind::Selector { "queries" } else { &declared.name };
            let subject = if style.is_of_ranges { "" } else { subject };
            self.builder.note(subject, style.labels(self.is_text(), self.is_distinct));
        }
        Ok(())
    }

    fn style(&mut self) -> Style {
        let Builder { spec, aim, ranges, rng, .. } = &mut *self.builder;
        Style::choose(spec, self.step.var, aim, *ranges, rng)
    }

    fn is_text(&self) -> bool {
        matches!(
            self.builder.spec.model.vars[self.step.var].kind,
            Kind::Character | Kind::Token | Kind::Selector
        )
    }

    fn fill_group(&mut self, owner_row: usize, rows: &[usize], style: &Style) -> Option<()> {
        let var = self.step.var;
        let interval = self.solver.enter_group(&self.builder.case, owner_row, rows)?;
        let window = self.window(interval, rows.len(), style);
        let mut values = self.draw(window, rows.len(), style)?;
        if self.room.is_none()
            && self.separate_tuples(rows, &mut values, window)
            && self.accepts_all(rows[0], &values)
        {
            rows.iter()
                .zip(&values)
                .for_each(|(&row, &value)| self.builder.case.set(var, row, value));
        } else {
            self.fit(rows, &mut values, window, style)?;
        }

        // Rows that are alike were fitted in any order, and can be sorted now.
        if let Some(order) = self.order.filter(|_| !self.solver.varies_by_row()) {
            sort(&mut values, order);
            rows.iter()
                .zip(&values)
                .for_each(|(&row, &value)| self.builder.case.set(var, row, value));
        }
        self.builder.repair_group(self.step, &self.solver, owner_row, rows);
        self.remember(values);
        Some(())
    }

    /// Whether the values can stand as they were drawn, where that is quick to tell.
    fn accepts_all(&mut self, row: usize, values: &[i128]) -> bool {
        let case = &mut self.builder.case;
        let set = &self.builder.spec.model.vars[self.step.var].set;
        match set {
            _ if self.solver.is_free() => true,
            Some(set) if set.len() < values.len() && self.solver.is_uniform() => {
                self.solver.enter_row(case, row, None).is_some()
                    && set.iter().all(|&member| self.solver.accepts(case, row, member))
            }
            _ => false,
        }
    }

    /// The part of `interval` that the aim asks for, with room for distinct values.
    fn window(&mut self, interval: Interval, count: usize, style: &Style) -> Interval {
        let Builder { spec, aim, rng, .. } = &mut *self.builder;
        let var = self.step.var;
        let is_aimed = spec.roles[var] == Role::Value && aim.end_of(var).is_none();
        let wanted = if is_aimed { spec.window(var, aim.magnitude) } else { Interval::ALL };
        let window = match wanted.meet(interval) {
            window if window.is_empty() => near(interval, wanted),
            window => window,
        };
        let window = style.narrow(rng, window, spec.roles[var] == Role::Position);
        let needed = match self.tuple.len() {
            _ if self.is_distinct => count - 1,
            0 => 0,
            _ => 2 * count.isqrt(),
        } as i128;
        let hi = window.hi.max(window.lo.saturating_add(needed)).min(interval.hi);
        Interval::new(window.lo.min(hi.saturating_sub(needed)).max(interval.lo), hi)
    }

    fn draw(&mut self, window: Interval, count: usize, style: &Style) -> Option<Vec<i128>> {
        if self.room.is_some() {
            return Some(vec![0; count]);
        }
        let is_text = self.is_text();
        let members = self.members(window, count)?;
        let Builder { rng, earlier_numbers, earlier_text, letter_offset, .. } = &mut *self.builder;
        // A set is drawn from by rank, so that every shape of numbers works for it too.
        let ranks =
            members.as_ref().map_or(window, |members| Interval::new(0, members.len() as i128 - 1));
        let mut values = match &members {
            Some(members) if is_text => {
                let ranks: Vec<_> = (0..members.len() as i128).collect();
                let rank = |letter| members.binary_search(letter).ok().map(|rank| rank as i128);
                let earlier: Vec<_> = match style.letters.uses_earlier() {
                    true => excerpt(rng, earlier_text, count).iter().filter_map(rank).collect(),
                    false => Vec::new(),
                };
                style.letters.draw(
                    rng,
                    &style.letters.palette(&ranks, *letter_offset),
                    count,
                    &earlier,
                )
            }
            Some(_) => style.numbers.draw(rng, ranks, count, &[]),
            None => style.numbers.draw(rng, window, count, earlier_numbers),
        };
        let is_copied = is_text && style.letters.uses_earlier() && !earlier_text.is_empty();
        if !style.numbers.is_colliding() && !is_copied {
            style.pattern.apply(rng, &mut values);
        }
        if self.is_distinct {
            (count as u128 - 1 <= ranks.width()).then_some(())?;
            spread(rng, &mut values, ranks);
        }
        if let Some(members) = &members {
            values.iter_mut().for_each(|value| *value = members[*value as usize]);
        }
        if let Some(order) = self.order {
            sort(&mut values, order);
        }
        Some(values)
    }

    /// The members of the variable's set to draw from, if it has a set. None if there are none.
    fn members(&self, window: Interval, count: usize) -> Option<Option<Vec<i128>>> {
        let (model, var) = (&self.builder.spec.model, self.step.var);
        let Some(set) = &model.vars[var].set else { return Some(None) };
        let allowed = self.solver.group_interval(var).members(set);
        let aimed = Some(window.members(set))
            .filter(|aimed| aimed.len() >= if self.is_distinct { count } else { 1 });
        let mut members = aimed.unwrap_or(allowed).to_vec();
        // What may occur only a few times, as the start of a maze does, is put in afterwards.
        for (total, value) in model.counts_of(var) {
            if self.solver.group_interval(total).hi <= (count as i128 / 8).max(1)
                && members.len() > 1
                && !self.is_distinct
            {
                members.retain(|&member| member != value);
            }
        }
        (!members.is_empty()).then_some(Some(members))
    }

    fn remember(&mut self, values: Vec<i128>) {
        let Builder { spec, rng, earlier_numbers, earlier_text, .. } = &mut *self.builder;
        match spec.model.vars[self.step.var].kind {
            Kind::Character if values.len() * 2 >= earlier_text.len() => *earlier_text = values,
            Kind::Number { .. } => {
                let forgotten = earlier_numbers.len().saturating_sub(2 * REMEMBERED_NUMBERS);
                earlier_numbers.drain(..forgotten);
                earlier_numbers
                    .extend((0..values.len().min(REMEMBERED_NUMBERS)).map(|_| rng.pick(&values)));
            }
            _ => {}
        }
    }
}

/// The end of `interval` that is nearest to `goal`, as wide as `goal`.
fn near(interval: Interval, goal: Interval) -> Interval {
    let end = interval.clamp(goal.lo);
    interval.meet(Interval::new(
        end.saturating_sub_unsigned(goal.width()),
        end.saturating_add_unsigned(goal.width()),
    ))
}

/// A part of `text` not much longer than `count`, so that many short words stay cheap.
fn excerpt<'t>(rng: &mut Rng, text: &'t [i128], count: usize) -> &'t [i128] {
    let length = text.len().min(4 * count);
    &text[rng.favouring_ends(0..=text.len() - length)..][..length]
}

fn sort(values: &mut [i128], order: Relation) {
    values.sort_unstable();
    if !order.is_ascending() {
        values.reverse();
    }
}
