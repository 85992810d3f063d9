//! How large a case is, and what part each variable plays in that.

use super::Spec;
use super::bounds::Side;
use super::case::{At, Case};
use super::expr::{Expr, Operator};
use super::interval::Interval;
use super::limits::MAX_GENERATED_ROWS;
use super::model::{Kind, Model, PropertyKind, ScopeId, VarId};

/// The two ways in which a case can be large.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extent {
    /// The longest list, word or `repeat`, or the most vertices. Constant lengths do not count.
    pub size: u64,
    /// The largest absolute value of a number that is neither a length nor bounded by one. For a
    /// number whose bounds keep it away from 0, the distance from the nearer bound.
    pub magnitude: u128,
}

impl Extent {
    pub const UNLIMITED: Self = Self { size: u64::MAX, magnitude: u128::MAX };

    pub fn fits_in(self, caps: Self) -> bool {
        self.size <= caps.size && self.magnitude <= caps.magnitude
    }
}

/// A strict order on the cases of one spec: less is simpler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Complexity {
    /// How many numbers, tokens and characters the names have.
    pub values: usize,
    sizes: u128,
    /// How far the values are from the simplest that their names allow.
    distance: u128,
    /// The same, with earlier values weighing more.
    disorder: u128,
}

impl Complexity {
    /// Words that compare lexicographically as complexities do.
    pub fn to_words(self) -> Vec<u64> {
        let halves = [self.sizes, self.distance, self.disorder]
            .map(|part| [(part >> 64) as u64, part as u64]);
        [&[self.values as u64], halves.as_flattened()].concat()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It decides a length or a number of vertices.
    Size,
    /// A number that sizes bound, such as an index or a vertex.
    Position,
    /// Any other number.
    Value,
    /// A character, a token, a branch, or something derived.
    Other,
}

/// Each length and number of vertices that can vary, with the scope that it is evaluated in.
pub fn sizes(model: &Model, domains: &[Interval]) -> Vec<(Expr, ScopeId)> {
    let lengths = model.scopes.iter().map(|scope| (scope.length.clone(), scope.parent));
    let vertices = model.properties.iter().filter_map(|property| {
        let PropertyKind::Graph { first, last, .. } = &property.kind else { return None };
        let count = last.clone().with(Operator::Subtract, first.clone().plus(-1));
        // With more, the numbers are labels, and no program keeps a list of all vertices.
        (count.range(domains).hi <= MAX_GENERATED_ROWS as i128)
            .then_some((count, property.group.owner))
    });
    let mut sizes = Vec::new();
    for size in lengths.chain(vertices) {
        if !matches!(size.0, Expr::Const(_)) && !sizes.contains(&size) {
            sizes.push(size);
        }
    }
    sizes
}

pub fn roles(model: &Model, sizes: &[(Expr, ScopeId)]) -> Vec<Role> {
    let is_number = |kind: &Kind| matches!(kind, Kind::Number { .. });
    let mut roles: Vec<_> = model
        .vars
        .iter()
        .map(|var| if is_number(&var.kind) { Role::Value } else { Role::Other })
        .collect();
    for var in sizes.iter().flat_map(|(size, _)| size.vars()).flat_map(|var| model.inputs(var)) {
        if !matches!(model.vars[var].kind, Kind::Character | Kind::Token) {
            roles[var] = Role::Size;
        }
    }
    let is_position = |roles: &[Role], var: VarId| {
        let follows_size = |&other: &VarId| {
            matches!(roles[other], Role::Size | Role::Position)
                || model.vars[other].kind == Kind::Index
        };
        let mut bounds = model.rules.iter().filter_map(|rule| rule.condition.solved_for(var));
        let mut permutations =
            model.properties.iter().filter(|p| matches!(p.kind, PropertyKind::Permutation { .. }));
        permutations.any(|property| property.vars == [var])
            || bounds.any(|(relation, bound)| {
                let vars = bound.vars();
                Side::Upper.is_set_by(relation) && !vars.is_empty() && vars.iter().all(follows_size)
            })
    };
    while let Some(var) =
        (0..roles.len()).find(|&var| roles[var] == Role::Value && is_position(&roles, var))
    {
        roles[var] = Role::Position;
    }
    roles
}

impl Spec {
    /// The size and the magnitude of a case of this spec.
    pub fn measure(&self, case: &Case) -> Extent {
        let sizes = self.sizes.iter().flat_map(|(size, scope)| {
            (0..case.row_count(*scope))
                .filter_map(|row| case.eval(size, At { scope: *scope, row }).ok())
        });
        let hull = |var: VarId| case.hull(var, 0..case.row_count(self.model.vars[var].scope));
        Extent { size: clamped(sizes.max().unwrap_or(0)), magnitude: self.magnitude(hull) }
    }

    /// No case is larger than this.
    pub fn largest(&self) -> Extent {
        let sizes = self.sizes.iter().map(|(size, _)| size.range(&self.domains).hi);
        Extent {
            size: clamped(sizes.max().unwrap_or(0)),
            magnitude: self.magnitude(|var| self.domains[var]),
        }
    }

    /// No case has a smaller size than this.
    pub fn smallest_size(&self) -> u64 {
        let ranges = self.sizes.iter().map(|(size, _)| size.range(&self.domains));
        clamped(ranges.filter(|range| !range.is_empty()).map(|range| range.lo).max().unwrap_or(0))
    }

    fn magnitude(&self, hull: impl Fn(VarId) -> Interval) -> u128 {
        let of = |var: VarId| {
            let (hull, origin) = (hull(var), self.origin(var));
            let distance = hull.lo.abs_diff(origin).max(hull.hi.abs_diff(origin));
            if hull.is_empty() {
                0
            } else {
                distance.div_ceil(10u128.pow(self.model.vars[var].scale()))
            }
        };
        self.vars_with(Role::Value).map(of).max().unwrap_or(0)
    }

    pub(crate) fn vars_with(&self, role: Role) -> impl Iterator<Item = VarId> + '_ {
        (0..self.roles.len()).filter(move |&var| self.roles[var] == role)
    }

    /// Where the magnitude of `var` is measured from.
    fn origin(&self, var: VarId) -> i128 {
        let nearest = self.domains[var].clamp(0);
        if nearest.unsigned_abs() <= 10u128.pow(self.model.vars[var].scale()) { 0 } else { nearest }
    }

    /// The values of `var` that have at most this magnitude.
    pub(crate) fn window(&self, var: VarId, magnitude: u128) -> Interval {
        let reach = magnitude.saturating_mul(10u128.pow(self.model.vars[var].scale()));
        let origin = self.origin(var);
        Interval::new(origin.saturating_sub_unsigned(reach), origin.saturating_add_unsigned(reach))
    }

    /// The value that shrinking moves `var` towards.
    pub(crate) fn simplest(&self, var: VarId) -> i128 {
        const EMPTY_CELL: i128 = '.' as i128;
        let declared = &self.model.vars[var];
        match &declared.set {
            Some(set) if declared.kind == Kind::Character && set.contains(&EMPTY_CELL) => {
                EMPTY_CELL
            }
            Some(set) => {
                set.iter().copied().min_by_key(|v| (v.unsigned_abs(), *v < 0)).unwrap_or(0)
            }
            None => self.domains[var].clamp(0),
        }
    }

    pub fn complexity(&self, case: &Case) -> Complexity {
        let mut total = Complexity { values: 0, sizes: 0, distance: 0, disorder: 0 };
        for (var, declared) in
            self.model.vars.iter().enumerate().filter(|(_, var)| !var.is_derived())
        {
            let simplest = self.simplest(var);
            let mut so_far = 0u128;
            for value in (0..case.row_count(declared.scope)).filter_map(|row| case.get(var, row)) {
                let distance = value.abs_diff(simplest);
                total.values += usize::from(declared.is_printed());
                if self.roles[var] == Role::Size {
                    total.sizes = total.sizes.saturating_add(distance);
                }
                so_far = so_far
                    .saturating_add(distance.saturating_mul(2) | u128::from(value < simplest));
                total.disorder = total.disorder.saturating_add(so_far);
            }
            total.distance = total.distance.saturating_add(so_far);
        }
        total
    }

    /// The sizes of a case in words, such as `t = 3, n up to 200`.
    pub fn describe(&self, case: &Case) -> String {
        let describe = |var: VarId| {
            let declared = &self.model.vars[var];
            let hull = case.hull(var, 0..case.row_count(declared.scope));
            let relation = if hull.lo == hull.hi { "=" } else { "up to" };
            (!hull.is_empty()).then(|| format!("{} {relation} {}", declared.name, hull.hi))
        };
        let varying = self.vars_with(Role::Size).filter(|&var| self.domains[var].width() > 0);
        varying.filter_map(describe).collect::<Vec<_>>().join(", ")
    }
}

fn clamped(size: i128) -> u64 {
    size.clamp(0, u64::MAX.into()) as u64
}
