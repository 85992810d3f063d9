//! Columns of text that line up.

use anstream::adapter::strip_str;

/// Cells may hold styles. Columns whose numbers are in `right` are aligned to the right.
pub fn render(rows: &[Vec<String>], right: &[usize]) -> String {
    let width = |cell: &String| strip_str(cell).to_string().chars().count();
    let widest = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(width).max();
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
