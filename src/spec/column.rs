//! The values of one variable, in the narrowest integer type that holds them all.

use std::cmp::Ordering;
use std::ops::Range;

use super::interval::Interval;

#[derive(Clone, Debug)]
pub enum Column {
    Bytes(Vec<i8>),
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
    Full(Vec<i128>),
}

macro_rules! each_width {
    ($column:expr, $values:ident => $body:expr) => {
        match $column {
            Column::Bytes($values) => $body,
            Column::Narrow($values) => $body,
            Column::Wide($values) => $body,
            Column::Full($values) => $body,
        }
    };
}

impl Default for Column {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}

impl Column {
    pub fn len(&self) -> usize {
        each_width!(self, values => values.len())
    }

    #[expect(clippy::useless_conversion, reason = "the widest column needs none")]
    #[inline]
    pub fn get(&self, row: usize) -> Option<i128> {
        each_width!(self, values => values.get(row).copied().map(Into::into))
    }

    /// The least and the greatest value in those of `rows` that the column has.
    #[expect(clippy::useless_conversion, reason = "the widest column needs none")]
    pub fn hull(&self, rows: impl Iterator<Item = usize>) -> Interval {
        each_width!(self, values => {
            let mut values = rows.filter_map(|row| values.get(row).copied());
            let Some(first) = values.next() else { return Interval::EMPTY };
            let (lo, hi) = values.fold((first, first), |(lo, hi), value| (lo.min(value), hi.max(value)));
            Interval::new(lo.into(), hi.into())
        })
    }

    #[expect(clippy::useless_conversion, reason = "the widest column needs none")]
    pub fn rows_with(&self, value: i128, rows: Range<usize>) -> Vec<usize> {
        let (mut found, mut count) = (vec![0; rows.len()], 0);
        // `filter` would branch, and mispredict on every other random query.
        each_width!(self, values => for (row, &stored) in rows.clone().zip(values.iter().skip(rows.start)) {
            found[count] = row;
            count += usize::from(i128::from(stored) == value);
        });
        found.truncate(count);
        found
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        each_width!(self, values => values.swap(a, b));
    }

    /// Cuts the column, or fills it with zeros.
    pub fn resize(&mut self, rows: usize) {
        each_width!(self, values => values.resize(rows, 0));
    }

    /// Stores `value`, growing the column if `row` is past its end.
    #[inline]
    pub fn set(&mut self, row: usize, value: i128) {
        if !each_width!(self, values => store(values, row, value)) {
            self.make_room_and_set(row, value);
        }
    }

    #[cold]
    fn make_room_and_set(&mut self, row: usize, value: i128) {
        self.resize(self.len().max(row + 1));
        while !each_width!(self, values => store(values, row, value)) {
            *self = match self {
                Self::Bytes(values) => Self::Narrow(widened(values)),
                Self::Narrow(values) => Self::Wide(widened(values)),
                Self::Wide(values) => Self::Full(widened(values)),
                Self::Full(_) => unreachable!("every value fits the full width"),
            };
        }
    }
}

#[inline]
fn store<T: TryFrom<i128>>(values: &mut Vec<T>, row: usize, value: i128) -> bool {
    let Ok(value) = T::try_from(value) else { return false };
    match row.cmp(&values.len()) {
        Ordering::Less => values[row] = value,
        Ordering::Equal => values.push(value),
        Ordering::Greater => return false,
    }
    true
}

fn widened<T: Copy, U: From<T>>(values: &[T]) -> Vec<U> {
    values.iter().copied().map(U::from).collect()
}
