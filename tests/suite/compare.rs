//! `compare` passes on sound shaders, and names the pass in which a fault is planted.

use flotsam::internals::compare;
use flotsam::internals::gpu::{Shaders, Style};
use flotsam::internals::passes::Pass;

use crate::support::*;

/// Gives every pass something to do within a few steps.
const EVERYTHING: &str = r#"
water = { height = 0.4, waves = [{ amplitude = 0.02, wavelength = 2.5 }] }
world = { events = true, substeps = 1 }

[[body]]
kind = "static"
position = [0, -0.5, 0]
collider = { shape = "box", size = [40, 1, 40] }

[[body]]
name = "crate"
position = [0, 0.499, 0]
density = 900
collider = { shape = "box" }
repeat = { grid = [3, 3, 2], spacing = [1.001, 0.999, 1.5], jitter = [0, 0, 0.1] }

[[body]]
name = "ball"
position = [-3, 0.52, 0]
velocity = [1, -4, 0]
angular_velocity = [0, 0, 3]
density = 2000
collider = { shape = "sphere", material = "rubber" }
repeat = { grid = [1, 1, 2], spacing = [1, 1, 0.999] }

[[body]]
name = "arm"
kind = "kinematic"
position = [0, 9, 0]
angular_velocity = [0, 2, 0]
interpolate = "interpolate"

[[body]]
name = "hand"
kind = "kinematic"
parent = "arm"
position = [2, 0, 0]
velocity = [0, 1, 0]

[[body]]
name = "sleeper"
position = [9, 9, 9]
use_gravity = false
collider = { shape = "sphere" }

[[body]]
name = "beacon"
kind = "static"
position = [-9, 5, 0]
attractor = { range = 3 }

[[body]]
name = "buoy"
position = [-8, 5, 0]
orient_to_attractor = true
floaters = { points = [[0, -5, 0]] }

[[action]]
at = 0.1
body = "ball[1]"
remove = true

[[action]]
at = 0.6
body = "sleeper"
force = [1, 0, 0]
"#;

/// The same for hulls, meshes, fast bodies and queries.
const SHAPES: &str = r#"
world = { substeps = 1 }
body = [
    { kind = "static", collider = { shape = "mesh", hills = { size = 9, cells = 9, height = 0.1, wavelength = 6 } } },
    { position = [0, 0.6, 0], collider = { shape = "cylinder", height = 1 }, repeat = { grid = [1, 2, 1], spacing = [1, 1, 1] } },
    { position = [2, 20, 0], velocity = [0, -400, 0], collision_detection = "continuous", collider = { shape = "sphere" } },
    { kind = "static", position = [9, 0, 0], collider = { shape = "box" }, repeat = { grid = [2, 1, 1], spacing = [1, 1, 1] } },
    { position = [9.4, 1, 0], collider = { shape = "sphere" } },
]
query = [
    { origin = [0.1, 5, 0], direction = [0, -1, 0] },
    { origin = [9, 5, 0], direction = [0, -1, 0], collider = { shape = "sphere" } },
    { origin = [0, 1, 0], collider = { shape = "box" } },
]
"#;

/// A pass, a file, a piece of its text, and what replaces that.
type Fault = (Pass, &'static str, &'static str, &'static str);

const SHAPE_FAULTS: &[Fault] = &[
    (
        Pass::Narrowphase,
        "narrowphase/convex",
        "store(i, meeting, contact)",
        "contact.separation += 1e-4; store(i, meeting, contact)",
    ),
    (Pass::Narrowphase, "narrowphase/mesh", "points[1] + center.y", "points[1] + center.y + 1e-3"),
    (Pass::Seams, "narrowphase/remove_ghost_contacts", "abs(step) <", "abs(step) >"),
    (Pass::Impact, "ccd/ccd_time_of_impact", "-0.5 * graze", "-0.1 * graze"),
    (Pass::Arrest, "ccd/ccd_clamp", "first.share + first.ride", "0.999 * first.share"),
    (Pass::Enclose, "query/query_aabbs", "offset - extent", "offset - 1.01 * extent"),
    (Pass::Index, "query/build_bvh", "p.y ^= p.x;", ""),
    (Pass::Rays, "query/cast_rays", "queries[i]));", "queries[i])); hits[i].distance *= 1.001;"),
    (Pass::Casts, "query/cast_shapes", "Goals(0.0,", "Goals(1e-3,"),
    (Pass::Overlaps, "query/find_overlaps", "+ count] = index", "+ count] = 0u"),
];

/// And for joints, wheels and characters.
const LINKS: &str = r#"
world = { substeps = 1, events = true }
body = [
    { kind = "static", position = [0, -0.5, 0], collider = { shape = "box", size = [40, 1, 40] } },
    { name = "link", position = [0, 3, 0], collider = { shape = "box" }, repeat = { grid = [3, 1, 1], spacing = [0.9, 1, 1] } },
    { name = "bob", position = [0, 9, 0] },
    { name = "car", position = [9, 0.7, 0], mass = 300, wheels = [{ driven = true }] },
    { name = "hero", position = [-9, 1.02, 0], character = { push_force = 50 } },
    { position = [-7.95, 0.5, 0], mass = 20, collider = { shape = "box" } },
]
joint = [{ kind = "hinge", body = "link", connected_body = "link", anchor = [-0.45, 0, 0], axis = [0, 0, 1], limits = { min = -3, max = 3 }, break_torque = 20 }, { kind = "ball", body = "bob", anchor = [1, 0, 0] }]
action = [{ until = 1, body = "hero", move = [2, -1, 0] }, { body = "car", drive = { motor_torque = 50 } }]
"#;

const LINK_FAULTS: &[Fault] = &[
    (
        Pass::Install,
        "links/apply_link_edits",
        "joints[word] = parcel.value",
        "joints[word] = parcel.value & ~SEPARATES",
    ),
    (Pass::Feel, "links/vehicle/wheel_raycast", "= hit.distance", "= 0.99 * hit.distance"),
    (Pass::Stride, "links/character/character_move", "Goals(own.skin,", "Goals(1.1 * own.skin,"),
    (Pass::Muster, "links/list_links", "& SEPARATES", "& 0u"),
    (Pass::Append, "links/append_link_pairs", "= links[i]", "= links[0]"),
    (Pass::Exempt, "links/joints/filter_jointed_pairs", "|= EXEMPT", "|= 0u"),
    (Pass::Hitch, "links/prepare_links", "vec2f(loads) /", "1.01 * vec2f(loads) /"),
    (Pass::Mount, "links/vehicle/solve_wheels", "= off_diagonal_of(k)", "= diagonal_of(k)"),
    (Pass::Shove, "links/character/character_push", "way * (force", "way * (0.9 * force"),
    (Pass::Rig, "links/joints/prepare_joints", "arm_b = j.arm_b", "arm_b = 1.01 * j.arm_b"),
    (Pass::Joints, "links/joints/solve_joints", "answer, held, -joint_softness()", "answer, held, 0.0"),
    (Pass::Joints, "links/joints/solve_joints", "(rates + rigs[i].pivot_bias)", "rates"),
    (Pass::Wheels, "links/vehicle/solve_wheels", "substep * wheel.motor", "substep * 0.9 * wheel.motor"),
    (Pass::Settle, "links/finalize_links", "translation = travel", "translation = 0.99 * travel"),
];

const FAULTS: &[Fault] = &[
    (Pass::Edit, "edits/apply_edits", "edit.first.xyz + carried", "edit.first.yxz + carried"),
    (Pass::Bounds, "broadphase/compute_aabbs", "0.5 * MARGIN", "0.49 * MARGIN"),
    (Pass::Pad, "broadphase/fatten_aabbs", "loose.min -= padding;", ""),
    (Pass::Strips, "broadphase/bin_colliders", "block.low.x", "block.high.x"),
    (
        Pass::Sort,
        "lists/pieces",
        "(8u * call.round)",
        "(8u * call.round + u32(call.list == ENTRY_LIST))",
    ),
    (Pass::Sweep, "broadphase/sweep_pairs", "overlap && ", "overlap && a.body != 3u && "),
    (
        Pass::Incidence,
        "broadphase/sort_pairs_by_body",
        "sides[middle].key < body",
        "sides[middle].key <= body",
    ),
    (
        Pass::Commit,
        "broadphase/commit_pairs",
        "new_pairs[i].slot = slot;",
        "new_pairs[i].slot = slot; manifolds[slot_of(i)].normal_impulse = vec4f();",
    ),
    (Pass::Narrowphase, "narrowphase/round_round", "apart - radii", "apart - 1.001 * radii"),
    (
        Pass::Narrowphase,
        "narrowphase/box_round",
        "axis.gap - ball.radius",
        "axis.gap - 0.99 * ball.radius",
    ),
    (
        Pass::Narrowphase,
        "narrowphase/recycle",
        "m.built_separation + rise",
        "m.built_separation - rise",
    ),
    (Pass::Adjacency, "solver/build_adjacency", "+ side % 2u", ""),
    (Pass::Water, "forces/buoyancy", "0.5 * distance(", "0.51 * distance("),
    (Pass::Water, "forces/waves", "sea.slope += k", "sea.slope += 0.99 * k"),
    (Pass::Orient, "forces/align_to_attractor", "-ORIENT_RATE", "-0.99 * ORIENT_RATE"),
    (Pass::Mobility, "solver/prepare_bodies", "shares.xyz / body.mass", "1.0 / body.mass"),
    (Pass::Prepare, "solver/prepare_contacts", "0.5 * (a + b)", "0.501 * (a + b)"),
    (
        Pass::WarmStart,
        "solver/warm_start",
        "Impulse(m.normal_impulse,",
        "Impulse(0.99 * m.normal_impulse,",
    ),
    (Pass::Accelerate, "forces/integrate_velocities", "lift.force + wet.surge", "lift.force"),
    (Pass::Contacts, "solver/solve_contacts", "l.normal += momentum", "l.normal += 0.9 * momentum"),
    (Pass::Gather, "solver/gather_impulses", "total.angular += sense", "total.angular += 0.99 * sense"),
    (Pass::Integrate, "solver/integrate_positions", "turn_by(spin *", "turn_by(0.99 * spin *"),
    (Pass::Aim, "solver/prepare_restitution", "impact + lead", "impact - lead"),
    (Pass::Bounce, "solver/solve_restitution", "+ bias) * mass", "+ 0.99 * bias) * mass"),
    (Pass::Remember, "solver/store_impulses", "= last.grip.x", "= last.grip.y"),
    (Pass::Carry, "hierarchy/inherit_velocity", "turn.w * t + cross(turn.xyz, t)", "t"),
    (Pass::Follow, "hierarchy/update_child_poses", "tether.offset += velocity", "tether.offset -= velocity"),
    (Pass::Part, "events/exit_events", "event_of(exit_of(flags)", "event_of(TRIGGER_EXIT"),
    (Pass::Report, "events/write_events", "= m.total_impulse", "= m.normal_impulse.x"),
    (Pass::Islands, "sleep/sleep_islands", "states[i].island = root;", "states[i].island = 0u;"),
    (Pass::Rouse, "sleep/mark_wake_islands", "rouse(i, i);", ""),
    (Pass::Wake, "sleep/wake_islands", " | WOKE", ""),
    (Pass::Pose, "poses/interpolate_poses", "-params.lag;\n    }", "params.lag;\n    }"),
    (Pass::Finish, "solver/finalize_bodies", "+= progress[i]", "+= 0.99 * progress[i]"),
];

#[test]
fn a_planted_fault_is_traced_to_its_pass() {
    let faults = [FAULTS, SHAPE_FAULTS, LINK_FAULTS].concat();
    assert!(Pass::ALL.iter().all(|pass| faults.iter().any(|fault| fault.0 == *pass)));
    trace(EVERYTHING, FAULTS);
}

#[test]
fn so_is_one_in_the_passes_for_shapes() {
    trace(SHAPES, SHAPE_FAULTS);
}

#[test]
fn so_is_one_in_the_passes_for_links() {
    trace(LINKS, LINK_FAULTS);
}

fn trace(scene: &str, faults: &[Fault]) {
    let Some(gpu) = gpu() else { return };
    let scene = parse(scene);
    assert!(compare::run(&scene, gpu, 40, || ()).unwrap().passed());
    for &(pass, file, from, to) in faults {
        let faulty = gpu.with_shaders(Shaders::new(gpu.style()).patch(file, from, to));
        let report = compare::run(&scene, &faulty, 40, || ()).unwrap();
        assert!(!report.passed(), "the fault in {file} went unseen");
        let difference = report.findings.difference.unwrap();
        assert_eq!(difference.pass, pass.name(), "{difference:?}");
        assert_eq!(difference.step, report.steps);
        assert!(report.body.is_some(), "{difference:?}");
    }
}

#[test]
fn the_stress_scenes_agree() {
    let Some(gpu) = gpu() else { return };
    for (name, steps) in [
        ("stacks", 10),
        ("pyramid", 10),
        ("pile", 100),
        ("crates", 60),
        ("planet", 120),
        ("rocks", 80),
        ("ragdolls", 50),
        ("chains", 20),
    ] {
        let report = compare::run(&built_in(name, 150), gpu, steps, || ()).unwrap();
        assert!(report.passed(), "{name}: {:?}", report.findings.difference);
        assert!(report.findings.passes[&Pass::Contacts].records > 0);
    }
}

#[test]
fn the_small_scenes_agree() {
    let Some(gpu) = gpu() else { return };
    for name in [
        "rocket",
        "lift",
        "ocean",
        "platform",
        "galaxy",
        "ice_and_rubber",
        "gate",
        "bullets",
        "door",
        "walk",
        "car",
    ] {
        let options = SceneOptions::default()
            .set("world.events=true")
            .set("world.timestep=0.04")
            .set("world.substeps=2");
        let scene = Scene::open(name, &options).unwrap();
        let most_steps = if scene.bodies().count() > 50 { 25 } else { 110 };
        let report = compare::run(&scene, gpu, scene.steps().min(most_steps), || ()).unwrap();
        assert!(report.passed(), "{name}: {:?}", report.findings.difference);
    }
}

#[test]
fn the_terrain_agrees() {
    let Some(gpu) = gpu() else { return };
    let options = SceneOptions::default().bodies(100).set("world.substeps=1");
    let small = options
        .set("body.hills.collider.hills={ size = 40, cells = 45, height = 3, wavelength = 60 }");
    let report = compare::run(&Scene::open("terrain", &small).unwrap(), gpu, 70, || ()).unwrap();
    assert!(report.passed(), "{:?}", report.findings.difference);
}

#[test]
fn the_tiled_kernels_agree() {
    for gpu in both_styles().iter().filter(|gpu| gpu.style() == Style::Tiled) {
        let report = compare::run(&built_in("pyramid", 2500), gpu, 1, || ()).unwrap();
        assert!(report.passed(), "{:?}", report.findings.difference);
    }
}

#[test]
fn a_choice_that_hangs_on_rounding_is_a_tie_and_a_wider_miss_is_not() {
    let Some(gpu) = gpu() else { return };
    // Each gap is the margin to within a rounding, so a shift of 2e-7 flips them and is a tie.
    let gaps = |gap: f32| {
        parse(&format!(
            "[[body]]\ncollider = {{ shape = 'sphere' }}\nrepeat = {{ grid = [2, 1, 1], spacing = [{0}, {0}, 0] }}",
            1.0 + gap
        ))
    };
    let shifted = |by: &str| {
        let to = format!("contact.separation < vec4f(meeting.margin - {by})");
        gpu.with_shaders(Shaders::new(gpu.style()).patch(
            "narrowphase/manifold",
            "contact.separation < vec4f(meeting.margin)",
            &to,
        ))
    };
    let tie = compare::run(&gaps(0.019_999_9), &shifted("2e-7"), 1, || ()).unwrap();
    assert!(tie.passed(), "{:?}", tie.findings.difference);
    assert_eq!(tie.findings.passes[&Pass::Narrowphase].ties, 1);
    assert!(!compare::run(&gaps(0.019_99), &shifted("2e-5"), 1, || ()).unwrap().passed());
}
