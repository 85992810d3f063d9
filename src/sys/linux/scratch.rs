//! The folder that a runner's programs work in.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Listing an untouched folder is much cheaper than making a new one.
pub fn clear(folder: &Path) -> io::Result<()> {
    let Ok(entries) = fs::read_dir(folder) else {
        return restore_permissions(folder).or_else(|_| fs::create_dir(folder));
    };
    for entry in entries {
        let path = entry?.path();
        if fs::remove_file(&path).is_err() && fs::remove_dir_all(&path).is_err() {
            restore_permissions(folder)?;
            fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path))?;
        }
    }
    Ok(())
}

/// A folder must be made readable before it is listed, and walkdir lists it first.
fn restore_permissions(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            restore_permissions(&entry.path())?;
        }
    }
    Ok(())
}
