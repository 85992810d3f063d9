//! The walk-through of docs/quick-start.md, with its own listings and commands.

use std::fs;

use serde_json::json;

use crate::listen::{Listening, task};
use crate::support::{TestDir, repository};

/// The indented lines after the headline. A list may shrink to any order.
fn case_tokens(report: &str) -> Vec<&str> {
    let mut tokens: Vec<_> = report.split("\n\n").nth(1).unwrap().split_whitespace().collect();
    tokens.sort();
    tokens
}

fn walk_through(folder: &str, posted: &serde_json::Value) {
    needs!("g++", "python3");
    let dir = TestDir::new();
    Listening::start(&dir, "").post(posted);
    let page = fs::read_to_string(repository("docs/quick-start.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with(folder)).unwrap();
    let mut shrunk_failures = 0;
    for block in section.split("```").skip(1).step_by(2) {
        let Some(session) = block.strip_prefix("console") else {
            let listing = block.split_once('\n').unwrap().1;
            let name = listing.lines().next().unwrap().split(' ').nth(1).unwrap();
            dir.write(&format!("{folder}/{name}"), listing);
            continue;
        };
        for example in session.split("\n$ ").skip(1) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let is_fuzz = shown.starts_with("WA after");
            // The default budgets are times, which a loaded machine can use up.
            let budget = if is_fuzz { "--cases 1000 --shrink-time 300" } else { "" };
            let run = dir.shell(&format!("cd {folder} && {command} {budget}"));
            if is_fuzz {
                let run = run.exits(1).prints("WA after").prints("saved  callbluff-failures");
                assert_eq!(case_tokens(&run.stdout), case_tokens(shown), "{}", run.stdout);
                shrunk_failures += 1;
            } else {
                let before_times =
                    shown.lines().map(|line| line.split(", in at most").next().unwrap());
                before_times.fold(run.exits(0), |run, line| run.prints(line));
            }
        }
    }
    assert_eq!(shrunk_failures, 1);
}

#[test]
fn floats() {
    walk_through("a-mean", &task("A. Mean", "3\n1 2 6\n", "3.0000000000\n"));
}

#[test]
fn many_right_answers() {
    walk_through("b-two-parts", &task("B. Two Parts", "7\n", "1 6\n"));
}

#[test]
fn interactive() {
    let mut posted = task("C. Guess", "8\n1\n0\n1\n", "? 4\n? 2\n? 3\n! 3\n");
    posted["interactive"] = json!(true);
    walk_through("c-guess", &posted);
}
