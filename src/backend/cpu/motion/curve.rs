//! Evaluates a prescribed motion within a step.
//!
//! The CPU twin of `shaders/motion/curve.wgsl`.

use std::f32::consts::TAU;

use glam::{Mat3, Quat, Vec3, vec3};

use crate::pipeline::math::{quat_from_angles, quat_from_small_angles, rotation_chord, sin_cos};
use crate::pipeline::records::{MotionCurve, MotionPiece, Velocity};

/// The mean velocities from time t0 to t1 of a body whose centre of mass is at `arm` from its origin.
pub fn mean_velocity(
    curve: &MotionCurve,
    pieces: &[MotionPiece],
    [t0, t1]: [f32; 2],
    arm: Vec3,
) -> Velocity {
    let linear_pieces = &pieces[curve.first_piece as usize..curve.first_angular_piece as usize];
    let angular_pieces = &pieces[curve.first_angular_piece as usize..curve.end_piece as usize];
    let middle = curve.angles + change_over(angular_pieces, 0.0, 0.5 * (t0 + t1));
    let turn = euler_axes(middle) * change_over(angular_pieces, t0, t1);
    let translation =
        change_over(linear_pieces, t0, t1) + rotation_chord(quat_from_small_angles(turn), arm);
    Velocity { linear: translation / (t1 - t0), angular: turn / (t1 - t0), ..Velocity::default() }
}

/// By how much the curve made of these pieces changes from t0 to t1.
fn change_over(pieces: &[MotionPiece], t0: f32, t1: f32) -> Vec3 {
    let change_in = |piece: &MotionPiece| {
        let [from, to] = [t0, t1].map(|time| time.clamp(piece.start, piece.end));
        let (span, middle) = (to - from, 0.5 * (from + to) - piece.start);
        let mean_rate = piece.rate
            + piece.acceleration * middle
            + piece.jerk * (middle * middle / 2.0 + span * span / 24.0);
        let sine_change = 2.0
            * sin_cos(piece.phase + piece.frequency * middle).y
            * sin_cos(0.5 * piece.frequency * span).x;
        mean_rate * span + piece.amplitude * sine_change
    };
    pieces.iter().map(change_in).sum()
}

/// The rotation by Euler angles about the fixed axes: Z first, then X, then Y.
pub fn quat_from_euler(angles: Vec3) -> Quat {
    let [about_x, about_y, about_z] = Vec3::AXES.map(|axis| quat_from_angles(axis * angles));
    (about_y * (about_x * about_z)).normalize()
}

/// The axis about which each of those angles turns the body, when it has these angles.
fn euler_axes(angles: Vec3) -> Mat3 {
    let (x, y) = (sin_cos(angles.x / TAU), sin_cos(angles.y / TAU));
    Mat3::from_cols(vec3(y.y, 0.0, -y.x), Vec3::Y, vec3(y.x * x.y, -x.x, y.y * x.y))
}
