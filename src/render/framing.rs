//! Aims the camera: fits it to the bodies of a world, and makes it follow one of them.

use glam::{BVec3, Quat, Vec3, Vec3Swizzles};

use super::camera::Camera;
use crate::model::Framing;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{Collider, State};
use crate::world::Tiles;
use crate::{BodyHandle, Result, World};

/// The fraction of the picture's width or height that the bodies fill.
const FILL: f32 = 0.9;
/// The gap between the worlds of a batch, as a fraction of their longest side.
const TILE_GAP: f32 = 0.5;
const FRAMED_BUFFERS: [Buffer; 3] = [Buffer::Bodies, Buffer::States, Buffer::Colliders];

/// Tracks a body's motion, so that a camera can move with it.
#[derive(Debug, Clone, Copy)]
pub struct Follower {
    pub body: BodyHandle,
    pub last_position: Vec3,
}

impl Follower {
    pub fn new(world: &mut World, body: BodyHandle) -> Result<Self> {
        Ok(Self { body, last_position: world.state(body)?.position })
    }

    /// The displacement of the body's drawn position since the last call. It is zero if the body
    /// has been removed, or its position is not finite.
    pub fn displacement(&mut self, world: &mut World, blend: Option<f32>) -> Result<Vec3> {
        let position = match blend {
            _ if !world.contains(self.body) => self.last_position,
            Some(blend) => world.poses(&[self.body], blend)?[0].position,
            None => world.state(self.body)?.position,
        };
        Ok(if position.is_finite() {
            position - std::mem::replace(&mut self.last_position, position)
        } else {
            Vec3::ZERO
        })
    }
}

/// A collider with the state of its body.
struct PlacedCollider<'a> {
    collider: &'a Collider,
    state: &'a State,
}

/// A centre and a radius. The camera is fitted to a set of these.
type Sphere = (Vec3, f32);

impl PlacedCollider<'_> {
    fn center(&self) -> Vec3 {
        self.to_world(Vec3::ZERO)
    }

    /// Transforms a point from the collider's frame to world space.
    fn to_world(&self, local: Vec3) -> Vec3 {
        let Self { collider, state } = self;
        state.position + state.rotation * (collider.center + collider.rotation * local)
    }

    /// Eight spheres whose convex hull encloses the collider.
    fn corners(&self) -> [Sphere; 8] {
        let &Collider { half_extents: half, radius, .. } = self.collider;
        std::array::from_fn(|k| {
            let high = BVec3::new(k & 1 != 0, k & 2 != 0, k & 4 != 0);
            (self.to_world(Vec3::select(high, half, -half)), radius)
        })
    }

    /// The closest point of the collider, which is taken as a rounded box.
    fn nearest_to(&self, point: Vec3) -> Vec3 {
        let local =
            (self.state.rotation * self.collider.rotation).conjugate() * (point - self.center());
        let core = local.clamp(-self.collider.half_extents, self.collider.half_extents);
        self.to_world(core + (local - core).clamp_length_max(self.collider.radius))
    }
}

/// Fits a camera to the moving bodies and their surroundings, or to the body `only`. `aspect` is
/// the picture's width over its height. This reads the bodies back from the device.
pub fn fit_camera(
    world: &mut World,
    framing: &Framing,
    aspect: f32,
    only: Option<BodyHandle>,
) -> Result<Camera> {
    arrange_worlds(world)?;
    let mut memory = world.download(&FRAMED_BUFFERS)?;
    for (slot, state) in (0..).zip(&mut memory.states) {
        state.position += world.tile_offset(slot);
    }
    let mut spheres = spheres_to_show(world, &memory, Outliers::Below, |slot| {
        only.is_none_or(|only| only.slot() == slot)
    });
    // Keep the water's surface in view.
    if let Some(water) = world.settings().water.as_ref().filter(|_| only.is_none()) {
        spheres.push((bounding_sphere(&spheres).0.with_y(water.height), 0.0));
    }
    Ok(fit(&spheres, framing, aspect))
}

/// Gives each world of a batch a tile of a square grid, unless that has been done. A tile has room for
/// the moving bodies and their surroundings in any of the worlds.
pub fn arrange_worlds(world: &mut World) -> Result<()> {
    if world.world_count() > 1 && world.tiles.is_none() {
        let memory = world.download(&FRAMED_BUFFERS)?;
        let (low, high) = bounds(&spheres_to_show(world, &memory, Outliers::FarBelow, |_| true));
        // What is tall needs room to fall.
        let gap = TILE_GAP * (high - low).max_element();
        let columns = (world.world_count() as f64).sqrt().ceil() as u32;
        world.tiles =
            Some(Tiles { columns, size: (high - low).xz() + gap, center: low.midpoint(high).xz() });
    }
    Ok(())
}

/// Encloses those of the moving bodies whose slots are wanted, and their surroundings. It is never empty.
fn spheres_to_show(
    world: &World,
    memory: &Memory,
    outliers: Outliers,
    is_wanted: impl Fn(u32) -> bool,
) -> Vec<Sphere> {
    let wanted = |body: u32| body != NONE && is_wanted(body);
    // A body with no collider counts as a sphere of 1 m diameter.
    let has_no_collider =
        |body: &BodyHandle| memory.bodies[body.slot() as usize].first_collider == NONE;
    let placeholder = |body: BodyHandle| Collider {
        body: body.slot(),
        radius: 0.5,
        bounding_radius: 0.5,
        rotation: Quat::IDENTITY,
        ..Collider::default()
    };
    let placeholders: Vec<Collider> =
        world.bodies().filter(has_no_collider).map(placeholder).collect();
    let colliders = memory.colliders.iter().chain(&placeholders);
    let (moving, fixed): (Vec<_>, Vec<_>) = colliders
        .filter(|collider| wanted(collider.body))
        .map(|collider| PlacedCollider { collider, state: &memory.states[collider.body as usize] })
        .filter(|placed| placed.center().is_finite())
        .partition(|placed| {
            memory.bodies[placed.collider.body as usize]
                .flags
                .intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC)
        });
    let mut spheres = if moving.is_empty() {
        fixed.iter().flat_map(PlacedCollider::corners).collect()
    } else {
        with_surroundings(without_outliers(&moving, outliers), &fixed)
    };
    if spheres.is_empty() {
        spheres.push((Vec3::ZERO, 1.0));
    }
    spheres
}

/// Which of the colliders that are far from the median position to leave out. A few bodies that have
/// fallen off the world must not shrink the rest to a dot.
#[derive(Clone, Copy, PartialEq)]
enum Outliers {
    Below,
    /// A tile must also hold a lone body on the ground, or that would meet the next world's.
    FarBelow,
}

/// The corners of the other colliders.
fn without_outliers(colliders: &[PlacedCollider], outliers: Outliers) -> Vec<Sphere> {
    let quantile = |fraction: f32, measure: &dyn Fn(&PlacedCollider) -> f32| {
        let mut values: Vec<f32> = colliders.iter().map(measure).collect();
        let rank = (fraction * (values.len() - 1) as f32).round() as usize;
        *values.select_nth_unstable_by(rank, f32::total_cmp).1
    };
    let middle = Vec3::from([0, 1, 2].map(|k| quantile(0.5, &|placed| placed.center()[k])));
    let distance_of = |placed: &PlacedCollider| placed.center().distance(middle);
    let max_distance =
        6.0 * quantile(0.6, &|placed| distance_of(placed) + placed.collider.bounding_radius);
    let floor = if outliers == Outliers::Below { middle.y } else { middle.y - max_distance };
    colliders
        .iter()
        .filter(|placed| distance_of(placed) <= max_distance || placed.center().y > floor)
        .flat_map(PlacedCollider::corners)
        .collect()
}

/// Adds the static colliders nearby: all of a small one, but only the nearest point of a large one
/// such as a floor.
fn with_surroundings(mut spheres: Vec<Sphere>, fixed: &[PlacedCollider]) -> Vec<Sphere> {
    let (middle, radius) = bounding_sphere(&spheres);
    for placed in fixed {
        let nearest = placed.nearest_to(middle);
        match (nearest.distance(middle) / radius, placed.collider.bounding_radius / radius) {
            (..3.0, ..1.2) => spheres.extend(placed.corners()),
            (..20.0, 1.2..) => spheres.push((nearest, 0.0)),
            _ => {}
        }
    }
    spheres
}

/// The corners of the AABB of the spheres.
fn bounds(spheres: &[Sphere]) -> (Vec3, Vec3) {
    spheres.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &(center, radius)| {
        (low.min(center - radius), high.max(center + radius))
    })
}

/// The sphere around the AABB of the spheres.
fn bounding_sphere(spheres: &[Sphere]) -> (Vec3, f32) {
    let (low, high) = bounds(spheres);
    (low.midpoint(high), 0.5 * low.distance(high))
}

/// Backs the camera away from its target until every sphere is inside the frustum.
fn fit(spheres: &[Sphere], framing: &Framing, aspect: f32) -> Camera {
    let &Framing { position, target, yaw, pitch, zoom, fov } = framing;
    let (middle, radius) = bounding_sphere(spheres);
    let mut camera = Camera { target: target.unwrap_or(middle), distance: 1.0, yaw, pitch, fov };
    let (to_view, slope) = (camera.rotation().conjugate(), FILL * camera.half_extent(aspect));
    // A sphere at (x, z) in view space is inside a frustum plane of slope s if the eye's distance
    // is at least z + (|x| + r √(1 + s²)) / s.
    let distance_to_fit = |&(center, radius): &Sphere| {
        let in_view = to_view * (center - camera.target);
        let margin = radius * (slope * slope + 1.0).map(f32::sqrt);
        in_view.z + ((in_view.xy().abs() + margin) / slope).max_element()
    };
    // Leave space around a scene of up to four colliders, which have eight spheres each.
    let min_distance = if spheres.len() <= 32 { 6.0 * radius.min(2.0) } else { 0.0 };
    camera.distance = spheres.iter().map(distance_to_fit).fold(min_distance, f32::max) / zoom;
    position.into_iter().for_each(|eye| camera.set_eye(eye));
    camera
}
