//! Running a program on a case, and ruling on what it did. Nothing here knows any problem.

mod batch;
mod cancel;
mod game;
mod interactive;
mod pool;
mod result;
mod runners;
mod serve;
mod stdin_relay;
mod verdict;
mod worker;

pub use batch::FileIo;
pub use interactive::InteractiveRun;
pub use pool::Pool;
pub use result::RunResult;
pub use serve::serve_stdio;
pub use verdict::stack_warning;
pub use worker::{Batch, Worker};

pub use crate::sys::supervisor::Stream;
