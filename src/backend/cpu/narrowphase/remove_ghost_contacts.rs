//! Disables ghost contacts, so that a dynamic body does not catch on the seam between two flush
//! static or kinematic colliders. `shaders/narrowphase/remove_ghost_contacts.wgsl` has the
//! argument.

use glam::{Mat3, Vec3, Vec4};

use crate::backend::cpu::common::activity::is_active;
use crate::backend::cpu::common::tasks::{Items, Window, par_for_each_item};
use crate::backend::cpu::geometry::convex_shape::{ConvexShape, collider_pose, round_radius};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::narrowphase::{
    GHOST_TOLERANCE_FLAT, GHOST_TOLERANCE_ROUND, GRAZING_OVERLAP, MAX_SEAM_CONTACTS,
};
use crate::pipeline::flags::{BodyFlags, Features, ManifoldFlags};
use crate::pipeline::records::{DispatchParams, Params};

/// A contact between a dynamic body and one that is not dynamic.
struct GroundContact {
    /// The dynamic body's collider.
    collider: u32,
    /// The static or kinematic collider.
    ground: u32,
    /// The unit normal, from the dynamic body to the ground.
    normal: Vec3,
}

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let pairs = Items::pairs(&memory.active, memory.pairs.len());
    let mut verdicts = vec![None; memory.pairs.len()];
    par_for_each_item(pairs.clone(), Window::new(&mut verdicts), |i, verdicts| {
        verdicts[i] = is_ghost(i, memory, params)
    });
    for (i, is_ghost) in pairs.filter_map(|i| Some((i, verdicts[i]?))) {
        let m = &mut memory.manifolds[i];
        m.flags &= !ManifoldFlags::GHOST;
        if is_ghost {
            (m.flags, m.normal_impulse) =
                (m.flags & !ManifoldFlags::TOUCHING | ManifoldFlags::GHOST, Vec4::ZERO);
        }
    }
}

/// Whether another contact of the same collider makes this one a ghost. `None` if the pair is not a
/// ground contact, or has no active body and so keeps its manifold untouched.
fn is_ghost(i: usize, memory: &Memory, params: &Params) -> Option<bool> {
    let contact = ground_contact(i, memory)?;
    let bodies = [memory.pairs[i].body_a, memory.pairs[i].body_b].map(|body| body as usize);
    if params.has(Features::SLEEP)
        && !bodies.iter().any(|&body| is_active(memory.bodies[body].flags, &memory.states[body]))
    {
        return None;
    }
    let collider = &memory.colliders[contact.collider as usize];
    let tolerance =
        if round_radius(collider) > 0.0 { GHOST_TOLERANCE_ROUND } else { GHOST_TOLERANCE_FLAT };
    let [first, end] =
        [0, 1].map(|k| memory.body_pair_offsets[collider.body as usize + k] as usize);
    let body_pairs = (memory.body_pairs[first..end].iter().map(|entry| entry.value as usize / 2))
        .filter(|&pair| memory.manifolds[pair].flags.contains(ManifoldFlags::HAS_POINTS))
        .take(MAX_SEAM_CONTACTS as usize);
    let origin = memory.states[collider.body as usize].position;
    Some(body_pairs.filter_map(|pair| ground_contact(pair, memory)).any(|other| {
        other.collider == contact.collider
            && other.ground != contact.ground
            && other.normal.distance(contact.normal) > tolerance
            && makes_ghost(&other, &contact, tolerance, origin, memory)
    }))
}

/// Pair `i` as a ground contact, if it has contact points and exactly one dynamic body.
fn ground_contact(i: usize, memory: &Memory) -> Option<GroundContact> {
    let (pair, m) = (&memory.pairs[i], &memory.manifolds[i]);
    match [pair.body_a, pair.body_b]
        .map(|body| memory.bodies[body as usize].flags.contains(BodyFlags::DYNAMIC))
    {
        [true, false] => Some(GroundContact { collider: pair.a, ground: pair.b, normal: m.normal }),
        [false, true] => {
            Some(GroundContact { collider: pair.b, ground: pair.a, normal: -m.normal })
        }
        _ => None,
    }
    .filter(|_| !pair.is_link() && m.flags.contains(ManifoldFlags::HAS_POINTS))
}

/// Whether `face_contact` makes `suspect` a ghost: the first is on a face, the second has another
/// normal, and the second's ground reaches just as high as that face.
fn makes_ghost(
    face_contact: &GroundContact,
    suspect: &GroundContact,
    tolerance: f32,
    origin: Vec3,
    memory: &Memory,
) -> bool {
    let shapes = [face_contact.ground, suspect.ground].map(|index| {
        let collider = &memory.colliders[index as usize];
        let (center, rotation) =
            collider_pose(collider, &memory.states[collider.body as usize], origin);
        ConvexShape::of(collider, &memory.geometry, center, Mat3::from_quat(rotation))
    });
    let up = shapes[0].support_face(-face_contact.normal).normal;
    let [floor, top] =
        shapes.map(|shape| shape.support(up, &mut shape.initial_hint()).dot(up) + shape.radius);
    (up + face_contact.normal).length() <= tolerance
        && (up + suspect.normal).length() > tolerance
        && (top - floor).abs() < 0.2 * GRAZING_OVERLAP
}
