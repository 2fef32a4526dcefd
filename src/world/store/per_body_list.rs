//! A list of records that few bodies have, such as attractors, ordered by the body's slot.

use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
pub struct PerBodyList<T> {
    by_body: BTreeMap<u32, Vec<T>>,
    len: usize,
    /// A cache of all records in one slice. A change clears it.
    joined: Option<Arc<[T]>>,
}

impl<T: Copy + PartialEq> PerBodyList<T> {
    pub fn len(&self) -> u32 {
        self.len as u32
    }

    /// Replaces a body's records. Returns whether they differ from the old ones.
    pub fn set(&mut self, body: u32, records: Vec<T>) -> bool {
        let old = self.by_body.remove(&body).unwrap_or_default();
        let differs = old != records;
        self.len = self.len + records.len() - old.len();
        self.joined.take_if(|_| differs);
        if !records.is_empty() {
            self.by_body.insert(body, records);
        }
        differs
    }

    /// All records. The `Arc` stays the same until a change, so a backend can skip the upload.
    pub fn joined(&mut self) -> Arc<[T]> {
        self.joined
            .get_or_insert_with(|| self.by_body.values().flatten().copied().collect())
            .clone()
    }
}
