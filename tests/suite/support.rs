use std::io::Write;
use std::sync::{Arc, LazyLock};

pub use flotsam::glam::{Quat, Vec3, vec3};
pub use flotsam::internals::buffers::Buffer;
use flotsam::internals::gpu::{self, Context, KernelStyle, Shaders};
pub use flotsam::internals::{download, engine_of, world_on};
pub use flotsam::*;

pub const G: f32 = 9.81;
pub const DT: f32 = 1.0 / 60.0;

/// The tests share devices, so that shaders are seldom compiled. A software device does one thing
/// at a time, so there are two, and a test takes the one with fewer users.
pub fn gpu() -> Option<&'static Context> {
    static DEVICES: LazyLock<Vec<Context>> = LazyLock::new(open_devices);
    static TICKETS: LazyLock<[Arc<usize>; 2]> = LazyLock::new(|| [0, 1].map(Arc::new));
    thread_local! {
        static TICKET: Arc<usize> = TICKETS.iter().min_by_key(|own| Arc::strong_count(own)).unwrap().clone();
    }
    DEVICES.get(TICKET.with(|ticket| **ticket))
}

fn open_devices() -> Vec<Context> {
    match (0..2).map(|_| gpu::open("")).collect() {
        Ok(devices) => devices,
        Err(error) if std::env::var_os("FLOTSAM_REQUIRE_GPU").is_some() => panic!("{error}"),
        Err(error) => {
            // Straight to the stream, as `eprintln!` is captured.
            let _ = writeln!(
                std::io::stderr(),
                "\nLEFT OUT: the GPU half of every test, and all tests of `compare`, as {error}\n"
            );
            Vec::new()
        }
    }
}

/// The device with the serial sort and scan, and with the tiled ones.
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

/// An empty world on each backend.
pub fn worlds(settings: Settings) -> impl Iterator<Item = World> {
    let on_gpu = gpu().map(|context| world_on(context, settings.clone()).unwrap());
    let on_cpu = World::new(settings, Backend::Cpu).unwrap();
    std::iter::once(on_cpu).chain(on_gpu).inspect(|world| println!("on {}", world.backend().name))
}

pub fn playbacks(scene: &Scene) -> impl Iterator<Item = Playback> {
    worlds(scene.settings().clone()).map(|world| scene.start_in(world).unwrap())
}

pub fn built_in(name: &str, bodies: u64) -> Scene {
    Scene::open(name, &SceneOptions::default().bodies(bodies)).unwrap()
}

pub fn parse(text: &str) -> Scene {
    Scene::parse(text, &SceneOptions::default()).unwrap()
}

pub fn earth() -> Settings {
    Settings::default().sleep(false)
}

pub fn space() -> Settings {
    earth().gravity(Vec3::ZERO)
}

/// Flat ground under tilted gravity is a slope that falls toward +X.
pub fn slope(degrees: f32) -> Settings {
    let (sin, cos) = degrees.to_radians().sin_cos();
    earth().gravity([G * sin, -G * cos, 0.0])
}

/// Its top is at y = 0.
pub fn ground_of(material: Material) -> Body {
    Body::fixed()
        .at([0.0, -0.5, 0.0])
        .collider(Collider::cuboid([200.0, 1.0, 200.0]).material(material))
}

pub fn ground() -> Body {
    ground_of(Material::default())
}

pub fn solid(collider: Collider, at: impl Into<Vec3>) -> Body {
    Body::dynamic().at(at).angular_drag(0.0).collider(collider)
}

pub fn cube(at: impl Into<Vec3>) -> Body {
    solid(Collider::cuboid(Vec3::ONE), at)
}

pub fn ball(at: impl Into<Vec3>) -> Body {
    solid(Collider::sphere(0.5), at)
}

pub trait Lab {
    fn put(&mut self, body: Body) -> BodyHandle;
    fn run(&mut self, seconds: f32);
    fn get(&mut self, body: BodyHandle) -> BodyState;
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

#[track_caller]
pub fn near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

#[track_caller]
pub fn near3(actual: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

pub mod arbitrary {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{Quat, Vec3};

    pub fn seeded(cases: u32) -> ProptestConfig {
        ProptestConfig {
            cases,
            rng_seed: RngSeed::Fixed(1),
            max_shrink_iters: 32,
            failure_persistence: None,
            ..Default::default()
        }
    }

    pub fn vector(least: f32, most: f32) -> impl Strategy<Value = Vec3> {
        prop::array::uniform3(least..most).prop_map(Vec3::from)
    }

    pub fn rotation() -> impl Strategy<Value = Quat> {
        prop_oneof![1 => Just(Quat::IDENTITY), 5 => vector(-3.0, 3.0).prop_map(Quat::from_scaled_axis)]
    }
}
