//! Support mappings of a convex shape's core: its furthest vertex in a direction, for GJK, and the
//! face that looks most that way, for clipping. The twin of `shaders/geometry/support.wgsl`.

use glam::{Mat3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, vec3};

use super::convex_shape::{ConvexShape, Core};
use super::storage::Hull;
use crate::pipeline::constants::geometry::{FLAT_CAP_SLOPE, RIM_POINTS};
use crate::pipeline::constants::narrowphase::SIN_ALIGNED;
use crate::pipeline::math::{first_best, largest_axis, sign_nonzero, signs_nonzero, sin_cos};
use crate::pipeline::records::GeometryWord;

const fn vertex(x: f32, y: f32) -> GeometryWord {
    GeometryWord { point: vec3(x, y, 0.0), link: 0 }
}

/// The local vertices of a box's face. A triangle uses the first three, and a segment two.
const UNIT_SQUARE: [GeometryWord; 4] =
    [vertex(0.0, 0.0), vertex(1.0, 0.0), vertex(1.0, 1.0), vertex(0.0, 1.0)];

/// The local outline of a face.
#[derive(Clone, Copy)]
pub enum Outline<'a> {
    Polygon(&'a [GeometryWord]),
    /// The unit circle of a cylinder's cap, with this many vertices spaced evenly on it.
    Circle(u32),
}

/// A convex polygon, whose vertex k is `origin` + `axes` · (local vertex k), or a cylinder's cap.
pub struct Face<'a> {
    /// The outward normal, or zero for a segment: a sphere's or a capsule's core, or a line along a
    /// cylinder's side.
    pub normal: Vec3,
    pub origin: Vec3,
    pub axes: Mat3,
    pub outline: Outline<'a>,
}

impl Face<'_> {
    pub fn count(&self) -> usize {
        match self.outline {
            Outline::Polygon(vertices) => vertices.len(),
            Outline::Circle(count) => count as usize,
        }
    }

    #[inline]
    pub fn vertex(&self, k: usize) -> Vec3 {
        let local = match self.outline {
            Outline::Polygon(vertices) => vertices[k].point,
            Outline::Circle(count) => sin_cos(k as f32 / count as f32).yx().extend(0.0),
        };
        self.origin + self.axes * local
    }

    /// The same face in the coordinates of the orthonormal basis `frame`.
    #[inline]
    pub fn in_frame(self, frame: &Mat3) -> Self {
        let to_frame = frame.transpose();
        Self {
            normal: to_frame * self.normal,
            origin: to_frame * self.origin,
            axes: to_frame * self.axes,
            ..self
        }
    }
}

impl<'a> Hull<'a> {
    /// A hull's support vertex, by hill climbing along its edges from the given vertex.
    pub fn hill_climb(self, direction: Vec3, mut best: GeometryWord) -> GeometryWord {
        let height = |word: &GeometryWord| word.point.dot(direction);
        while let Some(next) = self.linked(&best).iter().find(|next| height(next) > height(&best)) {
            best = *next;
        }
        best
    }

    /// A hull's support face: the better aligned of the two faces at the support vertex's most
    /// level edge.
    fn hull_support_face(self, direction: Vec3) -> &'a GeometryWord {
        let top = self.hill_climb(direction, self.0[0]);
        let edges = self.linked(&top);
        let slope = |&k: &usize| (edges[k].point - top.point).normalize().dot(direction);
        let level_edge = first_best(0..edges.len(), slope).unwrap_or(0);
        let [left, right] =
            [level_edge, (level_edge + 1) % edges.len()].map(|k| self.left_face(&edges[k]));
        if (right.point - left.point).dot(direction) > 0.0 { right } else { left }
    }
}

impl<'a> ConvexShape<'a> {
    /// The vertex at which the first hill climb starts. Only hulls use it.
    pub fn initial_hint(&self) -> GeometryWord {
        if let Core::Hull(hull) = self.core { hull.0[0] } else { GeometryWord::default() }
    }

    /// The point of the core that is furthest along `direction`. `hint` holds the vertex at which
    /// the last hill climb ended, which is usually close to the next.
    #[inline(always)]
    pub fn support(&self, direction: Vec3, hint: &mut GeometryWord) -> Vec3 {
        let local = self.axes.transpose_mul_vec3(direction);
        let vertex = match self.core {
            Core::Box => signs_nonzero(local) * self.half,
            Core::Triangle => largest_axis(local),
            Core::Cylinder => {
                let to_cap = self.axes.y_axis * (sign_nonzero(local.y) * self.half.y);
                return self.center + to_cap + self.rim_offset(direction);
            }
            Core::Hull(hull) => {
                *hint = hull.hill_climb(local, *hint);
                hint.point
            }
        };
        self.center + self.axes * vertex
    }

    /// The outward face normals, for SAT. A triangle has two, and a sphere or a capsule none. A
    /// cylinder's depend on the `other` shape.
    pub fn face_normals(&self, other: &ConvexShape) -> impl Iterator<Item = Vec3> {
        let count = match self.core {
            Core::Hull(hull) => hull.faces().len(),
            Core::Triangle => 2,
            Core::Cylinder => 9,
            Core::Box if self.radius > 0.0 => 0,
            Core::Box => 6,
        };
        (0..count).map(|k| match (self.core, [1.0, -1.0][k % 2]) {
            (Core::Hull(hull), _) => self.axes * hull.faces()[k].point,
            (Core::Triangle, side) => side * self.triangle_normal(),
            (Core::Cylinder, side) => self.cylinder_normal(k / 2, side, other),
            (Core::Box, side) => side * self.axes.col(k / 2),
        })
    }

    /// A cylinder's axes for SAT. Three pairs are perpendicular to its axis and to an axis or an
    /// edge of the `other` shape, one is its caps' normals, and the last axis is its side's normal,
    /// toward the other shape.
    fn cylinder_normal(&self, pair: usize, side: f32, other: &ConvexShape) -> Vec3 {
        let edge = match (pair, other.core) {
            (3, _) => return side * self.axes.y_axis,
            (4, _) => Vec3::ZERO,
            (_, Core::Triangle) => other.axes.col((pair + 1) % 3) - other.axes.col(pair),
            _ => other.axes.col(pair),
        };
        let perpendicular = self.axes.y_axis.cross(edge);
        if perpendicular.length() > SIN_ALIGNED * edge.length() {
            side * perpendicular.normalize()
        } else {
            self.side_normal(other.center)
        }
    }

    /// A cylinder's support face: a cap within 45° of its normal, and else the furthest line along
    /// its side. A cap's vertex 0 is the point that will be furthest once the cylinder has turned by
    /// the small rotation vector `turn`.
    pub fn cylinder_face(&self, direction: Vec3, turn: Vec3) -> Face<'a> {
        let &Self { center, axes, half, .. } = self;
        let local = axes.transpose_mul_vec3(direction);
        if local.y.abs() < local.xz().length() {
            let half_axis = axes.y_axis * half.y;
            return Face {
                normal: Vec3::ZERO,
                origin: center - half_axis + self.rim_offset(direction),
                axes: Mat3::from_cols(2.0 * half_axis, Vec3::ZERO, Vec3::ZERO),
                outline: Outline::Polygon(&UNIT_SQUARE[..2]),
            };
        }
        let normal = axes.y_axis * sign_nonzero(local.y);
        let slope = local.xz() - axes.transpose_mul_vec3(turn.cross(axes.y_axis)).xz() * local.y;
        let first =
            if slope.length() > FLAT_CAP_SLOPE { (slope * half.xz()).normalize() } else { Vec2::X };
        let [u, v] = [first, first.perp()].map(|p| axes * (vec3(p.x, 0.0, p.y) * half));
        Face {
            normal,
            origin: center + normal * half.y,
            axes: Mat3::from_cols(u, v, Vec3::ZERO),
            outline: Outline::Circle(RIM_POINTS),
        }
    }

    /// The face of the core that looks most along `direction`. A triangle always gives its front.
    pub fn support_face(&self, direction: Vec3) -> Face<'a> {
        let &Self { center, axes, half, .. } = self;
        let local = axes.transpose_mul_vec3(direction);
        let polygon = |normal, origin, u, v, count: usize| Face {
            normal,
            origin,
            axes: Mat3::from_cols(u, v, Vec3::ZERO),
            outline: Outline::Polygon(&UNIT_SQUARE[..count]),
        };
        match self.core {
            Core::Hull(hull) => {
                let face = hull.hull_support_face(local);
                Face {
                    normal: axes * face.point,
                    origin: center,
                    axes,
                    outline: Outline::Polygon(hull.linked(face)),
                }
            }
            Core::Triangle => {
                let [a, b, c] = self.vertices();
                polygon(self.triangle_normal(), a, b - a, c - b, 3)
            }
            Core::Cylinder => self.cylinder_face(direction, Vec3::ZERO),
            Core::Box if self.radius > 0.0 => {
                let half_axis = axes.y_axis * half.y;
                polygon(Vec3::ZERO, center - half_axis, 2.0 * half_axis, Vec3::ZERO, 2)
            }
            Core::Box => {
                let axis = largest_axis(local.abs());
                let side = sign_nonzero(local.dot(axis));
                let (u, v) = (axes * (axis.zxy() * half), axes * (axis.yzx() * half) * side);
                let face_center = center + axes * (axis * half) * side;
                polygon(axes * axis * side, face_center - u - v, 2.0 * u, 2.0 * v, 4)
            }
        }
    }
}
