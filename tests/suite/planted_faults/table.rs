//! A fault for each pass, beside a scene that gives the pass something to do.

use flotsam::internals::passes::Pass;

/// Together these run every pass.
pub const SCENES: [&str; 5] = [EVERYTHING, SHAPES, LINKS, HARD, MARINE];

/// Gives every pass something to do within a few steps.
pub const EVERYTHING: &str = r#"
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
name = "shaker"
kind = "kinematic"
position = [0, 19, 0]
motion = { amplitude = [0.1, 0, 0], angular_amplitude = [0, 0, 5], period = 0.5 }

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
repeat = { grid = [1, 70, 1], spacing = [1, 4, 1] }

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
pub const SHAPES: &str = r#"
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

/// The pass that should fail, a shader file, a piece of that file's text, and its replacement.
pub type Fault = (Pass, &'static str, &'static str, &'static str);

pub const SHAPE_FAULTS: &[Fault] = &[
    (
        Pass::Narrowphase,
        "narrowphase/convex",
        "store_manifold(i, context, contact)",
        "contact.separation += 1e-4; store_manifold(i, context, contact)",
    ),
    (Pass::Narrowphase, "narrowphase/mesh", "points[1] + center.y", "points[1] + center.y + 1e-3"),
    (
        Pass::RemoveGhostContacts,
        "narrowphase/remove_ghost_contacts",
        "abs(height_difference) <",
        "abs(height_difference) >",
    ),
    (
        Pass::CcdTimeOfImpact,
        "ccd/ccd_time_of_impact",
        "-0.5 * grazing_depth",
        "-0.1 * grazing_depth",
    ),
    (
        Pass::CcdClamp,
        "ccd/ccd_clamp",
        "impact.toi + impact.carried_translation",
        "0.999 * impact.toi",
    ),
    (Pass::QueryAabbs, "query/query_aabbs", "offset - extent", "offset - 1.01 * extent"),
    (Pass::BuildBvh, "broadphase/hilbert_order", "p.y ^= p.x;", ""),
    (
        Pass::CastRays,
        "query/cast_rays",
        "queries[i]));",
        "queries[i])); hits[i].distance *= 1.001;",
    ),
    (Pass::CastShapes, "query/cast_shapes", "CastOptions(0.0,", "CastOptions(1e-3,"),
    (Pass::FindOverlaps, "query/find_overlaps", "+ count] = index", "+ count] = 0u"),
];

/// The same for marine water, air and moorings.
pub const MARINE: &str = r#"
world = { substeps = 1 }
water = { model = "marine", depth = 3, waves = [{ amplitude = 0.1, wavelength = 5 }] }
air = { velocity = [9, 0, 0] }
body = [
    { name = "buoy", density = 400, rotation = [5, 0, 9], collider = { shape = "box" } },
    { name = "sinker", position = [7, -2, 0], density = 2000, collider = { shape = "convex", points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]] } },
]
joint = [{ kind = "mooring", body = "buoy", connected_body = "sinker", connected_anchor = [0, 0, 0], length = 7.5, weight = 90 }]
"#;

pub const MARINE_FAULTS: &[Fault] = &[
    (Pass::SubmergePieces, "water/displacement", "0.25 * wet_fraction", "0.26 * wet_fraction"),
    (Pass::Buoyancy, "water/added_mass", "0.5 * heave_factor", "0.505 * heave_factor"),
    (Pass::SolveCatenaries, "links/joints/catenary", "tension - 0.5 * z", "tension - 0.49 * z"),
    (
        Pass::ApplyLineWeights,
        "links/joints/apply_line_weights",
        "force += weight",
        "force += 0.9 * weight",
    ),
];

/// Gives the passes of joints, wheels and characters something to do.
pub const LINKS: &str = r#"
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

pub const LINK_FAULTS: &[Fault] = &[
    (
        Pass::ApplyLinkEdits,
        "links/apply_link_edits",
        "joint_words[word] = edit.value",
        "joint_words[word] = edit.value & ~JOINT_DISABLES_COLLISION",
    ),
    (Pass::WheelRaycast, "links/vehicle/wheel_raycast", "= hit.distance", "= 0.99 * hit.distance"),
    (
        Pass::CharacterMove,
        "links/character/character_move",
        "CastOptions(character.skin,",
        "CastOptions(1.1 * character.skin,",
    ),
    (Pass::ListLinks, "links/list_links", "& JOINT_DISABLES_COLLISION", "& 0u"),
    (Pass::AppendLinkPairs, "links/append_link_pairs", "= links[i]", "= links[0]"),
    (Pass::FilterJointedPairs, "links/joints/filter_jointed_pairs", "|= PAIR_FILTERED", "|= 0u"),
    (
        Pass::PrepareLinks,
        "links/prepare_links",
        "vec2f(share_sums) /",
        "1.01 * vec2f(share_sums) /",
    ),
    (
        Pass::PrepareWheels,
        "links/vehicle/prepare_wheels",
        "= off_diagonal_of(k)",
        "= diagonal_of(k)",
    ),
    (
        Pass::CharacterPush,
        "links/character/character_push",
        "direction * (force",
        "direction * (0.9 * force",
    ),
    (
        Pass::PrepareJoints,
        "links/joints/prepare_joints",
        "arm_b = j.arm_b",
        "arm_b = 1.01 * j.arm_b",
    ),
    (
        Pass::SolveJoints,
        "links/joints/solve_joints",
        "correction, lock_impulse, -softness",
        "correction, lock_impulse, 0.0",
    ),
    (
        Pass::SolveJoints,
        "links/joints/solve_joints",
        "(velocity + joint_constraints[i].point_bias)",
        "velocity",
    ),
    (
        Pass::SolveWheels,
        "links/vehicle/solve_wheels",
        "substep * wheel.motor",
        "substep * 0.9 * wheel.motor",
    ),
    (
        Pass::FinalizeLinks,
        "links/finalize_links",
        ".translation = translation",
        ".translation = 0.99 * translation",
    ),
];

/// Gives extra iterations, geometric stiffness, a near miss and a warning something to do.
pub const HARD: &str = r#"
body = [
    { name = "link", position = [0, -0.05, 0], collider = { shape = "box", size = [0.02, 0.1, 0.02] } },
    { name = "load", position = [0, -0.6, 0], mass = 40, collider = { shape = "sphere" } },
    { kind = "static", position = [9, 0, 0], collider = { shape = "box" } },
    { position = [9.53, 0.6, 0], velocity = [0, -2, 0], collider = { shape = "sphere", radius = 0.025 } },
    { kind = "static", position = [19, -0.9, 0], collider = { shape = "box" }, repeat = { grid = [1, 2, 1], spacing = [1, 1.6, 1] } },
    { position = [19, -0.1, 0], collider = { shape = "box", size = [3, 1, 3] } },
]
joint = [{ kind = "ball", body = "link", anchor = [0, 0.05, 0] }, { kind = "ball", body = "load", connected_body = "link", anchor = [0, 0.5, 0] }]
"#;

pub const HARD_FAULTS: &[Fault] = &[
    (
        Pass::CastSpeculativeContacts,
        "narrowphase/cast_speculative_contacts",
        ".flags = event_state;",
        ".flags |= event_state;",
    ),
    (Pass::ChooseEffort, "solver/choose_effort", "= choice.effort;", "= choice.effort / 2u;"),
    (
        Pass::GeometricStiffness,
        "links/joints/geometric_stiffness",
        "slowing * inverse;",
        "slowing * inverse * 0.99;",
    ),
    (
        Pass::SolveIslands,
        "solver/solve_islands",
        "older = latest;\n                latest",
        "latest",
    ),
    (Pass::FindPoorResults, "solver/find_poor_results", "body + 1u == watched", "false"),
];

pub const FAULTS: &[Fault] = &[
    (
        Pass::ApplyEdits,
        "edits/apply_edits",
        "edit.first.xyz + inherited_weight",
        "edit.first.yxz + inherited_weight",
    ),
    (
        Pass::ComputeAabbs,
        "broadphase/compute_aabbs",
        "0.5 * CONTACT_MARGIN",
        "0.49 * CONTACT_MARGIN",
    ),
    (Pass::FattenAabbs, "broadphase/fatten_aabbs", "fat.min -= padding;", ""),
    (Pass::BinColliders, "broadphase/bin_colliders", "quantised.min.x", "quantised.max.x"),
    (
        Pass::SortEntries,
        "lists/chunks",
        "(8u * dispatch.iteration)",
        "(8u * dispatch.iteration + u32(dispatch.list == LIST_STRIP_ENTRIES))",
    ),
    (Pass::SweepPairs, "broadphase/sweep_pairs", "overlap && ", "overlap && a.body != 3u && "),
    (
        Pass::SortPairsByBody,
        "broadphase/sort_pairs_by_body",
        "body_pairs[middle].key < body",
        "body_pairs[middle].key <= body",
    ),
    (
        Pass::CommitPairs,
        "broadphase/commit_pairs",
        "new_pairs[i].slot = slot;",
        "new_pairs[i].slot = slot; manifolds[manifold_slot(i)].normal_impulse = vec4f();",
    ),
    (
        Pass::Narrowphase,
        "narrowphase/round_round",
        "core_distance - radii",
        "core_distance - 1.001 * radii",
    ),
    (
        Pass::Narrowphase,
        "narrowphase/box_round",
        "axis.gap - rounded.radius",
        "axis.gap - 0.99 * rounded.radius",
    ),
    (
        Pass::Narrowphase,
        "narrowphase/separation",
        "m.built_separation + center_change",
        "m.built_separation - center_change",
    ),
    (Pass::BuildAdjacency, "solver/build_adjacency", "+ side % 2u", ""),
    (Pass::Buoyancy, "water/buoyancy", "0.5 * distance(", "0.51 * distance("),
    (
        Pass::BuildAttractorBvh,
        "forces/build_attractor_bvh",
        "vec3f()) + padded",
        "vec3f()) + 0.9 * padded",
    ),
    (Pass::Buoyancy, "water/waves", "surface.slope += k", "surface.slope += 0.99 * k"),
    (
        Pass::AlignToAttractor,
        "forces/align_to_attractor",
        "-ALIGN_RATE * params",
        "-0.99 * ALIGN_RATE * params",
    ),
    (Pass::PrepareBodies, "solver/prepare_bodies", "scale.xyz / body.mass", "1.0 / body.mass"),
    (Pass::PrepareContacts, "solver/prepare_contacts", "0.5 * (a + b)", "0.501 * (a + b)"),
    (
        Pass::WarmStart,
        "solver/warm_start",
        "manifold.normal_impulse,",
        "0.99 * manifold.normal_impulse,",
    ),
    (
        Pass::IntegrateVelocities,
        "forces/integrate_velocities",
        "lift.force + buoyancy.flow_force",
        "lift.force",
    ),
    (
        Pass::SolveContacts,
        "solver/solve_contacts",
        "start.normal += momentum",
        "start.normal += 0.9 * momentum",
    ),
    (
        Pass::GatherImpulses,
        "solver/gather_impulses",
        "total.angular += side_sign",
        "total.angular += 0.99 * side_sign",
    ),
    (
        Pass::IntegratePositions,
        "solver/integrate_positions",
        "quat_from_small_angles(velocity.angular *",
        "quat_from_small_angles(0.99 * velocity.angular *",
    ),
    (
        Pass::PrepareRestitution,
        "solver/prepare_restitution",
        "impact_speed + lead",
        "impact_speed - lead",
    ),
    (Pass::SolveRestitution, "solver/solve_restitution", "+ bias) * mass", "+ 0.99 * bias) * mass"),
    (Pass::StoreImpulses, "solver/store_impulses", "= impulse.friction.x", "= impulse.friction.y"),
    (
        Pass::InheritVelocity,
        "hierarchy/inherit_velocity",
        "rotation_chord(",
        "0.99 * rotation_chord(",
    ),
    (
        Pass::BeginMotion,
        "motion/begin_motion",
        ".position + curve.offset",
        ".position - curve.offset",
    ),
    (
        Pass::FollowMotion,
        "motion/follow_motion",
        "end - params.substep, end",
        "end, end + params.substep",
    ),
    (Pass::ReadArray, "measure/read_array", "states[body].position,", "states[body].position.yxz,"),
    (Pass::ReduceMetrics, "measure/reduce_metrics", "length(moved.xz)", "length(moved)"),
    (Pass::ListContacts, "measure/list_contacts", "+ plane * m.total_friction", ""),
    (
        Pass::UpdateChildPoses,
        "hierarchy/update_child_poses",
        "local_pose.offset += local_velocity",
        "local_pose.offset -= local_velocity",
    ),
    (
        Pass::ExitEvents,
        "events/exit_events",
        "new_event(exit_kind(flags)",
        "new_event(EVENT_TRIGGER_EXIT",
    ),
    (
        Pass::WriteEvents,
        "events/write_events",
        "= manifold.total_impulse",
        "= manifold.normal_impulse.x",
    ),
    (
        Pass::SleepIslands,
        "sleep/sleep_islands",
        "states[i].island = root;",
        "states[i].island = 0u;",
    ),
    (Pass::MarkWakeIslands, "sleep/mark_wake_islands", "mark_if_disturbed(i, i);", ""),
    (Pass::WakeIslands, "sleep/wake_islands", " | STATE_WOKE", ""),
    (
        Pass::InterpolatePoses,
        "poses/interpolate_poses",
        "-params.lag;\n    }",
        "params.lag;\n    }",
    ),
    (
        Pass::FinalizeBodies,
        "solver/finalize_bodies",
        "body_deltas[i].translation +",
        "0.99 * body_deltas[i].translation +",
    ),
];

/// Two worlds in the same space.
pub const BATCH: &str = r#"
body = [
    { kind = "static", position = [0, -0.5, 0], collider = { shape = "box", size = [9, 1, 9] } },
    { position = [0, 0.5, 0], velocity = [1, 0, 0], collider = { shape = "box" } },
]
"#;

pub const BATCH_FAULTS: &[Fault] = &[
    (Pass::MarkStart, "edits/mark_start", "start.flags = STATE_NEW;", "start.flags = 0u;"),
    (Pass::ExpandArray, "edits/expand_array", "0u, value, vec4f()", "0u, value.yxzw, vec4f()"),
    (Pass::ResetWorlds, "edits/reset_worlds", "states[i] = start_states[i];", ""),
];
