//! Running a program on a case, and ruling on what it did. Nothing here knows any problem.

mod child;
mod excerpt;
mod game;
mod interactive;
mod limit_monitor;
mod pool;
mod result;
mod serve;
mod session;
mod stdin_writer;
mod verdict;
mod worker;

pub use pool::Pool;
pub use result::RunResult;
pub use serve::serve_stdio;
pub use worker::Worker;
