//! What each builder sets, its getter returns.

use flotsam::glam::vec2;

use crate::support::*;

const A: Vec3 = vec3(1.0, 2.0, 3.0);
const B: Vec3 = vec3(4.0, 5.0, 6.0);
const TURN: Quat = Quat::from_xyzw(0.6, 0.0, 0.0, 0.8);

/// Applies each builder on its own. Its getter must return the value, and must not have before.
macro_rules! reads_back {
    ($start:expr; $($builder:ident $arguments:tt => $getter:ident == $expected:expr,)*) => {$(
        assert_ne!($start.$getter(), $expected, stringify!($getter));
        assert_eq!($start.$builder $arguments.$getter(), $expected, stringify!($getter));
    )*};
}

#[test]
fn a_body_reads_back() {
    let (force, attractor) = (ConstantForce::default().force(A), Attractor::new(2.0));
    let (floaters, wheel) = (Floaters::new([A]), Wheel::new(A, 0.3));
    let ccd = CollisionDetection::Continuous;
    reads_back! { Body::dynamic();
        at(A) => get_position == A,
        rotation(TURN) => get_rotation == TURN,
        scale(A) => get_scale == A,
        velocity(A) => get_velocity == A,
        angular_velocity(A) => get_angular_velocity == A,
        mass(2.0) => get_mass == Some(2.0),
        density(2.0) => get_mass == None,
        density(2.0) => get_density == Some(2.0),
        center_of_mass(A) => get_center_of_mass == Some(A),
        inertia(A, TURN) => get_inertia == Some((A, TURN)),
        drag(2.0) => get_drag == 2.0,
        angular_drag(2.0) => get_angular_drag == 2.0,
        use_gravity(false) => get_use_gravity == false,
        gravity_scale(2.0) => get_gravity_scale == 2.0,
        buoyancy(false) => get_buoyancy == false,
        freeze_position(Axes::Y) => get_freeze_position == Axes::Y,
        freeze_rotation(Axes::Y) => get_freeze_rotation == Axes::Y,
        layer(2) => get_layer == 2,
        interpolate(Interpolation::Extrapolate) => get_interpolate == Interpolation::Extrapolate,
        collision_detection(ccd) => get_collision_detection == ccd,
        events(true) => get_events == true,
        constant_force(force) => get_constant_force == force,
        attractor(attractor) => get_attractor == Some(attractor),
        orient_to_attractor(true) => get_orient_to_attractor == true,
        floaters(floaters.clone()) => get_floaters == Some(&floaters),
        collider(Collider::sphere(2.0)) => get_colliders == [Collider::sphere(2.0)],
        wheel(wheel) => get_wheels == [wheel],
        user_data(u64::MAX) => get_user_data == u64::MAX,
    }
    assert_eq!(Body::fixed().get_kind(), BodyKind::Static);
    assert!(Axes::ALL.contains(Axes::X | Axes::Z) && !Axes::X.contains(Axes::X | Axes::Z));

    assert_eq!(attractor.get_constant(), 2.0);
    reads_back! { attractor;
        center(A) => get_center == A,
        falloff(Falloff::Constant) => get_falloff == Falloff::Constant,
        range(2.0) => get_range == 2.0,
    }
    reads_back! { ConstantForce::default();
        force(A) => get_force == A,
        relative_force(A) => get_relative_force == A,
        torque(A) => get_torque == A,
        relative_torque(A) => get_relative_torque == A,
    }
}

#[test]
fn a_collider_reads_back() {
    reads_back! { Collider::sphere(1.0);
        at(A) => get_center == A,
        rotation(TURN) => get_rotation == TURN,
        scale(A) => get_scale == A,
        material(Material::ICE) => get_material == Material::ICE,
        trigger(true) => get_trigger == true,
        layer(2) => get_layer == Some(2),
    }
    assert_eq!(Material::new(0.1, 0.2).get_bounciness(), 0.2);
    reads_back! { Material::default();
        friction(0.1, 0.2) => get_friction == (0.1, 0.2),
        friction_along(A, 0.1, 0.2) => get_friction_along == (A, 0.1, 0.2),
        friction_combine(Combine::Max) => get_friction_combine == Combine::Max,
        bounce_combine(Combine::Max) => get_bounce_combine == Combine::Max,
    }
    assert!(matches!(Collider::cuboid(A).get_shape(), Shape::Box { size: A, .. }));
    let capsule = Collider::capsule(1.0, 3.0);
    assert!(matches!(capsule.get_shape(), Shape::Capsule { radius: 1.0, height: 3.0, .. }));
    let mesh = TriangleMesh::new([Vec3::ZERO, A, B], &[[0, 1, 2]]).unwrap();
    let smooth = Collider::smooth_mesh(&mesh);
    assert!(matches!(smooth.get_shape(), Shape::Mesh { mesh: m, smooth: true, .. } if *m == mesh));
}

#[test]
fn a_hull_gives_triangles_that_enclose_its_volume() {
    let corners: Vec<Vec3> =
        (0..8).map(|i| B + A * Vec3::from([1, 2, 4].map(|bit| f32::from(i & bit != 0)))).collect();
    let hull = ConvexHull::new(corners.iter().copied().chain([B + 0.5 * A])).unwrap();
    assert!(hull.vertices().len() == 8 && corners.iter().all(|v| hull.vertices().contains(v)));
    let signed_volume = |triangle: [u32; 3]| {
        let [a, b, c] = triangle.map(|index| hull.vertices()[index as usize]);
        a.dot(b.cross(c)) / 6.0
    };
    near(hull.triangles().into_iter().map(signed_volume).sum(), A.element_product(), 1e-4);
}

#[test]
fn a_joint_reads_back() {
    let (spring, motor) = (Spring::new(1.0, 2.0), Motor::new(3.0, 4.0));
    let (limits, drive) = (JointLimits::new(0.5, 1.0), Drive::new(spring));
    let (axis, locked) = (JointAxis::limited(limits), JointAxis::locked());
    assert_eq!((spring.get_stiffness(), spring.get_damper()), (1.0, 2.0));
    assert_eq!((motor.get_velocity(), motor.get_force()), (3.0, 4.0));
    assert_eq!((limits.get_min(), limits.get_max()), (0.5, 1.0));
    assert_eq!((drive.get_spring(), axis.get_limits()), (spring, Some(limits)));
    assert_eq!(Joint::elastic(spring).get_kind(), JointKind::Spring);
    reads_back! { spring; target(5.0) => get_target == 5.0, }
    reads_back! { motor; free_spin(true) => get_free_spin == true, }
    reads_back! { limits; bounce(0.1, 0.2) => get_bounce == (0.1, 0.2), }
    reads_back! { drive;
        target_velocity(5.0) => get_target_velocity == 5.0,
        max_force(5.0) => get_max_force == 5.0,
        acceleration(true) => get_acceleration == true,
    }
    reads_back! { axis;
        soft(spring) => get_soft == Some(spring),
        drive(drive) => get_drive == Some(drive),
        motor(motor) => get_motor == Some(motor),
    }
    reads_back! { Joint::hinge();
        anchor(A) => get_anchor == A,
        connected_anchor(A) => get_connected_anchor == Some(A),
        axis(A) => get_axis == A,
        collide(true) => get_collide == true,
        breaks_at(1.0, 2.0) => get_breaks_at == (1.0, 2.0),
        spring(spring) => get_spring == Some(spring),
        motor(motor) => get_motor == Some(motor),
        limits(limits) => get_limits == Some(limits),
        swing_limit(1.0) => get_swing_limit == Some(1.0),
        slack(1.0, 2.0) => get_slack == (1.0, 2.0),
    }
    reads_back! { Joint::six_axis();
        secondary_axis(A) => get_secondary_axis == Some(A),
        linear(Axes::X | Axes::Z, axis) => get_linear == [axis, locked, axis],
        angular(Axes::Y, axis) => get_angular == [locked, axis, locked],
        radial_limit(Axes::ALL, axis) => get_radial_limit == Some((Axes::ALL, axis)),
        cone_limit(axis) => get_cone_limit == Some(axis),
    }
}

#[test]
fn settings_and_water_read_back() {
    let (water, wave) = (Water::at(2.0), Wave::new(0.1, 3.0, [0.0, 1.0]));
    reads_back! { Settings::default();
        gravity(A) => get_gravity == A,
        bounds(A, B) => get_bounds == (A, B),
        timestep(0.1) => get_timestep == 0.1,
        quality(Quality::High) => get_quality == Some(Quality::High),
        substeps(7) => get_quality == None,
        substeps(7) => get_substeps == 7,
        sweeps(7) => get_sweeps == 7,
        bounce_threshold(2.0) => get_bounce_threshold == 2.0,
        recycle_contacts(false) => get_recycle_contacts == false,
        sleep(false) => get_sleep == false,
        sleep_thresholds(1.0, 2.0) => get_sleep_thresholds == (1.0, 2.0),
        events(true) => get_events == true,
        water(water.clone()) => get_water == Some(&water),
        fuse_islands(false) => get_fuse_islands == false,
        memory_budget(9) => get_memory_budget == Some(9),
        initial_contacts(7) => get_initial_contacts == Some(7),
    }
    let settings = Settings::default().ignore_layers(1, 2, true);
    assert!(settings.get_ignore_layers(2, 1) && !settings.get_ignore_layers(1, 1));

    assert_eq!(water.get_height(), 2.0);
    reads_back! { water.clone();
        density(2.0) => get_density == 2.0,
        drag(2.0) => get_drag == 2.0,
        current(A) => get_current == A,
        wave(wave) => get_waves == [wave],
        wind(5.0, [1.0, 2.0], 7) => get_wind == Some((5.0, vec2(1.0, 2.0), 7)),
    }
    let read = (wave.get_amplitude(), wave.get_wavelength(), wave.get_direction());
    assert_eq!(read, (0.1, 3.0, vec2(0.0, 1.0)));
    reads_back! { wave; phase(2.0) => get_phase == 2.0, }
    assert_eq!(Floaters::new([A, B]).get_points(), [A, B]);
    reads_back! { Floaters::new([A]);
        power(2.0) => get_power == 2.0,
        underwater_drag(4.0, 5.0) => get_underwater_drag == (4.0, 5.0),
    }
}

#[test]
fn characters_and_wheels_read_back() {
    let (character, wheel) = (Character::new(0.4, 2.0), Wheel::new(A, 0.3));
    assert_eq!((character.get_radius(), character.get_height()), (0.4, 2.0));
    assert_eq!(Body::character(character).get_character(), Some(character));
    reads_back! { character;
        slope_limit(0.1) => get_slope_limit == 0.1,
        step_offset(0.1) => get_step_offset == 0.1,
        skin_width(0.1) => get_skin_width == 0.1,
        push_force(0.1) => get_push_force == 0.1,
    }
    let curve = SlipCurve::new([0.1, 0.2], [0.3, 0.4]);
    assert_eq!((curve.get_extremum(), curve.get_asymptote()), ([0.1, 0.2], [0.3, 0.4]));
    reads_back! { curve; stiffness(2.0) => get_stiffness == 2.0, }
    assert_eq!((wheel.get_center(), wheel.get_radius()), (A, 0.3));
    assert_eq!(wheel.get_controls(), Controls::default());
    reads_back! { wheel;
        suspension(1.0, 2.0, 3.0) => get_suspension == (1.0, 2.0, 3.0),
        mass(2.0) => get_mass == 2.0,
        driven(true) => get_driven == true,
        steered(true) => get_steered == true,
        friction(curve, curve.stiffness(2.0)) => get_friction == (curve, curve.stiffness(2.0)),
    }
    reads_back! { Controls::default();
        motor_torque(2.0) => get_motor_torque == 2.0,
        brake_torque(2.0) => get_brake_torque == 2.0,
        steer_angle(2.0) => get_steer_angle == 2.0,
    }
}

#[test]
fn user_data_is_stored_and_is_zero_where_it_was_not() {
    let mut stored = serde_json::to_value(Body::dynamic().user_data(u64::MAX)).unwrap();
    let read = |value| serde_json::from_value::<Body>(value).unwrap().get_user_data();
    assert_eq!(read(stored.clone()), u64::MAX);
    stored.as_object_mut().unwrap().remove("user_data").unwrap();
    assert_eq!(read(stored), 0);
}
