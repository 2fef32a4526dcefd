//! Records of attractors, buoyancy and waves.

use glam::{Vec2, Vec3, Vec4};

use crate::model::limits::MAX_WAVES;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::layout::records;
use crate::pipeline::wgsl::Wgsl;

records! {
    /// A point on a body that accelerates other bodies toward it, at
    /// `constant` + `inverse_square` / distance².
    struct Attractor {
        /// From its body's centre of mass, in that body's frame.
        offset: Vec3 as Exact,
        body: u32 as Exact,
        /// In m/s².
        constant: f32 as Exact,
        /// In m³/s².
        inverse_square: f32 as Exact,
        /// The distance beyond which the attractor has no effect.
        range: f32 as Exact,
        _pad: u32 as Private,
    }

    /// A point that holds its body up in water. The list is sorted by body.
    struct Floater {
        /// From its body's centre of mass, in that body's frame.
        offset: Vec3 as Exact,
        body: u32 as Exact,
        /// The body's linear and angular drag while this floater is under water, in 1/s.
        drag: Vec2 as Exact,
        /// The upward force for each metre of depth, in N/m.
        power: f32 as Exact,
        _pad: u32 as Private,
    }

    /// A body's submerged part when the step began, and the water's forces on it. Vectors are in
    /// world axes, and moments are about the centre of mass.
    struct BuoyancyState {
        /// ∫ r dV, which is `volume` times the centre of buoyancy.
        moment: Vec3 as Integral,
        /// The displaced volume.
        volume: f32 as Integral,
        /// ∫ (1, x, z) dA over the waterplane, which is the body's cross-section at the surface.
        waterplane: Vec3 as Integral,
        /// The limit on the displaced volume as the body sinks during the step.
        max_volume: f32 as Exact,
        /// ∫ (x², x z, z²) dA over the waterplane.
        waterplane_inertia: Vec3 as Integral,
        /// `BodyFlags::WET`, and `BodyFlags::NEVER_SLEEPS` within reach of moving water.
        flags: BodyFlags as Exact,
        /// The rate at which the surface's rise and fall changes ∫ (1, x, z) dV.
        displacement_rate: Vec3 as Integral,
        /// How many of the body's floaters are under water.
        wet_floaters: u32 as Exact,
        /// The buoyant force on each displaced m³: −ρ g, or 1 N upward for floaters.
        force_per_volume: Vec3 as Exact,
        /// The fraction of the solid colliders' volume that is under water.
        submerged_fraction: f32 as Unit,
        /// The Froude–Krylov force, ρ ∫ a dV for the water's acceleration a.
        wave_force: Vec3 as WaterForce,
        _pad0: u32 as Private,
        /// That force's torque.
        wave_torque: Vec3 as WaterForce,
        _pad1: u32 as Private,
        /// The water's drag, as a symmetric tensor in N s/m that multiplies the velocity relative
        /// to `water_velocity`: xx, yy, zz.
        resistance_diagonal: Vec3 as WaterForce,
        _pad2: u32 as Private,
        /// The tensor's other entries: yz, zx, xy.
        resistance_off_diagonal: Vec3 as WaterForce,
        _pad3: u32 as Private,
        /// Its angular counterpart, in N m s, which multiplies the angular velocity.
        angular_resistance_diagonal: Vec3 as WaterForce,
        _pad4: u32 as Private,
        angular_resistance_off_diagonal: Vec3 as WaterForce,
        _pad5: u32 as Private,
        /// The water's mean velocity over the submerged part.
        water_velocity: Vec3 as Speed,
        _pad6: u32 as Private,
        /// The velocity that `drag` slows the body to: the current while a floater is under water.
        drag_target: Vec3 as Exact,
        _pad7: u32 as Private,
        /// The linear and angular drag in this step: the body's own, or a submerged floater's.
        drag: Vec2 as Exact,
        _pad8: Vec2 as Private,
        /// Factors of at most 1 on the inverse mass along each axis (xyz) and on the inverse
        /// inertia (w), which keep a light body stable. See `forces/buoyancy.wgsl`.
        inverse_mass_scale: Vec4 as Unit,
    }

    /// A sine wave on the water, as it is when the step begins.
    struct Wave {
        /// The direction of travel (x, z) over the wavelength, which is the wave vector over 2π.
        turns_per_metre: Vec2 as Exact,
        amplitude: f32 as Exact,
        /// The phase at the world's origin, in turns of 2π.
        phase: f32 as Exact,
    }
}

impl Wgsl for [Wave; MAX_WAVES] {
    const NAME: &'static str = "array<Wave, 32>";
}
