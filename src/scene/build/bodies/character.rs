//! A body's `character` table.

use crate::Character;
use crate::scene::format::tables::CharacterTable;
use crate::scene::format::values::overlay;

/// Keys that the table leaves out keep their value in `current`, or else take the default.
pub fn character(table: &CharacterTable, current: Option<Character>) -> Character {
    let mut character = current.unwrap_or(Character::new(0.5, 2.0));
    overlay!(table => character; radius, height, step_offset, skin_width, push_force);
    table.slope_limit.map_or(character, |degrees| character.slope_limit(degrees.to_radians()))
}
