//! What `callbluff export` adds to the rules.

use crate::builtin::ExportAssets;

pub const ASSETS: ExportAssets = ExportAssets {
    title: "Froggie",
    uuid: "4d087061-f59d-4f81-a3c9-561d825384a7",
    source: "ICPC North America Qualifier 2018",
    memory_mib: 2048,
    statement: include_str!("export/statement.tex"),
    input_validator: include_str!("export/validator.cpp"),
    interactive: None,
    replacements: &[],
    also_wrong: &[],
};
