//! A person's game of Blind Man's Bluff on the terminal.

use anyhow::{Result, bail};

use super::screen::{Key, Screen};
use super::viewer::{IDLE_TICK, layout};
use crate::builtin::bluff::{BluffReplay, Heading};
use crate::model::text::counted;
use crate::problem::interaction::Replay;
use crate::problem::visualizer::{Picture, Scene, Tile, Visualizer};
use crate::report::console::{GOOD, QUIET, styled};

const FOG: Tile = Tile::Fog { hides_obstacle: false };
const WALKING_KEYS: &str = "arrows walk   F forward   L R turn   M hand in the map   q quit";
const TYPING_KEYS: &str = ". and X make a row   Enter sends it   q quit";

/// Tells whether the game was played to its end.
pub fn play(
    title: &str,
    visualizer: &dyn Visualizer,
    input: &[u8],
    game: &mut Replay,
) -> Result<bool> {
    let mut screen = Screen::open()?;
    let mut row = String::new();
    while !game.is_decided() {
        let scene = visualizer.scene(input, Some(&game.transcript));
        let Some(scene @ Scene::BluffReplay(expedition)) = &scene else {
            bail!("this problem can be played only through a pipe");
        };
        // A later step, or a glimpse through the fog, would give the board away.
        let step = expedition.commands();
        let picture = fogged(scene.picture(step));
        let is_typing = !row.is_empty() || game.referee.is_over();
        let footer = match is_typing {
            true => [format!("next row of the map: {row}▏"), styled(QUIET, TYPING_KEYS)],
            false => [standing(&picture, game), styled(QUIET, WALKING_KEYS)],
        };
        screen.show(&layout(title, scene, step, picture, &footer, screen.size()))?;

        let Some(key) = screen.key(IDLE_TICK)? else { continue };
        let lines = match key {
            Key::Leave | Key::Character('q' | 'Q') => return Ok(false),
            Key::Character(symbol @ ('.' | 'X' | 'x' | 'A')) => {
                row.push(symbol.to_ascii_uppercase());
                continue;
            }
            Key::Backspace => {
                row.pop();
                continue;
            }
            Key::Enter => std::mem::take(&mut row),
            _ if is_typing => continue,
            key => walk(expedition, key),
        };
        for line in lines.lines() {
            game.say(line.as_bytes());
        }
    }
    Ok(true)
}

fn walk(expedition: &BluffReplay, key: Key) -> String {
    let towards = |heading| expedition.commands_towards(heading).to_owned();
    match key {
        Key::Up => towards(Heading::North),
        Key::Right => towards(Heading::East),
        Key::Down => towards(Heading::South),
        Key::Left => towards(Heading::West),
        Key::Character(letter @ ('f' | 'l' | 'r' | 'F' | 'L' | 'R')) => {
            letter.to_ascii_uppercase().to_string()
        }
        Key::Character('m' | 'M') => expedition.map_so_far(),
        _ => String::new(),
    }
}

fn fogged(mut picture: Picture) -> Picture {
    for tile in picture.rows.iter_mut().flatten() {
        if matches!(tile, Tile::Fog { .. }) {
            *tile = FOG;
        }
    }
    picture
}

fn standing(picture: &Picture, game: &Replay) -> String {
    let steps = counted(game.referee.steps().taken, "step");
    match picture.rows.iter().flatten().filter(|&&tile| tile == FOG).count() as u64 {
        0 => format!("{steps}; {}", styled(GOOD, "all is known: press M")),
        fog => format!("{steps}; {} in fog, which M hands in as X", counted(fog, "square")),
    }
}
