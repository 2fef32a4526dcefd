//! Turns a collider's shape into triangles.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use crate::model::{Shape, Solid};

/// The facets around a round shape, and from its equator to a pole.
const SEGMENTS: u32 = 32;
const RINGS: u32 = 8;

/// A collider's surface, in its body's frame. Triangles are counter-clockwise from outside.
pub struct Surface {
    pub points: Vec<Vec3>,
    /// One for each point. A shape with flat faces has none.
    pub normals: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

pub fn tessellate(solid: &Solid) -> Surface {
    let Solid { half, radius, scale, .. } = *solid;
    let mut surface = match solid.shape {
        Shape::Box { .. } => cuboid(half),
        Shape::Sphere { .. } | Shape::Capsule { .. } => {
            let profile =
                [(-FRAC_PI_2, -half.y), (0.0, half.y)].into_iter().flat_map(|(first, y)| {
                    (0..=RINGS).map(move |ring| {
                        let normal =
                            Vec2::from_angle(first + FRAC_PI_2 * ring as f32 / RINGS as f32);
                        (radius * normal + Vec2::Y * y, normal)
                    })
                });
            revolve(&Vec::from_iter(profile), Vec3::ONE)
        }
        Shape::Cylinder { .. } => {
            let corners = [vec2(0.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(0.0, 1.0)];
            let edges = corners.array_windows().zip([Vec2::NEG_Y, Vec2::X, Vec2::Y]);
            let profile = edges.flat_map(|(&[from, to], normal)| [(from, normal), (to, normal)]);
            revolve(&Vec::from_iter(profile), half)
        }
        Shape::Convex(hull) => faceted(hull.vertices(), hull.triangles(), hull.0.centroid, scale),
        Shape::Mesh { mesh, .. } => {
            faceted(mesh.vertices(), mesh.triangles().to_vec(), mesh.0.center, scale)
        }
    };
    surface.points.iter_mut().for_each(|point| *point = solid.center + solid.rotation * *point);
    surface.normals.iter_mut().for_each(|normal| *normal = solid.rotation * *normal);
    surface
}

fn cuboid(half: Vec3) -> Surface {
    const FACES: [[u32; 4]; 6] =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corner = |k: u32| Vec3::from([1, 2, 4].map(|bit| if k & bit == 0 { -1.0 } else { 1.0 }));
    let triangles = FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    faceted(&Vec::from_iter((0..8).map(corner)), triangles, Vec3::ZERO, half)
}

fn faceted(points: &[Vec3], mut triangles: Vec<[u32; 3]>, center: Vec3, scale: Vec3) -> Surface {
    if scale.element_product() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.reverse());
    }
    let points = points.iter().map(|&point| (point - center) * scale).collect();
    Surface { points, normals: Vec::new(), triangles }
}

/// Turns a profile about Y, and stretches the result. The profile runs upward from the axis to the
/// axis. It has a point and a normal for each ring, each as its distance from the axis and its y.
fn revolve(profile: &[(Vec2, Vec2)], scale: Vec3) -> Surface {
    let mut surface = Surface { points: Vec::new(), normals: Vec::new(), triangles: Vec::new() };
    for (ring, &(point, normal)) in profile.iter().enumerate() {
        for segment in 0..SEGMENTS {
            let (sin, cos) = (TAU * segment as f32 / SEGMENTS as f32).sin_cos();
            let turned = |v: Vec2| vec3(v.x * sin, v.y, v.x * cos);
            surface.points.push(turned(point) * scale);
            surface.normals.push((turned(normal) / scale).normalize());
            if ring > 0 && profile[ring - 1].0.distance(point) > 1e-5 * point.length() {
                let [c, d] = [segment + 1, segment].map(|k| ring as u32 * SEGMENTS + k % SEGMENTS);
                let (a, b) = (d - SEGMENTS, c - SEGMENTS);
                // A ring on the axis is one point, so half of its triangles would have no area.
                surface.triangles.extend((ring > 1).then_some([a, b, c]));
                surface.triangles.extend((ring + 1 < profile.len()).then_some([a, c, d]));
            }
        }
    }
    surface
}
