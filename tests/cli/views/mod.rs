//! The page, `replay`, `play`, `--trace` and `--watch`.

mod browser;
mod page_replays;
mod page_table;
mod page_texts;
mod play;
mod replay;
mod session;
mod trace;
mod watch;

use crate::support::{SAMPLE_BOARD, TestDir};

/// What the program says in the statement's sample game, up to the map.
const SAMPLE_WALK: &str = "F\nR\nF\nF\nR\nF\nR\nF\n";
/// Her first hop is fatal.
const FATAL_LEVEL: &str = "1 3\n1 2 1\n0 UU\n";

/// A dir with `board.in`, and `mine.sh`, which prints `lines` whatever it is told.
fn dir_printing(lines: impl AsRef<[u8]>) -> TestDir {
    let dir = TestDir::new();
    let script = format!("#!/bin/sh\ncat '{}'\n", dir.path("lines").display());
    dir.write("board.in", SAMPLE_BOARD).write("lines", lines).write_executable("mine.sh", &script);
    dir
}
