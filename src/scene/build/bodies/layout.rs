//! Where the copies of a repeated body go.

use glam::{UVec3, Vec3, vec3};

use super::format::{RepeatTable, ShellTable};
use super::values::from_degrees;
use crate::error::Invalid;
use crate::model::limits::{self, MAX_BODIES};
use crate::model::{Random, fibonacci_point};
use crate::{Axes, Body};

#[derive(Debug, Clone, Copy)]
pub enum Layout {
    Single,
    Grid(Grid),
    /// Spread evenly over a sphere, each at some height above it and turned at random.
    Shell {
        count: u32,
        radius: f32,
        height: f32,
    },
}

#[derive(Debug, Clone, Copy)]
pub struct Grid {
    pub size: UVec3,
    pub spacing: Vec3,
    pub jitter: Vec3,
    /// In degrees.
    pub rotation_jitter: Vec3,
    /// Each row along x is one shorter than the row under it, and half a place further in.
    pub taper: bool,
}

impl Layout {
    pub fn new(repeat: Option<&RepeatTable>, shell: Option<&ShellTable>) -> Result<Self, Invalid> {
        const DISTANCE: limits::Range = 0.0..=*limits::COORDINATE.end();
        match (repeat, shell) {
            (None, None) => Ok(Self::Single),
            (Some(_), Some(_)) => Err(Invalid::new("shell", "cannot be given as well as `repeat`")),
            (Some(repeat), None) => {
                let grid = Grid {
                    size: repeat.grid.0.into(),
                    spacing: repeat.spacing.into(),
                    jitter: repeat.jitter.unwrap_or_default().into(),
                    rotation_jitter: repeat.rotation_jitter.unwrap_or_default().into(),
                    taper: repeat.taper.unwrap_or(false),
                };
                repeat.grid.0.iter().try_for_each(|&count| {
                    limits::count("repeat.grid", count, 1..=MAX_BODIES as u32)
                })?;
                limits::vector("repeat.spacing", grid.spacing, limits::COORDINATE)?;
                limits::vector("repeat.jitter", grid.jitter, DISTANCE)?;
                limits::vector("repeat.rotation_jitter", grid.rotation_jitter, 0.0..=360.0)?;
                Ok(Self::Grid(grid))
            }
            (None, Some(&ShellTable { count, radius, height })) => {
                let height = height.unwrap_or(0.0);
                limits::count("shell.count", count, 1..=MAX_BODIES as u32)?;
                limits::number("shell.radius", radius, DISTANCE)?;
                limits::number("shell.height", height, DISTANCE)?;
                Ok(Self::Shell { count, radius, height })
            }
        }
    }
}

impl Grid {
    pub fn count(&self) -> u64 {
        let [x, y, z] = self.size.to_array().map(u128::from);
        let rows = y.min(x);
        let slice = if self.taper { rows * (2 * x + 1 - rows) / 2 } else { x * y };
        (slice * z).try_into().unwrap_or(u64::MAX)
    }

    fn places(self) -> impl Iterator<Item = Vec3> {
        let inset = move |y: u32| y * u32::from(self.taper);
        let row = move |y: u32, z: u32| {
            (0..self.size.x - inset(y))
                .map(move |x| vec3(x as f32 + 0.5 * inset(y) as f32, y as f32, z as f32))
        };
        let slice = move |z| {
            (0..self.size.y)
                .take_while(move |&y| inset(y) < self.size.x)
                .flat_map(move |y| row(y, z))
        };
        (0..self.size.z).flat_map(slice)
    }
}

/// One `[[body]]` table, or one body of an included file.
#[derive(Debug, Clone)]
pub struct Group {
    pub name: String,
    pub body: Body,
    pub layout: Layout,
    pub grows: Axes,
    pub seed: u64,
    /// What its copies turn about, if they are parts of a larger whole.
    pub pivot: Option<Vec3>,
    /// Its parent's group, and which copy of it.
    pub parent: Option<(usize, usize)>,
    pub depth: usize,
}

impl Group {
    pub fn count(&self) -> u64 {
        match self.layout {
            Layout::Single => 1,
            Layout::Grid(grid) => grid.count(),
            Layout::Shell { count, .. } => count.into(),
        }
    }

    pub fn has_copy(&self, index: u64) -> bool {
        !matches!(self.layout, Layout::Single) && index < self.count()
    }

    /// How far from the first copy's place any copy can be, on each axis.
    pub fn reach(&self) -> Vec3 {
        match self.layout {
            Layout::Single => Vec3::ZERO,
            Layout::Grid(grid) => (grid.size.as_vec3() * grid.spacing).abs() + grid.jitter,
            Layout::Shell { radius, height, .. } => Vec3::splat(radius + height),
        }
    }

    pub fn bodies(&self) -> Box<dyn Iterator<Item = (String, Body)> + '_> {
        let mut random = Random(self.seed);
        let copy = |(index, (offset, angles)): (usize, (Vec3, Vec3))| {
            let (body, turn) = (self.body.clone(), from_degrees(angles));
            let body = match self.pivot {
                Some(pivot) => body.turned(turn, pivot),
                None => body.rotation(turn * self.body.rotation),
            };
            (format!("{}[{index}]", self.name), body.shifted(offset))
        };
        match self.layout {
            Layout::Single => Box::new(std::iter::once((self.name.clone(), self.body.clone()))),
            Layout::Grid(grid) => {
                let pose = move |place: Vec3| {
                    (
                        place * grid.spacing + random.within(grid.jitter),
                        random.within(grid.rotation_jitter),
                    )
                };
                Box::new(grid.places().map(pose).enumerate().map(copy))
            }
            Layout::Shell { count, radius, height } => {
                let pose = move |index| {
                    let distance = radius + 0.5 * height * (1.0 + random.signed());
                    (fibonacci_point(index, count) * distance, random.within(Vec3::splat(180.0)))
                };
                Box::new((0..count).map(pose).enumerate().map(copy))
            }
        }
    }
}
