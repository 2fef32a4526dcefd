//! Encodes the part of a prescribed motion that one step needs.
//!
//! An `f32` could not tell one substep from the next after a day. So, as for waves, the host keeps
//! the time in an `f64`, and the device gets polynomials and phases that count from the step's start.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

use crate::model::{Curve, Motion, Settings};
use crate::pipeline::constants::FAR;
use crate::pipeline::records::{MotionCurve, MotionPiece};

/// The record for the step that begins `time` seconds into the motion. It appends its `pieces`.
pub fn curve(
    motion: &Motion,
    time: f64,
    settings: &Settings,
    pieces: &mut Vec<MotionPiece>,
) -> MotionCurve {
    let first_piece = pieces.len();
    let [(offset, first_angular_piece), (angles, end_piece)] = motion.curves().map(|curve| {
        pieces.extend(curve.into_iter().flat_map(|curve| pieces_of(curve, time, settings)));
        (curve.map_or(DVec3::ZERO, |curve| curve.value_and_rate(time).0), pieces.len() as u32)
    });
    let moves = |piece: &MotionPiece| {
        let terms = [piece.rate, piece.acceleration, piece.jerk, piece.amplitude];
        piece.end > 0.0 && terms != [Vec3::ZERO; 4]
    };
    MotionCurve {
        offset: offset.as_vec3(),
        first_piece: first_piece as u32,
        angles: (angles - (angles / TAU).round() * TAU).as_vec3(),
        first_angular_piece,
        end_piece,
        is_moving: pieces[first_piece..].iter().any(moves).into(),
        is_new: (time == 0.0).into(),
        _pad: 0,
    }
}

/// The pieces from one substep before the step to its end.
fn pieces_of(curve: &Curve, time: f64, settings: &Settings) -> Vec<MotionPiece> {
    let timestep = settings.exact_timestep();
    let first = -timestep / f64::from(settings.substeps);
    if let Some(sine) = curve.as_sine() {
        return vec![MotionPiece {
            start: first as f32,
            end: FAR,
            amplitude: sine.amplitude,
            frequency: sine.period.recip() as f32,
            phase: sine.turns_at(time + first) as f32,
            ..MotionPiece::default()
        }];
    }
    let mut pieces: Vec<MotionPiece> = Vec::new();
    for cubic in curve.cubics_from(time + first).take_while(|cubic| cubic.start < time + timestep) {
        // Rounding must not put a piece before its predecessor.
        let mut start = (cubic.start - time) as f32;
        if let Some(previous) = pieces.last_mut() {
            start = start.max(previous.start);
            previous.end = start;
        }
        pieces.push(MotionPiece {
            start,
            end: FAR,
            rate: cubic.rate.as_vec3(),
            acceleration: cubic.acceleration.as_vec3(),
            jerk: cubic.jerk.as_vec3(),
            ..MotionPiece::default()
        });
    }
    pieces
}
