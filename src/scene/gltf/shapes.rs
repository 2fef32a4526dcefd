//! Converts glTF geometry to colliders. A shape that Flotsam lacks is approximated, with a warning.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, IVec3, Vec3, vec3};

use super::frame::Frame;
use super::schema::{Geometry, Plane, Shape, Tapered};
use super::source::{Source, item};
use crate::io::{Parsed, Soup};
use crate::{Collider, ConvexHull};

/// The width and the depth, in metres, of the box that stands in for an infinite plane.
const PLANE_WIDTH: f32 = 2000.0;
const PLANE_DEPTH: f32 = 10.0;

/// Colliders in their node's frame, and warnings of how they differ from what the file asks for.
type Converted = (Vec<Collider>, Vec<&'static str>);

/// Converted geometry. Nodes with the same geometry and the same stretch share one hull or mesh.
#[derive(Default)]
pub struct ShapeCache(HashMap<CacheKey, Converted>);

/// The geometry's shape, node and mesh; `convex_hull` and `is_dynamic`; and the rounded stretch.
type CacheKey = ([Option<usize>; 3], [bool; 2], [IVec3; 3]);

impl ShapeCache {
    /// The colliders for `geometry`, with the stretch of `frame` baked in.
    pub fn colliders(
        &mut self,
        source: &Source,
        geometry: &Geometry,
        frame: &Frame,
        is_dynamic: bool,
    ) -> Parsed<Converted> {
        let &Geometry { shape, node, mesh, convex_hull } = geometry;
        let stretch = [0, 1, 2].map(|i| (frame.stretch.col(i) * 1e5).round().as_ivec3());
        let key = ([shape, node, mesh], [convex_hull, is_dynamic], stretch);
        if let Some(converted) = self.0.get(&key) {
            return Ok(converted.clone());
        }
        let converted = match (shape, node, mesh) {
            (Some(shape), None, None) => {
                from_implicit_shape(item(&source.shapes, shape, "shape")?, frame, is_dynamic)
            }
            (None, Some(_), None) | (None, None, Some(_)) => {
                from_triangles(source, geometry, frame, is_dynamic)
            }
            _ => Err("its geometry needs one of `shape`, `node` and `mesh`".into()),
        }?;
        Ok(self.0.entry(key).or_insert(converted).clone())
    }
}

/// A mesh or convex hulls, from a glTF mesh or from the meshes of a node and its descendants.
fn from_triangles(
    source: &Source,
    geometry: &Geometry,
    frame: &Frame,
    is_dynamic: bool,
) -> Parsed<Converted> {
    let (model, mut soup, stretch) =
        (&source.model, Soup::default(), Affine3A::from_mat3(frame.stretch));
    let mut is_deformed = false;
    if let Some(number) = geometry.node {
        let node =
            model.document.nodes().nth(number).ok_or(format!("there is no node {number}"))?;
        let parts = model.descendants(node.children().collect())?.into_iter();
        for (node, transform) in
            parts.map(|part| (part.node, part.to_world)).chain([(node, Affine3A::IDENTITY)])
        {
            node.mesh()
                .map_or(Ok(()), |mesh| model.add_mesh(&mut soup, &mesh, &(stretch * transform)))?;
            is_deformed |= model.is_deformed(&node);
        }
    } else if let Some(number) = geometry.mesh {
        let mesh =
            model.document.meshes().nth(number).ok_or(format!("there is no mesh {number}"))?;
        model.add_mesh(&mut soup, &mesh, &stretch)?;
        is_deformed =
            mesh.weights().is_some_and(|weights| weights.iter().any(|&weight| weight != 0.0));
    }
    let (colliders, mut warnings) = match (geometry.convex_hull, is_dynamic) {
        (true, _) => hull(&soup.vertices, None)?,
        (false, true) => {
            let parts = ConvexHull::parts_of(&soup.weld()?).map_err(geometry_problem)?;
            let warning = "a dynamic body cannot have a triangle mesh, so convex hulls stand in";
            (parts.iter().map(Collider::convex).collect(), vec![warning])
        }
        (false, false) => (vec![Collider::mesh(&soup.weld()?)], Vec::new()),
    };
    warnings
        .extend(is_deformed.then_some("its mesh is used at rest, without its skin and its morphs"));
    Ok((colliders, warnings))
}

/// The primitive for an implicit shape, or a convex hull if no primitive has that form.
fn from_implicit_shape(shape: &Shape, frame: &Frame, is_dynamic: bool) -> Parsed<Converted> {
    const UNEVEN: &str = "it is round and stretched unevenly, so a convex hull stands in";
    let scale = frame.scale();
    let uniform_scale = scale
        .filter(|scale| scale.max_element() < 1.001 * scale.min_element())
        .map(|scale| scale.y);
    let stretched_hull = |points: Vec<Vec3>, warning| {
        let stretched: Vec<Vec3> = points.into_iter().map(|point| frame.stretch * point).collect();
        hull(&stretched, warning)
    };
    match &*shape.r#type {
        "box" => {
            let size = shape.r#box.size.unwrap_or(Vec3::ONE);
            let corner =
                |i: u32| size * (Vec3::from([1, 2, 4].map(|bit| f32::from(i & bit != 0))) - 0.5);
            match scale.filter(|scale| scale.min_element() > 0.0) {
                Some(scale) => Ok((vec![Collider::cuboid(size * scale)], Vec::new())),
                None => stretched_hull((0..8).map(corner).collect(), None),
            }
        }
        "sphere" => match (shape.sphere.radius.unwrap_or(0.5), uniform_scale) {
            (radius, Some(scale)) => Ok((vec![Collider::sphere(radius * scale)], Vec::new())),
            (radius, None) => stretched_hull(capsule_points(0.0, radius, radius), Some(UNEVEN)),
        },
        "capsule" => match (dimensions(&shape.capsule)?, uniform_scale) {
            ([height, bottom, top], _) if bottom != top => stretched_hull(
                capsule_points(height, bottom, top),
                Some("it is a tapered capsule, so a convex hull stands in"),
            ),
            ([height, radius, _], Some(scale)) => Ok((
                vec![Collider::capsule(radius, height + 2.0 * radius).scale(Vec3::splat(scale))],
                Vec::new(),
            )),
            ([height, radius, _], None) => {
                stretched_hull(capsule_points(height, radius, radius), Some(UNEVEN))
            }
        },
        "cylinder" => match (dimensions(&shape.cylinder)?, scale) {
            ([height, bottom, top], Some(scale)) if bottom == top => {
                Ok((vec![Collider::cylinder(bottom, height).scale(scale)], Vec::new()))
            }
            ([height, bottom, top], _) => stretched_hull(
                cylinder_rim(bottom, -0.5 * height)
                    .chain(cylinder_rim(top, 0.5 * height))
                    .collect(),
                (bottom != top).then_some("it is a tapered cylinder, so a convex hull stands in"),
            ),
        },
        "plane" => plane(&shape.plane, frame, is_dynamic),
        other => Err(format!(
            "its shape is a `{other}`, but the known ones are box, sphere, capsule, cylinder \
             and plane"
        )),
    }
}

/// The height, the bottom radius and the top radius, with the extension's defaults.
fn dimensions(shape: &Tapered) -> Parsed<[f32; 3]> {
    let sizes = [
        shape.height.unwrap_or(0.5),
        shape.radius_bottom.unwrap_or(0.25),
        shape.radius_top.unwrap_or(0.25),
    ];
    sizes
        .iter()
        .all(|&size| size >= 0.0)
        .then_some(sizes)
        .ok_or("its shape has a negative size".into())
}

/// Points on a tapered capsule: two spherical caps whose centres are `height` apart. They give a
/// hull of 122 vertices, within the 129 that the limit of 255 triangles allows.
fn capsule_points(height: f32, bottom: f32, top: f32) -> Vec<Vec3> {
    const RINGS: u32 = 5;
    const SIDES: u32 = 12;
    // The conical side leans by this angle, so it touches each sphere at this latitude.
    let lean = ((bottom - top) / height.max(1e-9)).clamp(-1.0, 1.0).asin();
    let cap = |(radius, y, pole): (f32, f32, f32)| {
        (0..=RINGS * SIDES).map(move |i| {
            let (sin_latitude, cos_latitude) =
                (lean + (pole - lean) * (i / SIDES) as f32 / RINGS as f32).sin_cos();
            let (sin, cos) = (TAU * (i % SIDES) as f32 / SIDES as f32).sin_cos();
            radius * vec3(cos_latitude * sin, sin_latitude, cos_latitude * cos) + y * Vec3::Y
        })
    };
    [(bottom, -0.5 * height, -FRAC_PI_2), (top, 0.5 * height, FRAC_PI_2)]
        .into_iter()
        .flat_map(cap)
        .collect()
}

/// A thick box for an infinite one-sided plane. Any other plane becomes a quad: a mesh, or on a
/// dynamic body a thin hull.
fn plane(plane: &Plane, frame: &Frame, is_dynamic: bool) -> Parsed<Converted> {
    if plane.size_x.or(plane.size_z).is_none() && !plane.double_sided {
        let slab = Collider::cuboid([PLANE_WIDTH, PLANE_DEPTH, PLANE_WIDTH]).at([
            0.0,
            -0.5 * PLANE_DEPTH,
            0.0,
        ]);
        return Ok((vec![slab], vec!["it is an endless plane, so a box 2 km wide stands in"]));
    }
    let half = |size: Option<f32>, axis: Vec3| {
        0.5 * size.map_or(axis.normalize_or_zero() * PLANE_WIDTH, |size| axis * size)
    };
    let (x, z) =
        (half(plane.size_x, frame.stretch.x_axis).abs(), half(plane.size_z, frame.stretch.z_axis));
    let vertices = vec![-x - z, z - x, x + z, x - z];
    if is_dynamic {
        return hull(&vertices, Some("it is a plane, so a thin box stands in"));
    }
    let mut triangles = vec![[0, 1, 2], [0, 2, 3], [0, 2, 1], [0, 3, 2]];
    triangles.truncate(if plane.double_sided { 4 } else { 2 });
    let mesh = Soup { vertices, triangles, ..Soup::default() }.weld()?;
    Ok((vec![Collider::mesh(&mesh)], vec!["it is a plane, so a mesh at most 2 km wide stands in"]))
}

/// The convex hull of `points`, thickened if they are coplanar. `reason` is the warning that says
/// why a hull is used, if the file did not ask for one.
fn hull(points: &[Vec3], reason: Option<&'static str>) -> Parsed<Converted> {
    let (hull, is_flat) = ConvexHull::thickened_if_flat(points).map_err(geometry_problem)?;
    let thickening = is_flat.then_some("its hull is flat, and was given some thickness");
    let simplified = hull
        .is_simplified()
        .then_some("its hull is past the limit of 255 triangles, and was simplified");
    Ok((
        vec![Collider::convex(&hull)],
        [reason, thickening, simplified].into_iter().flatten().collect(),
    ))
}

fn geometry_problem(invalid: crate::Invalid) -> String {
    format!("its geometry {}", invalid.problem)
}

/// The vertices of a rim at height `y`, for the hull that stands in for a tapered or sheared
/// cylinder.
fn cylinder_rim(radius: f32, y: f32) -> impl Iterator<Item = Vec3> {
    const SIDES: u32 = 32;
    let angles = (0..SIDES).map(|i| TAU * i as f32 / SIDES as f32);
    angles.map(move |angle| Vec3::new(radius * angle.sin(), y, radius * angle.cos()))
}
