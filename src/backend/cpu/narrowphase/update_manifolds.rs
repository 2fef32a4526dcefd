//! The narrowphase pass: recycles or rebuilds the manifold of every pair.
//!
//! On the GPU, `shaders/narrowphase/recycle.wgsl` queues the pairs for one kernel per class of
//! shapes. Here `update_batch` calls the same routines directly.

use super::manifold::PairContext;
use super::{box_box, box_round, convex, mesh, recycle, round_round};
use crate::backend::cpu::broadphase::compute_aabbs::overlap;
use crate::backend::cpu::common::activity::is_active;
use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::common::tasks::{Items, Window, par_for_each_item};
use crate::backend::cpu::geometry::convex_shape::has_large_shape;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::geometry::MESH_BATCH_SIZE;
use crate::pipeline::flags::{BodyFlags, ColliderFlags, Features, ManifoldFlags, flags_where};
use crate::pipeline::math::FAR4;
use crate::pipeline::math::separation::{center_offset, sides_of};
use crate::pipeline::records::{DispatchParams, Manifold, Pair, Params};

/// Updates all manifolds, in parallel over batches. A batch is one manifold, or `MESH_BATCH_SIZE`
/// of them for a pair with a mesh.
pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let mut manifolds = std::mem::take(&mut memory.manifolds);
    let (pairs, items) = (&memory.pairs, Items::pairs(&memory.active, manifolds.len()));
    if params.has(Features::MESHES) {
        let (mut rest, mut batches) = (&mut manifolds[..], Vec::new());
        for i in items.filter(|&i| pairs[i].part_number() % MESH_BATCH_SIZE as usize == 0) {
            let skipped = i - (pairs.len() - rest.len());
            let size = pairs[i].part_count().min(MESH_BATCH_SIZE as usize);
            let batch = rest.split_off_mut(..skipped + size);
            batches.extend(batch.map(|batch| (&pairs[i], &mut batch[skipped..])));
        }
        par_for_each(batches, |_, (pair, batch)| update_batch(pair, batch, memory, params));
    } else {
        par_for_each_item(items, Window::new(&mut manifolds), |i, manifolds| {
            update_batch(&pairs[i], std::slice::from_mut(&mut manifolds[i]), memory, params)
        });
    }
    memory.manifolds = manifolds;
}

/// Clears, keeps or rebuilds the manifolds of the batch that starts at `pair`.
fn update_batch(pair: &Pair, batch: &mut [Manifold], memory: &Memory, params: &Params) {
    if pair.is_link() {
        // The contact passes see a link as a manifold that is solved, but whose points are all
        // absent.
        let is_solved = [pair.body_a, pair.body_b]
            .iter()
            .any(|&body| memory.bodies[body as usize].flags.contains(BodyFlags::DYNAMIC));
        batch[0] = Manifold {
            flags: flags_where([(is_solved, ManifoldFlags::HAS_POINTS)]),
            separation: FAR4,
            built_separation: FAR4,
            ..Manifold::default()
        };
        return;
    } else if pair.is_filtered()
        || !overlap(&memory.aabbs[pair.a as usize], &memory.aabbs[pair.b as usize])
    {
        return batch.iter_mut().for_each(|manifold| manifold.flags &= ManifoldFlags::EVENT_STATE);
    }
    let [a, b] = sides_of(pair, memory);
    let shape_flags = a.collider.flags | b.collider.flags;
    let is_inactive = || ![a, b].iter().any(|side| is_active(side.body.flags, side.state));
    let (offset, world) = (center_offset(a, b), memory.worlds().of(pair.body_a));
    let try_recycle = |m: &mut Manifold| {
        m.flags.contains(ManifoldFlags::BUILT) && recycle::recycle(m, a, b, offset, world, params)
    };
    if !shape_flags.contains(ColliderFlags::TRIGGER)
        && (params.has(Features::SLEEP) && is_inactive()
            || params.has(Features::CONTACT_RECYCLING) && batch.iter_mut().all(try_recycle))
    {
        return;
    }
    let is_large = has_large_shape(a.collider, b.collider);
    let context = PairContext::new(pair, [a, b], offset, memory, params);
    let PairContext { a, b, margin, .. } = &context;
    let contact = match (a.radius > 0.0, b.radius > 0.0) {
        _ if shape_flags.contains(ColliderFlags::MESH) => {
            return mesh::build(&context, pair, batch, &memory.geometry, params);
        }
        _ if shape_flags.contains(ColliderFlags::HULL) || is_large => {
            convex::collide(&context, &batch[0], params)
        }
        (false, false) => box_box::collide(a, b, *margin),
        (false, true) => box_round::collide(a, b).flipped(),
        (true, false) => box_round::collide(b, a),
        (true, true) => round_round::collide(a, b),
    };
    context.store_manifold(contact, &mut batch[0]);
}
