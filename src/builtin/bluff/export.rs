//! What `callbluff export` adds to the rules.

use crate::builtin::{ExportAssets, InteractiveAssets};

const INTERACTOR: &str = include_str!("export/interactor.cpp");

pub const PEG: ExportAssets = ExportAssets {
    title: "Return to Blind Man's Bluff",
    uuid: "b8bd91ec-8da2-4efe-8f6e-a2e42d387c43",
    source: "Canadian Computing Competition 2002, Stage 2",
    memory_mib: 1024,
    statement: include_str!("export/statement.tex"),
    input_validator: include_str!("export/validator.cpp"),
    interactive: Some(InteractiveAssets {
        interactor: INTERACTOR,
        sample_moves: "F\nR\nF\nF\nR\nF\nR\nF\n",
    }),
    replacements: &[],
    also_wrong: &["endless_turn.cpp"],
};

pub const DMOJ: ExportAssets = ExportAssets {
    uuid: "c53abab9-cb06-415d-9864-f0fd7e2b82e6",
    interactive: Some(InteractiveAssets {
        interactor: INTERACTOR,
        sample_moves: "F\nR\nF\nF\nR\nF\nR\nF\nA\n",
    }),
    replacements: &[
        ("ANNOUNCES_MAP = false", "ANNOUNCES_MAP = true"),
        ("print it and exit.", "print a line with just \\texttt{A}, then the board, and exit."),
    ],
    also_wrong: &[],
    ..PEG
};
