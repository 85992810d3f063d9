//! The nine rulings.

use std::fmt;

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    IdleLimit,
    MemoryLimit,
    OutputLimit,
    RunTimeError,
    CompileError,
    JudgeError,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::IdleLimit => "ILE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RunTimeError => "RTE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
        }
    }

    /// The verdict that programs in a folder of this name must get.
    pub fn of_folder(folder: &str) -> Option<Self> {
        Some(match folder {
            "accepted" => Self::Accepted,
            "wrong_answer" => Self::WrongAnswer,
            "time_limit_exceeded" => Self::TimeLimit,
            "idleness_limit_exceeded" => Self::IdleLimit,
            "memory_limit_exceeded" => Self::MemoryLimit,
            "output_limit_exceeded" => Self::OutputLimit,
            "run_time_error" => Self::RunTimeError,
            "compile_error" => Self::CompileError,
            _ => return None,
        })
    }

    pub fn is_accepted(self) -> bool {
        self == Self::Accepted
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.code())
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}
