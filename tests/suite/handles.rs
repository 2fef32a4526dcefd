//! A handle names the thing that it was given for, or is refused.

use std::path::PathBuf;
use std::process::Command;

use crate::support::*;

const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<World>();
};

/// The collider that a ray from above hits at this x.
fn collider_at(world: &mut World, x: f32) -> Option<ColliderHandle> {
    let ray = Ray::new([x, 9.0, 0.0], Vec3::NEG_Y);
    world.cast_ray(ray, QueryFilter::default()).unwrap().map(|hit| hit.collider)
}

/// Checks a character whose body had colliders at x = 2 and x = 4 before it became one.
fn check_dumbbell(world: &mut World, body: BodyHandle, old: &[ColliderHandle]) {
    assert_eq!([2.0, 4.0].map(|x| collider_at(world, x).unwrap()), old);
    let capsule = collider_at(world, 0.0).unwrap();
    assert_eq!(world.colliders(body).unwrap(), [capsule, old[0], old[1]]);
}

#[test]
fn colliders_keep_their_handles_when_their_body_becomes_a_character() {
    for mut world in worlds(space()) {
        let [inner, outer] = [2.0, 4.0].map(|x| Collider::sphere(0.5).at([x, 0.0, 0.0]));
        let body = world.put(Body::kinematic().collider(inner).collider(outer));
        let old = world.colliders(body).unwrap();
        world.step().unwrap();
        world.body(body).unwrap().set_character(Character::new(0.5, 2.0)).unwrap();
        check_dumbbell(&mut world, body, &old);

        let all = world.colliders(body).unwrap();
        world.body(body).unwrap().set_character(Character::new(0.4, 1.0)).unwrap();
        let snapshot = world.snapshot().unwrap();
        world.restore(&snapshot).unwrap();
        assert_eq!(world.colliders(body).unwrap(), all);
        check_dumbbell(&mut world, body, &old);

        assert!(world.body(body).unwrap().remove_collider(all[0]).is_err());
        world.body(body).unwrap().remove_collider(old[0]).unwrap();
        let hits = [0.0, 2.0, 4.0].map(|x| collider_at(&mut world, x));
        assert_eq!(hits, [Some(all[0]), None, Some(old[1])]);
    }
}

#[test]
fn colliders_keep_their_handles_when_an_action_makes_a_character() {
    let scene = parse(
        "[[body]]
        name = 'hero'
        kind = 'kinematic'
        collider = [{ shape = 'sphere', center = [2, 0, 0] }, { shape = 'sphere', center = [4, 0, 0] }]
        [[action]]
        at = 0.02
        body = 'hero'
        set = { character = {} }",
    );
    for mut playback in playbacks(&scene) {
        let body = playback.body("hero").unwrap();
        let old = playback.world().colliders(body).unwrap();
        (0..4).for_each(|_| playback.step().unwrap());
        check_dumbbell(playback.world(), body, &old);
    }
}

/// What one continuation of a saved world has added.
#[derive(Debug, PartialEq)]
struct Additions {
    body: BodyHandle,
    collider: ColliderHandle,
    joint: JointHandle,
}

impl Additions {
    /// Each is described differently for each `size`. The last two are put on the body `saved`.
    fn new(world: &mut World, saved: BodyHandle, size: f32) -> Self {
        Self {
            body: world.put(ball([9.0; 3]).drag(size)),
            collider: world.body(saved).unwrap().add_collider(Collider::sphere(size)).unwrap(),
            joint: world.add_joint(saved, None, Joint::ball().anchor([size; 3])).unwrap(),
        }
    }

    fn are_accepted(&self, world: &mut World, saved: BodyHandle) -> [bool; 3] {
        let has_collider = world.colliders(saved).unwrap().contains(&self.collider);
        [world.contains(self.body), has_collider, world.joint(self.joint).is_ok()]
    }
}

#[test]
fn handles_from_after_a_snapshot_do_not_name_other_things_after_a_rollback() {
    for mut world in worlds(space()) {
        let saved = world.put(cube([0.0; 3]));
        let snapshot = world.snapshot().unwrap();
        let undone = Additions::new(&mut world, saved, 1.0);
        world.restore(&snapshot).unwrap();
        let other = Additions::new(&mut world, saved, 2.0);
        assert_eq!(undone.are_accepted(&mut world, saved), [false; 3]);
        assert_eq!(other.are_accepted(&mut world, saved), [true; 3]);

        // A replay of the same calls is the same run, down to its handles.
        world.restore(&snapshot).unwrap();
        assert_eq!(Additions::new(&mut world, saved, 1.0), undone);
    }
}

#[test]
fn different_meshes_with_the_same_bounds_get_different_handles_after_a_rollback() {
    let mut world = World::new(space(), Backend::Cpu).unwrap();
    let snapshot = world.snapshot().unwrap();
    let [first, second] = [Vec3::X, Vec3::Z].map(|corner| {
        world.restore(&snapshot).unwrap();
        let mesh = TriangleMesh::new([Vec3::ZERO, vec3(1.0, 0.0, 1.0), corner], &[[0, 1, 2]]);
        world.put(Body::fixed().collider(Collider::mesh(&mesh.unwrap())))
    });
    assert_ne!(first, second);
}

#[test]
fn worlds_from_one_snapshot_refuse_each_others_new_handles() {
    for (mut first, mut second) in worlds(space()).zip(worlds(space())) {
        let before_restore = first.put(cube([0.0; 3]));
        let mut original = World::new(space(), Backend::Cpu).unwrap();
        let saved = original.put(cube([0.0; 3]));
        // This leaves a free slot, which both worlds use again.
        let removed = original.put(ball([5.0; 3]));
        original.remove(removed).unwrap();
        original.run(0.1);
        let snapshot = original.snapshot().unwrap();
        first.restore(&snapshot).unwrap();
        second.restore(&snapshot).unwrap();
        assert!(!first.contains(before_restore));

        let of_first = Additions::new(&mut first, saved, 1.0);
        let of_second = Additions::new(&mut second, saved, 2.0);
        assert_eq!(of_first.are_accepted(&mut second, saved), [false; 3]);
        assert_eq!(of_second.are_accepted(&mut first, saved), [false; 3]);
        assert!(!first.contains(removed));

        first.restore(&second.snapshot().unwrap()).unwrap();
        assert_eq!(of_first.are_accepted(&mut first, saved), [false; 3]);
        assert_eq!(of_second.are_accepted(&mut first, saved), [true; 3]);
    }
}

/// The test runs itself twice as a child process, in which it saves a world to this path.
const SAVE_TO: &str = "FLOTSAM_TEST_SAVE_TO";

#[test]
fn a_restored_world_refuses_the_handles_of_another_process() {
    let mut world = World::new(space(), Backend::Cpu).unwrap();
    if let Some(path) = std::env::var_os(SAVE_TO).map(PathBuf::from) {
        let handle = serde_json::to_vec(&world.put(cube([0.0; 3]))).unwrap();
        std::fs::write(path.with_extension("json"), handle).unwrap();
        return world.snapshot().unwrap().save(path).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let [(snapshot, saved), (_, foreign)] = ["first", "second"].map(|name| {
        let path = folder.path().join(name);
        let child = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "handles::a_restored_world_refuses_the_handles_of_another_process"])
            .env(SAVE_TO, &path)
            .output();
        assert!(child.unwrap().status.success());
        let handle = std::fs::read(path.with_extension("json")).unwrap();
        (Snapshot::open(path).unwrap(), serde_json::from_slice::<BodyHandle>(&handle).unwrap())
    });
    world.restore(&snapshot).unwrap();
    assert!(world.contains(saved));
    assert!(!world.contains(foreign));
}

#[test]
fn a_stale_handle_error_tells_which_handle() {
    for mut world in worlds(space()) {
        let [live, body] = [0.0, 5.0].map(|x| world.put(cube([x, 0.0, 0.0])));
        let collider = world.colliders(body).unwrap()[0];
        let joint = world.add_joint(body, None, Joint::ball()).unwrap();
        world.remove(body).unwrap();
        let ignoring = QueryFilter::default().ignore(body);
        for error in [
            world.states(&[live, body]).unwrap_err(),
            world.remove_bodies(&[live, body]).unwrap_err(),
            world.add_child(body, cube([0.0; 3])).unwrap_err(),
            world.add_joint(live, Some(body), Joint::ball()).unwrap_err(),
            world.cast_ray(Ray::new(Vec3::ZERO, Vec3::X), ignoring).unwrap_err(),
            world.body(live).unwrap().set_parent(Some(body)).map(drop).unwrap_err(),
        ] {
            assert_eq!(error.handle(), Some(&*body.to_string()));
            assert!(matches!(error, Error::StaleHandle(text) if text == "body 1"));
        }
        assert_eq!(world.remove_joint(joint).unwrap_err().handle(), Some(&*joint.to_string()));
        let error = world.body(live).unwrap().remove_collider(collider).map(drop).unwrap_err();
        assert_eq!(error.handle(), Some(&*collider.to_string()));
        assert!(matches!(error, Error::StaleHandle(text) if text == "collider 1 of body 0"));
    }
}
