//! The edits that the shrinker tries, pass by pass.

use std::ops::Range;

use super::drop::{Drop, Repair};
use super::lower::{Change, Lower, Target};
use crate::spec::Spec;
use crate::spec::bounds::Side;
use crate::spec::case::Case;
use crate::spec::measure::Role;
use crate::spec::model::{Kind, VarId};

/// A case with more values is edited only in large parts, since each candidate costs a pass over it.
const MAX_VALUES_FOR_SINGLE_EDITS: usize = 2000;
const MAX_PARTS_OF_LARGE_CASE: usize = 64;
/// Edits of two items at once are quadratic in number.
const MAX_VALUES_FOR_PAIRS: usize = 40;

pub enum Edit {
    Drop(Drop),
    Lower(Lower),
}

impl Edit {
    /// The edited and mended case, if it is valid.
    pub fn apply(&self, spec: &Spec, case: &Case) -> Option<Case> {
        let draft = match self {
            Self::Drop(drop) => drop.apply(spec, case)?,
            Self::Lower(lower) => lower.apply(spec, case)?,
        };
        draft.finish()
    }
}

type Edits<'a> = Box<dyn Iterator<Item = Edit> + Send + 'a>;

pub const PASSES: [for<'a> fn(Subject<'a>) -> Edits<'a>; 9] = [
    |subject| subject.drop_parts(),
    |subject| subject.lower_together(),
    |subject| subject.drop_with_repair(),
    |subject| subject.simplify_parts(),
    |subject| subject.switch_branches(),
    |subject| subject.drop_pairs(),
    |subject| subject.lower_equal_values(),
    |subject| subject.lower_each(),
    |subject| subject.lower_pairs(),
];

/// The case to edit.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub spec: &'a Spec,
    pub case: &'a Case,
    pub values: usize,
}

impl<'a> Subject<'a> {
    fn is_within(self, max_values: usize) -> bool {
        self.values <= max_values
    }

    fn rows(self, var: VarId) -> Range<usize> {
        0..self.case.row_count(self.spec.model.vars[var].scope)
    }

    fn stored_vars(self) -> impl Iterator<Item = VarId> + Clone + Send + 'a {
        (0..self.spec.model.vars.len()).filter(move |&var| !self.spec.model.vars[var].is_derived())
    }

    /// The variables that say what the items are, not how many there are.
    fn content_vars(self) -> impl Iterator<Item = VarId> + Clone + Send + 'a {
        self.stored_vars().filter(move |&var| self.spec.roles[var] != Role::Size)
    }

    /// Each value as its variable, its row and itself, if the case has at most `max_values`.
    fn cells(
        self,
        max_values: usize,
    ) -> impl Iterator<Item = (VarId, usize, i128)> + Clone + Send + 'a {
        let vars = self.stored_vars().filter(move |_| self.is_within(max_values));
        vars.flat_map(move |var| {
            self.rows(var).filter_map(move |row| Some((var, row, self.case.get(var, row)?)))
        })
    }

    /// Each count as its variable, its row, and how many items it counts.
    fn counts(self) -> impl Iterator<Item = (VarId, usize, usize)> + Send + 'a {
        let max_rows = if self.is_within(MAX_VALUES_FOR_SINGLE_EDITS) {
            usize::MAX
        } else {
            MAX_PARTS_OF_LARGE_CASE
        };
        self.spec.vars_with(Role::Size).flat_map(move |var| {
            let counted = move |row| (var, row, Drop::item_count(self.spec, self.case, var, row));
            let can_fall =
                move |&row: &usize| self.case.get(var, row) > Some(self.spec.domains[var].lo);
            let rows = self.rows(var).filter(can_fall);
            rows.map(counted).filter(|&(_, _, items)| items > 0).take(max_rows)
        })
    }

    /// Halves of `0..length`, then quarters, and so on down to single items; the last part first.
    fn parts(self, length: usize) -> impl Iterator<Item = Range<usize>> + Send + 'a {
        // A graph may have many vertices and few values.
        let max_parts = if self.values.max(length) <= MAX_VALUES_FOR_SINGLE_EDITS {
            usize::MAX
        } else {
            MAX_PARTS_OF_LARGE_CASE
        };
        let widths =
            std::iter::successors(Some(length), |&width| (width > 1).then(|| width.div_ceil(2)));
        widths.filter(|&width| width > 0).flat_map(move |width| {
            let count = length.div_ceil(width);
            // Of very many parts only the last is tried, which finds a length at which a program breaks.
            let tried = if count > max_parts { 1 } else { count };
            (0..tried)
                .map(move |part| length.saturating_sub((part + 1) * width)..length - part * width)
        })
    }

    fn drop_parts(self) -> Edits<'a> {
        Box::new(self.counts().flat_map(move |(count, row, items)| {
            // A short start is cheap to run, and if it fails it saves many halvings.
            let kept = (2..usize::BITS).map(|exponent| 1 << exponent);
            let tails = kept.take_while(move |&kept| kept < items / 4).map(move |kept| kept..items);
            tails.chain(self.parts(items)).flat_map(move |part| {
                let repairs = Repair::basic(self.spec, count);
                repairs.map(move |repair| {
                    Edit::Drop(Drop { count, row, parts: [part.clone(), 0..0], repair })
                })
            })
        }))
    }

    /// Drops one item, and lets the rest make up for it.
    fn drop_with_repair(self) -> Edits<'a> {
        let counts = self
            .counts()
            .filter(move |&(.., items)| self.values.max(items) <= MAX_VALUES_FOR_SINGLE_EDITS);
        Box::new(counts.flat_map(move |(count, row, items)| {
            let edit =
                move |part, repair| Edit::Drop(Drop { count, row, parts: [part, 0..0], repair });
            let ends = [items / 2..items, items - 1..items, 0..1].into_iter();
            let extremes = ends.flat_map(move |part| {
                [Side::Upper, Side::Lower].map(|side| edit(part.clone(), Repair::Extreme(side)))
            });
            let repairs = [Repair::Merge, Repair::ContractBackwards, Repair::Decrement];
            extremes.chain(
                (0..items).flat_map(move |item| repairs.map(|repair| edit(item..item + 1, repair))),
            )
        }))
    }

    /// Some failures survive only if two items go at once, such as a pair of brackets.
    fn drop_pairs(self) -> Edits<'a> {
        let counts = self
            .counts()
            .filter(move |&(.., items)| self.values.max(items) <= MAX_VALUES_FOR_PAIRS);
        Box::new(counts.flat_map(move |(count, row, items)| {
            let pairs = (0..items).flat_map(|second| {
                (0..second).map(move |first| [first..first + 1, second..second + 1])
            });
            pairs.map(move |parts| Edit::Drop(Drop { count, row, parts, repair: Repair::Renumber }))
        }))
    }

    /// Changes all values of a name, or all numbers, in a way that keeps how they relate.
    fn lower_together(self) -> Edits<'a> {
        let numbers = self
            .content_vars()
            .filter(move |&var| matches!(self.spec.model.vars[var].kind, Kind::Number { .. }));
        let all = [Role::Value, Role::Position]
            .map(|role| Target::All(self.spec.vars_with(role).collect()));
        let each = self.content_vars().map(|var| Target::All(vec![var]));
        let targets = [Target::All(numbers.collect())].into_iter().chain(all).chain(each);
        Box::new(targets.flat_map(move |target| {
            let distance = target.least_distance(self.spec, self.case);
            let changes = [
                Change::Simplest,
                Change::Rank,
                Change::Divide(1000),
                Change::Divide(10),
                Change::Divide(2),
                Change::Sort,
            ];
            let changes = changes.into_iter().chain(steps(distance).map(Change::Approach));
            changes.map(move |change| Edit::Lower(Lower { target: target.clone(), change }))
        }))
    }

    fn simplify_parts(self) -> Edits<'a> {
        Box::new(self.content_vars().flat_map(move |var| {
            let parts = self.parts(self.rows(var).len());
            parts.map(move |rows| {
                Edit::Lower(Lower { target: Target::Rows(var, rows), change: Change::Simplest })
            })
        }))
    }

    /// Another kind of query may need fewer values.
    fn switch_branches(self) -> Edits<'a> {
        let cells = self
            .cells(MAX_VALUES_FOR_PAIRS)
            .filter(move |&(var, ..)| self.spec.model.vars[var].kind == Kind::Selector);
        Box::new(cells.flat_map(move |(var, row, _)| {
            let branches = self.spec.model.vars[var].set.iter().flatten();
            branches.map(move |&number| {
                Edit::Lower(Lower {
                    target: Target::Rows(var, row..row + 1),
                    change: Change::Set(number),
                })
            })
        }))
    }

    /// Lowers a value everywhere that it occurs, so that what was equal stays equal.
    fn lower_equal_values(self) -> Edits<'a> {
        let cells = self
            .cells(MAX_VALUES_FOR_SINGLE_EDITS)
            .filter(move |&(var, ..)| self.spec.roles[var] != Role::Size);
        let mut cells: Vec<_> = cells.map(|(var, _, value)| (value, var)).collect();
        cells.sort_unstable();
        let repeated = cells.chunk_by(|a, b| a.0 == b.0).filter(|equal| equal.len() > 1);
        let repeated: Vec<_> = repeated.map(|equal| equal[0]).collect();
        Box::new(repeated.into_iter().flat_map(move |(value, var)| {
            let changes = steps(value.abs_diff(self.spec.simplest(var))).map(Change::Approach);
            changes
                .map(move |change| Edit::Lower(Lower { target: Target::Equal(var, value), change }))
        }))
    }

    fn lower_each(self) -> Edits<'a> {
        // In a large case, the few values outside the lists are still worth an edit each.
        let is_wanted =
            move |var| self.is_within(MAX_VALUES_FOR_SINGLE_EDITS) || self.rows(var).len() == 1;
        let cells = self
            .stored_vars()
            .filter(move |&var| is_wanted(var))
            .flat_map(move |var| self.rows(var).map(move |row| (var, row)));
        Box::new(cells.flat_map(move |(var, row)| {
            let distance =
                self.case.get(var, row).map_or(0, |value| value.abs_diff(self.spec.simplest(var)));
            let near = [1, 2, 3]
                .into_iter()
                .filter(move |&left| left < distance)
                .map(move |left| Change::Approach(distance - left));
            let rough = [Change::Simplest].into_iter().chain(near).chain([
                Change::Negate,
                Change::Round,
                Change::Divide(10),
                Change::Divide(2),
            ]);
            let changes = rough
                .chain(steps(distance).skip(1).map(Change::Approach))
                .filter(move |_| distance > 0);
            changes.map(move |change| {
                Edit::Lower(Lower { target: Target::Rows(var, row..row + 1), change })
            })
        }))
    }

    /// Keeps a difference or a sum that the failure depends on.
    fn lower_pairs(self) -> Edits<'a> {
        let cells = self
            .cells(MAX_VALUES_FOR_PAIRS)
            .filter(move |&(var, ..)| matches!(self.spec.roles[var], Role::Value | Role::Position));
        Box::new(cells.clone().enumerate().flat_map(move |(index, (var, row, value))| {
            let distance = value.abs_diff(self.spec.simplest(var));
            cells.clone().skip(index + 1).flat_map(move |(other, other_row, other_value)| {
                let target = Target::Pair([(var, row), (other, other_row)]);
                let both = distance.min(other_value.abs_diff(self.spec.simplest(other)));
                let few = |distance: u128| {
                    [distance, distance / 2, 1]
                        .into_iter()
                        .filter(move |&step| step > 0 && distance > 0)
                };
                let transfers = few(distance)
                    .map(Change::Transfer)
                    .chain([Change::Sort])
                    .filter(move |_| var == other);
                let changes = few(both).map(Change::Approach).chain(transfers);
                changes.map(move |change| Edit::Lower(Lower { target: target.clone(), change }))
            })
        }))
    }
}

/// The whole `distance`, then the powers of two below it: a binary search, one step at a time.
fn steps(distance: u128) -> impl Iterator<Item = u128> {
    let powers =
        (0..128).rev().map(|exponent| 1 << exponent).filter(move |&power| power < distance);
    [distance].into_iter().filter(|&distance| distance > 0).chain(powers)
}
