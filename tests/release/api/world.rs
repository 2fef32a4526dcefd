//! The functions of worlds, scenes, snapshots and queries.

use std::path::Path;

use flotsam::glam::{Quat, Vec3};
use flotsam::{
    Attractor, Axes, Backend, BackendInfo, Body, BodyHandle, BodyKind, BodyMut, BodyState,
    Character, CharacterState, Collider, ColliderHandle, CollisionDetection, ConstantForce,
    Contact, Controls, Event, Floaters, ForceMode, Hit, Interpolation, Invalid, Joint, JointHandle,
    JointState, MassProperties, Playback, Pose, QueryFilter, Ray, Result, Scene, SceneOptions,
    Settings, Snapshot, StateRequest, Summary, Wetness, Wheel, WheelState, World,
};

signatures! {
    Invalid {
        fn key(this: &Invalid) -> &str;
    }

    Playback {
        fn step(this: &mut Playback) -> Result<()>;
        fn snapshot(this: &mut Playback) -> Result<Snapshot>;
        fn restore(this: &mut Playback, snapshot: &Snapshot) -> Result<()>;
        fn world(this: &mut Playback) -> &mut World;
        fn into_world(this: Playback) -> World;
        fn body(this: &Playback, name: &str) -> Option<BodyHandle>;
        fn body_name(this: &Playback, body: BodyHandle) -> Option<&str>;
        fn joint(this: &Playback, name: &str) -> Option<JointHandle>;
        fn joint_name(this: &Playback, joint: JointHandle) -> Option<&str>;
        fn layer(this: &Playback, name: &str) -> Option<u32>;
    }

    Scene {
        fn open(path: impl AsRef<Path>, options: &SceneOptions) -> Result<Scene>;
        fn parse(text: &str, options: &SceneOptions) -> Result<Scene>;
        fn warnings(this: &Scene) -> &[String];
        fn settings(this: &Scene) -> &Settings;
        fn steps(this: &Scene) -> u64;
        fn bodies(this: &Scene) -> impl Iterator<Item = (String, Body)>;
        fn start(this: &Scene, backend: Backend) -> Result<Playback>;
        fn start_in(this: &Scene, world: World) -> Result<Playback>;
    }

    SceneOptions {
        fn set(this: SceneOptions, assignment: impl Into<String>) -> SceneOptions;
        fn bodies(this: SceneOptions, count: u64) -> SceneOptions;
    }

    BodyMut {
        fn set_position(
            this: &'a mut BodyMut<'w>, position: impl Into<Vec3>
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_rotation(this: &'a mut BodyMut<'w>, rotation: Quat) -> Result<&'a mut BodyMut<'w>>;
        fn move_to(
            this: &'a mut BodyMut<'w>, position: impl Into<Vec3>, rotation: Quat
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_velocity(
            this: &'a mut BodyMut<'w>, velocity: impl Into<Vec3>
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_angular_velocity(
            this: &'a mut BodyMut<'w>, spin: impl Into<Vec3>
        ) -> Result<&'a mut BodyMut<'w>>;
        fn wake_up(this: &'a mut BodyMut<'w>) -> &'a mut BodyMut<'w>;
        fn set_kind(this: &'a mut BodyMut<'w>, kind: BodyKind) -> Result<&'a mut BodyMut<'w>>;
        fn set_scale(
            this: &'a mut BodyMut<'w>, scale: impl Into<Vec3>
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_mass(this: &'a mut BodyMut<'w>, mass: f32) -> Result<&'a mut BodyMut<'w>>;
        fn set_density(this: &'a mut BodyMut<'w>, density: f32) -> Result<&'a mut BodyMut<'w>>;
        fn set_center_of_mass(
            this: &'a mut BodyMut<'w>, center: impl Into<Option<Vec3>>
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_inertia(
            this: &'a mut BodyMut<'w>, inertia: impl Into<Option<(Vec3, Quat)>>
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_drag(this: &'a mut BodyMut<'w>, drag: f32) -> Result<&'a mut BodyMut<'w>>;
        fn set_angular_drag(
            this: &'a mut BodyMut<'w>, angular_drag: f32
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_use_gravity(
            this: &'a mut BodyMut<'w>, use_gravity: bool
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_gravity_scale(
            this: &'a mut BodyMut<'w>, gravity_scale: f32
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_buoyancy(this: &'a mut BodyMut<'w>, buoyancy: bool) -> Result<&'a mut BodyMut<'w>>;
        fn set_freeze_position(
            this: &'a mut BodyMut<'w>, axes: Axes
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_freeze_rotation(
            this: &'a mut BodyMut<'w>, axes: Axes
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_layer(this: &'a mut BodyMut<'w>, layer: u32) -> Result<&'a mut BodyMut<'w>>;
        fn set_interpolate(
            this: &'a mut BodyMut<'w>, interpolate: Interpolation
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_collision_detection(
            this: &'a mut BodyMut<'w>, mode: CollisionDetection
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_events(this: &'a mut BodyMut<'w>, events: bool) -> Result<&'a mut BodyMut<'w>>;
        fn set_constant_force(
            this: &'a mut BodyMut<'w>, constant_force: ConstantForce
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_attractor(
            this: &'a mut BodyMut<'w>, attractor: impl Into<Option<Attractor>>
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_orient_to_attractor(
            this: &'a mut BodyMut<'w>, orient: bool
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_floaters(
            this: &'a mut BodyMut<'w>, floaters: impl Into<Option<Floaters>>
        ) -> Result<&'a mut BodyMut<'w>>;
        fn add_collider(this: &mut BodyMut<'w>, collider: Collider) -> Result<ColliderHandle>;
        fn set_collider(
            this: &'a mut BodyMut<'w>, handle: ColliderHandle, collider: Collider
        ) -> Result<&'a mut BodyMut<'w>>;
        fn remove_collider(
            this: &'a mut BodyMut<'w>, handle: ColliderHandle
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_parent(
            this: &'a mut BodyMut<'w>, parent: Option<BodyHandle>
        ) -> Result<&'a mut BodyMut<'w>>;
        fn add_force(
            this: &'a mut BodyMut<'w>, force: impl Into<Vec3>, mode: ForceMode
        ) -> Result<&'a mut BodyMut<'w>>;
        fn add_relative_force(
            this: &'a mut BodyMut<'w>, force: impl Into<Vec3>, mode: ForceMode
        ) -> Result<&'a mut BodyMut<'w>>;
        fn add_force_at_position(
            this: &'a mut BodyMut<'w>,
            force: impl Into<Vec3>,
            position: impl Into<Vec3>,
            mode: ForceMode
        ) -> Result<&'a mut BodyMut<'w>>;
        fn add_torque(
            this: &'a mut BodyMut<'w>, torque: impl Into<Vec3>, mode: ForceMode
        ) -> Result<&'a mut BodyMut<'w>>;
        fn add_relative_torque(
            this: &'a mut BodyMut<'w>, torque: impl Into<Vec3>, mode: ForceMode
        ) -> Result<&'a mut BodyMut<'w>>;
        fn move_by(
            this: &'a mut BodyMut<'w>, displacement: impl Into<Vec3>
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_character(
            this: &'a mut BodyMut<'w>, character: Character
        ) -> Result<&'a mut BodyMut<'w>>;
        fn drive(this: &'a mut BodyMut<'w>, controls: Controls) -> Result<&'a mut BodyMut<'w>>;
        fn drive_wheel(
            this: &'a mut BodyMut<'w>, index: usize, controls: Controls
        ) -> Result<&'a mut BodyMut<'w>>;
        fn set_wheels(
            this: &'a mut BodyMut<'w>, wheels: impl IntoIterator<Item = Wheel>
        ) -> Result<&'a mut BodyMut<'w>>;
    }

    Contact {
        fn points(this: &Contact) -> &[Vec3];
    }

    QueryFilter {
        fn layers(this: QueryFilter, layers: u32) -> QueryFilter;
        fn triggers(this: QueryFilter, triggers: bool) -> QueryFilter;
        fn ignore(this: QueryFilter, body: BodyHandle) -> QueryFilter;
    }

    Ray {
        fn new(origin: impl Into<Vec3>, direction: impl Into<Vec3>) -> Ray;
        fn within(this: Ray, distance: f32) -> Ray;
    }

    Snapshot {
        fn open(path: impl AsRef<Path>) -> Result<Snapshot>;
        fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Snapshot>;
        fn as_bytes(this: &Snapshot) -> &[u8];
        fn save(this: &Snapshot, path: impl AsRef<Path>) -> Result<()>;
    }

    StateRequest {
        fn get(this: &StateRequest) -> Option<Vec<BodyState>>;
    }

    World {
        fn take_events(this: &mut World) -> Result<Vec<Event>>;
        fn poll_events(this: &mut World) -> Result<Vec<Event>>;
        fn add_child(this: &mut World, parent: BodyHandle, body: Body) -> Result<BodyHandle>;
        fn parent(this: &World, body: BodyHandle) -> Result<Option<BodyHandle>>;
        fn add_joint(
            this: &mut World, body: BodyHandle, connected: Option<BodyHandle>, joint: Joint
        ) -> Result<JointHandle>;
        fn add_joints(
            this: &mut World,
            joints: impl IntoIterator<Item = (BodyHandle, Option<BodyHandle>, Joint)>
        ) -> Result<Vec<JointHandle>>;
        fn joints(
            this: &World
        ) -> impl Iterator<Item = (JointHandle, BodyHandle, Option<BodyHandle>)> + Send + Sync;
        fn joint(this: &World, joint: JointHandle) -> Result<&Joint>;
        fn set_joint(this: &mut World, handle: JointHandle, joint: Joint) -> Result<()>;
        fn remove_joint(this: &mut World, joint: JointHandle) -> Result<()>;
        fn joint_states(this: &mut World, joints: &[JointHandle]) -> Result<Vec<JointState>>;
        fn cast_ray(this: &mut World, ray: Ray, filter: QueryFilter) -> Result<Option<Hit>>;
        fn cast_rays(
            this: &mut World, rays: &[Ray], filter: QueryFilter
        ) -> Result<Vec<Option<Hit>>>;
        fn cast_shape(
            this: &mut World, shape: &Collider, ray: Ray, filter: QueryFilter
        ) -> Result<Option<Hit>>;
        fn cast_shapes(
            this: &mut World, shape: &Collider, rays: &[Ray], filter: QueryFilter
        ) -> Result<Vec<Option<Hit>>>;
        fn overlap(
            this: &mut World, shape: &Collider, place: impl Into<Vec3>, filter: QueryFilter
        ) -> Result<Vec<(BodyHandle, ColliderHandle)>>;
        fn overlaps(
            this: &mut World, shape: &Collider, places: &[Vec3], filter: QueryFilter
        ) -> Result<Vec<Vec<(BodyHandle, ColliderHandle)>>>;
        fn state(this: &mut World, body: BodyHandle) -> Result<BodyState>;
        fn states(this: &mut World, bodies: &[BodyHandle]) -> Result<Vec<BodyState>>;
        fn request_states(this: &mut World, bodies: &[BodyHandle]) -> Result<StateRequest>;
        fn lost(this: &mut World) -> Result<Vec<BodyHandle>>;
        fn poll(this: &mut World) -> Result<()>;
        fn poses(this: &mut World, bodies: &[BodyHandle], blend: f32) -> Result<Vec<Pose>>;
        fn water_height(this: &World, point: impl Into<Vec3>) -> Option<f32>;
        fn wetness(this: &mut World, bodies: &[BodyHandle]) -> Result<Vec<Wetness>>;
        fn snapshot(this: &mut World) -> Result<Snapshot>;
        fn restore(this: &mut World, snapshot: &Snapshot) -> Result<()>;
        fn summary(this: &mut World) -> Result<Summary>;
        fn character_states(
            this: &mut World, characters: &[BodyHandle]
        ) -> Result<Vec<CharacterState>>;
        fn wheel_states(this: &mut World, bodies: &[BodyHandle]) -> Result<Vec<WheelState>>;
        fn new(settings: Settings, backend: Backend) -> Result<World>;
        fn backend(this: &World) -> BackendInfo;
        fn settings(this: &World) -> &Settings;
        fn timestep(this: &World) -> f32;
        fn set_settings(this: &mut World, settings: Settings) -> Result<()>;
        fn add(this: &mut World, body: Body) -> Result<BodyHandle>;
        fn add_bodies(
            this: &mut World, bodies: impl IntoIterator<Item = Body>
        ) -> Result<Vec<BodyHandle>>;
        fn remove(this: &mut World, body: BodyHandle) -> Result<()>;
        fn remove_bodies(this: &mut World, bodies: &[BodyHandle]) -> Result<()>;
        fn contains(this: &World, body: BodyHandle) -> bool;
        fn kind(this: &World, body: BodyHandle) -> Result<BodyKind>;
        fn mass_properties(this: &World, body: BodyHandle) -> Result<MassProperties>;
        fn colliders(this: &World, body: BodyHandle) -> Result<Vec<ColliderHandle>>;
        fn bodies(this: &World) -> impl Iterator<Item = BodyHandle> + Send + Sync;
        fn body(this: &'a mut World, body: BodyHandle) -> Result<BodyMut<'a>>;
        fn step(this: &mut World) -> Result<()>;
        fn steps(this: &World) -> u64;
        fn warm_up(this: &mut World) -> Result<()>;
        fn wait(this: &mut World) -> Result<()>;
    }
}
