//! The full-screen commands: the replay viewer and `play`.

pub mod play;
pub mod screen;
pub mod viewer;
