//! A game's loop: physics at a fixed step, frames at their own rate, and events that drive the rules.
//! A ball is kicked toward a goal every second.

use flotsam::{
    Backend, Body, Collider, EventKind, ForceMode, Interpolation, Material, Settings, World,
};

const STEP: f32 = 1.0 / 60.0;
const FRAME: f32 = 1.0 / 144.0;

fn main() -> flotsam::Result<()> {
    let mut world = World::new(Settings::default().timestep(STEP), Backend::Auto)?;
    world.add(Body::fixed().at([0.0, -0.5, 0.0]).collider(Collider::cuboid([60.0, 1.0, 60.0])))?;
    let mouth = Collider::cuboid([0.5, 2.4, 7.3]).trigger(true);
    let goal = world.add(Body::fixed().at([11.0, 1.2, 0.0]).collider(mouth))?;
    let football = Body::dynamic()
        .at([0.0, 0.11, 0.0])
        .mass(0.43)
        .interpolate(Interpolation::Interpolate)
        .events(true)
        .collider(Collider::sphere(0.11).material(Material::RUBBER));

    let mut balls = Vec::new();
    let mut unspent = 0.0;
    for frame in 0..5 * 144 {
        unspent += FRAME;
        while unspent >= STEP {
            unspent -= STEP;
            if world.steps() % 60 == 0 {
                let ball = world.add(football.clone())?;
                world.body(ball)?.add_force([5.0, 1.5, 0.0], ForceMode::Impulse)?;
                balls.push(ball);
            }
            world.step()?;
        }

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

        for pose in world.poses(&balls, unspent / STEP)? {
            if frame % 72 == 0 {
                println!("frame {frame}: draw a ball at {:.2}", pose.position);
            }
        }
    }
    Ok(())
}
