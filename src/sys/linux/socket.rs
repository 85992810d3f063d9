//! A connection between two of our own processes, found by a path that only this user can reach.

pub use std::os::unix::net::{UnixListener as LocalListener, UnixStream as LocalStream};
