//! Types, and rules on words, strings and grids.

use std::collections::BTreeSet;

use super::{MANY_VALUES, Rule};
use crate::spec::infer::layout::{Count, Group};
use crate::spec::infer::sample::is_digits;
use crate::spec::infer::variable::{Kind, Variable};

const CLASSES: [(u8, u8); 3] = [(b'0', b'9'), (b'A', b'Z'), (b'a', b'z')];
/// A grid with more kinds of cell than this holds letters, not a map.
const MAX_KINDS_OF_CELL: usize = 6;

pub fn type_rule(variable: &Variable, is_draft: bool) -> Option<String> {
    let name = &variable.name;
    Some(match variable.kind {
        Kind::Integer => return None,
        Kind::Decimal(digits) => format!("decimals({name}, {digits})"),
        Kind::Token => {
            let tokens: Vec<_> = variable.few_tokens()?.into_iter().map(quoted).collect();
            format!("{name} in {{{}}}", tokens.join(", "))
        }
        Kind::Word | Kind::String(_) => {
            let seen = variable.characters();
            format!("{name} in [{}]", character_set(&if is_draft { widened(seen) } else { seen }))
        }
    })
}

pub fn quoted(token: &str) -> String {
    format!("\"{}\"", token.replace('\\', r"\\").replace('"', "\\\""))
}

/// A few samples that show five letters stand for the alphabet.
fn widened(mut characters: BTreeSet<u8>) -> BTreeSet<u8> {
    for (first, last) in CLASSES {
        if characters.range(first..=last).count() >= 5 {
            characters.extend(first..=last);
        }
    }
    characters
}

fn character_set(characters: &BTreeSet<u8>) -> String {
    let characters: Vec<u8> = characters.iter().copied().collect();
    let mut text = String::new();
    for run in characters
        .chunk_by(|a, b| a + 1 == *b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric())
    {
        if let [first, _, _, .., last] = *run {
            text.extend([first, b'-', last].map(char::from));
            continue;
        }
        for &character in run {
            text.extend(br"\]-".contains(&character).then_some('\\'));
            text.push(character.into());
        }
    }
    text
}

pub fn rules(variable: &Variable, all: &[Variable]) -> Vec<Rule> {
    if !matches!(variable.kind, Kind::Word | Kind::String(_)) || variable.is_list() {
        return Vec::new();
    }
    let tokens = &variable.column.tokens;
    let texts: Vec<(usize, &[&str])> = match variable.is_matrix {
        true => Group::split(variable.groups(), tokens).collect(),
        false => variable.column.positions.iter().copied().zip(tokens.chunks(1)).collect(),
    };
    let texts = Texts { variable, all, texts };
    let mut rules = texts.counts();
    rules.extend(texts.corners());
    rules.extend(all.array_windows().filter_map(|[row, column]| texts.cell_at(row, column)));
    let is_numeral = |token: &&str| is_digits(token) && !token.starts_with('0');
    if !variable.is_matrix && variable.characters().contains(&b'0') && tokens.iter().all(is_numeral)
    {
        rules
            .push(Rule::new(format!("{}[1] != \"0\"", variable.name), tokens.len() >= MANY_VALUES));
    }
    rules
}

/// Each grid or string of one name, as its position and its rows.
struct Texts<'v, 'a> {
    variable: &'v Variable<'a>,
    all: &'v [Variable<'a>],
    texts: Vec<(usize, &'v [&'a str])>,
}

impl Texts<'_, '_> {
    fn counts(&self) -> Vec<Rule> {
        let characters = self.variable.characters();
        if !(2..=MAX_KINDS_OF_CELL).contains(&characters.len()) {
            return Vec::new();
        }
        characters.into_iter().filter_map(|character| self.count(character)).collect()
    }

    fn count(&self, character: u8) -> Option<Rule> {
        let variable = self.variable;
        let count = |rows: &[&str]| {
            rows.iter().flat_map(|row| row.bytes()).filter(|&c| c == character).count()
        };
        let counts: Vec<i128> = self.texts.iter().map(|(_, rows)| count(rows) as i128).collect();
        let (least, greatest) = (*counts.iter().min()?, *counts.iter().max()?);
        let is_many = counts.len() >= MANY_VALUES;
        let gives_count = |n: &&Variable| {
            let values = self.texts.iter().map(|&(position, _)| variable.lookup(n, position));
            n.kind == Kind::Integer
                && variable.sees(n)
                && values.eq(counts.iter().copied().map(Some))
        };
        let is_marker = variable.is_matrix && character.is_ascii_alphabetic() && greatest == 1;
        let total: i128 = counts.iter().sum();
        let condition = if least == greatest && (is_marker || counts.len() >= 5 && least <= 2) {
            format!("= {least}")
        } else if least < greatest
            && counts.len() >= 3
            && let Some(n) = self.all.iter().find(gives_count)
        {
            format!("= {}", n.name)
        } else if is_many && least == 1 && total <= 3 * counts.len() as i128 {
            ">= 1".to_owned()
        } else {
            return None;
        };
        let character = quoted(&char::from(character).to_string());
        Some(Rule::new(format!("count({}, {character}) {condition}", variable.name), true))
    }

    /// The first and the last cell, if each is always the same.
    fn corners(&self) -> Vec<Rule> {
        let variable = self.variable;
        let name = |id: usize| self.all[id].name.clone();
        let width =
            variable.string_length().map_or_else(|| variable.term(), |width| width.text(name));
        let [first, last] = match variable.site.rows.filter(|_| variable.is_matrix) {
            Some(Count::Formula(height)) => {
                ["[1][1]".into(), format!("[{}][{width}]", height.text(name))]
            }
            Some(_) => return Vec::new(),
            None => ["[1]".into(), format!("[{width}]")],
        };
        let firsts = self.texts.iter().map(|(_, rows)| rows.first()?.bytes().next());
        let lasts = self.texts.iter().map(|(_, rows)| rows.last()?.bytes().last());
        [self.constant_cell(&first, firsts), self.constant_cell(&last, lasts)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// A start or a goal, given by its coordinates, that is never a wall.
    fn cell_at(&self, row: &Variable, column: &Variable) -> Option<Rule> {
        let grid = self.variable;
        let is_pair =
            row.is_value() && column.is_value() && row.is_in_step(column) && !row.is_list();
        let grid_scope = grid.site.scope.split_last().filter(|_| grid.is_matrix && is_pair)?.1;
        row.site.scope.starts_with(grid_scope).then_some(())?;
        let cells = row.values().zip(&column.numbers).map(|((position, r), c)| {
            let next = self.texts.partition_point(|&(start, _)| start < position);
            let (_, rows) =
                self.texts.get(if grid.id < row.id { next.checked_sub(1)? } else { next })?;
            let line = rows.get(usize::try_from(r - 1).ok()?)?;
            line.as_bytes().get(usize::try_from(c - 1).ok()?).copied()
        });
        self.constant_cell(&format!("[{}][{}]", row.name, column.name), cells)
    }

    fn constant_cell(
        &self,
        indices: &str,
        mut cells: impl Iterator<Item = Option<u8>>,
    ) -> Option<Rule> {
        let cell = cells.next()??;
        let others =
            cells.try_fold(0, |count, other| (other == Some(cell)).then_some(count + 1))?;
        let characters = || self.variable.column.tokens.iter().flat_map(|token| token.bytes());
        let share =
            characters().filter(|&c| c == cell).count() as f64 / characters().count() as f64;
        let text =
            format!("{}{indices} = {}", self.variable.name, quoted(&char::from(cell).to_string()));
        (others >= 5 && share.powi(others) < 0.001).then(|| Rule::new(text, true))
    }
}
