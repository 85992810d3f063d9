//! Java and Kotlin.

use super::heavy;
use crate::support::{SAMPLE_LEVEL, TestDir, skip};

fn dir_with(file: &str, source: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL).write(file, source);
    dir
}

#[test]
fn one_java_array_may_fill_the_memory_limit_and_no_more() {
    needs!("javac");
    let source = "class A { public static void main(String[] a) {
        int[] all = new int[Integer.parseInt(System.getenv(\"MIB\")) << 18];
        java.util.Arrays.fill(all, 1);
        System.out.println(\"safe\"); } }";
    let dir = dir_with("A.java", source);
    for (used, limit, verdict) in
        [(185, 256, "AC"), (255, 256, "AC"), (15, 16, "AC"), (290, 256, "MLE")]
    {
        let judge = "callbluff judge froggie A.java --case a.in --time-limit 10 --json";
        dir.shell(&format!("MIB={used} {judge} --memory-limit {limit}")).rules(verdict, "");
    }
}

#[test]
fn a_compact_java_source_may_have_any_name_and_a_public_record() {
    needs!("javac");
    let main = "void main() { IO.println(new Word(\"safe\").text()); }";
    let dir = dir_with("1A.java", &format!("record Word(String text) {{}}\n{main}"));
    let version = dir.shell("javac -version 2>&1 | grep -o '[0-9]*' | head -1").stdout;
    if version.trim().parse::<u32>().unwrap() < 25 {
        return skip("compact sources need Java 25");
    }
    dir.write("b.java", format!("public record Word(String text) {{}}\n{main}"));
    dir.run("judge froggie 1A.java b.java --case a.in --time-limit 10").exits(0);
}

#[test]
fn a_kotlin_folder_starts_at_its_main_and_gets_the_stack_and_property_of_java() {
    if !heavy("kotlinc") {
        return;
    }
    let dir =
        dir_with("mine/deep.kt", "package p\nfun f(n: Int): Int = if (n == 0) 0 else f(n - 1) + 1");
    let main = "package p\nfun main() {
        if (f(500000) > 0 && System.getProperty(\"ONLINE_JUDGE\") != null) println(\"safe\") }";
    dir.write("mine/start-1.kt", main);
    dir.run("judge froggie mine --case a.in --time-limit 10 --memory-limit 256").exits(0);
}
