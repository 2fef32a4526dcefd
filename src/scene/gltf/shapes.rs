//! From glTF's geometry to the nearest collider.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, IVec3, Mat3, Quat, Vec3, vec3};

use super::schema::{Geometry, Plane, Shape, Tapered};
use super::source::{Source, item};
use crate::io::{Parsed, Soup};
use crate::model::ring;
use crate::{Collider, ConvexHull};

/// The width that stands for an endless plane's, and the depth of the ground under it.
const PLANE_WIDTH: f32 = 2000.0;
const PLANE_DEPTH: f32 = 10.0;
/// What a flat hull is given, over its width.
const THICKENING: f32 = 0.005;

/// A transform as a stretch, which may shear or mirror, then a rotation and a shift.
pub struct Frame {
    pub origin: Vec3,
    pub rotation: Quat,
    pub stretch: Mat3,
}

impl Frame {
    pub fn of(transform: &Affine3A) -> Self {
        let matrix = Mat3::from(transform.matrix3);
        let y = matrix.y_axis.try_normalize().unwrap_or(Vec3::Y);
        let z = matrix.z_axis.reject_from_normalized(y).try_normalize();
        let z = z.unwrap_or_else(|| y.any_orthonormal_vector());
        let axes = Mat3::from_cols(y.cross(z), y, z);
        let rotation = Quat::from_mat3(&axes).normalize();
        Self { origin: transform.translation.into(), rotation, stretch: axes.transpose() * matrix }
    }

    /// Of the node's own axes along ours. A mirror is always in X.
    pub fn signs(&self) -> Vec3 {
        vec3(self.stretch.x_axis.x.signum(), 1.0, 1.0)
    }

    /// A mirror reverses the turns about the other two axes.
    pub fn turning_signs(&self) -> Vec3 {
        self.signs() * self.signs().x
    }

    /// `None` if it shears.
    fn scale(&self) -> Option<Vec3> {
        let scale = self.stretch.diagonal();
        let is_plain =
            self.stretch.abs_diff_eq(Mat3::from_diagonal(scale), 1e-4 * scale.abs().max_element());
        is_plain.then_some(scale.abs())
    }
}

/// A collider in the axes of its node, and how it differs from what the file asks for.
type Fit = (Collider, Vec<&'static str>);

/// Nodes with the same geometry and the same stretch share one hull or mesh.
#[derive(Default)]
pub struct Shapes(HashMap<Identity, Fit>);

type Identity = ([Option<usize>; 3], [bool; 2], [IVec3; 3]);

impl Shapes {
    pub fn fit(
        &mut self,
        source: &Source,
        geometry: &Geometry,
        frame: &Frame,
        is_dynamic: bool,
    ) -> Parsed<Fit> {
        let &Geometry { shape, node, mesh, convex_hull } = geometry;
        let stretch = [0, 1, 2].map(|k| (frame.stretch.col(k) * 1e5).round().as_ivec3());
        let key = ([shape, node, mesh], [convex_hull, is_dynamic], stretch);
        if let Some(fit) = self.0.get(&key) {
            return Ok(fit.clone());
        }
        let fit = match (shape, node, mesh) {
            (Some(shape), None, None) => {
                implicit(item(&source.shapes, shape, "shape")?, frame, is_dynamic)
            }
            (None, Some(_), None) | (None, None, Some(_)) => {
                of_triangles(source, geometry, frame, is_dynamic)
            }
            _ => Err("its geometry needs one of `shape`, `node` and `mesh`".into()),
        }?;
        Ok(self.0.entry(key).or_insert(fit).clone())
    }
}

fn of_triangles(
    source: &Source,
    geometry: &Geometry,
    frame: &Frame,
    is_dynamic: bool,
) -> Parsed<Fit> {
    let (model, mut soup, stretch) =
        (&source.model, Soup::default(), Affine3A::from_mat3(frame.stretch));
    let mut is_deformed = false;
    if let Some(number) = geometry.node {
        let node =
            model.document.nodes().nth(number).ok_or(format!("there is no node {number}"))?;
        let parts = model.under(node.children().collect())?.into_iter();
        for (node, place) in
            parts.map(|own| (own.node, own.to_world)).chain([(node, Affine3A::IDENTITY)])
        {
            node.mesh()
                .map_or(Ok(()), |mesh| model.add_mesh(&mut soup, &mesh, &(stretch * place)))?;
            is_deformed |= model.is_deformed(&node);
        }
    } else if let Some(number) = geometry.mesh {
        let mesh =
            model.document.meshes().nth(number).ok_or(format!("there is no mesh {number}"))?;
        model.add_mesh(&mut soup, &mesh, &stretch)?;
        is_deformed = mesh.weights().is_some_and(|all| all.iter().any(|&own| own != 0.0));
    }
    let (collider, mut caveats) = match (geometry.convex_hull, is_dynamic) {
        (true, _) => hull(&soup.vertices, None)?,
        (false, true) => hull(
            &soup.vertices,
            Some("a dynamic body cannot have a triangle mesh, so its convex hull stands in"),
        )?,
        (false, false) => (Collider::mesh(&soup.weld()?), Vec::new()),
    };
    caveats
        .extend(is_deformed.then_some("its mesh is used at rest, without its skin and its morphs"));
    Ok((collider, caveats))
}

fn implicit(shape: &Shape, frame: &Frame, is_dynamic: bool) -> Parsed<Fit> {
    const UNEVEN: &str = "it is round and stretched unevenly, so a convex hull stands in";
    let scale = frame.scale();
    let even = scale.filter(|own| own.max_element() < 1.001 * own.min_element()).map(|own| own.y);
    let stand_in = |points: Vec<Vec3>, caveat| {
        let stretched: Vec<Vec3> = points.into_iter().map(|point| frame.stretch * point).collect();
        hull(&stretched, caveat)
    };
    match &*shape.r#type {
        "box" => {
            let size = shape.r#box.size.unwrap_or(Vec3::ONE);
            let corner =
                |k: u32| size * (Vec3::from([1, 2, 4].map(|bit| f32::from(k & bit != 0))) - 0.5);
            match scale.filter(|own| own.min_element() > 0.0) {
                Some(scale) => Ok((Collider::cuboid(size * scale), Vec::new())),
                None => stand_in((0..8).map(corner).collect(), None),
            }
        }
        "sphere" => match (shape.sphere.radius.unwrap_or(0.5), even) {
            (radius, Some(scale)) => Ok((Collider::sphere(radius * scale), Vec::new())),
            (radius, None) => stand_in(pill(0.0, radius, radius), Some(UNEVEN)),
        },
        "capsule" => match (sizes(&shape.capsule)?, even) {
            ([height, low, high], _) if low != high => stand_in(
                pill(height, low, high),
                Some("it is a tapered capsule, so a convex hull stands in"),
            ),
            ([height, radius, _], Some(scale)) => Ok((
                Collider::capsule(radius, height + 2.0 * radius).scale(Vec3::splat(scale)),
                Vec::new(),
            )),
            ([height, radius, _], None) => stand_in(pill(height, radius, radius), Some(UNEVEN)),
        },
        "cylinder" => match (sizes(&shape.cylinder)?, scale) {
            ([height, low, high], Some(scale)) if low == high => {
                Ok((Collider::cylinder(low, height).scale(scale), Vec::new()))
            }
            ([height, low, high], _) => stand_in(
                ring(low, -0.5 * height).chain(ring(high, 0.5 * height)).collect(),
                (low != high).then_some("it is a tapered cylinder, so a convex hull stands in"),
            ),
        },
        "plane" => plane(&shape.plane, frame, is_dynamic),
        other => Err(format!(
            "its shape is a `{other}`, but the known ones are box, sphere, capsule, cylinder and plane"
        )),
    }
}

/// The height, and the radii at the bottom and at the top.
fn sizes(own: &Tapered) -> Parsed<[f32; 3]> {
    let sizes = [
        own.height.unwrap_or(0.5),
        own.radius_bottom.unwrap_or(0.25),
        own.radius_top.unwrap_or(0.25),
    ];
    sizes
        .iter()
        .all(|&size| size >= 0.0)
        .then_some(sizes)
        .ok_or("its shape has a negative size".into())
}

/// Points on two spheres whose centres are `height` apart. They make 122 corners, of 129 allowed.
fn pill(height: f32, low: f32, high: f32) -> Vec<Vec3> {
    const RINGS: u32 = 5;
    const SIDES: u32 = 12;
    // The side leans by this angle, and so meets each sphere that far above its equator.
    let lean = ((low - high) / height.max(1e-9)).clamp(-1.0, 1.0).asin();
    let cap = |(radius, y, pole): (f32, f32, f32)| {
        (0..=RINGS * SIDES).map(move |k| {
            let (rise, reach) =
                (lean + (pole - lean) * (k / SIDES) as f32 / RINGS as f32).sin_cos();
            let (sin, cos) = (TAU * (k % SIDES) as f32 / SIDES as f32).sin_cos();
            radius * vec3(reach * sin, rise, reach * cos) + y * Vec3::Y
        })
    };
    [(low, -0.5 * height, -FRAC_PI_2), (high, 0.5 * height, FRAC_PI_2)]
        .into_iter()
        .flat_map(cap)
        .collect()
}

fn plane(own: &Plane, frame: &Frame, is_dynamic: bool) -> Parsed<Fit> {
    if own.size_x.or(own.size_z).is_none() && !own.double_sided {
        let slab = Collider::cuboid([PLANE_WIDTH, PLANE_DEPTH, PLANE_WIDTH]).at([
            0.0,
            -0.5 * PLANE_DEPTH,
            0.0,
        ]);
        return Ok((slab, vec!["it is an endless plane, so a box 2 km wide stands in"]));
    }
    let half = |size: Option<f32>, axis: Vec3| {
        0.5 * size.map_or(axis.normalize_or_zero() * PLANE_WIDTH, |size| axis * size)
    };
    let (x, z) =
        (half(own.size_x, frame.stretch.x_axis).abs(), half(own.size_z, frame.stretch.z_axis));
    let vertices = vec![-x - z, z - x, x + z, x - z];
    if is_dynamic {
        return hull(&vertices, Some("it is a plane, so a thin box stands in"));
    }
    let mut triangles = vec![[0, 1, 2], [0, 2, 3], [0, 2, 1], [0, 3, 2]];
    triangles.truncate(if own.double_sided { 4 } else { 2 });
    let mesh = Soup { vertices, triangles }.weld()?;
    Ok((Collider::mesh(&mesh), vec!["it is a plane, so a mesh at most 2 km wide stands in"]))
}

fn hull(points: &[Vec3], reason: Option<&'static str>) -> Parsed<Fit> {
    let thickened = |invalid: crate::Invalid| {
        let width = points.iter().map(|point| point.distance(points[0])).fold(0.0, f32::max);
        let shifts = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let cloud = shifts
            .flat_map(|way| points.iter().map(move |point| point + way * 0.5 * THICKENING * width));
        let hull = ConvexHull::around(&cloud.collect::<Vec<_>>());
        let hull = hull.map_err(|_| format!("its geometry {}", invalid.problem))?;
        Ok::<_, String>((hull, Some("its hull is flat, and was given some thickness")))
    };
    let (hull, thickening) =
        ConvexHull::around(points).map_or_else(thickened, |hull| Ok((hull, None)))?;
    let simplified = hull
        .is_simplified()
        .then_some("its hull is past the limit of 255 triangles, and was simplified");
    Ok((Collider::convex(&hull), [reason, thickening, simplified].into_iter().flatten().collect()))
}
