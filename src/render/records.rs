//! What the drawing shaders get from Rust, besides the simulation's own records.

use clap::ValueEnum;
use glam::{Vec2, Vec3, Vec4};

use super::instances::Typical;
use super::look::{ASLEEP_COLOR, AWAKE_COLOR, RAMP, name_of};
use super::targets::Resolution;
use super::{Coloring, Layer, Shot};
use crate::pipeline::constants::NONE;
use crate::pipeline::layout::records;

/// The segments of each loop that outlines a sphere or a capsule.
pub const LOOP_SEGMENTS: u32 = 34;
pub const GAUGE_THREADS: u32 = 2048;
const SUN: Vec3 = Vec3::new(-0.48, 0.75, 0.45);

records! {
    /// Its points and directions are in world axes, and all but the eye are measured from the eye.
    struct Frame {
        eye: Vec3 as Exact,
        near: f32 as Exact,
        right: Vec3 as Exact,
        /// Of the picture, at depth 1.
        half_width: f32 as Exact,
        up: Vec3 as Exact,
        half_height: f32 as Exact,
        forward: Vec3 as Exact,
        /// The depth of the camera's target.
        focus: f32 as Exact,
        sun: Vec3 as Exact,
        typical_size: f32 as Exact,
        sun_right: Vec3 as Exact,
        typical_mass: f32 as Exact,
        /// The middle of the shadow map, and half its width.
        sun_center: Vec3 as Exact,
        sun_reach: f32 as Exact,
        size: Vec2 as Exact,
        /// The values at the ends of the colour ramp.
        scale: Vec2 as Exact,
        pixels_per_point: f32 as Exact,
        time: f32 as Exact,
        coloring: u32 as Exact,
        layers: u32 as Exact,
        selected: u32 as Exact,
        occlusion_samples: u32 as Exact,
        _pad: Vec2 as Private,
    }

    /// How one draw paints its lines or its glass.
    struct Ink {
        color: Vec4 as Exact,
        _pad: Vec3 as Private,
        /// How deep inside or behind a body a line still shows, in typical sizes.
        shows_through: f32 as Exact,
    }

    /// Figures for a whole world.
    struct Gauges {
        /// Those that are not static.
        bodies: u32 as Exact,
        awake: u32 as Exact,
        pairs: u32 as Exact,
        contacts: u32 as Exact,
        kinetic_energy: f32 as Exact,
        /// The deepest overlap when the last step began.
        penetration: f32 as Exact,
        /// The furthest that a body is from the reference.
        difference: f32 as Exact,
    }
}

impl Frame {
    pub(super) fn new(shot: &Shot, resolution: Resolution, typical: Typical, time: f64) -> Self {
        let (camera, size) = (&shot.camera, resolution.size.as_vec2());
        let (eye, half) = (camera.eye(), camera.half_extent(size.x / size.y));
        let sun = SUN.normalize();
        let sun_right = Vec3::Y.cross(sun).normalize();
        // The map changes its size in steps and moves by whole texels, so that shadows do not crawl.
        let reach = (1.3 * camera.distance).max(20.0 * typical.size);
        let sun_reach = ((4.0 * reach.log2()).ceil() / 4.0).exp2();
        let texel = 2.0 * sun_reach / resolution.shadow_size() as f32;
        let excess = |axis: Vec3| axis * camera.target.dot(axis).rem_euclid(texel);
        Self {
            eye,
            near: 1e-3 * camera.distance,
            right: camera.rotation() * Vec3::X,
            half_width: half.x,
            up: camera.rotation() * Vec3::Y,
            half_height: half.y,
            forward: camera.forward(),
            focus: camera.distance,
            sun,
            typical_size: typical.size,
            sun_right,
            typical_mass: typical.mass,
            sun_center: camera.target - eye - excess(sun_right) - excess(sun.cross(sun_right)),
            sun_reach,
            size,
            scale: shot.look.coloring.scale().map_or(Vec2::ONE, |scale| scale.ends.into()),
            pixels_per_point: shot.pixels_per_point * resolution.oversampling as f32,
            time: (time % 3600.0) as f32,
            coloring: shot.look.coloring as u32,
            layers: shot.look.layers,
            selected: shot.selected.map_or(NONE, |body| body.slot()),
            occlusion_samples: if shot.fine { 8 } else { 0 },
            _pad: Vec2::ZERO,
        }
    }
}

impl Ink {
    pub(super) const fn new(color: [f32; 4], shows_through: f32) -> Self {
        Self { color: Vec4::from_array(color), _pad: Vec3::ZERO, shows_through }
    }
}

pub fn wgsl() -> String {
    let color = |[r, g, b]: [f32; 3]| format!("vec3f({r:?}, {g:?}, {b:?})");
    let colorings = Coloring::value_variants().iter().map(|&coloring| {
        (format!("BY_{}", name_of(&coloring).to_uppercase()), format!("{}u", coloring as u32))
    });
    let layers = Layer::value_variants().iter().map(|layer| {
        (format!("SHOW_{}", name_of(layer).to_uppercase()), format!("{}u", layer.bit()))
    });
    let others = [
        ("LOOP_SEGMENTS", format!("{LOOP_SEGMENTS}u")),
        ("GAUGE_THREADS", format!("{GAUGE_THREADS}u")),
        ("LOAD_UNITS", "64.0".into()),
        ("STANDARD_GRAVITY", "9.81".into()),
        ("AWAKE_COLOR", color(AWAKE_COLOR)),
        ("ASLEEP_COLOR", color(ASLEEP_COLOR)),
        ("RAMP", format!("array({})", RAMP.map(color).join(", "))),
    ];
    (colorings.chain(layers).chain(others.map(|(name, value)| (name.to_owned(), value))))
        .map(|(name, value)| format!("const {name} = {value};\n"))
        .chain(LAYOUTS.iter().map(|layout| layout.declare(layout.name, str::to_owned)))
        .collect()
}
