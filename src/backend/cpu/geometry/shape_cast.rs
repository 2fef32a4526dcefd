use glam::{Mat3, Vec3};

use super::gjk::{Gap, first_guess, gap_between};
use super::pieces::{Pieces, faces_away};
use super::solid::{Core, Solid};
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::geometry::{CAST_TOLERANCE, MAX_GJK_ITERATIONS};
use crate::pipeline::constants::narrowphase::GRAZING_OVERLAP;
use crate::pipeline::flags::CastFlags;
use crate::pipeline::math::{quat_from_angles, rotate};
use crate::pipeline::records::{Collider, GeometryWord};

#[derive(Default)]
pub struct Motion {
    pub travel: Vec3,
    pub turn: Vec3,
    pub arm: Vec3,
}

#[derive(Clone, Copy, Default)]
pub struct CastOptions {
    pub touch: f32,
    pub deep: f32,
    pub flags: CastFlags,
}

pub struct Stop {
    pub touched: f32,
    pub sunk: f32,
    pub gap: Gap,
}

pub struct Cast<'a> {
    pub solid: Solid<'a>,
    pub motion: Motion,
    pub goals: CastOptions,
}

impl Cast<'_> {
    pub fn against(
        &self,
        collider: &Collider,
        geometry: &[GeometryWord],
        origin: Vec3,
        mut limit: f32,
    ) -> Option<Stop> {
        let swing = self.motion.turn.length().min(2.0) * self.lever();
        let reach = self.solid.extent() + (swing + self.goals.touch.max(0.0));
        let (mut pieces, mut first) =
            (Pieces::near(collider, geometry, origin, self.motion.travel, reach), None);
        while let Some((_, piece)) = pieces.next(limit) {
            let counts = (self.goals.flags.contains(CastFlags::HITS_BACK_FACES)
                || !faces_away(&piece))
                && !self.skims(&piece);
            let stop = counts.then(|| self.advance(&piece, limit)).flatten();
            if let Some(stop) = stop.filter(|stop| first.is_none() || stop.sunk < limit) {
                (limit, first) = (stop.sunk, Some(stop));
            }
        }
        first
    }

    fn lever(&self) -> f32 {
        self.motion.arm.length() + self.solid.half.length()
    }

    fn skims(&self, piece: &Solid) -> bool {
        let Self { solid, motion, goals } = self;
        if !matches!(piece.core, Core::Triangle) || motion.turn != Vec3::ZERO {
            return false;
        }
        let normal = first_guess(solid, piece);
        let width =
            normal.dot(piece.axes.x_axis - solid.support(normal, &mut solid.foot())) - solid.radius;
        width > goals.deep - GRAZING_OVERLAP
            && normal.dot(motion.travel) <= 1e-5 * motion.travel.length()
    }

    fn advance(&self, piece: &Solid, limit: f32) -> Option<Stop> {
        let Self { solid: start, motion, goals } = self;
        let (mut solid, mut normal) = (*start, first_guess(start, piece));
        let (mut touched, mut first_gap) = (FAR, Gap::default());
        let (mut goal, mut deep, mut t) = (goals.touch, goals.deep, 0.0);
        let (mut arm, curving) =
            (motion.arm, motion.turn.length() * motion.turn.cross(motion.arm).length());
        for round in 0..MAX_GJK_ITERATIONS {
            let gap = gap_between(&solid, piece, normal, FAR, CAST_TOLERANCE);
            normal = gap.normal;
            if round == 0 {
                if gap.width < -CAST_TOLERANCE && !goals.flags.contains(CastFlags::HITS_FROM_INSIDE)
                {
                    return None;
                }
                deep = deep.min(gap.width - 2.0 * CAST_TOLERANCE);
            }
            if touched == FAR {
                first_gap = gap;
                if gap.width - goal < CAST_TOLERANCE {
                    (touched, goal) = (t, deep);
                }
            }
            if gap.width - deep < CAST_TOLERANCE {
                break;
            }
            let swing = motion.turn.cross(normal).length() * start.half.length();
            let closing = (motion.travel + motion.turn.cross(arm)).dot(normal)
                + if 3 * round < 2 * MAX_GJK_ITERATIONS { swing } else { 0.0 };
            let room = gap.width - goal;
            let pace = 0.5 * (closing + (closing * closing + 2.0 * curving * room).sqrt());
            if pace * (limit - t) < room {
                return None;
            }
            t += room / pace;
            let turn = quat_from_angles(motion.turn * t);
            arm = rotate(turn, motion.arm);
            solid.center = motion.travel * t + (arm - motion.arm);
            solid.axes = Mat3::from_quat(turn) * start.axes;
        }
        Some(Stop { touched: touched.min(t), sunk: t, gap: first_gap })
    }
}
