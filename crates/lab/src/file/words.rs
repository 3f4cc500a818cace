//! Values that may be written as one string.

use std::fmt::{self, Display};
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, SeqAccess, Visitor};

/// A list of strings, or one string.
#[derive(Default)]
pub(crate) struct Words(pub Vec<String>);

impl Words {
    pub fn parse<T, E: Display>(
        &self,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Vec<T>, String> {
        self.0.iter().map(|word| parse(word).map_err(|error| error.to_string())).collect()
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = TextOr::<Vec<String>>("a string or a list of strings", PhantomData);
        Ok(Self(deserializer.deserialize_any(visitor)?.unwrap_or_else(|word| vec![word])))
    }
}

/// Reads a `T`, or else a string. An untagged enum would do so too, but lose the line of an error.
pub(crate) struct TextOr<T>(pub &'static str, pub PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for TextOr<T> {
    type Value = Result<T, String>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Err(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        T::deserialize(SeqAccessDeserializer::new(items)).map(Ok)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(entries)).map(Ok)
    }
}
