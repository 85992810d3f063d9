//! Board files: five header values, then the rows.

use super::{Board, Grid, Heading, Square, Walker};
use crate::builtin::reader::Reader;
use crate::builtin::{Instance, ParseError};
use crate::files::decode;
use crate::model::Size;
use crate::model::text::{counted, quoted};

pub fn board(file: &[u8]) -> Result<Board, ParseError> {
    let text = decode(file)?;
    let mut reader = Reader::new(&text);
    let rows = reader.number("the number of rows", 1..=Board::LARGEST.rows)?;
    let columns = reader.number("the number of columns", 1..=Board::LARGEST.columns)?;
    let start_row = reader.number("the starting row", 1..=rows)?;
    let start_column = reader.number("the starting column", 1..=columns)?;
    let square = Square::new(start_row - 1, start_column - 1);
    let start = Walker { square, heading: heading(&mut reader)? };

    let (mut map, mut lines) = (Vec::new(), Vec::new());
    for number in 1..=rows {
        map.push(row(&mut reader, &format!("row {number} of {rows}"), columns)?);
        lines.push(reader.line());
    }
    reader.end()?;

    let grid = Grid::from_fn(Size::new(rows, columns), |at| map[at.row][at.column] != b'.');
    if grid.is_obstacle(square) {
        let message = format!("expected a free square to start on at {square}, found an obstacle");
        return Err(ParseError { line: lines[square.row], message });
    }
    if let Some(cut_off) = grid.hidden_from(square).find(|&hidden| !grid.is_obstacle(hidden)) {
        let message = format!(
            "expected all free squares to be connected, found {cut_off} cut off from the start"
        );
        return Err(ParseError { line: lines[cut_off.row], message });
    }
    Ok(Board { grid, start })
}

fn heading(reader: &mut Reader<'_>) -> Result<Heading, ParseError> {
    const EXPECTED: &str = "the heading (N, E, S or W)";
    let token = reader.token(EXPECTED)?;
    let is_named = |heading: &Heading| token.eq_ignore_ascii_case(&heading.letter().to_string());
    Heading::CLOCKWISE.into_iter().find(is_named).ok_or_else(|| {
        let mut error = reader.unexpected(EXPECTED, token);
        if token.parse::<usize>().is_ok() {
            error.message +=
                "; the header has five values, and the sixth in the statement's sample is a typo";
        }
        error
    })
}

fn row(reader: &mut Reader<'_>, name: &str, columns: usize) -> Result<Vec<u8>, ParseError> {
    let mut row = reader.token(name)?.to_owned();
    while row.len() < columns
        && let Some(more) = reader.token_on_line()
    {
        row += more;
    }
    if let Some(unexpected) = row.chars().find(|symbol| !matches!(symbol, '.' | 'X' | 'x')) {
        return Err(reader.unexpected(&format!("only . and X in {name}"), &unexpected.to_string()));
    }
    if row.len() != columns {
        let (expected, found) = (counted(columns as u64, "square"), quoted(row.as_bytes()));
        let length = row.len();
        return Err(reader.error(format!("expected {expected} in {name}, found {length}: {found}")));
    }
    Ok(row.into_bytes())
}
