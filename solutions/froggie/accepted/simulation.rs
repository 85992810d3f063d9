//! Froggie, played out literally: every car drives cell by cell.

use std::io::{self, Write};

pub fn main() {
    if let Some(answer) = io::read_to_string(io::stdin()).ok().and_then(|input| solve(&input)) {
        let _ = writeln!(io::stdout(), "{answer}");
    }
}

struct Lane {
    /// The columns of the cars, with all those still to come.
    cars: Vec<i64>,
    direction: i64,
    speed: i64,
}

impl Lane {
    /// Moves the cars on by one step, and tells whether any of them touches `column`.
    fn drive(&mut self, column: i64) -> bool {
        let mut is_hit = self.speed == 0 && self.cars.contains(&column);
        for car in &mut self.cars {
            for _ in 0..self.speed {
                *car += self.direction;
                is_hit |= *car == column;
            }
        }
        is_hit
    }
}

/// Gives `None` if `input` is not a level.
pub fn solve(input: &str) -> Option<&'static str> {
    let words: Vec<&str> = input.split_whitespace().collect();
    let (moves, numbers) = words.split_last()?;
    let mut numbers = numbers.iter().map_while(|word| word.parse::<u8>().ok().map(i64::from));
    let (count, width) = (numbers.next()?, numbers.next()?);

    let mut lanes = Vec::new();
    for index in 0..count {
        let (offset, interval) = (numbers.next()?, numbers.next().filter(|&it| it > 0)?);
        let speed = numbers.next()?;
        let direction = if index % 2 == 0 { 1 } else { -1 };
        let farthest = offset - (speed * moves.len() as i64 / interval + 1) * interval;
        let cells = (farthest..width).step_by(interval as usize);
        let cars = cells.map(|cell| if direction == 1 { cell } else { width - 1 - cell }).collect();
        lanes.push(Lane { cars, direction, speed });
    }

    let (mut row, mut column) = (count, numbers.next()?);
    for letter in moves.chars() {
        match letter {
            'U' => row -= 1,
            'D' => row += 1,
            'L' => column -= 1,
            'R' => column += 1,
            _ => return None,
        }
        for (index, lane) in (0..).zip(&mut lanes) {
            if lane.drive(column) && index == row {
                return Some("squish");
            }
        }
    }
    Some(if row < 0 { "safe" } else { "squish" })
}
