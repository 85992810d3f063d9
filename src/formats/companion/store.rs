//! Writing a posted problem as a folder that `judge` can use.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Task;
use crate::files::{self, Content};
use crate::formats::config::{self, Config};

const MAX_NAME_CHARACTERS: usize = 50;
const MAX_NAMESAKES: u32 = 1000;

/// Gives the problem's folder below `out`. A file that is already there is never changed.
pub fn store(task: &Task, out: &Path) -> Result<PathBuf> {
    let mut contents =
        vec![(config::FILE.to_owned(), Content::Bytes(task.config().into_text()?.into()))];
    for case in task.cases() {
        // The input comes last, so that whoever finds it finds its answer.
        contents.push((format!("{}.ans", case.name), case.answer.unwrap_or(Content::EMPTY)));
        contents.push((format!("{}.in", case.name), case.input));
    }
    let name = folder_name(task.name.as_deref().unwrap_or_default());
    let numbered = (2..=MAX_NAMESAKES).map(|number| format!("{name}-{number}"));
    let is_usable = |folder: &PathBuf| match folder.symlink_metadata() {
        Err(_) => true,
        // A link could lead out of `out`.
        Ok(metadata) if !metadata.is_dir() => false,
        Ok(_) => {
            let is_free = |(name, content): &(String, Content)| {
                files::check_free(&folder.join(name), content).is_ok()
            };
            is_folder_of(task, folder) || contents.iter().all(is_free)
        }
    };
    let mut folders = [name.clone()].into_iter().chain(numbered).map(|name| out.join(name));
    let folder = folders.find(is_usable).context("every name for its folder is taken")?;
    for (name, content) in &contents {
        let path = folder.join(name);
        if path.symlink_metadata().is_err() {
            files::create_from(&path, content)?;
        }
    }
    Ok(folder)
}

/// Whether an earlier post of this problem made it. The user may have edited the rest since.
fn is_folder_of(task: &Task, folder: &Path) -> bool {
    let has_same_inputs = task.cases().iter().all(|case| {
        files::check_free(&folder.join(format!("{}.in", case.name)), &case.input).is_ok()
    });
    let is_same = |config: Config| (&config.name, &config.url) == (&task.name, &task.url);
    has_same_inputs && Config::read(&folder.join(config::FILE)).is_ok_and(is_same)
}

/// `G. Castle Defense` as `g-castle-defense`: only letters, digits and hyphens.
fn folder_name(title: &str) -> String {
    let title: String = title.to_lowercase().chars().take(MAX_NAME_CHARACTERS).collect();
    let words = title.split(|character: char| !character.is_alphanumeric());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    if name.is_empty() { "problem".to_owned() } else { name }
}
