//! Converts the model's shapes and vectors to Jolt's.

use flotsam::glam::{Quat, Vec3};
use oxijolt_sys::*;

use crate::Fallible;
use crate::model::{Collider, Shape};

const CONVEX_RADIUS: f32 = JPH_DEFAULT_CONVEX_RADIUS as f32;

/// One counted reference to a shape.
pub struct ShapeRef(pub *mut JPH_Shape);

impl ShapeRef {
    fn new(shape: *mut JPH_Shape) -> Fallible<Self> {
        if shape.is_null() { Err("Jolt cannot build a shape".into()) } else { Ok(Self(shape)) }
    }
}

impl Drop for ShapeRef {
    fn drop(&mut self) {
        // SAFETY: this releases the one reference that came with the shape.
        unsafe { JPH_Shape_Destroy(self.0) }
    }
}

pub fn create_shape(shape: &Shape) -> Fallible<ShapeRef> {
    // SAFETY: see the parent module's comment. Each array outlives the call that gets it with its length.
    ShapeRef::new(unsafe {
        match *shape {
            Shape::Box { half_extents: half } => {
                JPH_BoxShape_Create(&vector(half), CONVEX_RADIUS.min(half.min_element())).cast()
            }
            Shape::Sphere { radius } => JPH_SphereShape_Create(radius).cast(),
            Shape::Capsule { half_segment, radius } => {
                JPH_CapsuleShape_Create(half_segment, radius).cast()
            }
            Shape::Cylinder { half_height, radius } => {
                JPH_CylinderShape_Create(half_height, radius).cast()
            }
            Shape::Hull { ref points } => {
                let points = Vec::from_iter(points.iter().copied().map(vector));
                let settings = JPH_ConvexHullShapeSettings_Create(
                    points.as_ptr(),
                    points.len() as u32,
                    CONVEX_RADIUS,
                );
                let hull = JPH_ConvexHullShapeSettings_CreateShape(settings);
                JPH_ShapeSettings_Destroy(settings.cast());
                hull.cast()
            }
            Shape::Mesh { ref corners } => {
                let triangles = Vec::from_iter(corners.as_chunks().0.iter().map(|corners| {
                    let [v1, v2, v3] = corners.map(vector);
                    JPH_Triangle { v1, v2, v3, materialIndex: 0 }
                }));
                let settings =
                    JPH_MeshShapeSettings_Create(triangles.as_ptr(), triangles.len() as u32);
                let mesh = JPH_MeshShapeSettings_CreateShape(settings);
                JPH_ShapeSettings_Destroy(settings.cast());
                mesh.cast()
            }
        }
    })
}

/// One shape for any number of colliders. Jolt simplifies a compound of one.
pub fn combine(colliders: &[Collider], shapes: &[ShapeRef]) -> Fallible<ShapeRef> {
    // SAFETY: see the parent module's comment.
    ShapeRef::new(unsafe {
        let (settings, shape) = if colliders.is_empty() {
            let settings = JPH_EmptyShapeSettings_Create(&vector(Vec3::ZERO));
            (settings.cast(), JPH_EmptyShapeSettings_CreateShape(settings).cast())
        } else {
            let settings = JPH_StaticCompoundShapeSettings_Create();
            for Collider { shape, pose, .. } in colliders {
                let (position, rotation) = (vector(pose.position), quaternion(pose.rotation));
                JPH_CompoundShapeSettings_AddShape2(
                    settings.cast(),
                    &position,
                    &rotation,
                    shapes[*shape].0,
                    0,
                );
            }
            (settings.cast(), JPH_StaticCompoundShape_Create(settings).cast())
        };
        JPH_ShapeSettings_Destroy(settings);
        shape
    })
}

pub fn vector(v: Vec3) -> JPH_Vec3 {
    JPH_Vec3 { x: v.x, y: v.y, z: v.z }
}

pub fn quaternion(q: Quat) -> JPH_Quat {
    JPH_Quat { x: q.x, y: q.y, z: q.z, w: q.w }
}
