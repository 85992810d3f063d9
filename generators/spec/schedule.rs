//! What each case of a run aims at: tiny cases first and most often, with the extremes among them.

use super::aim::{Aim, Branches, Ranges};
use super::graph::{Graph, GraphShape};
use super::letters::Letters;
use super::numbers::Numbers;
use super::patterns::Pattern;
use super::sampling::{any_scale, choose};
use super::sizes::{Length, Tests, counts_tests};
use super::style::range_end;
use crate::generators::rng::Rng;
use crate::spec::bounds::Side;
use crate::spec::measure::Role;
use crate::spec::model::{Kind, ROOT, Var};
use crate::spec::{Extent, Spec};

/// How many cases at the start of a run are all tiny.
const WARM_UP: u64 = 32;
/// Before this case none is large. One large case can take a slow program the whole search.
const FIRST_EXTREME: u64 = 200;
/// From there, one case in this many is an extreme, until each has had its turn.
const EXTREME_PERIOD: u64 = 10;
const MAX_BRANCHES_AIMED_AT: usize = 6;

pub fn first_round(extremes: &[Aim]) -> u64 {
    FIRST_EXTREME + EXTREME_PERIOD * (extremes.len() as u64 - 1) + 1
}

pub fn aim(spec: &Spec, extremes: &[Aim], index: u64, caps: Extent, rng: &mut Rng) -> Aim {
    if index < WARM_UP {
        return tiny(spec, 1 + index / 8, rng);
    }
    let turn = index.checked_sub(FIRST_EXTREME).filter(|later| later % EXTREME_PERIOD == 0);
    let largest = spec.largest().size.min(caps.size);
    if let Some(extreme) = turn.and_then(|later| extremes.get((later / EXTREME_PERIOD) as usize)) {
        return extreme.clone();
    }
    // A large case costs as much as a hundred small ones.
    let may_be_large = index >= first_round(extremes);
    let size = match rng.below(200) {
        0 if may_be_large => return Aim { magnitude: magnitude(largest, rng), ..Aim::largest() },
        1..=5 if may_be_large => any_scale(rng, largest.into()) as u64,
        0..=20 => rng.within(20..=300) as u64,
        21..=70 => rng.within(7..=20) as u64,
        _ => rng.within(2..=7) as u64,
    };
    let size = size.saturating_add(spec.smallest_size().saturating_sub(1));
    // Without lists, all that varies is in the numbers.
    let is_full = largest == 0 && rng.percent(40);
    let magnitude = if is_full { u128::MAX } else { magnitude(size, rng) };
    // Some mistakes show only if all names have the same shape at once.
    let numbers = rng.percent(15).then(|| Numbers::random(rng));
    let letters = rng.percent(30).then(|| Letters::random(rng));
    Aim { size, magnitude, numbers, letters, ..Aim::default() }
}

/// `size` counts from the smallest that the spec allows.
pub fn tiny(spec: &Spec, size: u64, rng: &mut Rng) -> Aim {
    let magnitude = choose(rng, &[(1, 2), (2, 3), (3, 3), (5, 2), (10, 1), (u128::MAX, 3)]);
    Aim {
        size: size.saturating_add(spec.smallest_size().saturating_sub(1)),
        magnitude,
        ..Aim::default()
    }
}

/// For a case with fewer values than one of this size, most often only just.
pub fn below(size: u64, rng: &mut Rng) -> Aim {
    let less = choose(rng, &[(0, 2), (1, 5), (2, 2), (size / 2, 2)]);
    let size =
        if size > 20 { any_scale(rng, size.into()) as u64 } else { size.saturating_sub(less) }
            .max(1);
    let tests = rng.percent(70).then_some(Tests::One);
    Aim { size, magnitude: magnitude(size, rng), tests, ..Aim::default() }
}

fn magnitude(size: u64, rng: &mut Rng) -> u128 {
    match rng.below(100) {
        0..25 => rng.within(1..=5) as u128,
        25..40 => u128::from(size) + 1,
        40..60 => rng.within(6..=40) as u128,
        60..68 => rng.within(41..=1000) as u128,
        68..75 => any_scale(rng, 1 << 60).max(1),
        _ => u128::MAX,
    }
}

/// One aim at the largest size for each shape that the spec can take, the most telling first.
pub fn extremes(spec: &Spec, graphs: &[Graph]) -> Vec<Aim> {
    let model = &spec.model;
    let plain = Aim {
        tests: Some(Tests::One),
        numbers: Some(Numbers::Random),
        letters: Some(Letters::All),
        pattern: Some(Pattern::Random),
        ranges: Some(Ranges::Random),
        branches: Some(Branches::Mixed),
        ..Aim::largest()
    };
    let listed = |wanted: &dyn Fn(usize, &Var) -> bool| {
        model.vars.iter().enumerate().any(|(id, var)| var.scope != ROOT && wanted(id, var))
    };
    let is_end = |id| graphs.iter().any(|graph| graph.ends.contains(&id));
    let has_numbers = listed(&|id, _| {
        matches!(spec.roles[id], Role::Value | Role::Position)
            && !is_end(id)
            && range_end(spec, id).is_none()
            && !spec.is_parent_list(id)
    });
    let has_text = listed(&|_, var| matches!(var.kind, Kind::Character | Kind::Token));
    let has_trees = !graphs.is_empty() || listed(&|id, _| spec.is_parent_list(id));

    let numbers = |numbers| Aim { numbers: Some(numbers), ..plain.clone() };
    let pattern = |pattern| Aim { pattern: Some(pattern), ..plain.clone() };
    let text =
        |letters, pattern| Aim { letters: Some(letters), pattern: Some(pattern), ..plain.clone() };
    let graph = |shape| Aim { graph: Some(shape), ..plain.clone() };
    let mut families =
        vec![vec![plain.clone(), numbers(Numbers::Largest), numbers(Numbers::Smallest)]];
    if has_numbers {
        families.push(
            [
                Pattern::Sorted,
                Pattern::Reversed,
                Pattern::Constant,
                Pattern::Alternating,
                Pattern::NearlySorted,
                Pattern::Mountain,
                Pattern::OneOutlier,
            ]
            .map(pattern)
            .into(),
        );
        let mut kinds = [
            Numbers::Colliding(0),
            Numbers::Few,
            Numbers::Colliding(1),
            Numbers::Extremes,
            Numbers::NearLargest,
            Numbers::Primes,
            Numbers::Special,
            Numbers::NearEqual,
            Numbers::Multiples,
        ]
        .map(numbers)
        .to_vec();
        kinds.insert(2, Aim { magnitude: 10, ..plain.clone() });
        families.push(kinds);
    }
    if has_text {
        families.push(vec![
            text(Letters::One(0), Pattern::Random),
            text(Letters::One(1), Pattern::Random),
            text(Letters::Two, Pattern::Random),
            text(Letters::Two, Pattern::Periodic),
            text(Letters::Two, Pattern::OneOutlier),
            text(Letters::All, Pattern::Palindrome),
            text(Letters::Mostly, Pattern::Random),
            text(Letters::Two, Pattern::SelfSimilar),
            text(Letters::Pieces, Pattern::Random),
            text(Letters::All, Pattern::Sorted),
        ]);
    }
    if has_trees {
        let heavy = Aim { numbers: Some(Numbers::Largest), ..graph(GraphShape::Path) };
        families.push(GraphShape::TREES.map(graph).into_iter().chain([heavy]).collect());
    }
    if graphs.iter().any(|graph| !graph.is_tree()) {
        let complete = Aim {
            size: (spec.largest().size.saturating_mul(2)).isqrt(),
            ..graph(GraphShape::Clique)
        };
        families.push([complete].into_iter().chain(GraphShape::OTHERS.map(graph)).collect());
    }
    if listed(&|id, _| range_end(spec, id).is_some()) {
        let shapes =
            [Ranges::Full, Ranges::Single, Ranges::Nested, Ranges::Prefixes, Ranges::Suffixes];
        families.push(shapes.map(|ranges| Aim { ranges: Some(ranges), ..plain.clone() }).into());
    }
    let selectors = model.vars.iter().filter(|var| var.kind == Kind::Selector);
    if let Some(kinds) = selectors.filter_map(|var| var.set.as_ref().map(Vec::len)).max() {
        let branches =
            (0..kinds.min(MAX_BRANCHES_AIMED_AT)).map(Branches::Only).chain([Branches::Grouped]);
        families.push(
            branches
                .map(|branches| Aim {
                    branches: Some(branches),
                    ranges: Some(Ranges::Full),
                    ..plain.clone()
                })
                .collect(),
        );
    }
    families.push(proportions(spec, &plain));

    // In turns, so that each family's best comes early.
    let longest = families.iter().map(Vec::len).max().unwrap_or(0);
    (0..longest)
        .flat_map(|index| families.iter().filter_map(move |family| family.get(index).cloned()))
        .collect()
}

/// Many tests against one, and each length at its least beside the others at their greatest.
fn proportions(spec: &Spec, plain: &Aim) -> Vec<Aim> {
    let varying = spec.vars_with(Role::Size).filter(|&var| spec.domains[var].width() > 0);
    let (tests, lengths): (Vec<_>, Vec<_>) = varying.partition(|&var| counts_tests(spec, var));
    let mut aims = Vec::new();
    if !tests.is_empty() {
        aims.extend(
            [Tests::Many, Tests::ManyAfterHuge, Tests::Few]
                .map(|tests| Aim { tests: Some(tests), ..plain.clone() }),
        );
        aims.push(Aim { tests: Some(Tests::Many), length: Some(Length::Short), ..plain.clone() });
    }
    if lengths.len() > 1 {
        aims.extend(
            lengths
                .iter()
                .take(4)
                .map(|&var| Aim { ends: vec![(var, Side::Lower)], ..plain.clone() }),
        );
        // Under a bound on a product, the first length would otherwise leave nothing for the second.
        aims.push(Aim { size: spec.largest().size.isqrt(), ..plain.clone() });
    }
    aims
}
