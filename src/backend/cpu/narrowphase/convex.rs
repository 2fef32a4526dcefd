//! Contacts between a convex hull and any convex shape, by GJK and face clipping. The twin of
//! `shaders/narrowphase/convex.wgsl`.

use super::contact::Contact;
use super::faces::FaceOverlap;
use super::manifold::PairContext;
use crate::backend::cpu::geometry::gjk::{gjk_separation, initial_axis};
use crate::pipeline::constants::narrowphase::{CONTACT_MARGIN, GRAZING_OVERLAP};
use crate::pipeline::flags::{ManifoldFlags, StateFlags};
use crate::pipeline::records::Manifold;

/// The pair's contact. GJK starts from the axis cached in `old`. A pair that is apart returns its
/// separating axis with no points, to be cached in turn.
pub fn collide(PairContext { a, b, margin, sides, .. }: &PairContext, old: &Manifold) -> Contact {
    let has_cached = |flag| {
        old.flags.contains(flag)
            && !sides.iter().any(|side| side.state.flags.contains(StateFlags::CONTACTS_STALE))
    };
    let guess = if has_cached(ManifoldFlags::BUILT) { old.normal } else { initial_axis(a, b) };
    // A pair that already had contact points starts from a good axis, so GJK's result is trusted to
    // a greater depth.
    let trusted_depth =
        if has_cached(ManifoldFlags::HAS_POINTS) { CONTACT_MARGIN } else { 0.1 * GRAZING_OVERLAP };
    let closest = gjk_separation(a, b, guess, *margin, trusted_depth);
    if closest.distance >= *margin {
        return Contact { normal: closest.normal, ..Contact::NONE };
    }
    let mut overlap = FaceOverlap::of(a, b, &closest, *margin);
    overlap.add_witness(&closest);
    overlap.contact().offset_to_surface(a.radius)
}
