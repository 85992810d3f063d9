//! What a built-in problem needs, beyond its rules, to be judged somewhere else.

pub struct ExportAssets {
    /// As in the statement's heading.
    pub title: &'static str,
    /// Fixed, so that a judge takes a new export for an update of the old one.
    pub uuid: &'static str,
    pub source: &'static str,
    /// Other judges count a runtime's own memory against the program.
    pub memory_mib: u64,
    pub statement: &'static str,
    pub input_validator: &'static str,
    pub game: Option<Game>,
    /// Replacements in the statement and the interactor, which variants of a problem share.
    pub amendments: &'static [(&'static str, &'static str)],
    /// The solutions that get their folder's verdict on some cases, and WA on others.
    pub also_wrong: &'static [&'static str],
}

/// The parts that only an interactive problem has.
pub struct Game {
    pub interactor: &'static str,
    /// What a program prints on the sample before its answer.
    pub sample_moves: &'static str,
}

const BLUFF_GAME: Game = Game {
    interactor: include_str!("bluff/export/interactor.cpp"),
    sample_moves: "F\nR\nF\nF\nR\nF\nR\nF\n",
};

impl ExportAssets {
    pub const BLUFF: Self = Self {
        title: "Return to Blind Man's Bluff",
        uuid: "b8bd91ec-8da2-4efe-8f6e-a2e42d387c43",
        source: "Canadian Computing Competition 2002, Stage 2",
        memory_mib: 1024,
        statement: include_str!("bluff/export/statement.tex"),
        input_validator: include_str!("bluff/export/validator.cpp"),
        game: Some(BLUFF_GAME),
        amendments: &[],
        also_wrong: &["endless_turn.cpp"],
    };

    pub const BLUFF_DMOJ: Self = Self {
        uuid: "c53abab9-cb06-415d-9864-f0fd7e2b82e6",
        game: Some(Game { sample_moves: "F\nR\nF\nF\nR\nF\nR\nF\nA\n", ..BLUFF_GAME }),
        amendments: &[
            ("ANNOUNCES_MAP = false", "ANNOUNCES_MAP = true"),
            ("print it and exit.", "print a line with just \\texttt{A}, then the board, and exit."),
        ],
        also_wrong: &[],
        ..Self::BLUFF
    };

    pub const FROGGIE: Self = Self {
        title: "Froggie",
        uuid: "4d087061-f59d-4f81-a3c9-561d825384a7",
        source: "ICPC North America Qualifier 2018",
        memory_mib: 2048,
        statement: include_str!("froggie/export/statement.tex"),
        input_validator: include_str!("froggie/export/validator.cpp"),
        game: None,
        amendments: &[],
        also_wrong: &[],
    };

    pub fn amended(&self, text: &str) -> String {
        self.amendments.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
    }
}
