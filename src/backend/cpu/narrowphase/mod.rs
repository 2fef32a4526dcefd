mod box_box;
mod box_round;
mod clip;
mod contact;
mod convex;
mod faces;
mod manifold;
mod mesh;
mod recycle;
mod reduce;
mod round_round;
pub mod remove_ghost_contacts;

use glam::Vec3;
use rayon::prelude::*;

use self::manifold::Meeting;
use super::common::activity::is_active;
use super::broadphase::compute_aabbs::overlap;
use crate::pipeline::math::vectors::{FAR4, rotate};
use super::{each, has};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::*;
use crate::pipeline::records::{Body, Collider, Manifold, Pair, Params, State};

/// One of the two colliders of a pair.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    collider: &'a Collider,
    body: &'a Body,
    state: &'a State,
}

pub fn run(memory: &mut Memory, params: &Params) {
    let mut manifolds = std::mem::take(&mut memory.manifolds);
    if params.has(HAS_MESHES) {
        let mut rest = &mut manifolds[..];
        let crews = memory.pairs.iter().filter(|pair| pair.part_number() % CREW_SIZE as usize == 0);
        let size = |pair: &Pair| pair.part_count().min(CREW_SIZE as usize);
        let crews: Vec<_> =
            crews.filter_map(|pair| Some((pair, rest.split_off_mut(..size(pair))?))).collect();
        each(crews, |_, (pair, crew)| update(pair, crew, memory, params));
    } else {
        let crews = (&memory.pairs, manifolds.par_chunks_exact_mut(1));
        each(crews, |_, (pair, crew)| update(pair, crew, memory, params));
    }
    memory.manifolds = manifolds;
}

fn update(pair: &Pair, crew: &mut [Manifold], memory: &Memory, params: &Params) {
    if pair.is_link() {
        let acts = [pair.body_a, pair.body_b]
            .iter()
            .any(|&body| has(memory.bodies[body as usize].flags, DYNAMIC));
        crew[0] = Manifold {
            flags: HAS_POINTS * u32::from(acts),
            separation: FAR4,
            built_separation: FAR4,
            ..Manifold::default()
        };
        return;
    } else if has(pair.part, EXEMPT)
        || !overlap(&memory.bounds[pair.a as usize], &memory.bounds[pair.b as usize])
    {
        return crew.iter_mut().for_each(|manifold| manifold.flags &= REPORTED);
    }
    let [a, b] = sides_of(pair, memory);
    let shapes = a.collider.flags | b.collider.flags;
    let is_resting = || ![a, b].iter().any(|side| is_active(side.body.flags, side.state));
    let offset = between_centers(a, b);
    let is_kept =
        |m: &mut Manifold| has(m.flags, BUILT) && recycle::recycle(m, a, b, offset, params);
    if !has(shapes, TRIGGER)
        && (params.has(HAS_SLEEP) && is_resting()
            || params.has(RECYCLES) && crew.iter_mut().all(is_kept))
    {
        return;
    }
    let meeting = Meeting::new(pair, [a, b], offset, memory, params);
    let Meeting { a, b, margin, .. } = &meeting;
    let contact = match (a.radius > 0.0, b.radius > 0.0) {
        _ if has(shapes, MESH) => return mesh::build(&meeting, pair, crew, &memory.cells),
        _ if has(shapes, HULL) => convex::collide(&meeting, &crew[0]),
        (false, false) => box_box::collide(a, b, *margin),
        (false, true) => box_round::collide(a, b).flipped(),
        (true, false) => box_round::collide(b, a),
        (true, true) => round_round::collide(a, b),
    };
    meeting.store(contact, &mut crew[0]);
}

/// How deep the deepest contact point is now that the step is over.
pub fn deepest_overlap(memory: &Memory) -> f32 {
    let depths = memory
        .pairs
        .iter()
        .zip(&memory.manifolds)
        .take_while(|(pair, _)| !pair.is_link())
        .filter_map(|(pair, manifold)| {
            let [a, b] = sides_of(pair, memory);
            let current = manifold.flags & (HAS_POINTS | ON_SEAM) == HAS_POINTS
                && !has(a.state.flags | b.state.flags, RESHAPED);
            current
                .then(|| -recycle::separations(manifold, a, b, between_centers(a, b)).min_element())
        });
    depths.filter(|&depth| depth > 0.0).fold(0.0, f32::max)
}

fn sides_of<'a>(pair: &Pair, memory: &'a Memory) -> [Side<'a>; 2] {
    [(pair.a, pair.body_a), (pair.b, pair.body_b)].map(|(collider, body)| Side {
        collider: &memory.colliders[collider as usize],
        body: &memory.bodies[body as usize],
        state: &memory.states[body as usize],
    })
}

fn between_centers(a: Side, b: Side) -> Vec3 {
    let center = |side: Side| rotate(side.state.rotation, side.body.center);
    (b.state.position - a.state.position) + (center(b) - center(a))
}
