//! An in-process interactor on our own stdin and stdout, for a judge that runs the program itself.

use std::collections::VecDeque;
use std::io;

use crate::model::{Dialogue, Interactor, MIB, Mistake, Outcome};
use crate::sys::stdio;

/// Plays until the program's output ends or is wrong. Few judges count what goes into a pipe, so
/// `output_limit` is enforced here, which also bounds our memory.
pub fn serve_stdio(interactor: &mut dyn Interactor, output_limit: u64) -> io::Result<Outcome> {
    let mut dialogue = Dialogue::new(interactor);
    // Replies queue up, so a program that reads them late blocks nobody.
    let mut unsent = VecDeque::from(dialogue.replies().to_vec());
    let (mut buffer, mut bytes_left) = (vec![0; 1 << 16], output_limit as usize);
    let ruling = loop {
        stdio::write(&mut unsent, true)?;
        if dialogue.interactor().is_over() && unsent.is_empty() {
            stdio::close_stdout()?;
        }
        let length = stdio::read(&mut buffer)?;
        if length == 0 {
            unsent.extend(dialogue.end_output());
            break dialogue.ruling();
        }
        unsent.extend(dialogue.receive(&buffer[..length.min(bytes_left)]));
        // The judge counts a wrong answer only if it comes before the program's crash or timeout.
        if let Err(mistake) = dialogue.ruling_so_far() {
            break Err(mistake);
        } else if length > bytes_left {
            let message =
                format!("printed more than the output limit of {} MiB", output_limit / MIB);
            break Err(Mistake { kind: "output", message });
        }
        bytes_left -= length;
    };
    stdio::write(&mut unsent, false)?;
    let Outcome { steps, transcript, .. } = dialogue.outcome();
    Ok(Outcome { steps, transcript, ..ruling.into() })
}
