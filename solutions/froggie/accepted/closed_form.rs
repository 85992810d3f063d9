//! Froggie without moving any car.
//!
//! After t steps a lane's cars stand at O + S·t modulo I. A cell is deadly if a car stands on it,
//! or has come to rest fewer than S cells beyond it.

use std::io::{self, Write};

pub fn main() {
    if let Some(answer) = io::read_to_string(io::stdin()).ok().and_then(|input| solve(&input)) {
        let _ = writeln!(io::stdout(), "{answer}");
    }
}

/// Gives `None` if `input` is not a level.
pub fn solve(input: &str) -> Option<&'static str> {
    let mut words = input.split_whitespace();
    let mut number = || words.next()?.parse::<u8>().ok().map(i64::from);
    let (count, width) = (number()?, number()?);
    let lanes: Vec<_> =
        (0..count).map(|_| Some((number()?, number()?, number()?))).collect::<Option<_>>()?;
    let (mut row, mut column) = (count, number()?);

    for (time, letter) in (1..).zip(words.next()?.chars()) {
        row += i64::from(letter == 'D') - i64::from(letter == 'U');
        column += i64::from(letter == 'R') - i64::from(letter == 'L');
        if (0..count).contains(&row) {
            let (offset, interval, speed) = lanes[row as usize];
            let cell = if row % 2 == 0 { column } else { width - 1 - column };
            if (offset + speed * time - cell).checked_rem_euclid(interval)? < speed.max(1) {
                return Some("squish");
            }
        }
    }
    Some(if row < 0 { "safe" } else { "squish" })
}
