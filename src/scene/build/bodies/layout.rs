//! How the copies of a repeated body are arranged: the keys `repeat`, `shell`, `ring` and `copies`.

use std::sync::Arc;

use glam::{UVec3, Vec3, uvec3};

use super::copies::Copies;
use super::ring::Ring;
use crate::error::Invalid;
use crate::model::limits::{self, MAX_BODIES};
use crate::scene::format::tables::{BodyTable, RepeatTable, ShellTable};
use crate::scene::format::values::OneOrList;
use crate::{Axes, Body};

const DISTANCE: limits::Range = 0.0..=*limits::COORDINATE.end();

/// The arrangement of a group's bodies.
#[derive(Debug, Clone)]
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
    Ring(Ring),
    /// Copies whose values are listed one by one.
    List(Arc<Copies>),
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
    /// Every second layer is moved by this.
    pub stagger: Vec3,
    /// 1 for each of x and z along which a layer is one copy shorter than the layer below, and is
    /// centred on it. That makes pyramids.
    pub taper: UVec3,
}

impl Layout {
    /// A ring may change the `body`'s shape to fit.
    pub fn of_body(table: &BodyTable, body: &mut Body) -> Result<Self, Invalid> {
        if let Some(copies) = &table.copies {
            let is_repeated =
                table.repeat.is_some() || table.shell.is_some() || table.ring.is_some();
            if is_repeated || table.grows.is_some() {
                let problem = "cannot be given as well as `repeat`, `shell`, `ring` or `grows`";
                return Err(Invalid::new("copies", problem));
            }
            return Ok(Self::List(Copies::new(copies, body)?.into()));
        }
        match (&table.repeat, &table.shell, &table.ring) {
            (repeat, None, None) => Self::of_repeat(repeat.as_ref()),
            (None, Some(ShellTable { count, radius, height }), None) => {
                let (count, radius, height) = (*count, *radius, height.unwrap_or(0.0));
                limits::count("shell.count", count, 1..=MAX_BODIES as u32)?;
                limits::number("shell.radius", radius, DISTANCE)?;
                limits::number("shell.height", height, DISTANCE)?;
                Ok(Self::Shell { count, radius, height })
            }
            (None, None, Some(ring)) => Ring::new(ring, body).map(Self::Ring),
            (_, _, None) => Err(Invalid::new("shell", "cannot be given as well as `repeat`")),
            _ => Err(Invalid::new("ring", "cannot be given as well as `repeat` or `shell`")),
        }
    }

    pub fn of_repeat(repeat: Option<&RepeatTable>) -> Result<Self, Invalid> {
        let Some(repeat) = repeat else { return Ok(Self::Single) };
        let taper = match repeat.taper.clone() {
            Some(OneOrList::One(true)) => Axes::X,
            axes => axes.map_or(Axes::NONE, Into::into),
        };
        let grid = Grid {
            size: repeat.grid.0.into(),
            spacing: repeat.spacing.into(),
            jitter: repeat.jitter.unwrap_or_default().into(),
            rotation_jitter: repeat.rotation_jitter.unwrap_or_default().into(),
            stagger: repeat.stagger.unwrap_or_default().into(),
            taper: [Axes::X, Axes::Y, Axes::Z].map(|axis| u32::from(taper.0 & axis.0 != 0)).into(),
        };
        (repeat.grid.0.iter())
            .try_for_each(|&count| limits::count("repeat.grid", count, 1..=MAX_BODIES as u32))?;
        limits::vector("repeat.spacing", grid.spacing, limits::COORDINATE)?;
        limits::vector("repeat.jitter", grid.jitter, DISTANCE)?;
        limits::vector("repeat.rotation_jitter", grid.rotation_jitter, 0.0..=360.0)?;
        limits::vector("repeat.stagger", grid.stagger, limits::COORDINATE)?;
        if grid.taper.y != 0 {
            return Err(Invalid::new("repeat.taper", "can only be along `x` and `z`"));
        }
        Ok(Self::Grid(grid))
    }

    /// The key that asks for this layout.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Single | Self::Grid(_) => "repeat",
            Self::Shell { .. } => "shell",
            Self::Ring(_) => "ring",
            Self::List(_) => "copies",
        }
    }
}

impl Grid {
    /// The number of copies. It saturates.
    pub fn count(&self) -> u64 {
        let Self { size, taper, .. } = self;
        let [x, z, tx, tz, n] = [size.x, size.z, taper.x, taper.z, self.layers(0)].map(i128::from);
        // Σ (x − tx k) (z − tz k), over the layers k < n.
        let (sum, sum_of_squares) = (n * (n - 1) / 2, n * (n - 1) * (2 * n - 1) / 6);
        let count = n * x * z - (x * tz + z * tx) * sum + tx * tz * sum_of_squares;
        count.try_into().unwrap_or(u64::MAX)
    }

    /// For each copy, in the order of [`Self::offsets`], the index of the copy before it along an
    /// axis from 0 to 2. The first of a row has none.
    pub fn predecessors(self, axis: usize) -> impl Iterator<Item = Option<usize>> {
        let slice_length = move |z: u32| {
            let n = self.layers(z) as usize;
            n * self.size.x as usize - self.taper.x as usize * n * (n - 1) / 2
        };
        self.cells().enumerate().map(move |(index, cell)| {
            (cell[axis] > 0).then(|| match axis {
                0 => index - 1,
                1 => index - self.row_length(cell.y - 1) as usize,
                _ => index - slice_length(cell.z - 1),
            })
        })
    }

    /// The offset of each copy from the first, without jitter. x counts fastest, then y, then z.
    pub fn offsets(self) -> impl Iterator<Item = Vec3> {
        self.cells().map(move |cell| {
            let offset = (cell.as_vec3() + 0.5 * (self.taper * cell.y).as_vec3()) * self.spacing;
            if cell.y % 2 == 1 { offset + self.stagger } else { offset }
        })
    }

    /// Each copy's index along each axis.
    fn cells(self) -> impl Iterator<Item = UVec3> {
        let row = move |y, z| (0..self.row_length(y)).map(move |x| uvec3(x, y, z));
        (0..self.size.z).flat_map(move |z| (0..self.layers(z)).flat_map(move |y| row(y, z)))
    }

    fn row_length(self, y: u32) -> u32 {
        self.size.x - self.taper.x * y
    }

    /// How many layers have a row with this index along z.
    fn layers(self, z: u32) -> u32 {
        let limit = |taper: u32, copies: u32| if taper == 1 { copies } else { u32::MAX };
        (self.size.y)
            .min(limit(self.taper.x, self.size.x))
            .min(limit(self.taper.z, self.size.z - z))
    }
}
