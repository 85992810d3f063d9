//! Loops that judge nothing: the floor that the kernel sets.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::process::Stdio;
use std::thread;
use std::time::Instant;

use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

use crate::common::command;

const SIDE: i32 = 100;
/// An open board, from its first corner.
pub const OPEN_HEADER: &str = "100\n100\n1\n1\nN\n";
const LEVEL: &[u8] = b"3 7\n0 3 1\n1 2 1\n2 3 2\n2 UUUU\n";

/// Runs a second: start, write a level, read to the end, reap.
pub fn runs(program: &str, count: u32, jobs: u32) -> f64 {
    let run_many = || {
        let mut command = command(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        for _ in 0..count / jobs {
            let child = command.spawn().unwrap();
            child.stdin.as_ref().unwrap().write_all(LEVEL).unwrap();
            assert_eq!(child.wait_with_output().unwrap().stdout, b"safe\n");
        }
    };
    let started = Instant::now();
    thread::scope(|scope| (0..jobs).for_each(|_| drop(scope.spawn(run_many))));
    f64::from(count) / started.elapsed().as_secs_f64()
}

/// Seconds for one game with both ends on one core.
pub fn game(program: &str) -> f64 {
    let play = || {
        let mut core = CpuSet::new();
        core.set(sched_getcpu());
        sched_setaffinity(None, &core).unwrap();
        let started = Instant::now();
        let mut command = command(program);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        answer(child.stdout.take().unwrap(), child.stdin.take().unwrap());
        assert!(child.wait().unwrap().success());
        started.elapsed().as_secs_f64()
    };
    thread::scope(|scope| scope.spawn(play).join().unwrap())
}

/// The same judge on stdin and stdout, for a harness that needs a program.
pub fn referee() {
    let stdin = File::from(std::io::stdin().as_fd().try_clone_to_owned().unwrap());
    answer(stdin, File::from(std::io::stdout().as_fd().try_clone_to_owned().unwrap()));
}

/// One blocking read and one write for each step, until the whole map has come.
fn answer(mut commands: impl Read, mut replies: impl Write) {
    replies.write_all(OPEN_HEADER.as_bytes()).unwrap();
    let (mut position, mut heading, mut squares) = ((0, 0), (-1, 0), 0);
    let mut buffer = [0; 1 << 16];
    while squares < SIDE * SIDE {
        let length = commands.read(&mut buffer).unwrap();
        assert!(length > 0, "the solver ended early");
        for letter in &buffer[..length] {
            match letter {
                b'L' => heading = (-heading.1, heading.0),
                b'R' => heading = (heading.1, -heading.0),
                b'F' => {
                    let ahead = (position.0 + heading.0, position.1 + heading.1);
                    let is_free = (0..SIDE).contains(&ahead.0) && (0..SIDE).contains(&ahead.1);
                    position = if is_free { ahead } else { position };
                    replies.write_all(if is_free { b"1\n" } else { b"0\n" }).unwrap();
                }
                b'.' => squares += 1,
                _ => {}
            }
        }
    }
}
