//! Running a program on a case, and ruling on what it did. Nothing here knows any problem.

mod duel;
mod excerpt;
mod facts;
mod feed;
mod game;
mod pool;
mod ruling;
mod session;
mod side;
mod watch;
mod worker;

pub use facts::Facts;
pub use pool::Pool;
pub use worker::Worker;
