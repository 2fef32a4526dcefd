//! Records of attractors and buoyancy.

use glam::{Vec2, Vec3, Vec4};

use crate::model::limits::MAX_WAVES;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::layout::records;
use crate::pipeline::wgsl::Wgsl;

records! {
    struct Attractor {
        /// From its body's centre of mass, in that body's frame.
        offset: Vec3 as Exact,
        body: u32 as Exact,
        /// It pulls with `constant` + `inverse_square` / distance².
        constant: f32 as Exact,
        inverse_square: f32 as Exact,
        range: f32 as Exact,
        _pad: u32 as Private,
    }

    /// A point that holds its body up in water. The list is sorted by body.
    struct Floater {
        /// From its body's centre of mass, in that body's frame.
        offset: Vec3 as Exact,
        body: u32 as Exact,
        /// Linear and angular, under water.
        drag: Vec2 as Exact,
        power: f32 as Exact,
        _pad: u32 as Private,
    }

    /// A body's wet part when the step began. Moments are about its centre of mass.
    struct BuoyancyState {
        /// ∫ r dV
        moment: Vec3 as Integral,
        volume: f32 as Integral,
        /// ∫ (1, x, z) dA over the cut that the surface makes
        waterplane: Vec3 as Integral,
        max_volume: f32 as Exact,
        /// ∫ (x², x z, z²) dA
        waterplane_inertia: Vec3 as Integral,
        /// `BodyFlags::WET`, and `BodyFlags::NEVER_SLEEPS` within reach of moving water.
        flags: BodyFlags as Exact,
        /// How fast the surface's own motion changes ∫ (1, x, z) dV.
        swell: Vec3 as Integral,
        wet_floaters: u32 as Exact,
        /// The force on each m³.
        lift: Vec3 as Exact,
        submerged_fraction: f32 as Unit,
        /// What the water's own acceleration adds to the lift.
        surge: Vec3 as WaterForce,
        _pad0: u32 as Private,
        surge_torque: Vec3 as WaterForce,
        _pad1: u32 as Private,
        /// The force on the wet part for each m/s against `flow`: xx, yy, zz, and yz, zx, xy.
        resistance_diagonal: Vec3 as WaterForce,
        _pad2: u32 as Private,
        resistance_off_diagonal: Vec3 as WaterForce,
        _pad3: u32 as Private,
        /// The same for the torque against its spin.
        turning_diagonal: Vec3 as WaterForce,
        _pad4: u32 as Private,
        turning_off_diagonal: Vec3 as WaterForce,
        _pad5: u32 as Private,
        flow: Vec3 as Speed,
        _pad6: u32 as Private,
        /// The velocity that `own_drag` slows it to.
        drift: Vec3 as Exact,
        _pad7: u32 as Private,
        /// The body's drag and angular drag, or its floaters'.
        own_drag: Vec2 as Exact,
        _pad8: Vec2 as Private,
        /// Its mass over the mass that the step gives it along each axis, and the same for its inertia.
        shares: Vec4 as Unit,
    }

    /// As it is when the step begins.
    struct Wave {
        turns_per_metre: Vec2 as Exact,
        amplitude: f32 as Exact,
        /// In turns.
        phase: f32 as Exact,
    }
}

impl Wgsl for [Wave; MAX_WAVES] {
    const NAME: &'static str = "array<Wave, 32>";
}
