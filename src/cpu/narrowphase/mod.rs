mod box_box;
mod box_round;
mod clip;
mod contact;
mod manifold;
mod recycle;
mod round_round;

use glam::Vec3;

use super::activity::is_active;
use super::broadphase::bounds::overlap;
use super::math::rotate;
use super::{each, has};
use crate::step::buffers::Memory;
use crate::step::constants::*;
use crate::step::records::{Body, Collider, Pair, Params, State};

/// One of the two colliders of a pair.
#[derive(Clone, Copy)]
struct Side<'a> {
    collider: &'a Collider,
    body: &'a Body,
    state: &'a State,
}

pub fn run(memory: &mut Memory, params: &Params) {
    let mut manifolds = std::mem::take(&mut memory.manifolds);
    each((&memory.pairs, &mut manifolds), |_, (pair, manifold)| {
        if !overlap(&memory.bounds[pair.a as usize], &memory.bounds[pair.b as usize]) {
            manifold.flags &= REPORTED;
            return;
        }
        let [a, b] = sides_of(pair, memory);
        let trigger = has(a.collider.flags | b.collider.flags, TRIGGER);
        if params.has(HAS_SLEEP)
            && !trigger
            && ![a, b].iter().any(|side| is_active(side.body.flags, side.state))
        {
            return;
        }
        let offset = between_centers(a, b);
        let may_keep = params.has(RECYCLES) && !trigger && has(manifold.flags, BUILT);
        if !(may_keep && recycle::recycle(manifold, a, b, offset, params)) {
            *manifold = manifold::build(manifold, a, b, offset, &memory.bodies, params);
        }
    });
    memory.manifolds = manifolds;
}

/// How deep the deepest contact point is now that the step is over.
pub fn deepest_overlap(memory: &Memory) -> f32 {
    let depths = memory.pairs.iter().zip(&memory.manifolds).filter_map(|(pair, manifold)| {
        let [a, b] = sides_of(pair, memory);
        let current =
            has(manifold.flags, HAS_POINTS) && !has(a.state.flags | b.state.flags, RESHAPED);
        current.then(|| -recycle::separations(manifold, a, b, between_centers(a, b)).min_element())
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
