//! The names of bodies and joints that were added to a playback, and are not its scene's.

use std::collections::HashMap;
use std::hash::Hash;

pub struct Added<Handle> {
    /// In the order in which they were added, which their handles do not tell.
    order: Vec<Handle>,
    /// Also of what has been removed, as an event may still name it.
    names: HashMap<Handle, String>,
}

impl<Handle: Copy + Eq + Hash> Added<Handle> {
    pub fn new(named: Vec<(String, Handle)>) -> Self {
        let mut added = Self { order: Vec::new(), names: HashMap::new() };
        named.into_iter().for_each(|(name, handle)| added.push(name, handle));
        added
    }

    pub fn push(&mut self, name: String, handle: Handle) {
        self.order.push(handle);
        self.names.insert(handle, name);
    }

    pub fn name_of(&self, handle: Handle) -> Option<&str> {
        self.names.get(&handle).map(String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Handle)> {
        self.order.iter().map(|handle| (self.names[handle].as_str(), *handle))
    }

    /// How many have ever been added.
    pub fn count(&self) -> usize {
        self.names.len()
    }

    /// Leaves the others out of `iter` from now on.
    pub fn retain(&mut self, is_present: impl Fn(Handle) -> bool) {
        self.order.retain(|&handle| is_present(handle));
    }

    /// What `new` takes.
    pub fn to_vec(&self) -> Vec<(String, Handle)> {
        self.iter().map(|(name, handle)| (name.into(), handle)).collect()
    }
}
