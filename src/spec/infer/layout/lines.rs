//! The ways to read some lines that play the same part, and what each way costs.
//!
//! A cost says how unusual a piece of layout is in contests. Only the order of the totals matters,
//! and it decides only where the samples allow several layouts.

use std::ops::Range;

use super::matcher::{Cursor, MAX_SCALARS_IN_LINE};
use super::{Class, Count, Form, Formula, Id, Item};
use crate::spec::infer::sample::{self, Line};

pub type Cost = u32;

const LINE: Cost = 5;
const SCALAR: Cost = 8;
const LIST: Cost = 14;
const SCALARS_BEFORE_LIST: Cost = 6;
const SCALAR_AFTER_LIST: Cost = 40;
/// `x a[n]` is more often `a[n+1]`, and `k a[k]` in lines of one width is more often chance.
const ODD_SCALAR_BEFORE_LIST: Cost = 25;
/// Lines of any numbers fit every input, so they say little of it.
const RAGGED_NUMBERS: Cost = 200;
const REUSED_NAME: Cost = 3;
/// Rows are seldom a square matrix of side two or three, or a matrix whose width is a formula.
const UNUSUAL_MATRIX: Cost = 12;
pub const FIXED_COUNT: Cost = 40;
pub const MIXED_CLASS: Cost = 60;

/// A count that never varies, and that nothing prints, is part of the format up to this size.
/// Beyond it, it is more likely a choice of the generator.
pub const MAX_FIXED_COUNT: usize = 26;
const MAX_SCALARS_BEFORE_LIST: usize = 4;
const MAX_SCALARS_AFTER_LIST: usize = 2;
/// Only so many of the latest names take part in a formula that is more than a name.
const MAX_FORMULA_NAMES: usize = 5;

/// A scalar that a count may use.
#[derive(Clone, Copy)]
pub struct Name {
    pub id: Id,
    /// Its index in its line.
    pub column: usize,
    pub is_used: bool,
}

/// The lines to be read, and what has been declared before them.
pub struct Context<'c, 's, 'a> {
    pub lines: Vec<(&'s Line<'a>, &'c Cursor<'s, 'a>)>,
    pub names: &'c [Name],
    pub next_id: Id,
    /// If the lines are the rows of a `repeat`, its count.
    pub rows: Option<Count>,
    /// The counts of the repeats around the lines.
    pub repeats: Vec<Count>,
    pub unprinted_cost: Cost,
}

pub fn formulas(names: &[Name]) -> Vec<(Cost, Formula)> {
    let name_cost = |name: &Name| name.column as Cost + if name.is_used { REUSED_NAME } else { 0 };
    let mut formulas = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let is_recent = index + MAX_FORMULA_NAMES >= names.len();
        let mut forms = Form::UNARY[..if is_recent { Form::UNARY.len() } else { 2 }].to_vec();
        for other in names[index + 1..].iter().filter(|_| is_recent) {
            forms.extend([Form::Times(other.id), Form::Plus(other.id)]);
        }
        // Of `n m`, it is `n` that counts one row fewer.
        let extra = |form| if form == Form::MinusOne { name.column as Cost } else { 0 };
        let priced = |form| {
            (name_cost(name) + form_cost(form) + extra(form), Formula { name: name.id, form })
        };
        formulas.extend(forms.into_iter().map(priced));
    }
    formulas
}

fn form_cost(form: Form) -> Cost {
    match form {
        Form::Same => 0,
        Form::MinusOne => 8,
        Form::Double => 20,
        Form::PlusOne | Form::Times(_) => 35,
        Form::PowerOfTwo | Form::Plus(_) => 42,
        _ => 50,
    }
}

impl Context<'_, '_, '_> {
    pub fn readings(&self) -> Vec<(Cost, Vec<Item>)> {
        let widths = || self.lines.iter().map(|(line, _)| line.tokens.len());
        let (Some(narrowest), Some(widest)) = (widths().min(), widths().max()) else {
            return Vec::new();
        };
        if widest == 0 {
            return vec![(LINE, Vec::new())];
        }
        let mut readings = Vec::new();
        if narrowest == widest {
            if widest <= MAX_SCALARS_IN_LINE {
                readings.push(self.reading(widest, None, 0));
            }
            let is_fixed =
                self.lines.len() > 1 && (widest <= MAX_FIXED_COUNT || self.rows.is_some());
            if is_fixed {
                readings.push(self.reading(0, Some((FIXED_COUNT, Count::Fixed(widest))), 0));
            }
        }
        for before in 0..=narrowest.min(MAX_SCALARS_BEFORE_LIST) {
            for after in 0..=(narrowest - before).min(MAX_SCALARS_AFTER_LIST) {
                let lengths = self.lengths(before, after).into_iter();
                readings.extend(lengths.map(|length| self.reading(before, Some(length), after)));
            }
        }
        let (cost, items) = self.reading(0, Some((self.unprinted_cost, Count::Unprinted)), 0);
        if self.repeats.is_empty() || items[0].class != Class::Number && self.rows.is_some() {
            readings.push((cost, items));
        } else if let [Count::Formula(Formula { form: Form::Same, .. })] = self.repeats[..] {
            readings.push((cost + RAGGED_NUMBERS, items));
        }
        readings
    }

    /// The formulas that give the length of a list between so many scalars.
    fn lengths(&self, before: usize, after: usize) -> Vec<(Cost, Count)> {
        let mut names = self.names.to_vec();
        names.extend((0..before).map(|column| Name {
            id: self.next_id + column,
            column,
            is_used: false,
        }));
        let fits = |formula: Formula| {
            let mut has_items = false;
            self.lines.iter().all(|(line, cursor)| {
                let value = |id: Id| match id.checked_sub(self.next_id) {
                    Some(column) => sample::count(line.tokens[column]),
                    None => cursor.value(id),
                };
                let length = formula.evaluate(value);
                has_items |= length > Some(0);
                let is_left_out = length == Some(0) && before + after == 0;
                is_left_out || length == Some(line.tokens.len() - before - after)
            }) && has_items
        };
        let is_narrow = self.lines.iter().all(|(line, _)| line.tokens.len() <= 3);
        let priced = |(cost, formula): (Cost, Formula)| {
            let is_square = self.rows.is_some_and(|rows| rows.uses(formula.name));
            // `k l r a[k]` is two kinds of query, 0 and 1.
            let is_kind = before > 2 && formula.name == self.next_id;
            let is_odd = is_kind
                || before > 0 && (formula.name < self.next_id || is_narrow && self.rows.is_some());
            let is_unusual =
                is_square && is_narrow || self.rows.is_some() && formula.form != Form::Same;
            let square = if is_unusual { UNUSUAL_MATRIX } else { 0 };
            (
                cost + square + if is_odd { ODD_SCALAR_BEFORE_LIST } else { 0 },
                Count::Formula(formula),
            )
        };
        formulas(&names).into_iter().filter(|(_, formula)| fits(*formula)).map(priced).collect()
    }

    fn reading(
        &self,
        before: usize,
        list: Option<(Cost, Count)>,
        after: usize,
    ) -> (Cost, Vec<Item>) {
        let mut cost = LINE + SCALAR * before as Cost + SCALAR_AFTER_LIST * after as Cost;
        let mut parts: Vec<_> =
            (0..before).map(|index| (self.class(|_| index..index + 1), None)).collect();
        if let Some((length_cost, length)) = list {
            cost += LIST + length_cost + if before > 0 { SCALARS_BEFORE_LIST } else { 0 };
            parts.push((self.class(|width| before..width - after), Some(length)));
        }
        let from_end = |distance| self.class(|width| width - distance..width - distance + 1);
        parts.extend((1..=after).rev().map(|distance| (from_end(distance), None)));
        let item = |(id, (class, length))| Item { id, class, length };
        let items: Vec<Item> = (self.next_id..).zip(parts).map(item).collect();
        let is_mixed = items.iter().any(|item| item.class == Class::Any);
        (cost + if is_mixed { MIXED_CLASS } else { 0 }, items)
    }

    /// The class of some tokens of each line, whose indices follow from the line's width.
    fn class(&self, indices: impl Fn(usize) -> Range<usize>) -> Class {
        let parts = self.lines.iter().map(|(line, _)| &line.tokens[indices(line.tokens.len())]);
        let classes = parts
            .flat_map(|part| [part.first(), part.last()])
            .flatten()
            .map(|token| Class::of(token));
        classes.reduce(|a, b| if a == b { a } else { Class::Any }).unwrap_or(Class::Number)
    }
}
