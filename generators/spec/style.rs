//! The shape that one name takes in one case.

use super::aim::{Aim, Branches, Ranges};
use super::graph::GraphShape;
use super::letters::Letters;
use super::numbers::Numbers;
use super::patterns::Pattern;
use super::sampling::{any_scale, choose, uniform, up_to};
use crate::generators::rng::Rng;
use crate::spec::Spec;
use crate::spec::bounds::Side;
use crate::spec::expr::Expr;
use crate::spec::interval::Interval;
use crate::spec::model::{Kind, ROOT, VarId};

/// Where a value lies in an interval that differs from row to row, as that of `r` does after `l`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Where the list's pattern put it if that is allowed, else anywhere.
    AsDrawn,
    Lowest,
    NearLowest,
    Middle,
    NearHighest,
    Highest,
}

impl Placement {
    pub fn apply(self, rng: &mut Rng, drawn: i128, interval: Interval) -> i128 {
        let width = interval.width();
        match self {
            Self::AsDrawn if interval.contains(drawn) => drawn,
            Self::AsDrawn => uniform(rng, interval),
            Self::Lowest => interval.lo,
            Self::NearLowest => interval.lo.saturating_add_unsigned(up_to(rng, width.min(2))),
            Self::Middle => interval.lo.saturating_add_unsigned(width / 2),
            Self::NearHighest => interval.hi.saturating_sub_unsigned(up_to(rng, width.min(2))),
            Self::Highest => interval.hi,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub numbers: Numbers,
    pub letters: Letters,
    pub pattern: Pattern,
    pub placement: Placement,
    /// The half of its interval that the name keeps to.
    pub half: Option<Side>,
    /// How many times its even part of a total a value may take, if there is a limit.
    pub share: Option<i128>,
    /// Stands for the labels of the other choices.
    label: Option<&'static str>,
    /// Whether the label is about pairs, and needs no name before it.
    pub is_of_ranges: bool,
}

impl Style {
    pub fn choose(spec: &Spec, var: VarId, aim: &Aim, ranges: Ranges, rng: &mut Rng) -> Self {
        let declared = &spec.model.vars[var];
        let is_text = matches!(declared.kind, Kind::Character | Kind::Token);
        let placement = rng.pick(&[
            Placement::Lowest,
            Placement::NearLowest,
            Placement::Middle,
            Placement::NearHighest,
            Placement::Highest,
        ]);
        let style = Self {
            numbers: aim.numbers.unwrap_or_else(|| match declared.scope {
                ROOT => Numbers::random_single(rng),
                _ => Numbers::random(rng),
            }),
            letters: aim.letters.unwrap_or_else(|| Letters::random(rng)),
            pattern: aim.pattern.unwrap_or_else(|| {
                if is_text { Pattern::for_text(rng) } else { Pattern::for_numbers(rng) }
            }),
            placement: if aim.pattern.is_none() && rng.percent(30) {
                placement
            } else {
                Placement::AsDrawn
            },
            half: None,
            share: choose(rng, &[(Some(1), 2), (Some(2), 5), (None, 2)]),
            label: None,
            is_of_ranges: false,
        };
        match aim.end_of(var) {
            Some(Side::Lower) => {
                Self { share: None, ..style.at(Numbers::Smallest, Placement::Lowest) }
            }
            Some(Side::Upper) => {
                Self { share: None, ..style.at(Numbers::Largest, Placement::Highest) }
            }
            None if declared.kind == Kind::Selector => style.of_branches(aim, rng),
            None if spec.is_parent_list(var) => {
                style.of_parents(aim.graph.unwrap_or_else(|| GraphShape::random(rng)))
            }
            None => match range_end(spec, var) {
                Some(side) => style.of_range(ranges, side),
                None => style,
            },
        }
    }

    fn at(self, numbers: Numbers, placement: Placement) -> Self {
        Self { numbers, placement, pattern: Pattern::Random, ..self }
    }

    fn of_branches(self, aim: &Aim, rng: &mut Rng) -> Self {
        let only = Branches::Only(rng.below(1 << 12));
        let branches = aim.branches.unwrap_or_else(|| {
            choose(rng, &[(Branches::Mixed, 7), (only, 1), (Branches::Grouped, 2)])
        });
        let (letters, pattern, label) = match branches {
            Branches::Mixed => (Letters::All, Pattern::Random, ""),
            Branches::Only(index) => (Letters::One(index), Pattern::Random, "of one kind"),
            Branches::Grouped => {
                (Letters::All, rng.pick(&[Pattern::Sorted, Pattern::Reversed]), "grouped by kind")
            }
        };
        Self { letters, pattern, placement: Placement::AsDrawn, label: Some(label), ..self }
    }

    fn of_parents(self, shape: GraphShape) -> Self {
        let (placement, label) = match shape {
            GraphShape::Path | GraphShape::Cycle => (Placement::Highest, "a path"),
            GraphShape::Star => (Placement::Lowest, "a star"),
            GraphShape::DoubleStar | GraphShape::Broom => (Placement::NearLowest, "a few stars"),
            GraphShape::Binary => (Placement::Middle, "a binary tree"),
            GraphShape::Caterpillar | GraphShape::Deep => (Placement::NearHighest, "a deep tree"),
            _ => (Placement::AsDrawn, ""),
        };
        Self { label: Some(label), ..self.at(Numbers::Random, placement) }
    }

    fn of_range(self, ranges: Ranges, side: Side) -> Self {
        let anywhere = self.at(Numbers::Random, Placement::AsDrawn);
        let style = match (ranges, side) {
            (Ranges::Random, _) => return self,
            (Ranges::Full | Ranges::Prefixes, Side::Lower) => {
                self.at(Numbers::Smallest, Placement::Lowest)
            }
            (Ranges::Full | Ranges::Suffixes, Side::Upper) => {
                self.at(Numbers::Largest, Placement::Highest)
            }
            (Ranges::Single, Side::Upper) => self.at(Numbers::Smallest, Placement::Lowest),
            (Ranges::Short, Side::Upper) => self.at(Numbers::Random, Placement::NearLowest),
            (Ranges::Nested, Side::Lower) => {
                Self { pattern: Pattern::Sorted, half: Some(side), ..anywhere }
            }
            (Ranges::Nested, Side::Upper) => {
                Self { pattern: Pattern::Reversed, half: Some(side), ..anywhere }
            }
            _ => anywhere,
        };
        Self {
            label: ranges.label().filter(|_| side == Side::Upper).or(Some("")),
            is_of_ranges: true,
            ..style
        }
    }

    /// The part of `window` that the values are drawn from.
    pub fn narrow(&self, rng: &mut Rng, window: Interval, is_position: bool) -> Interval {
        let middle = window.lo.saturating_add_unsigned(window.width() / 2);
        match self.half {
            Some(Side::Lower) => Interval::new(window.lo, middle),
            Some(Side::Upper) => Interval::new(middle, window.hi),
            // No magnitude applies to a position, so it is now and then kept small by chance.
            None if is_position && self.numbers == Numbers::Few && rng.percent(50) => {
                Interval::new(
                    window.lo,
                    window.lo.saturating_add_unsigned(any_scale(rng, window.width())),
                )
            }
            None => window,
        }
    }

    /// What the description of a case says of a list in this style.
    pub fn labels(
        &self,
        is_text: bool,
        is_distinct: bool,
    ) -> impl Iterator<Item = &'static str> + use<> {
        let contents = if is_text { self.letters.label() } else { self.numbers.label() };
        let is_constant = match is_text {
            true => matches!(self.letters, Letters::One(_)),
            false => matches!(self.numbers, Numbers::Smallest | Numbers::Largest),
        };
        let is_reordering = matches!(
            self.pattern,
            Pattern::Sorted
                | Pattern::Reversed
                | Pattern::NearlySorted
                | Pattern::Alternating
                | Pattern::Mountain
        );
        let pattern =
            self.pattern.label().filter(|_| !is_constant && (is_reordering || !is_distinct));
        let labels = match self.label {
            Some(label) => [Some(label), None],
            None if is_distinct && (is_constant || self.pattern == Pattern::Constant) => {
                [Some("consecutive"), None]
            }
            None if !is_distinct
                && !is_constant
                && matches!(self.pattern, Pattern::Constant | Pattern::OneOutlier) =>
            {
                [None, pattern]
            }
            None => [contents.filter(|_| !is_distinct || self.numbers.is_colliding()), pattern],
        };
        labels.into_iter().flatten().filter(|label| !label.is_empty())
    }
}

/// Which end of a range `var` is, if a rule orders it against another name of its list.
pub fn range_end(spec: &Spec, var: VarId) -> Option<Side> {
    let model = &spec.model;
    let scope = model.vars[var].scope;
    let pairs = model.rules.iter().filter(|rule| rule.vars.len() == 2 && scope != ROOT);
    pairs.filter_map(|rule| rule.condition.solved_for(var)).find_map(|(relation, other)| {
        let &Expr::Var(other) = other else { return None };
        let is_partner = model.vars[other].scope == scope && spec.roles[other] == spec.roles[var];
        match relation {
            _ if !is_partner => None,
            _ if relation.is_ascending() => Some(Side::Lower),
            _ => relation.flipped().is_ascending().then_some(Side::Upper),
        }
    })
}
