//! The examples in the README and the docs do what they show.

use std::fs;

use crate::support::{TestDir, repository, with_time_to_shrink};

/// Times and memory vary from run to run, and so do the columns around them.
fn steady(text: &str) -> Vec<Vec<&str>> {
    let is_measure =
        |word: &str| word.contains('.') && word.trim_start_matches('(').parse::<f64>().is_ok();
    let words = |line| str::split_whitespace(line).filter(|word| !is_measure(word)).collect();
    text.trim().lines().map(words).collect()
}

/// Runs the commands of each `console` block, in a folder that has the repository's programs.
fn examples_hold(page: &str) {
    let dir = TestDir::new();
    for folder in ["solutions", "examples"] {
        std::os::unix::fs::symlink(repository(folder), dir.path(folder)).unwrap();
    }
    let text = fs::read_to_string(repository(page)).unwrap();
    let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let examples: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        // A loaded machine needs more than the default time to find a failure.
        let command = (command.replace("cargo run --release --", "callbluff"))
            .replace(" --seed ", " --time 600 --seed ");
        let run = dir.shell(&match command.strip_prefix("callbluff ") {
            Some(arguments) => format!("callbluff {}", with_time_to_shrink(arguments)),
            None => command.clone(),
        });
        assert!(matches!(run.status, Some(0 | 1)), "{command}\n{}", run.stderr);
        let (mut printed, mut shown) = (steady(&run.stdout), steady(shown));
        if shown.pop_if(|line| line == &["…"]).is_some() {
            printed.truncate(shown.len());
        }
        assert_eq!(printed, shown, "{command}\n{}", run.stdout);
    }
}

#[test]
fn the_readmes_examples_print_what_it_shows() {
    needs!("g++", "python3");
    examples_hold("README.md");
}

#[test]
fn a_spec_is_drafted_as_shown() {
    examples_hold("docs/shrinking.md");
}

#[test]
fn shards_run_under_gnu_parallel() {
    needs!("parallel");
    examples_hold("docs/command-line.md");
}
