//! Tables that change a running world at once, where an action would wait for its time.
//!
//! Each function takes a TOML document that a program has written. So errors have a key, and no line.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::actions::Action;
use super::assets::Assets;
use super::key_error::KeyError;
use super::queries::Query;
use super::water;
use crate::error::Invalid;
use crate::model::Framing;
use crate::scene::format::Document;
use crate::scene::format::tables::{ActionTable, CameraTable};
use crate::scene::format::values::{LayerPairs, Vector};
use crate::scene::format::water_tables::{AirTable, PoolTable, WaterTable};
use crate::{Collider, Error, QueryFilter, Result, Settings, Water};

/// Reads a table, with these assignments on top of it.
pub fn read<Table: DeserializeOwned>(text: &str, overrides: &[String]) -> Result<Table> {
    // An error of the whole table points at the first byte, and must not be blamed on a key there.
    Document::new("table", &format!("\n{text}"), overrides).deserialize().map_err(|error| {
        let path = error.key().unwrap_or_default().to_owned();
        refusal(KeyError { path, problem: error.problem().into() })
    })
}

/// The error for a refused key. The tables that only carry it are left out of its path.
pub fn refusal(error: impl Into<KeyError>) -> Error {
    let KeyError { path, problem } = error.into();
    match path.trim_start_matches("item[0].").trim_start_matches("set.") {
        "" => Error::Scene(problem),
        path => Error::scene(path, problem),
    }
}

/// Reads the list `item`, which has one action for all of `count` targets, or one for each.
pub fn action_tables(text: &str, count: usize) -> Result<Vec<ActionTable>> {
    #[derive(Deserialize)]
    struct List {
        item: Vec<ActionTable>,
    }
    match read::<List>(text, &[])?.item {
        tables if tables.len() == 1 || tables.len() == count => Ok(tables),
        tables => Err(refusal(Invalid::new("item", format!("has {}, for {count}", tables.len())))),
    }
}

/// An action on bodies that the caller has chosen.
pub fn body_action(table: &ActionTable, assets: &mut Assets) -> Result<Action> {
    Action::at_once(ActionTable { body: Some(String::new()), ..table.clone() }, assets)
        .map_err(refusal)
}

/// An action on joints that the caller has chosen.
pub fn joint_action(table: ActionTable, assets: &mut Assets) -> Result<Action> {
    Action::at_once(ActionTable { joint: Some(String::new()), ..table }, assets).map_err(refusal)
}

/// The shape and the filter of a `[[query]]` table that has no origin and no direction.
pub fn query(text: &str, assets: &mut Assets) -> Result<(Option<Collider>, QueryFilter)> {
    let table = read(text, &["origin=[0,0,0]".into(), "direction=[0,1,0]".into()])?;
    Ok(Query::new(0, &table, assets).map_err(refusal)?.into_shape_and_filter())
}

/// A `[camera]` table, and the name of the body that it follows.
pub fn camera(text: &str) -> Result<(Framing, Option<String>)> {
    let table: CameraTable = read(text, &[])?;
    Ok((Framing::from_table(&table).map_err(refusal)?, table.follow))
}

/// The settings in which the worlds of a batch may differ.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EnvironmentTable {
    gravity: Option<Vector>,
    ignore_layers: Option<LayerPairs>,
    water: Option<WaterTable>,
    air: Option<AirTable>,
    pool: Option<Vec<PoolTable>>,
}

impl EnvironmentTable {
    /// `settings` with the table's keys, validated.
    pub fn apply(&self, mut settings: Settings, assets: &Assets) -> Result<Settings, KeyError> {
        if let Some(gravity) = self.gravity {
            settings = settings.gravity(gravity);
        }
        if let Some(LayerPairs(pairs)) = &self.ignore_layers {
            for name in pairs.iter().flatten() {
                assets
                    .require_layer(name)
                    .map_err(|problem| Invalid::new("ignore_layers", problem))?;
            }
            settings = assets.with_ignored_layers(settings, pairs);
        }
        if let Some(table) = &self.water {
            let sea = water::water(table, settings.water.take().unwrap_or(Water::at(0.0)));
            settings.water = Some(sea.map_err(|error| KeyError::inside("water", error))?);
        }
        if let Some(table) = &self.air {
            let air = water::air(table, settings.air.unwrap_or_default());
            settings.air = Some(air.map_err(|error| KeyError::inside("air", error))?);
        }
        if let Some(tables) = &self.pool {
            settings.pools = water::pools(tables)?;
        }
        settings.check()?;
        Ok(settings)
    }
}
