//! The tables of a scene file, with one field for each key. docs/scenes.md explains the keys.
//!
//! Values are in the file's units, so angles are in degrees. An optional key that is left out is
//! `None`, and the model's default then applies.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::values::{
    AxisSet, AxisValue, Color, Keyword, LayerPairs, Numbers, OneOrList, Parts, Rotation, Scale,
    ShapeName, UserData, Vector, tables,
};
use super::water_tables::{AirTable, FloatersTable, HydrodynamicsTable, PoolTable, WaterTable};
use crate::model::JointKind;
use crate::{
    Axes, BodyKind, CollisionDetection, Combine, Falloff, ForceMode, Interpolation, Quality,
};

/// The version of the format that this build reads.
pub const VERSION: u32 = 1;

/// Only the version of a file. It can be read even from a file whose other keys are unknown.
#[derive(Deserialize)]
pub struct Header {
    pub version: Option<u32>,
}

tables! {
    /// The whole file.
    struct RootTable {
        version: Option<u32>,
        world: Option<WorldTable>,
        water: Option<WaterTable>,
        pool: Option<Vec<PoolTable>>,
        air: Option<AirTable>,
        camera: Option<CameraTable>,
        materials: Option<BTreeMap<String, MaterialTable>>,
        body: Option<Vec<BodyTable>>,
        include: Option<Vec<IncludeTable>>,
        action: Option<Vec<ActionTable>>,
        joint: Option<Vec<JointTable>>,
        query: Option<Vec<QueryTable>>,
    }

    /// `[world]`
    #[derive(Default)]
    struct WorldTable {
        gravity: Option<Vector>,
        bounds: Option<BoundsTable>,
        timestep: Option<f32>,
        seconds: Option<f64>,
        quality: Option<Keyword<Quality>>,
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
        memory_budget: Option<u32>,
        fuse_islands: Option<bool>,
        seed: Option<i64>,
    }

    /// `world.bounds`
    struct BoundsTable {
        min: Option<Vector>,
        max: Option<Vector>,
    }

    /// `[camera]`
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

    /// `[materials.NAME]`
    struct MaterialTable {
        static_friction: Option<f32>,
        dynamic_friction: Option<f32>,
        bounciness: Option<f32>,
        friction_combine: Option<Keyword<Combine>>,
        bounce_combine: Option<Keyword<Combine>>,
        friction_direction2: Option<Vector>,
        static_friction2: Option<f32>,
        dynamic_friction2: Option<f32>,
    }

    /// `[[body]]`, and an action's `set`.
    struct BodyTable {
        name: Option<String>,
        kind: Option<Keyword<BodyKind>>,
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
        interpolate: Option<Keyword<Interpolation>>,
        collision_detection: Option<Keyword<CollisionDetection>>,
        layer: Option<String>,
        parent: Option<String>,
        events: Option<bool>,
        user_data: Option<UserData>,
        constant_force: Option<ConstantForceTable>,
        attractor: Option<AttractorTable>,
        orient_to_attractor: Option<bool>,
        floaters: Option<FloatersTable>,
        hydrodynamics: Option<HydrodynamicsTable>,
        displacement: Option<OneOrList<ColliderTable, Vec<ColliderTable>>>,
        collider: Option<OneOrList<ColliderTable, Vec<ColliderTable>>>,
        character: Option<CharacterTable>,
        wheels: Option<Vec<WheelTable>>,
        repeat: Option<RepeatTable>,
        shell: Option<ShellTable>,
        ring: Option<RingTable>,
        copies: Option<Box<CopiesTable>>,
        grows: Option<AxisSet>,
        motion: Option<MotionTable>,
        color: Option<Color>,
    }

    /// A body's `motion`.
    struct MotionTable {
        amplitude: Option<Vector>,
        angular_amplitude: Option<Vector>,
        period: Option<f64>,
        phase: Option<f64>,
        keys: Option<Vec<MotionKeyTable>>,
        r#loop: Option<bool>,
        file: Option<String>,
    }

    /// An item of a motion's `keys`.
    struct MotionKeyTable {
        time: f64,
        position: Option<Vector>,
        velocity: Option<Vector>,
        acceleration: Option<Vector>,
        rotation: Option<Rotation>,
    }

    /// `[[include]]`
    #[derive(Default)]
    struct IncludeTable {
        file: String,
        name: Option<String>,
        position: Option<Vector>,
        rotation: Option<Rotation>,
        scale: Option<f32>,
        repeat: Option<RepeatTable>,
    }

    /// The `collider` of a body or of a query.
    struct ColliderTable {
        shape: Keyword<ShapeName>,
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
        parts: Option<Keyword<Parts>>,
        vertices: Option<Vec<Vector>>,
        triangles: Option<Vec<Numbers<u32, 3>>>,
        hills: Option<HillsTable>,
        smooth_sphere_collisions: Option<bool>,
    }

    /// A mesh collider's `hills`: generated terrain.
    struct HillsTable {
        size: f32,
        cells: u32,
        height: f32,
        wavelength: f32,
        seed: Option<i64>,
    }

    /// `[[query]]`
    struct QueryTable {
        name: Option<String>,
        origin: Vector,
        direction: Option<Vector>,
        distance: Option<f32>,
        collider: Option<ColliderTable>,
        layers: Option<Vec<String>>,
        triggers: Option<bool>,
    }

    /// A body's `constant_force`.
    struct ConstantForceTable {
        force: Option<Vector>,
        relative_force: Option<Vector>,
        torque: Option<Vector>,
        relative_torque: Option<Vector>,
    }

    /// A body's `attractor`.
    struct AttractorTable {
        constant: Option<f32>,
        center: Option<Vector>,
        falloff: Option<Keyword<Falloff>>,
        range: Option<f32>,
    }

    /// `[[action]]`
    struct ActionTable {
        at: Option<f64>,
        until: Option<f64>,
        body: Option<String>,
        force: Option<Vector>,
        point: Option<Vector>,
        torque: Option<Vector>,
        relative_force: Option<Vector>,
        relative_torque: Option<Vector>,
        mode: Option<Keyword<ForceMode>>,
        set: Option<BodyTable>,
        move_to: Option<TargetTable>,
        remove: Option<bool>,
        r#move: Option<Vector>,
        drive: Option<DriveTable>,
        on_hit: Option<bool>,
        joint: Option<String>,
        motor: Option<MotorTable>,
        linear: Option<Box<AxesTable>>,
        angular: Option<Box<AxesTable>>,
        gravity: Option<Vector>,
        ignore_layers: Option<LayerPairs>,
        water: Option<Box<WaterTable>>,
        air: Option<AirTable>,
    }

    /// `[[joint]]`
    struct JointTable {
        kind: Keyword<JointKind>,
        body: String,
        name: Option<String>,
        connected_body: Option<String>,
        chain: Option<ChainTable>,
        anchor: Option<Vector>,
        connected_anchor: Option<Vector>,
        axis: Option<Vector>,
        collide: Option<bool>,
        break_force: Option<f32>,
        break_torque: Option<f32>,
        min_distance: Option<f32>,
        max_distance: Option<f32>,
        swing_limit: Option<f32>,
        length: Option<f32>,
        weight: Option<f32>,
        stiffness: Option<f32>,
        spring: Option<SpringTable>,
        motor: Option<MotorTable>,
        limits: Option<LimitsTable>,
        secondary_axis: Option<Vector>,
        linear: Option<AxesTable>,
        angular: Option<AxesTable>,
        radial_limit: Option<RadialLimitTable>,
        cone_limit: Option<ConeLimitTable>,
    }

    /// A joint's `chain`.
    struct ChainTable {
        along: Option<Keyword<Axes>>,
        pinned: Option<bool>,
    }

    /// The `linear` or `angular` of a six-axis joint or of an action.
    struct AxesTable {
        x: Option<AxisValue<AxisTable>>,
        y: Option<AxisValue<AxisTable>>,
        z: Option<AxisValue<AxisTable>>,
    }

    /// One axis of a six-axis joint, such as `linear.y`.
    struct AxisTable {
        limits: Option<LimitsTable>,
        soft: Option<SoftTable>,
        drive: Option<AxisDriveTable>,
        motor: Option<MotorTable>,
    }

    /// The `soft` of a limit: the spring that pushes back once the limit is passed.
    struct SoftTable {
        stiffness: f32,
        damper: Option<f32>,
    }

    /// The `drive` of one axis of a six-axis joint.
    struct AxisDriveTable {
        stiffness: Option<f32>,
        damper: Option<f32>,
        target: Option<f32>,
        target_velocity: Option<f32>,
        max_force: Option<f32>,
        acceleration: Option<bool>,
    }

    /// A six-axis joint's `radial_limit`.
    struct RadialLimitTable {
        axes: Option<AxisSet>,
        limits: LimitsTable,
        soft: Option<SoftTable>,
    }

    /// A six-axis joint's `cone_limit`.
    struct ConeLimitTable {
        limits: LimitsTable,
        soft: Option<SoftTable>,
    }

    /// A joint's `spring`.
    struct SpringTable {
        stiffness: Option<f32>,
        damper: Option<f32>,
        target: Option<f32>,
    }

    /// The `motor` of a joint, an axis or an action.
    struct MotorTable {
        velocity: f32,
        force: f32,
        free_spin: Option<bool>,
    }

    /// The `limits` of a joint or of an axis.
    struct LimitsTable {
        min: f32,
        max: f32,
        min_bounce: Option<f32>,
        max_bounce: Option<f32>,
    }

    /// A body's `character`.
    struct CharacterTable {
        radius: Option<f32>,
        height: Option<f32>,
        slope_limit: Option<f32>,
        step_offset: Option<f32>,
        skin_width: Option<f32>,
        push_force: Option<f32>,
    }

    /// An item of a body's `wheels`.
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

    /// A wheel's `forward_friction` or `sideways_friction`.
    struct CurveTable {
        extremum_slip: Option<f32>,
        extremum_value: Option<f32>,
        asymptote_slip: Option<f32>,
        asymptote_value: Option<f32>,
        stiffness: Option<f32>,
    }

    /// An action's `drive`.
    struct DriveTable {
        motor_torque: Option<f32>,
        brake_torque: Option<f32>,
        steer_angle: Option<f32>,
    }

    /// An action's `move_to`.
    struct TargetTable {
        position: Option<Vector>,
        rotation: Option<Rotation>,
    }

    /// The `repeat` of a body or of an include.
    struct RepeatTable {
        grid: Numbers<u32, 3>,
        spacing: Vector,
        jitter: Option<Vector>,
        rotation_jitter: Option<Vector>,
        taper: Option<AxisSet>,
        stagger: Option<Vector>,
    }

    /// A body's `ring`.
    struct RingTable {
        count: u32,
        radius: f32,
        arc: Option<f32>,
        axis: Option<OneOrList<Keyword<Axes>, Vector>>,
        layers: Option<u32>,
        spacing: Option<f32>,
        stagger: Option<bool>,
        wedge: Option<bool>,
    }

    /// A body's `copies`.
    struct CopiesTable {
        position: Option<Vec<Vector>>,
        rotation: Option<Vec<Rotation>>,
        scale: Option<Vec<Scale>>,
        velocity: Option<Vec<Vector>>,
        angular_velocity: Option<Vec<Vector>>,
        mass: Option<Vec<f32>>,
        density: Option<Vec<f32>>,
        color: Option<Vec<Color>>,
    }

    /// A body's `shell`.
    struct ShellTable {
        count: u32,
        radius: f32,
        height: Option<f32>,
    }
}

impl ActionTable {
    /// Whether the action has a key that changes a joint's description.
    pub fn changes_joint(&self) -> bool {
        self.motor.is_some() || self.linear.is_some() || self.angular.is_some()
    }
}
