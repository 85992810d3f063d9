//! Showing results: on a terminal, and as documents for other programs.

pub mod case_view;
pub mod console;
pub mod csv;
mod failure;
pub mod harden;
pub mod html;
mod inference;
pub mod json;
pub mod junit;
pub mod picture;
pub mod progress;
pub mod rerun;
pub mod scores;
pub mod spec_summary;
pub mod table;
pub mod terminal;
pub mod text_replay;
pub mod trace;
pub mod verify;
