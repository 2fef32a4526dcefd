//! Ray casts against one collider, in the collider's axes. The ray is `origin` + t · `d`, with
//! `origin` relative to the collider's centre and `d` of unit length. The twin of
//! `shaders/geometry/raycast.wgsl`.

use glam::{Vec3, Vec3Swizzles, vec3};

use super::convex_shape::ConvexShape;
use super::cylinder::cylinder_entry;
use super::pieces::Pieces;
use super::storage::{Hull, Mesh};
use crate::pipeline::constants::geometry::CYLINDER;
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::ColliderFlags;
use crate::pipeline::math::{largest_axis, sign_nonzero, signs_nonzero};
use crate::pipeline::records::{Collider, GeometryWord};

/// The distance along the ray and the surface normal. A ray that starts inside misses.
type RayHit = Option<(f32, Vec3)>;

/// The first hit on a collider. `limit` only prunes a mesh's BVH, so a hit may lie beyond it.
pub fn cast_ray(
    collider: &Collider,
    geometry: &[GeometryWord],
    origin: Vec3,
    d: Vec3,
    limit: f32,
) -> RayHit {
    match Hull::of(collider, geometry) {
        Some(hull) => ray_hull(hull, origin, d),
        None if collider.flags.contains(ColliderFlags::MESH) => {
            ray_mesh(collider, geometry, origin, d, limit, false)
        }
        None if collider.geometry_offset == CYLINDER => {
            cylinder_entry(collider.half_extents, origin, d).filter(|&(t, _)| t >= 0.0)
        }
        None if collider.radius == 0.0 => ray_box(collider.half_extents, origin, d),
        None => ray_round(collider.half_extents.y, collider.radius, origin, d),
    }
}

/// Whether a point is inside a closed mesh: the first triangle that a ray from there hits is then a
/// back face. False for any other collider.
pub fn mesh_contains(mesh: &Collider, geometry: &[GeometryWord], point: Vec3) -> bool {
    let d = vec3(0.48, 0.8, 0.36);
    Mesh::of(mesh, geometry).is_some_and(Mesh::is_closed)
        && ray_mesh(mesh, geometry, point, d, 1e9, true)
            .is_some_and(|(_, normal)| normal.dot(d) > 0.0)
}

/// The slab test.
fn ray_box(half: Vec3, origin: Vec3, d: Vec3) -> RayHit {
    let inverse_speed = d.abs().max(Vec3::splat(1e-9)).recip();
    let to_center = -origin * signs_nonzero(d);
    let entry = (to_center - half) * inverse_speed;
    let exit = ((to_center + half) * inverse_speed).min_element();
    let hit = (entry.max_element(), -largest_axis(entry) * signs_nonzero(d));
    (0.0..=exit).contains(&hit.0).then_some(hit)
}

/// A sphere or a capsule along Y, as a cast against the one sphere on its core that the ray hits
/// first.
fn ray_round(half_length: f32, radius: f32, origin: Vec3, d: Vec3) -> RayHit {
    let from_center = origin - Vec3::Y * capsule_entry_height(origin, d, half_length, radius);
    let closest_approach = from_center - d * from_center.dot(d);
    let chord_squared = radius * radius - closest_approach.length_squared();
    let half_chord = chord_squared.max(0.0).sqrt();
    let t = -from_center.dot(d) - half_chord;
    (chord_squared > 0.0 && t >= 0.0).then(|| (t, (closest_approach - d * half_chord).normalize()))
}

/// Clips the ray by each face's plane: it hits if its last entry comes before its first exit.
fn ray_hull(hull: Hull, origin: Vec3, d: Vec3) -> RayHit {
    let (mut entry, mut exit) = ((-FAR, Vec3::Y), FAR);
    for face in hull.faces() {
        let t = distance_to_plane(face.point, hull.linked(face)[0].point - origin, d);
        if face.point.dot(d) >= 0.0 {
            exit = exit.min(t);
        } else if t > entry.0 {
            entry = (t, face.point);
        }
    }
    (0.0..=exit).contains(&entry.0).then_some(entry)
}

/// The closest triangle that the ray hits. Of two hits that differ only by rounding, the lower
/// index wins, so the result does not depend on the order of traversal.
fn ray_mesh(
    mesh: &Collider,
    geometry: &[GeometryWord],
    origin: Vec3,
    d: Vec3,
    limit: f32,
    hits_back_faces: bool,
) -> RayHit {
    let mut nearest = (FAR, Vec3::Y);
    let mut pieces = Pieces::near(mesh, geometry, origin, d, Vec3::ZERO);
    // Triangles are widened by the rounding error, so that no ray slips between two neighbours.
    let tolerance_at = |t: f32| 1e-6 * (origin.abs().max_element() + t.abs());
    let mut nearest_index = NONE;
    while let Some((index, triangle)) =
        pieces.next(limit.min(nearest.0 + 4.0 * tolerance_at(nearest.0)))
    {
        let normal = triangle.triangle_normal();
        let t = distance_to_plane(normal, triangle.axes.x_axis, d);
        let tolerance = tolerance_at(t);
        let is_inside = || edge_distances(&triangle, normal, d * t).min_element() >= -tolerance;
        let max_t = nearest.0 + if index < nearest_index { tolerance } else { -tolerance };
        if (0.0..max_t).contains(&t) && (normal.dot(d) < 0.0 || hits_back_faces) && is_inside() {
            (nearest, nearest_index) = ((t, normal), index);
        }
    }
    (nearest.0 < FAR).then_some(nearest)
}

/// The distance along `d` from zero to the plane through `point`.
fn distance_to_plane(normal: Vec3, point: Vec3, d: Vec3) -> f32 {
    normal.dot(point) * sign_nonzero(normal.dot(d)) / normal.dot(d).abs().max(1e-9)
}

/// The distance of a point from each of a triangle's edges, in its plane and positive inside.
pub fn edge_distances(triangle: &ConvexShape, normal: Vec3, point: Vec3) -> Vec3 {
    let c = triangle.vertices();
    [0, 1, 2].map(|k| (point - c[k]).dot(normal.cross(c[(k + 1) % 3] - c[k]).normalize())).into()
}

/// The height of the sphere on a capsule's core that a ray hits first. See
/// `shaders/common/math.wgsl`.
fn capsule_entry_height(origin: Vec3, d: Vec3, half_length: f32, radius: f32) -> f32 {
    let radial_squared = d.xz().length_squared().max(1e-12);
    let t_closest = -origin.xz().dot(d.xz()) / radial_squared;
    let closest = origin.xz() + d.xz() * t_closest;
    let t_entry =
        t_closest - ((radius * radius - closest.length_squared()).max(0.0) / radial_squared).sqrt();
    (origin.y + d.y * t_entry).clamp(-half_length, half_length)
}
