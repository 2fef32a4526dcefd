//! A `collider` table, of a body or of a query.

use glam::Vec3;

use crate::Collider;
use crate::error::Invalid;
use crate::model::Shape;
use crate::model::limits::Checked;
use crate::scene::build::assets::Assets;
use crate::scene::format::tables::ColliderTable;
use crate::scene::format::values::{ShapeName, overlay};

/// Builds and validates the colliders of a body's key `list`. A table with `parts` makes several.
pub fn colliders(
    list: &'static str,
    tables: &[ColliderTable],
    assets: &mut Assets,
) -> Result<Vec<Collider>, Invalid> {
    let mut colliders = Vec::new();
    for (index, table) in tables.iter().enumerate() {
        let built = parts(table, assets)
            .and_then(|parts| parts.iter().try_for_each(Collider::check).map(|()| parts));
        colliders.extend(built.map_err(|invalid| invalid.in_item(list, index))?);
    }
    Ok(colliders)
}

/// As [`colliders`], for shapes that touch nothing.
pub fn displacement(
    tables: &[ColliderTable],
    assets: &mut Assets,
) -> Result<Vec<Collider>, Invalid> {
    for (index, table) in tables.iter().enumerate() {
        let keys = [
            ("material", table.material.is_some()),
            ("layer", table.layer.is_some()),
            ("is_trigger", table.is_trigger.is_some()),
        ];
        if let Some((key, _)) = keys.into_iter().find(|&(_, is_given)| is_given) {
            return Err(Invalid::new(key, "is not for a shape that only displaces water")
                .in_item("displacement", index));
        }
    }
    colliders("displacement", tables, assets)
}

fn parts(table: &ColliderTable, assets: &mut Assets) -> Result<Vec<Collider>, Invalid> {
    check_keys(table)?;
    let Some(parts) = table.parts else { return Ok(vec![collider(table, assets)?]) };
    let file = table
        .file
        .as_ref()
        .filter(|_| table.points.is_none())
        .ok_or(Invalid::new("parts", "needs `file`, and no `points`"))?;
    let hulls = assets.geometry.parts(file, parts.0)?;
    hulls.into_iter().map(|hull| with_shape(Shape::Convex(hull), table, assets)).collect()
}

/// Builds a collider of one part. Its layer and its hull or mesh are added to `assets`.
pub fn collider(table: &ColliderTable, assets: &mut Assets) -> Result<Collider, Invalid> {
    check_keys(table)?;
    if table.parts.is_some() {
        return Err(Invalid::new("parts", "is only for a body"));
    }
    let (radius, height) = (table.radius.unwrap_or(0.5), table.height.unwrap_or(2.0));
    let shape = match table.shape.0 {
        ShapeName::Box => Shape::Box { size: table.size.map_or(Vec3::ONE, Into::into) },
        ShapeName::Sphere => Shape::Sphere { radius },
        ShapeName::Capsule => Shape::Capsule { radius, height },
        ShapeName::Cylinder => Shape::Cylinder { radius, height },
        ShapeName::Convex => Shape::Convex(assets.geometry.hull(table)?),
        ShapeName::Mesh => Shape::Mesh {
            mesh: assets.geometry.mesh(table)?,
            smooth: table.smooth_sphere_collisions == Some(true),
        },
    };
    with_shape(shape, table, assets)
}

fn with_shape(
    shape: Shape,
    table: &ColliderTable,
    assets: &mut Assets,
) -> Result<Collider, Invalid> {
    let mut collider = Collider::new(shape);
    overlay!(table => collider; center, rotation, scale, is_trigger);
    collider.layer = table.layer.as_ref().map(|name| assets.add_layer(name)).transpose()?;
    if let Some(name) = &table.material {
        collider.material = assets.material(name)?;
    }
    Ok(collider)
}

/// Refuses a key that belongs to another shape, such as `radius` on a box.
fn check_keys(table: &ColliderTable) -> Checked {
    let allowed: &[&str] = match table.shape.0 {
        ShapeName::Box => &["size"],
        ShapeName::Sphere => &["radius"],
        ShapeName::Capsule | ShapeName::Cylinder => &["radius", "height"],
        ShapeName::Convex => &["points", "file", "parts"],
        ShapeName::Mesh => &["file", "vertices", "triangles", "hills", "smooth_sphere_collisions"],
    };
    macro_rules! given {
        ($($key:ident),*) => { [$((stringify!($key), table.$key.is_some())),*] };
    }
    let given = given!(
        size,
        radius,
        height,
        points,
        file,
        parts,
        vertices,
        triangles,
        hills,
        smooth_sphere_collisions
    );
    match given.into_iter().find(|(key, given)| *given && !allowed.contains(key)) {
        None => Ok(()),
        Some((key, _)) => Err(Invalid::new(
            key,
            format!("is not for this shape, which takes `{}`", allowed.join("`, `")),
        )),
    }
}
