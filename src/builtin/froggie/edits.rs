//! Simpler levels that resemble a given one.
//!
//! Dropping a lane or a move changes when and where she meets every later car, which usually
//! loses the bug. So an edit works on a `Draft`, which remembers how near the cars were at each
//! hop, and shifts the lanes back into place afterwards.

use std::ops::Range;

use super::isolate::single_hops;
use super::{Hop, Lane, Level, Position, Road, Walk};
use crate::builtin::{Instance, chunks, halvings};

pub fn smaller(level: Level) -> impl Iterator<Item = Level> + Send {
    let passes: [fn(&Draft) -> Vec<Level>; 4] = [fewer_lanes, fewer_moves, narrower, lower_numbers];
    let draft = Draft::new(&level);
    single_hops(&level).into_iter().chain(passes.into_iter().flat_map(move |pass| pass(&draft)))
}

fn fewer_lanes(draft: &Draft) -> Vec<Level> {
    let count = draft.road.lanes.len();
    let pairs = (2..=count).map(|end| end - 2..end);
    let drafts = chunks(count).chain(pairs).filter(|gap| gap.len() < count);
    let drafts = drafts.map(|gap| draft.without_lanes(gap));
    // The lanes below an odd gap change direction, and only a mirrored walk meets them as before.
    drafts.flat_map(|it| [it.aligned(), it.mirrored().aligned()]).flatten().collect()
}

fn fewer_moves(draft: &Draft) -> Vec<Level> {
    let count = draft.steps.len();
    let without = |gap: Range<usize>| {
        let mut shorter = draft.clone();
        shorter.steps.drain(gap);
        shorter
    };
    let mut straight = draft.clone();
    straight.steps.retain(|step| !step.hop.direction.is_sideways());
    let mut drafts = vec![straight];
    for skipped in halvings(draft.steps.iter().take_while(|it| it.hop.to.height == 0).count()) {
        drafts.push(Draft { start: draft.steps[skipped - 1].hop.to.column, ..without(0..skipped) });
    }
    drafts.extend(draft.detours().into_iter().map(without));
    drafts.extend(chunks(count).map(without));
    drafts.iter().flat_map(|it| [it.aligned(), it.unaligned()]).flatten().collect()
}

fn narrower(draft: &Draft) -> Vec<Level> {
    let mut levels = Vec::new();
    for cut in halvings(draft.road.width - Level::SMALLEST.columns) {
        let width = draft.road.width - cut;
        let narrowed = |lane: &Lane| {
            let interval = lane.interval.min(width);
            // A lane that had gaps keeps them.
            let fastest = if lane.speed < lane.interval { interval - 1 } else { width };
            Lane { offset: lane.offset % interval, interval, speed: lane.speed.min(fastest) }
        };
        let road = Road { width, lanes: draft.road.lanes.iter().map(narrowed).collect() };
        for start in [draft.start.min(width - 1), draft.start.saturating_sub(cut)] {
            let narrow = Draft { road: road.clone(), start, steps: draft.steps.clone() };
            levels.extend([narrow.aligned(), narrow.unaligned()].into_iter().flatten());
        }
    }
    levels
}

fn lower_numbers(draft: &Draft) -> Vec<Level> {
    let below = |number: usize, least: usize| halvings(number - least).map(move |cut| number - cut);
    let mut drafts = Vec::new();
    for (index, &lane) in draft.road.lanes.iter().enumerate() {
        let slower = below(lane.speed, 0).map(|speed| Lane { speed, ..lane });
        let denser = below(lane.interval, 1).map(|interval| Lane {
            interval,
            offset: lane.offset % interval,
            ..lane
        });
        let earlier = below(lane.offset, 0).map(|offset| Lane { offset, ..lane });
        for lower in slower.chain(denser).chain(earlier) {
            let mut edited = draft.clone();
            edited.road.lanes[index] = lower;
            drafts.push(edited);
        }
    }
    drafts.extend(below(draft.start, 0).map(|start| Draft { start, ..draft.clone() }));
    drafts.iter().flat_map(|it| [it.aligned(), it.unaligned()]).flatten().collect()
}

#[derive(Clone)]
struct Draft {
    road: Road,
    start: usize,
    steps: Vec<Step>,
}

/// A hop of the original level. Only its direction is kept up to date.
#[derive(Clone, Copy)]
struct Step {
    hop: Hop,
    /// How far behind her landing cell the nearest car stood as she jumped.
    gap: Option<usize>,
    is_fatal: bool,
}

impl Draft {
    fn new(level: &Level) -> Self {
        let road = level.road.clone();
        let step = |hop: Hop| Step {
            hop,
            gap: road.gap(hop.to, hop.time - 1),
            is_fatal: road.hit(hop.to, hop.time).is_some(),
        };
        Self { steps: level.hops().map(step).collect(), start: level.walk.start, road }
    }

    fn without_lanes(&self, gap: Range<usize>) -> Self {
        let mut draft = self.clone();
        draft.road.lanes.drain(gap.clone());
        let mut height = 0;
        draft.steps.retain(|Step { hop, .. }| {
            let is_gone = self.road.lane_index(hop.to.height).is_some_and(|it| gap.contains(&it));
            // Coming back out of the gap on the side where she went in is no move at all.
            !is_gone
                && (std::mem::replace(&mut height, hop.to.height) != hop.to.height
                    || hop.direction.is_sideways())
        });
        draft
    }

    fn mirrored(&self) -> Self {
        let mut draft = Self { start: self.road.width - 1 - self.start, ..self.clone() };
        for step in draft.steps.iter_mut().filter(|step| step.hop.direction.is_sideways()) {
            step.hop.direction = step.hop.direction.reversed();
        }
        draft
    }

    /// Runs of steps that end in the lane where they began, the longest first.
    fn detours(&self) -> Vec<Range<usize>> {
        let longest_from = |(start, step): (usize, &Step)| {
            let back =
                self.steps.iter().rposition(|it| it.hop.to.height == step.hop.from.height)?;
            (back > start).then_some(start..back + 1)
        };
        let mut detours: Vec<_> = self.steps.iter().enumerate().filter_map(longest_from).collect();
        detours.sort_by_key(|detour| std::cmp::Reverse(detour.len()));
        detours
    }

    /// The steps that are still allowed, each with the time and position at which it now ends.
    fn playable(&self) -> Vec<(Step, usize, Position)> {
        let mut position = Position { height: 0, column: self.start };
        let mut playable = Vec::new();
        for &step in &self.steps {
            if playable.len() < self.road.lanes.len() * self.road.width
                && !self.road.is_above(position)
                && let Some(next) = position.after(step.hop.direction, self.road.width)
            {
                position = next;
                playable.push((step, playable.len() + 1, position));
            }
        }
        playable
    }

    fn unaligned(&self) -> Option<Level> {
        let moves: Vec<_> = self.playable().iter().map(|(step, ..)| step.hop.direction).collect();
        let walk = (!moves.is_empty()).then_some(Walk { start: self.start, moves })?;
        Some(Level { road: self.road.clone(), walk })
    }

    /// Shifts each lane so that her first fatal hop in it, or else her first, goes as it did.
    fn aligned(&self) -> Option<Level> {
        let mut level = self.unaligned()?;
        let mut visits = self.playable();
        visits.sort_by_key(|(step, ..)| !step.is_fatal);
        for (step, time, position) in visits.into_iter().rev() {
            if let Some(gap) = step.gap {
                level.road.set_gap(position, time - 1, gap);
            }
        }
        Some(level)
    }
}
