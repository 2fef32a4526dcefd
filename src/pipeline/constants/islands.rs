//! Constants by which small islands are packed into workgroups, and sleeping ones are skipped.
//! `shaders/solver/pack_islands.wgsl` and `shaders/sleep/active_blocks.wgsl` explain how.

use crate::pipeline::wgsl::constants;

constants! {
    /// The lanes of a workgroup of `solve_islands`, and so the most bodies, and the most contacts,
    /// that a small island can have.
    ISLAND_LANES: u32 = 256;
    /// The most contacts on one body of a small island. The whole workgroup waits while a body sums
    /// its impulses.
    MAX_SMALL_DEGREE: u32 = 16;
    /// The most iterations that a small island runs in all substeps together. With the degree, this
    /// keeps the kernel below the 65,535 rounds after which old lavapipe ends every loop.
    MAX_SMALL_ITERATIONS: u32 = 2048;
    /// The number of classes by size, of the easy islands and again of the hard ones.
    SIZE_CLASSES: u32 = 31;
    /// With one more for free bodies, which have no contact.
    ISLAND_CLASSES: u32 = 2 * SIZE_CLASSES + 1;

    /// The most blocks that the items are cut into, so that their list fits in a uniform buffer.
    MAX_BLOCKS: u32 = 4096;
    /// log₂ of the fewest items in a block.
    MIN_BLOCK_SHIFT: u32 = 6;
}
