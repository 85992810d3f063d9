//! Level files, which are the problem's own input.

use super::{Lane, Level, Move, Road, Walk};
use crate::builtin::reader::Reader;
use crate::builtin::{Instance, ParseError};
use crate::files::decode;

pub fn level(file: &[u8]) -> Result<Level, ParseError> {
    let text = decode(file)?;
    let mut reader = Reader::new(&text);
    let (smallest, largest) = (Level::SMALLEST, Level::LARGEST);
    let count = reader.number("the number of lanes", smallest.rows..=largest.rows)?;
    let width = reader.number("the width", smallest.columns..=largest.columns)?;
    let lanes = (1..=count).map(|number| lane(&mut reader, number, width));
    let road = Road { width, lanes: lanes.collect::<Result<_, _>>()? };
    let walk = walk(&mut reader, &road)?;
    reader.end()?;
    Ok(Level { road, walk })
}

fn lane(reader: &mut Reader<'_>, number: usize, width: usize) -> Result<Lane, ParseError> {
    let name = |value: &str| format!("the {value} of lane {number}");
    let offset = reader.number(&name("offset"), 0..=width - 1)?;
    let interval = reader.number_on_line(&name("interval"), 1..=width)?;
    if offset >= interval {
        let expected = format!("{} to be below its interval, {interval}", name("offset"));
        return Err(reader.unexpected(&expected, &offset.to_string()));
    }
    let speed = reader.number_on_line(&name("speed"), 0..=width)?;
    Ok(Lane { offset, interval, speed })
}

fn walk(reader: &mut Reader<'_>, road: &Road) -> Result<Walk, ParseError> {
    let start = reader.number("the starting column", 0..=road.width - 1)?;
    let mut letters = reader.token("the moves")?.to_owned();
    while let Some(more) = reader.token_on_line() {
        letters += more;
    }
    let moves = letters.chars().map(|letter| {
        let is_named = |direction: &Move| direction.letter() == letter.to_ascii_uppercase();
        let unexpected = || reader.unexpected("only U, D, L and R as moves", &letter.to_string());
        Move::ALL.into_iter().find(is_named).ok_or_else(unexpected)
    });
    let walk = Walk { start, moves: moves.collect::<Result<_, _>>()? };

    let (found, max) = (walk.moves.len(), road.lanes.len() * road.width);
    if found > max {
        let message = format!("expected at most {max} moves (lanes × width), found {found}");
        return Err(reader.error(message));
    }
    let allowed = walk.hops(road.width).count();
    let Some(&unexpected) = walk.moves.get(allowed) else { return Ok(walk) };
    let way_out = match unexpected {
        Move::Left => "off the left side",
        Move::Right => "off the right side",
        Move::Up | Move::Down => "down from the bottom lane or below it",
    };
    let (number, letter) = (allowed + 1, unexpected.letter());
    Err(reader.error(format!(
        "expected a walk that leaves only by the top, found move {number} ({letter}) going {way_out}"
    )))
}
