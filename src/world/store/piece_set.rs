//! The pieces that the host lists for the water, and the cells that bodies share.

use std::collections::HashMap;

use glam::UVec3;

use super::geometry_pool::GeometryPool;
use super::per_body_list::PerBodyList;
use crate::model::{Body, MassProperties, Shape, Solid};
use crate::pipeline::records::{GivenCoefficients, ShapePiece};
use crate::world::upload::cells::Cells;
use crate::world::upload::encode_pieces::{CuttingRules, given_coefficients};

/// The address of a hull or a mesh, the bits of the shape's scale and size, and the cells' counts.
type CellKey = (usize, [[u32; 3]; 2], u32, UVec3);

struct SharedCells {
    pieces: Vec<ShapePiece>,
    /// Where their triangles start in the geometry buffer.
    start: u32,
    references: usize,
    /// Keeps the shape alive, so that no other shape can get its address.
    _shape: Shape,
}

#[derive(Default)]
pub struct PieceSet {
    pub pieces: PerBodyList<ShapePiece>,
    pub given_coefficients: PerBodyList<GivenCoefficients>,
    cells: HashMap<CellKey, SharedCells>,
    /// The cells that each listed body uses, by its slot.
    used_cells: HashMap<u32, Vec<CellKey>>,
}

impl PieceSet {
    /// Replaces the records of the body in this slot.
    pub fn set(
        &mut self,
        slot: u32,
        body: &Body,
        rules: Option<CuttingRules>,
        geometry: &mut GeometryPool,
    ) {
        let (mut used, mut pieces) = (Vec::new(), Vec::new());
        if let Some(rules) = rules.filter(|rules| rules.lists(body)) {
            pieces = rules.pieces(body, MassProperties::of(body).center, &mut |solid, counts| {
                let key = key_of(solid, counts);
                used.push(key);
                let shared =
                    self.cells.entry(key).or_insert_with(|| upload(solid, counts, geometry));
                shared.references += 1;
                shared.pieces.clone()
            });
        }
        pieces.iter_mut().for_each(|piece| piece.body = slot);
        self.pieces.set(slot, pieces);
        let given = body.get_hydrodynamics().map(|given| given_coefficients(given, slot));
        self.given_coefficients.set(slot, Vec::from_iter(given));

        let old = if used.is_empty() {
            self.used_cells.remove(&slot)
        } else {
            self.used_cells.insert(slot, used)
        };
        for key in old.into_iter().flatten() {
            let shared = self.cells.get_mut(&key).expect("cells are kept while a body uses them");
            shared.references -= 1;
            if shared.references == 0 {
                geometry.release(shared.start);
                self.cells.remove(&key);
            }
        }
    }
}

fn key_of(solid: &Solid, counts: UVec3) -> CellKey {
    let hull = solid.hull().map(|hull| std::ptr::from_ref(hull).addr());
    let address = hull.or(solid.mesh().map(|mesh| std::ptr::from_ref(mesh).addr())).unwrap_or(0);
    (address, bytemuck::cast([solid.scale, solid.half]), solid.radius.to_bits(), counts)
}

fn upload(solid: &Solid, counts: UVec3, geometry: &mut GeometryPool) -> SharedCells {
    let Cells { mut pieces, words } = Cells::of(solid, counts);
    let start = geometry.insert_unshared(words);
    pieces.iter_mut().for_each(|piece| piece.geometry_offset += start);
    SharedCells { pieces, start, references: 0, _shape: solid.shape.clone() }
}
