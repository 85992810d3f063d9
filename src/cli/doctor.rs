//! `callbluff doctor`

use std::path::Path;

use anyhow::Result;

use super::status::Status;
use crate::build::{Builder, Languages};
use crate::model::text::one_line;
use crate::report::console::{self, DOUBTFUL, GOOD, QUIET, styled};
use crate::report::table;
use crate::sys;

/// Show which toolchains and kernel features this machine has
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  callbluff doctor")]
pub struct Args {}

pub fn run() -> Result<Status> {
    let builder = Builder::new()?;
    let row = |name: &str, is_there: bool, detail: &str| {
        let mark = if is_there { styled(GOOD, "yes") } else { styled(DOUBTFUL, "no") };
        vec![one_line(name.as_bytes()), mark, one_line(detail.as_bytes())]
    };
    let heading = |title: &str| vec![styled(QUIET, title)];
    let shown =
        |path: Option<&Path>| path.map(|path| path.display().to_string()).unwrap_or_default();

    let mut rows = vec![heading("toolchains")];
    for language in builder.languages.all() {
        rows.push(match builder.tool(language) {
            Ok(tool) => row(&language.title, true, &shown(Some(&tool))),
            Err(error) => row(&language.title, false, &error.to_string()),
        });
    }
    rows.extend([Vec::new(), heading("kernel")]);
    for feature in sys::features() {
        rows.push(row(feature.name, feature.works, &feature.detail));
    }
    let (cache, file) = (builder.cache.writable_root(), Languages::user_file());
    rows.extend([
        Vec::new(),
        heading("files"),
        row("build cache", cache.is_some(), &shown(cache)),
        row("your languages", file.as_deref().is_some_and(Path::exists), &shown(file.as_deref())),
    ]);
    console::print(&table::render(&rows, &[]))?;
    Ok(Status::Success)
}
