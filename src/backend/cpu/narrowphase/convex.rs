//! Contacts by GJK and face clipping, for convex pairs with a hull, a cylinder or a large round
//! shape. The twin of `shaders/narrowphase/convex.wgsl`.

use glam::Vec3;

use super::contact::Contact;
use super::faces::{FaceOverlap, relative_turn};
use super::large_round::{
    LargeSurface, curved_side, flat_side, separation_from_patch, touching_point,
};
use super::manifold::PairContext;
use crate::backend::cpu::geometry::convex_shape::{ConvexShape, Core, is_much_larger};
use crate::backend::cpu::geometry::gjk::{gjk_separation, initial_axis};
use crate::backend::cpu::geometry::refine::Separation;
use crate::pipeline::constants::geometry::FLAT_RADIUS_RATIO;
use crate::pipeline::constants::narrowphase::{CONTACT_MARGIN, GRAZING_OVERLAP};
use crate::pipeline::flags::{ManifoldFlags, StateFlags};
use crate::pipeline::math::separation::Side;
use crate::pipeline::records::{Manifold, Params};

/// The pair's contact. GJK starts from the axis cached in `old`. A pair that is apart returns its
/// separating axis with no points, to be cached in turn.
pub fn collide(
    PairContext { a, b, margin, sides, .. }: &PairContext,
    old: &Manifold,
    params: &Params,
) -> Contact {
    let has_cached = |flag| {
        old.flags.contains(flag)
            && !sides.iter().any(|side| side.state.flags.contains(StateFlags::CONTACTS_STALE))
    };
    let guess = if has_cached(ManifoldFlags::BUILT) { old.normal } else { initial_axis(a, b) };
    // A pair that already had contact points starts from a good axis, so GJK's result is trusted to
    // a greater depth.
    let trusted_depth =
        if has_cached(ManifoldFlags::HAS_POINTS) { CONTACT_MARGIN } else { 0.1 * GRAZING_OVERLAP };
    let (turn, margin) = (relative_turn(*sides, params), *margin);
    let search = Search { guess, turn, margin, trusted_depth };
    let [side_a, side_b] = *sides;
    if is_much_larger(side_a.collider, side_b.collider) {
        let swapped = Search { guess: -guess, turn: -turn, ..search };
        swapped.collide_with_large([b, a], [side_b, side_a]).flipped().translated(b.center)
    } else if is_much_larger(side_b.collider, side_a.collider) {
        search.collide_with_large([a, b], *sides).translated(a.center)
    } else {
        search.collide(a, b)
    }
}

/// What the search for a pair's contact needs besides the two shapes.
#[derive(Clone, Copy)]
struct Search {
    /// GJK's first axis.
    guess: Vec3,
    /// The rotation of A against B in this step.
    turn: Vec3,
    margin: f32,
    trusted_depth: f32,
}

impl Search {
    fn collide(self, a: &ConvexShape, b: &ConvexShape) -> Contact {
        self.clip(a, b, &gjk_separation(a, b, self.guess, self.margin, self.trusted_depth))
    }

    /// The contact of a shape with a much larger round one, relative to the small shape's centre.
    fn collide_with_large(
        self,
        [small, large]: [&ConvexShape; 2],
        [small_side, large_side]: [Side; 2],
    ) -> Contact {
        let a = ConvexShape { center: Vec3::ZERO, ..*small };
        let b = ConvexShape { center: large.center - small.center, ..*large };
        let size = small_side.collider.bounding_radius;
        let Some(surface) = LargeSurface::under(small_side, large_side, &b.axes) else {
            let reach = 2.0 * (size + self.margin);
            if b.side_radius() > FLAT_RADIUS_RATIO * size {
                return self.collide(&a, &flat_side(&b, reach));
            }
            let closest = gjk_separation(&a, &b, self.guess, self.margin, self.trusted_depth);
            return self.clip(
                &a,
                &curved_side(&a, &b, &closest, size, reach).unwrap_or(b),
                &closest,
            );
        };
        // On a surface that is this flat, the patch goes under the small shape's centre.
        let (patch, point) = if surface.radius > FLAT_RADIUS_RATIO * size {
            let patch = surface.patch_under(Vec3::ZERO, size);
            (patch, a.support(-patch.axes.y_axis, &mut a.initial_hint()))
        } else {
            let half = surface.half_length * Vec3::Y;
            let b = ConvexShape { half, radius: surface.radius, core: Core::Box, ..b };
            let closest =
                gjk_separation(&a, &b, initial_axis(&a, &b), self.margin, self.trusted_depth);
            let point = touching_point(&a, &b, &closest);
            (surface.patch_under(point, size), point)
        };
        self.clip(&a, &patch, &separation_from_patch(&a, &patch, point))
    }

    /// The contact points of two shapes that have this separation.
    fn clip(self, a: &ConvexShape, b: &ConvexShape, closest: &Separation) -> Contact {
        if closest.distance >= self.margin {
            return Contact { normal: closest.normal, ..Contact::NONE };
        }
        let mut overlap = FaceOverlap::of(a, b, closest, self.turn, self.margin);
        overlap.add_witness(closest);
        overlap.contact().offset_to_surface(a.radius)
    }
}
