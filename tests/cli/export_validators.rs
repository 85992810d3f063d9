//! The C++ programs of an export, and `interact`, held equal to the built-in rules.

use std::fs::{self, File};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;

use crate::support::{Run, SAMPLE_BOARD, TestDir};

struct Rng(Pcg32);

impl Rng {
    fn new() -> Self {
        Self(Pcg32::new(2002, 2018))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }

    /// `text` with a byte or a line dropped or changed, a piece put in, or its end cut off.
    fn damage(&mut self, text: &str, pieces: &[&str]) -> String {
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        let (at, line) = (self.below(text.len()), self.below(lines.len()));
        let piece = *self.pick(pieces);
        match self.below(10) {
            0..=2 => return [&text[..at], piece, &text[at + 1..]].concat(),
            3 => return [&text[..at], piece, &text[at..]].concat(),
            4 => return [&text[..at], &text[at + 1..]].concat(),
            5 => return text[..=at].to_owned(),
            6 => lines.push(piece),
            7 => lines.insert(line, piece),
            8 => lines.insert(line, lines[line]),
            _ => lines[line] = "\n",
        }
        lines.concat()
    }
}

fn compile(dir: &TestDir, problem: &str, source: &str) {
    dir.run(&format!("export {problem} --out package")).exits(0);
    dir.shell(&format!("g++ -std=c++11 -Wall -Wextra -Werror -o exported package/{source}"))
        .exits(0);
}

fn generated(dir: &TestDir, problem: &str, flags: &str) -> Vec<String> {
    dir.run(&format!("gen {problem} --seed 1 --out made {flags}")).exits(0);
    let paths = dir.shell("ls made/*.in").exits(0).stdout;
    let cases = paths.lines().map(|path| dir.read(path)).collect();
    fs::remove_dir_all(dir.path("made")).unwrap();
    cases
}

fn assert_validators_agree(problem: &str, small: &str, pieces: &[&str], mut files: Vec<String>) {
    needs!("g++");
    let (dir, mut rng) = (TestDir::new(), Rng::new());
    compile(&dir, problem, "input_validators/validator/validator.cpp");
    let mut seeds = generated(&dir, problem, &format!("--count 100 --max-size {small}"));
    seeds.extend(generated(&dir, problem, &format!("--count 40 --max-size {small} --disputed")));
    seeds.extend(generated(&dir, problem, "--count 20"));
    for seed in seeds {
        files.extend((0..6).map(|_| rng.damage(&seed, pieces)));
        files.push(seed);
    }
    files.push(String::new());
    for (number, file) in files.iter().enumerate() {
        dir.write(&format!("package/data/{number}.in"), file);
    }

    let sorted = dir.run(&format!("validate {problem} package/data --strict")).exits(1).stdout;
    for line in sorted.lines() {
        let path = line.split_whitespace().nth(1).unwrap().trim_end_matches(':');
        let run = Run::of(dir.tool("./exported").stdin(File::open(dir.path(path)).unwrap()));
        let expected = if line.starts_with("fair") { 42 } else { 43 };
        assert_eq!(run.status, Some(expected), "{line}\n{:?}\n{}", dir.read(path), run.stderr);
    }
    for kind in ["fair", "disputed", "invalid"] {
        assert!(sorted.lines().filter(|line| line.starts_with(kind)).count() >= 40, "{kind}");
    }
}

#[test]
fn the_board_validator_accepts_exactly_the_fair_canonical_boards() {
    let pieces =
        [".", ".", "X", "X", "x", "*", " ", "\n", "\r", "\0", "0", "1", "2", "+", "W", "n"];
    let open = |rows: usize, columns: usize| {
        format!("{rows}\n{columns}\n1\n1\nN\n{}", (".".repeat(columns) + "\n").repeat(rows))
    };
    assert_validators_agree("bluff", "5x5", &pieces, vec![open(101, 1), open(1, 101), open(0, 1)]);
}

#[test]
fn the_level_validator_accepts_exactly_the_fair_canonical_levels() {
    let pieces = ["U", "D", "L", "R", "u", " ", "\n", "\r", "\0", "0", "1", "2", "3", "+", "-"];
    let parked = |lanes: usize, width: usize, moves: &str| {
        format!("{lanes} {width}\n{}0 {moves}\n", "0 1 0\n".repeat(lanes))
    };
    let mut edges = vec![parked(11, 3, "U"), parked(1, 2, "U"), parked(1, 21, "U")];
    edges.extend(["", "RLR", "RLRL", "UD", "UUU"].map(|moves| parked(1, 3, moves)));
    // Hops with and against the traffic of either lane, at every phase of its cars.
    for (offset, speed) in (0..4).flat_map(|offset| (0..3).map(move |speed| (offset, speed))) {
        for moves in ["ULUU", "URUU", "UULU", "UURU"] {
            edges.push(format!("2 5\n{offset} 4 {speed}\n{offset} 4 {speed}\n2 {moves}\n"));
        }
    }
    assert_validators_agree("froggie", "3x5", &pieces, edges);
}

/// Whether `game` is accepted, once the three judges have agreed on that.
#[track_caller]
fn agreed_verdict(dir: &TestDir, problem: &str, board: &str, game: &str) -> bool {
    dir.write("board.in", board).write("game", game);
    let play = |command: &str| {
        let run = dir.shell(&format!("{command} board.in board.ans ./ <game >replies"));
        assert!(!dir.read("judgemessage.txt").trim().is_empty());
        fs::remove_file(dir.path("judgemessage.txt")).unwrap();
        (run.status, dir.read("replies"))
    };
    let (exported, built_in) = (play("./exported"), play(&format!("callbluff interact {problem}")));
    let flags = "--case board.in --json --time-limit 60";
    let case = dir.run(&format!("judge {problem} {flags} -- cat {}", dir.path("game").display()));
    let case = case.first_case();
    let is_accepted = case["verdict"] == "AC";
    assert!(exported == built_in, "{board}{game:.500?}\n{exported:.500?}\n{built_in:.500?}");
    assert_eq!(built_in.0, Some(if is_accepted { 42 } else { 43 }), "{board}{game:.500?}\n{case}");
    is_accepted
}

fn assert_interactors_agree(problem: &str, announcement: &str) {
    needs!("g++");
    let (dir, mut rng) = (TestDir::new(), Rng::new());
    compile(&dir, problem, "output_validators/interactor/interactor.cpp");
    let pieces = [
        ".", "X", "x", "f", "F", " ", "\t", "\r", "\x0b", "\x0c", "\0", "\n", "A\n", "F\n", "..\n",
    ];
    let mut boards = generated(&dir, problem, "--count 28 --max-size 4x4");
    boards.extend(generated(&dir, problem, "--count 2"));
    let mut verdicts = Vec::new();
    for board in &boards {
        let map = board.splitn(6, '\n').last().unwrap();
        let ending = format!("{announcement}{map}");
        let walk: String = (0..40).map(|_| *rng.pick(&["F\n", "F\n", "L\n", "R\n"])).collect();
        let good = walk.clone() + &ending;
        let line_end = *rng.pick(&["\n", "\r\n", " \t\x0c\n", "\n \n"]);
        assert!(agreed_verdict(&dir, problem, board, good.replace('\n', line_end).trim_end()));
        let late = [0; 2].map(|_| walk.clone() + &rng.damage(&ending, &pieces));
        for game in late.into_iter().chain([rng.damage(&good, &pieces)]) {
            verdicts.push(agreed_verdict(&dir, problem, board, &game));
        }
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));

    let sample = |game: &str| agreed_verdict(&dir, problem, SAMPLE_BOARD, game);
    assert_eq!(sample("..\nX.\n"), announcement.is_empty());
    assert_eq!(sample("A\n..\nX.\n"), !announcement.is_empty());
    for wrong in ["", "..\n", "..\nX.\nX.\n", "..\nX.\nF\n", "..\nF\nX.\n", "..\x0b\nX.\n"] {
        assert!(!sample(&format!("{announcement}{wrong}")), "{wrong:?}");
    }
    let right = format!("{announcement}..\nX.\n");
    let padded = |length: usize| right.clone() + &" ".repeat(length - right.len());
    assert!(sample(&padded(8 << 20)) && !sample(&padded((8 << 20) + 1)));
    crate::interact::assert_copes_with_pipes(&dir, "./exported", announcement);
}

#[test]
fn the_interactors_of_bluff_agree_on_every_reply_and_verdict() {
    assert_interactors_agree("bluff", "");
}

#[test]
fn the_interactors_of_bluff_dmoj_agree_on_every_reply_and_verdict() {
    assert_interactors_agree("bluff-dmoj", "A\n");
}
