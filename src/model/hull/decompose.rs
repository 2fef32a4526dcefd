//! Convex hulls that together stand in for a concave mesh.

use glam::Vec3;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

use super::ConvexHull;
use crate::error::{Invalid, Result};
use crate::model::TriangleMesh;

/// The thickness that a flat hull is given, as a fraction of its width.
const FLAT_HULL_THICKNESS: f32 = 0.005;
const MAX_PARTS: u32 = 64;

impl ConvexHull {
    /// Up to 64 hulls that together have about the shape of a mesh, so that a dynamic body can be
    /// concave. A convex mesh gives one.
    ///
    /// This is Parry's V-HACD (Mamou 2016), on a grid of 64 voxels along the mesh's length. It takes
    /// up to a few seconds, and may fill hollows that are only a few voxels wide.
    #[doc(alias = "convex_decomposition", alias = "vhacd")]
    pub fn decompose(mesh: &TriangleMesh) -> Result<Vec<Self>> {
        Ok(Self::parts_of(mesh)?)
    }

    /// [`decompose`](Self::decompose), for callers that reword the error.
    pub(crate) fn parts_of(mesh: &TriangleMesh) -> Result<Vec<Self>, Invalid> {
        let (whole, is_flat) = Self::thickened_if_flat(mesh.vertices())?;
        if is_flat || mesh.0.shell().is_ok_and(|shell| shell.volume > 0.99 * whole.0.volume) {
            return Ok(vec![whole]);
        }
        let points: Vec<_> =
            mesh.vertices().iter().map(|vertex| vertex.to_array().into()).collect();
        let parameters =
            VHACDParameters { max_convex_hulls: MAX_PARTS, ..VHACDParameters::default() };
        let parts = VHACD::decompose(&parameters, &points, mesh.triangles(), true)
            .compute_primitive_intersections(&points, mesh.triangles());
        // A part with no hull lies wholly inside the mesh, or holds only a speck of its surface.
        let hulls: Vec<_> = (parts.iter())
            .map(|part| Vec::from_iter(part.iter().map(|point| Vec3::from(point.to_array()))))
            .filter_map(|points| Some(Self::thickened_if_flat(&points).ok()?.0))
            .collect();
        Ok(if hulls.len() > 1 { hulls } else { vec![whole] })
    }

    /// The hull of `points`, and whether they were coplanar and have been given some thickness.
    pub(crate) fn thickened_if_flat(points: &[Vec3]) -> Result<(Self, bool), Invalid> {
        Self::from_points(points).map(|hull| (hull, false)).or_else(|invalid| {
            let width = points.iter().map(|point| point.distance(points[0])).fold(0.0, f32::max);
            let shifts = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            let cloud = shifts.flat_map(|direction| {
                points
                    .iter()
                    .map(move |point| point + direction * 0.5 * FLAT_HULL_THICKNESS * width)
            });
            Ok((Self::from_points(&cloud.collect::<Vec<_>>()).map_err(|_| invalid)?, true))
        })
    }
}
