//! The verdicts and scores of groups, for a terminal.

use super::console::{QUIET, styled, verdict};
use super::table;
use crate::judge::{GroupResult, ProgramResults};
use crate::model::text::one_line;

/// Such as `30` or `33.333333/100`. Empty if there is no score.
pub fn out_of(score: Option<f64>, full_score: Option<f64>) -> String {
    match (score, full_score) {
        (Some(score), Some(full)) => format!("{}/{}", number(score), number(full)),
        (score, _) => score.map(number).unwrap_or_default(),
    }
}

/// A line for each group of one program.
pub fn groups(results: &ProgramResults) -> String {
    let row = |group: &GroupResult| {
        let name = one_line(group.name.as_bytes());
        vec![standing(group), name, out_of(group.score, group.full_score)]
    };
    table::render(&results.groups.iter().map(row).collect::<Vec<_>>(), &[2])
}

/// A table of programs by the groups that hold no others. Empty if the problem has no scores.
pub fn by_group(programs: &[ProgramResults]) -> String {
    let Some(groups) = programs.iter().map(|it| &it.groups).max_by_key(|groups| groups.len())
    else {
        return String::new();
    };
    let holds_others =
        |name: &str| groups.iter().any(|it| it.name.starts_with(&format!("{name}/")));
    let names: Vec<&str> =
        groups.iter().map(|it| &*it.name).filter(|it| !holds_others(it)).collect();
    if names.is_empty() {
        return String::new();
    }
    let titles = ["program"].iter().chain(&names);
    let title =
        |name: &&str| styled(QUIET, &one_line(name.trim_start_matches("secret/").as_bytes()));
    let mut rows = vec![titles.map(title).collect()];
    for program in programs.iter().filter(|program| !program.groups.is_empty()) {
        let cell = |name: &&str| match program.groups.iter().find(|group| group.name == *name) {
            Some(group) if group.is_skipped => standing(group),
            Some(group) => format!("{} {}", standing(group), out_of(group.score, None)),
            None => String::new(),
        };
        rows.push([program.name.clone()].into_iter().chain(names.iter().map(cell)).collect());
    }
    table::render(&rows, &[]) + "\n"
}

fn standing(group: &GroupResult) -> String {
    if group.is_skipped { styled(QUIET, "skipped") } else { verdict(group.verdict) }
}

fn number(score: f64) -> String {
    format!("{score:.6}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
