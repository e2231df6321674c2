//! Reads JSON text into a `Value`.

use crate::value::BASE64;
use crate::{Error, Value};
use std::collections::BTreeMap;
use std::str::FromStr;

const DEEPEST: usize = 256;

impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut reader = Reader { rest: text };
        match reader.value(0) {
            Some(value) if reader.rest.trim_ascii().is_empty() => Ok(value),
            _ => Err(Error::Failed(format!("This is not JSON, at byte {}.", text.len() - reader.rest.len()))),
        }
    }
}

struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > DEEPEST {
            None
        } else if self.takes("null") {
            Some(Value::Null)
        } else if self.takes("true") {
            Some(Value::Bool(true))
        } else if self.takes("false") {
            Some(Value::Bool(false))
        } else if self.takes("[") {
            self.items("]", |reader| reader.value(depth + 1)).map(Value::List)
        } else if self.takes("{") {
            let fields: BTreeMap<_, _> =
                self.items("}", |reader| reader.field(depth + 1))?.into_iter().collect();
            let bytes = fields.get("$bytes").filter(|_| fields.len() == 1).and_then(Value::as_str);
            Some(bytes.and_then(from_base64).map_or(Value::Object(fields), Value::Bytes))
        } else if self.rest.starts_with('"') {
            self.text().map(Value::Text)
        } else {
            self.number()
        }
    }

    /// Skips space, and then `token` if that comes next.
    fn takes(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn items<T>(&mut self, end: &str, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.takes(end) {
            (items.is_empty() || self.takes(",")).then_some(())?;
            items.push(read(self)?);
        }
        Some(items)
    }

    fn field(&mut self, depth: usize) -> Option<(String, Value)> {
        let key = self.text()?;
        self.takes(":").then_some(())?;
        Some((key, self.value(depth)?))
    }

    fn number(&mut self) -> Option<Value> {
        let end = self.rest.find(|letter| !matches!(letter, '0'..='9' | '-' | '+' | '.' | 'e' | 'E'));
        let (digits, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        let number = digits.parse().map(Value::Int).or_else(|_| digits.parse().map(Value::Float)).ok()?;
        self.rest = rest;
        Some(number)
    }

    fn text(&mut self) -> Option<String> {
        self.takes("\"").then_some(())?;
        let mut text = String::new();
        loop {
            let (plain, rest) = self.rest.split_at(self.rest.find(['"', '\\'])?);
            text.push_str(plain);
            self.rest = rest;
            if self.takes("\"") {
                return Some(text);
            }
            // A letter outside the first plane is two escapes.
            let mut units = Vec::new();
            while self.rest.starts_with('\\') {
                units.push(self.escape()?);
            }
            text.push_str(&String::from_utf16_lossy(&units));
        }
    }

    fn escape(&mut self) -> Option<u16> {
        let (unit, length) = match *self.rest.as_bytes().get(1)? {
            b'u' => (u16::from_str_radix(self.rest.get(2..6)?, 16).ok()?, 6),
            letter => {
                (b"\"\\/\x08\x0c\n\r\t"[b"\"\\/bfnrt".iter().position(|each| *each == letter)?].into(), 2)
            }
        };
        self.rest = &self.rest[length..];
        Some(unit)
    }
}

fn from_base64(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for group in text.trim_end_matches('=').as_bytes().chunks(4) {
        let mut bits = 0;
        for (place, letter) in group.iter().enumerate() {
            bits |= (BASE64.iter().position(|each| each == letter)? as u32) << (18 - 6 * place);
        }
        bytes.extend(&bits.to_be_bytes()[1..group.len()]);
    }
    Some(bytes)
}
