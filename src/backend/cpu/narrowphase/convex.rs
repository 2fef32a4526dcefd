//! Contacts by GJK and face clipping, for convex pairs with a hull, a cylinder or a large round
//! shape. The twin of `shaders/narrowphase/convex.wgsl`.

use glam::Vec3;

use super::contact::Contact;
use super::faces::FaceOverlap;
use super::large_round::{LargeSurface, separation_from_patch};
use super::manifold::PairContext;
use crate::backend::cpu::geometry::convex_shape::{ConvexShape, Core, is_much_larger};
use crate::backend::cpu::geometry::gjk::{gjk_separation, initial_axis};
use crate::backend::cpu::geometry::refine::Separation;
use crate::pipeline::constants::geometry::FLAT_RADIUS_RATIO;
use crate::pipeline::constants::narrowphase::{CONTACT_MARGIN, GRAZING_OVERLAP};
use crate::pipeline::flags::{ManifoldFlags, StateFlags};
use crate::pipeline::math::separation::Side;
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
    let search = |a: &ConvexShape, b: &ConvexShape, guess| {
        gjk_separation(a, b, guess, *margin, trusted_depth)
    };
    let [side_a, side_b] = *sides;
    if is_much_larger(side_a.collider, side_b.collider) {
        let contact = collide_with_large([b, a], [side_b, side_a], -guess, *margin, search);
        contact.flipped().translated(b.center)
    } else if is_much_larger(side_b.collider, side_a.collider) {
        collide_with_large([a, b], *sides, guess, *margin, search).translated(a.center)
    } else {
        clip(a, b, &search(a, b, guess), *margin)
    }
}

/// The contact of a shape with a much larger round one, relative to the small shape's centre.
/// `search` is GJK from a given axis.
fn collide_with_large(
    [small, large]: [&ConvexShape; 2],
    [small_side, large_side]: [Side; 2],
    guess: Vec3,
    margin: f32,
    search: impl Fn(&ConvexShape, &ConvexShape, Vec3) -> Separation,
) -> Contact {
    let a = ConvexShape { center: Vec3::ZERO, ..*small };
    let b = ConvexShape { center: large.center - small.center, ..*large };
    let Some(surface) = LargeSurface::under(small_side, large_side, &b.axes) else {
        return clip(&a, &b, &search(&a, &b, guess), margin);
    };
    let size = small_side.collider.bounding_radius;
    // On a surface that is this flat, the patch goes under the small shape's centre.
    let (patch, point) = if surface.radius > FLAT_RADIUS_RATIO * size {
        let patch = surface.patch_under(Vec3::ZERO, size);
        (patch, a.support(-patch.axes.y_axis, &mut a.initial_hint()))
    } else {
        let half = surface.half_length * Vec3::Y;
        let b = ConvexShape { half, radius: surface.radius, core: Core::Box, ..b };
        let point = search(&a, &b, initial_axis(&a, &b)).point;
        (surface.patch_under(point, size), point)
    };
    clip(&a, &patch, &separation_from_patch(&a, &patch, point), margin)
}

/// The contact points of two shapes that have this separation.
fn clip(a: &ConvexShape, b: &ConvexShape, closest: &Separation, margin: f32) -> Contact {
    if closest.distance >= margin {
        return Contact { normal: closest.normal, ..Contact::NONE };
    }
    let mut overlap = FaceOverlap::of(a, b, closest, margin);
    overlap.add_witness(closest);
    overlap.contact().offset_to_surface(a.radius)
}
