//! Where the two versions of the Kattis problem package format differ.

use super::ExportAssets;
use crate::model::{Limits, MIB, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Legacy,
    V2025_09,
}

/// The folder of the 2025-09 format that takes any mix of failures.
pub(super) const REJECTED: &str = "rejected";

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Legacy => "legacy",
            Self::V2025_09 => "2025-09",
        }
    }

    pub(super) fn statement(self) -> &'static str {
        match self {
            Self::Legacy => "problem_statement/problem.en.tex",
            Self::V2025_09 => "statement/problem.en.tex",
        }
    }

    pub(super) fn interactor(self) -> &'static str {
        match self {
            Self::Legacy => "output_validators/interactor/interactor.cpp",
            Self::V2025_09 => "output_validator/interactor.cpp",
        }
    }

    /// The contents of `problem.yaml`. It names no licence, since the problems are not ours.
    pub(super) fn metadata(self, assets: &ExportAssets, limits: Limits) -> String {
        let ExportAssets { title, uuid, source, memory_mib, .. } = assets;
        let kind = match (self, assets.interactive.is_some()) {
            (Self::Legacy, true) => "validation: custom interactive",
            (Self::Legacy, false) => "validation: default",
            (Self::V2025_09, true) => "type: interactive",
            (Self::V2025_09, false) => "type: pass-fail",
        };
        let time = match self {
            Self::Legacy => String::new(),
            // By default an accepted submission may use only half, which the JVM cannot promise.
            Self::V2025_09 => format!(
                "  time_limit: {:.1}\n  time_multipliers:\n    ac_to_time_limit: 1.0\n",
                limits.cpu.as_secs_f64()
            ),
        };
        let (version, output_mib) = (self.name(), limits.output_bytes / MIB);
        format!(
            "problem_format_version: {version}\n{kind}\nname: {title}\nuuid: {uuid}\n\
             source: {source}\nlimits:\n{time}  memory: {memory_mib}\n  output: {output_mib}\n"
        )
    }

    /// The folder for a solution that we give `verdict`, or why it has none.
    pub(super) fn folder(
        self,
        verdict: Verdict,
        is_also_wrong: bool,
    ) -> Result<&'static str, &'static str> {
        match (verdict, self) {
            (Verdict::CompileError | Verdict::JudgeError, _) => Err("every submission must run"),
            (Verdict::MemoryLimit, _) => Err("it fits in the package's larger memory limit"),
            (Verdict::OutputLimit, _) => Err("the format has no verdict for too much output"),
            (Verdict::IdleLimit, Self::V2025_09) => {
                Err("this format lets a judge call a deadlock its own error")
            }
            (Verdict::Accepted, _) => Ok("accepted"),
            (Verdict::WrongAnswer, _) => Ok("wrong_answer"),
            (_, Self::V2025_09) if is_also_wrong => Ok(REJECTED),
            (Verdict::TimeLimit | Verdict::IdleLimit, _) => Ok("time_limit_exceeded"),
            (Verdict::RunTimeError, _) => Ok("run_time_error"),
        }
    }
}
