//! Notes, warnings and progress on stderr. Progress is drawn only on a terminal.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::console;
use crate::judge::{Listener, Progress};

pub struct Stderr;

impl Listener for Stderr {
    fn note(&self, message: &str) {
        console::note(message);
    }

    fn warn(&self, message: &str) {
        console::warn(message);
    }

    fn error(&self, message: &str) {
        console::error(message);
    }

    fn waiting(&self, label: &str) -> Box<dyn Progress> {
        Box::new(start(label, None, "{spinner} {prefix} {elapsed}"))
    }

    fn counting(&self, label: &str, total: Option<u64>) -> Box<dyn Progress> {
        let template = match total {
            Some(_) => "{prefix} [{bar:24}] {human_pos}/{human_len} {wide_msg}",
            None => "{spinner} {prefix}: {human_pos} cases in {elapsed} {wide_msg}",
        };
        Box::new(start(label, total, template))
    }
}

impl Progress for ProgressBar {
    fn advance(&self) {
        self.inc(1);
    }

    fn set_message(&self, message: String) {
        ProgressBar::set_message(self, message);
    }
}

fn start(label: &str, total: Option<u64>, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).ok();
    let Some(style) = style.filter(|_| std::io::stderr().is_terminal()) else {
        return ProgressBar::hidden();
    };
    let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
    let bar = bar.with_style(style.progress_chars("=> ")).with_prefix(label.to_owned());
    console::keep_clear_of(&bar);
    bar.enable_steady_tick(Duration::from_millis(100));
    bar.with_finish(ProgressFinish::AndClear)
}
