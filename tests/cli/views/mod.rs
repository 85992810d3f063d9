//! The page, `replay`, `play`, `--trace` and `--watch`.

mod browser;
mod page;
mod play;
mod replay;
mod session;
mod trace;
mod watch;

use crate::support::{Desk, SAMPLE_BOARD};

/// What the program says in the statement's sample game, up to the map.
const SAMPLE_WALK: &str = "F\nR\nF\nF\nR\nF\nR\nF\n";
/// Her first hop is fatal.
const FATAL_LEVEL: &str = "1 3\n1 2 1\n0 UU\n";

/// A desk with `board.in`, and `mine.sh`, which prints `lines` whatever it is told.
fn desk_saying(lines: impl AsRef<[u8]>) -> Desk {
    let desk = Desk::new();
    let script = format!("#!/bin/sh\ncat '{}'\n", desk.path("lines").display());
    desk.write("board.in", SAMPLE_BOARD).write("lines", lines).write_executable("mine.sh", &script);
    desk
}
