//! The harness's memory does not grow with the size of a case, nor with their number.

use std::fs;

use crate::support::TestDir;

const MAX_KIB: u64 = 64 << 10;
/// Runs its arguments, and prints their status and the peak of the largest process.
const MEASURE: &str = "import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";

#[track_caller]
fn assert_stays_small(dir: &TestDir, arguments: &str, status: i32) {
    let run = dir
        .write("measure.py", MEASURE)
        .shell(&format!("python3 measure.py callbluff {arguments} -j 2 --time-limit 60"));
    let (got, peak) = run.stdout.trim().split_once(' ').unwrap();
    assert_eq!(got, status.to_string(), "{}", run.stderr);
    assert!(peak.parse::<u64>().unwrap() < MAX_KIB, "{peak} KiB for {arguments}");
}

#[test]
fn many_cases_with_windows_line_ends_and_answers_from_a_reference() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("t/0.in", ("x".repeat(998) + "\r\n").repeat(4_000))
        .write_executable("same.sh", "cat\n");
    for number in 1..10 {
        fs::hard_link(dir.path("t/0.in"), dir.path(&format!("t/{number}.in"))).unwrap();
    }
    assert_stays_small(&dir, "judge custom same.sh --case t --reference same.sh", 0);
}

#[test]
fn one_large_case_is_compared_and_saved_from_disk() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("gen.sh", "head -c 40000000 /dev/zero | tr '\\0' x\n").write("same.sh", "cat\n");
    dir.write_executable("longer.sh", "cat; echo y\n");
    assert_stays_small(
        &dir,
        "fuzz custom longer.sh --gen gen.sh --reference same.sh --cases 1 --out saved",
        1,
    );
    assert_stays_small(&dir, "judge custom longer.sh --case saved --json", 1);
}

#[test]
fn the_count_of_lines_left_out_is_true() {
    let dir = TestDir::new();
    dir.write("1.in", "12345\n".repeat(100_000)).write("1.ans", "1\n");
    dir.run("judge custom --case 1.in -- true").exits(1).prints("… 99,980 more lines");
}
