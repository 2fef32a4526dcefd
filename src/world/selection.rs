//! `Selection`: the bodies that the calls on arrays work on.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::handles::BodyHandle;
use super::store::body_set::BodySet;
use crate::Result;
use crate::error::Invalid;

/// Bodies in a fixed order, whose states and forces are read and set as arrays.
/// [`World::select`](crate::World::select) makes one, and a clone shares its memory.
///
/// It goes stale, as a handle does, once any of its bodies has been removed.
#[derive(Debug, Clone)]
pub struct Selection(Arc<Chosen>);

#[derive(Debug)]
struct Chosen {
    bodies: Vec<BodyHandle>,
    /// The device keeps its copy for as long as it is given the same `Arc`.
    slots: Arc<[u32]>,
    /// The inverse of `slots`.
    indices: HashMap<u32, usize>,
    /// The world's `handle_epoch` when every handle was last found valid.
    valid_in: AtomicU64,
}

impl Selection {
    pub(super) fn new(bodies: &[BodyHandle], body_set: &BodySet) -> Result<Self> {
        let mut indices = HashMap::with_capacity(bodies.len());
        for (index, &body) in bodies.iter().enumerate() {
            if indices.insert(body_set.slot_of(body)?, index).is_some() {
                return Err(Invalid::new("bodies", format!("has {body} twice")).into());
            }
        }
        Ok(Self(Arc::new(Chosen {
            bodies: bodies.to_vec(),
            slots: bodies.iter().map(|body| body.slot()).collect(),
            indices,
            valid_in: body_set.handle_epoch().into(),
        })))
    }

    /// The bodies, in the order of the arrays.
    pub fn bodies(&self) -> &[BodyHandle] {
        &self.0.bodies
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.0.bodies.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.bodies.is_empty()
    }

    /// Fails if a handle is stale. The handles are looked at only after a removal or a restore.
    pub(super) fn slots(&self, body_set: &BodySet) -> Result<Arc<[u32]>> {
        if self.0.valid_in.load(Relaxed) != body_set.handle_epoch() {
            self.0.bodies.iter().try_for_each(|&body| body_set.slot_of(body).map(drop))?;
            self.0.valid_in.store(body_set.handle_epoch(), Relaxed);
        }
        Ok(self.0.slots.clone())
    }

    /// The places in the arrays of those of these slots that are selected.
    pub(super) fn indices_of(
        &self,
        slots: impl Iterator<Item = u32>,
    ) -> impl Iterator<Item = usize> {
        slots.filter_map(|slot| self.0.indices.get(&slot).copied())
    }
}
