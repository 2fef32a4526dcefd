//! The tables of a scene file, key by key. What is left out keeps the model's own default.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::values::{
    AxisSet, LayerPairs, Numbers, OrList, Rotation, Scale, ShapeName, Vector, Word,
};
use crate::model::JointKind;
use crate::{BodyKind, CollisionDetection, Combine, Falloff, ForceMode, Interpolation, Quality};

pub const VERSION: u32 = 1;

macro_rules! tables {
    ($($(#[$extra:meta])* struct $name:ident { $($key:ident: $type:ty,)* })*) => {$(
        #[derive(Debug, Clone, Deserialize)]
        $(#[$extra])*
        #[serde(deny_unknown_fields, expecting = "a table")]
        pub struct $name { $(pub $key: $type,)* }
    )*};
}

/// Only the version, which is read first so that a newer file is refused for the right reason.
#[derive(Deserialize)]
pub struct Header {
    pub version: Option<u32>,
}

tables! {
    struct File {
        version: Option<u32>,
        world: Option<WorldTable>,
        water: Option<WaterTable>,
        camera: Option<CameraTable>,
        materials: Option<BTreeMap<String, MaterialTable>>,
        body: Option<Vec<BodyTable>>,
        include: Option<Vec<IncludeTable>>,
        action: Option<Vec<ActionTable>>,
        joint: Option<Vec<JointTable>>,
        query: Option<Vec<QueryTable>>,
    }

    #[derive(Default)]
    struct WorldTable {
        gravity: Option<Vector>,
        bounds: Option<BoundsTable>,
        timestep: Option<f32>,
        seconds: Option<f64>,
        quality: Option<Word<Quality>>,
        substeps: Option<u32>,
        sweeps: Option<u32>,
        sleep: Option<bool>,
        sleep_velocity: Option<f32>,
        sleep_angular_velocity: Option<f32>,
        events: Option<bool>,
        ignore_layers: Option<LayerPairs>,
        bounce_threshold: Option<f32>,
        recycle_contacts: Option<bool>,
        initial_contacts: Option<u32>,
        seed: Option<i64>,
    }

    struct BoundsTable {
        min: Option<Vector>,
        max: Option<Vector>,
    }

    struct WaterTable {
        height: Option<f32>,
        density: Option<f32>,
        drag: Option<f32>,
        current: Option<Vector>,
        waves: Option<Vec<WaveTable>>,
        wind: Option<WindTable>,
    }

    struct WaveTable {
        amplitude: f32,
        wavelength: f32,
        direction: Option<Numbers<f32, 2>>,
        phase: Option<f32>,
    }

    struct WindTable {
        speed: f32,
        direction: Option<Numbers<f32, 2>>,
        seed: Option<i64>,
    }

    struct FloatersTable {
        points: Option<Vec<Vector>>,
        power: Option<f32>,
        underwater_drag: Option<f32>,
        underwater_angular_drag: Option<f32>,
    }

    #[derive(Default)]
    struct CameraTable {
        position: Option<Vector>,
        target: Option<Vector>,
        yaw: Option<f32>,
        pitch: Option<f32>,
        zoom: Option<f32>,
        fov: Option<f32>,
        follow: Option<String>,
    }

    struct MaterialTable {
        static_friction: Option<f32>,
        dynamic_friction: Option<f32>,
        bounciness: Option<f32>,
        friction_combine: Option<Word<Combine>>,
        bounce_combine: Option<Word<Combine>>,
        friction_direction2: Option<Vector>,
        static_friction2: Option<f32>,
        dynamic_friction2: Option<f32>,
    }

    struct BodyTable {
        name: Option<String>,
        kind: Option<Word<BodyKind>>,
        position: Option<Vector>,
        rotation: Option<Rotation>,
        scale: Option<Scale>,
        velocity: Option<Vector>,
        angular_velocity: Option<Vector>,
        mass: Option<f32>,
        density: Option<f32>,
        center_of_mass: Option<Vector>,
        inertia: Option<Vector>,
        inertia_rotation: Option<Rotation>,
        drag: Option<f32>,
        angular_drag: Option<f32>,
        use_gravity: Option<bool>,
        gravity_scale: Option<f32>,
        buoyancy: Option<bool>,
        freeze_position: Option<AxisSet>,
        freeze_rotation: Option<AxisSet>,
        interpolate: Option<Word<Interpolation>>,
        collision_detection: Option<Word<CollisionDetection>>,
        layer: Option<String>,
        parent: Option<String>,
        events: Option<bool>,
        constant_force: Option<ConstantForceTable>,
        attractor: Option<AttractorTable>,
        orient_to_attractor: Option<bool>,
        floaters: Option<FloatersTable>,
        collider: Option<OrList<ColliderTable, Vec<ColliderTable>>>,
        character: Option<CharacterTable>,
        wheels: Option<Vec<WheelTable>>,
        repeat: Option<RepeatTable>,
        shell: Option<ShellTable>,
        grows: Option<AxisSet>,
    }

    #[derive(Default)]
    struct IncludeTable {
        file: String,
        name: Option<String>,
        position: Option<Vector>,
        rotation: Option<Rotation>,
        scale: Option<f32>,
        repeat: Option<RepeatTable>,
    }

    struct ColliderTable {
        shape: Word<ShapeName>,
        size: Option<Vector>,
        radius: Option<f32>,
        height: Option<f32>,
        center: Option<Vector>,
        rotation: Option<Rotation>,
        material: Option<String>,
        is_trigger: Option<bool>,
        layer: Option<String>,
        scale: Option<Scale>,
        points: Option<Vec<Vector>>,
        file: Option<String>,
        vertices: Option<Vec<Vector>>,
        triangles: Option<Vec<Numbers<u32, 3>>>,
        hills: Option<HillsTable>,
        smooth_sphere_collisions: Option<bool>,
    }

    struct HillsTable {
        size: f32,
        cells: u32,
        height: f32,
        wavelength: f32,
        seed: Option<i64>,
    }

    struct QueryTable {
        name: Option<String>,
        origin: Vector,
        direction: Option<Vector>,
        distance: Option<f32>,
        collider: Option<ColliderTable>,
        layers: Option<Vec<String>>,
        triggers: Option<bool>,
    }

    struct ConstantForceTable {
        force: Option<Vector>,
        relative_force: Option<Vector>,
        torque: Option<Vector>,
        relative_torque: Option<Vector>,
    }

    struct AttractorTable {
        constant: Option<f32>,
        center: Option<Vector>,
        falloff: Option<Word<Falloff>>,
        range: Option<f32>,
    }

    struct ActionTable {
        at: Option<f64>,
        until: Option<f64>,
        body: Option<String>,
        force: Option<Vector>,
        point: Option<Vector>,
        torque: Option<Vector>,
        relative_force: Option<Vector>,
        relative_torque: Option<Vector>,
        mode: Option<Word<ForceMode>>,
        set: Option<BodyTable>,
        move_to: Option<TargetTable>,
        remove: Option<bool>,
        r#move: Option<Vector>,
        drive: Option<DriveTable>,
        on_hit: Option<bool>,
        joint: Option<String>,
        motor: Option<MotorTable>,
        gravity: Option<Vector>,
        ignore_layers: Option<LayerPairs>,
    }

    struct JointTable {
        kind: Word<JointKind>,
        body: String,
        name: Option<String>,
        connected_body: Option<String>,
        anchor: Option<Vector>,
        connected_anchor: Option<Vector>,
        axis: Option<Vector>,
        collide: Option<bool>,
        break_force: Option<f32>,
        break_torque: Option<f32>,
        min_distance: Option<f32>,
        max_distance: Option<f32>,
        swing_limit: Option<f32>,
        spring: Option<SpringTable>,
        motor: Option<MotorTable>,
        limits: Option<LimitsTable>,
    }

    struct SpringTable {
        stiffness: Option<f32>,
        damper: Option<f32>,
        target: Option<f32>,
    }

    struct MotorTable {
        velocity: f32,
        force: f32,
        free_spin: Option<bool>,
    }

    struct LimitsTable {
        min: f32,
        max: f32,
        min_bounce: Option<f32>,
        max_bounce: Option<f32>,
    }

    struct CharacterTable {
        radius: Option<f32>,
        height: Option<f32>,
        slope_limit: Option<f32>,
        step_offset: Option<f32>,
        skin_width: Option<f32>,
        push_force: Option<f32>,
    }

    struct WheelTable {
        center: Option<Vector>,
        radius: Option<f32>,
        mass: Option<f32>,
        suspension_distance: Option<f32>,
        stiffness: Option<f32>,
        damper: Option<f32>,
        driven: Option<bool>,
        steered: Option<bool>,
        forward_friction: Option<CurveTable>,
        sideways_friction: Option<CurveTable>,
    }

    struct CurveTable {
        extremum_slip: Option<f32>,
        extremum_value: Option<f32>,
        asymptote_slip: Option<f32>,
        asymptote_value: Option<f32>,
        stiffness: Option<f32>,
    }

    struct DriveTable {
        motor_torque: Option<f32>,
        brake_torque: Option<f32>,
        steer_angle: Option<f32>,
    }

    struct TargetTable {
        position: Option<Vector>,
        rotation: Option<Rotation>,
    }

    struct RepeatTable {
        grid: Numbers<u32, 3>,
        spacing: Vector,
        jitter: Option<Vector>,
        rotation_jitter: Option<Vector>,
        taper: Option<bool>,
    }

    struct ShellTable {
        count: u32,
        radius: f32,
        height: Option<f32>,
    }
}
