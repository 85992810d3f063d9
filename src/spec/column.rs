//! The values of one variable, in the narrowest integer type that holds them all.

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
    pub fn get(&self, row: usize) -> Option<i128> {
        each_width!(self, values => values.get(row).copied().map(Into::into))
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        each_width!(self, values => values.swap(a, b));
    }

    /// Cuts the column, or fills it with zeros.
    pub fn resize(&mut self, rows: usize) {
        each_width!(self, values => values.resize(rows, 0));
    }

    /// Stores `value`, growing the column if `row` is past its end.
    pub fn set(&mut self, row: usize, value: i128) {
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

fn store<T: TryFrom<i128> + Default + Copy>(values: &mut Vec<T>, row: usize, value: i128) -> bool {
    let Ok(value) = T::try_from(value) else { return false };
    if row < values.len() {
        values[row] = value;
    } else {
        values.resize(row, T::default());
        values.push(value);
    }
    true
}

fn widened<T: Copy, U: From<T>>(values: &[T]) -> Vec<U> {
    values.iter().copied().map(U::from).collect()
}
