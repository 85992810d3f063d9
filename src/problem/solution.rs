//! The known solutions, and what `verify` expects of them.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use crate::model::text::quoted;
use crate::model::{Outcome, Verdict};

/// A program that comes with a problem, and what is expected of it.
pub struct JurySolution {
    pub name: String,
    /// For an embedded one, a relative path to write it to.
    pub path: PathBuf,
    /// The source of one that is embedded in callbluff.
    pub embedded: Option<&'static [u8]>,
    pub expected: Expected,
}

pub enum Expected {
    /// That of its first failing case.
    Verdict(Verdict),
    /// Rules over the verdicts of all cases, as a package states them.
    Rules(Vec<Rule>),
}

/// An empty list of verdicts asks for nothing.
#[derive(Clone, Default)]
pub struct Rule {
    /// The pattern that the rule is limited to, and the names of the cases that match it.
    pub scope: Option<(String, BTreeSet<String>)>,
    /// Every case must get one of these.
    pub permitted: Vec<Verdict>,
    /// Some case must get one of these.
    pub required: Vec<Verdict>,
    /// Some case's judge message must hold this.
    pub message: Option<String>,
    /// The solution is not used to derive the time limit.
    pub is_untimed: bool,
}

impl Expected {
    pub fn needs_every_case(&self) -> bool {
        matches!(self, Self::Rules(_))
    }

    /// How a program with this `verdict` and these named outcomes falls short.
    pub fn shortfall(&self, verdict: Verdict, cases: &[(&str, &Outcome)]) -> Option<String> {
        match self {
            Self::Verdict(expected) if *expected == verdict => None,
            Self::Rules(rules) if verdict != Verdict::CompileError => {
                let error =
                    cases.iter().find(|(_, outcome)| outcome.verdict == Verdict::JudgeError);
                let error = error.map(|(name, _)| format!("the judge failed on {name}"));
                error.or_else(|| rules.iter().find_map(|rule| rule.shortfall(cases)))
            }
            _ => Some(format!("expected {self}, got {verdict}")),
        }
    }

    pub fn rules(&self) -> &[Rule] {
        match self {
            Self::Verdict(_) => &[],
            Self::Rules(rules) => rules,
        }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = match self {
            Self::Verdict(verdict) => return verdict.fmt(formatter),
            Self::Rules(rules) => rules,
        };
        let mut parts: Vec<String> = rules.iter().filter_map(Rule::summary).collect();
        parts.dedup();
        formatter.write_str(&if parts.is_empty() { "any".to_owned() } else { parts.join(", ") })
    }
}

impl Rule {
    pub fn covers(&self, case: &str) -> bool {
        self.scope.as_ref().is_none_or(|(_, cases)| cases.contains(case))
    }

    /// Whether the time limit must leave room for the solution on the cases covered.
    pub fn is_lower_bound(&self) -> bool {
        let forbids = !self.permitted.is_empty() && !self.permitted.contains(&Verdict::TimeLimit);
        forbids && !self.is_untimed
    }

    /// Whether the solution must miss the time limit by a margin.
    pub fn is_upper_bound(&self) -> bool {
        self.required == [Verdict::TimeLimit] && !self.is_untimed
    }

    fn shortfall(&self, cases: &[(&str, &Outcome)]) -> Option<String> {
        let mut cases = cases.iter().filter(|(name, _)| self.covers(name));
        let is_among = |verdicts: &[Verdict], outcome: &Outcome| {
            verdicts.is_empty() || verdicts.iter().any(|&listed| counts_as(outcome.verdict, listed))
        };
        let scope = self.scope_text();
        if let Some((name, got)) = cases.clone().find(|(_, got)| !is_among(&self.permitted, got)) {
            let permitted = either(&self.permitted);
            return Some(format!(
                "got {} on {name}, where it may only get {permitted}",
                got.verdict
            ));
        }
        if !self.required.is_empty() && !cases.clone().any(|(_, got)| is_among(&self.required, got))
        {
            return Some(format!("must get {}{scope}, and never did", either(&self.required)));
        }
        let message = self.message.as_ref()?;
        let is_found = cases.any(|(_, outcome)| outcome.judge_message.contains(message));
        (!is_found).then(|| format!("no judge message{scope} holds {}", quoted(message.as_bytes())))
    }

    fn summary(&self) -> Option<String> {
        let verdicts =
            [&self.required, &self.permitted].into_iter().find(|list| !list.is_empty())?;
        Some(either(verdicts) + &self.scope_text())
    }

    fn scope_text(&self) -> String {
        self.scope.as_ref().map(|(pattern, _)| format!(" on {pattern}")).unwrap_or_default()
    }
}

/// The package formats have fewer verdicts than we do.
fn counts_as(verdict: Verdict, listed: Verdict) -> bool {
    match (verdict, listed) {
        // An endless loop that prints reaches the output limit before the time limit.
        (Verdict::IdleLimit | Verdict::OutputLimit, Verdict::TimeLimit) => true,
        (Verdict::MemoryLimit | Verdict::OutputLimit, Verdict::RunTimeError) => true,
        _ => verdict == listed,
    }
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}
