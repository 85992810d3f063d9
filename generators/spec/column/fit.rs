//! Moves drawn values, row by row, to the nearest that the rules allow.

use rustc_hash::FxHashMap;

use super::{Filler, near};
use crate::generators::spec::build::Builder;
use crate::generators::spec::numbers::Numbers;
use crate::generators::spec::patterns::spread;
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
const MAX_SCANNED: usize = 4096;
const REDRAWS: usize = 30;

/// A group may try this many values for each row, so that the time stays linear whatever the rules.
const TRIES_PER_ROW: usize = 64;
const MAX_CROWDING: u32 = 32;

/// What the search for one row's value leaves for the next.
struct Search {
    /// How often each value, or each start of a tuple, has occurred in the group.
    uses: FxHashMap<u64, u32>,
    tries_left: usize,
    last_scanned: i128,
    /// Grows while the values near the wanted ones are taken, until those are no longer tried.
    crowding: u32,
}

impl<'a> Filler<'_, 'a> {
    pub(super) fn fit(
        &mut self,
        rows: &[usize],
        values: &mut [i128],
        window: Interval,
        style: &Style,
    ) -> Option<()> {
        let mut search = Search {
            uses: FxHashMap::default(),
            tries_left: TRIES_PER_ROW * (rows.len() + MAX_SCANNED),
            last_scanned: i128::MIN,
            crowding: 0,
        };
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
                    found = self.search(row, wanted, interval.meet(bounds), &mut search);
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
                *search.uses.entry(key).or_default() += 1;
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

    /// Moves apart the values that would complete equal tuples. Returns false if some may remain.
    pub(super) fn separate_tuples(
        &mut self,
        rows: &[usize],
        values: &mut [i128],
        window: Interval,
    ) -> bool {
        let (var, scope) = (self.step.var, self.step.group.scope);
        let declared = &self.builder.spec.model.vars[var];
        let is_number = matches!(declared.kind, Kind::Number { .. });
        if self.tuple.is_empty() || is_number && self.capacity()(0) >= rows.len() as u128 {
            return true;
        }
        let is_last = self.tuple.iter().all(|&other| other <= var);
        if !is_number || !is_last || declared.set.is_some() || self.order.is_some() {
            return false;
        }
        let Builder { case, rng, .. } = &mut *self.builder;
        let earlier = self.tuple.iter().copied().filter(|&other| other < var);
        let prints = rows.iter().map(|&row| case.fingerprint(earlier.clone(), At { scope, row }));
        let mut starts: Vec<_> = prints.zip(0_u32..).collect();
        starts.sort_unstable();
        starts.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1).all(|alike| {
            let mut rooms = [window, self.solver.group_interval(var)].into_iter();
            let room = rooms.find(|room| room.width() >= alike.len() as u128 - 1);
            let Some(room) = room else { return false };
            let mut apart: Vec<_> = alike.iter().map(|start| values[start.1 as usize]).collect();
            spread(rng, &mut apart, room);
            alike.iter().zip(apart).for_each(|(start, value)| values[start.1 as usize] = value);
            true
        })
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
        search: &mut Search,
    ) -> Option<i128> {
        let is_unkeyed = !self.is_distinct && self.tuple.is_empty();
        if is_unkeyed
            && interval.contains(wanted)
            && self.solver.accepts(&mut self.builder.case, row, wanted)
        {
            return Some(wanted);
        }
        let (key, capacity) = (self.key(), self.capacity());
        let (Builder { case, rng, .. }, solver) = (&mut *self.builder, &mut self.solver);
        let Search { uses, tries_left, last_scanned, crowding } = search;
        *tries_left = tries_left.checked_sub(1)?;
        let mut is_usable = |case: &mut Case, value| {
            let has_room =
                |key| uses.get(&key).is_none_or(|&count| u128::from(count) < capacity(value));
            *tries_left = tries_left.saturating_sub(1);
            interval.contains(value) && key.of(case, row, value).is_none_or(has_room)
        };
        if *crowding < MAX_CROWDING {
            let near = solver.nearest(case, row, wanted, &mut is_usable);
            *crowding = if near.is_some() { crowding.saturating_sub(1) } else { *crowding + 2 };
            if near.is_some() {
                return near;
            }
        }
        let mut works = |&value: &i128| is_usable(case, value) && solver.accepts(case, row, value);
        let random = (0..RANDOM_TRIES).map(|_| uniform(rng, interval));
        [wanted].into_iter().chain(random).find(&mut works).or_else(|| {
            // Going on from the last value found makes filling a whole interval linear.
            let start = interval.clamp(*last_scanned);
            let values = (start..=interval.hi).chain(interval.lo..start);
            *last_scanned = values.take(MAX_SCANNED.max(2 * uses.len())).find(works)?;
            Some(*last_scanned)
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
        Some(case.fingerprint(earlier.chain([var]), At { scope: self.step.group.scope, row }))
    }
}
