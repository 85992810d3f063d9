//! Columns of text that line up.

use anstream::adapter::strip_str;
use unicode_width::UnicodeWidthStr;

/// How many columns of a terminal `text` takes. It may hold styles.
pub fn width(text: &str) -> usize {
    strip_str(text).map(UnicodeWidthStr::width).sum()
}

/// `text`, with blanks after it up to this many columns.
pub fn padded(text: &str, columns: usize) -> String {
    text.to_owned() + &" ".repeat(columns.saturating_sub(width(text)))
}

/// Cells may hold styles. Columns whose numbers are in `right` are aligned to the right.
pub fn render(rows: &[Vec<String>], right: &[usize]) -> String {
    let widest =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| width(cell)).max();
    let widths: Vec<usize> = (0..).map_while(widest).collect();
    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate().filter(|&(column, _)| widths[column] > 0) {
            let padding = " ".repeat(widths[column] - width(cell));
            line += &match right.contains(&column) {
                true => format!("{padding}{cell}  "),
                false => format!("{cell}{padding}  "),
            };
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}
