//! A body's `ring`: copies that stand in a circle, or in an arch.

use glam::{Mat3, Quat, Vec3, vec3};

use crate::error::Invalid;
use crate::model::limits::{self, MAX_BODIES};
use crate::model::{Shape, Solid};
use crate::scene::format::tables::RingTable;
use crate::scene::format::values::OneOrList;
use crate::{Axes, Body, ConvexHull};

/// Copies in equal sectors of an arc, each with its +Z outward and its +Y along the axis.
#[derive(Debug, Clone, Copy)]
pub struct Ring {
    /// The copies in each layer.
    pub count: u32,
    pub layers: u32,
    radius: f32,
    /// The angle of each copy's sector, and the angle at which the first copy stands.
    sector: f32,
    first_angle: f32,
    /// Takes +Y to the axis, and +Z to the middle of an arc.
    frame: Quat,
    /// The distance from one layer to the next.
    spacing: f32,
    /// Whether every second layer is turned by half a sector.
    is_staggered: bool,
}

impl Ring {
    /// With `wedge`, this also cuts the body's box to fit its sector.
    pub fn new(table: &RingTable, body: &mut Body) -> Result<Self, Invalid> {
        let (count, radius) = (table.count, table.radius);
        let (arc, layers) = (table.arc.unwrap_or(360.0), table.layers.unwrap_or(1));
        let axis = match table.axis {
            None => Vec3::Y,
            Some(OneOrList::One(word)) => Vec3::AXES[Axes::from(word).0.ilog2() as usize],
            Some(OneOrList::List(vector)) => vector.into(),
        };
        limits::count("ring.count", count, 1..=MAX_BODIES as u32)?;
        limits::count("ring.layers", layers, 1..=MAX_BODIES as u32)?;
        limits::number("ring.radius", radius, limits::LENGTH)?;
        limits::number("ring.arc", arc, 1e-3..=360.0)?;
        limits::direction("ring.axis", axis)?;
        body.check()?;
        let spacing = table.spacing.or(height_of(body)).unwrap_or(1.0);
        limits::number("ring.spacing", spacing, limits::COORDINATE)?;

        let sector = arc.to_radians() / count as f32;
        if table.wedge == Some(true) {
            cut_wedge(body, radius, sector)?;
        }
        // An arch stands up. A level ring starts on +Z.
        let axis = axis.normalize();
        let up = Vec3::Y.reject_from_normalized(axis);
        let middle = if up.length() > 1e-3 { up } else { Vec3::Z.reject_from_normalized(axis) };
        let middle = middle.normalize();
        Ok(Self {
            count,
            layers,
            radius,
            sector,
            first_angle: if arc < 360.0 { -0.5 * (count - 1) as f32 * sector } else { 0.0 },
            frame: Quat::from_mat3(&Mat3::from_cols(axis.cross(middle), axis, middle)),
            spacing,
            is_staggered: table.stagger == Some(true),
        })
    }

    pub fn max_offset(&self) -> f32 {
        self.radius + self.layers as f32 * self.spacing.abs()
    }

    /// The offset and the rotation of each copy, layer by layer.
    pub fn poses(self) -> impl Iterator<Item = (Vec3, Quat)> {
        let pose = move |layer: u32, place: u32| {
            let stagger = 0.5 * f32::from(self.is_staggered && layer % 2 == 1);
            let angle = self.first_angle + (place as f32 + stagger) * self.sector;
            let rotation = self.frame * Quat::from_rotation_y(angle);
            (rotation * vec3(0.0, layer as f32 * self.spacing, self.radius), rotation)
        };
        (0..self.layers).flat_map(move |layer| (0..self.count).map(move |place| pose(layer, place)))
    }
}

/// The extent of the body's colliders along Y, as the body is rotated.
fn height_of(body: &Body) -> Option<f32> {
    let up = body.rotation.normalize().conjugate() * Vec3::Y;
    let reach = |solid: Solid, direction: Vec3| {
        let local = solid.rotation.conjugate() * direction;
        let extent = match solid.shape {
            Shape::Convex(hull) => (hull.vertices().iter())
                .map(|&vertex| ((vertex - hull.0.centroid) * solid.scale).dot(local))
                .fold(0.0, f32::max),
            _ => local.abs().dot(solid.half) + solid.radius,
        };
        solid.center.dot(direction) + extent
    };
    let furthest = |direction| body.shapes().map(|solid| reach(solid, direction)).reduce(f32::max);
    Some(furthest(up)? + furthest(-up)?)
}

/// Replaces the body's box by a voussoir, whose two sides lie in the planes between the sectors.
fn cut_wedge(body: &mut Body, radius: f32, sector: f32) -> Result<(), Invalid> {
    let error = |problem| Invalid::new("ring.wedge", problem);
    let is_plain = body.rotation == Quat::IDENTITY && body.scale == Vec3::ONE;
    let (collider, half) = match &mut body.colliders[..] {
        [collider] if is_plain && matches!(collider.shape, Shape::Box { .. }) => {
            let solid = collider.solid(Vec3::ONE);
            if solid.center != Vec3::ZERO || solid.rotation != Quat::IDENTITY {
                return Err(error("needs a box with no `center` or `rotation`"));
            }
            let half = solid.half;
            (collider, half)
        }
        _ => return Err(error("needs one box, on a body with no `rotation` or `scale`")),
    };
    if half.z >= radius || sector > 2.1 {
        return Err(error(
            "needs a `radius` above half the box's z, and at most 120° for each copy",
        ));
    }
    let corner = |k: u32| {
        let [x, y, z] = [1, 2, 4].map(|bit| if k & bit == 0 { -1.0 } else { 1.0 });
        vec3(x * (radius + z * half.z) * (0.5 * sector).tan(), y * half.y, z * half.z)
    };
    let hull = ConvexHull::from_points(&Vec::from_iter((0..8).map(corner)))
        .map_err(|_| error("makes a wedge that is too thin"))?;
    (collider.shape, collider.scale) = (Shape::Convex(hull), Vec3::ONE);
    Ok(())
}
