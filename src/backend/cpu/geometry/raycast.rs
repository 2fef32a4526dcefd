use glam::{Vec3, Vec3Swizzles, vec3};

use super::pieces::Pieces;
use super::solid::Solid;
use super::storage::{Hull, Mesh};
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::ColliderFlags;
use crate::pipeline::math::{largest_axis, sign_nonzero, signs_nonzero};
use crate::pipeline::records::{Collider, GeometryWord};

/// The travel and the normal.
type RayHit = Option<(f32, Vec3)>;

pub fn cast_ray(
    collider: &Collider,
    geometry: &[GeometryWord],
    start: Vec3,
    d: Vec3,
    limit: f32,
) -> RayHit {
    match Hull::of(collider, geometry) {
        Some(hull) => ray_hull(hull, start, d),
        None if collider.flags.contains(ColliderFlags::MESH) => {
            ray_mesh(collider, geometry, start, d, limit, false)
        }
        None if collider.radius == 0.0 => ray_box(collider.half, start, d),
        None => ray_round(collider.half.y, collider.radius, start, d),
    }
}

pub fn encloses(mesh: &Collider, geometry: &[GeometryWord], point: Vec3) -> bool {
    let d = vec3(0.48, 0.8, 0.36);
    Mesh::of(mesh, geometry).is_some_and(Mesh::is_closed)
        && ray_mesh(mesh, geometry, point, d, 1e9, true)
            .is_some_and(|(_, normal)| normal.dot(d) > 0.0)
}

fn ray_box(half: Vec3, start: Vec3, d: Vec3) -> RayHit {
    let (pace, middle) = (d.abs().max(Vec3::splat(1e-9)).recip(), -start * signs_nonzero(d));
    let (entry, exit) = ((middle - half) * pace, ((middle + half) * pace).min_element());
    let hit = (entry.max_element(), -largest_axis(entry) * signs_nonzero(d));
    (0.0..=exit).contains(&hit.0).then_some(hit)
}

fn ray_round(half_length: f32, radius: f32, start: Vec3, d: Vec3) -> RayHit {
    let origin = start - Vec3::Y * capsule_entry_height(start, d, half_length, radius);
    let miss = origin - d * origin.dot(d);
    let chord_squared = radius * radius - miss.length_squared();
    let half_chord = chord_squared.max(0.0).sqrt();
    let travel = -origin.dot(d) - half_chord;
    (chord_squared > 0.0 && travel >= 0.0).then(|| (travel, (miss - d * half_chord).normalize()))
}

fn ray_hull(hull: Hull, start: Vec3, d: Vec3) -> RayHit {
    let (mut entry, mut exit) = ((-FAR, Vec3::Y), FAR);
    for face in hull.faces() {
        let travel = travel_to_plane(face.point, hull.linked(face)[0].point - start, d);
        if face.point.dot(d) >= 0.0 {
            exit = exit.min(travel);
        } else if travel > entry.0 {
            entry = (travel, face.point);
        }
    }
    (0.0..=exit).contains(&entry.0).then_some(entry)
}

fn ray_mesh(
    mesh: &Collider,
    geometry: &[GeometryWord],
    start: Vec3,
    d: Vec3,
    limit: f32,
    hits_backs: bool,
) -> RayHit {
    let (mut nearest, mut pieces) =
        ((FAR, Vec3::Y), Pieces::near(mesh, geometry, start, d, Vec3::ZERO));
    let slack_at = |travel: f32| 1e-6 * (start.abs().max_element() + travel.abs());
    let mut winner = NONE;
    while let Some((index, triangle)) =
        pieces.next(limit.min(nearest.0 + 4.0 * slack_at(nearest.0)))
    {
        let normal = triangle.triangle_normal();
        let travel = travel_to_plane(normal, triangle.axes.x_axis, d);
        let slack = slack_at(travel);
        let is_within = || insets_of(&triangle, normal, d * travel).min_element() >= -slack;
        let end = nearest.0 + if index < winner { slack } else { -slack };
        if (0.0..end).contains(&travel) && (normal.dot(d) < 0.0 || hits_backs) && is_within() {
            (nearest, winner) = ((travel, normal), index);
        }
    }
    (nearest.0 < FAR).then_some(nearest)
}

fn travel_to_plane(normal: Vec3, point: Vec3, d: Vec3) -> f32 {
    normal.dot(point) * sign_nonzero(normal.dot(d)) / normal.dot(d).abs().max(1e-9)
}

pub fn insets_of(triangle: &Solid, normal: Vec3, point: Vec3) -> Vec3 {
    let c = triangle.corners();
    [0, 1, 2].map(|k| (point - c[k]).dot(normal.cross(c[(k + 1) % 3] - c[k]).normalize())).into()
}

fn capsule_entry_height(start: Vec3, d: Vec3, half_length: f32, radius: f32) -> f32 {
    let slant = d.xz().length_squared().max(1e-12);
    let nearest = -start.xz().dot(d.xz()) / slant;
    let aside = start.xz() + d.xz() * nearest;
    let entry = nearest - ((radius * radius - aside.length_squared()).max(0.0) / slant).sqrt();
    (start.y + d.y * entry).clamp(-half_length, half_length)
}
