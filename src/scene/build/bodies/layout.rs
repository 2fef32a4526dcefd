//! How the copies of a repeated body are arranged: the keys `repeat` and `shell`.

use glam::{UVec3, Vec3, uvec3};

use crate::error::Invalid;
use crate::model::limits::{self, MAX_BODIES};
use crate::scene::format::tables::{RepeatTable, ShellTable};

/// The arrangement of a group's bodies.
#[derive(Debug, Clone, Copy)]
pub enum Layout {
    /// One body, which is not repeated.
    Single,
    Grid(Grid),
    /// Copies spread evenly over a sphere. Each has a random rotation, and a random altitude of up
    /// to `height`.
    Shell {
        count: u32,
        radius: f32,
        height: f32,
    },
}

/// Copies on a regular grid.
#[derive(Debug, Clone, Copy)]
pub struct Grid {
    /// The number of copies along each axis.
    pub size: UVec3,
    pub spacing: Vec3,
    /// The largest random offset along each axis.
    pub jitter: Vec3,
    /// The largest random Euler angles, in degrees.
    pub rotation_jitter: Vec3,
    /// Makes pyramids: each row along x is one shorter than the row below, and is centred on it.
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
    /// The number of copies. It saturates.
    pub fn count(&self) -> u64 {
        let [x, y, z] = self.size.to_array().map(u128::from);
        // A tapered slice has x + (x − 1) + … copies, in at most x rows.
        let rows = y.min(x);
        let slice = if self.taper { rows * (2 * x + 1 - rows) / 2 } else { x * y };
        (slice * z).try_into().unwrap_or(u64::MAX)
    }

    /// For each copy, in the order of [`Self::points`], the index of the copy before it along an
    /// axis from 0 to 2. The first of a row has none.
    pub fn predecessors(self, axis: usize) -> impl Iterator<Item = Option<usize>> {
        let slice = (self.count() / u64::from(self.size.z)) as usize;
        self.cells().enumerate().map(move |(index, cell)| {
            (cell[axis] > 0).then(|| match axis {
                0 => index - 1,
                1 => index - (self.size.x - self.inset(cell.y - 1)) as usize,
                _ => index - slice,
            })
        })
    }

    /// The position of each copy, in units of `spacing`. x counts fastest, then y, then z.
    pub fn points(self) -> impl Iterator<Item = Vec3> {
        self.cells().map(move |cell| cell.as_vec3() + Vec3::X * (0.5 * self.inset(cell.y) as f32))
    }

    /// Each copy's index along each axis.
    fn cells(self) -> impl Iterator<Item = UVec3> {
        let row = move |y, z| (0..self.size.x - self.inset(y)).map(move |x| uvec3(x, y, z));
        let slice = move |z| {
            (0..self.size.y)
                .take_while(move |&y| self.inset(y) < self.size.x)
                .flat_map(move |y| row(y, z))
        };
        (0..self.size.z).flat_map(slice)
    }

    /// How many copies fewer than the bottom row the row at height `y` has.
    fn inset(self, y: u32) -> u32 {
        y * u32::from(self.taper)
    }
}
