//! A checker that crashes is the judge's failure, and one that rejects is not, in every language.

use super::{heavy, light};
use crate::support::{Run, TestDir};

fn check_with(file: &str, source: &str) -> Run {
    let dir = TestDir::new();
    dir.write("t/1.in", "7\n").write("t/1.ans", "7\n").write(file, source);
    dir.run(&format!("judge custom --case t --checker {file} -- echo 7"))
}

macro_rules! checkers {
    ($($weight:ident $test:ident: $tool:literal $file:literal $crashes:literal $rejects:literal,)+) => {$(
        #[test]
        fn $test() {
            if $weight($tool) {
                let run = check_with($file, $crashes).exits(3);
                assert!(!(run.stdout + &run.stderr).contains("does not compile"));
                check_with($file, $rejects).exits(1).prints("wrong: line 3");
            }
        }
    )+};
}

checkers! {
    light python: "python3" "check.py" "int('x')" "raise SystemExit('wrong: line 3')",
    light ruby: "ruby" "check.rb" "Integer('x')" "abort 'wrong: line 3'",
    light ruby_by_its_first_line: "ruby" "check" "#!/usr/bin/env ruby\nraise"
        "#!/usr/bin/env ruby\nabort 'wrong: line 3'",
    light javascript: "node" "check.js" "throw 'x'" "console.error('wrong: line 3'); process.exit(1)",
    light php: "php" "check.php" "<?php f();" "<?php fwrite(STDERR, 'wrong: line 3'); exit(1);",
    light perl: "perl" "check.pl" "open(F, 'absent') or die $!" "warn 'odd'; $! = 1; die \"wrong: line 3\\n\"",
    light bash: "bash" "check.sh" "set -u; echo $x" "echo 'wrong: line 3' >&2; exit 1",
    light java: "javac" "Check.java"
        "class Check { public static void main(String[] a) { Integer.parseInt(\"x\"); } }"
        "class Check { public static void main(String[] a) {
            System.err.println(\"wrong: line 3\"); System.exit(1); } }",
    light rust: "rustc" "check.rs" "fn main() { panic!() }"
        "fn main() { eprintln!(\"wrong: line 3\"); std::process::exit(1) }",
    heavy go: "go" "check.go" "package main\nfunc main() { panic(1) }"
        "package main\nimport \"os\"\nfunc main() { println(\"wrong: line 3\"); os.Exit(2) }",
    heavy ocaml: "ocamlopt" "check.ml" "let () = failwith \"x\""
        "let () = prerr_string \"wrong: line 3\"; exit 2",
    heavy pascal: "fpc" "check.pas" "var f: text; begin assign(f, 'absent'); reset(f) end."
        "begin writeln(stderr, 'wrong: line 3'); halt(2) end.",
    light pypy: "pypy3" "check.pypy" "int('x')" "raise SystemExit('wrong: line 3')",
    heavy haskell: "ghc" "check.hs" "main = error \"x\"" "import System.Exit\nmain = die \"wrong: line 3\"",
    heavy scheme: "guile" "check.scm" "(car (read (open-input-string \"1\")))"
        "(display \"wrong: line 3\" (current-error-port)) (exit 1)",
    heavy csharp: "mcs" "check.cs" "class A { static void Main() { int.Parse(\"x\"); } }"
        "class A { static int Main() { System.Console.Error.Write(\"wrong: line 3\"); return 1; } }",
}
