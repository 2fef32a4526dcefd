//! Constants of the narrowphase.

use crate::pipeline::wgsl::constants;

constants! {
    /// Colliders this near get a manifold even at rest.
    CONTACT_MARGIN: f32 = 0.02;
    /// Directions within 3.6° count as one.
    COS_ALIGNED: f32 = 0.998;
    /// sin 3.6°
    SIN_ALIGNED: f32 = 0.0632;
    /// A manifold is kept until it has slipped this share of the thinner body, or the margin.
    RECYCLE_SHARE: f32 = 0.02;
    /// sin²(3° / 2): a manifold is kept until either body has turned 3°.
    RECYCLE_TURN: f32 = 6.852e-4;
    /// cos 25°: impulses are handed on unless the normal has turned further.
    WARM_START_TURN: f32 = 0.9063;
    /// Boxes whose faces overlap by less than this, or than 1% of the thinner, only graze.
    GRAZING_OVERLAP: f32 = 0.005;
    /// A capsule lies along a line if it strays from it by less than this share of its radius.
    LINE_CONTACT: f32 = 0.1;
    /// cos 1°: a normal this near a face's is taken as that.
    COS_COPLANAR: f32 = 0.99985;
    /// Normals that differ by more make a bump: for a flat side 1°, and for a round one far less.
    FLAT_BUMP: f32 = 0.0175;
    ROUND_BUMP: f32 = 5e-4;
    /// A body with more pairs than this looks at only so many for a seam.
    MAX_SEAM_PAIRS: u32 = 256;
}
