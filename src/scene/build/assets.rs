//! What a scene's bodies share: named materials, collision layers, hulls and meshes.

use std::collections::BTreeMap;
use std::path::Path;

use super::geometry::GeometryCache;
use crate::error::Invalid;
use crate::model::limits::{Checked, LAYERS};
use crate::scene::format::tables::MaterialTable;
use crate::scene::format::values::overlay;
use crate::scene::format::{hint, unknown_name};
use crate::scene::gltf::CollisionFilter;
use crate::{Material, Settings};

const BUILT_IN_MATERIALS: [(&str, Material); 5] = [
    ("ice", Material::ICE),
    ("rubber", Material::RUBBER),
    ("wood", Material::WOOD),
    ("metal", Material::METAL),
    ("bouncy", Material::BOUNCY),
];

/// The materials, layers and geometry of one scene.
#[derive(Debug, Clone)]
pub struct Assets {
    /// The `[materials]` tables, by name.
    materials: BTreeMap<String, Material>,
    /// The name of each layer, by layer number.
    layers: Vec<String>,
    /// The distinct collision filters of the glTF files, each with the layer that it was given.
    filters: Vec<(CollisionFilter, u32)>,
    pub geometry: GeometryCache,
    /// The checksum of the values in each motion file, and what is doubtful in those files.
    pub motion_checksums: Vec<u32>,
    pub warnings: Vec<String>,
}

impl Assets {
    /// The paths of mesh files and includes are relative to `folder`.
    pub fn new(folder: &Path) -> Self {
        Self {
            materials: BTreeMap::new(),
            layers: vec!["default".into()],
            filters: Vec::new(),
            geometry: GeometryCache::new(folder),
            motion_checksums: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Whether each name of a material or a layer means the same in both.
    pub fn has_names_of(&self, other: &Self) -> bool {
        (&self.materials, &self.layers, &self.filters)
            == (&other.materials, &other.layers, &other.filters)
    }

    /// Defines a material. A table with the name of a built-in material modifies that material.
    pub fn add_material(&mut self, name: &str, table: &MaterialTable) -> Checked {
        let mut material = self.find_material(name).unwrap_or_default();
        overlay!(table => material; static_friction, dynamic_friction, bounciness);
        overlay!(table => material; friction_combine, bounce_combine);
        overlay!(table => material; friction_direction2, static_friction2, dynamic_friction2);
        self.materials.insert(name.to_owned(), material);
        material.check()
    }

    /// As [`Self::find_material`], but fails with a message that suggests a similar name.
    pub fn material(&self, name: &str) -> Result<Material, Invalid> {
        self.find_material(name).ok_or_else(|| {
            let defined = self.materials.keys().map(String::as_str);
            let known = defined.chain(BUILT_IN_MATERIALS.map(|(name, _)| name));
            Invalid::new("material", unknown_name("material", name, known))
        })
    }

    /// Looks a material up. Only the built-in names may be in any letter case.
    fn find_material(&self, name: &str) -> Option<Material> {
        let built_in = BUILT_IN_MATERIALS
            .iter()
            .find(|(built_in_name, _)| built_in_name.eq_ignore_ascii_case(name))
            .map(|(name, unmodified)| self.materials.get(*name).unwrap_or(unmodified));
        self.materials.get(name).or(built_in).copied()
    }

    /// The number of the named layer. Layers are numbered in the order of their first use.
    pub fn add_layer(&mut self, name: &str) -> Result<u32, Invalid> {
        if let Some(layer) = self.layer(name) {
            return Ok(layer);
        } else if self.layers.len() == LAYERS as usize {
            let problem = format!("is one too many: the limit is {LAYERS} layers, with `default`");
            return Err(Invalid::new("layer", problem));
        }
        self.layers.push(name.to_owned());
        Ok(self.layers.len() as u32 - 1)
    }

    /// The layer for a glTF collision filter. Equal filters share a layer.
    pub fn add_filter(&mut self, filter: &CollisionFilter) -> Result<u32, Invalid> {
        if let Some(&(_, layer)) = self.filters.iter().find(|(known, _)| known == filter) {
            return Ok(layer);
        }
        let layer = self.add_layer(&format!("filter{}", self.filters.len()))?;
        self.filters.push((filter.clone(), layer));
        Ok(layer)
    }

    /// The number of the named layer, if the scene uses it.
    pub fn layer(&self, name: &str) -> Option<u32> {
        let name = if name.eq_ignore_ascii_case("default") { "default" } else { name };
        self.layers.iter().position(|known| known == name).map(|layer| layer as u32)
    }

    /// As [`Self::layer`], but fails with a message that suggests a similar name.
    pub fn require_layer(&self, name: &str) -> Result<u32, String> {
        self.layer(name).ok_or_else(|| {
            let hint = hint(name, self.layers.iter().map(String::as_str));
            format!("no body is on the layer `{name}`{hint}")
        })
    }

    /// Replaces the collision matrix of `settings` with one that ignores the named `pairs`, and
    /// the pairs that the glTF filters exclude. A pair with an unused layer has no effect.
    pub fn with_ignored_layers(&self, mut settings: Settings, pairs: &[[String; 2]]) -> Settings {
        settings.ignored_layers.clear();
        let named = pairs.iter().filter_map(|[a, b]| self.layer(a).zip(self.layer(b)));
        let filtered = self.filters.iter().flat_map(|(filter, a)| {
            let excluded = self.filters.iter().filter(|(other, _)| !filter.collides_with(other));
            excluded.map(|(_, b)| (*a, *b))
        });
        named.chain(filtered).fold(settings, |settings, (a, b)| settings.ignore_layers(a, b, true))
    }
}
