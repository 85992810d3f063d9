//! The reference solutions, as `callbluff solve` runs them.

#[path = "../../../solutions/bluff/accepted/depth_first.rs"]
mod depth_first;
#[path = "../../../solutions/bluff/accepted/nearest.rs"]
mod nearest;
#[cfg(test)]
mod tests;

use crate::builtin::Solver;

const NEAREST: Solver =
    Solver { name: "nearest", about: "walks to the nearest unknown square", run: nearest::main };
const DEPTH_FIRST: Solver = Solver {
    name: "depth-first",
    about: "tries every neighbour, then steps back",
    run: depth_first::main,
};

pub const PEG: &[Solver] = &[NEAREST, DEPTH_FIRST];

pub const DMOJ: &[Solver] = &[
    Solver { run: || nearest::run("A\n"), ..NEAREST },
    Solver { run: || depth_first::run("A\n"), ..DEPTH_FIRST },
];
