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
/// Java accepts no larger stack.
const MAX_MANAGED_STACK_MIB: u64 = 1024;

/// `values`, with the placeholders that come from the memory limit.
pub fn with_memory(mut values: Values, limits: Limits) -> Values {
    let stack_mib = limits.memory_mib.min(MAX_MANAGED_STACK_MIB);
    values.set("stack_mib", stack_mib.to_string());
    values.set("stack_kib", (stack_mib * 1024).to_string());
    values.set("heap_mib", (limits.memory_mib + HEAP_SLACK_MIB).to_string());
    values
}

/// What every program gets, with the environment that `languages` ask for.
pub fn spec(
    command: Vec<OsString>,
    languages: &[Arc<Language>],
    options: &Options,
    limits: Limits,
) -> LaunchSpec {
    let mut values = with_memory(Values::default(), limits);
    let mut environment = Vec::new();
    for (name, template) in languages.iter().flat_map(|language| &language.environment) {
        values.set_all("inherited", std::env::var_os(name).filter(|_| !options.sandbox));
        let value = Some(values.fill_text(template)).filter(|value| !value.is_empty());
        environment.push((name.into(), value));
    }
    let mut stack_mib = limits.memory_mib + STACK_SLACK_MIB;
    stack_mib += languages.iter().map(|language| language.allowance_mib).max().unwrap_or(0);
    if options.sanitize {
        // Contest programs leak on purpose, and instrumented frames are several times larger.
        environment.push(("ASAN_OPTIONS".into(), Some("detect_leaks=0".into())));
        environment.push(("UBSAN_OPTIONS".into(), Some("print_stacktrace=1".into())));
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
