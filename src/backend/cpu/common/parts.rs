//! A pair with a mesh is listed in several parts, of which the first speaks for all.

use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::ManifoldFlags;

/// Whether this is a pair's first part, and any of its parts touches.
pub fn is_touching(i: usize, memory: &Memory) -> bool {
    let pair = &memory.pairs[i];
    pair.part_number() == 0
        && (memory.manifolds[i..][..pair.part_count()].iter())
            .any(|manifold| manifold.flags.contains(ManifoldFlags::TOUCHING))
}
