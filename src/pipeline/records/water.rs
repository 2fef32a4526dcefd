//! Records of waves, pools, the shapes that water and air act on, and their forces.

use glam::{Quat, Vec2, Vec3, Vec4};

use crate::pipeline::flags::{BodyFlags, GivenFlags, PieceKind};
use crate::pipeline::layout::records;

records! {
    /// A sine wave on the sea, as it is when the step begins.
    struct Wave {
        /// The direction of travel (x, z) over the wavelength, which is the wave vector over 2π.
        turns_per_metre: Vec2 as Exact,
        amplitude: f32 as Exact,
        /// The phase at the world's origin, in turns of 2π.
        phase: f32 as Exact,
        /// k, in rad/m.
        wavenumber: f32 as Exact,
        /// ω, in rad/s.
        frequency: f32 as Exact,
        /// r = exp(−2 k d) for the sea's depth d. It is zero in deep water.
        seabed_reflection: f32 as Exact,
        /// ω / (1 − r)
        orbital_rate: f32 as Exact,
    }

    /// A box of water without waves, whose surface is at `upper.y`.
    struct Pool {
        lower: Vec3 as Exact,
        density: f32 as Exact,
        upper: Vec3 as Exact,
        drag: f32 as Exact,
        current: Vec3 as Exact,
        is_marine: u32 as Exact,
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

    /// A part of a shape that is small enough for the water's surface over it to count as a plane.
    /// The host's list of them is sorted by body.
    struct ShapePiece {
        /// The whole shape's centre, from the body's centre of mass and in the body's axes.
        center: Vec3 as Exact,
        body: u32 as Exact,
        /// This and the next two describe the whole shape, as in `Collider`.
        rotation: Quat as Exact,
        half_extents: Vec3 as Exact,
        radius: f32 as Exact,
        /// The piece's centre, in the shape's frame.
        piece_center: Vec3 as Exact,
        kind: PieceKind as Exact,
        /// The half extents of a box that is spread out as the piece is.
        piece_half: Vec3 as Exact,
        /// The radius of a sphere about `piece_center` that contains the piece.
        piece_radius: f32 as Exact,
        /// The piece's share of the shape's frontal area, along each of the shape's axes.
        frontal_area: Vec3 as Exact,
        volume: f32 as Exact,
        /// The drag coefficient in water along each of those axes.
        water_drag: Vec3 as Exact,
        /// 0 for a box, 0.44 for a cylinder and 1 for a sphere.
        roundness: f32 as Exact,
        air_drag: Vec3 as Exact,
        /// 0 for a collider whose body has other shapes to displace water.
        displaces: u32 as Exact,
        /// Where a hull, or three corners for each triangle, start in `geometry`.
        geometry_offset: u32 as Exact,
        triangle_count: u32 as Exact,
        /// The first this many triangles are the shape's own surface. The rest close the cuts.
        skin_count: u32 as Exact,
        _pad: u32 as Private,
    }

    /// A body's `Hydrodynamics`, in its own axes. The list is sorted by body.
    struct GivenCoefficients {
        added_mass: Vec3 as Exact,
        body: u32 as Exact,
        added_inertia: Vec3 as Exact,
        flags: GivenFlags as Exact,
        damping: Vec3 as Exact,
        _pad0: u32 as Private,
        angular_damping: Vec3 as Exact,
        _pad1: u32 as Private,
    }

    /// Sums over the pieces of one body, in world axes and about its centre of mass. Integrals are
    /// over the submerged part. A symmetric tensor is stored as (xx, yy, zz) and (yz, zx, xy).
    struct HydroSums {
        /// ∫ r dV
        moment: Vec3 as Integral,
        volume: f32 as Integral,
        /// ∫ (1, x, z) dA over the waterplane.
        waterplane: Vec3 as Integral,
        /// Only in `piece_sums`.
        body: u32 as Exact,
        /// ∫ (x², x z, z²) dA over the waterplane.
        waterplane_inertia: Vec3 as Integral,
        /// The water that the body is in: 0 for the sea, or 1 + the index of a pool.
        basin: u32 as Exact,
        /// ∫ r (ρ − ρ₀) dV and ∫ (ρ − ρ₀) dV, for the density ρ at each piece and the sea's, ρ₀.
        excess_mass_moment: Vec3 as WaterForce,
        excess_mass: f32 as WaterForce,
        /// ∫ r rᵀ dV
        second_moment_diagonal: Vec3 as Integral,
        /// ∫ depth dV, below the local surface.
        depth: f32 as Integral,
        second_moment_off_diagonal: Vec3 as Integral,
        /// ∫ roundness dV
        roundness: f32 as Integral,
        /// The rate at which the surface's rise and fall changes ∫ (1, x, z) dV.
        displacement_rate: Vec3 as Integral,
        /// ∫ k dV, for the mean wavenumber k of the waves that reach each piece.
        wavenumber: f32 as Integral,
        /// ∫ a dV and ∫ r × a dV, for the water's acceleration a.
        acceleration: Vec3 as Integral,
        /// The volume that belongs to spheres.
        ball_volume: f32 as Integral,
        acceleration_moment: Vec3 as Integral,
        /// The volume whose sides are round, as seen from above: that of spheres and lying logs.
        rolling_volume: f32 as Integral,
        /// ∫ dV of the way from each piece's centroid to the core on which its pressure acts.
        core_offset: Vec3 as Integral,
        _pad1: u32 as Private,
        /// The same for the water's velocity.
        velocity: Vec3 as Integral,
        _pad2: u32 as Private,
        velocity_moment: Vec3 as Integral,
        _pad3: u32 as Private,
        /// The tensor A for which dᵀ A d is the submerged frontal area in a flow along d.
        area_diagonal: Vec3 as Integral,
        _pad4: u32 as Private,
        area_off_diagonal: Vec3 as Integral,
        _pad5: u32 as Private,
        /// Only in simple water, the same for rotation about d: ∫ r² dA of the frontal area.
        area_moment_diagonal: Vec3 as Integral,
        _pad6: u32 as Private,
        area_moment_off_diagonal: Vec3 as Integral,
        _pad7: u32 as Private,
        /// The drag of marine water and of air, at the velocity with which the step begins.
        drag_force: Vec3 as WaterForce,
        _pad8: u32 as Private,
        drag_torque: Vec3 as WaterForce,
        _pad9: u32 as Private,
        /// The tensors by which those two fall as the velocity and the angular velocity rise.
        damping_diagonal: Vec3 as WaterForce,
        _pad10: u32 as Private,
        damping_off_diagonal: Vec3 as WaterForce,
        _pad11: u32 as Private,
        angular_damping_diagonal: Vec3 as WaterForce,
        _pad12: u32 as Private,
        angular_damping_off_diagonal: Vec3 as WaterForce,
        _pad13: u32 as Private,
    }

    /// A body's submerged part when the step began, and the forces of water and air on it. Vectors
    /// are in world axes, and moments are about the centre of mass.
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
        /// `BodyFlags::WET` and `IN_FLOW`, and `NEVER_SLEEPS` within reach of moving water.
        flags: BodyFlags as Exact,
        /// The rate at which the surface's rise and fall changes ∫ (1, x, z) dV.
        displacement_rate: Vec3 as Integral,
        /// How many of the body's floaters are under water.
        wet_floaters: u32 as Exact,
        /// The buoyant force on each displaced m³: −ρ g, or 1 N upward for floaters.
        force_per_volume: Vec3 as Exact,
        /// The fraction of the solid colliders' volume that is under water.
        submerged_fraction: f32 as Unit,
        /// The forces that stay constant through the step, such as the Froude–Krylov force.
        flow_force: Vec3 as FlowForce,
        /// The vertical added mass, by whose growth the next step finds the force of slamming.
        heave_added_mass: f32 as WaterForce,
        flow_torque: Vec3 as FlowForce,
        _pad0: u32 as Private,
        /// A symmetric tensor in N s/m, which multiplies the velocity relative to
        /// `water_velocity`: xx, yy, zz. Without `IN_FLOW` it acts at the centre of buoyancy.
        resistance_diagonal: Vec3 as WaterForce,
        _pad1: u32 as Private,
        /// The tensor's other entries: yz, zx, xy.
        resistance_off_diagonal: Vec3 as WaterForce,
        _pad2: u32 as Private,
        /// Its angular counterpart, in N m s, which multiplies the angular velocity.
        angular_resistance_diagonal: Vec3 as WaterForce,
        _pad3: u32 as Private,
        angular_resistance_off_diagonal: Vec3 as WaterForce,
        _pad4: u32 as Private,
        /// The water's mean velocity over the submerged part. With `IN_FLOW` it is the body's own,
        /// about which the drag is linearised.
        water_velocity: Vec3 as Speed,
        /// This and `angular_drag` are the body's own in this step, or a submerged floater's.
        drag: f32 as Exact,
        /// The velocity that `drag` slows the body to: the current while a floater is under water.
        drag_target: Vec3 as Exact,
        angular_drag: f32 as Exact,
        /// Without `IN_FLOW`: factors of at most 1 on the inverse mass along each axis (xyz) and on
        /// the inverse inertia (w), which keep a light body stable. See `water/buoyancy.wgsl`.
        inverse_mass_scale: Vec4 as Unit,
        /// With `IN_FLOW`: the tensors that are added to the mass and to the inertia.
        added_mass_diagonal: Vec3 as WaterForce,
        _pad5: u32 as Private,
        added_mass_off_diagonal: Vec3 as WaterForce,
        _pad6: u32 as Private,
        added_inertia_diagonal: Vec3 as WaterForce,
        _pad7: u32 as Private,
        added_inertia_off_diagonal: Vec3 as WaterForce,
        _pad8: u32 as Private,
    }
}
