//! The built-in problems for other judges: as a package, or as an interactor on two pipes.

mod folder;
mod format;
mod package;
mod serve;
mod zip;

pub use crate::builtin::ExportAssets;
pub use format::Format;
pub use package::ExportedPackage;
pub use serve::{ServedGame, serve};
