//! Everything that the host keeps about the worlds, their bodies, colliders and joints, with the lookups
//! between handles and slots. `body_changes` and `joint_changes` hold the methods that change it.

use std::collections::BTreeSet;

use super::geometry_pool::GeometryPool;
use super::identity;
use super::joint_set::JointSet;
use super::motion_set::MotionSet;
use super::per_body_list::PerBodyList;
use super::piece_set::PieceSet;
use super::world_set::{WorldEntry, WorldSet};
use crate::model::Body;
use crate::pipeline::flags::{Features, flags_where};
use crate::pipeline::records;
use crate::world::handles::{BodyHandle, ColliderHandle, JointHandle};
use crate::world::slots::{Key, Slots};
use crate::world::upload::edits::Edits;
use crate::world::upload::link_buffers::LinkBuffers;
use crate::{Error, Result, Settings};

/// A cache key for what is derived from descriptions. It differs between worlds, and changes
/// whenever a body is added, removed or given a new description, and on a restore.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Revision {
    pub world: u32,
    instance: u32,
    changes: u64,
}

/// A child's place in the hierarchy.
#[derive(Clone, Copy)]
pub struct ParentLink {
    /// The parent's slot.
    pub parent: u32,
    /// The number of the child's ancestors.
    pub depth: u32,
}

pub struct BodyEntry {
    /// The description. Its pose and velocities are the initial ones: the backend has the current.
    pub body: Body,
    /// The keys of `body.colliders`, in the same order.
    pub colliders: Vec<Key>,
    pub parent_link: Option<ParentLink>,
}

impl BodyEntry {
    /// A static body without colliders, for a slot whose description follows.
    pub fn blank() -> Self {
        Self { body: Body::fixed(), colliders: Vec::new(), parent_link: None }
    }
}

pub struct BodySet {
    /// The id that this world's handles carry.
    pub world_id: u32,
    /// Unlike `world_id`, this is not shared with the worlds that are restored from this one.
    instance: u32,
    /// Whether the world has been saved or restored, and so may have other continuations.
    pub has_snapshot: bool,
    pub(super) description_changes: u64,
    pub(super) removals: u32,
    pub bodies: Slots<BodyEntry>,
    /// Each collider's offset in the geometry buffer, or `NONE` for a primitive.
    pub colliders: Slots<u32>,
    /// By collider slot, the collider's body. An entry outlasts its collider's removal.
    pub collider_owners: Vec<BodyHandle>,
    pub geometry_pool: GeometryPool,
    pub link_buffers: LinkBuffers,
    pub joint_set: JointSet,
    pub worlds: WorldSet,
    /// By world, and then by slot.
    pub attractors: PerBodyList<records::Attractor, (u32, u32)>,
    pub floaters: PerBodyList<records::Floater>,
    pub piece_set: PieceSet,
    pub motions: MotionSet,
    /// Features whose buffers hold state, and which therefore stay on once they have been used.
    pub sticky_features: Features,
    /// The (parent, child) slots of every child, as an index by parent.
    children: BTreeSet<(u32, u32)>,
    max_depth: u32,
    /// The bodies that were added since the start was last marked, and have none yet.
    pub unmarked_bodies: Vec<u32>,
    pub edits: Edits,
}

impl BodySet {
    /// One empty world, whose settings have been validated.
    pub fn new(settings: Settings) -> Self {
        let mut worlds = WorldSet::default();
        worlds.push(settings);
        Self {
            world_id: identity::unique_id(),
            instance: identity::unique_id(),
            has_snapshot: false,
            description_changes: 0,
            removals: 0,
            bodies: Slots::new(),
            colliders: Slots::new(),
            collider_owners: Vec::new(),
            geometry_pool: GeometryPool::default(),
            link_buffers: LinkBuffers::new(),
            joint_set: JointSet::new(),
            worlds,
            attractors: PerBodyList::default(),
            floaters: PerBodyList::default(),
            piece_set: PieceSet::default(),
            motions: MotionSet::default(),
            sticky_features: Features::empty(),
            children: BTreeSet::new(),
            max_depth: 0,
            unmarked_bodies: Vec::new(),
            edits: Edits::default(),
        }
    }

    /// The number of bodies, including the world body.
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    /// The number of records in the buffers of bodies, including those of empty slots.
    pub fn body_extent(&self) -> u32 {
        self.bodies.extent()
    }

    pub fn collider_extent(&self) -> u32 {
        self.colliders.extent()
    }

    /// The features that are not counted world by world.
    pub fn features(&self) -> Features {
        self.sticky_features
            | self.link_buffers.features()
            | flags_where([
                (self.piece_set.pieces.len() > 0, Features::FLOW),
                (!self.joint_set.moorings.is_empty(), Features::MOORINGS),
            ])
    }

    /// The world that the body in a slot is in, or was in.
    pub fn world_of(&self, slot: u32) -> &WorldEntry {
        &self.worlds[self.bodies.world_of(slot) as usize]
    }

    pub fn is_world_body(&self, slot: u32) -> bool {
        self.world_of(slot).world_body == Some(slot)
    }

    /// A number that stays the same for as long as every handle that is valid stays so.
    pub fn handle_epoch(&self) -> u64 {
        u64::from(self.instance) << 32 | u64::from(self.removals)
    }

    /// Every body but the world bodies, in slot order.
    pub fn handles(&self) -> impl Iterator<Item = BodyHandle> {
        self.bodies
            .keys()
            .filter(|key| !self.is_world_body(key.slot))
            .map(|key| BodyHandle { key, world: self.world_id })
    }

    /// The handle of the body in a slot, or of the one that has just been removed from it.
    pub fn body_handle(&self, slot: u32) -> BodyHandle {
        BodyHandle { key: self.bodies.key_of(slot), world: self.world_id }
    }

    /// `None` for an empty slot, a slot out of range and the world body.
    pub fn live_body_handle(&self, slot: u32) -> Option<BodyHandle> {
        (slot < self.body_extent() && !self.is_world_body(slot))
            .then(|| self.body_handle(slot))
            .filter(|&body| self.slot_of(body).is_ok())
    }

    pub fn revision(&self) -> Revision {
        Revision {
            world: self.world_id,
            instance: self.instance,
            changes: self.description_changes,
        }
    }

    /// The handle of the collider in a slot, or of the one that has just been removed from it.
    pub fn collider_handle(&self, slot: u32) -> ColliderHandle {
        ColliderHandle { key: self.colliders.key_of(slot), world: self.world_id }
    }

    /// The handles of the collider in a slot and of its body.
    pub fn body_and_collider_handles(&self, slot: u32) -> (BodyHandle, ColliderHandle) {
        (self.collider_owners[slot as usize], self.collider_handle(slot))
    }

    /// The greatest depth that a child has ever had in this world.
    pub fn max_depth(&self) -> u32 {
        self.max_depth
    }

    pub fn parent_link(&self, slot: u32) -> Option<ParentLink> {
        self.bodies[slot].parent_link
    }

    pub fn children(&self, parent: u32) -> impl Iterator<Item = u32> {
        self.children.range((parent, 0)..=(parent, u32::MAX)).map(|&(_, child)| child)
    }

    /// The slots of the bodies that have children, some more than once.
    pub fn parents(&self) -> impl Iterator<Item = u32> {
        self.children.iter().map(|&(parent, _)| parent)
    }

    /// The slots of a body's descendants, breadth first, so parents come before their children.
    pub fn descendants(&self, slot: u32) -> Vec<u32> {
        let (mut found, mut next): (Vec<u32>, usize) = (self.children(slot).collect(), 0);
        while let Some(&parent) = found.get(next) {
            found.extend(self.children(parent));
            next += 1;
        }
        found
    }

    /// Changes the host's hierarchy only. The backend learns of it from the next `set_description`.
    pub fn set_parent(&mut self, slot: u32, parent: Option<u32>) {
        let parent_link = parent.map(|parent| ParentLink {
            parent,
            depth: self.parent_link(parent).map_or(1, |link| link.depth + 1),
        });
        if let Some(old) = std::mem::replace(&mut self.bodies[slot].parent_link, parent_link) {
            self.children.remove(&(old.parent, slot));
        }
        if let Some(new) = parent_link {
            self.children.insert((new.parent, slot));
            self.max_depth = self.max_depth.max(new.depth);
            self.sticky_features |= Features::HIERARCHY | Features::FORCES;
        }
    }

    /// Fails if the handle is stale.
    pub fn slot_of(&self, body: BodyHandle) -> Result<u32> {
        let is_live = body.world == self.world_id && self.bodies.get(body.key).is_some();
        is_live.then_some(body.key.slot).ok_or_else(|| Error::stale(body))
    }

    pub fn slot_of_collider(&self, collider: ColliderHandle) -> Result<u32> {
        let is_live = collider.world == self.world_id && self.colliders.get(collider.key).is_some();
        is_live.then_some(collider.key.slot).ok_or_else(|| Error::stale(collider))
    }

    pub fn slot_of_joint(&self, joint: JointHandle) -> Result<u32> {
        let is_live =
            joint.world == self.world_id && self.joint_set.entries.get(joint.key).is_some();
        is_live.then_some(joint.key.slot).ok_or_else(|| Error::stale(joint))
    }

    pub fn joint_handle(&self, slot: u32) -> JointHandle {
        JointHandle { key: self.joint_set.entries.key_of(slot), world: self.world_id }
    }

    pub fn description(&self, slot: u32) -> &Body {
        &self.bodies[slot].body
    }

    pub fn colliders_of(&self, slot: u32) -> impl Iterator<Item = ColliderHandle> {
        self.bodies[slot].colliders.iter().map(|&key| ColliderHandle { key, world: self.world_id })
    }
}
