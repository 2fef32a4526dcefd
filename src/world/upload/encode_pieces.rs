//! Decides which bodies the host cuts into pieces for the water, and how finely.
//!
//! `buoyancy` cuts a lone primitive itself, in its body's thread. Anything that is more work than
//! that, or that needs what a collider's record lacks, is listed here with a thread for each piece.

use glam::{Mat3, UVec3, Vec3, Vec3Swizzles};

use super::encode;
use crate::model::{Body, BodyKind, Collider, Hydrodynamics, Solid};
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::geometry::CYLINDER;
use crate::pipeline::constants::water::PIECES_AT_EDGE;
use crate::pipeline::flags::{GivenFlags, flags_where};
use crate::pipeline::math::collider_pieces::{
    along_cut_axes, collider_piece, counts_for, piece_counts,
};
use crate::pipeline::records::{self, GivenCoefficients, ShapePiece};

/// The most pieces that are left to a body's own thread.
const FEW_PIECES: u32 = 8;
/// The most pieces that cutting adds to a body. Past that they get longer, and average the waves.
const MAX_PIECES: f32 = 256.0;
/// A mesh is cut until its cells have about this many triangles each.
const TRIANGLES_PER_CELL: f32 = 64.0;
/// A round shape is cut into cells once it is this many pieces wide, which is half a wave.
const WIDE: f32 = 1.5;

/// All that the pieces depend on, besides their bodies.
#[derive(Clone, Copy, PartialEq)]
pub struct CuttingRules {
    pub longest_piece: f32,
    /// The shortest horizontal side of any pool.
    pub narrowest_pool: f32,
    pub has_marine_water: bool,
    pub has_air: bool,
}

/// Returns the cells of a shape that is cut into so many along each of its axes.
type CellSource<'a> = &'a mut dyn FnMut(&Solid, UVec3) -> Vec<ShapePiece>;

impl CuttingRules {
    /// Whether the body's pieces go in the host's list.
    pub fn lists(&self, body: &Body) -> bool {
        let is_too_much = |solid: Solid| {
            solid.hull().is_some()
                || needs_cells(&solid, self.longest_piece)
                || piece_counts(&primitive(&solid), self.longest_piece, false).element_product()
                    > FEW_PIECES
        };
        let is_in_flow = body.kind == BodyKind::Dynamic && (self.has_marine_water || self.has_air);
        body.kind != BodyKind::Static && !body.displacement.is_empty()
            || is_in_flow
                && (body.hydrodynamics.is_some()
                    || body.solids().count() > 1
                    || body.solids().any(is_too_much))
    }

    /// The pieces of a listed body. Their `body` is left for the caller.
    pub fn pieces(&self, body: &Body, center_of_mass: Vec3, cells: CellSource) -> Vec<ShapePiece> {
        let (colliders, displacing) =
            (Vec::from_iter(body.solids()), Vec::from_iter(body.displacing_shapes()));
        let mut cut =
            |solids: &[Solid]| self.cut(solids, body.get_hydrodynamics(), center_of_mass, cells);
        if displacing.is_empty() {
            return cut(&colliders);
        }
        // The wind still meets the colliders, such as a cabin and a mast.
        let in_air = if self.has_air { cut(&colliders) } else { Vec::new() };
        let air_factor = f32::from(in_air.is_empty());
        (cut(&displacing)
            .into_iter()
            .map(|piece| ShapePiece { air_drag: piece.air_drag * air_factor, ..piece }))
        .chain(in_air.into_iter().map(|piece| ShapePiece { displaces: 0, ..piece }))
        .collect()
    }

    fn cut(
        &self,
        solids: &[Solid],
        given: Option<Hydrodynamics>,
        center_of_mass: Vec3,
        cells: CellSource,
    ) -> Vec<ShapePiece> {
        let piece_length = self.piece_length(solids);
        let cut_solid = |solid: &Solid| -> Vec<ShapePiece> {
            let counts = counts_for(extents(solid), piece_length);
            if needs_cells(solid, piece_length) {
                let (rotation, half_extents) = (solid.rotation, 0.5 * extents(solid));
                let center = solid.center - center_of_mass;
                let place =
                    |cell| ShapePiece { center, rotation, half_extents, displaces: 1, ..cell };
                cells(solid, counts).into_iter().map(place).collect()
            } else {
                let collider = primitive(solid);
                let counts = along_cut_axes(&collider, counts);
                (0..counts.element_product())
                    .map(|n| collider_piece(&collider, center_of_mass, counts, n))
                    .collect()
            }
        };
        let pieces = Vec::from_iter(solids.iter().map(cut_solid));
        let outlines = Vec::from_iter(solids.iter().zip(&pieces).map(Outline::of));
        let with_drag = |mut piece: ShapePiece, exposure: Vec3| {
            let axes = Mat3::from_quat(piece.rotation);
            let along_shape_axes = |values: Vec3| {
                Vec3::from([0, 1, 2].map(|k| (axes.col(k) * axes.col(k)).dot(values)))
            };
            let given_drag = given.and_then(|given| given.drag_coefficient).map(along_shape_axes);
            piece.water_drag = given_drag.unwrap_or(piece.water_drag) * along_shape_axes(exposure);
            piece.air_drag *= along_shape_axes(exposure);
            piece
        };
        let of_solid = |(index, pieces): (usize, Vec<ShapePiece>)| {
            let exposure = exposure(index, &outlines);
            pieces.into_iter().map(move |piece| with_drag(piece, exposure))
        };
        pieces.into_iter().enumerate().flat_map(of_solid).collect()
    }

    /// As short as the waves, the pools and the triangles ask for, within `MAX_PIECES`.
    fn piece_length(&self, solids: &[Solid]) -> f32 {
        let longest = solids.iter().map(|solid| extents(solid).max_element()).fold(0.0, f32::max);
        let extra_pieces = |length: f32| -> f32 {
            solids
                .iter()
                .map(|solid| counts_for(extents(solid), length).as_vec3().element_product() - 1.0)
                .sum()
        };
        let triangles: usize =
            solids.iter().filter_map(|solid| Some(solid.mesh()?.triangles.len())).sum();
        let wanted = self.longest_piece.min(self.narrowest_pool.max(longest) / PIECES_AT_EDGE);
        let mut length = longest;
        while (length > wanted
            || (1.0 + extra_pieces(length)) * TRIANGLES_PER_CELL < triangles as f32)
            && extra_pieces(0.9 * length) < MAX_PIECES
        {
            length *= 0.9;
        }
        length
    }
}

fn extents(solid: &Solid) -> Vec3 {
    2.0 * (solid.half + solid.radius)
}

/// Whether the shape is clipped as triangles.
fn needs_cells(solid: &Solid, piece_length: f32) -> bool {
    let is_round = solid.radius > 0.0 || solid.is_cylinder();
    let is_wide = extents(solid).xz().max_element() > WIDE * piece_length;
    solid.hull().is_some() || solid.mesh().is_some() || is_round && is_wide
}

fn primitive(solid: &Solid) -> records::Collider {
    let geometry_offset = if solid.is_cylinder() { CYLINDER } else { NONE };
    records::Collider {
        geometry_offset,
        ..encode::collider(&Collider::new(solid.shape.clone()), solid, 0)
    }
}

/// One shape of a compound, as seen along each of the body's axes.
struct Outline {
    min: Vec3,
    max: Vec3,
    /// The fraction of each face of that bounding box that the shape covers.
    fill: Vec3,
}

impl Outline {
    fn of((solid, pieces): (&Solid, &Vec<ShapePiece>)) -> Self {
        let axes = Mat3::from_quat(solid.rotation).abs();
        let half = axes * solid.half + solid.radius;
        let area = axes * pieces.iter().map(|piece| piece.frontal_area).sum::<Vec3>();
        let fill = (area / face_areas(2.0 * half)).min(Vec3::ONE);
        Self { min: solid.center - half, max: solid.center + half, fill }
    }
}

fn face_areas(size: Vec3) -> Vec3 {
    size.yzx() * size.zxy()
}

/// Along each of the body's axes, the share of its drag that a shape keeps. Shapes that stand in line
/// divide the flow among them.
fn exposure(index: usize, outlines: &[Outline]) -> Vec3 {
    let &Outline { min, max, .. } = &outlines[index];
    let others = outlines[..index].iter().chain(&outlines[index + 1..]);
    let overlap = |other: &Outline| (max.min(other.max) - min.max(other.min)).max(Vec3::ZERO);
    let hidden: Vec3 = others.map(|other| face_areas(overlap(other)) * other.fill).sum();
    (1.0 + hidden / face_areas(max - min)).recip()
}

pub fn given_coefficients(given: Hydrodynamics, body: u32) -> GivenCoefficients {
    GivenCoefficients {
        body,
        flags: flags_where([
            (given.added_mass.is_some(), GivenFlags::ADDED_MASS),
            (given.added_inertia.is_some(), GivenFlags::ADDED_INERTIA),
            (given.damping.is_some(), GivenFlags::DAMPING),
            (given.angular_damping.is_some(), GivenFlags::ANGULAR_DAMPING),
        ]),
        added_mass: given.added_mass.unwrap_or_default(),
        added_inertia: given.added_inertia.unwrap_or_default(),
        damping: given.damping.unwrap_or_default(),
        angular_damping: given.angular_damping.unwrap_or_default(),
        ..GivenCoefficients::default()
    }
}
