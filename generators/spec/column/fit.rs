//! Moves drawn values, row by row, to the nearest that the rules allow.

use std::collections::HashMap;

use super::{Filler, near};
use crate::generators::spec::build::Builder;
use crate::generators::spec::numbers::Numbers;
use crate::generators::spec::sampling::uniform;
use crate::generators::spec::sizes::{Length, Tests};
use crate::generators::spec::style::{Placement, Style};
use crate::spec::Case;
use crate::spec::case::At;
use crate::spec::interval::Interval;
use crate::spec::model::{Kind, VarId};
use crate::spec::plan::Step;

const RANDOM_TRIES: usize = 40;
/// An interval up to this wide is searched in full before a row is given up.
const MAX_SCANNED: u128 = 4096;
const REDRAWS: usize = 30;

/// How often each value, or each start of a tuple, has occurred in the group.
type Uses = HashMap<u64, u128>;

impl<'a> Filler<'_, 'a> {
    pub(super) fn fit(
        &mut self,
        rows: &[usize],
        values: &mut [i128],
        window: Interval,
        style: &Style,
    ) -> Option<()> {
        let mut uses = Uses::new();
        let is_greedy = self.builder.tests == Tests::ManyAfterHuge;
        let share = match self.room {
            Some(_) if is_greedy || self.builder.aim.end_of(self.step.var).is_some() => None,
            Some((_, Some(Length::Longest))) => Some(1),
            Some(_) => Some(2),
            None => style.share,
        };
        for (index, &row) in rows.iter().enumerate() {
            let bounds = self.order_bounds(
                index.checked_sub(1).map(|before| values[before]),
                rows.len() - 1 - index,
            );
            let mut found = None;
            for redraw in 0..REDRAWS {
                if let Some(interval) = self.solver.enter_row(&self.builder.case, row, share) {
                    let wanted = self.aim_row(
                        values[index],
                        interval.meet(bounds),
                        window,
                        style,
                        is_greedy,
                    );
                    found = self.search(row, wanted, interval.meet(bounds), &uses);
                }
                if found.is_some()
                    || redraw + 1 == REDRAWS
                    || self.builder.redraw_row(self.step, row).is_none()
                {
                    break;
                }
            }
            values[index] = found?;
            self.solver.commit(&mut self.builder.case, row, values[index]);
            if let Some(key) = self.key().of(&mut self.builder.case, row, values[index]) {
                *uses.entry(key).or_default() += 1;
            }
            if let Some((room, _)) = &mut self.room {
                room.take(values[index]);
            }
        }
        Some(())
    }

    /// Where an ordered value must lie to follow `previous` and to leave room for the `later` ones.
    fn order_bounds(&self, previous: Option<i128>, later: usize) -> Interval {
        let Some(order) = self.order.filter(|_| self.solver.varies_by_row()) else {
            return Interval::ALL;
        };
        let (all, step) =
            (self.solver.group_interval(self.step.var), i128::from(order.is_strict()));
        let reserved = step * later as i128;
        match order.is_ascending() {
            true => Interval::new(
                previous.map_or(all.lo, |p| p.saturating_add(step)),
                all.hi.saturating_sub(reserved),
            ),
            false => Interval::new(
                all.lo.saturating_add(reserved),
                previous.map_or(all.hi, |p| p.saturating_sub(step)),
            ),
        }
    }

    fn aim_row(
        &mut self,
        drawn: i128,
        interval: Interval,
        window: Interval,
        style: &Style,
        is_greedy: bool,
    ) -> i128 {
        let rng = &mut *self.builder.rng;
        if let Some((room, length)) = &mut self.room {
            let window = room.window(interval, self.solver.row_domains(), is_greedy);
            return match length {
                Some(length) => length.draw(rng, window),
                None => self.builder.tests.draw(rng, window),
            };
        }
        let within = match interval.meet(window) {
            within if within.is_empty() => near(interval, window),
            within => within,
        };
        match style.placement {
            _ if self.order.is_some() || self.is_distinct && within.contains(drawn) => {
                within.clamp(drawn)
            }
            placement if self.solver.varies_by_row() => placement.apply(rng, drawn, within),
            _ if matches!(style.numbers, Numbers::Smallest | Numbers::Largest) => {
                within.clamp(drawn)
            }
            _ => Placement::AsDrawn.apply(rng, drawn, within),
        }
    }

    fn key(&self) -> Key<'a> {
        Key { step: self.step, tuple: self.tuple, is_distinct: self.is_distinct }
    }

    /// How many rows can share the key that `value` gives this one.
    fn capacity(&self) -> impl Fn(i128) -> u128 + use<> {
        let (model, var) = (&self.builder.spec.model, self.step.var);
        let choices = |&other: &VarId| match &model.vars[other].set {
            Some(set) => set.len() as u128,
            None => self.solver.group_interval(other).width().saturating_add(1),
        };
        let is_word_length = model.vars[var].kind == Kind::WordLength;
        let later = self.tuple.iter().filter(|&&other| other > var && !self.is_distinct);
        let has_words =
            !is_word_length && later.clone().any(|&other| model.word_length(other).is_some());
        let each =
            if has_words { u128::MAX } else { later.map(choices).fold(1, u128::saturating_mul) };
        move |value| {
            if is_word_length { each.saturating_pow(value.clamp(0, 128) as u32) } else { each }
        }
    }

    fn search(
        &mut self,
        row: usize,
        wanted: i128,
        interval: Interval,
        uses: &Uses,
    ) -> Option<i128> {
        let (key, capacity) = (self.key(), self.capacity());
        let Builder { case, rng, .. } = &mut *self.builder;
        let mut is_usable = |case: &mut Case, value| {
            let has_room = |key| uses.get(&key).is_none_or(|&count| count < capacity(value));
            interval.contains(value) && key.of(case, row, value).is_none_or(has_room)
        };
        self.solver.nearest(case, row, wanted, &mut is_usable).or_else(|| {
            let scanned = interval.width().min(MAX_SCANNED.max(2 * uses.len() as u128)) as i128;
            let random = (0..RANDOM_TRIES).map(|_| uniform(rng, interval));
            let mut candidates =
                random.chain((0..=scanned).map(|offset| interval.lo.saturating_add(offset)));
            candidates
                .find(|&value| is_usable(case, value) && self.solver.accepts(case, row, value))
        })
    }
}

/// What must not occur too often in a group: a value, or a tuple as far as it has values.
#[derive(Clone, Copy)]
struct Key<'a> {
    step: &'a Step,
    tuple: &'a [VarId],
    is_distinct: bool,
}

impl Key<'_> {
    fn of(self, case: &mut Case, row: usize, value: i128) -> Option<u64> {
        let var = self.step.var;
        if !self.is_distinct && self.tuple.is_empty() {
            return None;
        }
        case.set(var, row, value);
        let earlier = self.tuple.iter().copied().filter(|&other| other < var && !self.is_distinct);
        let vars: Vec<_> = earlier.chain([var]).collect();
        Some(case.fingerprint(&vars, At { scope: self.step.group.scope, row }))
    }
}
