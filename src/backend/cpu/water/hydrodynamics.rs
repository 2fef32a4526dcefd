//! Adds one piece of a shape to the sums from which `buoyancy` derives the forces on its body.
//!
//! The CPU twin of `shaders/water/hydrodynamics.wgsl`, which has the equations.

use glam::{Mat3, Vec3, Vec3Swizzles};

use super::basins::Basins;
use super::clipped_triangles::Displacement;
use super::drag::DragPart;
use super::immersion::{Immersion, PlacedPiece, disc_spread, is_circular_cylinder, shape_size};
use crate::backend::cpu::common::symmetric_matrices::{accumulate, tensor};
use crate::pipeline::constants::water::{COASTING_SPEED, ROUND_LEVER_FRACTION};
use crate::pipeline::flags::{BodyFlags, PieceKind};
use crate::pipeline::math::waves::{Flow, LocalWaves, Surface};
use crate::pipeline::math::{rotate, saturate};
use crate::pipeline::records::{Body, GeometryWord, HydroSums, ShapePiece, State, WorldParams};

impl HydroSums {
    pub(super) fn add_piece(
        &mut self,
        piece: &ShapePiece,
        body: &Body,
        state: &State,
        basins: Basins,
        geometry: &[GeometryWord],
    ) {
        let to_center_of_mass = rotate(state.rotation, body.center_of_mass);
        let placed = PlacedPiece::new(piece, state.rotation);
        let basin =
            basins.at(state.position + to_center_of_mass + placed.piece_center, piece.piece_radius);
        // The centre of mass, with its height measured from the mean water level.
        let origin = (state.position - basin.level * Vec3::Y) + to_center_of_mass;
        let middle = origin + placed.piece_center;

        let mut wet = None;
        if middle.y - piece.piece_radius < basin.highest_crest {
            let mut waves = LocalWaves::default();
            waves.sample(middle.xz(), placed.footprint, basin.waves);
            let surface = waves.surface();
            wet = placed.immerse(origin.y, &surface, geometry);
            if let Some(wet) = wet.as_ref().filter(|_| piece.displaces != 0) {
                self.add_displacement(&wet.displacement, &surface, state);
                self.basin = self.basin.max(basin.index);
                let excess_density = basin.density - basins.world.water_density;
                self.excess_mass += excess_density * wet.displacement.volume;
                self.excess_mass_moment += excess_density * wet.displacement.moment;
                let flow_at =
                    |depth: f32| waves.flow(depth.min(basins.world.water_depth), basin.current);
                if basin.is_marine {
                    let flow = flow_at(wet.depth);
                    self.add_wave_terms(&placed, wet, &flow, basins.world.gravity);
                    let feels_water = body.flags & (BodyFlags::BUOYANT | BodyFlags::HAS_FLOATERS)
                        == BodyFlags::BUOYANT;
                    let drag_density = basin.density * basin.drag * f32::from(feels_water);
                    self.add_water_drag(&placed, wet, flow.velocity, drag_density, state);
                } else {
                    // Halfway up the part of the piece that is below the mean level.
                    let bottom = middle.y - placed.axes.row(1).abs().dot(piece.piece_half);
                    let depth = -0.5 * (bottom + (2.0 * middle.y - bottom).min(0.0));
                    self.add_simple_terms(&placed, wet, &flow_at(depth));
                }
            }
        }
        if basins.world.air_density * piece.air_drag.max_element() > 0.0 {
            self.add_air_drag(&placed, wet.as_ref(), state, basins.world);
        }
    }

    pub(super) fn add_displacement(
        &mut self,
        part: &Displacement,
        surface: &Surface,
        state: &State,
    ) {
        self.volume += part.volume;
        self.moment += part.moment;
        self.waterplane += part.waterplane;
        self.waterplane_inertia += part.waterplane_inertia;
        self.displacement_rate +=
            part.waterplane * (surface.height_rate + surface.slope.dot(state.velocity.xz()));
    }

    fn add_areas(&mut self, axes: Mat3, areas: Vec3) {
        accumulate(&mut self.area_diagonal, &mut self.area_off_diagonal, tensor(axes, areas));
    }

    fn add_simple_terms(&mut self, placed: &PlacedPiece, wet: &Immersion, flow: &Flow) {
        let (piece, volume) = (placed.piece, wet.displacement.volume);
        self.acceleration += flow.acceleration * volume;
        self.acceleration_moment += wet.displacement.moment.cross(flow.acceleration);
        self.velocity += flow.velocity * volume;

        // The mean squared lever arm along each axis. Only a part of the radius counts.
        let extent = piece.half_extents * disc_spread(piece) + ROUND_LEVER_FRACTION * piece.radius;
        let offset = placed.axes.transpose() * placed.center;
        let arms_squared = extent * extent / 3.0 + offset * offset;
        // The same holds for a circular cylinder, but only as it spins about its axis.
        let relief = (1.0 - ROUND_LEVER_FRACTION.powi(2)) * extent.x * extent.x / 3.0;
        let spin_relief = if is_circular_cylinder(piece) { relief } else { 0.0 };
        let areas = volume * inverse_wet_lengths(piece, wet);
        let moments = areas.yzx() * arms_squared.zxy() + areas.zxy() * arms_squared.yzx()
            - Vec3::Y * ((areas.x + areas.z) * spin_relief);
        let moments = tensor(placed.axes, moments);
        accumulate(&mut self.area_moment_diagonal, &mut self.area_moment_off_diagonal, moments);
        self.add_areas(placed.axes, areas);
    }

    /// The moments from which marine water's added mass follows, and the water's motion.
    fn add_wave_terms(
        &mut self,
        placed: &PlacedPiece,
        wet: &Immersion,
        flow: &Flow,
        gravity: Vec3,
    ) {
        let (piece, Displacement { volume, second_moment, .. }) = (placed.piece, &wet.displacement);
        let volume = *volume;
        accumulate(
            &mut self.second_moment_diagonal,
            &mut self.second_moment_off_diagonal,
            *second_moment,
        );
        self.depth += wet.depth * volume;
        self.roundness += piece.roundness * volume;
        self.wavenumber += flow.wavenumber * volume;
        let extra =
            (0.5 * flow.wavenumber * flow.wavenumber * wet.spread.y_axis.y).max(0.0).min(volume);
        let acceleration = flow.acceleration * (volume + extra);
        self.acceleration += acceleration;
        let mut moment =
            wet.centroid.cross(acceleration) + shear_moment(wet.spread, flow.acceleration_shear);
        if placed.is_circular() {
            // About the core, this torque must cancel that of buoyancy under a sloping surface.
            let (core, axis) = (placed.pressure_center(wet.centroid), placed.axes.y_axis);
            let leftover =
                moment - core.cross(acceleration) - (wet.centroid - core).cross(gravity * volume);
            let is_ball = piece.kind == PieceKind::SPHERE;
            moment -= if is_ball { leftover } else { axis * leftover.dot(axis) };
            self.core_offset += (core - wet.centroid) * volume;
            self.ball_volume += if is_ball { volume } else { 0.0 };
            self.rolling_volume +=
                volume * if is_ball { 1.0 } else { 1.0 - wet.steepness.y * wet.steepness.y };
        }
        self.acceleration_moment += moment;
        self.velocity += flow.velocity * volume;
        self.velocity_moment += wet.centroid.cross(flow.velocity * volume)
            + shear_moment(wet.spread, flow.velocity_shear);
    }

    /// `drag_density` is the water's density times its factor on drag.
    fn add_water_drag(
        &mut self,
        placed: &PlacedPiece,
        wet: &Immersion,
        flow: Vec3,
        drag_density: f32,
        state: &State,
    ) {
        let (piece, volume) = (placed.piece, wet.displacement.volume);
        // This fades out as the top of the shape goes under.
        let is_piercing = saturate(5.5 - 5.0 * wet.draft / wet.height);
        let areas = if piece.kind == PieceKind::TRIANGLES {
            wet.skin_area
        } else {
            piece.frontal_area
                * (volume / piece.volume)
                * shape_size(piece)
                * inverse_wet_lengths(piece, wet)
                * (1.0 - 0.5 * is_piercing * wet.steepness * wet.steepness)
        };
        self.add_areas(placed.axes, areas);
        let variance = (placed.axes.transpose() * wet.spread * placed.axes).diagonal() / volume;
        let variance = variance.clamp(Vec3::ZERO, Vec3::splat(piece.piece_radius.powi(2)));
        let part = DragPart {
            arm: wet.centroid,
            coefficient: piece.water_drag,
            area: areas,
            variance,
            coasting_speed: COASTING_SPEED * is_piercing,
        };
        self.add_drag(placed, part, drag_density, flow, state);
    }

    /// Air acts on what is left of the piece above the water.
    fn add_air_drag(
        &mut self,
        placed: &PlacedPiece,
        wet: Option<&Immersion>,
        state: &State,
        world: &WorldParams,
    ) {
        let piece = placed.piece;
        let (mut arm, mut area) = (placed.piece_center, piece.frontal_area);
        if let Some(wet) = wet {
            let fraction = saturate(wet.displacement.volume / piece.volume);
            area -=
                if piece.kind == PieceKind::TRIANGLES { wet.skin_area } else { area * fraction };
            arm += (arm - wet.centroid) * (fraction / (1.0 - fraction).max(0.02));
        }
        let variance = piece.piece_half * piece.piece_half / 3.0;
        let part = DragPart {
            arm,
            coefficient: piece.air_drag,
            area: area.max(Vec3::ZERO),
            variance,
            coasting_speed: 0.0,
        };
        self.add_drag(placed, part, world.air_density, world.air_velocity, state);
    }
}

/// One over the submerged length along each of the shape's axes.
fn inverse_wet_lengths(piece: &ShapePiece, wet: &Immersion) -> Vec3 {
    shape_size(piece).recip().max(wet.steepness / wet.draft)
}

/// ∫ r × u dV about the centroid, for a field u without curl whose derivative by y is `shear`.
fn shear_moment(spread: Mat3, shear: Vec3) -> Vec3 {
    spread.y_axis.cross(shear) + (spread.x_axis * shear.x + spread.z_axis * shear.z).cross(Vec3::Y)
}
