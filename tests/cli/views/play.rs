//! `callbluff play`

use rustix::process::Signal;

use super::session::Session;
use super::{SAMPLE_WALK, dir_printing};
use crate::support::{TestDir, eventually};

#[test]
fn a_pipe_gets_the_plain_protocol_and_stderr_the_verdict() {
    let dir = dir_printing(format!("{SAMPLE_WALK}..\nX.\n"));
    let run = dir.shell("callbluff play bluff --case board.in < lines").exits(0);
    assert_eq!(run.complains("AC in 5 steps").stdout, "2\n2\n1\n1\nN\n0\n1\n0\n1\n0\n");
    dir.shell("callbluff play bluff-dmoj --case board.in < lines").exits(1).complains("line A");
    dir.run("play bluff --case board.in").exits(1).complains("without printing the map");
}

#[test]
fn a_solver_can_play_a_random_board_through_pipes() {
    let script = "mkfifo moves; callbluff play bluff < moves | callbluff solve bluff > moves";
    TestDir::new().shell(script).exits(0).complains("AC in ");
}

#[test]
fn arrows_walk_under_a_fog_that_gives_nothing_away() {
    let dir = dir_printing("");
    for problem in ["bluff", "bluff-dmoj"] {
        let mut session = Session::start(dir.command(&format!("play {problem} --case board.in")));
        assert!(!session.reads_to("3 squares in fog").contains('▒'));
        session.types("\x1b[B").shows("│▓▓░░│");
        session.types("\x1b[C\x1b[B").shows("│██▼ │").shows("all is known");
        session.types("m").shows("AC in 3 steps").exits(0);
    }
}

#[test]
fn the_protocol_can_be_typed_on_a_terminal_too() {
    let dir = dir_printing("");
    let mut session = Session::start(dir.command("play bluff --case board.in"));
    session.shows("in fog").types(SAMPLE_WALK).types("..\n.X\x7f.\n");
    session.shows("WA wrong map: row 2, column 1 is an obstacle").exits(1);
}

#[test]
fn a_batch_problem_cannot_be_played() {
    TestDir::new().run("play froggie").exits(2).complains("froggie is not interactive");
}

/// Kattis's convention. The case holds the number to guess.
const GUESS: &str = r#"#!/bin/sh
read -r secret < "$1"
echo ready
while read -r guess; do
  case $guess in
    "$secret") echo right; echo "found $secret" > "$3/judgemessage.txt"; exit 42;;
    [0-9]) echo wrong;;
    *) printf 'bye\033[2J\n'; echo "not a digit: $guess" > "$3/judgemessage.txt"; exit 43;;
  esac
done
echo "gave up" > "$3/judgemessage.txt"; exit 43
"#;

fn dir_with_interactor() -> TestDir {
    let dir = TestDir::new();
    dir.write("interactor.sh", GUESS).write("1.in", "7\n");
    dir
}

#[test]
fn any_interactor_is_played_through_pipes_and_gives_its_verdict_and_message() {
    let dir = dir_with_interactor();
    let play = |lines: &str| {
        dir.shell(&format!(
            "printf '{lines}' | callbluff play custom --interactor interactor.sh --case 1.in"
        ))
    };
    let run = play("3\\n7\\n").exits(0).complains("AC in 2 exchanges\nfound 7");
    assert_eq!(run.stdout, "ready\nwrong\nright\n");
    let run = play("x\\n7\\n").exits(1).complains("WA not a digit: x");
    assert_eq!(run.stdout, "ready\nbye\x1b[2J\n");
    play("3\\n").exits(1).complains("gave up");
    dir.shell("echo 7 | callbluff play").exits(0).complains("interactor interactor.sh");
    dir.shell("printf '1\\n2\\n7\\n' | callbluff play --max-steps 2")
        .exits(1)
        .complains("--max-steps");
    dir.write("gen.sh", "#!/bin/sh\necho 5\n").shell("echo 5 | callbluff play --seed 1").exits(0);
    dir.run("play custom --case 1.in").exits(2).complains("--interactor");
    dir.write("interactor.sh", "#!/bin/sh\nkill -SEGV $$\n");
    play("3\\n").exits(3).complains("the interactor interactor.sh failed");
}

#[test]
fn an_interactor_that_makes_its_case_from_a_seed_needs_no_file() {
    needs!("python3");
    let dir = TestDir::new();
    let interactor = "import random, sys\nrandom.seed(int(sys.argv[1]))\nn = random.randrange(10**9)\n\
                      print(n, flush=True)\nsys.exit(int(input()) != n)\n";
    dir.write("interactor.py", interactor);
    let echo = |flags: &str| {
        let script = format!(
            "rm -f moves; mkfifo moves; callbluff play {flags} < moves | head -1 | tee moves"
        );
        dir.shell(&script).complains("AC in 1 exchange").stdout
    };
    assert_eq!(echo("--seed 3"), echo("--seed 3"));
    assert_ne!(echo("--seed 3"), echo(""));
}

#[test]
fn a_person_may_think_past_the_limits_of_a_package() {
    let dir = TestDir::new();
    let yaml = "problem_format_version: 2025-09\ntype: interactive\nlimits:\n  time_limit: 0.1\n  validation_time: 1\n";
    dir.write("guess/problem.yaml", yaml).write_executable("guess/output_validator/run", GUESS);
    for (name, secret) in [("sample/1", "7\n"), ("secret/1", "4\n")] {
        dir.write(&format!("guess/data/{name}.in"), secret)
            .write(&format!("guess/data/{name}.ans"), "");
    }
    let mut session = Session::start(dir.command("play guess"));
    session.shows("sample/1").shows("ready").types("3\n").shows("wrong");
    std::thread::sleep(std::time::Duration::from_secs(4));
    session.types("7\n").shows("right").shows("found 7").exits(0);

    let mut session = Session::start(dir.command("play guess --only secret/1"));
    session.shows("ready").types("7\n").shows("wrong").types("x\n").shows("bye\\x1b[2J").exits(1);
    Session::start(dir.command("play guess")).shows("ready").signal(Signal::INT).exits(130);
    eventually("all has ended", || dir.processes().is_empty());
}

#[test]
fn each_pass_of_a_multi_pass_problem_is_played_in_turn() {
    let dir = TestDir::new();
    let interactor = "#!/bin/sh\nread -r pass < \"$1\"; echo \"pass $pass\"; read -r line\n\
                      [ \"$line\" = \"$pass\" ] || exit 43\n\
                      [ \"$pass\" = 2 ] || echo 2 > \"$3/nextpass.in\"\nexit 42\n";
    dir.write(
        "two/problem.yaml",
        "problem_format_version: 2025-09\ntype: [interactive, multi-pass]\n",
    );
    dir.write_executable("two/output_validator/run", interactor);
    dir.write("two/data/secret/1.in", "1\n").write("two/data/secret/1.ans", "");
    let mut session = Session::start(dir.command("play two"));
    session.shows("pass 1").types("1\n").shows("pass 2").types("2\n").shows("AC").exits(0);
}

#[test]
fn a_game_on_pipes_ends_at_an_interruption_or_its_step_limit() {
    let dir = dir_printing(SAMPLE_WALK);
    dir.shell("callbluff play bluff --case board.in --max-steps 2 < lines")
        .exits(1)
        .complains("2 steps");
    let mut command = dir.tool("env");
    command.args(["TERM=dumb", "callbluff", "play", "bluff", "--case", "board.in"]);
    Session::start(command).shows("N").signal(Signal::INT).exits(130);
}
