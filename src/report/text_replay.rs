//! A replay as plain text, for a pipe or a file.

use anyhow::Result;

use super::case_view::CaseView;
use super::console::print;
use super::failure::indented;
use super::{picture, trace};
use crate::files::Content;
use crate::model::text::printable;
use crate::model::{MIB, Size};
use crate::problem::visualizer::Scene;

const WHOLE: Size = Size::new(usize::MAX, usize::MAX);
const FILE_LINES: usize = 200;

pub fn print_case(case_view: &CaseView<'_>, scene: Option<&dyn Scene>) -> Result<()> {
    match (case_view.transcript, scene) {
        (Some(transcript), scene) => {
            trace::exchange(transcript, scene, print)?;
            scene.map_or(Ok(()), |scene| print(&format!("\n{}\n", last_picture(scene))))
        }
        (None, Some(scene)) => print(&all_pictures(scene)),
        (None, None) => {
            let answer = case_view.case.answer.as_ref().map(|answer| file("expected", answer));
            print(&(file("input", &case_view.case.input) + &answer.unwrap_or_default()))
        }
    }
}

/// The last picture alone.
pub fn last_picture(scene: &dyn Scene) -> String {
    let last = scene.picture(scene.last_step());
    let drawing = picture::draw(&last, WHOLE).join("\n");
    format!("{drawing}\n{}", picture::legend(&[last])).trim_end().to_owned() + "\n"
}

fn all_pictures(scene: &dyn Scene) -> String {
    let pictures: Vec<_> = (0..=scene.last_step()).map(|step| scene.picture(step)).collect();
    let mut text = String::new();
    for (step, picture) in pictures.iter().enumerate() {
        let label = format!("step {step} {}", scene.action(step));
        let drawing = picture::draw(picture, WHOLE).join("\n");
        text += &format!("{}   {}\n{drawing}\n\n", label.trim_end(), scene.caption(step));
    }
    text + &picture::legend(&pictures) + "\n"
}

fn file(title: &str, content: &Content) -> String {
    format!("{title}\n{}", indented(&printable(&content.head(MIB).unwrap_or_default()), FILE_LINES))
}
