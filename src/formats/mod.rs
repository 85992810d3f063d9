//! The forms that a problem comes in. Each has a loader that returns a `Problem`.

pub mod kattis;
