//! How long the lists of a case are.

use std::borrow::Cow;

use super::numbers::special;
use super::sampling::{any_scale, choose, uniform, up_to};
use crate::generators::rng::Rng;
use crate::spec::expr::Expr;
use crate::spec::interval::Interval;
use crate::spec::limits::MAX_GENERATED_ROWS;
use crate::spec::measure::Role;
use crate::spec::model::{Kind, ScopeId, Var, VarId};
use crate::spec::{Extent, Spec};

/// A list that can have more rows than this over all tests is never generated in full.
const MAX_REPEATED_ROWS: i128 = 4_000_000;
/// It gets this many instead.
const SHARED_ROWS: i128 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Longest,
    NearLongest,
    Random,
    AnyScale,
    /// At or next to a power of two or ten.
    Special,
    Shortest,
    /// One of the first few.
    Short,
}

impl Length {
    pub fn random(rng: &mut Rng) -> Self {
        choose(
            rng,
            &[
                (Self::Longest, 40),
                (Self::NearLongest, 12),
                (Self::Random, 28),
                (Self::AnyScale, 7),
                (Self::Special, 5),
                (Self::Shortest, 8),
            ],
        )
    }

    pub fn draw(self, rng: &mut Rng, window: Interval) -> i128 {
        let width = window.width();
        match self {
            Self::Longest => window.hi,
            Self::NearLongest => {
                window.hi.saturating_sub_unsigned(up_to(rng, width.min(width / 8 + 1)))
            }
            Self::Random => uniform(rng, window),
            Self::AnyScale => window.lo.saturating_add_unsigned(any_scale(rng, width)),
            Self::Special => special(rng, window),
            Self::Shortest => window.lo,
            Self::Short => window.lo.saturating_add_unsigned(up_to(rng, width.min(4))),
        }
    }
}

/// How a case is divided, where a `repeat` holds lists of their own lengths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tests {
    One,
    Few,
    /// As many as allowed, with an even share each.
    Many,
    /// As many as allowed, the first as large as that leaves room for.
    ManyAfterHuge,
}

impl Tests {
    pub fn random(rng: &mut Rng) -> Self {
        choose(rng, &[(Self::One, 35), (Self::Few, 35), (Self::Many, 25), (Self::ManyAfterHuge, 5)])
    }

    pub fn draw(self, rng: &mut Rng, window: Interval) -> i128 {
        match self {
            Self::One => window.clamp(1),
            Self::Few => window.clamp(rng.within(2..=4) as i128),
            Self::Many | Self::ManyAfterHuge => window.hi,
        }
    }
}

/// Whether `var` counts blocks that hold lengths of their own, as `t` does.
pub fn counts_tests(spec: &Spec, var: VarId) -> bool {
    let model = &spec.model;
    let is_counted =
        |scope| model.ancestry(scope).any(|outer| model.scopes[outer].length.mentions(var));
    spec.vars_with(Role::Size)
        .any(|inner| spec.domains[inner].width() > 0 && is_counted(model.vars[inner].scope))
}

/// The most rows that the spec allows in a scope that depends on `var`, totals aside.
fn max_rows(spec: &Spec, var: VarId) -> i128 {
    let model = &spec.model;
    let longest = |scope: ScopeId| model.scopes[scope].length.range(&spec.domains).hi.max(1);
    let rows = dependent_scopes(spec, var)
        .map(|scope| model.ancestry(scope).map(longest).fold(1, i128::saturating_mul));
    rows.max().unwrap_or(1)
}

fn dependent_scopes(spec: &Spec, var: VarId) -> impl Iterator<Item = ScopeId> + '_ {
    let model = &spec.model;
    (0..model.scopes.len()).filter(move |&scope| {
        model.ancestry(scope).any(|outer| model.scopes[outer].length.mentions(var))
    })
}

/// Whether more tests leave less room for each.
pub fn is_contested(spec: &Spec, var: VarId) -> bool {
    let limits_sizes = |total: &Var| match &total.kind {
        Kind::Total { term, over } => {
            spec.model.scopes[*over].length.mentions(var)
                && term.vars().iter().any(|&added| spec.roles[added] == Role::Size)
        }
        _ => false,
    };
    spec.model.vars.iter().any(limits_sizes) || max_rows(spec, var) > MAX_REPEATED_ROWS
}

/// The intervals of the variables under `caps`. A cap that the rules do not allow is doubled
/// until they do.
pub fn capped_domains(spec: &Spec, caps: Extent) -> Cow<'_, [Interval]> {
    if spec.largest().fits_in(caps) {
        return Cow::Borrowed(&spec.domains);
    }
    let values: Vec<_> = spec.vars_with(Role::Value).map(|var| (var, Expr::Var(var))).collect();
    let size_limit = |size: u128| Interval::at_most(size.min(u64::MAX.into()) as i128);
    let limits: Vec<(&Expr, Option<VarId>)> = spec
        .sizes
        .iter()
        .map(|(size, _)| (size, None))
        .chain(values.iter().map(|(var, expr)| (expr, Some(*var))))
        .collect();
    let cap_of = |value: Option<VarId>| value.map_or(caps.size.into(), |_| caps.magnitude);
    let interval =
        |value: Option<VarId>, cap| value.map_or(size_limit(cap), |var| spec.window(var, cap));
    let all: Vec<_> =
        limits.iter().map(|&(expr, value)| (expr, interval(value, cap_of(value)))).collect();
    Cow::Owned(spec.restricted(&spec.domains, &all).unwrap_or_else(|| {
        limits.iter().fold(spec.domains.to_vec(), |domains, &(expr, value)| {
            let least = if value.is_some() { 0 } else { expr.range(&domains).lo.max(0) as u128 };
            let mut looser = std::iter::successors(Some(cap_of(value).max(least)), |cap| {
                cap.checked_add(cap / 2 + 1)
            });
            looser
                .find_map(|cap| spec.restricted(&domains, &[(expr, interval(value, cap))]))
                .unwrap_or(domains)
        })
    }))
}

/// Keeps a length within the aim, and the case within what can be generated in a moment.
pub struct Room<'a> {
    spec: &'a Spec,
    var: VarId,
    size: i128,
    /// The scopes whose number of rows depends on the variable.
    scopes: Vec<ScopeId>,
    rows_left: i128,
    budget: i128,
    domains: Vec<Interval>,
}

impl<'a> Room<'a> {
    /// For a variable with `rows` values in all.
    pub fn new(spec: &'a Spec, var: VarId, size: u64, rows: usize) -> Self {
        let limit =
            if max_rows(spec, var) > MAX_REPEATED_ROWS { SHARED_ROWS } else { MAX_REPEATED_ROWS };
        let budget = match rows {
            1 => MAX_GENERATED_ROWS as i128,
            _ => (i128::from(size).saturating_mul(16)).clamp(1000, limit),
        };
        let scopes = dependent_scopes(spec, var).collect();
        Self {
            spec,
            var,
            size: size.into(),
            scopes,
            rows_left: rows as i128,
            budget,
            domains: Vec::new(),
        }
    }

    /// The part of `interval` that fits, or its least value. With `is_greedy`, this row may take
    /// half of what is left, not only an even share.
    pub fn window(
        &mut self,
        interval: Interval,
        domains: &[Interval],
        is_greedy: bool,
    ) -> Interval {
        self.domains.clear();
        self.domains.extend(domains);
        let even = self.budget / self.rows_left.max(1);
        let allowance = if is_greedy { even.max(self.budget / 2) } else { even };
        let mut fits =
            |value| self.rows_with(value) <= allowance.max(1) && self.size_with(value) <= self.size;
        if fits(interval.hi) {
            return interval;
        }
        // Galloping from below takes few steps where the answer is small, as it is in most rows.
        let (mut fitting, mut step, mut is_rising) = (interval.lo, 1i128, true);
        while step > 0 {
            let next = fitting.saturating_add(step);
            let is_fit = next < interval.hi && fits(next);
            (fitting, is_rising) = (if is_fit { next } else { fitting }, is_rising && is_fit);
            step = if is_rising { step.saturating_mul(2) } else { step / 2 };
        }
        Interval::new(interval.lo, fitting)
    }

    /// Notes the value that the current row got.
    pub fn take(&mut self, value: i128) {
        self.budget = self.budget.saturating_sub(self.rows_with(value)).max(0);
        self.rows_left -= 1;
    }

    fn size_with(&mut self, value: i128) -> i128 {
        self.domains[self.var] = Interval::point(value);
        let sizes = self.spec.sizes.iter().filter(|(size, _)| size.mentions(self.var));
        sizes.map(|(size, _)| size.range(&self.domains).lo).max().unwrap_or(value)
    }

    /// The least number of rows that the largest dependent scope then has.
    fn rows_with(&mut self, value: i128) -> i128 {
        self.domains[self.var] = Interval::point(value);
        let model = &self.spec.model;
        let rows = |&scope: &ScopeId| {
            let inner =
                model.ancestry(scope).take_while(|&outer| outer != model.vars[self.var].scope);
            let lengths = inner.map(|outer| model.scopes[outer].length.range(&self.domains));
            lengths
                .map(|length| if length.is_empty() { 1 } else { length.lo.max(1) })
                .fold(1, i128::saturating_mul)
        };
        self.scopes.iter().map(rows).max().unwrap_or(1)
    }
}
