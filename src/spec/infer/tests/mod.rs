mod drafts;
mod generators;
mod lone_cases;
mod properties;

use super::*;
