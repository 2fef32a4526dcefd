//! Finding a playback's bodies and joints by name, and the reverse.

use wildmatch::WildMatchPattern;

use super::player::Playback;
use super::script::Script;
use crate::{BodyHandle, JointHandle};

/// A name in which `*` stands for any text. The name of a repeated body stands for its copies.
pub struct NamePattern(WildMatchPattern<'*', '\0'>);

impl NamePattern {
    pub fn new(text: &str) -> Self {
        Self(WildMatchPattern::new(text))
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0.matches(name) || self.0.matches(group_of(name))
    }
}

/// `crate` for `crate[3]`.
pub fn group_of(name: &str) -> &str {
    name.rsplit_once('[').filter(|_| name.ends_with(']')).map_or(name, |(group, _)| group)
}

/// The worlds of a batch may have the same names. Calls that take no world look in the first.
impl Playback {
    /// The body that has this name in the scene, such as `"floor"` or `"crate[3]"`.
    pub fn body(&self, name: &str) -> Option<BodyHandle> {
        self.body_in(0, name)
    }

    /// The same in one world of a batch.
    pub fn body_in(&self, world: usize, name: &str) -> Option<BodyHandle> {
        let mut bodies = self.scripts.get(world)?.named_bodies();
        bodies.find(|&(known, _)| known == name).map(|(_, body)| body)
    }

    /// A world's bodies whose names match, in the scene's order, without those that have been removed.
    /// In `pattern`, `*` stands for any text, and `crate` also matches `crate[3]`.
    pub fn bodies_matching(&self, world: usize, pattern: &str) -> Vec<(&str, BodyHandle)> {
        let pattern = NamePattern::new(pattern);
        let bodies = self.scripts.get(world).into_iter().flat_map(Script::named_bodies);
        bodies.filter(|&(name, body)| pattern.matches(name) && self.world.contains(body)).collect()
    }

    /// The name that a body has in the scene, even after the body has been removed.
    pub fn body_name(&self, body: BodyHandle) -> Option<&str> {
        let script = self.scripts.get(self.world.home_of(body))?;
        let in_scene = script.body_indices.get(&body).map(|&index| &script.body_names[index]);
        in_scene.map(String::as_str).or_else(|| script.added_bodies.name_of(body))
    }

    /// The joint that has this name in the scene.
    pub fn joint(&self, name: &str) -> Option<JointHandle> {
        self.joint_in(0, name)
    }

    /// The same in one world of a batch.
    pub fn joint_in(&self, world: usize, name: &str) -> Option<JointHandle> {
        let mut joints = self.scripts.get(world)?.joint_names.iter();
        joints.find(|(_, known)| *known == name).map(|(&joint, _)| joint)
    }

    /// Like [`bodies_matching`](Self::bodies_matching), for joints.
    pub fn joints_matching(&self, world: usize, pattern: &str) -> Vec<(&str, JointHandle)> {
        let (pattern, Some(script)) = (NamePattern::new(pattern), self.scripts.get(world)) else {
            return Vec::new();
        };
        let joints = script.joints.iter().flatten();
        let named =
            joints.filter_map(|joint| Some((script.joint_names.get(joint)?.as_str(), *joint)));
        let is_wanted =
            |&(name, joint): &(&str, _)| pattern.matches(name) && self.world.joint(joint).is_ok();
        named.chain(script.added_joints.iter()).filter(is_wanted).collect()
    }

    /// The name that a joint has in the scene.
    pub fn joint_name(&self, joint: JointHandle) -> Option<&str> {
        let script = self.scripts.get(self.world.home_of_joint(joint))?;
        script
            .joint_names
            .get(&joint)
            .map(String::as_str)
            .or_else(|| script.added_joints.name_of(joint))
    }

    /// The number of the layer that has this name in the scene.
    pub fn layer(&self, name: &str) -> Option<u32> {
        self.scripts[0].scene.assets.layer(name)
    }

    pub(crate) fn world_count(&self) -> usize {
        self.scripts.len()
    }

    /// The index of the world that a body is in, or was in.
    pub(crate) fn home_of(&self, body: BodyHandle) -> usize {
        self.world.home_of(body)
    }

    /// Names the bodies that a snapshot has brought and the scene lacks, such as the viewer's balls.
    pub(crate) fn name_added_bodies(&mut self) {
        for body in self.world.bodies() {
            let is_nameless = self.body_name(body).is_none();
            if let Some(script) =
                self.scripts.get_mut(self.world.home_of(body)).filter(|_| is_nameless)
            {
                script.added_bodies.push(format!("added[{}]", script.added_bodies.count()), body);
            }
        }
    }

    /// World by world, the scene's bodies in the file's order and then the added ones, with their names.
    /// Some may have been removed.
    pub(crate) fn named_bodies(&self) -> impl Iterator<Item = (&str, BodyHandle)> {
        self.scripts.iter().flat_map(Script::named_bodies)
    }

    /// What to call the scene's body that has this slot in the body buffers.
    pub(crate) fn name_of_slot(&self, slot: u32) -> Option<String> {
        let (name, body) = self.named_bodies().find(|(_, body)| body.slot() == slot)?;
        Some(self.with_world(name, body))
    }

    /// A body's name for a message. In a batch it says which world the body is in.
    pub(crate) fn with_world(&self, name: &str, body: BodyHandle) -> String {
        match self.scripts.len() {
            1 => name.to_owned(),
            _ => format!("{name} (world {})", self.world.home_of(body)),
        }
    }
}
