//! Drops crates of three densities on water, and prints how deep each one floats.

use flotsam::{Backend, Body, Collider, Settings, Water, World};

fn main() -> flotsam::Result<()> {
    let mut world = World::new(Settings::default().water(Water::at(0.0)), Backend::Auto)?;
    println!("Running on {}", world.backend().name);

    let densities = [200.0, 500.0, 800.0];
    let crates = world.add_bodies(densities.map(|density| {
        Body::dynamic()
            .at([density / 100.0, 2.0, 0.0])
            .density(density)
            .collider(Collider::cuboid([2.0, 1.0, 2.0]))
    }))?;
    for _ in 0..world.settings().steps_in(15.0) {
        world.step()?;
    }
    // By Archimedes' principle, a crate 1 m high floats density / 1000 metres deep.
    for (density, state) in densities.iter().zip(world.states(&crates)?) {
        println!("{density} kg/m³ floats {:.3} m deep", 0.5 - state.position.y);
    }
    Ok(())
}
