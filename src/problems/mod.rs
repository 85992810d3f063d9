//! What the engine judges.

mod reducer;

pub use reducer::InstanceReducer;
