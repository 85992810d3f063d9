//! `callbluff listen`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::status::Status;
use crate::formats::companion::Task;
use crate::formats::companion::listener::{Listener, Refusal};
use crate::formats::companion::store::store;
use crate::model::text::{clipped, counted, one_line};
use crate::report::console;
use crate::sys::signals;

const TICK: Duration = Duration::from_millis(100);
const MAX_REASON_CHARACTERS: usize = 300;

/// Take problems from the Competitive Companion browser extension, and write a folder for each
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff listen --once
  callbluff listen --out round-912

Only this machine can connect. Requests from web pages, and bodies over 16 MiB, are refused.
No file is overwritten.")]
pub struct Args {
    /// The extension posts to the default; add any other in its options. 0 picks a free one
    #[arg(long, value_name = "N", default_value = "10043")]
    port: u16,
    /// Where to make the folders [default: the current folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Stop after one problem, or after one contest's problems
    #[arg(long)]
    once: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    signals::catch_interrupts()?;
    let listener = Listener::bind(args.port)?;
    let out = args.out.as_deref().unwrap_or(Path::new(""));
    std::fs::create_dir_all(out).with_context(|| format!("cannot make {}", out.display()))?;
    console::note(&format!(
        "listening on 127.0.0.1:{}; click Competitive Companion on a problem or a contest",
        listener.port
    ));
    let mut stored = 0;
    loop {
        signals::check_interrupt()?;
        let Ok(post) = listener.posts.recv_timeout(TICK) else { continue };
        let task = match &post.task {
            Ok(task) => task,
            Err(Refusal { status, reason }) => {
                let (status, reason) = (*status, clipped(reason, MAX_REASON_CHARACTERS));
                console::warn(&format!("a request is refused: {reason}"));
                post.reply(status, &reason);
                continue;
            }
        };
        let folder = store(task, out).context("a problem is not saved")?;
        console::print(&describe(task, &folder))?;
        stored += 1;
        let is_last = task.batch.as_ref().is_none_or(|batch| stored >= batch.size);
        post.reply(200, "saved");
        if args.once && is_last {
            return Ok(Status::Success);
        }
    }
}

fn describe(task: &Task, folder: &Path) -> String {
    let config = task.config();
    let mut parts = vec![counted(task.cases().len() as u64, "sample")];
    parts.extend(config.time_limit.map(|seconds| format!("{seconds} s")));
    parts.extend(config.memory_limit.map(|mebibytes| format!("{mebibytes} MiB")));
    parts.extend(config.interactive.then(|| "interactive".to_owned()));
    let files = config.input_file.iter().chain(&config.output_file);
    parts.extend(files.map(|name| one_line(name.as_os_str().as_encoded_bytes())));
    format!("{}: {}\n", one_line(folder.as_os_str().as_encoded_bytes()), parts.join(", "))
}
