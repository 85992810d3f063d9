//! The tokens of the samples, sorted by the name that they belong to.

use super::Id;

/// A position counts everything read so far, over all samples. So the `n` that goes with a value
/// is the last `n` before it.
#[derive(Default)]
pub struct Table<'a> {
    pub columns: Vec<Column<'a>>,
    /// The position and the length of each `repeat` whose count is not printed.
    pub unprinted_repeats: Vec<(usize, usize)>,
    /// For each `repeat` of an `either`, the first tokens of its lines.
    pub query_kinds: Vec<Vec<&'a str>>,
    /// Each sample with single blanks and plain newlines.
    pub normalized: Vec<String>,
    text: String,
    position: usize,
}

#[derive(Clone, Default)]
pub struct Column<'a> {
    pub tokens: Vec<&'a str>,
    pub positions: Vec<usize>,
    /// For a list, each time that it occurs.
    pub lists: Vec<Group>,
    /// Each time that the innermost `repeat` around the name occurs.
    pub repeats: Vec<Group>,
}

/// Consecutive tokens of a column, up to the start of the next group.
#[derive(Clone, Copy)]
pub struct Group {
    pub position: usize,
    pub start: usize,
}

impl<'a> Table<'a> {
    pub fn column(&mut self, id: Id) -> &mut Column<'a> {
        if self.columns.len() <= id {
            self.columns.resize_with(id + 1, Column::default);
        }
        &mut self.columns[id]
    }

    pub(super) fn next_position(&mut self) -> usize {
        self.position += 1;
        self.position
    }

    pub(super) fn add_token(&mut self, id: Id, token: &'a str) {
        let position = self.next_position();
        let column = self.column(id);
        column.tokens.push(token);
        column.positions.push(position);
    }

    pub(super) fn start_list(&mut self, id: Id) {
        let group = self.new_group(id);
        self.column(id).lists.push(group);
    }

    pub(super) fn start_repeat(&mut self, id: Id) {
        let group = self.new_group(id);
        self.column(id).repeats.push(group);
    }

    fn new_group(&mut self, id: Id) -> Group {
        Group { position: self.next_position(), start: self.column(id).tokens.len() }
    }

    pub(super) fn add_line(&mut self, tokens: &[&str]) {
        self.text += &tokens.join(" ");
        self.text.push('\n');
    }

    pub(super) fn end_sample(&mut self) {
        self.normalized.push(std::mem::take(&mut self.text));
    }
}

impl Group {
    /// The position of each group, and its part of a column's values.
    pub fn split<'v, T>(
        groups: &'v [Self],
        values: &'v [T],
    ) -> impl Iterator<Item = (usize, &'v [T])> + Clone {
        groups.iter().enumerate().map(move |(index, group)| {
            let end = groups.get(index + 1).map_or(values.len(), |next| next.start);
            (group.position, &values[group.start..end])
        })
    }
}
