//! What a spec and a case may not exceed. docs/input-spec.md states each of these.

pub const MAX_SPEC_BYTES: usize = 64 << 10;
/// Of blocks in the layout, and of brackets in a rule.
pub const MAX_NESTING: usize = 16;
/// In one rule or length. Expressions are evaluated by recursion.
pub const MAX_OPERATORS: usize = 100;
/// Declared names, together with the totals and elements that rules mention.
pub const MAX_NAMES: usize = 200;
/// After chains and comma lists are split into single comparisons.
pub const MAX_RULES: usize = 1000;
pub const MAX_SET_MEMBERS: usize = 4096;
pub const MAX_DECIMALS: u32 = 18;
pub const MAX_CASE_BYTES: usize = 256 << 20;
/// Values of one name in a case, or repetitions of one block.
pub const MAX_ROWS: usize = 50_000_000;
/// The same in a generated case, whatever its spec allows.
pub const MAX_GENERATED_ROWS: usize = 10_000_000;
