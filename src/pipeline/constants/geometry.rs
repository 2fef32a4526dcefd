//! Constants of hulls, meshes and GJK.

use super::NONE;
use crate::pipeline::wgsl::constants;

constants! {
    CORNER_COUNT_SHIFT: u32 = 12;
    FACE_SHIFT: u32 = 20;
    /// The link of a mesh's edge that is flat or hollow, and so cannot be hit.
    HIDDEN_EDGE: u32 = NONE - 1;
    /// A mesh's contacts with a collider are merged into this many manifolds for each crew.
    MESH_BATCH_SIZE: u32 = 4;
    /// A collider that can cover many triangles shares them out among crews, each a thread.
    /// A crew gets a few times 2⁷ of them, and there are at most 2⁸ crews.
    MESH_BATCH_LOAD_BITS: u32 = 7;
    MAX_MESH_BATCH_BITS: u32 = 8;
    /// The most rounds of a search for the gap between two solids, and of a cast.
    MAX_GJK_ITERATIONS: u32 = 32;
    /// A cast ends this near its goal.
    CAST_TOLERANCE: f32 = 5e-5;
}
