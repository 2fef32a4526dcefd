//! Constants of the narrowphase. Lengths are in metres.

use crate::pipeline::wgsl::constants;

constants! {
    /// The speculative margin of a pair at rest: colliders this close get contact points. Thin
    /// bodies have a smaller one.
    CONTACT_MARGIN: f32 = 0.02;
    /// The margin is at least the distance g Δt² that a body can fall from rest in one step, with
    /// this g in m/s².
    MARGIN_ACCELERATION: f32 = 10.0;
    /// Contacts are found over a travel of one bounding radius in a step. That is too little for
    /// small things at everyday speeds, so they get this many radii, up to `SMALL_BODY_TRAVEL`
    /// metres.
    SMALL_BODY_RADII: f32 = 16.0;
    SMALL_BODY_TRAVEL: f32 = 0.25;
    /// Past this many radians in a step, a point's circle strays too far from its tangent to trust.
    FAST_SPIN_ANGLE: f32 = 0.25;
    /// The casts of speculative contacts get one thread for this many pairs.
    PAIRS_PER_CAST_THREAD: u32 = 4;
    /// cos 2°. A speculative contact is rebuilt if its path meets a normal that differs by more.
    COS_SAME_IMPACT: f32 = 0.9994;
    /// cos 3.6°. Directions within that angle count as parallel.
    COS_ALIGNED: f32 = 0.998;
    /// sin 3.6°, for the same test on a cross product.
    SIN_ALIGNED: f32 = 0.0632;
    /// A manifold is recycled until its bodies have drifted by this fraction of the thinner
    /// body's thickness, or by `CONTACT_MARGIN` if that is less.
    RECYCLE_MAX_DRIFT: f32 = 0.02;
    /// sin²(3° / 2). A manifold is recycled until either body has rotated by 3°.
    RECYCLE_MAX_ROTATION: f32 = 6.852e-4;
    /// sin²(0.1° / 2): the same limit for a deck, whose slope decides whether its load slides.
    RECYCLE_MAX_DECK_ROTATION: f32 = 7.615e-7;
    /// A dynamic body is a deck to one whose radius is smaller by this factor.
    DECK_RADIUS_RATIO: f32 = 3.0;
    /// cos 25°. A rebuilt manifold is warm started unless its normal has turned further.
    COS_WARM_START: f32 = 0.9063;
    /// Boxes whose faces overlap by less than this, or than 1% of the thinner box, only graze and
    /// get no contact. Other small tolerances of the narrowphase and CCD are fractions of it.
    GRAZING_OVERLAP: f32 = 0.005;
    /// A capsule gets two contact points if its line of contact is longer than this fraction of
    /// its radius, and strays from the other shape's edge or core by less.
    LINE_CONTACT_FRACTION: f32 = 0.1;
    /// cos 1°. A contact normal within that angle of a face normal is snapped to it.
    COS_COPLANAR: f32 = 0.99985;
    /// Contact points within this many times the clipping slack are merged. Where two edges cross,
    /// each gives a point that lies one slack beyond the other edge, and the two are one contact.
    CROSSING_MERGE_SLACKS: f32 = 2.5;
    /// An edge that is over this many times as long as the other shape is trimmed to that length
    /// before it is clipped.
    LONG_EDGE_RATIO: f32 = 32.0;
    /// A contact of a box or a hull can be a ghost if its normal differs from the ground's face
    /// normal by more than this angle in radians, which is 1°.
    GHOST_TOLERANCE_FLAT: f32 = 0.0175;
    /// The same angle for a sphere or a capsule, which a far smaller tilt would bump.
    GHOST_TOLERANCE_ROUND: f32 = 5e-4;
    /// The search for ghost contacts looks at no more than this many of a body's contacts.
    MAX_SEAM_CONTACTS: u32 = 256;
}
