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
pub mod remove_ghost_contacts;
mod round_round;

use rayon::prelude::*;

use self::manifold::Meeting;
use super::broadphase::compute_aabbs::overlap;
use super::common::activity::is_active;
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::geometry::MESH_BATCH_SIZE;
use crate::pipeline::flags::{BodyFlags, ColliderFlags, Features, ManifoldFlags, flags_where};
use crate::pipeline::math::FAR4;
use crate::pipeline::math::separation::{between_centers, sides_of};
use crate::pipeline::records::{DispatchParams, Manifold, Pair, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let mut manifolds = std::mem::take(&mut memory.manifolds);
    if params.has(Features::MESHES) {
        let mut rest = &mut manifolds[..];
        let crews =
            memory.pairs.iter().filter(|pair| pair.part_number() % MESH_BATCH_SIZE as usize == 0);
        let size = |pair: &Pair| pair.part_count().min(MESH_BATCH_SIZE as usize);
        let crews: Vec<_> =
            crews.filter_map(|pair| Some((pair, rest.split_off_mut(..size(pair))?))).collect();
        par_for_each(crews, |_, (pair, crew)| update(pair, crew, memory, params));
    } else {
        let crews = (&memory.pairs, manifolds.par_chunks_exact_mut(1));
        par_for_each(crews, |_, (pair, crew)| update(pair, crew, memory, params));
    }
    memory.manifolds = manifolds;
}

fn update(pair: &Pair, crew: &mut [Manifold], memory: &Memory, params: &Params) {
    if pair.is_link() {
        let acts = [pair.body_a, pair.body_b]
            .iter()
            .any(|&body| memory.bodies[body as usize].flags.contains(BodyFlags::DYNAMIC));
        crew[0] = Manifold {
            flags: flags_where([(acts, ManifoldFlags::HAS_POINTS)]),
            separation: FAR4,
            built_separation: FAR4,
            ..Manifold::default()
        };
        return;
    } else if pair.is_filtered()
        || !overlap(&memory.aabbs[pair.a as usize], &memory.aabbs[pair.b as usize])
    {
        return crew.iter_mut().for_each(|manifold| manifold.flags &= ManifoldFlags::EVENT_STATE);
    }
    let [a, b] = sides_of(pair, memory);
    let shapes = a.collider.flags | b.collider.flags;
    let is_resting = || ![a, b].iter().any(|side| is_active(side.body.flags, side.state));
    let offset = between_centers(a, b);
    let is_kept = |m: &mut Manifold| {
        m.flags.contains(ManifoldFlags::BUILT) && recycle::recycle(m, a, b, offset, params)
    };
    if !shapes.contains(ColliderFlags::TRIGGER)
        && (params.has(Features::SLEEP) && is_resting()
            || params.has(Features::CONTACT_RECYCLING) && crew.iter_mut().all(is_kept))
    {
        return;
    }
    let meeting = Meeting::new(pair, [a, b], offset, memory, params);
    let Meeting { a, b, margin, .. } = &meeting;
    let contact = match (a.radius > 0.0, b.radius > 0.0) {
        _ if shapes.contains(ColliderFlags::MESH) => {
            return mesh::build(&meeting, pair, crew, &memory.geometry);
        }
        _ if shapes.contains(ColliderFlags::HULL) => convex::collide(&meeting, &crew[0]),
        (false, false) => box_box::collide(a, b, *margin),
        (false, true) => box_round::collide(a, b).flipped(),
        (true, false) => box_round::collide(b, a),
        (true, true) => round_round::collide(a, b),
    };
    meeting.store(contact, &mut crew[0]);
}
