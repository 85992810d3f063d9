//! Reading a package's YAML files into structs, with a warning for each unknown key.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::{Result, anyhow};
use serde::de::{self, DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, UserMessageFormatter};

use crate::files;
use crate::model::MIB;
use crate::model::text::{one_line, unknown_name};

const MAX_BYTES: u64 = 4 * MIB;

/// A value that the format lets a setter write in several shapes.
#[derive(Clone)]
pub enum Field {
    Scalar(String),
    List(Vec<String>),
    Map(BTreeMap<String, Field>),
}

/// Empty if the package has no such file.
pub fn text(root: &Path, file: &str) -> Result<String> {
    let path = root.join(file);
    if path.is_file() { files::read_text(&path, MAX_BYTES) } else { Ok(String::new()) }
}

/// `known` are the keys to suggest in place of an unknown one.
pub fn parse<T: DeserializeOwned + Default>(
    file: &str,
    text: &str,
    known: &[&str],
    warnings: &mut Vec<String>,
) -> Result<T> {
    let options = serde_saphyr::options! {
        // `no` and `n` are likelier to be a language or an argument than a boolean.
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        with_snippet: false,
    };
    let warn = |path: serde_ignored::Path<'_>| {
        if let serde_ignored::Path::Map { key, .. } = path {
            warnings.push(format!("{file}: {}", unknown_name("key", &key, known)));
        }
    };
    serde_saphyr::with_deserializer_from_str_with_options(text, options, |yaml| {
        serde_ignored::deserialize(yaml, warn).map(Option::unwrap_or_default)
    })
    .map_err(|error| {
        let message = error.render_with_formatter(&UserMessageFormatter);
        anyhow!("{file}: {}", one_line(message.as_bytes()))
    })
}

/// The keys of a struct that derives `Deserialize`, which tells them to its deserializer.
pub fn keys_of<T: DeserializeOwned>() -> &'static [&'static str] {
    struct Keys<'a>(&'a mut &'static [&'static str]);
    impl<'de> Deserializer<'de> for Keys<'_> {
        type Error = de::value::Error;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(de::Error::custom("there is no data"))
        }

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &str,
            keys: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = keys;
            self.deserialize_any(visitor)
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }
    let mut keys: &[&str] = &[];
    let _ = T::deserialize(Keys(&mut keys));
    keys
}

impl Field {
    /// A list, or a string of words. `key` names the field in an error.
    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        match self {
            Self::Scalar(text) => Ok(text.split_whitespace().map(Into::into).collect()),
            Self::List(items) => Ok(items.clone()),
            Self::Map(_) => Err(anyhow!("{key} must be a list of strings, not a map")),
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Scalar(text) = self { Some(text) } else { None }
    }
}

/// Empty if the field is absent.
pub fn words(field: Option<&Field>, key: &str) -> Result<Vec<String>> {
    field.map_or(Ok(Vec::new()), |field| field.words(key))
}

// Unlike an untagged enum, a visitor can keep the items of a list as they are spelled.
impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FieldVisitor)
    }
}

struct FieldVisitor;

macro_rules! visit_scalars {
    ($($visit:ident: $type:ty),*) => {$(
        fn $visit<E>(self, value: $type) -> Result<Field, E> {
            Ok(Field::Scalar(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for FieldVisitor {
    type Value = Field;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string, a list or a map")
    }

    visit_scalars!(visit_str: &str, visit_bool: bool, visit_i64: i64, visit_u64: u64);
    visit_scalars!(visit_i128: i128, visit_u128: u128);

    fn visit_f64<E>(self, value: f64) -> Result<Field, E> {
        Ok(Field::Scalar(format!("{value:?}")))
    }

    fn visit_unit<E>(self) -> Result<Field, E> {
        Ok(Field::List(Vec::new()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Field, A::Error> {
        Deserialize::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Field::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Field, A::Error> {
        Deserialize::deserialize(de::value::MapAccessDeserializer::new(entries)).map(Field::Map)
    }
}
