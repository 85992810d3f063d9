mod drafts;
mod fixed_sizes;
mod generators;
mod lone_cases;
mod output;
mod promises;
mod properties;

use super::*;
