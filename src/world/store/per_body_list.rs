//! A list of records that few bodies have, such as attractors, ordered by a key of the body.
//! That is its slot, unless the list says otherwise.

use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
pub struct PerBodyList<T, K = u32> {
    by_body: BTreeMap<K, Vec<T>>,
    len: usize,
    /// A cache of all records in one slice. A change clears it.
    joined: Option<Arc<[T]>>,
}

impl<T: Copy + PartialEq, K: Ord> PerBodyList<T, K> {
    pub fn len(&self) -> u32 {
        self.len as u32
    }

    /// Replaces a body's records. Returns whether they differ from the old ones.
    pub fn set(&mut self, body: K, records: Vec<T>) -> bool {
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
