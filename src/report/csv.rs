//! A gradebook: a row for each program, for a spreadsheet.

use anyhow::Result;
use csv::{QuoteStyle, Terminator, WriterBuilder};

use crate::judge::ProgramResults;
use crate::model::text::{clipped, one_line};

const COLUMNS: [&str; 9] = [
    "program",
    "verdict",
    "score",
    "passed",
    "cases",
    "cpu_s",
    "memory_mib",
    "first_failure",
    "reason",
];
const CELL_CHARACTERS: usize = 500;

pub fn document(programs: &[ProgramResults]) -> Result<Vec<u8>> {
    let has_expectations = programs.iter().any(|program| program.expectation.is_some());
    let groups = programs
        .iter()
        .map(|program| &program.groups[..])
        .max_by_key(|groups| groups.len())
        .unwrap_or_default();
    let has_score = |name: &&str| {
        programs.iter().flat_map(|it| &it.groups).any(|it| it.name == *name && it.score.is_some())
    };
    let groups: Vec<&str> =
        groups.iter().map(|group| group.name.as_str()).filter(has_score).collect();

    // A spreadsheet that splits at semicolons must not find a formula inside a cell.
    let mut writer = WriterBuilder::new()
        .quote_style(QuoteStyle::NonNumeric)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::new());
    let mut titles = COLUMNS.map(str::to_owned).to_vec();
    titles.extend(
        ["expected", "as_expected"]
            .iter()
            .filter(|_| has_expectations)
            .map(|&title| title.to_owned()),
    );
    titles.extend(groups.iter().map(|name| text(&format!("group {name}"))));
    writer.write_record(titles)?;
    for program in programs {
        let mut cells = row(program).to_vec();
        if has_expectations {
            let expectation = program.expectation.as_ref();
            cells.push(
                expectation.map(|expectation| text(&expectation.expected)).unwrap_or_default(),
            );
            cells.push(
                expectation
                    .map(|expectation| expectation.shortfall.is_none().to_string())
                    .unwrap_or_default(),
            );
        }
        let score = |name: &&str| {
            number(
                program
                    .groups
                    .iter()
                    .find(|group| group.name == *name)
                    .and_then(|group| group.score),
            )
        };
        writer.write_record(cells.into_iter().chain(groups.iter().map(score)))?;
    }
    let table = writer.into_inner()?;
    // Without a byte-order mark, Excel reads the file in the machine's own code page.
    Ok([if table.is_ascii() { &b""[..] } else { "\u{feff}".as_bytes() }, &table].concat())
}

fn row(program: &ProgramResults) -> [String; COLUMNS.len()] {
    let failure = program.failures().next();
    let verdict = match program.verdict() {
        Some(verdict) => verdict.code(),
        None if program.not_run.is_some() => "not run",
        None => "interrupted",
    };
    let reasons = [
        program.not_run.as_deref(),
        program.expectation.as_ref().and_then(|expectation| expectation.shortfall.as_deref()),
        program.compile_error.as_deref().and_then(|output| {
            output.lines().find(|line| line.to_lowercase().contains("error")).or(Some(output))
        }),
        failure.and_then(|failure| failure.outcome.message.lines().next()),
    ];
    let measured = |figure: String| if program.cases.is_empty() { String::new() } else { figure };
    [
        text(&program.name),
        verdict.to_owned(),
        number(program.score),
        (program.cases.len() - program.failures().count()).to_string(),
        program.cases.len().to_string(),
        measured(format!("{:.3}", program.max_cpu().as_secs_f64())),
        measured(format!("{:.1}", program.peak_memory_kib() as f64 / 1024.0)),
        failure.map(|failure| text(&failure.case.name)).unwrap_or_default(),
        reasons.into_iter().flatten().next().map(text).unwrap_or_default(),
    ]
}

fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// An apostrophe keeps a spreadsheet from taking the cell for a formula.
fn text(cell: &str) -> String {
    let cell = clipped(&one_line(cell.as_bytes()), CELL_CHARACTERS);
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}") } else { cell }
}
