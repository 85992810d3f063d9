//! Progress on stderr, drawn only on a terminal.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Counts cases, towards `total` if that is known. It is wiped when dropped.
pub fn cases(label: &str, total: Option<u64>) -> ProgressBar {
    let template = match total {
        Some(_) => "{prefix} [{bar:24}] {human_pos}/{human_len} {wide_msg}",
        None => "{spinner} {prefix}: {human_pos} cases in {elapsed} {wide_msg}",
    };
    start(label, total, template)
}

pub fn waiting(label: &str) -> ProgressBar {
    start(label, None, "{spinner} {prefix} {elapsed}")
}

fn start(label: &str, total: Option<u64>, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).ok();
    let Some(style) = style.filter(|_| std::io::stderr().is_terminal()) else {
        return ProgressBar::hidden();
    };
    let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
    let bar = bar.with_style(style.progress_chars("=> ")).with_prefix(label.to_owned());
    bar.enable_steady_tick(Duration::from_millis(100));
    bar.with_finish(ProgressFinish::AndClear)
}
