//! Blind Man's Bluff by depth-first search: try each unknown neighbour, then step back.

use std::io::{self, BufRead, Write};

pub fn main() {
    run("");
}

/// Plays one game on stdin and stdout, and prints `before_map` ahead of the map.
pub fn run(before_map: &str) {
    play(&mut io::stdin().lock(), &mut io::stdout().lock(), before_map);
}

/// Gives `None` if the judge breaks off or makes no sense.
pub fn play(input: &mut dyn BufRead, output: &mut dyn Write, before_map: &str) -> Option<()> {
    let mut lines = input.lines().map_while(Result::ok);
    let mut number = |most| lines.next()?.trim().parse().ok().filter(|it| (1..=most).contains(it));
    let (rows, columns): (usize, usize) = (number(100)?, number(100)?);
    let (row, column) = (number(rows)?, number(columns)?);
    let letter = lines.next()?;
    let mut heading = ["N", "E", "S", "W"].iter().position(|&it| it == letter.trim())?;

    let mut step = |direction: usize| {
        let turns = ["F\n", "R\nF\n", "R\nR\nF\n", "L\nF\n"][(direction + 4 - heading) % 4];
        heading = direction;
        output.write_all(turns.as_bytes()).and_then(|()| output.flush()).ok()?;
        Some(lines.next()?.trim() == "1")
    };

    // The board sits inside a frame of obstacles, row after row.
    let stride = columns + 2;
    let mut map = vec![b'X'; (rows + 2) * stride];
    for row in 1..=rows {
        map[row * stride + 1..][..columns].fill(b'?');
    }
    let mut here = row * stride + column;
    map[here] = b'.';
    let mut way_back = Vec::new();
    loop {
        let around = [here - stride, here + 1, here + stride, here - 1];
        if let Some(direction) = around.iter().position(|&square| map[square] == b'?') {
            if step(direction)? {
                here = around[direction];
                map[here] = b'.';
                way_back.push((direction + 2) % 4);
            } else {
                map[around[direction]] = b'X';
            }
        } else if let Some(direction) = way_back.pop() {
            step(direction)?;
            here = around[direction];
        } else {
            break;
        }
    }

    let mut text = before_map.as_bytes().to_vec();
    for row in map.chunks(stride).skip(1).take(rows) {
        text.extend(row[1..=columns].iter().map(|&it| if it == b'.' { b'.' } else { b'X' }));
        text.push(b'\n');
    }
    output.write_all(&text).and_then(|()| output.flush()).ok()
}
