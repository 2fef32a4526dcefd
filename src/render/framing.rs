//! Finds a camera that shows what matters in a world.

use glam::{BVec3, Quat, Vec3, Vec3Swizzles};

use super::Camera;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{Collider, State};
use crate::scene::SceneCamera;
use crate::{BodyHandle, Result, World};

/// The share of the picture that the bodies fill.
const FILL: f32 = 0.9;

/// Moves a camera as a body moves.
#[derive(Debug, Clone, Copy)]
pub struct Follower {
    pub body: BodyHandle,
    pub last: Vec3,
}

impl Follower {
    pub fn new(world: &mut World, body: BodyHandle) -> Result<Self> {
        Ok(Self { body, last: world.state(body)?.position })
    }

    /// How far the body's drawn pose has moved since this was last asked.
    pub fn travel(&mut self, world: &mut World, blend: Option<f32>) -> Result<Vec3> {
        let now = match blend {
            _ if !world.contains(self.body) => self.last,
            Some(blend) => world.poses(&[self.body], blend)?[0].position,
            None => world.state(self.body)?.position,
        };
        Ok(if now.is_finite() { now - std::mem::replace(&mut self.last, now) } else { Vec3::ZERO })
    }
}

/// A collider in the world.
struct Solid<'a>(&'a Collider, &'a State);

impl Solid<'_> {
    fn at(&self, local: Vec3) -> Vec3 {
        let Self(collider, state) = self;
        state.position + state.rotation * (collider.center + collider.rotation * local)
    }

    /// Balls whose hull it is.
    fn corners(&self) -> [(Vec3, f32); 8] {
        std::array::from_fn(|k| {
            let high = BVec3::new(k & 1 != 0, k & 2 != 0, k & 4 != 0);
            (self.at(Vec3::select(high, self.0.half, -self.0.half)), self.0.radius)
        })
    }

    fn nearest_to(&self, point: Vec3) -> Vec3 {
        let local = (self.1.rotation * self.0.rotation).conjugate() * (point - self.at(Vec3::ZERO));
        let core = local.clamp(-self.0.half, self.0.half);
        self.at(core + (local - core).clamp_length_max(self.0.radius))
    }
}

/// The scene's camera, with what it leaves open fitted to the bodies as they are now, or to `only`.
pub fn frame(
    world: &mut World,
    camera_settings: &SceneCamera,
    aspect: f32,
    only: Option<BodyHandle>,
) -> Result<Camera> {
    let memory = world.download(&[Buffer::Bodies, Buffer::States, Buffer::Colliders])?;
    let wanted = |body: u32| body != NONE && only.is_none_or(|only| only.slot() == body);
    let is_bare = |body: &BodyHandle| memory.bodies[body.slot() as usize].first_collider == NONE;
    let stand_in = |body: BodyHandle| Collider {
        body: body.slot(),
        radius: 0.5,
        bounding_radius: 0.5,
        rotation: Quat::IDENTITY,
        ..Collider::default()
    };
    let stand_ins: Vec<Collider> = world.bodies().filter(is_bare).map(stand_in).collect();
    let (moving, fixed): (Vec<Solid>, Vec<Solid>) = (memory.colliders.iter().chain(&stand_ins))
        .filter(|collider| wanted(collider.body))
        .map(|collider| Solid(collider, &memory.states[collider.body as usize]))
        .filter(|solid| solid.at(Vec3::ZERO).is_finite())
        .partition(|solid| {
            memory.bodies[solid.0.body as usize]
                .flags
                .intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC)
        });
    let mut balls = if moving.is_empty() {
        fixed.iter().flat_map(Solid::corners).collect()
    } else {
        with_surroundings(without_strays(&moving), &fixed)
    };
    if balls.is_empty() {
        balls.push((Vec3::ZERO, 1.0));
    }
    if let Some(water) = world.settings().water.as_ref().filter(|_| only.is_none()) {
        balls.push((extent(&balls).0.with_y(water.height), 0.0));
    }
    Ok(fit(&balls, camera_settings, aspect))
}

/// A few bodies that have fallen off the world must not shrink the rest to a dot.
fn without_strays(solids: &[Solid]) -> Vec<(Vec3, f32)> {
    let quantile = |share: f32, measure: &dyn Fn(&Solid) -> f32| {
        let mut values: Vec<f32> = solids.iter().map(measure).collect();
        let rank = (share * (values.len() - 1) as f32).round() as usize;
        *values.select_nth_unstable_by(rank, f32::total_cmp).1
    };
    let middle = Vec3::from([0, 1, 2].map(|k| quantile(0.5, &|solid| solid.at(Vec3::ZERO)[k])));
    let reach = |solid: &Solid| solid.at(Vec3::ZERO).distance(middle);
    let most = 6.0 * quantile(0.6, &|solid| reach(solid) + solid.0.bounding_radius);
    solids
        .iter()
        .filter(|solid| reach(solid) <= most || solid.at(Vec3::ZERO).y > middle.y)
        .flat_map(Solid::corners)
        .collect()
}

/// Adds the static colliders that are near: small ones whole, and of a floor the nearest point.
fn with_surroundings(mut balls: Vec<(Vec3, f32)>, fixed: &[Solid]) -> Vec<(Vec3, f32)> {
    let (middle, radius) = extent(&balls);
    for solid in fixed {
        let nearest = solid.nearest_to(middle);
        match (nearest.distance(middle) / radius, solid.0.bounding_radius / radius) {
            (..3.0, ..1.2) => balls.extend(solid.corners()),
            (..20.0, 1.2..) => balls.push((nearest, 0.0)),
            _ => {}
        }
    }
    balls
}

/// The middle of the box around them, and half its diagonal.
fn extent(balls: &[(Vec3, f32)]) -> (Vec3, f32) {
    let (low, high) =
        balls.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &(center, radius)| {
            (low.min(center - radius), high.max(center + radius))
        });
    (low.midpoint(high), 0.5 * low.distance(high))
}

fn fit(balls: &[(Vec3, f32)], camera_settings: &SceneCamera, aspect: f32) -> Camera {
    let &SceneCamera { position, target, yaw, pitch, zoom, fov } = camera_settings;
    let (middle, radius) = extent(balls);
    let mut camera = Camera { target: target.unwrap_or(middle), distance: 1.0, yaw, pitch, fov };
    let (into_view, slope) = (camera.rotation().conjugate(), FILL * camera.half_extent(aspect));
    // A ball is inside a side of slope s from the distance z + (|x| + r √(1 + s²)) / s.
    let needed = |&(center, radius): &(Vec3, f32)| {
        let seen = into_view * (center - camera.target);
        let margin = radius * (slope * slope + 1.0).map(f32::sqrt);
        seen.z + ((seen.xy().abs() + margin) / slope).max_element()
    };
    // A lone body gets some room around it.
    let least = if balls.len() <= 32 { 6.0 * radius.min(2.0) } else { 0.0 };
    camera.distance = balls.iter().map(needed).fold(least, f32::max) / zoom;
    position.into_iter().for_each(|eye| camera.stand_at(eye));
    camera
}
