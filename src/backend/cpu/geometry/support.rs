use glam::{Mat3, Vec3, Vec3Swizzles, vec3};

use super::solid::{Core, Solid};
use super::storage::Hull;
use crate::pipeline::math::{first_best, largest_axis, sign_nonzero, signs_nonzero};
use crate::pipeline::records::GeometryWord;

const fn corner(x: f32, y: f32) -> GeometryWord {
    GeometryWord { point: vec3(x, y, 0.0), link: 0 }
}

const UNIT_SQUARE: [GeometryWord; 4] =
    [corner(0.0, 0.0), corner(1.0, 0.0), corner(1.0, 1.0), corner(0.0, 1.0)];

pub struct Face<'a> {
    pub normal: Vec3,
    origin: Vec3,
    axes: Mat3,
    corners: &'a [GeometryWord],
}

impl Face<'_> {
    pub fn count(&self) -> usize {
        self.corners.len()
    }

    pub fn corner(&self, k: usize) -> Vec3 {
        self.origin + self.axes * self.corners[k].point
    }

    pub fn in_frame(self, frame: &Mat3) -> Self {
        let back = frame.transpose();
        Self {
            normal: back * self.normal,
            origin: back * self.origin,
            axes: back * self.axes,
            ..self
        }
    }
}

impl<'a> Hull<'a> {
    pub fn climb(self, direction: Vec3, mut best: GeometryWord) -> GeometryWord {
        let height = |cell: &GeometryWord| cell.point.dot(direction);
        while let Some(next) = self.linked(&best).iter().find(|next| height(next) > height(&best)) {
            best = *next;
        }
        best
    }

    fn highest_face(self, direction: Vec3) -> &'a GeometryWord {
        let summit = self.climb(direction, self.0[0]);
        let spokes = self.linked(&summit);
        let slope = |&k: &usize| (spokes[k].point - summit.point).normalize().dot(direction);
        let level = first_best(0..spokes.len(), slope).unwrap_or(0);
        let [left, right] = [level, (level + 1) % spokes.len()].map(|k| self.left_of(&spokes[k]));
        if (right.point - left.point).dot(direction) > 0.0 { right } else { left }
    }
}

impl<'a> Solid<'a> {
    pub fn foot(&self) -> GeometryWord {
        if let Core::Hull(hull) = self.core { hull.0[0] } else { GeometryWord::default() }
    }

    #[inline]
    pub fn support(&self, direction: Vec3, summit: &mut GeometryWord) -> Vec3 {
        let local = self.axes.transpose_mul_vec3(direction);
        let corner = match self.core {
            Core::Box => signs_nonzero(local) * self.half,
            Core::Triangle => largest_axis(local),
            Core::Hull(hull) => {
                *summit = hull.climb(local, *summit);
                summit.point
            }
        };
        self.center + self.axes * corner
    }

    pub fn face_normals(&self) -> impl Iterator<Item = Vec3> {
        let count = match self.core {
            Core::Hull(hull) => hull.faces().len(),
            Core::Triangle => 2,
            Core::Box if self.radius > 0.0 => 0,
            Core::Box => 6,
        };
        (0..count).map(|k| match (self.core, [1.0, -1.0][k % 2]) {
            (Core::Hull(hull), _) => self.axes * hull.faces()[k].point,
            (Core::Triangle, side) => side * self.triangle_normal(),
            (Core::Box, side) => side * self.axes.col(k / 2),
        })
    }

    pub fn face_toward(&self, direction: Vec3) -> Face<'a> {
        let &Self { center, axes, half, .. } = self;
        let local = axes.transpose_mul_vec3(direction);
        let flat = |normal, origin, u, v, count: usize| Face {
            normal,
            origin,
            axes: Mat3::from_cols(u, v, Vec3::ZERO),
            corners: &UNIT_SQUARE[..count],
        };
        match self.core {
            Core::Hull(hull) => {
                let face = hull.highest_face(local);
                Face { normal: axes * face.point, origin: center, axes, corners: hull.linked(face) }
            }
            Core::Triangle => {
                let [a, b, c] = self.corners();
                flat(self.triangle_normal(), a, b - a, c - b, 3)
            }
            Core::Box if self.radius > 0.0 => {
                let reach = axes.y_axis * half.y;
                flat(Vec3::ZERO, center - reach, 2.0 * reach, Vec3::ZERO, 2)
            }
            Core::Box => {
                let axis = largest_axis(local.abs());
                let side = sign_nonzero(local.dot(axis));
                let (u, v) = (axes * (axis.zxy() * half), axes * (axis.yzx() * half) * side);
                let middle = center + axes * (axis * half) * side;
                flat(axes * axis * side, middle - u - v, 2.0 * u, 2.0 * v, 4)
            }
        }
    }
}
