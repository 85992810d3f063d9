//! What the engine judges.

mod reducer;
