//! The reference solutions, as `callbluff solve` runs them.

#[path = "../../../solutions/froggie/accepted/closed_form.rs"]
mod closed_form;
#[path = "../../../solutions/froggie/accepted/simulation.rs"]
mod simulation;

use crate::builtin::Solver;

pub const ALL: &[Solver] = &[
    Solver { name: "simulation", about: "drives every car cell by cell", run: simulation::main },
    Solver {
        name: "closed-form",
        about: "decides each move with one remainder",
        run: closed_form::main,
    },
];

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::builtin::Instance;
    use crate::builtin::froggie::Level;
    use crate::builtin::tests::{cases, seeded};
    use crate::generators::{Extent, Generated};
    use crate::model::Size;

    #[test]
    fn both_froggie_solvers_agree_with_the_rules() {
        let suite = Level::suite().into_iter().map(|(_, level)| level);
        let random = [false, true].map(|it| cases(None, Extent::UpTo(Level::LARGEST), 1000, it));
        for level in Level::every(Size::new(1, 4)).chain(suite).chain(random.into_iter().flatten())
        {
            let (input, answer) = (level.to_string(), level.answer());
            assert_eq!(simulation::solve(&input), Some(answer.trim()), "{input}");
            assert_eq!(closed_form::solve(&input), Some(answer.trim()), "{input}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_input_panics_a_froggie_solver(input in "[0-2] ([0-9]{1,2} ){2,9}[UDLRx]{0,9}|\\PC*") {
            simulation::solve(&input);
            closed_form::solve(&input);
        }
    }
}
