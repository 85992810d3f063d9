//! Properties of each value, word or table of one name.

use std::collections::BTreeSet;

use super::Invariant;
use super::regions::{Region, Rows};
use crate::spec::divisors::is_prime;
use crate::spec::infer::layout::{Column, Group};
use crate::spec::infer::rules::MANY_VALUES;
use crate::spec::infer::variable::{Kind, Variable};

const MAX_PRIME_TESTS: usize = 1_000;

enum Property {
    Prime,
    Balanced,
    Palindrome,
    /// Such as `12:45`, where not every digit may stand everywhere.
    Formatted(BTreeSet<String>),
    /// The characters that start a word, and stand nowhere else in it, as in a name.
    Initials(BTreeSet<u8>),
    Rectangular,
    DistinctRows,
    Symmetric,
    Diagonal(String),
    OnlyOnDiagonal(String),
    Border(String),
    Connected(Region),
}

pub fn find(variable: &Variable) -> impl Iterator<Item = Invariant> {
    let holding = candidates(variable).into_iter().filter(|p| p.holds(&variable.column));
    holding.map(|property| {
        let description = format!("{} {}", variable.name, property.predicate());
        Invariant::of_column(description, variable.id, move |column| property.holds(column))
    })
}

/// The properties of which there is enough to see that they would not hold by chance.
fn candidates(variable: &Variable) -> Vec<Property> {
    let tokens = &variable.column.tokens;
    let is_text = matches!(variable.kind, Kind::Word | Kind::String(_));
    let is_varied = variable.characters().len() > 1;
    let mut properties = Vec::new();
    if variable.is_value()
        && tokens.len() >= MANY_VALUES
        && !variable.is_constant()
        && variable.max > 3
    {
        properties.push(Property::Prime);
    }
    if is_text && variable.characters().contains(&b'(') && variable.max >= 4 {
        properties.push(Property::Balanced);
    }
    if is_text && is_varied && variable.numbers.iter().map(|length| length / 2).sum::<i128>() >= 10
    {
        properties.push(Property::Palindrome);
    }
    let has_separator = |token: &&str| {
        token.contains([':', '/', '-']) && token.starts_with(|c: char| c.is_ascii_digit())
    };
    if variable.kind == Kind::Word && tokens.iter().all(has_separator) {
        properties
            .push(Property::Formatted(tokens.iter().map(|&token| token.to_owned()).collect()));
    }
    if is_text && tokens.len() >= MANY_VALUES && variable.max > 2 {
        properties
            .push(Property::Initials(tokens.iter().filter_map(|t| t.bytes().next()).collect()));
    }
    let is_table = variable.site.rows.is_some()
        && variable.site.is_alone_in_line
        && (is_text || variable.is_list());
    let tables = if is_table { tables(&variable.column) } else { Vec::new() };
    let large = || tables.iter().filter(|rows| rows.len() >= 3);
    if let Some(corner) = large().next().and_then(|rows| rows[0].first()) {
        if !variable.is_matrix && !variable.is_list() && !variable.is_constant() {
            properties.push(Property::Rectangular);
        }
        if variable.is_matrix && is_text && large().count() >= MANY_VALUES {
            properties.push(Property::DistinctRows);
        }
        if variable.is_matrix && large().count() >= MANY_VALUES {
            properties.extend(Region::find(&tables).into_iter().map(Property::Connected));
        }
        let cells = || tables.iter().flatten().flatten();
        let share = cells().filter(|cell| *cell == corner).count() as f64 / cells().count() as f64;
        let diagonal_cells: usize = large().map(Vec::len).sum();
        if share < 0.9 {
            properties.extend([Property::Symmetric, Property::Border((*corner).to_owned())]);
        }
        if share.powf(diagonal_cells as f64) < 0.05 {
            properties.extend(
                [Property::Diagonal, Property::OnlyOnDiagonal]
                    .map(|property| property((*corner).to_owned())),
            );
        }
    }
    properties
}

impl Property {
    fn predicate(&self) -> String {
        match self {
            Self::Prime => "is prime".into(),
            Self::Balanced => "has balanced brackets".into(),
            Self::Palindrome => "is a palindrome".into(),
            Self::Formatted(_) => "has a fixed format".into(),
            Self::Initials(_) => "starts with a character that is only used there".into(),
            Self::Connected(region) => region.predicate(),
            Self::Rectangular => "has rows of one length".into(),
            Self::DistinctRows => "has distinct rows".into(),
            Self::Symmetric => "is symmetric".into(),
            Self::Diagonal(cell) => format!("has {cell} on its diagonal"),
            Self::OnlyOnDiagonal(cell) => format!("has {cell} only on its diagonal"),
            Self::Border(cell) => format!("has {cell} on its border"),
        }
    }

    fn holds(&self, column: &Column) -> bool {
        let mut tokens = column.tokens.iter();
        let each_table = |holds: &dyn Fn(&Rows) -> bool| tables(column).iter().all(holds);
        let each_cell = |holds: &dyn Fn(&Rows, usize, usize) -> bool| {
            each_table(&|rows| {
                (0..rows.len()).all(|r| (0..rows[r].len()).all(|c| holds(rows, r, c)))
            })
        };
        let is_square = |rows: &Rows| rows.iter().all(|row| row.len() == rows.len());
        match self {
            Self::Prime => {
                tokens.take(MAX_PRIME_TESTS).all(|token| token.parse().is_ok_and(is_prime))
            }
            Self::Balanced => tokens.all(|token| is_balanced(token)),
            Self::Palindrome => tokens.all(|token| token.bytes().eq(token.bytes().rev())),
            Self::Formatted(seen) => tokens.all(|token| seen.contains(*token)),
            Self::Initials(initials) => tokens.all(|token| {
                token.bytes().enumerate().all(|(index, c)| (index == 0) == initials.contains(&c))
            }),
            Self::Connected(region) => each_table(&|rows| region.is_connected(rows)),
            Self::Rectangular => each_cell(&|rows, r, _| rows[r].len() == rows[0].len()),
            Self::DistinctRows => each_table(&|rows| BTreeSet::from_iter(rows).len() == rows.len()),
            Self::Symmetric => {
                each_table(&is_square) && each_cell(&|rows, r, c| rows[r][c] == rows[c][r])
            }
            Self::Diagonal(cell) => {
                each_table(&is_square) && each_cell(&|rows, r, c| r != c || rows[r][c] == cell)
            }
            Self::OnlyOnDiagonal(cell) => {
                each_table(&is_square) && each_cell(&|rows, r, c| (r == c) == (rows[r][c] == cell))
            }
            Self::Border(cell) => each_cell(&|rows, r, c| {
                let is_inside =
                    (1..rows.len() - 1).contains(&r) && (1..rows[r].len() - 1).contains(&c);
                is_inside || rows[r][c] == cell
            }),
        }
    }
}

/// The cells of each matrix or grid in a column.
fn tables<'a>(column: &Column<'a>) -> Vec<Rows<'a>> {
    let characters =
        |token: &&'a str| (0..token.len()).map(|index| &token[index..=index]).collect();
    if column.lists.is_empty() {
        let grids = Group::split(&column.repeats, &column.tokens);
        return grids.map(|(_, rows)| rows.iter().map(characters).collect()).collect();
    }
    let mut tables = vec![Vec::new(); column.repeats.len()];
    for (position, row) in Group::split(&column.lists, &column.tokens) {
        let started = column.repeats.partition_point(|repeat| repeat.position < position);
        tables[started - 1].push(row.to_vec());
    }
    tables
}

fn is_balanced(text: &str) -> bool {
    let mut expected = Vec::new();
    let is_nested = text.chars().all(|character| match "([{".find(character) {
        Some(kind) => {
            expected.extend(")]}".chars().nth(kind));
            true
        }
        None => !")]}".contains(character) || expected.pop() == Some(character),
    });
    is_nested && expected.is_empty()
}
