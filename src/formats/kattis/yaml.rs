//! A package's YAML files, read leniently in form and strictly in meaning.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{Map, Value};

use crate::files;
use crate::model::MIB;
use crate::model::text::{clipped, unknown_name};

const FILE_BYTES: u64 = 4 * MIB;

/// A map, which knows how to name its place in an error.
#[derive(Clone, Default)]
pub struct Table {
    pub place: String,
    pub entries: Map<String, Value>,
}

impl Table {
    /// `None` if there is no such file. `expand` sees the text before it is parsed.
    pub fn read(
        path: &Path,
        place: &str,
        expand: impl Fn(String) -> String,
    ) -> Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let text = expand(files::read_text(path, FILE_BYTES)?);
        // `no` and `n` are likelier to be a language or an argument than a boolean.
        let options = serde_saphyr::options! { strict_booleans: true };
        let value = serde_saphyr::from_str_with_options::<Option<Value>>(&text, options);
        let value = value.map_err(|error| anyhow!("{place}: {error}"))?;
        Self::of(place.to_owned(), &value.unwrap_or_default()).map(Some)
    }

    pub fn of(place: String, value: &Value) -> Result<Self> {
        match value {
            Value::Null => Ok(Self { place, entries: Map::new() }),
            Value::Object(entries) => Ok(Self { place, entries: entries.clone() }),
            _ => bail!("{place}: expected lines of `key: value`, found {}", shown(value)),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.get(key).filter(|value| !value.is_null())
    }

    pub fn table(&self, key: &str) -> Result<Self> {
        Self::of(format!("{}: {key}", self.place), self.get(key).unwrap_or(&Value::Null))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.typed(key, "a string", scalar)
    }

    /// A list, or a string of words.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.typed(key, "a list of strings", |value| match value {
            Value::Array(items) => items.iter().map(scalar).collect(),
            _ => Some(scalar(value)?.split_whitespace().map(Into::into).collect()),
        })
    }

    pub fn positive(&self, key: &str, most: u32) -> Result<Option<f64>> {
        let number = |value: &Value| scalar(value)?.trim().parse::<f64>().ok();
        self.typed(key, &format!("a number above 0 and up to {most}"), |value| {
            number(value).filter(|&number| number > 0.0 && number <= most.into())
        })
    }

    pub fn typed<T>(
        &self,
        key: &str,
        kind: &str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let read = |value| {
            read(value).with_context(|| {
                format!("{}: {key} must be {kind}, not {}", self.place, shown(value))
            })
        };
        self.get(key).map(read).transpose()
    }

    /// A warning for each key that is not among the space-separated `known`.
    pub fn strangers(&self, known: &str) -> Vec<String> {
        let known: Vec<&str> = known.split_whitespace().collect();
        let strange = self.entries.keys().filter(|key| !known.contains(&key.as_str()));
        strange.map(|key| format!("{}: {}", self.place, unknown_name("key", key, &known))).collect()
    }
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn shown(value: &Value) -> String {
    clipped(&value.to_string(), 60)
}
