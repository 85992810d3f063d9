//! Writes a case as its canonical bytes.

use std::io::Write;

use super::case::{At, Case};
use super::expr::Expr;
use super::model::{FIRST_TOKEN_CODE, Field, Item, Kind, Model, VarId};

impl Case {
    /// One blank between tokens, and a newline after every line.
    pub fn render(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.each_line(&self.model.layout, At::ROOT, &mut |fields, at| {
            let start = bytes.len();
            fields.iter().for_each(|field| self.write_field(field, at, &mut bytes));
            if bytes.len() > start {
                bytes.pop();
            }
            bytes.push(b'\n');
        });
        bytes
    }

    /// The line, from 1, that holds a value. For a value that is not printed, the line after which
    /// it is known.
    pub(super) fn line_of(&self, var: VarId, row: usize) -> usize {
        let (mut line, mut found) = (0, None);
        let at = At { scope: self.model.vars[var].scope, row };
        let related = |field: &Field, from: At| self.field_holds(field, from, var, at);
        let counts = |scope| self.model.unprinted_count(scope) == Some(var);
        self.each_line(&self.model.layout, At::ROOT, &mut |fields, from| {
            line += 1;
            let is_inside = self.model.ancestry(from.scope).any(counts)
                && self.row_in(at.scope, from) == Some(row);
            if is_inside || fields.iter().any(|field| related(field, from)) {
                found = Some(line);
            }
        });
        found.unwrap_or(line).max(1)
    }

    fn field_holds(&self, field: &Field, from: At, var: VarId, at: At) -> bool {
        match field {
            Field::Literal(_) => false,
            Field::List(scope, _) if self.model.unprinted_count(*scope) == Some(var) => from == at,
            Field::List(_, item) => self.field_holds(item, from, var, at),
            Field::Value(other) | Field::Text(other) => {
                (*other == var || self.model.word_length(*other) == Some(var))
                    && self.rows_within(at.scope, from).contains(&at.row)
            }
        }
    }

    fn each_line(&self, items: &[Item], at: At, visit: &mut impl FnMut(&[Field], At)) {
        for item in items {
            match item {
                Item::Line(fields) => visit(fields, at),
                Item::Repeat { scope, body } | Item::OpenRepeat { scope, body, .. } => {
                    for row in self.children(*scope, at.row) {
                        self.each_line(body, At { scope: *scope, row }, visit);
                    }
                }
                Item::Either(either) => {
                    let taken = self.get(either.selector, at.row).unwrap_or(0) as usize;
                    if let Some(branch) = either.branches.get(taken.wrapping_sub(1)) {
                        self.each_line(branch, at, visit);
                    }
                }
            }
        }
    }

    /// Writes a blank after each token.
    fn write_field(&self, field: &Field, at: At, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        match field {
            Field::Literal(token) => bytes.extend(token.as_bytes()),
            Field::Value(var) => self.write_stored(*var, at.row, bytes),
            Field::Text(var) => {
                for row in self.children(self.model.vars[*var].scope, at.row) {
                    self.write_stored(*var, row, bytes);
                }
            }
            Field::List(scope, item) => {
                for row in self.children(*scope, at.row) {
                    self.write_field(item, At { scope: *scope, row }, bytes);
                }
                return;
            }
        }
        if bytes.len() > start {
            bytes.push(b' ');
        }
    }

    fn write_stored(&self, var: VarId, row: usize, bytes: &mut Vec<u8>) {
        let value = self.columns[var].get(row).unwrap_or(0);
        match self.model.vars[var].kind {
            Kind::Number { scale: 0 } => write_integer(value, bytes),
            _ => write_value(&self.model, var, value, bytes),
        }
    }
}

impl Model {
    /// A value of `var` as the input would have it.
    pub fn show(&self, var: VarId, value: i128) -> String {
        let mut bytes = Vec::new();
        write_value(self, var, value, &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

fn write_value(model: &Model, var: VarId, value: i128, bytes: &mut Vec<u8>) {
    match &model.vars[var].kind {
        Kind::Character | Kind::Token => match u32::try_from(value).ok().and_then(char::from_u32) {
            Some(character) => bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
            None => {
                let token = model.tokens.get(value.wrapping_sub(FIRST_TOKEN_CODE) as usize);
                bytes.extend(token.map_or("?", String::as_str).as_bytes());
            }
        },
        &Kind::Number { scale: scale @ 1.. } => {
            let (unit, width) = (10u128.pow(scale), scale as usize);
            let (sign, digits) = (if value < 0 { "-" } else { "" }, value.unsigned_abs());
            _ = write!(bytes, "{sign}{}.{:0width$}", digits / unit, digits % unit);
        }
        Kind::Element { list, .. } => write_value(model, *list, value, bytes),
        &Kind::Total { term: Expr::Var(added), .. } => write_value(model, added, value, bytes),
        _ => write_integer(value, bytes),
    }
}

/// `itoa` is several times as fast as `write!`, and faster still on 64 bits.
fn write_integer(value: i128, bytes: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    bytes.extend_from_slice(match i64::try_from(value) {
        Ok(value) => digits.format(value).as_bytes(),
        Err(_) => digits.format(value).as_bytes(),
    });
}
