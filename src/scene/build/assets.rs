//! A scene's named materials and layers, and its shapes.

use std::collections::BTreeMap;

use super::document::{suggestion, unknown};
use super::format::MaterialTable;
use super::gltf::Filter;
use super::shapes::Shapes;
use super::values::overlay;
use crate::error::Invalid;
use crate::model::limits::{Checked, LAYERS};
use crate::{Material, Settings};

const BUILT_IN_MATERIALS: [(&str, Material); 5] = [
    ("ice", Material::ICE),
    ("rubber", Material::RUBBER),
    ("wood", Material::WOOD),
    ("metal", Material::METAL),
    ("bouncy", Material::BOUNCY),
];

#[derive(Debug, Clone)]
pub struct Palette {
    materials: BTreeMap<String, Material>,
    layers: Vec<String>,
    /// Those of glTF files, which each get a layer.
    filters: Vec<(Filter, u32)>,
    pub shapes: Shapes,
}

impl Palette {
    pub fn new() -> Self {
        Self {
            materials: BTreeMap::new(),
            layers: vec!["default".into()],
            filters: Vec::new(),
            shapes: Shapes::default(),
        }
    }

    /// A table under a built-in name changes that material.
    pub fn add_material(&mut self, name: &str, table: &MaterialTable) -> Checked {
        let mut material = self.material(name).unwrap_or_default();
        overlay!(table => material; static_friction, dynamic_friction, bounciness, friction_combine);
        overlay!(table => material; bounce_combine, friction_direction2, static_friction2, dynamic_friction2);
        self.materials.insert(name.to_owned(), material);
        material.check()
    }

    pub fn material(&self, name: &str) -> Result<Material, Invalid> {
        let built_in = BUILT_IN_MATERIALS.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        let changed = built_in.map(|(own, material)| self.materials.get(*own).unwrap_or(material));
        self.materials.get(name).or(changed).copied().ok_or_else(|| {
            let known = self
                .materials
                .keys()
                .map(String::as_str)
                .chain(BUILT_IN_MATERIALS.map(|(name, _)| name));
            Invalid::new("material", unknown("material", name, known))
        })
    }

    /// Layers are numbered as bodies first use them.
    pub fn add_layer(&mut self, name: &str) -> Result<u32, Invalid> {
        if let Some(layer) = self.layer(name) {
            return Ok(layer);
        } else if self.layers.len() == LAYERS as usize {
            return Err(Invalid::new(
                "layer",
                format!("is one too many: the limit is {LAYERS} layers, with `default`"),
            ));
        }
        self.layers.push(name.to_owned());
        Ok(self.layers.len() as u32 - 1)
    }

    pub fn add_filter(&mut self, filter: &Filter) -> Result<u32, Invalid> {
        if let Some(&(_, layer)) = self.filters.iter().find(|(own, _)| own == filter) {
            return Ok(layer);
        }
        let layer = self.add_layer(&format!("filter{}", self.filters.len()))?;
        self.filters.push((filter.clone(), layer));
        Ok(layer)
    }

    pub fn layer(&self, name: &str) -> Option<u32> {
        let name = if name.eq_ignore_ascii_case("default") { "default" } else { name };
        self.layers.iter().position(|own| own == name).map(|layer| layer as u32)
    }

    pub fn layer_names(&self) -> impl Iterator<Item = &str> {
        self.layers.iter().map(String::as_str)
    }

    /// Replaces the collision matrix. Pairs with a layer that no body is on have no effect.
    pub fn ignore(&self, mut settings: Settings, pairs: &[[String; 2]]) -> Settings {
        settings.ignored_layers.clear();
        let layers = pairs.iter().filter_map(|[a, b]| self.layer(a).zip(self.layer(b)));
        let filtered = self.filters.iter().flat_map(|(own, a)| {
            self.filters.iter().filter(|(other, _)| !own.meets(other)).map(|(_, b)| (*a, *b))
        });
        layers.chain(filtered).fold(settings, |settings, (a, b)| settings.ignore_layers(a, b, true))
    }

    /// A message for each layer among the pairs that no body is on.
    pub fn unused_layers(&self, pairs: &[[String; 2]]) -> impl Iterator<Item = String> {
        let unused = pairs.as_flattened().iter().filter(|name| self.layer(name).is_none());
        unused.map(|name| {
            format!("no body is on the layer `{name}`{}", suggestion(name, self.layer_names()))
        })
    }
}
