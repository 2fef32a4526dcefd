use std::collections::HashMap;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::format::{
    Catalogue, Contents, Description, FEATURES, LINK_KINDS, Owner, SavedBody, SavedBuoyancyState,
    SavedCharacterMove, SavedForces, SavedJointSim, SavedLocalPose, SavedManifold, SavedPair,
    SavedState, SavedWheelContact, pack,
};
use crate::model::Shape;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::flags::{BodyFlags, LinkKind};
use crate::pipeline::records::{Manifold, Pair};
use crate::world::store::body_set::BodySet;
use crate::{Body, Result, World};

pub fn world(world: &mut World) -> Result<(Catalogue, Contents)> {
    let mut memory = world.download(Buffer::LASTING)?;
    // What overflowed in the last step belongs to bodies that were taken out.
    memory.floats_in(Buffer::LASTING, |word| *word *= u32::from(f32::from_bits(*word).is_finite()));
    world.collect_events();
    let mut shared = Shared::default();
    let contents = contents(world, &memory, &mut shared);
    let catalogue = Catalogue {
        settings: world.settings.clone(),
        shapes: shared.shapes,
        descriptions: shared.descriptions,
        joints: world.body_set.joint_set.entries.clone(),
        events: world.events.clone(),
    };
    Ok((catalogue, contents))
}

fn contents(world: &World, memory: &Memory, shared: &mut Shared) -> Contents {
    let (all, link_buffers) = (&world.body_set, &world.body_set.link_buffers);
    let [colliders, wheels, characters] = parts(all);
    let strain = |(slot, own): (u32, &crate::pipeline::records::JointSim)| {
        (own.serial == link_buffers.joints.get(slot).serial && own.serial != 0)
            .then(|| SavedJointSim::of(own))
    };
    let tread = |(slot, own): (u32, &crate::pipeline::records::WheelContact)| {
        (own.serial == link_buffers.wheels.get(slot).serial && own.serial != 0)
            .then(|| SavedWheelContact::of(own))
    };
    Contents {
        world_id: all.world_id,
        steps: world.steps,
        wave_clock: world.wave_clock,
        may_have_sleepers: world.may_have_sleepers,
        wake_all: all.wake_all,
        features: pack(all.lasting_features, FEATURES),
        world_body: all.world_body,
        bodies: all.bodies.map(|slot, own| SavedBody {
            description: shared.describe(&own.body),
            parent: own.parent_link.map(|parent_link| parent_link.parent),
            depth: own.parent_link.map_or(0, |parent_link| parent_link.depth),
            rotation: own.body.rotation,
            is_lost: memory.bodies[slot as usize].flags.contains(BodyFlags::LOST),
        }),
        colliders: all.colliders.map(|slot, _| colliders[&slot]),
        wheels: link_buffers.wheel_slots.map(|slot, _| wheels[&slot]),
        characters: link_buffers.character_slots.map(|slot, _| characters[&slot]),
        collider_owners: all.collider_owners.iter().map(|owner| owner.key).collect(),
        character_colliders: link_buffers.character_colliders.clone(),
        desired_moves: (0..link_buffers.characters.len())
            .map(|slot| link_buffers.characters.get(slot).desired_move)
            .collect(),
        states: memory.states.iter().map(SavedState::of).collect(),
        forces: memory.forces.iter().map(SavedForces::of).collect(),
        local_poses: memory.local_poses.iter().map(SavedLocalPose::of).collect(),
        buoyancy_states: memory.buoyancy_states.iter().map(SavedBuoyancyState::of).collect(),
        joint_sims: (0..).zip(&memory.joint_sims).map(strain).collect(),
        wheel_contacts: (0..).zip(&memory.wheel_contacts).map(tread).collect(),
        character_moves: memory.character_moves.iter().map(SavedCharacterMove::of).collect(),
        pairs: memory.pairs.iter().zip(&memory.manifolds).map(meeting).collect(),
    }
}

/// Whose each collider, wheel and character is, by its slot.
fn parts(all: &BodySet) -> [HashMap<u32, Owner>; 3] {
    let numbered = |body: u32| move |(slot, index): (u32, u32)| (slot, (body, index));
    let colliders = all.bodies.keys().flat_map(|body| {
        all.bodies[body.slot].colliders.iter().map(|key| key.slot).zip(0..).map(numbered(body.slot))
    });
    let wheels = all
        .link_buffers
        .wheels_of
        .iter()
        .flat_map(|(&body, own)| own.iter().copied().zip(0..).map(numbered(body)));
    let characters = all.link_buffers.character_of.iter().map(|(&body, &slot)| (slot, (body, 0)));
    [colliders.collect(), wheels.collect(), characters.collect()]
}

fn meeting((pair, manifold): (&Pair, &Manifold)) -> SavedPair {
    SavedPair {
        link_kind: LINK_KINDS
            .iter()
            .position(|&kind| kind == pair.link_kind())
            .map(|place| place as u8),
        a: LinkKind::unpack(pair.a).1,
        b: pair.b,
        bodies: [pair.body_a, pair.body_b],
        part_number: pair.part_number() as u32,
        part_count: pair.part_count() as u32,
        manifold: (*manifold != Manifold::default()).then(|| SavedManifold::of(manifold)),
    }
}

#[derive(Default)]
struct Shared {
    shapes: Vec<Shape>,
    by_address: HashMap<usize, u32>,
    descriptions: Vec<Description>,
    by_bytes: HashMap<Vec<u8>, u32>,
}

impl Shared {
    fn describe(&mut self, body: &Body) -> u32 {
        // How it started no longer matters.
        let mut body =
            body.clone().at(Vec3::ZERO).velocity(Vec3::ZERO).angular_velocity(Vec3::ZERO);
        body.rotation = Quat::IDENTITY;
        let shapes =
            body.colliders.iter_mut().map(|collider| self.set_aside(&mut collider.shape)).collect();
        let description = Description { body, shapes };
        let bytes = rmp_serde::to_vec(&description).expect("a vector takes any bytes");
        *self.by_bytes.entry(bytes).or_insert_with(|| {
            self.descriptions.push(description);
            self.descriptions.len() as u32 - 1
        })
    }

    fn set_aside(&mut self, shape: &mut Shape) -> Option<u32> {
        let address = match &*shape {
            Shape::Convex(hull) => Arc::as_ptr(&hull.0).addr(),
            Shape::Mesh { mesh, smooth } => Arc::as_ptr(&mesh.0).addr() + usize::from(*smooth),
            _ => return None,
        };
        let shape = std::mem::replace(shape, Shape::Sphere { radius: 0.0 });
        Some(*self.by_address.entry(address).or_insert_with(|| {
            self.shapes.push(shape);
            self.shapes.len() as u32 - 1
        }))
    }
}
