//! `custom`: a problem made of loose files.

use crate::support::{Run, TestDir};

const GENERATOR: &str = "import random, sys\nrandom.seed(int(sys.argv[1]))\nprint(50)\n\
    print(*(random.randint(1, 10**6) for _ in range(50)))\n";
/// It never looks at the count, so only the shrinker keeps that right.
const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";
const CLAMPED_SUM: &str = "input()\nprint(sum(min(int(x), 99) for x in input().split()))\n";
const FUZZ: &str = "fuzz custom mine.py --gen gen.py --reference sum.py --shrink-time 120";

fn sums() -> TestDir {
    let dir = TestDir::new();
    dir.write("gen.py", GENERATOR).write("sum.py", SUM).write("mine.py", CLAMPED_SUM);
    dir
}

fn with_case() -> TestDir {
    let dir = TestDir::new();
    dir.write("t/1.in", "1 2\n").write("t/1.ans", "3\n");
    dir
}

#[test]
fn cases_take_their_answers_from_ans_or_out_or_the_reference() {
    let dir = with_case();
    dir.write("t/2.in", "2 1\n")
        .write("t/2.out", "3")
        .run("judge custom --case t -- echo 3")
        .exits(0);
    dir.write("t/3.in", "2 2\n")
        .run("judge custom --case t -- echo 3")
        .exits(2)
        .complains("3.in has no .ans");
    dir.write("add.sh", "read a b; echo $((a + b))\n");
    let run = dir.run("judge custom --case t --reference add.sh -- echo 3").exits(1);
    run.prints("expected 4, got 3")
        .prints("expected\n    4\n\ngot\n    3\n")
        .prints("passed 2 of 3");
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let dir = TestDir::new();
    let utf16: Vec<u8> = "\u{feff}3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir.write("1.in", "\u{feff}1 2\r\n").write("1.ans", utf16);
    dir.run("judge custom --case 1.in -- sh -c 'read a b; echo $((a + b))'").exits(0);
}

#[test]
fn a_list_shrinks_to_two_tokens_and_keeps_its_original_when_unvalidated() {
    needs!("python3");
    let dir = sums();
    let failure = &dir.run(&format!("{FUZZ} --json")).exits(1).json()["failure"];
    assert_eq!((&failure["input"], &failure["unvalidated"]), (&"1\n100\n".into(), &true.into()));
    let original = failure["original_path"].as_str().unwrap();
    assert_eq!(dir.read(original).split_whitespace().count(), 51);
    dir.run(&format!("judge custom mine.py --case {original}")).exits(1);
    dir.run("judge custom sum.py --case callbluff-failures").exits(0).prints("2 of 2");
}

#[test]
fn the_rerun_command_has_the_loose_files_and_works() {
    needs!("python3");
    let dir = sums();
    let run = dir.run(FUZZ).exits(1).prints("unvalidated").prints("--reference sum.py");
    let rerun = run.stdout.lines().find_map(|line| line.strip_prefix("rerun")).unwrap();
    dir.shell(rerun).exits(1).prints("expected 100, got 99");
}

#[test]
fn a_shrunk_case_passes_the_validator() {
    needs!("python3");
    let dir = sums();
    dir.write("valid.py", "n = int(input())\na = [int(x) for x in input().split()]\nassert len(a) == n >= 2 and min(a) > 0\n");
    let failure = &dir.run(&format!("{FUZZ} --validator valid.py --json")).json()["failure"];
    assert!(
        ["2\n1 100\n", "2\n100 1\n"].contains(&failure["input"].as_str().unwrap()),
        "{failure}"
    );
    assert_eq!((&failure["unvalidated"], &failure["original_path"]), (&false.into(), &().into()));
}

#[test]
fn the_generators_seeds_do_not_depend_on_the_jobs() {
    let dir = TestDir::new();
    dir.write("gen.sh", "echo $1\n").write("same.sh", "cat\n");
    let fuzz = |jobs| {
        let command = format!(
            "fuzz custom --gen gen.sh --reference same.sh --seed 7 --shrink-time 0 --json -j {jobs} -- sed s/7$/x/"
        );
        let document = dir.run(&command).exits(1).json();
        (document["cases"].clone(), document["failure"]["input"].clone())
    };
    assert_eq!(fuzz(1), fuzz(4));
}

#[test]
fn a_failing_generator_reference_or_case_is_a_judge_error() {
    let dir = TestDir::new();
    dir.write("good.sh", "echo 1\n").write("bad.sh", "echo broken >&2; exit 5\n");
    let fuzz = |flags| dir.run(&format!("fuzz custom {flags} -- cat")).exits(3).complains("broken");
    fuzz("--gen bad.sh --reference good.sh").complains("the generator bad.sh failed");
    fuzz("--gen good.sh --reference bad.sh").complains("the reference bad.sh failed");
    fuzz("--gen good.sh --reference good.sh --validator bad.sh").complains("an invalid case");
}

#[test]
fn a_checkers_convention_is_told_from_its_source() {
    let dir = with_case();
    dir.write("testlib.sh", "cmp -s \"$2\" \"$3\" && exit 0\necho not it >&2; exit 1\n");
    dir.write(
        "kattis.sh",
        "cmp -s - \"$2\" && exit 42\necho not it > \"$3\"judgemessage.txt; exit 43\n",
    );
    for checker in ["testlib.sh", "kattis.sh"] {
        dir.run(&format!("judge custom --case t --checker {checker} -- echo 3")).exits(0);
        dir.run(&format!("judge custom --case t --checker {checker} --json -- echo 4"))
            .rules("WA", "not it");
    }
    dir.write("hidden.sh", "exit $((6 * 7))\n");
    dir.run("judge custom --case t --checker hidden.sh --json -- true")
        .rules("JE", "--convention kattis");
    dir.run("judge custom --case t --checker hidden.sh --convention kattis -- true").exits(0);
}

#[test]
fn testlibs_statuses_keep_their_meanings() {
    needs!("python3");
    let dir = with_case();
    let check = |name: &str, source: &str| -> Run {
        dir.write(name, source)
            .run(&format!("judge custom --case t --checker {name} --json -- true"))
    };
    check("a.sh", "exit 2").rules("WA", "rejected by the checker");
    check("a.sh", "exit 3").rules("JE", "FAIL");
    check("a.sh", "echo points 5 >&2; exit 7").exits(0).complains("gave points");
    check("a.py", "raise KeyError").rules("JE", "uncaught exception");
    check("a.py", "def").exits(3).complains("the checker a.py does not compile");
}

#[test]
fn a_checker_reads_what_a_testlib_interactor_wrote_even_while_fuzzing() {
    let dir = with_case();
    dir.write("relay.sh", "cat \"$1\"; read n || exit 2; echo $n > \"$2\"\n");
    dir.write("same.sh", "cmp \"$2\" \"$3\" >&2\n").write("gen.sh", "echo $(($1 % 90 + 10)) 50\n");
    dir.write("add.sh", "read a b; echo $((a + b))\n");
    let jury = "--interactor relay.sh --checker same.sh --json";
    dir.run(&format!("judge custom --case t {jury} -- sh add.sh")).exits(0);
    dir.run(&format!("judge custom --case t {jury} -- echo 4")).rules("WA", "differ");
    let wrong = "sh -c 'read a b; echo $((a % 7 + b))'";
    let run = dir.run(&format!(
        "fuzz custom --gen gen.sh --reference add.sh {jury} --shrink-time 120 -- {wrong}"
    ));
    assert_eq!(run.exits(1).json()["failure"]["input"], "7 50\n");
}

#[test]
fn flags_that_make_no_sense_for_a_problem_are_errors() {
    let dir = with_case();
    dir.write("a.sh", "echo 1\n");
    let both = "custom --gen a.sh --reference a.sh";
    for (command, cause) in [
        ("judge custom".to_owned(), "give --case"),
        ("judge custm".to_owned(), "did you mean custom?"),
        ("judge bluff --checker a.sh".to_owned(), "bluff brings its own judge"),
        ("fuzz custom --reference a.sh".to_owned(), "--gen FILE"),
        ("fuzz custom --gen b.sh".to_owned(), "the generator b.sh: no such file"),
        (format!("fuzz {both} --family maze"), "--family is for built-in"),
        (format!("fuzz {both} --max-size 2x2"), "--max-size are for built-in"),
        (format!("fuzz {both} --max-size 2x2 --exhaustive"), "--exhaustive is for built-in"),
    ] {
        dir.run(&format!("{command} -- true")).exits(2).complains(cause);
    }
    dir.run("judge custom --case t --shrink -- echo 4").exits(1).complains("not shrunk");
}

/// The JSON of the failure when `mine.sh` is judged on `1.in` and shrunk.
fn shrunk(dir: &TestDir, flags: &str) -> serde_json::Value {
    let run = dir.run(&format!("judge custom mine.sh --case 1.in --shrink --json {flags}"));
    run.exits(1).json()["programs"][0]["failure"].clone()
}

#[test]
fn a_shrunk_failure_keeps_what_the_interactor_objected_to() {
    let dir = TestDir::new();
    let interactor = "read n < \"$1\"; echo $n; read reply\n\
        [ $n -ge 700 ] && echo \"too many queries: $n\" >&2 || echo \"wrong guess $reply\" >&2; exit 1\n";
    dir.write("1.in", "5000\n").write("judge.sh", interactor).write("mine.sh", "read n; echo 1\n");
    assert_eq!(shrunk(&dir, "--interactor judge.sh --shrink-time 120")["input"], "700\n");
}

#[test]
fn a_shrunk_crash_keeps_its_exception() {
    let dir = TestDir::new();
    let mine = "read n; [ $n -ge 300 ] && echo IndexError >&2 || echo ValueError >&2; exit 1\n";
    dir.write("1.in", "5000\n").write("one.sh", "echo 1\n").write("mine.sh", mine);
    assert_eq!(shrunk(&dir, "--reference one.sh --shrink-time 120")["input"], "300\n");
}

#[test]
fn a_broken_limit_is_not_shrunk_to_its_edge() {
    needs!("python3");
    let dir = TestDir::new();
    let mine = "import time\nkept = b'x' * (int(input()) * 4 << 20)\ntime.sleep(0.05)\nprint(1)\n";
    dir.write("1.in", "60\n").write("one.sh", "echo 1\n").write("mine.py", mine);
    let judge = "judge custom mine.py --reference one.sh --json";
    let run = dir.run(&format!("{judge} --case 1.in --memory-limit 64 --shrink --shrink-time 120"));
    let failure = &run.exits(1).json()["programs"][0]["failure"];
    assert_ne!(failure["input"], "60\n");
    assert!(failure["message"].as_str().unwrap().contains("the limit is 64 MiB"), "{failure}");
    let saved = failure["path"].as_str().unwrap();
    dir.run(&format!("{judge} --case {saved} --memory-limit 76")).rules("MLE", "76 MiB");
}

#[test]
fn shrinking_that_runs_out_of_time_says_so() {
    let dir = TestDir::new();
    // Only the original fails at once, so no candidate can be judged within the time.
    let mine = "read n; [ $n = 5000 ] || sleep 20; echo 0\n";
    dir.write("1.in", "5000\n").write("one.sh", "echo 1\n").write("mine.sh", mine);
    let failure = shrunk(&dir, "--reference one.sh --time-limit 20 --shrink-time 0.5");
    assert_eq!((&failure["input"], &failure["unfinished"]), (&"5000\n".into(), &true.into()));
}

/// A random tree of 6 to 12 vertices.
const TREE_GENERATOR: &str = "import random, sys\nrandom.seed(int(sys.argv[1]))\n\
    n = random.randint(6, 12)\np = random.sample(range(1, n + 1), n)\nprint(n)\n\
    for i in range(1, n): print(*random.sample([p[i], random.choice(p[:i])], 2))\n";
/// The greatest degree, but at most `cap`.
fn degree(cap: u32) -> String {
    format!(
        "import sys\nends = sys.stdin.read().split()[1:]\nprint(min({cap}, max(map(ends.count, ends))))\n"
    )
}

#[test]
fn a_tree_shrinks_to_a_tree_and_a_case_below_the_generators_range_comes_with_one_within_it() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("gen.py", TREE_GENERATOR).write("sum.py", degree(99)).write("mine.py", degree(2));
    let failure = &dir.run(&format!("{FUZZ} --seed 1 --json")).exits(1).json()["failure"];
    let inferred = &failure["inferred"];
    let spec = "n; repeat n-1 { u v } where 2 <= n <= 12; 1 <= u, v <= n; tree(u, v)";
    assert_eq!(inferred["spec"], spec);
    assert!(inferred["doubt"].as_str().unwrap().contains("n = 4"), "{inferred}");
    for (input, vertices) in [(&failure["input"], "4\n"), (&inferred["safe_input"], "6\n")] {
        let input = input.as_str().unwrap();
        assert!(input.starts_with(vertices), "{input}");
        dir.write("shrunk.in", input)
            .run(&format!("validate custom shrunk.in --spec '{spec}'"))
            .exits(0);
    }
}

#[test]
fn without_a_layout_the_smallest_generated_failure_is_reported() {
    let dir = TestDir::new();
    let generator = "n=$(($1 % 8 + 1)); echo $n; seq -s ' ' 10 $((5 * n + 11))\n";
    dir.write("gen.sh", generator).write("count.sh", "read n; echo $n\n");
    dir.write("mine.sh", "read n; echo $((n < 3 ? n : 0))\n");
    let run = dir.run(
        "fuzz custom mine.sh --gen gen.sh --reference count.sh --seed 1 --shrink-time 120 --json",
    );
    let failure =
        &run.exits(1).complains("the smallest one that the generator made").json()["failure"];
    assert_eq!(failure["input"], "3\n10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26\n");
    assert_eq!(failure["unvalidated"], false);
}

#[test]
fn a_lone_case_of_several_mebibytes_shrinks() {
    let dir = TestDir::new();
    let value = |index: u64| {
        if index == 123_456 { 777 } else { 1_000_000_000_000_000_000_u64 + index % 1000 * 10 % 70 }
    };
    let values: Vec<String> = (0..250_000).map(|index| value(index).to_string()).collect();
    dir.write("1.in", format!("250000\n{}\n", values.join(" ")));
    dir.write("zero.sh", "echo 0\n").write("mine.sh", "tail -n 1 | grep -cw 777; true\n");
    let failure = shrunk(&dir, "--reference zero.sh --shrink-time 200");
    assert_eq!(
        (&failure["input"], &failure["inferred"]["examples"]),
        (&"1\n777\n".into(), &1.into())
    );
}

#[test]
fn the_other_cases_settle_what_one_leaves_open() {
    let dir = TestDir::new();
    // Alone, the first could as well be `n k; a[n]`.
    dir.write("t/1.in", "3 3\n50 777 60\n").write("t/2.in", "8 2\n40 40\n");
    dir.write("zero.sh", "echo 0\n").write("mine.sh", "grep -cw 777; true\n");
    let run =
        dir.run("judge custom mine.sh --case t --reference zero.sh --shrink --shrink-time 120");
    run.exits(1).prints("inferred from 2 examples").prints("k n; a[n] where");
}

#[test]
fn a_drafted_spec_accepts_its_samples() {
    let dir = TestDir::new();
    dir.write("t/1.in", "2 3\r\nS.#\r\n..T").write("t/2.in", "1 2\nTS\n");
    let run = dir.run("spec t").exits(0).prints("h w\ng[h][w]\nwhere\n# Only seen");
    dir.write("input.spec", &run.stdout).run("validate custom t --spec input.spec").exits(0);
    dir.write("empty.in", "\n").run("spec empty.in").exits(2).complains("the input is empty");
    dir.run("spec missing.in").exits(2).complains("missing.in");
}
