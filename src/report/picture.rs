//! A scene's picture in characters, two to a square. Every tile can be told without colour.

use std::ops::Range;

use anstyle::{AnsiColor, Style};

use super::console::{BAD, DOUBTFUL, GOOD, QUIET, styled};
use crate::builtin::froggie::Move;
use crate::builtin::window;
use crate::model::Size;
use crate::problem::visualizer::{Picture, Tile};

const PLAIN: Style = Style::new();
const WALKER: Style = AnsiColor::Cyan.on_default().bold();
const TRAFFIC: Style = AnsiColor::Blue.on_default().bold();
const GRASS: Style = AnsiColor::Green.on_default();

/// The lines of a framed picture of at most `most` squares, around its focus.
/// A dashed side has more beyond it.
pub fn draw(picture: &Picture, most: Size) -> Vec<String> {
    let (height, width) = (picture.rows.len(), picture.rows[0].len());
    let rows = in_view(picture.focus.0, most.rows, height);
    let columns = in_view(picture.focus.1, most.columns, width);
    let rule = |is_edge| if is_edge { "──" } else { "╌╌" }.repeat(columns.len());
    let side = |is_edge| styled(QUIET, if is_edge { "│" } else { "╎" });
    let (left, right) = (side(columns.start == 0), side(columns.end == width));

    let mut lines = vec![styled(QUIET, &format!("┌{}┐", rule(rows.start == 0)))];
    for row in &picture.rows[rows.clone()] {
        let runs = row[columns.clone()].chunk_by(|a, b| a == b).map(|run| {
            let (style, symbol, _) = look(run[0]);
            styled(style, &symbol.repeat(run.len()))
        });
        lines.push(format!("{left}{}{right}", runs.collect::<String>()));
    }
    lines.push(styled(QUIET, &format!("└{}┘", rule(rows.end == height))));
    lines
}

/// What the symbols in these pictures mean, on one line.
pub fn legend(pictures: &[Picture]) -> String {
    let mut entries: Vec<(Style, &str, &str)> = Vec::new();
    for &tile in pictures.iter().flat_map(|picture| &picture.rows).flatten() {
        let entry = look(tile);
        if !entry.2.is_empty() && entries.iter().all(|known| known.2 != entry.2) {
            entries.push(entry);
        }
    }
    entries.sort_by_key(|&(_, _, meaning)| meaning);
    let entry = |&(style, symbol, meaning): &(Style, &str, &str)| {
        format!("{} {}", styled(style, symbol.trim()), styled(QUIET, meaning))
    };
    entries.iter().map(entry).collect::<Vec<_>>().join("   ")
}

/// The view moves in strides, since one that followed every step would shake.
fn in_view(focus: usize, most: usize, length: usize) -> Range<usize> {
    let stride = (most / 2).max(1);
    window(focus / stride * stride + stride / 2, most.max(1), length)
}

/// The style, the symbol, and the meaning where it needs saying.
fn look(tile: Tile) -> (Style, &'static str, &'static str) {
    match tile {
        Tile::Fog { hides_obstacle: false } => (QUIET, "░░", "fog"),
        Tile::Fog { hides_obstacle: true } => (QUIET, "▒▒", "obstacle in fog"),
        Tile::Free | Tile::Road => (QUIET, "· ", ""),
        Tile::Obstacle => (PLAIN, "██", "obstacle"),
        Tile::Bumped => (DOUBTFUL, "▓▓", "bump"),
        Tile::Walker(heading) => (WALKER, ["▲ ", "▶ ", "▼ ", "◀ "][heading as usize], ""),
        Tile::Misprinted { as_obstacle: true } => (BAD.invert(), "XX", "free, but printed X"),
        Tile::Misprinted { as_obstacle: false } => {
            (BAD.invert(), "..", "an obstacle, but printed free")
        }
        Tile::Verge => (GRASS, "░░", ""),
        Tile::Swept => (DOUBTFUL, "~~", "driven over"),
        Tile::Car(Some(Move::Left)) => (TRAFFIC, "◀█", "car"),
        Tile::Car(Some(_)) => (TRAFFIC, "█▶", "car"),
        Tile::Car(None) => (TRAFFIC, "██", "parked car"),
        Tile::Froggie => (GOOD.invert(), "Fr", "Froggie"),
        Tile::Squished => (BAD.invert(), "**", "squished"),
    }
}
