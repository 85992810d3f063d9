mod language;
mod validation;

use super::Spec;

pub fn spec(text: &str) -> Spec {
    Spec::parse("spec", text).unwrap_or_else(|fault| panic!("{fault}"))
}
