//! A package as one zip, with its files at the top level, where DOMjudge looks for them.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::folder::Files;
use crate::files;
use crate::sys::signals;

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

pub fn publish(package: &Files, path: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    // With a fixed date, the same export gives the same bytes.
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for (name, contents) in package {
        signals::check_interrupt()?;
        zip.start_file_from_path(name, options)?;
        zip.write_all(contents)?;
    }
    files::create(path, &zip.finish()?.into_inner())
}
