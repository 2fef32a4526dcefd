//! Contacts between a convex shape and a triangle mesh: collides the shape with each triangle of
//! one mesh batch, and merges the contacts by normal into the batch's manifolds. The twin of
//! `shaders/narrowphase/mesh.wgsl`.

use glam::{Mat3, Vec3, vec3};

use super::contact::Contact;
use super::faces::{COS_EDGE_ON, FaceOverlap, basis_around, relative_turn};
use super::manifold::PairContext;
use crate::backend::cpu::geometry::convex_shape::ConvexShape;
use crate::backend::cpu::geometry::gjk::{gjk_separation, initial_axis};
use crate::backend::cpu::geometry::pieces::{Pieces, is_back_facing};
use crate::backend::cpu::geometry::raycast::{edge_distances, mesh_contains};
use crate::backend::cpu::geometry::refine::Separation;
use crate::backend::cpu::geometry::storage::Mesh;
use crate::backend::cpu::simd::Vec3W;
use crate::pipeline::constants::geometry::{
    CAST_TOLERANCE, COS_CREASE, INACTIVE_EDGE, MESH_BATCH_SIZE,
};
use crate::pipeline::constants::narrowphase::{
    CONTACT_MARGIN, COS_COPLANAR, COS_WARM_START, GRAZING_OVERLAP,
};
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{ColliderFlags, ManifoldFlags};
use crate::pipeline::math::{first_best, project};
use crate::pipeline::records::{GeometryWord, Manifold, Pair, Params};

/// The number of manifolds in a batch.
const SLOTS: usize = MESH_BATCH_SIZE as usize;

/// The contacts of one mesh batch so far. Everything is in the mesh's axes, relative to the shape's
/// centre.
struct MeshBatch<'a> {
    shape: ConvexShape<'a>,
    mesh: Mesh<'a>,
    /// The shape's centre, relative to the mesh's.
    origin: Vec3,
    /// The shape's rotation against the mesh in this step.
    turn: Vec3,
    margin: f32,
    /// Whether the shape is a sphere and the mesh has vertex normals.
    is_smooth: bool,
    /// The points of these contacts lie on the shape's core.
    merged: [Contact; SLOTS],
}

/// Rebuilds the manifolds of one mesh batch.
pub fn build(
    context: &PairContext,
    pair: &Pair,
    manifolds: &mut [Manifold],
    geometry: &[GeometryWord],
    params: &Params,
) {
    let &PairContext { a, b, margin, sides: [_, side], .. } = context;
    let Some(mesh) = Mesh::of(side.collider, geometry) else { return };
    let origin = b.axes.transpose_mul_vec3(a.center - b.center);
    let shape = ConvexShape { center: Vec3::ZERO, axes: b.axes.transpose() * a.axes, ..a };
    let is_smooth = side.collider.flags.contains(ColliderFlags::SMOOTH) && a.half == Vec3::ZERO;
    let turn = b.axes.transpose_mul_vec3(relative_turn(context.sides, params));
    let mut batch =
        MeshBatch { shape, mesh, origin, turn, margin, is_smooth, merged: [Contact::NONE; SLOTS] };

    // The search widens by the old penetration, so that a shape that has sunk in still finds the
    // triangles that hold it.
    let old = manifolds.iter().filter(|old| old.flags.contains(ManifoldFlags::HAS_POINTS));
    let old_depth =
        old.map(|old| CONTACT_MARGIN - old.separation.min_element()).fold(0.0, f32::max);
    let old_normals: [Vec3; SLOTS] = std::array::from_fn(|k| {
        b.axes.transpose_mul_vec3(manifolds[k].normal)
            * f32::from(manifolds[k].flags.contains(ManifoldFlags::HAS_POINTS))
    });
    // Whether an old manifold had about this normal. A thin body can be pressed in past its centre,
    // so that it sees the triangle's back, and must not then fall through.
    let matches_old_normal =
        |normal: Vec3| old_normals.iter().any(|old| old.dot(normal) > COS_WARM_START);
    let mut pieces = Pieces::near(
        side.collider,
        geometry,
        origin,
        Vec3::ZERO,
        shape.aabb_half_extents() + margin.max(old_depth),
    );
    pieces.traversal.batch =
        [pair.part_number(), pair.part_count()].map(|parts| parts as u32 / MESH_BATCH_SIZE);
    let mut hint = shape.initial_hint();
    while let Some((index, triangle)) = pieces.next(1.0) {
        let normal = -triangle.triangle_normal();
        let point = shape.support(normal, &mut hint);
        let plane_gap = normal.dot(triangle.axes.x_axis - point) - shape.radius;
        if plane_gap < margin
            && (margin == 0.0 || !is_back_facing(&triangle) || matches_old_normal(normal))
        {
            batch.collide_triangle(
                &triangle,
                index,
                Separation { normal, distance: plane_gap, point },
            );
        }
    }
    // A trigger also overlaps when the shape is wholly inside a closed mesh.
    if margin == 0.0 && mesh_contains(side.collider, geometry, origin) {
        batch.merged[0] = Contact::one_point(Vec3::Y, Vec3::ZERO, -1.0);
    }

    // Each manifold takes the contact whose normal is most like its old one, to keep its impulses.
    let mut unclaimed = batch.merged.map(Some);
    for (manifold, normal) in manifolds.iter_mut().zip(old_normals) {
        let score = |contact: &&mut Option<Contact>| match contact {
            Some(contact) if contact.min_separation() < FAR => contact.normal.dot(normal),
            Some(_) => COS_WARM_START,
            None => -FAR,
        };
        let best_match =
            first_best(&mut unclaimed, score).and_then(Option::take).unwrap_or(Contact::NONE);
        let Contact { normal, points, separation } = best_match.offset_to_surface(shape.radius);
        let points = [0, 1, 2].map(|k| project(points, b.axes.row(k)) + a.center[k]);
        context.store_manifold(Contact { normal: b.axes * normal, points, separation }, manifold);
    }
}

impl MeshBatch<'_> {
    /// Collides the shape with one triangle. `plane` is the separation from the triangle's plane.
    /// Only an active edge, which is a convex or a boundary one, can give another normal than the
    /// face's.
    fn collide_triangle(&mut self, triangle: &ConvexShape, index: u32, plane: Separation) {
        let link = |k: u32| self.mesh.vertex(3 * index + k).link;
        let [p, q, r] = [link(0), link(1), link(2)];
        let neighbours = if self.mesh.is_mirrored() { [r, q, p] } else { [p, q, r] };
        let is_over_face = edge_distances(triangle, -plane.normal, plane.point).min_element()
            >= 0.0
            && plane.distance > -GRAZING_OVERLAP;

        // `is_exact` says that `closest` is the separation from the triangle itself, not just its
        // plane.
        let (mut closest, mut is_exact) = (plane, is_over_face);
        if self.margin == 0.0
            || !is_over_face && !is_back_facing(triangle) && neighbours != [INACTIVE_EDGE; 3]
        {
            if self.is_out_of_reach(triangle) {
                return;
            }
            closest = gjk_separation(
                &self.shape,
                triangle,
                initial_axis(&self.shape, triangle),
                self.margin,
                GRAZING_OVERLAP,
            );
            if closest.distance >= self.margin {
                return;
            } else if self.margin == 0.0 {
                self.merged[0] = Contact::one_point(Vec3::Y, Vec3::ZERO, closest.distance);
                return;
            }
            is_exact = self.is_valid_normal(triangle, neighbours, -closest.normal);
            if !is_exact {
                // Fall back to the face normal. A shape beside a step can reach far under the plane
                // of its top while barely touching it, so limit the depth to twice the true one.
                closest = Separation {
                    distance: plane.distance.max(closest.distance.min(2.0 * closest.distance)),
                    ..plane
                };
            }
        }
        if !is_exact && closest.distance > plane.distance + CONTACT_MARGIN {
            return;
        }
        let mut overlap = FaceOverlap::of(&self.shape, triangle, &closest, self.turn, self.margin);
        if is_exact {
            overlap.add_witness(&closest);
        }
        // Only a sphere is smoothed, and only within 40° of the face normal.
        if self.is_smooth && closest.normal.dot(plane.normal) > COS_CREASE {
            self.smooth_normal(&mut overlap, triangle, index);
        }
        self.merge_contact(overlap);
    }

    /// Whether the axis from the shape's centre to the nearest point of the triangle's outline
    /// separates them by the margin. That spares most triangles beside the shape a search by GJK.
    fn is_out_of_reach(&self, triangle: &ConvexShape) -> bool {
        let vertices = triangle.vertices();
        let start = Vec3W::from_fn(|lane| vertices[lane % 4 % 3]);
        let edge = Vec3W::from_fn(|lane| vertices[(lane % 4 + 1) % 3]) - start;
        let t = -start.dot(edge) / edge.length_squared().max(1e-30);
        let nearest = start + edge * t.clamp(0.0, 1.0);
        let distance = nearest.length();
        let k = Vec3::new(distance.lane(0), distance.lane(1), distance.lane(2)).min_position();
        let axis = nearest.lane(k) / distance.lane(k).max(1e-15);
        let reach = self.shape.support(axis, &mut self.shape.initial_hint()).dot(axis);
        let gap = triangle.axes.transpose_mul_vec3(axis).min_element() - reach - self.shape.radius;
        gap > self.margin + CAST_TOLERANCE
    }

    /// Whether the mesh's surface really has `normal`, which points from the triangle to the shape.
    /// Where it tilts outward over an edge that supports the contact, that edge must be a boundary,
    /// or be convex with a neighbour that falls away at least as steeply.
    fn is_valid_normal(&self, triangle: &ConvexShape, neighbours: [u32; 3], normal: Vec3) -> bool {
        let (face_normal, vertices) = (triangle.triangle_normal(), triangle.vertices());
        let heights = triangle.axes.transpose_mul_vec3(normal);
        let (top, spread) = (heights.max_element(), heights.max_element() - heights.min_element());
        let is_extreme = heights.to_array().map(|height| top - height <= 0.02 * spread);
        let extreme_count = is_extreme.iter().filter(|&&extreme| extreme).count().min(2);
        let edge_allows_normal = |k: usize| {
            let edge = (vertices[(k + 1) % 3] - vertices[k]).normalize();
            let supports_contact =
                usize::from(is_extreme[k]) + usize::from(is_extreme[(k + 1) % 3]) >= extreme_count;
            let to_neighbour = match neighbours[k] {
                _ if !supports_contact || normal.dot(edge.cross(face_normal)) <= 1e-3 => {
                    return true;
                }
                NONE => return true,
                INACTIVE_EDGE => edge.cross(face_normal),
                opposite => {
                    self.mesh.vertex(opposite).point * self.mesh.scale - self.origin - vertices[k]
                }
            };
            normal.dot(to_neighbour.reject_from_normalized(edge).normalize()) <= 1e-3
        };
        normal.dot(face_normal) > -COS_EDGE_ON && (0..3).all(edge_allows_normal)
    }

    /// Replaces a sphere's contact normal by the barycentric blend of the triangle's vertex
    /// normals.
    fn smooth_normal(&self, overlap: &mut FaceOverlap, triangle: &ConvexShape, index: u32) {
        let [a, b, c] = triangle.vertices();
        let areas = [b.cross(c - b), c.cross(a - c), a.cross(b - a)]
            .map(|area| -overlap.frame.z_axis.dot(area));
        let [p, q, r] = self.mesh.vertices(self.mesh.triangle_count() + index);
        let blend = Mat3::from_cols(p, q, r) * Vec3::from(areas).max(Vec3::ZERO);
        (overlap.frame, overlap.core_height) =
            (basis_around(-(blend / self.mesh.scale).normalize()), 0.0);
    }

    /// Adds a triangle's points to the batch. They join a contact with the same normal, to within
    /// 1°. Otherwise they take a free slot or replace the shallowest contact, if they are deeper.
    /// Failing that, or rather than replace a contact that touches, they join one within 25°, or
    /// else are dropped.
    fn merge_contact(&mut self, mut overlap: FaceOverlap) {
        let (new_gap, merged) = (overlap.min_separation(), &mut self.merged);
        if new_gap == FAR {
            return;
        }
        let cosine_to = |&k: &usize| match merged[k].min_separation() {
            FAR => -1.0,
            _ => merged[k].normal.dot(overlap.frame.z_axis),
        };
        let most_aligned = first_best(0..SLOTS, cosine_to).unwrap_or(0);
        let shallowest = first_best(0..SLOTS, |&k| merged[k].min_separation()).unwrap_or(0);
        let (max_cosine, max_gap) = (cosine_to(&most_aligned), merged[shallowest].min_separation());
        let can_join = max_cosine > COS_WARM_START;
        if max_cosine < COS_COPLANAR
            && new_gap < max_gap
            && (max_gap > GRAZING_OVERLAP || !can_join)
        {
            merged[shallowest] = overlap.contact();
        } else if can_join {
            let old = merged[most_aligned];
            let [u, v] = [0, 1].map(|k| project(old.points, overlap.frame.col(k)));
            (0..4).for_each(|k| overlap.add_candidate(vec3(u[k], v[k], old.separation[k])));
            merged[most_aligned] = overlap.contact();
            // The deeper of the two contacts gives the normal.
            if old.min_separation() < new_gap + CAST_TOLERANCE {
                merged[most_aligned].normal = old.normal;
            }
        }
    }
}
