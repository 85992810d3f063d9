//! Looking for a failure, and for a smaller one.

mod shrink;
