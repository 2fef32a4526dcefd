//! Computes the sums of each of the host's pieces, which `buoyancy` then adds up body by body.
//!
//! The CPU twin of `shaders/water/submerge_pieces.wgsl`.

use rayon::prelude::*;

use super::basins::Waters;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{DispatchParams, HydroSums, Params, Worlds};

/// A piece may have hundreds of triangles, so few are worth another thread.
const MIN_PIECES_PER_TASK: usize = 16;

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory { shape_pieces, piece_sums, bodies, states, geometry, waves, pools, .. } = memory;
    let waters = Waters::new(worlds, waves, pools);
    let pieces = (&*shape_pieces, piece_sums).into_par_iter().with_min_len(MIN_PIECES_PER_TASK);
    pieces.for_each(|(piece, sums)| {
        let (body, state) = (&bodies[piece.body as usize], &states[piece.body as usize]);
        *sums = HydroSums { body: piece.body, ..HydroSums::default() };
        if body.flags.intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC) {
            sums.add_piece(piece, body, state, waters.around(piece.body), geometry);
        }
    });
}
