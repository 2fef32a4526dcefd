//! The ball that the T key throws.

use glam::Vec3;

use crate::render::TypicalBody;
use crate::{Body, Collider, Interpolation, Settings};

/// A heavy ball that starts between the eye and `aim`, on a ballistic arc through `aim`.
pub fn ball(
    TypicalBody { size, mass }: TypicalBody,
    settings: &Settings,
    eye: Vec3,
    aim: Vec3,
) -> Body {
    let radius = 0.9 * size;
    let path = (0.8 * (aim - eye)).clamp_length_max(30.0 * size);
    // A faster ball could tunnel through bodies between two steps.
    let speed = (0.7 * radius / settings.timestep).min(40.0 * size.sqrt());
    let flight_time = (path.length() / speed).max(settings.timestep);
    Body::dynamic()
        .at(aim - path)
        .velocity(path / flight_time - 0.5 * settings.gravity * flight_time)
        .mass(30.0 * mass)
        .interpolate(Interpolation::Interpolate)
        .collider(Collider::sphere(radius))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Backend, World};

    #[test]
    fn a_ball_passes_through_the_point_that_it_is_aimed_at() {
        let mut world = World::new(Settings::default(), Backend::Cpu).unwrap();
        let aim = Vec3::new(1.0, 2.0, 3.0);
        let ball = world
            .add(ball(TypicalBody::of(&world), world.settings(), Vec3::new(60.0, 30.0, 80.0), aim))
            .unwrap();
        let misses = (0..120).map(|_| {
            world.step().unwrap();
            world.state(ball).unwrap().position.distance(aim)
        });
        assert!(misses.fold(f32::MAX, f32::min) < 0.4);
    }
}
