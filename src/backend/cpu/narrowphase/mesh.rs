use glam::{Mat3, Vec3, vec3};

use super::contact::Contact;
use super::faces::{EDGE_ON, Footprint, frame_about};
use super::manifold::Meeting;
use crate::backend::cpu::geometry::gjk::{Gap, first_guess, gap_between};
use crate::backend::cpu::geometry::pieces::{Pieces, faces_away};
use crate::backend::cpu::geometry::raycast::{encloses, insets_of};
use crate::backend::cpu::geometry::solid::Solid;
use crate::backend::cpu::geometry::storage::Mesh;
use crate::pipeline::constants::geometry::{CAST_TOLERANCE, HIDDEN_EDGE, MESH_BATCH_SIZE};
use crate::pipeline::constants::narrowphase::{
    CONTACT_MARGIN, COS_COPLANAR, GRAZING_OVERLAP, WARM_START_TURN,
};
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{ColliderFlags, ManifoldFlags};
use crate::pipeline::math::{first_best, project};
use crate::pipeline::records::{GeometryWord, Manifold, Pair};

const PLACES: usize = MESH_BATCH_SIZE as usize;

/// In the mesh's axes, from the solid's centre.
struct Crew<'a> {
    solid: Solid<'a>,
    mesh: Mesh<'a>,
    origin: Vec3,
    margin: f32,
    is_smooth: bool,
    merged: [Contact; PLACES],
}

pub fn build(
    meeting: &Meeting,
    pair: &Pair,
    manifolds: &mut [Manifold],
    geometry: &[GeometryWord],
) {
    let &Meeting { a, b, margin, sides: [_, side], .. } = meeting;
    let Some(mesh) = Mesh::of(side.collider, geometry) else { return };
    let origin = b.axes.transpose_mul_vec3(a.center - b.center);
    let solid = Solid { center: Vec3::ZERO, axes: b.axes.transpose() * a.axes, ..a };
    let is_smooth = side.collider.flags.contains(ColliderFlags::SMOOTH) && a.half == Vec3::ZERO;
    let mut crew = Crew { solid, mesh, origin, margin, is_smooth, merged: [Contact::NONE; PLACES] };

    let old = manifolds.iter().filter(|old| old.flags.contains(ManifoldFlags::HAS_POINTS));
    let sunk = old.map(|old| CONTACT_MARGIN - old.separation.min_element()).fold(0.0, f32::max);
    let held: [Vec3; PLACES] = std::array::from_fn(|k| {
        b.axes.transpose_mul_vec3(manifolds[k].normal)
            * f32::from(manifolds[k].flags.contains(ManifoldFlags::HAS_POINTS))
    });
    let was_held_by = |normal: Vec3| held.iter().any(|own| own.dot(normal) > WARM_START_TURN);
    let mut pieces = Pieces::near(
        side.collider,
        geometry,
        origin,
        Vec3::ZERO,
        solid.extent() + margin.max(sunk),
    );
    pieces.walk.crew =
        [pair.part_number(), pair.part_count()].map(|parts| parts as u32 / MESH_BATCH_SIZE);
    let mut summit = solid.foot();
    while let Some((index, triangle)) = pieces.next(1.0) {
        let normal = -triangle.triangle_normal();
        let point = solid.support(normal, &mut summit);
        let width = normal.dot(triangle.axes.x_axis - point) - solid.radius;
        if width < margin && (margin == 0.0 || !faces_away(&triangle) || was_held_by(normal)) {
            crew.touch_triangle(&triangle, index, Gap { normal, width, point });
        }
    }
    if margin == 0.0 && encloses(side.collider, geometry, origin) {
        crew.merged[0] = Contact::one_point(Vec3::Y, Vec3::ZERO, -1.0);
    }

    let mut left = crew.merged.map(Some);
    for (manifold, normal) in manifolds.iter_mut().zip(held) {
        let score = |contact: &&mut Option<Contact>| match contact {
            Some(contact) if contact.depth() < FAR => contact.normal.dot(normal),
            Some(_) => WARM_START_TURN,
            None => -FAR,
        };
        let heir = first_best(&mut left, score).and_then(Option::take).unwrap_or(Contact::NONE);
        let Contact { normal, points, separation } = heir.lifted(solid.radius);
        let points = [0, 1, 2].map(|k| project(points, b.axes.row(k)) + a.center[k]);
        meeting.store(Contact { normal: b.axes * normal, points, separation }, manifold);
    }
}

impl Crew<'_> {
    fn touch_triangle(&mut self, triangle: &Solid, index: u32, plane: Gap) {
        let order = if self.mesh.is_mirrored() { [2, 1, 0] } else { [0, 1, 2] };
        let links = order.map(|k| self.mesh.corner(3 * index + k).link);
        let is_over_face = insets_of(triangle, -plane.normal, plane.point).min_element() >= 0.0
            && plane.width > -GRAZING_OVERLAP;

        let (mut gap, mut is_exact) = (plane, is_over_face);
        if self.margin == 0.0 || !is_over_face && !faces_away(triangle) && links != [HIDDEN_EDGE; 3]
        {
            gap = gap_between(
                &self.solid,
                triangle,
                first_guess(&self.solid, triangle),
                self.margin,
                GRAZING_OVERLAP,
            );
            if gap.width >= self.margin {
                return;
            } else if self.margin == 0.0 {
                self.merged[0] = Contact::one_point(Vec3::Y, Vec3::ZERO, gap.width);
                return;
            }
            is_exact = self.stands_out(triangle, links, -gap.normal);
            if !is_exact {
                gap = Gap { width: plane.width.max(gap.width.min(2.0 * gap.width)), ..plane };
            }
        }
        if !is_exact && gap.width > plane.width + CONTACT_MARGIN {
            return;
        }
        let mut print = Footprint::of(&self.solid, triangle, &gap, self.margin);
        if is_exact {
            print.add_witness(&gap);
        }
        if self.is_smooth && gap.normal.dot(plane.normal) > 0.766 {
            self.smooth(&mut print, triangle, index);
        }
        self.merge(print);
    }

    fn stands_out(&self, triangle: &Solid, links: [u32; 3], normal: Vec3) -> bool {
        let (own, corners) = (triangle.triangle_normal(), triangle.corners());
        let heights = triangle.axes.transpose_mul_vec3(normal);
        let (top, spread) = (heights.max_element(), heights.max_element() - heights.min_element());
        let is_high = heights.to_array().map(|height| top - height <= 0.02 * spread);
        let high_count = is_high.iter().filter(|&&high| high).count().min(2);
        let clears = |k: usize| {
            let along = (corners[(k + 1) % 3] - corners[k]).normalize();
            let is_held = usize::from(is_high[k]) + usize::from(is_high[(k + 1) % 3]) >= high_count;
            let far = match links[k] {
                _ if !is_held || normal.dot(along.cross(own)) <= 1e-3 => return true,
                NONE => return true,
                HIDDEN_EDGE => along.cross(own),
                corner => {
                    self.mesh.corner(corner).point * self.mesh.scale - self.origin - corners[k]
                }
            };
            normal.dot(far.reject_from_normalized(along).normalize()) <= 1e-3
        };
        normal.dot(own) > -EDGE_ON && (0..3).all(clears)
    }

    fn smooth(&self, print: &mut Footprint, triangle: &Solid, index: u32) {
        let [a, b, c] = triangle.corners();
        let areas = [b.cross(c - b), c.cross(a - c), a.cross(b - a)]
            .map(|area| -print.frame.z_axis.dot(area));
        let [p, q, r] = self.mesh.corners(self.mesh.triangle_count() + index);
        let blend = Mat3::from_cols(p, q, r) * Vec3::from(areas).max(Vec3::ZERO);
        (print.frame, print.level) = (frame_about(-(blend / self.mesh.scale).normalize()), 0.0);
    }

    fn merge(&mut self, mut print: Footprint) {
        let (depth, merged) = (print.depth(), &mut self.merged);
        if depth == FAR {
            return;
        }
        let likeness_of = |&k: &usize| match merged[k].depth() {
            FAR => -1.0,
            _ => merged[k].normal.dot(print.frame.z_axis),
        };
        let nearest = first_best(0..PLACES, likeness_of).unwrap_or(0);
        let shallowest = first_best(0..PLACES, |&k| merged[k].depth()).unwrap_or(0);
        let (likeness, widest) = (likeness_of(&nearest), merged[shallowest].depth());
        let can_join = likeness > WARM_START_TURN;
        if likeness < COS_COPLANAR && depth < widest && (widest > GRAZING_OVERLAP || !can_join) {
            merged[shallowest] = print.contact();
        } else if can_join {
            let old = merged[nearest];
            let [u, v] = [0, 1].map(|k| project(old.points, print.frame.col(k)));
            (0..4).for_each(|k| print.offer(vec3(u[k], v[k], old.separation[k])));
            merged[nearest] = print.contact();
            if old.depth() < depth + CAST_TOLERANCE {
                merged[nearest].normal = old.normal;
            }
        }
    }
}
