//! A `collider` table, of a body or of a query.

use glam::Vec3;

use crate::Collider;
use crate::error::Invalid;
use crate::model::Shape;
use crate::model::limits::Checked;
use crate::scene::build::assets::Assets;
use crate::scene::format::tables::ColliderTable;
use crate::scene::format::values::{ShapeName, overlay};

/// Builds a collider. Its layer and its hull or mesh are added to `assets`.
pub fn collider(table: &ColliderTable, assets: &mut Assets) -> Result<Collider, Invalid> {
    check_keys(table)?;
    let (radius, height) = (table.radius.unwrap_or(0.5), table.height.unwrap_or(2.0));
    let mut collider = Collider::new(match table.shape.0 {
        ShapeName::Box => Shape::Box { size: table.size.map_or(Vec3::ONE, Into::into) },
        ShapeName::Sphere => Shape::Sphere { radius },
        ShapeName::Capsule => Shape::Capsule { radius, height },
        ShapeName::Cylinder => Shape::Cylinder { radius, height },
        ShapeName::Convex => Shape::Convex(assets.geometry.hull(table)?),
        ShapeName::Mesh => Shape::Mesh {
            mesh: assets.geometry.mesh(table)?,
            smooth: table.smooth_sphere_collisions == Some(true),
        },
    });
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
        ShapeName::Convex => &["points", "file"],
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
