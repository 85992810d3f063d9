//! Shrinking without a spec, and `spec`.

use serde_json::Value;

use crate::support::{Run, TestDir};

const FLAGS: &str = "--reference zero.sh --shrink-time 300";
const TREE: &str = "n = r(8, 12); print n; for (v = 2; v <= n; v++) print r(1, v - 1), v";

/// A problem whose answer is always 0, and a program that prints the value of `is_wrong` after the
/// awk rules `reading`.
fn with_program(reading: &str, is_wrong: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("zero.sh", "echo 0\n");
    dir.write("sol.sh", format!("exec awk '{reading} END {{ print ({is_wrong}) + 0 }}'\n"));
    dir
}

/// `generator` is awk, in which `r(low, high)` draws a number.
fn write_generator(dir: &TestDir, generator: &str) {
    let draw = "function r(a, b) { x = x * 48271 % 2147483647; return a + x % (b - a + 1) }";
    let main = format!("BEGIN {{ r(0, 0); {generator} }}");
    dir.write("gen.sh", format!("exec awk -v x=$(($1 % 1000003 + 1)) '{draw} {main}'\n"));
}

fn fuzz(dir: &TestDir, generator: &str, more: &str) -> Run {
    write_generator(dir, generator);
    dir.run(&format!("fuzz custom sol.sh --gen gen.sh --seed 1 --cases 500 {FLAGS} {more}"))
        .exits(1)
}

fn failure(dir: &TestDir, generator: &str, more: &str) -> Value {
    fuzz(dir, generator, &format!("--json {more}")).json()["failure"].clone()
}

fn judge(dir: &TestDir, input: &str, more: &str) -> Run {
    dir.write("case.in", input);
    dir.run(&format!("judge custom sol.sh --case case.in --shrink {FLAGS} {more}")).exits(1)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

#[test]
fn a_tree_stays_a_tree_and_the_printed_spec_can_be_used() {
    let dir = with_program("NR > 1 && (++d[$1] > 2 || ++d[$2] > 2) { bad = 1 }", "bad");
    let run = fuzz(&dir, TREE, "").prints("\n    4\n").prints("tree(u, v)");
    let spec = run.stdout.lines().find(|line| line.contains(" where ")).unwrap().trim();
    let saved = run.stdout.lines().find_map(|line| line.strip_prefix("saved")).unwrap();
    let written_apart = "n; repeat n-1 { a b } where n = 4; 1 <= a < b <= n; tree(a, b)";
    for spec in [spec, written_apart] {
        dir.run(&format!("validate custom --strict --spec '{spec}' {saved}")).exits(0);
    }
}

#[test]
fn ranges_stay_within_their_list_in_one_of_many_tests() {
    let generator = "t = r(1, 4); print t; while (t--) { n = r(1, 9); q = r(1, 5); print n, q; \
        s = r(1, 9); for (i = 1; i < n; i++) s = s \" \" r(1, 9); print s; \
        while (q--) { l = r(1, n); print \"ask\", l, r(l, n) } }";
    let dir = with_program("/ask/ && $3 - $2 > 1 { bad = 1 }", "bad");
    let failure = failure(&dir, generator, "");
    assert_eq!(failure["input"], "1\n3 1\n1 1 1\nask 1 3\n", "{failure:#}");
    assert_eq!(failure["inferred"]["doubt"], Value::Null);
}

#[test]
fn a_grid_keeps_its_start_and_its_goal() {
    let generator = "h = r(1, 5); w = r(2, 5); s = r(0, h * w - 1); t = (s + r(1, h * w - 1)) % (h * w); \
        print h, w; for (i = 0; i < h * w; i++) \
        printf \"%s%s\", (i == s ? \"S\" : i == t ? \"T\" : r(0, 2) ? \".\" : \"#\"), ((i + 1) % w ? \"\" : \"\\n\")";
    let failure = failure(&with_program("/##/ { bad = 1 }", "bad"), generator, "");
    let mut cells: Vec<char> =
        text(&failure["input"]).lines().skip(1).flat_map(str::chars).collect();
    cells.sort_unstable();
    assert_eq!(cells, ['#', '#', 'S', 'T'], "{failure:#}");
}

#[test]
fn a_case_below_all_that_the_generator_made_comes_with_one_that_is_not() {
    let dir = with_program("NR > 1 && $1 > 90 { bad = 1 }", "bad");
    fuzz(&dir, "n = r(5, 9); print n; while (n--) print r(1, 99)", "")
        .prints("\n    1\n    91\n")
        .prints("no example goes as low as this case: n = 1 breaks `5 <= n <= 9`")
        .prints("this fails too:\n\n    5\n");
}

#[test]
fn the_second_case_is_as_the_generator_printed_it_and_is_saved() {
    let dir = with_program("NR > 1 && $1 > 90 { bad = 1 }", "bad");
    let generator = "n = 6; print n; while (n--) print r(50, 99)";
    let failure = failure(&dir, generator, "");
    assert_eq!(failure["input"], "3\n1\n1\n91\n", "{failure:#}");
    let (safe, path) = (&failure["inferred"]["safe_input"], &failure["inferred"]["safe_path"]);
    assert!(text(safe).lines().skip(1).all(|value| value.len() == 2), "{safe}");
    assert_eq!(dir.read(text(path)), text(safe));
    assert_eq!(dir.read(&text(path).replace(".in", ".ans")), "0\n");
    fuzz(&dir, generator, "").prints("-safe.in  the second case");
}

#[test]
fn a_small_case_whose_count_fits_several_formulas_is_not_edited() {
    let dir = with_program("NR > 1 && $1 > 90 { bad = 1 }", "bad");
    let generator = "print 5, 4, 10; for (i = 0; i < 5 + 4; i++) print r(50, 99), r(50, 99)";
    let run = fuzz(&dir, generator, "--json").complains("several layouts fit");
    let failure = &run.json()["failure"];
    assert!(text(&failure["input"]).lines().skip(1).all(|row| row.len() == 5), "{failure:#}");
    assert_eq!(failure["unvalidated"], false);
}

#[test]
fn a_list_of_parents_keeps_its_one_root_while_it_shrinks() {
    let generator = "n = r(2, 9); print n; for (i = 1; i <= n; i++) { j = r(1, i); v[i] = v[j]; v[j] = i } \
        for (i = 1; i <= n; i++) p[v[i]] = i > 1 ? v[r(1, i - 1)] : -1; for (i = 1; i <= n; i++) print p[i]";
    let dir = with_program("NR > 1 && ++children[$1] > 1 { bad = 1 }", "bad");
    let failure = failure(&dir, generator, "");
    let trees = ["3\n-1\n1\n1\n", "3\n2\n-1\n2\n", "3\n3\n3\n-1\n"];
    assert!(trees.contains(&text(&failure["input"])), "{failure:#}");
}

#[test]
fn with_a_validator_a_triangle_shrinks_although_no_spec_describes_it() {
    let triangle = "n = r(1, 30); print n; for (i = 1; i <= n; i++) { s = s (i > 1 ? \" \" : \"\") 77; print s }";
    let dir = with_program("", "NR > 3");
    let rows = "NR == 1 { n = $1; next } NF != NR - 1 || /0/ { bad = 1 }";
    dir.write("valid.sh", format!("awk '{rows} END {{ exit bad || NR != n + 1 }}'\n"));
    fuzz(&dir, triangle, "--validator valid.sh").prints("\n    3\n    1\n    1 1\n    1 1 1\n");
}

#[test]
fn a_validator_has_the_last_word_and_does_not_stall_the_shrinking() {
    let dir = with_program("NR > 1 && (++d[$1] > 2 || ++d[$2] > 2) { bad = 1 }", "bad");
    let validator = |least: u32| {
        let tree =
            "NR == 1 { n = $1; next } $1 < 1 || $1 >= $2 || $2 > n || seen[$2]++ { bad = 1 }";
        dir.write(
            "valid.sh",
            format!("awk '{tree} END {{ exit bad || NR != n || n < {least} }}'\n"),
        );
        let flags = format!("--validator valid.sh --out {least}");
        let failure = failure(&dir, &TREE.replace("r(8, 12)", "r(27, 30)"), &flags);
        assert_eq!(failure["unvalidated"], false);
        text(&failure["input"]).lines().count()
    };
    assert_eq!([validator(1), validator(6)], [4, 6]);
}

#[test]
fn uncounted_lines_of_a_lone_case_end_as_the_one_that_matters() {
    let value = |line: usize| if line == 77 { 5 } else { line * line % 7 % 4 + 1 };
    let lines: String = (0..200).map(|line| format!("{}\r\n", value(line))).collect();
    let dir = with_program("/5/ { bad = 1 }", "bad");
    assert_eq!(judge(&dir, &lines, "--json").json()["programs"][0]["failure"]["input"], "5\n");
    assert_eq!(dir.read("case.in"), lines);
}

#[test]
fn a_wrong_answer_does_not_become_a_crash() {
    let dir = with_program("NR == 1 && $1 < 3 { exit 1 }", "1");
    judge(&dir, "6\n9 8 7 9 8 7\n", "").prints("WA").prints("\n    3\n    1 1 1\n");
}

#[test]
fn too_many_queries_does_not_become_a_wrong_guess() {
    let dir = TestDir::new();
    write_generator(&dir, "n = r(60, 99); print n, r(n - 30, n)");
    dir.write(
        "sol.sh",
        "i=2; while echo $i; read reply && [ $reply = no ]; do i=$((i + 1)); done\n",
    );
    dir.write(
        "interactor.sh",
        "read n x < \"$1\"; count=0\nwhile read guess; do count=$((count + 1))\n\
         [ $count -le 10 ] || { echo too many queries >&2; exit 1; }\n\
         [ $guess -le $x ] || { echo wrong guess >&2; exit 1; }\n\
         [ $guess = $x ] && echo yes && exit 0; echo no; done\n",
    );
    let flags = "--gen gen.sh --interactor interactor.sh --convention testlib --seed 1";
    let run = dir.run(&format!("fuzz custom sol.sh {flags} --shrink-time 300"));
    run.exits(1).prints("too many queries").prints("\n    12 12\n");
}

#[test]
fn shrinking_that_runs_out_of_time_says_so() {
    let dir = TestDir::new();
    dir.write("case.in", "3\n7 8 9\n").write("zero.sh", "echo 0\n").write("sol.sh", "sleep 0.5\n");
    let run = dir
        .run("judge custom sol.sh --case case.in --reference zero.sh --shrink --shrink-time 0.2");
    run.exits(1).prints("unfinished").prints("7 8 9");
}

#[test]
fn a_draft_accepts_its_samples_and_finds_a_bug() {
    let dir = with_program("NR > 1 && $1 == $2 && NR == 3 { bad = 1 }", "bad");
    dir.write("samples/1.in", "\u{feff}3 \r\n1 50\r\n20 7\r\n9 9")
        .write("samples/2.in", "1\n4 80\n\n");
    let draft = dir.run("spec samples").exits(0).prints("# Only seen").prints("repeat n { x y }");
    dir.write("input.spec", &draft.stdout);
    dir.run("validate custom --spec input.spec samples").exits(0);
    let run =
        dir.run(&format!("fuzz custom sol.sh --spec input.spec --seed 1 --cases 999 {FLAGS}"));
    run.exits(1).prints("\n    2\n    1 1\n    1 1\n");
}

#[test]
fn what_cannot_be_drafted_is_refused_with_its_cause() {
    let dir = TestDir::new();
    dir.write("empty.in", "\n").write("names.in", "1\nÅsa\n");
    dir.run("spec empty.in").exits(2).complains("empty");
    dir.run("spec names.in").exits(2).complains("not ASCII");
    dir.run("spec missing.in").exits(2).complains("missing.in");
}
