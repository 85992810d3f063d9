//! Why a level has the answer it has, with the road drawn around the hop that matters.

use std::ops::RangeInclusive;

use super::{Hit, Hop, Level, Move, Position, Road};

/// Wider roads have their two frames one above the other, to fit in 80 columns.
const WIDEST_SIDE_BY_SIDE: usize = 10;

pub fn explain(level: &Level) -> String {
    let road = &level.road;
    let Some(last) = level.hops().last() else { return String::new() };
    let (summary, hop) = if let Some((hop, hit)) = level.hits().next() {
        (squish(road, hop, hit), hop)
    } else if road.is_above(last.to) {
        crossing(level, last)
    } else {
        let end = if last.to.height == 0 { "" } else { "in " };
        let end = format!("{end}{}", row_name(road, last.to.height));
        let summary = format!("No car hits her, but {} is her last and ends {end}.", name(last));
        (summary + "\nShe has crossed only once she is above the top lane.", last)
    };
    format!("{summary}\n\n{}", frames(road, hop))
}

fn name(hop: Hop) -> String {
    format!("move {} ({})", hop.time, hop.direction.letter())
}

pub fn row_name(road: &Road, height: usize) -> String {
    match road.lane_index(height) {
        Some(index) => format!("lane {}", index + 1),
        None if height == 0 => "below the road".to_owned(),
        None => "above the road".to_owned(),
    }
}

fn squish(road: &Road, hop: Hop, hit: Hit) -> String {
    format!("Move {} ({}): {}.", hop.time, hop.direction.letter(), describe_hit(road, hop, hit))
}

pub fn describe_hit(road: &Road, hop: Hop, hit: Hit) -> String {
    let Hop { time, to: Position { height, column }, .. } = hop;
    let lane = row_name(road, height);
    let is_rightward = road.lane_index(height).map(Road::flow) == Some(Move::Right);
    let distance =
        road.cell(hop.to).and_then(|(lane, cell)| lane.distance_to_hit(cell, time)).unwrap_or(0);
    let car = || {
        let from = if is_rightward { column - distance } else { column + distance };
        format!("the car from column {from} of {lane}")
    };
    match hit {
        Hit::Parked => format!("she hops onto the car parked in column {column} of {lane}"),
        Hit::Entering => {
            let side = if is_rightward { "left" } else { "right" };
            format!("a car that enters {lane} from the {side} runs over column {column}")
        }
        Hit::Landing => format!("{} lands on her in column {column}", car()),
        Hit::Sweeping => format!("{} runs over column {column} on its way", car()),
    }
}

/// A program that wrongly squishes her most likely does so where she came closest to a car.
fn crossing(level: &Level, last: Hop) -> (String, Hop) {
    let road = &level.road;
    let clearance = |hop: &Hop| {
        let (lane, cell) = road.cell(hop.to)?;
        let behind = lane.gap(cell, hop.time);
        Some(behind.min(lane.interval - behind + 1 - lane.speed.max(1)))
    };
    let closest = level.hops().filter_map(|hop| Some((clearance(&hop)?, hop)));
    let hop = closest.min_by_key(|&(clearance, _)| clearance).map_or(last, |(_, hop)| hop);
    let (lane, column) = (row_name(road, hop.to.height), hop.to.column);
    let summary = format!(
        "No car hits her, and {} ends above the road.\n\
         Her closest call is {}, to column {column} of {lane}.",
        name(last),
        name(hop)
    );
    (summary, hop)
}

fn frames(road: &Road, hop: Hop) -> String {
    // Her two rows, and the next lane on either side.
    let (low, high) = (hop.from.height.min(hop.to.height), hop.from.height.max(hop.to.height));
    let heights = low.min(low.saturating_sub(1).max(1))..=high.max(road.lanes.len().min(high + 1));
    let before = frame(road, &heights, hop.time - 1, hop.from, false);
    let after = frame(road, &heights, hop.time, hop.to, true);
    let labels = heights.rev().map(|height| row_name(road, height));
    let labels: Vec<_> = labels.chain(["column".to_owned()]).collect();
    let labelled = |rows: Vec<String>| {
        let lines = rows.iter().zip(&labels).map(|(row, label)| format!("    {row}   {label}"));
        lines.collect::<Vec<_>>().join("\n")
    };
    let drawing = if road.width <= WIDEST_SIDE_BY_SIDE {
        labelled(
            before.iter().zip(after).map(|(left, right)| format!("{left}   {right}")).collect(),
        )
    } else {
        format!("{}\n\n{}", labelled(before), labelled(after))
    };
    let legend: Vec<_> = [
        ('F', "Froggie"),
        ('*', "squished"),
        ('>', "car"),
        ('<', "car"),
        ('#', "parked car"),
        ('~', "driven over"),
    ]
    .into_iter()
    .filter(|&(symbol, _)| drawing.contains(symbol))
    .map(|(symbol, meaning)| format!("{symbol} {meaning}"))
    .collect();
    format!("{drawing}\n\n    {}", legend.join("   "))
}

/// The rows at `time` from the top, and a ruler.
/// With `shows_step`, what the cars just drove over is marked.
fn frame(
    road: &Road,
    heights: &RangeInclusive<usize>,
    time: usize,
    froggie: Position,
    shows_step: bool,
) -> Vec<String> {
    let symbol = |position: Position| {
        let is_deadly = shows_step && road.hit(position, time).is_some();
        let car = road.lane_index(position.height).filter(|_| road.has_car(position, time));
        match car {
            _ if position == froggie && is_deadly => "*",
            _ if position == froggie => "F",
            Some(index) if road.lanes[index].speed == 0 => "#",
            Some(index) if Road::flow(index) == Move::Right => ">",
            Some(_) => "<",
            None if is_deadly => "~",
            None => ".",
        }
    };
    let row = |height: usize| {
        let title = if height == *heights.end() { format!("time {time}") } else { String::new() };
        let cells: Vec<_> =
            (0..road.width).map(|column| symbol(Position { height, column })).collect();
        format!("{title:>8}  {}", cells.join(" "))
    };
    let ruler: String = (0..road.width).map(|column| format!(" {}", column % 10)).collect();
    heights.clone().rev().map(row).chain([format!("{:9}{ruler}", "")]).collect()
}

#[cfg(test)]
mod tests;
