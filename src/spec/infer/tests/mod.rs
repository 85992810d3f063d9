mod drafts;
mod generators;
mod properties;

use super::*;

/// A spec on one line, without its comments.
fn one_line(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    lines
        .collect::<Vec<_>>()
        .join("; ")
        .replace("{; ", "{ ")
        .replace("; }", " }")
        .replace("; where;", " where")
}
