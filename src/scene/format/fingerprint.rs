//! A scene's fingerprint: checksums by which a snapshot is matched to the scene that saved it.
//!
//! Snapshots store the fingerprint, so a change to how it is computed would reject saved files.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use crc32fast::Hasher;
use toml::Value;

use super::document::Document;
use crate::Result;

/// Keys of `[world]`, and top-level keys, that change nothing that a snapshot holds. They may
/// differ between the run that saves and the run that resumes.
const IGNORED_WORLD_KEYS: [&str; 5] =
    ["seconds", "events", "initial_contacts", "memory_budget", "fuse_islands"];
const IGNORED_ROOT_KEYS: [&str; 3] = ["version", "camera", "query"];

/// The inputs that a scene was built from. They are kept in order to compute the fingerprint when
/// a snapshot needs it, and to find the line of an action that fails.
#[derive(Debug, Clone)]
pub struct SceneInputs {
    name: String,
    text: Arc<str>,
    overrides: Vec<String>,
    /// The value of `--bodies`.
    body_count: Option<u64>,
    /// The checksum of each included glTF file.
    include_checksums: Vec<u32>,
    /// The checksum of the values in each motion file.
    motion_checksums: Vec<u32>,
}

impl SceneInputs {
    pub fn new(
        document: &Document,
        body_count: Option<u64>,
        include_checksums: Vec<u32>,
        motion_checksums: Vec<u32>,
    ) -> Self {
        let (text, overrides) = (document.text.into(), document.overrides.to_vec());
        Self {
            name: document.name.into(),
            text,
            overrides,
            body_count,
            include_checksums,
            motion_checksums,
        }
    }

    /// These inputs with one more override.
    pub fn with_override(mut self, assignment: String) -> Self {
        self.overrides.push(assignment);
        self
    }

    /// The scene's document, for errors that arise after the scene has been built.
    pub fn document(&self) -> Document<'_> {
        Document::new(&self.name, &self.text, &self.overrides)
    }

    /// One CRC-32 of all the inputs, as they were written.
    pub fn checksum(&self) -> u32 {
        let mut hasher = Hasher::new();
        (&self.text, &self.overrides, self.body_count, &self.include_checksums).hash(&mut hasher);
        hasher.finalize()
    }

    /// A CRC-32 for each top-level key, so that a mismatch can name the part that differs. Only
    /// values count: comments, spacing and the order of keys do not.
    pub fn fingerprint(&self) -> Result<BTreeMap<String, u32>> {
        let mut root: toml::Table = self.document().deserialize()?;
        if let Some(Value::Table(world)) = root.get_mut("world") {
            world.retain(|key, _| !IGNORED_WORLD_KEYS.contains(&key));
        }
        root.retain(|key, value| {
            let is_empty_world =
                key == "world" && value.as_table().is_some_and(toml::Table::is_empty);
            !IGNORED_ROOT_KEYS.contains(&key) && !is_empty_world
        });
        root.extend(self.body_count.map(|count| ("--bodies".into(), Value::Integer(count as i64))));
        root.insert("glTF files".into(), self.include_checksums.clone().into());
        if !self.motion_checksums.is_empty() {
            root.insert("motion files".into(), self.motion_checksums.clone().into());
        }
        let checksum = |(key, value): (String, Value)| {
            let mut hasher = Hasher::new();
            hash_value(&mut hasher, &value);
            (key, hasher.finalize())
        };
        Ok(root.into_iter().map(checksum).collect())
    }
}

/// Integers are hashed as floats, because `1` and `1.0` mean the same in a scene.
fn hash_value(hasher: &mut Hasher, value: &Value) {
    match value {
        Value::Integer(number) => hasher.update(&(*number as f64).to_le_bytes()),
        Value::Float(number) => hasher.update(&number.to_le_bytes()),
        Value::String(text) => hasher.update(text.as_bytes()),
        Value::Boolean(flag) => hasher.update(&[u8::from(*flag)]),
        Value::Datetime(_) => {}
        Value::Array(items) => items.iter().for_each(|item| hash_value(hasher, item)),
        Value::Table(table) => {
            for (key, item) in table.iter().collect::<BTreeMap<_, _>>() {
                hasher.update(key.as_bytes());
                match item {
                    // A float would lose the low bits of an id.
                    Value::Integer(id) if key == "user_data" => hasher.update(&id.to_le_bytes()),
                    _ => hash_value(hasher, item),
                }
            }
        }
    }
    hasher.update(b";");
}
