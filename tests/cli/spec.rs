//! Input specs, in `fuzz`, `gen`, `validate` and `judge`.

use std::fs;

use serde_json::Value;

use crate::support::{Run, TestDir};

const LIST: &str = "n; a[n] where 1 <= n <= 2e5; 1 <= a <= 1e9";
/// The problem is to add up a list. This takes time exponential in its length.
const BRUTE: &str = "def total(a):\n    return (total(a[1:]) + total(a[1:])) // 2 + a[0] if a else 0\n\
    input()\nprint(total([int(x) for x in input().split()]))\n";

/// A C program that reads `n` and `a`, runs `body`, and prints `sum`.
fn c_program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint n, a[200000];\nint main(void) {{\n\
         scanf(\"%d\", &n); long long sum = 0;\n\
         for (int i = 0; i < n; i++) {{ scanf(\"%d\", &a[i]); sum += a[i]; }}\n\
         {body}\nprintf(\"%lld\\n\", sum); }}\n"
    )
}

fn with_program(body: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("list.spec", LIST).write("brute.py", BRUTE).write("sol.c", c_program(body));
    dir.write("right.c", c_program(""));
    dir
}

fn fuzz(dir: &TestDir, more: &str) -> Run {
    dir.run(&format!("fuzz custom sol.c --spec '{LIST}' --seed 1 --shrink-time 120 {more}"))
}

fn failure(dir: &TestDir, more: &str) -> (Value, String) {
    let result = fuzz(dir, &format!("--cases 3000 --json {more}")).exits(1).json();
    let input = dir.read(result["failure"]["path"].as_str().unwrap());
    (result, input)
}

fn files_in(dir: &TestDir, extension: &str) -> Vec<String> {
    let names = fs::read_dir(dir.path("data")).unwrap().map(|file| file.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| format!("data/{}", name.display())).collect();
    names.retain(|name| name.ends_with(extension));
    names.sort();
    names
}

#[test]
fn a_wrong_answer_is_found_at_its_smallest() {
    let dir = with_program("if (n >= 3 && a[n - 3] > a[n - 2]) sum++;");
    let (result, input) = failure(&dir, "--reference right.c");
    assert_eq!((&result["verdict"], input.as_str()), (&"WA".into(), "3\n2 1 1\n"));
}

#[test]
fn an_overflow_ends_in_three_numbers() {
    let (_, input) = failure(&with_program("sum = (int)sum;"), "--reference right.c");
    let numbers: Vec<u64> = input.split_whitespace().map(|n| n.parse().unwrap()).collect();
    assert_eq!((numbers[0], numbers[1..].iter().sum()), (3, 1_u64 << 31));
}

#[test]
fn a_time_out_past_the_brute_force_is_reported_with_its_shape_and_can_be_rerun() {
    let dir = with_program(
        "int sorted = n > 150000 && a[0] < a[n - 1];\n\
         for (int i = 1; i < n; i++) sorted &= a[i - 1] <= a[i];\nwhile (sorted);",
    );
    let flags = "--reference brute.py --reference-where 'n <= 5' --cases 1200 --time-limit 0.5";
    let run = fuzz(&dir, flags).exits(1).prints("TLE").prints("n = 200000, a sorted");
    let rerun = run.stdout.lines().find_map(|line| line.strip_prefix("rerun  callbluff ")).unwrap();
    dir.run(rerun).exits(1).prints("TLE");
}

#[test]
fn a_time_out_that_comes_from_the_size_is_not_shrunk_towards_the_limit() {
    // A part of the list is slow but passes. The shrinker must stop there, before the half.
    let dir = with_program("while (n >= 100000 || (n > 9999 && clock() < CLOCKS_PER_SEC / 4));");
    dir.write("gen.sh", "echo 200000; yes 1 | head -200000 | paste -sd ' '\n");
    let (result, input) = failure(&dir, "--gen gen.sh --time-limit 0.5");
    assert_eq!((&result["verdict"], input.lines().next()), (&"TLE".into(), Some("200000")));
}

#[test]
fn a_search_that_ends_before_the_largest_shapes_says_so() {
    let dir = with_program("");
    let warning = "to try every shape at the largest size";
    fuzz(&dir, "--reference brute.py --time 0.001").exits(0).complains(warning);
    assert!(!fuzz(&dir, "--reference brute.py --cases 3").exits(0).stderr.contains(warning));
}

#[test]
fn a_right_program_passes_beside_a_reference_that_is_silently_wrong_on_long_lists() {
    let dir = with_program("");
    let subsets = "sum = 0;\nfor (int set = 0; set < 1 << (n & 31); set++) {\n\
        volatile long long part = 0;\n\
        for (int i = 0; i < n; i++) if (set >> (i & 31) & 1) part += a[i];\n\
        if (part > sum) sum = part; }";
    dir.write("subsets.c", c_program(subsets));
    let result = fuzz(&dir, "--reference subsets.c --cases 211 --json").exits(0).json();
    let summary = &result["spec"];
    assert!((8..31).contains(&summary["compared_up_to"]["size"].as_u64().unwrap()), "{summary}");
    assert!((100..211).contains(&summary["compared_cases"].as_u64().unwrap()), "{summary}");
    assert!(summary["peak_memory_kib"].as_u64().unwrap() > 0);
}

#[test]
fn a_reference_that_crashes_on_large_values_is_kept_from_them_and_a_broken_one_is_an_error() {
    let dir = with_program("");
    dir.write("table.c", c_program("if (a[0] > 100000) abort();"))
        .write("broken.c", c_program("abort();"));
    fuzz(&dir, "--reference table.c --where 'n <= 50' --cases 60")
        .exits(0)
        .prints("past the reference's reach")
        .prints("slowest")
        .complains("the reference table.c failed");
    fuzz(&dir, "--reference broken.c --cases 60").exits(3).complains("broken.c failed");
}

#[test]
fn the_reference_gets_only_the_cases_that_the_user_allows_and_a_checker_no_case_without_an_answer()
{
    let dir = with_program("");
    dir.write("short.c", c_program("if (n > 2) sum = 0;"));
    dir.write("check.sh", "cmp -s \"$2\" \"$3\"\n");
    let flags = "--reference short.c --checker check.sh --convention testlib --cases 100";
    let result = fuzz(&dir, &format!("{flags} --reference-where 'n <= 2' --json")).exits(0).json();
    assert_eq!(result["spec"]["compared_up_to"]["size"], 2);
    fuzz(&dir, flags).exits(1).prints("WA");
}

#[test]
fn a_seed_finds_the_same_failure_with_any_number_of_jobs() {
    let dir = with_program("if (n > 8 && a[0] == a[8]) abort();");
    let [one, three] = [1, 3].map(|jobs| failure(&dir, &format!("--jobs {jobs}")));
    assert_eq!((&one.0["cases"], &one.1), (&three.0["cases"], &three.1));
    assert_eq!(one.1, "9\n1 1 1 1 1 1 1 1 1\n");
}

#[test]
fn a_validator_filters_the_cases_and_the_shrinking() {
    let dir = with_program("if (n % 2 || n > 2) abort();");
    dir.write("even.sh", "read n; [ $((n % 2)) = 0 ]\n")
        .write("none.sh", "echo never >&2; false\n");
    assert_eq!(failure(&dir, "--validator even.sh --convention testlib").1, "4\n1 1 1 1\n");
    fuzz(&dir, "--where 'n < 9' --validator none.sh --convention testlib")
        .exits(2)
        .complains("rejected 500 of the spec's cases in a row");
}

#[test]
fn a_spec_checks_and_shrinks_the_cases_of_a_generator() {
    let dir = with_program("if (n > 1) abort();");
    dir.write("gen.sh", "echo 3; echo 70 80 90\n").write("bad.sh", "echo 1; echo 0\n");
    assert_eq!(failure(&dir, "--gen gen.sh --where '7 <= a'").1, "2\n7 7\n");
    fuzz(&dir, "--gen bad.sh").exits(3).complains("line 2: a[1] = 0 breaks `1 <= a <= 1e9`");
}

#[test]
fn an_interactive_problem_gets_its_hidden_input_from_a_spec() {
    let dir = TestDir::new();
    dir.write("interactor.sh", "read x < \"$1\"; echo $x; read y; [ $x = $y ] # no seed\n");
    dir.write("sol.sh", "read x; echo $((x > 777 ? 0 : x))\n");
    let flags = "--interactor interactor.sh --convention testlib --seed 1 --shrink-time 120 --json";
    let result = dir.run(&format!("fuzz custom sol.sh --spec 'x where 1 <= x <= 1000' {flags}"));
    assert_eq!(result.exits(1).json()["failure"]["input"], "778\n");

    dir.write("chatty.sh", "read x; echo $x; echo $x\n").write("right.sh", "read x; echo $x\n");
    dir.write("interactor.sh", "echo 1; echo 1 > \"$2\"; read x; read y; true\n")
        .write("check.sh", "true\n");
    let flags = format!("{flags} --checker check.sh --reference right.sh --max-steps 1 --cases 1");
    dir.run(&format!("fuzz custom chatty.sh --spec 'x where 1 <= x <= 9' {flags}")).exits(1);
}

#[test]
fn a_data_set_reaches_the_bounds_of_a_subtask_and_has_answers_within_reach() {
    let dir = with_program("");
    let flags = "--spec list.spec --where 'n <= 300' --seed 1";
    dir.run(&format!(
        "gen custom {flags} --reference sol.c --reference-where 'n < 300' --out data"
    ))
    .exits(0)
    .complains("there is no answer for");
    let inputs = files_in(&dir, ".in");
    assert!(inputs.iter().any(|name| name.ends_with("n-300-a-reversed.in")), "{inputs:?}");
    assert_eq!(dir.read(&inputs[0]), "1\n1\n");
    assert_eq!(dir.read(&files_in(&dir, ".ans")[0]), "1\n");
    dir.run("validate custom --spec list.spec --where 'n <= 300' --strict data").exits(0);
    dir.run("validate custom --spec list.spec --where 'n <= 299' data").exits(1).prints("n = 300");

    fs::remove_dir_all(dir.path("data")).unwrap();
    dir.run(&format!("gen custom {flags} --count 2 --out data")).exits(0);
    assert!(dir.read(&files_in(&dir, ".in")[1]).starts_with("300\n"));
}

#[test]
fn validate_and_judge_name_the_line_the_value_and_the_rule() {
    let dir = with_program("");
    dir.write("list.spec", LIST.replace("; ", "\r\n")).write("crlf.in", "1\r\n5\r\n");
    dir.write("t/1.in", "2\n5 0\n").write("t/1.ans", "5\n");
    let violation = "line 2: a[2] = 0 breaks `1 <= a <= 1e9`";
    dir.run("validate custom --spec list.spec t").exits(1).prints(violation);
    dir.run("judge custom --spec list.spec --case t -- echo 5").exits(2).complains(violation);
    dir.run("validate custom --spec list.spec crlf.in").exits(0);
    dir.run("validate custom --spec list.spec crlf.in --strict").exits(1).prints("CRLF");
}

#[test]
fn a_fault_in_a_spec_or_its_flags_is_a_usage_error() {
    let dir = with_program("");
    dir.write("open.spec", "n\na[n]\nwhere 1 <= n <= 105\n");
    for (flags, complaint) in [
        ("--spec open.spec", "open.spec:2:1"),
        ("--spec open.spec", "hint: add a rule such as `1 <= a <= 100`"),
        ("--spec missing.spec", "the spec missing.spec"),
        ("--spec list.spec --where 'n > 1e6'", "`n > 1e6` contradicts `1 <= n <= 2e5`"),
        ("--spec list.spec --reference-where 'n < 5'", "needs --reference"),
        ("--where 'n < 5'", "give --spec"),
        ("--spec 'x y where 2 <= x, y <= 1e18; x*y = 1000000007'", "meets `x*y = "),
    ] {
        dir.run(&format!("gen custom {flags}")).exits(2).complains(complaint);
    }
    dir.run("gen custom --spec open.spec --where '-1 <= a <= 1'").exits(0).complains("10^5 may be");
}
