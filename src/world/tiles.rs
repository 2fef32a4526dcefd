//! Where the worlds of a batch are drawn. They fill the same space, so each is moved to a tile of its own.

use glam::{Vec2, Vec3};

use crate::pipeline::records::Params;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tiles {
    pub columns: u32,
    /// This and the first tile's centre are along x and z.
    pub size: Vec2,
    pub center: Vec2,
}

impl Tiles {
    /// How far from where it is the world of this index is drawn.
    pub fn offset(self, world: u32) -> Vec3 {
        self.add_to(Params::default()).tile_offset(world)
    }

    pub fn add_to(self, params: Params) -> Params {
        Params {
            tile_columns: self.columns,
            tile_size: self.size,
            tile_center: self.center,
            ..params
        }
    }
}
