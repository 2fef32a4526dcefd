use glam::{Mat3, Vec3};

use super::gjk::{Gap, first_guess, gap_between};
use super::pieces::{Pieces, faces_away};
use super::solid::{Core, Solid};
use crate::backend::cpu::has;
use crate::pipeline::math::vectors::{rotate, rotation_by};
use crate::pipeline::constants::*;
use crate::pipeline::records::{Cell, Collider};

#[derive(Default)]
pub struct Motion {
    pub travel: Vec3,
    pub turn: Vec3,
    pub arm: Vec3,
}

#[derive(Clone, Copy, Default)]
pub struct Goals {
    pub touch: f32,
    pub deep: f32,
    pub flags: u32,
}

pub struct Stop {
    pub touched: f32,
    pub sunk: f32,
    pub gap: Gap,
}

pub struct Cast<'a> {
    pub solid: Solid<'a>,
    pub motion: Motion,
    pub goals: Goals,
}

impl Cast<'_> {
    pub fn against(
        &self,
        collider: &Collider,
        cells: &[Cell],
        origin: Vec3,
        mut limit: f32,
    ) -> Option<Stop> {
        let swing = self.motion.turn.length().min(2.0) * self.lever();
        let reach = self.solid.extent() + (swing + self.goals.touch.max(0.0));
        let (mut pieces, mut first) =
            (Pieces::near(collider, cells, origin, self.motion.travel, reach), None);
        while let Some((_, piece)) = pieces.next(limit) {
            let counts =
                (has(self.goals.flags, MEETS_BACKS) || !faces_away(&piece)) && !self.skims(&piece);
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
        width > goals.deep - GRAZE && normal.dot(motion.travel) <= 1e-5 * motion.travel.length()
    }

    fn advance(&self, piece: &Solid, limit: f32) -> Option<Stop> {
        let Self { solid: start, motion, goals } = self;
        let (mut solid, mut normal) = (*start, first_guess(start, piece));
        let (mut touched, mut first_gap) = (FAR, Gap::default());
        let (mut goal, mut deep, mut t) = (goals.touch, goals.deep, 0.0);
        let (mut arm, curving) =
            (motion.arm, motion.turn.length() * motion.turn.cross(motion.arm).length());
        for round in 0..MOST_ROUNDS {
            let gap = gap_between(&solid, piece, normal, FAR, CAST_TOLERANCE);
            normal = gap.normal;
            if round == 0 {
                if gap.width < -CAST_TOLERANCE && !has(goals.flags, FROM_WITHIN) {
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
                + if 3 * round < 2 * MOST_ROUNDS { swing } else { 0.0 };
            let room = gap.width - goal;
            let pace = 0.5 * (closing + (closing * closing + 2.0 * curving * room).sqrt());
            if pace * (limit - t) < room {
                return None;
            }
            t += room / pace;
            let turn = rotation_by(motion.turn * t);
            arm = rotate(turn, motion.arm);
            solid.center = motion.travel * t + (arm - motion.arm);
            solid.axes = Mat3::from_quat(turn) * start.axes;
        }
        Some(Stop { touched: touched.min(t), sunk: t, gap: first_gap })
    }
}
