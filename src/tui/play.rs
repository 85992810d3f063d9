//! A person's game on the full screen.

use anyhow::Result;

use super::screen::{QUIT, Screen};
use super::viewer::{IDLE_TICK, layout};
use crate::model::Dialogue;
use crate::problem::interaction::is_decided;
use crate::problem::visualizer::{Controls, PlayerView};
use crate::report::console::{QUIET, styled};

/// Tells whether the game was played to its end.
pub fn play(title: &str, controls: &mut dyn Controls, game: &mut Dialogue) -> Result<bool> {
    let mut screen = Screen::open()?;
    while !is_decided(game) {
        let PlayerView { scene, status, keys } = controls.view(game.transcript());
        let footer = [status, styled(QUIET, keys)];
        screen.show(&layout(title, &*scene, scene.last_step(), &footer, screen.size()))?;
        match screen.key(IDLE_TICK)? {
            Some(QUIT) => return Ok(false),
            Some(key) => {
                for line in controls.press(key, game.transcript()).lines() {
                    game.receive_line(line.as_bytes());
                }
            }
            None => {}
        }
    }
    Ok(true)
}
