//! The records and constants that the drawing shaders get from Rust, besides the simulation's own.

use clap::ValueEnum;
use glam::{Vec2, Vec3, Vec4};

use super::instances::TypicalBody;
use super::options::{ASLEEP_COLOR, AWAKE_COLOR, Coloring, FrameSettings, Layer, RAMP, view_name};
use super::palette::STATIC_COLOR;
use super::targets::Resolution;
use crate::pipeline::constants::NONE;
use crate::pipeline::layout::records;

/// The segments of each loop that outlines a sphere or a capsule.
pub const LOOP_SEGMENTS: u32 = 34;
/// The threads of `shaders/render/world_stats.wgsl`, each of which writes one partial result.
pub const STATS_THREADS: u32 = 2048;
/// Toward the sun, not normalised.
const SUN_DIRECTION: Vec3 = Vec3::new(-0.48, 0.75, 0.45);

records! {
    /// The camera, the sun and the options of a frame. Vectors are in world axes, and every point
    /// but `eye` is measured from the eye.
    struct FrameUniforms {
        eye: Vec3 as Exact,
        /// The depth of the near plane.
        near: f32 as Exact,
        right: Vec3 as Exact,
        /// Half of the picture's width, at depth 1.
        half_width: f32 as Exact,
        up: Vec3 as Exact,
        half_height: f32 as Exact,
        forward: Vec3 as Exact,
        /// The depth of the camera's target.
        target_depth: f32 as Exact,
        /// The unit vector toward the sun.
        sun: Vec3 as Exact,
        typical_size: f32 as Exact,
        /// The shadow map's X axis.
        sun_right: Vec3 as Exact,
        typical_mass: f32 as Exact,
        /// The centre of the shadow map's volume.
        shadow_center: Vec3 as Exact,
        shadow_half_width: f32 as Exact,
        /// Of the render targets, in texels.
        size: Vec2 as Exact,
        /// The values at the ends of the colour ramp.
        ramp_range: Vec2 as Exact,
        pixels_per_point: f32 as Exact,
        /// Simulated seconds, which animate the ripples. It wraps every hour to keep its precision.
        time: f32 as Exact,
        /// One of the `BY_*` constants.
        coloring: u32 as Exact,
        /// A set of `SHOW_*` bits.
        layers: u32 as Exact,
        /// The slot of the body to outline, or `NONE`.
        selected: u32 as Exact,
        /// Zero turns ambient occlusion off.
        occlusion_samples: u32 as Exact,
        _pad: Vec2 as Private,
    }

    /// The uniforms of one draw of lines or of glass.
    struct DrawStyle {
        /// In sRGB, with the opacity.
        color: Vec4 as Exact,
        _pad: Vec3 as Private,
        /// How far behind an opaque surface a line still shows, in typical body sizes.
        xray_depth: f32 as Exact,
    }

    /// The statistics that the viewer's panel shows.
    struct WorldStats {
        /// Dynamic and kinematic bodies.
        bodies: u32 as Exact,
        awake: u32 as Exact,
        /// The broadphase's pairs.
        pairs: u32 as Exact,
        /// Pairs that touch.
        contacts: u32 as Exact,
        kinetic_energy: f32 as Exact,
        /// The deepest penetration when the last step began, in metres.
        penetration: f32 as Exact,
        /// The largest distance of a body from its pose in the reference, in metres.
        difference: f32 as Exact,
    }
}

impl FrameUniforms {
    pub(super) fn new(
        frame_settings: &FrameSettings,
        resolution: Resolution,
        typical: TypicalBody,
        time: f64,
    ) -> Self {
        let (camera, size) = (&frame_settings.camera, resolution.size.as_vec2());
        let (eye, half_extent) = (camera.eye(), camera.half_extent(size.x / size.y));
        let sun = SUN_DIRECTION.normalize();
        let sun_right = Vec3::Y.cross(sun).normalize();
        // The shadow map changes its size in quarter octaves and moves by whole texels, so that the
        // edges of shadows do not shimmer as the camera moves.
        let min_half_width = (1.3 * camera.distance).max(20.0 * typical.size);
        let shadow_half_width = ((4.0 * min_half_width.log2()).ceil() / 4.0).exp2();
        let texel = 2.0 * shadow_half_width / resolution.shadow_map_size() as f32;
        let texel_remainder = |axis: Vec3| axis * camera.target.dot(axis).rem_euclid(texel);
        Self {
            eye,
            near: 1e-3 * camera.distance,
            right: camera.rotation() * Vec3::X,
            half_width: half_extent.x,
            up: camera.rotation() * Vec3::Y,
            half_height: half_extent.y,
            forward: camera.forward(),
            target_depth: camera.distance,
            sun,
            typical_size: typical.size,
            sun_right,
            typical_mass: typical.mass,
            shadow_center: camera.target
                - eye
                - texel_remainder(sun_right)
                - texel_remainder(sun.cross(sun_right)),
            shadow_half_width,
            size,
            ramp_range: frame_settings
                .render_options
                .coloring
                .ramp_scale()
                .map_or(Vec2::ONE, |scale| scale.range.into()),
            pixels_per_point: frame_settings.pixels_per_point * resolution.supersampling as f32,
            time: (time % 3600.0) as f32,
            coloring: frame_settings.render_options.coloring as u32,
            layers: frame_settings.render_options.layers,
            selected: frame_settings.selected.map_or(NONE, |body| body.slot()),
            occlusion_samples: if frame_settings.fine { 8 } else { 0 },
            _pad: Vec2::ZERO,
        }
    }
}

impl DrawStyle {
    pub(super) const fn new(color: [f32; 4], xray_depth: f32) -> Self {
        Self { color: Vec4::from_array(color), _pad: Vec3::ZERO, xray_depth }
    }
}

/// The WGSL declarations of these records, and of the constants that the drawing shaders use.
pub fn wgsl() -> String {
    let color = |[r, g, b]: [f32; 3]| format!("vec3f({r:?}, {g:?}, {b:?})");
    let colorings = Coloring::value_variants().iter().map(|&coloring| {
        (format!("BY_{}", view_name(&coloring).to_uppercase()), format!("{}u", coloring as u32))
    });
    let layers = Layer::value_variants().iter().map(|layer| {
        (format!("SHOW_{}", view_name(layer).to_uppercase()), format!("{}u", layer.bit()))
    });
    let others = [
        ("LOOP_SEGMENTS", format!("{LOOP_SEGMENTS}u")),
        ("STATS_THREADS", format!("{STATS_THREADS}u")),
        ("LOAD_FIXED_POINT_SCALE", "64.0".into()),
        ("STANDARD_GRAVITY", "9.81".into()),
        ("STATIC_COLOR", color(STATIC_COLOR)),
        ("AWAKE_COLOR", color(AWAKE_COLOR)),
        ("ASLEEP_COLOR", color(ASLEEP_COLOR)),
        ("RAMP", format!("array({})", RAMP.map(color).join(", "))),
    ];
    (colorings.chain(layers).chain(others.map(|(name, value)| (name.to_owned(), value))))
        .map(|(name, value)| format!("const {name} = {value};\n"))
        .chain(LAYOUTS.iter().map(|layout| layout.declare()))
        .collect()
}
