//! What crosses to the host and back: JSON, with bytes written as `{"$bytes": "<base64>"}`.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, Write};
use std::ops::Index;

pub(crate) const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// A JSON value, or bytes. It displays as JSON, and `text.parse()` reads that.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Bytes(Vec<u8>),
    List(Vec<Value>),
    Object(BTreeMap<String, Value>),
}

/// Makes a [`Value::Object`], as in `object! {"city": "Oslo", "days": 3}`.
#[macro_export]
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::Value::Object([$(($key.to_string(), $crate::Value::from($value))),*].into())
    };
}

impl Value {
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Int(value) = self { Some(*value) } else { None }
    }

    /// A whole number counts too.
    pub fn as_f64(&self) -> Option<f64> {
        if let Self::Float(value) = self { Some(*value) } else { self.as_i64().map(|whole| whole as f64) }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    pub fn as_object(&self) -> Option<&BTreeMap<String, Value>> {
        if let Self::Object(fields) = self { Some(fields) } else { None }
    }
}

/// A field that is not there is `Null`.
impl Index<&str> for Value {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        self.as_object().and_then(|fields| fields.get(key)).unwrap_or(&Value::Null)
    }
}

/// An item that is not there is `Null`.
impl Index<usize> for Value {
    type Output = Value;

    fn index(&self, place: usize) -> &Value {
        self.as_list().and_then(|items| items.get(place)).unwrap_or(&Value::Null)
    }
}

macro_rules! convert {
    ($case:ident: $($source:ty),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$case(value.into())
            }
        }
    )*};
}

convert!(Bool: bool);
convert!(Int: i32, u32, i64);
convert!(Float: f32, f64);
convert!(Text: &str, &String, String);
convert!(Bytes: &[u8], Vec<u8>);
convert!(List: &[Value], Vec<Value>);

impl From<usize> for Value {
    fn from(value: usize) -> Self {
        Self::Int(value as i64)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Bool(value) => write!(out, "{value}"),
            Self::Int(value) => write!(out, "{value}"),
            // This keeps the point. The host refuses NaN and inf, which are no JSON.
            Self::Float(value) => write!(out, "{value:?}"),
            Self::Text(text) => write_text(out, text),
            Self::Bytes(bytes) => write!(out, r#"{{"$bytes":"{}"}}"#, base64(bytes)),
            Self::List(items) => {
                out.write_char('[')?;
                for (place, item) in items.iter().enumerate() {
                    write!(out, "{}{item}", if place > 0 { "," } else { "" })?;
                }
                out.write_char(']')
            }
            Self::Object(fields) => {
                out.write_char('{')?;
                for (place, (key, value)) in fields.iter().enumerate() {
                    out.write_str(if place > 0 { "," } else { "" })?;
                    write_text(out, key)?;
                    write!(out, ":{value}")?;
                }
                out.write_char('}')
            }
        }
    }
}

fn write_text(out: &mut Formatter, text: &str) -> fmt::Result {
    out.write_char('"')?;
    for letter in text.chars() {
        match letter {
            '"' | '\\' => write!(out, "\\{letter}")?,
            ..' ' => write!(out, "\\u{:04x}", letter as u32)?,
            _ => out.write_char(letter)?,
        }
    }
    out.write_char('"')
}

fn base64(bytes: &[u8]) -> String {
    let mut text = String::new();
    for group in bytes.chunks(3) {
        let bits = group.iter().fold(0, |bits, byte| bits << 8 | *byte as usize) << (24 - 8 * group.len());
        for place in 0..4 {
            text.push(if place > group.len() { '=' } else { BASE64[bits >> (18 - 6 * place) & 63] as char });
        }
    }
    text
}
