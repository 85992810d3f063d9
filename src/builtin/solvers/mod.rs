//! The reference solutions, as `callbluff solve` runs them.

#[path = "../../../solutions/froggie/accepted/closed_form.rs"]
mod closed_form;
#[path = "../../../solutions/bluff/accepted/depth_first.rs"]
mod depth_first;
#[path = "../../../solutions/bluff/accepted/nearest.rs"]
mod nearest;
#[path = "../../../solutions/froggie/accepted/simulation.rs"]
mod simulation;
#[cfg(test)]
mod tests;

pub struct Solver {
    pub name: &'static str,
    pub about: &'static str,
    /// Solves one case on stdin and stdout. It just returns if either is closed or garbled.
    pub run: fn(),
}

const NEAREST: Solver =
    Solver { name: "nearest", about: "walks to the nearest unknown square", run: nearest::main };
const DEPTH_FIRST: Solver = Solver {
    name: "depth-first",
    about: "tries every neighbour, then steps back",
    run: depth_first::main,
};

// The first of each list is the default.
pub const BLUFF: &[Solver] = &[NEAREST, DEPTH_FIRST];

pub const BLUFF_DMOJ: &[Solver] = &[
    Solver { run: || nearest::run("A\n"), ..NEAREST },
    Solver { run: || depth_first::run("A\n"), ..DEPTH_FIRST },
];

pub const FROGGIE: &[Solver] = &[
    Solver { name: "simulation", about: "drives every car cell by cell", run: simulation::main },
    Solver {
        name: "closed-form",
        about: "decides each move with one remainder",
        run: closed_form::main,
    },
];
