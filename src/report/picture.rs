//! A scene's picture in characters, two to a square.

use std::ops::Range;

use super::console::{QUIET, styled};
use crate::model::Size;
use crate::problem::visualizer::{Picture, Tile, window};

/// The lines of a framed picture of at most `max` squares, around its focus.
/// A dashed side has more beyond it.
pub fn draw(picture: &Picture, max: Size) -> Vec<String> {
    let (height, width) = (picture.rows.len(), picture.rows[0].len());
    let rows = in_view(picture.focus.0, max.rows, height);
    let columns = in_view(picture.focus.1, max.columns, width);
    let rule = |is_edge| if is_edge { "──" } else { "╌╌" }.repeat(columns.len());
    let side = |is_edge| styled(QUIET, if is_edge { "│" } else { "╎" });
    let (left, right) = (side(columns.start == 0), side(columns.end == width));

    let mut lines = vec![styled(QUIET, &format!("┌{}┐", rule(rows.start == 0)))];
    for row in &picture.rows[rows.clone()] {
        let runs = row[columns.clone()]
            .chunk_by(|a, b| a == b)
            .map(|run| styled(run[0].style, &run[0].symbol.repeat(run.len())));
        lines.push(format!("{left}{}{right}", runs.collect::<String>()));
    }
    lines.push(styled(QUIET, &format!("└{}┘", rule(rows.end == height))));
    lines
}

/// What the symbols in these pictures mean, on one line.
pub fn legend(pictures: &[Picture]) -> String {
    let mut entries: Vec<&Tile> = Vec::new();
    for tile in pictures.iter().flat_map(|picture| &picture.rows).flatten() {
        if !tile.meaning.is_empty() && entries.iter().all(|known| known.meaning != tile.meaning) {
            entries.push(tile);
        }
    }
    entries.sort_by_key(|tile| tile.meaning);
    let entry = |tile: &Tile| {
        format!("{} {}", styled(tile.style, tile.symbol.trim()), styled(QUIET, tile.meaning))
    };
    entries.into_iter().map(entry).collect::<Vec<_>>().join("   ")
}

/// The view moves in strides, since one that followed every step would shake.
fn in_view(focus: usize, max: usize, length: usize) -> Range<usize> {
    let stride = (max / 2).max(1);
    window(focus / stride * stride + stride / 2, max.max(1), length)
}
