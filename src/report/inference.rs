//! The inferred spec under which a failure was shrunk.

use serde_json::{Value, json};

use super::console::{DOUBTFUL, QUIET, styled};
use super::failure;
use crate::judge::Inference;
use crate::model::text::{counted, one_line, printable};

pub fn details(inference: &Inference) -> String {
    let Inference { spec, invariants, examples, doubt, safe, .. } = inference;
    let heading = format!("spec, as inferred from {}", counted(*examples as u64, "example"));
    let mut text = format!("{}\n    {}\n", styled(QUIET, &heading), printable(spec.as_bytes()));
    for invariant in invariants {
        text += &format!("    and {}\n", printable(invariant.as_bytes()));
    }
    text.push('\n');
    if let Some(doubt) = doubt {
        let label = styled(DOUBTFUL, "no example goes as low as this case:");
        text += &format!("{label} {}\n", printable(doubt.as_bytes()));
        text += &match safe {
            Some(safe) => format!(
                "If the problem forbids that, this fails too:\n\n{}",
                failure::details(safe)
            ),
            None => "If the problem forbids that, use the case before shrinking.\n\n".to_owned(),
        };
    }
    text
}

/// A line for the list of saved files.
pub fn saved_line(inference: &Inference) -> Option<String> {
    let name = one_line(inference.safe_saved_as.as_ref()?.as_os_str().as_encoded_bytes());
    Some(format!("       {name}  {}\n", styled(QUIET, "the second case")))
}

pub fn json(inference: &Inference) -> Value {
    let Inference { spec, invariants, examples, doubt, safe, safe_saved_as } = inference;
    let safe_input = safe.as_ref().and_then(|safe| safe.case.input.bytes().ok());
    json!({
        "spec": spec,
        "invariants": invariants,
        "examples": examples,
        "doubt": doubt,
        "safe_input": safe_input.as_deref().map(String::from_utf8_lossy),
        "safe_path": safe_saved_as.as_ref().map(|path| path.to_string_lossy()),
    })
}
