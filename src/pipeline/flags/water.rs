//! Flags and codes of the records of water.

use crate::pipeline::wgsl::{codes, flags};

codes! {
    /// The form in which a `ShapePiece` is clipped against the water.
    PieceKind as PIECE {
        BOX = 0;
        SPHERE = 1;
        CAPSULE = 2;
        CYLINDER = 3;
        /// A whole convex hull, as its collider stores it.
        HULL = 4;
        /// A closed surface of triangles, about the piece's centroid.
        TRIANGLES = 5;
    }
}

flags! {
    /// Which of the `GivenCoefficients` replace their estimates.
    GivenFlags as GIVEN {
        ADDED_MASS = 1;
        ADDED_INERTIA = 1 << 1;
        DAMPING = 1 << 2;
        ANGULAR_DAMPING = 1 << 3;
    }
}
