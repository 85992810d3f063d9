//! Sources, executables and commands, and the build cache.

mod folders;
mod precompiled;

use crate::support::{Run, SAMPLE_LEVEL, TestDir};

const PRINTS_ANSWER: &str =
    "#include <stdio.h>\n#include \"inner/a.h\"\nint main() { puts(ANSWER); }\n";

fn dir() -> TestDir {
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL).write("a.c", PRINTS_ANSWER);
    dir.write("inner/a.h", "#include \"b.h\"\n").write("inner/b.h", "#define ANSWER \"safe\"\n");
    dir
}

/// With a cache of the dir's own, and a `gcc` that adds a line to `compiled` each time it runs.
fn counting(dir: &TestDir, script: &str) -> Run {
    let compiler = format!(
        "#!/bin/sh\necho >> {:?}\nPATH=${{PATH#*:}} exec gcc \"$@\"\n",
        dir.path("compiled")
    );
    if !dir.path("bin/gcc").exists() {
        dir.write_executable("bin/gcc", &compiler);
    }
    dir.shell(&format!("export PATH=$PWD/bin:$PATH XDG_CACHE_HOME=$PWD/cache; {script}"))
}

#[test]
fn a_build_is_reused_until_its_source_headers_flags_or_compiler_change() {
    needs!("gcc");
    let dir = dir();
    let judge = |flags: &str, status, builds| {
        counting(&dir, &format!("callbluff judge froggie a.c --case a.in {flags}")).exits(status);
        assert_eq!(dir.read("compiled").len(), builds);
    };
    judge("", 0, 1);
    judge("--time-limit 3", 0, 1);
    dir.write("inner/b.h", "#ifndef ANSWER\n#define ANSWER \"squish\"\n#endif\n");
    judge("", 1, 2);
    judge(r#"--compile-flags '-DANSWER=\"safe\"'"#, 0, 3);
    dir.write("a.c", format!("#define ANSWER \"safe\"\n{PRINTS_ANSWER}"));
    judge("", 0, 4);
    dir.shell("echo '# newer' >> bin/gcc").exits(0);
    judge("", 0, 5);
}

#[test]
fn a_header_found_through_a_flag_is_part_of_the_key() {
    needs!("gcc");
    let dir = dir();
    dir.write("b.c", "#include <stdio.h>\n#include <b.h>\nint main() { puts(ANSWER); }\n");
    dir.run("judge froggie b.c --case a.in --compile-flags -Iinner").exits(0);
    dir.write("inner/b.h", "#define ANSWER \"squish\"\n");
    dir.run("judge froggie b.c --case a.in --compile-flags -Iinner").exits(1);
}

#[test]
fn a_header_that_only_the_compiler_can_find_is_part_of_the_key() {
    needs!("gcc");
    let dir = dir();
    let main = "#include <stdio.h>\nint main() { puts(ANSWER); }\n";
    let pasted = "#define S(x) #x\n#define H(x) S(x##fg.h)\n#include H(c)\n";
    dir.write("forced.c", main).write("pasted.c", format!("{pasted}{main}"));
    for (answer, status) in [("safe", 0), ("squish", 1)] {
        dir.write("cfg.h", format!("#define ANSWER {answer:?}\n"));
        dir.run("judge froggie forced.c --case a.in --compile-flags=--include=cfg.h").exits(status);
        dir.run("judge froggie pasted.c --case a.in").exits(status);
    }
}

#[test]
fn a_header_that_appears_later_causes_a_new_build() {
    needs!("gcc");
    let dir = dir();
    let source = "#include <stdio.h>\n#if __has_include(\"late.h\")\n#include \"late.h\"\n#else\n\
                  #include \"b.h\"\n#endif\nint main() { puts(ANSWER); }\n";
    let judge = "judge froggie b.c --case a.in --compile-flags -Iinner";
    dir.write("b.c", source).run(judge).exits(0);
    dir.write("b.h", "#define ANSWER \"squish\"\n").run(judge).exits(1);
    dir.write("late.h", "#define ANSWER \"safe\"\n").run(judge).exits(0);
}

#[test]
fn headers_count_for_a_users_own_compile_command() {
    needs!("gcc");
    let dir = dir();
    let row = "language.c.compile = ['{tool} -o {program} {source}']";
    dir.write("config/callbluff/languages.toml", row);
    dir.run("judge froggie a.c --case a.in").exits(0);
    dir.write("inner/b.h", "#define ANSWER \"squish\"\n");
    dir.run("judge froggie a.c --case a.in").exits(1);
}

#[test]
fn a_compiler_that_refuses_the_flags_for_its_dependencies_is_used_without_them() {
    needs!("gcc");
    let dir = dir();
    let compiler = "#!/bin/sh\ncase $* in *-MD*) echo 'unknown option -MD'; exit 1; esac\n\
                    PATH=${PATH#*:} exec gcc \"$@\"\n";
    dir.write_executable("bin/gcc", compiler);
    counting(&dir, "callbluff judge froggie a.c --case a.in").exits(0);
}

#[test]
fn a_mistake_in_the_source_is_compiled_once() {
    needs!("gcc");
    let dir = dir();
    dir.write("bad.c", "int main() { return nowhere; }\n");
    counting(&dir, "callbluff judge froggie bad.c").exits(1).prints("nowhere");
    assert_eq!(dir.read("compiled").len(), 1);
}

#[test]
fn the_warnings_that_we_ask_for_never_become_errors() {
    needs!("gcc");
    let dir = dir();
    let source = "#include <stdio.h>\nint f(void) { puts(\"safe\"); }\nint main() { f(); }\n";
    dir.write("b.c", source).run("judge froggie b.c --case a.in --compile-flags -Werror").exits(0);
}

#[test]
fn callbluffs_share_a_small_cache_safely_and_keep_it_small() {
    needs!("gcc");
    let dir = dir();
    let judge = "callbluff judge froggie a.c --case a.in --compile-flags -DN=$((n / 2))";
    let all =
        format!("for n in $(seq 8); do ({judge} || touch failed) & done; wait; n=99; {judge}");
    counting(&dir, &format!("export CALLBLUFF_CACHE_MIB=0; {all}")).exits(0);
    assert!(!dir.path("failed").exists());
    assert_eq!(dir.path("cache/callbluff/builds").read_dir().unwrap().count(), 1);
}

#[test]
fn an_unwritable_cache_costs_only_a_warning() {
    needs!("gcc");
    let run = dir().shell("XDG_CACHE_HOME=$PWD/a.in callbluff judge froggie a.c --case a.in");
    run.exits(0).complains("cache cannot be written");
}

#[test]
fn a_compiler_that_finds_the_disk_full_gives_no_verdict() {
    let dir = dir();
    dir.write_executable(
        "bin/gcc",
        "#!/bin/sh\necho 'ld: final link failed: No space left on device'\nexit 1\n",
    );
    counting(&dir, "callbluff judge froggie a.c").exits(3).complains("No space left");
}

#[test]
fn a_compile_error_shows_the_compilers_words() {
    needs!("gcc", "python3");
    let dir = dir();
    dir.write("bad.c", "int main() { return nowhere; }\n").write("bad.py", "print(\n");
    dir.run("judge froggie bad.c").exits(1).prints("CE").prints("nowhere");
    dir.run("judge froggie bad.py --json").exits(1).rules("CE", "SyntaxError");
    assert_eq!(dir.run("fuzz froggie bad.c --json").exits(1).json()["verdict"], "CE");
}

#[test]
fn strict_flags_apply_to_the_program_and_not_to_what_we_link_in() {
    needs!("gcc");
    let flags = "--compile-flags '-std=c89 -pedantic -Wall -Werror'";
    let dir = dir();
    dir.write("b.c", "#include <stdio.h>\nint main(void) { puts(\"safe\"); return 0; }\n");
    dir.run(&format!("judge froggie b.c --case a.in {flags}")).exits(0);
}

#[test]
fn flags_that_a_compiler_refuses_are_not_the_programs_fault() {
    needs!("gcc", "javac");
    let dir = dir();
    dir.write("b.c", "#include <stdio.h>\nint main() { int idle; puts(SAID); }\n");
    dir.write(
        "B.java",
        "class B { public static void main(String[] a) { System.out.println(\"safe\"); } }",
    );
    let judge = |programs: &str, flags: &str| {
        dir.run(&format!("judge froggie {programs} --case a.in --compile-flags '{flags}'"))
    };
    let define = r#"-DSAID=\"safe\""#;
    judge("b.c B.java", &format!("c: {define}")).exits(0);
    judge("b.c B.java", define).exits(2).complains("the Java compiler refuses --compile-flags");
    judge("b.c", &format!("{define} -Wall -Werror")).exits(1).prints("CE");
    judge("b.c", "cp: -O0").exits(2).complains("cpp");
}

#[test]
fn what_cannot_be_run_is_a_usage_error_that_says_what_to_do() {
    let dir = dir();
    dir.write("script", "#!/bin/sh\necho safe\n").write_executable("notes.txt", "touch ran");
    dir.write_executable("crlf", "#!/bin/sh\r\necho safe\r\n");
    dir.run("judge froggie gone.cpp").exits(2).complains("gone.cpp");
    dir.run("judge froggie script").exits(2).complains("chmod +x script");
    dir.run("judge froggie -- ./script").exits(2).complains("chmod +x ./script");
    dir.run("judge froggie -- crlf").exits(2).complains("write ./crlf");
    dir.run("judge froggie crlf").exits(2).complains("carriage return");
    dir.run("judge froggie notes.txt").exits(2).complains("--language");
    dir.run("judge froggie sh").exits(2).complains("after --");
    dir.run("judge frogie a.c").exits(2).complains("did you mean froggie?");
    let run = Run::of(dir.command("judge froggie a.c").env("PATH", "/nowhere"));
    run.exits(2).complains("apt install gcc");
}

#[test]
fn a_command_runs_in_the_users_folder_and_a_file_does_not() {
    let dir = dir();
    dir.write("answer", "safe").write_executable("reads", "#!/bin/sh\ncat answer\n");
    dir.run("judge froggie --case a.in -- ./reads").exits(0);
    dir.run("judge froggie --case a.in reads").exits(1).prints("No such file");
}

#[test]
fn batch_input_is_a_file_that_can_be_read_twice() {
    let run = dir()
        .run("judge froggie --case a.in -- sh -c 'cat >&2; grep -q U /dev/stdin && echo safe'");
    run.exits(0);
}

#[test]
fn a_runtime_gets_its_allowance_and_stack_however_it_is_started() {
    needs!("python3", "javac");
    let dir = TestDir::new();
    dir.write("deep.in", dir.run("gen bluff --family open --size 100x100 --seed 1").stdout);
    dir.bring("solutions/bluff/accepted/DepthFirst.java")
        .bring("solutions/bluff/accepted/depth_first.py");
    dir.shell("javac DepthFirst.java; cp DepthFirst.java renamed.java").exits(0);
    let heavy =
        format!("#!/usr/bin/env python3\nkept = b'x' * (10 << 20)\n{}", dir.read("depth_first.py"));
    dir.write_executable("shebang", &heavy);
    dir.write_executable(
        "wrapper",
        &format!("#!/bin/sh\njava -cp {:?} DepthFirst\n", dir.path("")),
    );
    dir.write_executable("hidden", "#!/bin/sh\nname=ja\n${name}va DepthFirst\n");
    for program in [
        "shebang",
        "-- python3 shebang",
        "renamed.java",
        "wrapper",
        "-- java DepthFirst",
        "-- ./hidden",
    ] {
        dir.run(&format!("judge bluff --case deep.in --time-limit 10 {program}")).exits(0);
    }
}

#[test]
fn sanitizers_show_their_report_and_lift_the_memory_limit() {
    needs!("gcc");
    let dir = dir();
    let source = "#include <stdio.h>\n#include <stdlib.h>\n\
                  int main() { volatile char *p = malloc(8); p[AT] = 1; puts(\"safe\"); }\n";
    dir.write("b.c", source);
    let judge = |at| {
        dir.run(&format!(
            "judge froggie b.c --case a.in --sanitize --memory-limit 2 --compile-flags -DAT={at}"
        ))
    };
    judge(7).exits(0);
    judge(8).exits(1).prints("RTE").prints("b.c:3");
}

#[test]
fn a_file_that_cannot_be_run_does_not_cost_the_others_their_results() {
    let dir = dir();
    dir.write_executable("good", "#!/bin/sh\necho safe\n").write("README.txt", "Hello");
    dir.write_executable("lost", "#!/no/such/shell\n");
    let run = dir.run("judge froggie README.txt lost good --case a.in --json").exits(2);
    run.rules("AC", "").complains("README.txt").complains("/no/such/shell");
}

#[test]
fn a_local_library_is_part_of_the_key() {
    needs!("gcc");
    let dir = dir();
    dir.write("b.c", "#include <stdio.h>\nextern char answer[];\nint main() { puts(answer); }\n");
    for (answer, status) in [("safe", 0), ("squish", 1)] {
        dir.write("w.c", format!("char answer[] = {answer:?};"));
        dir.shell("gcc -c w.c && ar r libw.a w.o").exits(0);
        dir.run("judge froggie b.c --case a.in --compile-flags '-L. -lw'").exits(status);
    }
}

#[test]
fn code_for_local_debugging_is_left_out_as_on_a_contest_judge() {
    needs!("gcc");
    let source = "#include <stdio.h>\nint main() {\n#ifndef ONLINE_JUDGE\n\
                  freopen(\"out\", \"w\", stdout);\n#endif\nputs(\"safe\"); }\n";
    dir().write("b.c", source).run("judge froggie b.c --case a.in").exits(0);
}
