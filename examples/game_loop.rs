//! A game loop with physics at a fixed timestep, rendering at a different rate, and game rules
//! driven by events. A ball is kicked toward a goal every second.

use flotsam::{
    Backend, Body, Collider, EventKind, ForceMode, Interpolation, Material, Settings, World,
};

/// The simulated time per physics step, in seconds.
const TIMESTEP: f32 = 1.0 / 60.0;
/// The time between rendered frames, in seconds. A real game would measure it.
const FRAME_TIME: f32 = 1.0 / 144.0;

fn main() -> flotsam::Result<()> {
    let mut world = World::new(Settings::default().timestep(TIMESTEP), Backend::Auto)?;
    world.add(Body::fixed().at([0.0, -0.5, 0.0]).collider(Collider::cuboid([60.0, 1.0, 60.0])))?;
    let goal_mouth = Collider::cuboid([0.5, 2.4, 7.3]).trigger(true);
    let goal = world.add(Body::fixed().at([11.0, 1.2, 0.0]).collider(goal_mouth))?;
    let football = Body::dynamic()
        .at([0.0, 0.11, 0.0])
        .mass(0.43)
        .interpolate(Interpolation::Interpolate)
        .events(true)
        .collider(Collider::sphere(0.11).material(Material::RUBBER));

    let mut balls = Vec::new();
    // Frame time that the physics has not yet simulated.
    let mut accumulator = 0.0;
    for frame in 0..5 * 144 {
        accumulator += FRAME_TIME;
        while accumulator >= TIMESTEP {
            accumulator -= TIMESTEP;
            if world.steps() % 60 == 0 {
                let ball = world.add(football.clone())?;
                world.body(ball)?.add_force([5.0, 1.5, 0.0], ForceMode::Impulse)?;
                balls.push(ball);
            }
            world.step()?;
        }

        // Only the balls have asked for events, so `event.body` is always a ball.
        for event in world.take_events()? {
            match (event.kind, event.contact) {
                (EventKind::TriggerEnter, _) if event.other == Some(goal) => {
                    println!("step {}: goal!", event.step);
                    world.remove(event.body)?;
                    balls.retain(|&ball| ball != event.body);
                }
                (EventKind::CollisionEnter, Some(contact)) if contact.impulse > 1.0 => {
                    println!("step {}: a thud at {:.1}", event.step, contact.points()[0]);
                }
                _ => {}
            }
        }

        // A frame falls between two steps, so draw poses that are interpolated between them.
        for pose in world.poses(&balls, accumulator / TIMESTEP)? {
            if frame % 72 == 0 {
                println!("frame {frame}: draw a ball at {:.2}", pose.position);
            }
        }
    }
    Ok(())
}
