//! The environment, stack and heap that a program gets under given limits.

use std::ffi::OsString;
use std::sync::Arc;

use super::language::Language;
use super::options::Options;
use super::template::Values;
use crate::model::{Limits, MIB};
use crate::sys::LaunchSpec;
use crate::sys::sandbox::Sandbox;

/// The stack may outgrow the memory limit, so that endless recursion is MLE and not a crash.
const STACK_SLACK_MIB: u64 = 8;
/// Room in a managed heap for the runtime's own objects and its young generation.
const HEAP_SLACK_MIB: u64 = 16;
const OLD_GENERATION_SLACK_MIB: u64 = 8;
/// With the JVM's own memory, this must fit in Java's allowance.
const MAX_YOUNG_GENERATION_MIB: u64 = 48;
/// Java accepts no larger stack.
const MAX_MANAGED_STACK_MIB: u64 = 1024;

/// `values`, with the placeholders that come from the memory limit.
pub fn with_memory(mut values: Values, limits: Limits) -> Values {
    let stack_mib = limits.memory_mib.min(MAX_MANAGED_STACK_MIB);
    values.set("stack_mib", stack_mib.to_string());
    values.set("stack_kib", (stack_mib * 1024).to_string());
    values.set("heap_mib", (limits.memory_mib + HEAP_SLACK_MIB).to_string());
    // One array may fill the limit, and must fit in the old generation.
    let old_mib = limits.memory_mib + OLD_GENERATION_SLACK_MIB;
    let ratio = old_mib.div_ceil(MAX_YOUNG_GENERATION_MIB).max(2);
    values.set("jvm_heap_mib", (old_mib + old_mib.div_ceil(ratio)).to_string());
    values.set("jvm_new_ratio", ratio.to_string());
    values
}

/// Contest templates test this before they open a local file in place of stdin.
pub fn online_judge() -> (OsString, Option<OsString>) {
    ("ONLINE_JUDGE".into(), Some("1".into()))
}

/// What every program gets, with the environment that `languages` ask for.
pub fn spec(
    command: Vec<OsString>,
    languages: &[Arc<Language>],
    options: &Options,
    limits: Limits,
) -> LaunchSpec {
    let mut values = with_memory(Values::default(), limits);
    let mut environment = vec![online_judge()];
    for (name, template) in languages.iter().flat_map(|language| &language.environment) {
        if environment[1..].iter().any(|(earlier, _)| earlier == name.as_str()) {
            continue;
        }
        values.set_all("inherited", std::env::var_os(name).filter(|_| !options.sandbox));
        let value = Some(values.fill_text(template)).filter(|value| !value.is_empty());
        environment.push((name.into(), value));
    }
    let mut stack_mib = limits.memory_mib + STACK_SLACK_MIB;
    stack_mib += languages.iter().map(|language| language.allowance_mib).max().unwrap_or(0);
    if options.sanitize {
        // Contest programs leak on purpose. A stack after an abort shows who called the library.
        let settings = "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0";
        environment.push(("ASAN_OPTIONS".into(), Some(settings.into())));
        environment.push(("UBSAN_OPTIONS".into(), Some("print_stacktrace=1".into())));
        // Instrumented frames are several times larger.
        stack_mib = stack_mib.max(512);
    }
    LaunchSpec {
        command,
        environment,
        stack_bytes: Some(stack_mib * MIB),
        sandbox: options.sandbox.then(Sandbox::default),
        ..LaunchSpec::default()
    }
}
