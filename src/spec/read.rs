//! Reads an input by the layout. Rules are consulted only where the layout leaves a choice.

use std::ops::Range;
use std::sync::Arc;

use super::case::{At, Case};
use super::expr::{Expr, Undefined};
use super::limits::MAX_ROWS;
use super::model::{Either, Field, Item, Kind, Model, ScopeId, VarId};

/// Why a line does not fit the layout.
#[derive(Debug)]
pub enum Mismatch<'a> {
    /// Something else stands where this field should, or nothing does.
    Field {
        field: &'a Field,
        at: At,
        found: Option<&'a [u8]>,
    },
    EndOfInput(&'a [Field]),
    ExtraToken(&'a [u8]),
    ExtraLine(&'a [u8]),
    TextLength {
        var: VarId,
        expected: usize,
        found: usize,
    },
    Length {
        scope: ScopeId,
        value: Result<i128, Undefined>,
    },
    NoBranch(&'a [u8]),
    /// The only branch that fits breaks a rule. The case keeps its values.
    Rule,
}

pub struct Reader<'a> {
    model: &'a Model,
    pub case: Case,
    /// What follows the current line.
    rest: &'a [u8],
    /// What is left of the current line.
    tokens: &'a [u8],
    /// How many lines were taken, with empty ones that the end of the input stood for.
    pub line: usize,
    /// For each scope, the row after the last that reading entered.
    entered: Vec<usize>,
}

/// A state that the reader can go back to.
struct Mark<'a> {
    rest: &'a [u8],
    line: usize,
    column_lengths: Vec<usize>,
    start_counts: Vec<usize>,
}

type Outcome<'a, T = ()> = Result<T, Mismatch<'a>>;

impl<'a> Reader<'a> {
    pub fn new(model: &'a Arc<Model>, input: &'a [u8]) -> Self {
        let entered = vec![0; model.scopes.len()];
        Self { model, case: Case::empty(model), rest: input, tokens: &[], line: 0, entered }
    }

    pub fn read(&mut self) -> Outcome<'a> {
        let outcome = self.block(&self.model.layout, At::ROOT).and_then(|()| self.expect_end());
        if outcome.is_err() {
            // A count may promise millions of rows that the input does not have.
            for (starts, &entered) in self.case.starts.iter_mut().zip(&self.entered).skip(1) {
                starts.iter_mut().for_each(|start| *start = (*start).min(entered as u32));
            }
        }
        outcome
    }

    fn expect_end(&mut self) -> Outcome<'a> {
        if self.is_at_end() {
            return Ok(());
        }
        loop {
            self.next_line();
            if !self.tokens.trim_ascii().is_empty() {
                return Err(Mismatch::ExtraLine(self.tokens.trim_ascii()));
            }
        }
    }

    fn is_at_end(&self) -> bool {
        self.rest.iter().all(u8::is_ascii_whitespace)
    }

    fn next_line(&mut self) {
        let end = self.rest.iter().position(|&byte| byte == b'\n').unwrap_or(self.rest.len());
        self.tokens = &self.rest[..end];
        self.rest = self.rest.get(end + 1..).unwrap_or_default();
        self.line += 1;
    }

    fn next_token(&mut self) -> Option<&'a [u8]> {
        let start = self.tokens.trim_ascii_start();
        let end = start.iter().position(u8::is_ascii_whitespace).unwrap_or(start.len());
        self.tokens = &start[end..];
        (end > 0).then(|| &start[..end])
    }

    fn enter(&mut self, scope: ScopeId, row: usize) -> At {
        self.entered[scope] = self.entered[scope].max(row + 1);
        At { scope, row }
    }

    fn block(&mut self, items: &'a [Item], at: At) -> Outcome<'a> {
        for (index, item) in items.iter().enumerate() {
            match item {
                Item::Line(fields) => self.fields(fields, at)?,
                Item::Repeat { scope, body } => {
                    for row in self.counted_rows(*scope, at)? {
                        let at = self.enter(*scope, row);
                        self.block(body, at)?;
                    }
                }
                Item::OpenRepeat { scope, count, min, body } => {
                    let min = self.case.eval(min, at).unwrap_or(0);
                    let repeats = self.open_repeat(*scope, min, body, &items[index + 1..], at)?;
                    self.case.set(*count, at.row, repeats);
                }
                Item::Either(either) => self.either(either, at)?,
            }
        }
        Ok(())
    }

    fn fields(&mut self, fields: &'a [Field], at: At) -> Outcome<'a> {
        let was_at_end = self.rest.is_empty();
        self.next_line();
        match fields.iter().try_for_each(|field| self.field(field, at)) {
            Err(Mismatch::Field { .. }) if was_at_end => Err(Mismatch::EndOfInput(fields)),
            Err(mismatch) => Err(mismatch),
            Ok(()) => self.next_token().map_or(Ok(()), |token| Err(Mismatch::ExtraToken(token))),
        }
    }

    fn field(&mut self, field: &'a Field, at: At) -> Outcome<'a> {
        let mismatch = |found| Mismatch::Field { field, at, found };
        match field {
            Field::Literal(literal) => match self.next_token() {
                Some(token) if token == literal.as_bytes() => {}
                found => return Err(mismatch(found)),
            },
            Field::Value(var) => {
                let found = self.next_token();
                let value = found.and_then(|token| parse_value(self.model, *var, token));
                self.case.set(*var, at.row, value.ok_or_else(|| mismatch(found))?);
            }
            Field::Text(var) => self.text(field, *var, at)?,
            Field::List(scope, item) => {
                if let Some(count) = self.model.unprinted_count(*scope) {
                    let tokens = self
                        .tokens
                        .split(u8::is_ascii_whitespace)
                        .filter(|token| !token.is_empty());
                    self.case.set(count, at.row, tokens.count() as i128);
                }
                for row in self.counted_rows(*scope, at)? {
                    let at = self.enter(*scope, row);
                    self.field(item, at)?;
                }
            }
        }
        Ok(())
    }

    fn text(&mut self, field: &'a Field, var: VarId, at: At) -> Outcome<'a> {
        let scope = self.model.vars[var].scope;
        let length = self.model.word_length(var);
        if length.is_none() && self.counted_rows(scope, at)?.is_empty() {
            return Ok(());
        }
        // An empty word leaves no token, but the end of the input is not a list of empty words.
        let found = self.next_token();
        let may_be_empty = length.is_some_and(|length| self.may_be_empty(length));
        let text =
            found.or(may_be_empty.then_some(&[])).and_then(|token| str::from_utf8(token).ok());
        let text = text.ok_or(Mismatch::Field { field, at, found })?;
        let found = text.chars().count();
        if let Some(length) = length {
            self.case.set(length, at.row, found as i128);
        }
        let rows = self.counted_rows(scope, at)?;
        if rows.len() != found {
            return Err(Mismatch::TextLength { var, expected: rows.len(), found });
        }
        self.entered[scope] = self.entered[scope].max(rows.end);
        for (row, character) in rows.zip(text.chars()) {
            self.case.set(var, row, u32::from(character).into());
        }
        Ok(())
    }

    /// Whether no rule on the length alone forbids an empty word.
    fn may_be_empty(&self, length: VarId) -> bool {
        let mut rules = self.model.rules.iter().filter(|rule| rule.vars == [length]);
        rules.all(|rule| rule.condition.holds(&|_| Some(0), &|_| None) != Ok(false))
    }

    /// The rows of `scope` at `at`, which a list in step may have laid out already.
    fn counted_rows(&mut self, scope: ScopeId, at: At) -> Outcome<'a, Range<usize>> {
        if self.case.starts[scope].len() <= at.row + 1 {
            self.skip_to(scope, at.row);
            let length = &self.model.scopes[scope].length;
            let value = match self.case.eval(length, at) {
                Err(Undefined::Absent) => {
                    self.compute_totals(length, at).and_then(|()| self.case.eval(length, at))
                }
                value => value,
            };
            let count = value.ok().and_then(|value| usize::try_from(value).ok());
            let added = count.and_then(|count| self.case.add_rows(scope, count));
            added.ok_or(Mismatch::Length { scope, value })?;
        }
        Ok(self.case.children(scope, at.row))
    }

    /// Works out the totals that a length uses.
    fn compute_totals(&mut self, expr: &Expr, at: At) -> Result<(), Undefined> {
        for var in expr.vars() {
            let scope = self.model.vars[var].scope;
            if let Kind::Total { term, over } = &self.model.vars[var].kind
                && let Some(row) = self.case.row_in(scope, at)
            {
                for inner in self.case.rows_within(*over, At { scope, row }) {
                    self.compute_totals(term, At { scope: *over, row: inner })?;
                }
                self.case.compute_total(var, row)?;
            }
        }
        Ok(())
    }

    /// Leaves `scope` empty in the rows of its parent that were passed over.
    fn skip_to(&mut self, scope: ScopeId, parent_row: usize) {
        let end = self.case.row_count(scope) as u32;
        let starts = &mut self.case.starts[scope];
        starts.resize(starts.len().max(parent_row + 1), end);
    }

    fn open_repeat(
        &mut self,
        scope: ScopeId,
        min: i128,
        body: &'a [Item],
        following: &'a [Item],
        at: At,
    ) -> Outcome<'a, i128> {
        self.skip_to(scope, at.row);
        self.case.add_rows(scope, 0);
        let mut repeats = 0;
        while !self.is_at_end() {
            let may_end = repeats >= min;
            if may_end && following.first().is_some_and(|next| self.fits(next, at)) {
                break;
            }
            let row = self.case.row_count(scope);
            if row == MAX_ROWS {
                return Err(Mismatch::Length { scope, value: Ok(repeats + 1) });
            }
            self.case.starts[scope][at.row + 1] += 1;
            let inner = self.enter(scope, row);
            // At the end of a block, what comes next belongs to the layout around it.
            let is_last = following.is_empty()
                && !std::ptr::eq(
                    following.as_ptr_range().end,
                    self.model.layout.as_ptr_range().end,
                );
            if may_end && is_last && !self.fits(&body[0], inner) {
                self.case.starts[scope][at.row + 1] -= 1;
                break;
            }
            let line = self.line;
            self.block(body, inner)?;
            repeats += 1;
            if self.line == line {
                break;
            }
        }
        Ok(repeats)
    }

    /// Whether the input goes on with the first line of `item`, rules included.
    fn fits(&mut self, item: &'a Item, at: At) -> bool {
        let mark = self.mark();
        let fits = match item {
            Item::Line(fields) => self.fields(fields, at).is_ok() && self.obeys_rules(&mark),
            Item::Either(either) => (1..).zip(&either.branches).any(|(number, branch)| {
                self.case.set(either.selector, at.row, number);
                self.fits(&branch[0], at)
            }),
            Item::Repeat { scope, body } => self.counted_rows(*scope, at).is_ok_and(|mut rows| {
                rows.next().is_some_and(|row| self.fits(&body[0], At { scope: *scope, row }))
            }),
            Item::OpenRepeat { scope, body, .. } => {
                self.skip_to(*scope, at.row);
                let row = self.case.row_count(*scope);
                self.case.add_rows(*scope, 1).is_some()
                    && self.fits(&body[0], At { scope: *scope, row })
            }
        };
        self.go_back(&mark);
        fits
    }

    fn either(&mut self, either: &'a Either, at: At) -> Outcome<'a> {
        self.fill_unused(either, at);
        let mark = self.mark();
        // How far each branch got, in lines and then in what it left of the last.
        let mut progress = Vec::new();
        for (number, branch) in (1..).zip(&either.branches) {
            self.case.set(either.selector, at.row, number);
            let outcome = self.block(branch, at);
            if outcome.is_ok() && self.obeys_rules(&mark) {
                return Ok(());
            }
            let is_other_kind = self.line == mark.line + 1
                && matches!(outcome, Err(Mismatch::Field { field: Field::Literal(_), .. }));
            if !is_other_kind {
                progress
                    .push(((outcome.is_ok(), self.line, usize::MAX - self.tokens.len()), number));
            }
            self.go_back(&mark);
        }
        let Some(&(_, closest)) = progress.iter().rev().max_by_key(|(progress, _)| progress) else {
            self.next_line();
            return Err(Mismatch::NoBranch(self.tokens.trim_ascii()));
        };
        self.case.set(either.selector, at.row, closest);
        self.block(&either.branches[closest as usize - 1], at).and(Err(Mismatch::Rule))
    }

    /// Brings what earlier rows left unused up to `at`, so that going back never undoes that.
    fn fill_unused(&mut self, either: &Either, at: At) {
        let rows_before = |case: &Case, scope| case.rows_within(scope, at).start;
        for scope in either.scopes.clone() {
            self.skip_to(scope, rows_before(&self.case, self.model.scopes[scope].parent));
        }
        for var in either.vars.clone().filter(|&var| !self.model.vars[var].is_derived()) {
            let rows = rows_before(&self.case, self.model.vars[var].scope);
            self.case.columns[var].resize(rows);
        }
    }

    fn mark(&self) -> Mark<'a> {
        Mark {
            rest: self.rest,
            line: self.line,
            column_lengths: self.case.columns.iter().map(|column| column.len()).collect(),
            start_counts: self.case.starts.iter().map(Vec::len).collect(),
        }
    }

    fn go_back(&mut self, mark: &Mark<'a>) {
        (self.rest, self.line) = (mark.rest, mark.line);
        for (column, &length) in self.case.columns.iter_mut().zip(&mark.column_lengths) {
            column.resize(length);
        }
        for (starts, &count) in self.case.starts.iter_mut().zip(&mark.start_counts) {
            starts.truncate(count);
        }
    }

    /// Whether the values read since `mark` obey the rules that can be checked so far.
    fn obeys_rules(&self, mark: &Mark<'a>) -> bool {
        self.model.rules.iter().filter(|rule| rule.crossed.is_empty()).all(|rule| {
            let read = rule.vars.iter().filter(|&&var| self.model.vars[var].scope == rule.scope);
            let mut new_rows =
                read.map(|&var| mark.column_lengths[var]..self.case.columns[var].len());
            let rows = new_rows.find(|rows| !rows.is_empty()).unwrap_or_default();
            self.case.check_rows(rule, rows).is_ok()
        })
    }
}

/// Numbers are canonical: no `+`, no leading zero and no `-0`.
fn parse_value(model: &Model, var: VarId, token: &[u8]) -> Option<i128> {
    let Kind::Number { scale } = model.vars[var].kind else {
        return model.token_code(str::from_utf8(token).ok()?);
    };
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let (whole, fraction) = match unsigned.iter().position(|&byte| byte == b'.') {
        Some(point) if point + 1 < unsigned.len() => (&unsigned[..point], &unsigned[point + 1..]),
        _ => (unsigned, &[][..]),
    };
    if matches!(whole, [] | [b'0', _, ..]) {
        return None;
    }
    let padding = scale.checked_sub(u32::try_from(fraction.len()).ok()?)?;
    let digits = whole.iter().chain(fraction).try_fold(0u128, |value, &byte| {
        value.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into())
    })?;
    match (digits.checked_mul(10u128.pow(padding))?, unsigned.len() < token.len()) {
        (0, true) => None,
        (magnitude, true) => 0i128.checked_sub_unsigned(magnitude),
        (magnitude, false) => magnitude.try_into().ok(),
    }
}
