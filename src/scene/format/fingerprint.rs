//! What a scene was made from, by which a snapshot knows it again.

use std::collections::BTreeMap;
use std::sync::Arc;

use crc32fast::Hasher;
use toml::Value;

use super::document::Document;
use crate::Result;

/// These change nothing that a snapshot holds.
const FREE_KEYS: [&str; 3] = ["seconds", "events", "initial_contacts"];
const FREE_TABLES: [&str; 3] = ["version", "camera", "query"];

#[derive(Debug, Clone)]
pub struct Origin {
    pub text: Arc<str>,
    pub overrides: Vec<String>,
    pub bodies: Option<u64>,
    /// The checksum of each included file.
    pub includes: Vec<u32>,
}

impl Origin {
    /// A checksum for each part of the scene. It goes by the values and not by the layout.
    pub fn fingerprint(&self) -> Result<BTreeMap<String, u32>> {
        let mut root: toml::Table =
            Document::new("scene", &self.text, &self.overrides).deserialize()?;
        if let Some(Value::Table(world)) = root.get_mut("world") {
            world.retain(|key, _| !FREE_KEYS.contains(&key));
        }
        root.retain(|key, value| {
            !FREE_TABLES.contains(&key)
                && !value.as_table().is_some_and(|own| key == "world" && own.is_empty())
        });
        root.extend(self.bodies.map(|count| ("--bodies".into(), Value::Integer(count as i64))));
        let files = self.includes.iter().map(|&own| Value::Integer(own.into()));
        root.insert("glTF files".into(), Value::Array(files.collect()));
        let checksum = |(key, value): (String, Value)| {
            let mut hasher = Hasher::new();
            feed(&mut hasher, &value);
            (key, hasher.finalize())
        };
        Ok(root.into_iter().map(checksum).collect())
    }
}

fn feed(hasher: &mut Hasher, value: &Value) {
    match value {
        Value::Integer(number) => hasher.update(&(*number as f64).to_le_bytes()),
        Value::Float(number) => hasher.update(&number.to_le_bytes()),
        Value::String(text) => hasher.update(text.as_bytes()),
        Value::Boolean(flag) => hasher.update(&[u8::from(*flag)]),
        Value::Datetime(_) => {}
        Value::Array(items) => items.iter().for_each(|item| feed(hasher, item)),
        Value::Table(table) => {
            for (key, item) in table.iter().collect::<BTreeMap<_, _>>() {
                hasher.update(key.as_bytes());
                feed(hasher, item);
            }
        }
    }
    hasher.update(b";");
}
