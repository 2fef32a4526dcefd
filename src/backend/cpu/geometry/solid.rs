use glam::{Mat3, Quat, Vec3};

use super::storage::Hull;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::rotate;
use crate::pipeline::records::{Body, Collider, GeometryWord, State};

#[derive(Clone, Copy)]
pub enum Core<'a> {
    Box,
    Hull(Hull<'a>),
    /// Its corners are the solid's `axes`.
    Triangle,
}

/// Every point within `radius` of a core.
#[derive(Clone, Copy)]
pub struct Solid<'a> {
    pub center: Vec3,
    pub axes: Mat3,
    pub half: Vec3,
    pub radius: f32,
    pub core: Core<'a>,
}

impl<'a> Solid<'a> {
    /// A mesh counts as the box around it.
    pub fn of(collider: &Collider, geometry: &'a [GeometryWord], center: Vec3, axes: Mat3) -> Self {
        let core = Hull::of(collider, geometry).map_or(Core::Box, Core::Hull);
        Self { center, axes, half: collider.half, radius: collider.radius, core }
    }

    pub fn corners(&self) -> [Vec3; 3] {
        [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis]
    }

    pub fn triangle_normal(&self) -> Vec3 {
        let [a, b, c] = self.corners();
        (b - a).cross(c - a).normalize()
    }

    pub fn extent(&self) -> Vec3 {
        self.axes.abs() * self.half + self.radius
    }
}

/// A collider's centre, from `origin`, and its rotation.
pub fn stance_of(collider: &Collider, state: &State, origin: Vec3) -> (Vec3, Quat) {
    (
        (state.position - origin) + rotate(state.rotation, collider.center),
        state.rotation * collider.rotation,
    )
}

pub fn core_radius(collider: &Collider) -> f32 {
    collider.bounding_radius - collider.radius
}

pub fn filter_flags(body: &Body, collider: &Collider) -> BodyFlags {
    (body.flags & BodyFlags::FILTER).difference(BodyFlags::LAYER) | collider.flags.filter()
}
