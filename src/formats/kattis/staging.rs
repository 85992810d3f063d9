//! Copies of a package's programs, with the constants filled in and forbidden names left out.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::layout::is_allowed_path;
use super::package::Package;
use crate::build::folder;
use crate::files;
use crate::model::{JudgeFailure, MIB};

const MAX_FILE_BYTES: u64 = 64 * MIB;

impl Package {
    /// Whether the package's program at `path` can only be built from a copy.
    pub fn needs_copy(&self, path: &Path) -> Result<bool> {
        let is_allowed = |file: &PathBuf| file.strip_prefix(path).is_ok_and(is_allowed_path);
        Ok(self.manifest.has_constants() || !folder::files_of(path)?.iter().all(is_allowed))
    }

    /// The package's program at `path`, or a copy if it needs one.
    pub fn prepared(&self, path: &Path) -> Result<PathBuf> {
        if !self.needs_copy(path)? {
            return Ok(path.to_owned());
        }
        let folder = self.new_folder()?;
        let copy = folder.join(path.file_name().unwrap_or_default());
        match path.is_dir() {
            true => self.copy(path, &copy, true)?,
            // A lone file may include a header that lies beside it.
            false => self.copy(&path.with_file_name(""), &folder, true)?,
        }
        Ok(copy)
    }

    pub fn new_folder(&self) -> Result<PathBuf> {
        let folder = tempfile::tempdir_in(self.workspace.path());
        Ok(folder.context(JudgeFailure::new("cannot make a temporary folder"))?.keep())
    }

    /// Copies a file, or the files of a folder, into `target`. The user's own are copied as they are.
    pub fn copy(&self, program: &Path, target: &Path, is_from_package: bool) -> Result<()> {
        let base = if program.is_dir() { program.to_owned() } else { program.with_file_name("") };
        for file in folder::files_of(program)? {
            let relative = file.strip_prefix(&base)?;
            if is_from_package && !is_allowed_path(relative) {
                continue;
            }
            let bytes = match String::from_utf8(files::read(&file, MAX_FILE_BYTES)?) {
                Ok(text) if is_from_package => self.manifest.expand(text).into_bytes(),
                Ok(text) => text.into_bytes(),
                Err(binary) => binary.into_bytes(),
            };
            let copy = target.join(relative);
            files::replace(&copy, &bytes)?;
            fs::set_permissions(&copy, file.metadata()?.permissions())?;
        }
        Ok(())
    }
}
