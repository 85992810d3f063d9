//! What a problem provides so that its cases can be replayed and played.

use std::ops::Range;

use anstyle::Style;
use crossterm::event::KeyCode;

use crate::model::{Interactor, Transcript};

/// The methods that take an `input` give `None` if it is not a valid case.
pub trait Visualizer: Sync {
    fn page_assets(&self) -> PageAssets;

    /// An interactive problem has no scene without a transcript.
    fn scene(&self, input: &[u8], transcript: Option<&Transcript>) -> Option<Box<dyn Scene>>;

    fn controls(&self, input: &[u8]) -> Option<Box<dyn Controls>>;

    /// Judges a recorded or typed game. A batch problem has none.
    fn interactor(&self, input: &[u8], max_steps: Option<u64>) -> Option<Box<dyn Interactor>>;

    /// A reading of the statement to mention beside any failure on this case.
    fn statement_note(&self, input: &[u8]) -> Option<String>;

    /// A transcript from a file, without the errors of the statement's sample.
    fn corrected(&self, transcript: Transcript) -> Transcript;

    /// The case file, if the judge's lines reveal all of it.
    fn infer_input(&self, transcript: &Transcript) -> Option<String>;
}

/// How the HTML page draws a scene.
#[derive(Clone, Copy)]
pub struct PageAssets {
    /// Defines `createScene`, which takes `Scene::page_data` and gives the `Scene` of `dom.js`.
    pub script: &'static str,
    pub style: &'static str,
    /// What `Steps` counts. On the page, a step is a position in the replay.
    pub query_noun: &'static str,
}

impl PageAssets {
    pub const NONE: Self = Self { script: "", style: "", query_noun: "exchange" };
}

/// One case, step by step. Step 0 is the start.
pub trait Scene {
    fn last_step(&self) -> usize;

    /// The move that makes up `step`, such as `F → 1`. Empty if it has none.
    fn action(&self, step: usize) -> String;

    /// The state after `step`, in one line.
    fn caption(&self, step: usize) -> String;

    fn picture(&self, step: usize) -> Picture;

    fn page_data(&self) -> serde_json::Value;
}

/// One step, as a terminal shows it.
pub struct Picture {
    /// From the top, all of one length.
    pub rows: Vec<Vec<Tile>>,
    /// The row and column to keep in view.
    pub focus: (usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// Two columns wide, and recognisable without colour.
    pub symbol: &'static str,
    pub style: Style,
    /// For the legend. Empty if it needs no entry.
    pub meaning: &'static str,
}

impl Tile {
    pub const fn new(symbol: &'static str, style: Style, meaning: &'static str) -> Self {
        Self { symbol, style, meaning }
    }
}

/// Lets a person play a case with single keys. The transcript is the game so far.
pub trait Controls {
    fn view(&self, transcript: &Transcript) -> PlayerView;

    /// The lines that `key` sends to the interactor.
    fn press(&mut self, key: KeyCode, transcript: &Transcript) -> String;
}

pub struct PlayerView {
    /// Shows no more than the interactor has revealed.
    pub scene: Box<dyn Scene>,
    pub status: String,
    /// A line of help.
    pub keys: &'static str,
}

/// At most `max` consecutive numbers below `length`, as centred on `centre` as they can be.
pub fn window(centre: usize, max: usize, length: usize) -> Range<usize> {
    let start = centre.saturating_sub(max / 2).min(length.saturating_sub(max));
    start..length.min(start + max)
}
