mod aims;
mod planted_bugs;
mod properties;

use super::{Generated, Generator};
use crate::spec::tests::spec;
use crate::spec::{Extent, Spec};

/// The specs in the manual's cookbook.
fn cookbook() -> Vec<String> {
    let manual = include_str!("../../../docs/input-spec.md");
    let section = manual.split("\n## ").find(|section| section.starts_with("Cookbook")).unwrap();
    let specs = section.lines().filter_map(|row| row.split('`').nth(1));
    specs.map(|text| text.replace("\\|", "|")).collect()
}

/// The cookbook, and specs that use every part of the language.
fn varied_specs() -> impl Iterator<Item = (String, Spec)> {
    let others = include_str!("specs.txt").lines().map(str::to_owned);
    cookbook().into_iter().chain(others).map(|text| (text.clone(), spec(&text)))
}

fn up_to_size(size: u64) -> Extent {
    Extent { size, ..Extent::UNLIMITED }
}

fn text(generated: &Generated) -> &str {
    str::from_utf8(&generated.input).unwrap()
}

#[track_caller]
fn generate(generator: &Generator, index: u64, caps: Extent) -> Generated {
    generator.case(1, index, caps).unwrap_or_else(|unmet| panic!("case {index}: {unmet}"))
}
