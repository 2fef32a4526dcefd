//! The prelude of the test suite: shared GPU devices, a world on each backend, common bodies and
//! settings, and approximate assertions. It also re-exports the crate's public API.

use std::io::Write;
use std::sync::{Arc, LazyLock};

pub use flotsam::glam::{Quat, Vec3, vec3};
pub use flotsam::internals::buffers::Buffer;
use flotsam::internals::device::{self, Context, KernelStyle, Shaders};
pub use flotsam::internals::{download, engine_of, world_on};
pub use flotsam::*;

/// The default gravitational acceleration, in m/s².
pub const G: f32 = 9.81;
/// The default timestep, in seconds.
pub const DT: f32 = 1.0 / 60.0;

/// Returns the device for the calling test, or `None` if the machine has no adapter.
///
/// Tests share devices, so that shaders are seldom compiled. A software device runs one submission
/// at a time, so there are two, and each test thread takes the one with fewer users.
pub fn gpu() -> Option<&'static Context> {
    static DEVICES: LazyLock<Vec<Context>> = LazyLock::new(open_devices);
    // A ticket holds a device's index, and its reference count is that device's number of users.
    static TICKETS: LazyLock<[Arc<usize>; 2]> = LazyLock::new(|| [0, 1].map(Arc::new));
    thread_local! {
        static TICKET: Arc<usize> = TICKETS.iter().min_by_key(|ticket| Arc::strong_count(ticket)).unwrap().clone();
    }
    DEVICES.get(TICKET.with(|ticket| **ticket))
}

/// Opens the two shared devices. Without an adapter it warns and returns none, or panics if
/// `FLOTSAM_REQUIRE_GPU` is set.
fn open_devices() -> Vec<Context> {
    match (0..2).map(|_| device::open("")).collect() {
        Ok(devices) => devices,
        Err(error) if std::env::var_os("FLOTSAM_REQUIRE_GPU").is_some() => panic!("{error}"),
        Err(error) => {
            // Write to the stream directly, because the test harness captures `eprintln!`.
            let _ = writeln!(
                std::io::stderr(),
                "\nLEFT OUT: the GPU half of every test, and all tests of `compare`, as {error}\n"
            );
            Vec::new()
        }
    }
}

/// Returns two contexts on one device: the first with the serial sort and scan kernels, the second
/// with the tiled ones. The slice is empty if there is no adapter.
pub fn both_styles() -> &'static [Context] {
    static STYLES: LazyLock<Vec<Context>> = LazyLock::new(|| {
        let styled = |gpu: &Context| {
            [KernelStyle::Serial, KernelStyle::Tiled]
                .map(|style| gpu.with_shaders(Shaders::new(style)))
        };
        gpu().into_iter().flat_map(styled).collect()
    });
    &STYLES
}

/// Returns an empty world on each available backend, the CPU first. Each backend's name is printed
/// as its world is taken, so that a failing test's output says where it failed.
pub fn worlds(settings: Settings) -> impl Iterator<Item = World> {
    let on_gpu = gpu().map(|context| world_on(context, settings.clone()).unwrap());
    let on_cpu = World::new(settings, Backend::Cpu).unwrap();
    std::iter::once(on_cpu).chain(on_gpu).inspect(|world| println!("on {}", world.backend().name))
}

/// Starts `scene` on each available backend.
pub fn playbacks(scene: &Scene) -> impl Iterator<Item = Playback> {
    worlds(scene.settings().clone()).map(|world| scene.start_in(world).unwrap())
}

/// Opens a built-in scene, resized to about `bodies` bodies.
pub fn built_in(name: &str, bodies: u64) -> Scene {
    Scene::open(name, &SceneOptions::default().bodies(bodies)).unwrap()
}

/// Parses a TOML scene that is expected to be valid.
pub fn parse(text: &str) -> Scene {
    Scene::parse(text, &SceneOptions::default()).unwrap()
}

/// The default settings, with sleep disabled.
pub fn earth() -> Settings {
    Settings::default().sleep(false)
}

/// Zero gravity, with sleep disabled.
pub fn space() -> Settings {
    earth().gravity(Vec3::ZERO)
}

/// Still marine water at y = 0, with sleep disabled.
pub fn marine() -> Settings {
    earth().water(Water::at(0.0).model(WaterModel::Marine))
}

/// Tilts gravity by `degrees`, so that flat ground acts as a slope that descends toward +X.
pub fn slope(degrees: f32) -> Settings {
    let (sin, cos) = degrees.to_radians().sin_cos();
    earth().gravity([G * sin, -G * cos, 0.0])
}

/// A static slab of `material`, 200 m square, with its top face at y = 0.
pub fn ground_of(material: Material) -> Body {
    Body::fixed()
        .at([0.0, -0.5, 0.0])
        .collider(Collider::cuboid([200.0, 1.0, 200.0]).material(material))
}

/// The slab of [`ground_of`], with the default material.
pub fn ground() -> Body {
    ground_of(Material::default())
}

/// A dynamic body with one collider, the default mass of 1 kg and no angular damping.
pub fn solid(collider: Collider, at: impl Into<Vec3>) -> Body {
    Body::dynamic().at(at).angular_drag(0.0).collider(collider)
}

/// A dynamic unit cube of 1 kg. Its moment of inertia is 1/6 kg·m² about every axis.
pub fn cube(at: impl Into<Vec3>) -> Body {
    solid(Collider::cuboid(Vec3::ONE), at)
}

/// A dynamic sphere of 1 kg and radius 0.5 m.
pub fn ball(at: impl Into<Vec3>) -> Body {
    solid(Collider::sphere(0.5), at)
}

/// A dynamic box of this size and mass.
pub fn block(size: impl Into<Vec3>, at: impl Into<Vec3>, mass: f32) -> Body {
    solid(Collider::cuboid(size), at).mass(mass)
}

/// A crib of wooden toy planks on the ground, with two to a layer. Each layer is 7.8 mm thick.
pub fn toy_planks(layers: u32) -> Vec<Body> {
    let plank = |layer: u32, side: f32| {
        let (size, at) =
            (vec3(0.117, 0.0078, 0.0234), vec3(0.0, 0.0078 * (layer as f32 + 0.5), side));
        let turn = |v: Vec3| if layer.is_multiple_of(2) { v } else { vec3(v.z, v.y, v.x) };
        block(turn(size), turn(at), 0.0107)
    };
    (0..layers).flat_map(|layer| [plank(layer, -0.04), plank(layer, 0.04)]).collect()
}

/// A chain of 1 kg links, each 15 cm long, that hangs from the origin and lies along X. Its last
/// body is a ball of this mass, 25 cm in radius.
pub fn wrecking_ball(world: &mut World, links: u32, mass: f32) -> Vec<BodyHandle> {
    let along_x = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    let mut bodies = Vec::new();
    for k in 0..=links {
        let (collider, half, mass) = if k < links {
            (Collider::capsule(0.025, 0.15).rotation(along_x), 0.075, 1.0)
        } else {
            (Collider::sphere(0.25), 0.25, mass)
        };
        let body = world.put(solid(collider, [0.15 * k as f32 + half, 0.0, 0.0]).mass(mass));
        world
            .add_joint(body, bodies.last().copied(), Joint::ball().anchor([-half, 0.0, 0.0]))
            .unwrap();
        bodies.push(body);
    }
    bodies
}

/// Shorthands for common `World` calls, which panic on an error.
pub trait Lab {
    /// Adds a body.
    fn put(&mut self, body: Body) -> BodyHandle;
    /// Steps for `seconds` of simulated time, rounded to whole steps.
    fn run(&mut self, seconds: f32);
    /// Reads a body's state.
    fn get(&mut self, body: BodyHandle) -> BodyState;
    /// Returns the state hash of the whole world.
    fn hash(&mut self) -> u64;
}

impl Lab for World {
    fn put(&mut self, body: Body) -> BodyHandle {
        self.add(body).unwrap()
    }

    fn run(&mut self, seconds: f32) {
        for _ in 0..self.settings().steps_in(seconds.into()) {
            self.step().unwrap();
        }
    }

    fn get(&mut self, body: BodyHandle) -> BodyState {
        self.state(body).unwrap()
    }

    fn hash(&mut self) -> u64 {
        self.summary().unwrap().state_hash
    }
}

/// The state hash of each world of a batch.
pub fn hashes(world: &mut World) -> Vec<u64> {
    world.summary_by_world().unwrap().iter().map(|summary| summary.state_hash).collect()
}

/// Plays `steps` steps, and returns the state hash of each world.
pub fn hashes_after(playback: &mut Playback, steps: u32) -> Vec<u64> {
    (0..steps).for_each(|_| playback.step().unwrap());
    hashes(playback.world())
}

/// Steps for `seconds`, and returns the states of these bodies after each step, body by body.
pub fn tracks(world: &mut World, bodies: &[BodyHandle], seconds: f32) -> Vec<Vec<BodyState>> {
    let mut tracks = vec![Vec::new(); bodies.len()];
    for _ in 0..world.settings().steps_in(seconds.into()) {
        world.step().unwrap();
        tracks
            .iter_mut()
            .zip(world.states(bodies).unwrap())
            .for_each(|(track, state)| track.push(state));
    }
    tracks
}

/// The times at which a signal that is sampled in each step changes its sign.
pub fn zero_crossings(signal: &[f32]) -> Vec<f32> {
    let crossings = signal.windows(2).zip(1..).filter(|(pair, _)| pair[0] * pair[1] < 0.0);
    crossings.map(|(pair, step)| DT * (step as f32 + pair[0] / (pair[0] - pair[1]))).collect()
}

/// Asserts that `actual` is within `tolerance` of `expected`.
#[track_caller]
pub fn near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

/// Asserts that the Euclidean distance from `actual` to `expected` is at most `tolerance`.
#[track_caller]
pub fn near3(actual: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

/// Configuration and strategies for property tests.
pub mod arbitrary {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{Quat, Vec3};

    /// Runs `cases` cases from a fixed seed, so that every run tests the same inputs.
    pub fn seeded(cases: u32) -> ProptestConfig {
        ProptestConfig {
            cases,
            rng_seed: RngSeed::Fixed(1),
            max_shrink_iters: 32,
            failure_persistence: None,
            ..Default::default()
        }
    }

    /// Generates vectors with each component in `min..max`.
    pub fn vector(min: f32, max: f32) -> impl Strategy<Value = Vec3> {
        prop::array::uniform3(min..max).prop_map(Vec3::from)
    }

    /// Generates rotations. One in six is the identity, to cover exactly aligned faces and edges.
    pub fn rotation() -> impl Strategy<Value = Quat> {
        prop_oneof![1 => Just(Quat::IDENTITY), 5 => vector(-3.0, 3.0).prop_map(Quat::from_scaled_axis)]
    }
}
